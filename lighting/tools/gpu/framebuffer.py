"""Pixels to draw into, away from the screen: a stand-in for <canvas>, among other things."""

from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from OpenGL.raw.GL.VERSION.GL_1_0 import glTexImage2D  # the wrapped one knows no depth-stencil

from lighting.tools.errors import LightingError

Size = tuple[int, int]
Pixels = NDArray[np.uint8]  # rows from the top, columns, RGBA with premultiplied alpha
_SAMPLE_LIMITS = GL.GL_MAX_SAMPLES, GL.GL_MAX_COLOR_TEXTURE_SAMPLES, GL.GL_MAX_DEPTH_TEXTURE_SAMPLES


def get_integer(name: int) -> int:
    return int(GL.glGetIntegerv(name))


def fill_texture(texture: int, size: Size, rgba: Pixels | None, kind: int = GL.GL_RGBA8) -> None:
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    for name in GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER:
        GL.glTexParameteri(GL.GL_TEXTURE_2D, name, GL.GL_NEAREST)
    is_depth = kind == GL.GL_DEPTH24_STENCIL8
    parts = GL.GL_DEPTH_STENCIL if is_depth else GL.GL_RGBA
    number = GL.GL_UNSIGNED_INT_24_8 if is_depth else GL.GL_UNSIGNED_BYTE
    data = None if rgba is None else np.ascontiguousarray(rgba)
    glTexImage2D(GL.GL_TEXTURE_2D, 0, kind, *size, 0, parts, number, data)


def over_white(premultiplied: Pixels) -> Pixels:
    """A canvas as it shows on a white page."""
    alpha = np.repeat(premultiplied[..., 3:], 4, axis=-1)
    opaque: Pixels = np.minimum(premultiplied, alpha) + ~alpha
    return opaque


class Framebuffer:
    def __init__(
        self, samples: int | None = 0, depth: bool = False, kind: int = GL.GL_RGBA8
    ) -> None:
        """With None it has 4 samples, or as many as the driver allows, as in a browser."""
        limit = min(map(get_integer, _SAMPLE_LIMITS))
        samples = min(4, limit) if samples is None else samples
        if samples > max(limit, 1):
            raise LightingError(f"{samples} samples is past the driver's limit of {limit}")
        self.size = (0, 0)
        self.samples = samples if samples > 1 else 0
        self._kind = kind
        self.texture_target = GL.GL_TEXTURE_2D_MULTISAMPLE if self.samples else GL.GL_TEXTURE_2D
        self.texture = int(GL.glGenTextures(1))
        self.depth_texture = int(GL.glGenTextures(1)) if depth else 0
        self.handle = int(GL.glGenFramebuffers(1))

    def resize(self, size: Size) -> None:
        if size == self.size:
            return
        if max(size) > (limit := get_integer(GL.GL_MAX_TEXTURE_SIZE)):
            raise LightingError(f"a side of {max(size)} is past the driver's limit of {limit}")
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.handle)
        self._attach(GL.GL_COLOR_ATTACHMENT0, self.texture, self._kind, size)
        if self.depth_texture:
            where = GL.GL_DEPTH_STENCIL_ATTACHMENT
            self._attach(where, self.depth_texture, GL.GL_DEPTH24_STENCIL8, size)
        if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            raise MemoryError
        self.size = size
        if self.samples:
            self.samples = get_integer(GL.GL_SAMPLES)  # the driver may have rounded up

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.handle)
        GL.glViewport(0, 0, *self.size)

    def clear(self, value: float = 0, depth: float = 1) -> None:
        self.bind()
        GL.glClearBufferfv(GL.GL_COLOR, 0, [value] * 4)
        GL.glClearBufferfi(GL.GL_DEPTH_STENCIL, 0, depth, 0)

    def read(self, size: Size | None = None) -> NDArray[Any]:
        """All of it, or that much of the bottom left. Samples are averaged."""
        if self.samples:
            with closing(Framebuffer()) as plain:
                plain.resize(self.size)
                plain.bind()
                GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.handle)
                box = (0, 0, *self.size)
                GL.glBlitFramebuffer(*box, *box, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
                return plain.read(size)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.handle)
        return read_pixels(size or self.size, floats=self._kind == GL.GL_RGBA32F)

    def close(self) -> None:
        GL.glDeleteFramebuffers(1, [self.handle])
        GL.glDeleteTextures([self.texture, self.depth_texture])

    def _attach(self, where: int, texture: int, kind: int, size: Size) -> None:
        if self.samples:
            GL.glBindTexture(self.texture_target, texture)
            GL.glTexImage2DMultisample(self.texture_target, self.samples, kind, *size, True)
        else:
            fill_texture(texture, size, None, kind)
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, where, self.texture_target, texture, 0)


def read_pixels(size: Size, floats: bool = False) -> NDArray[Any]:
    rows: Any = np.empty((size[1], size[0], 4), np.float32 if floats else np.uint8)
    GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_FLOAT if floats else GL.GL_UNSIGNED_BYTE, rows)
    top_first: NDArray[Any] = rows[::-1]
    return top_first
