"""An OpenGL 3.3 core context for the tools, which needs no display."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from lighting.tools.errors import NoOpenGLError


@contextmanager
def offscreen_context() -> Iterator[None]:
    with ExitStack() as stack:
        try:
            if sys.platform == "darwin":
                from OpenGL import CGL

                stack.enter_context(CGL.headless_context(profile="core3"))
            elif sys.platform == "win32":
                from OpenGL.WGL import offscreen

                stack.enter_context(offscreen.headless_context(profile="core"))
            else:
                from lighting.tools.gpu.egl import Context, Wishes

                stack.enter_context(closing(Context(Wishes()))).make_current()
        except Exception as error:  # each platform and each missing library has its own kind
            cause = error if isinstance(error, RuntimeError) else "a library is missing"
            raise NoOpenGLError(cause) from error
        yield
