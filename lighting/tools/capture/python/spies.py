"""Stands between a program and `OpenGL.GL`, however it imported that."""

import linecache
import re
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import FrameType
from typing import Any

from lighting.tools.capture.snapshot import Place

Handler = Callable[..., Any]  # takes the function's name, the function, and its arguments
_MODULES = ("OpenGL.GL", "OpenGL.GL.shaders")  # the second has functions of its own
_PACKAGE = Path(__file__).parents[3]
_STDLIB = sysconfig.get_path("stdlib")  # not later: finding it opens files, which are watched


class Spies:
    def __init__(self, handlers: list[tuple[str, Handler]]) -> None:
        """Each handler gets the calls whose name fits its pattern. The first is the innermost."""
        self._busy = False
        any_pattern = re.compile("|".join(pattern for pattern, _ in handlers))
        self._swaps = []
        for module in (vars(sys.modules[name]) for name in _MODULES if name in sys.modules):
            names = [name for name in module if name[:2] == "gl" and any_pattern.fullmatch(name)]
            spies = {name: self._spy(name, module[name], handlers) for name in names}
            self._swaps.append((module, {name: module[name] for name in names}, spies))

    @contextmanager
    def watching(self) -> Iterator[None]:
        for module, _, spies in self._swaps:
            module.update(spies)
        try:
            yield
        finally:
            for module, originals, _ in self._swaps:
                module.update(originals)

    def _spy(self, name: str, real: Any, handlers: list[tuple[str, Handler]]) -> Any:
        chain = None

        def chained(function: Any) -> Any:
            for pattern, handler in handlers:
                if re.fullmatch(pattern, name):
                    function = partial(handler, name, function)
            return function

        def spy(*arguments: Any, **named: Any) -> Any:
            nonlocal chain
            if self._busy:  # a handler's own call
                return real(*arguments, **named)
            self._busy, chain = True, chain or chained(real)
            try:
                return (chained(partial(real, **named)) if named else chain)(*arguments)
            finally:
                self._busy = False

        return spy


@cache
def is_learners(file: str) -> bool:
    """A lesson counts, and so does all that is neither ours, nor Python's, nor installed."""
    path = Path(file)
    if path.is_relative_to(_PACKAGE):
        return path.parent.name == "lessons"
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not (installed or path.is_relative_to(_STDLIB)) and path.is_file()


def place_of(file: str, line: int) -> Place:
    return Place(file, line, linecache.getline(file, line).rstrip())


def caller(frame: FrameType | None = None) -> Place | None:
    """The learner's line that is running."""
    frame = frame or sys._getframe()
    while frame and not is_learners(frame.f_code.co_filename):
        frame = frame.f_back
    return place_of(frame.f_code.co_filename, frame.f_lineno) if frame else None
