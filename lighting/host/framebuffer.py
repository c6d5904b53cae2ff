"""Pixels to draw into, away from the screen."""

import numpy as np
from numpy.typing import NDArray

from lighting.errors import LightingError
from lighting.gl import api as GL
from lighting.gl.context import Context, check_errors, get_integer

Size = tuple[int, int]
Pixels = NDArray[np.uint8]  # rows from the top, columns, RGBA with premultiplied alpha


def create_texture(owner: Context) -> int:
    texture = owner.generate(GL.glGenTextures, GL.glDeleteTextures)
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    for name in GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER:
        GL.glTexParameteri(GL.GL_TEXTURE_2D, name, GL.GL_NEAREST)
    return texture


def fill_texture(texture: int, size: Size, rgba: Pixels | None) -> None:
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    GL.glTexImage2D(
        GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, rgba
    )


def check_size(size: Size) -> None:
    limit = min(get_integer(GL.GL_MAX_TEXTURE_SIZE), get_integer(GL.GL_MAX_RENDERBUFFER_SIZE))
    if max(size) > limit:
        raise LightingError(
            f"size {size[0]}x{size[1]} is past the driver's limit of {limit} a side"
        )


def check_complete() -> None:
    """Drivers that run out of memory for a framebuffer say so in one of these two ways."""
    check_errors()
    if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
        raise MemoryError


class Framebuffer:
    """An RGBA texture that can be drawn into and read back."""

    def __init__(self, owner: Context) -> None:
        self.size = (0, 0)
        self.texture = create_texture(owner)
        self.handle = owner.generate(GL.glGenFramebuffers, GL.glDeleteFramebuffers)

    def resize(self, size: Size) -> None:
        if size == self.size:
            return
        check_size(size)
        fill_texture(self.texture, size, None)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.handle)
        GL.glFramebufferTexture2D(
            GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, self.texture, 0
        )
        check_complete()
        self.size = size

    def read(self, box: tuple[int, int, int, int] | None = None) -> Pixels:
        """All pixels, or those in a box given as GL does: left, bottom, width, height."""
        left, bottom, width, height = box or (0, 0, *self.size)
        rows = np.empty((height, width, 4), np.uint8)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.handle)
        GL.glReadPixels(left, bottom, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, rows)
        check_errors()
        return rows[::-1]
