"""A stand-in for <canvas>: a framebuffer with WebGL's defaults, and GL state of its own."""

from collections.abc import Callable
from typing import TypeVar

from lighting.gl import api as GL
from lighting.gl.context import Context
from lighting.host.framebuffer import Framebuffer, Pixels, Size, max_samples

Script = TypeVar("Script")


class Canvas:
    def __init__(self, size: Size, samples: int | None) -> None:
        if samples is None:  # a browser antialiases where it can
            samples = min(4, max_samples())
        self._own = Context()  # outlives each script that is loaded
        self._script = Context()
        try:
            self.buffer = Framebuffer(self._own, samples if samples > 1 else 0, depth=True)
            self._resolved = Framebuffer(self._own)
            self._kept = Framebuffer(self._own, self.buffer.samples)
            self.buffer.resize(size)
        except BaseException:
            self.close()
            raise

    def load(self, set_up: Callable[[], Script]) -> Script:
        """Run a script's set-up in a fresh context. If it fails, the last script stays loaded."""
        context = Context()
        self.buffer.bind()
        try:
            script = set_up()
        except BaseException:
            context.release()
            raise
        self._script.release()
        self._script = context
        return script

    def make_current(self) -> None:
        if Context.current is not self._script:
            self._script.make_current()
            self.buffer.bind()

    def begin_frame(self) -> None:
        self.make_current()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)  # as a browser does once it has shown a frame

    def keep(self) -> None:
        """Set the picture aside, samples and all, for `restore`."""
        self.buffer.copy_to(self._kept)

    def restore(self) -> None:
        self._kept.copy_to(self.buffer)

    def read(self) -> Pixels:
        self.buffer.copy_to(self._resolved)
        return self._resolved.read()

    def close(self) -> None:
        self._script.release()
        self._own.release()
