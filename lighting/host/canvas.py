"""A stand-in for <canvas>: a framebuffer with WebGL's defaults, and GL state of its own."""

from collections.abc import Callable
from typing import TypeVar

from lighting.errors import LightingError
from lighting.gl import api as GL
from lighting.gl.context import Context, get_integer
from lighting.host.framebuffer import Framebuffer, Pixels, Size, check_complete

Script = TypeVar("Script")


class Canvas:
    def __init__(self, size: Size, samples: int) -> None:
        limit = get_integer(GL.GL_MAX_SAMPLES)
        if samples > limit:
            raise LightingError(f"{samples} samples is past the driver's limit of {limit}")
        self._samples = samples
        self._own = own = Context()  # outlives each script that is loaded
        self._context = Context()
        self._picture = Framebuffer(own)
        self._depth = own.generate(GL.glGenRenderbuffers, GL.glDeleteRenderbuffers)
        self._framebuffer = self._picture.handle
        if samples:  # draw into a second buffer, and average its samples into the picture
            self._colour = own.generate(GL.glGenRenderbuffers, GL.glDeleteRenderbuffers)
            self._framebuffer = own.generate(GL.glGenFramebuffers, GL.glDeleteFramebuffers)
        self.size = (0, 0)
        self.resize(size)

    def resize(self, size: Size) -> None:
        if size == self.size:
            return
        self._picture.resize(size)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        self._attach(self._depth, GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_ATTACHMENT)
        if self._samples:
            self._attach(self._colour, GL.GL_RGBA8, GL.GL_COLOR_ATTACHMENT0)
        check_complete()
        self.size = size

    def load(self, set_up: Callable[[], Script]) -> Script:
        """Run a script's set-up in a fresh context. If it fails, the last script stays loaded."""
        context = Context()
        try:
            script = set_up()
        except BaseException:
            context.release()
            raise
        self._context.release()
        self._context = context
        return script

    def make_current(self) -> None:
        self._context.make_current()

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, *self.size)

    def begin_frame(self) -> None:
        self._context.make_current()
        self.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)

    def resolve(self, box: tuple[int, int, int, int] | None = None) -> Framebuffer:
        """What has been drawn so far, one colour a pixel: all of it, or only a GL-style box."""
        if self._samples:
            left, bottom, width, height = box or (0, 0, *self.size)
            corners = (left, bottom, left + width, bottom + height)
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._framebuffer)
            GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self._picture.handle)
            GL.glBlitFramebuffer(*corners, *corners, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
        return self._picture

    def read(self) -> Pixels:
        return self.resolve().read()

    def colour_at(self, x: int, y: int) -> list[int]:
        """The RGB of one pixel, counted from the top left, as it shows on a white page."""
        box = (x, self.size[1] - 1 - y, 1, 1)
        *rgb, alpha = self.resolve(box).read(box)[0, 0].tolist()
        return [min(channel + 255 - alpha, 255) for channel in rgb]

    def close(self) -> None:
        self._context.release()
        self._own.release()

    def _attach(self, renderbuffer: int, pixel_format: int, attachment: int) -> None:
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, renderbuffer)
        GL.glRenderbufferStorageMultisample(
            GL.GL_RENDERBUFFER, self._samples, pixel_format, *self._picture.size
        )
        GL.glFramebufferRenderbuffer(
            GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, renderbuffer
        )
