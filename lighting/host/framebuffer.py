"""Pixels to draw into, away from the screen."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lighting.errors import LightingError
from lighting.gl import api as GL
from lighting.gl.context import Context, check_errors, get_integer

Size = tuple[int, int]
Pixels = NDArray[np.uint8]  # rows from the top, columns, RGBA with premultiplied alpha


def max_samples() -> int:
    return min(get_integer(GL.GL_MAX_SAMPLES), get_integer(GL.GL_MAX_COLOR_TEXTURE_SAMPLES))


def create_texture(owner: Context) -> int:
    return owner.generate(GL.glGenTextures, GL.glDeleteTextures)


def fill_texture(texture: int, size: Size, rgba: Pixels | None) -> None:
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    for name in GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER:
        GL.glTexParameteri(GL.GL_TEXTURE_2D, name, GL.GL_NEAREST)
    data = cast(Any, rgba)  # numpy's stubs make an array a buffer only from Python 3.12 on
    GL.glTexImage2D(
        GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, data
    )


class Framebuffer:
    """An RGBA texture to draw into. Its methods make `owner` current, as they change bindings."""

    def __init__(self, owner: Context, samples: int = 0, depth: bool = False) -> None:
        if samples > (limit := max_samples()):
            raise LightingError(f"{samples} samples is past the driver's limit of {limit}")
        self.size, self.samples = (0, 0), samples
        self.texture_target = GL.GL_TEXTURE_2D_MULTISAMPLE if samples else GL.GL_TEXTURE_2D
        self.texture = create_texture(owner)
        self.handle = owner.generate(GL.glGenFramebuffers, GL.glDeleteFramebuffers)
        self._depth = depth and owner.generate(GL.glGenRenderbuffers, GL.glDeleteRenderbuffers)
        self._owner = owner

    def resize(self, size: Size) -> None:
        if size == self.size:
            return
        limit = min(get_integer(GL.GL_MAX_TEXTURE_SIZE), get_integer(GL.GL_MAX_RENDERBUFFER_SIZE))
        if max(size) > limit:
            raise LightingError(f"a side of {max(size)} is past the driver's limit of {limit}")
        self._owner.make_current()
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.handle)
        self._attach_colour(size)
        if self._depth:
            self._attach_depth(size)
        check_errors()  # drivers tell of a lack of memory in either of these two ways
        if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            raise MemoryError
        self.size = size
        if self.samples:
            self.samples = get_integer(GL.GL_SAMPLES)  # the driver may have rounded up

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.handle)
        GL.glViewport(0, 0, *self.size)

    def copy_to(self, other: "Framebuffer") -> None:
        """Samples are averaged if the other has none."""
        other.resize(self.size)
        self._owner.make_current()
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.handle)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, other.handle)
        whole = (0, 0, *self.size)
        GL.glBlitFramebuffer(*whole, *whole, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)

    def read(self) -> Pixels:
        """Only for a framebuffer without samples."""
        rows = np.empty((self.size[1], self.size[0], 4), np.uint8)
        self._owner.make_current()
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.handle)
        GL.glReadPixels(0, 0, *self.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, cast(Any, rows))
        check_errors()
        return rows[::-1]

    def _attach_colour(self, size: Size) -> None:
        target = self.texture_target
        if self.samples:
            GL.glBindTexture(target, self.texture)
            GL.glTexImage2DMultisample(target, self.samples, GL.GL_RGBA8, *size, True)
        else:
            fill_texture(self.texture, size, None)
        GL.glFramebufferTexture2D(
            GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, target, self.texture, 0
        )

    def _attach_depth(self, size: Size) -> None:
        target = GL.GL_RENDERBUFFER
        GL.glBindRenderbuffer(target, self._depth)
        GL.glRenderbufferStorageMultisample(target, self.samples, GL.GL_DEPTH_COMPONENT24, *size)
        GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, target, self._depth)
