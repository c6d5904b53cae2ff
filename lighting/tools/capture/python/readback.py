"""Asks GL what it holds, on any context from 2.1 up, and leaves it as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int
from typing import Any

import numpy as np
from OpenGL import GL
from OpenGL.error import Error
from OpenGL.raw.GL.VERSION.GL_1_0 import glGetIntegerv  # a few times quicker than the wrapped one

from lighting.tools.gpu.framebuffer import Pixels, Size, read_pixels
from lighting.tools.vectors import Array

_TEXTURE_BINDINGS = {
    GL.GL_TEXTURE_CUBE_MAP: GL.GL_TEXTURE_BINDING_CUBE_MAP,
    GL.GL_TEXTURE_2D: GL.GL_TEXTURE_BINDING_2D,
}


def ask(*query: Any, function: Any = glGetIntegerv) -> int:
    """A context that lacks a feature refuses to be asked about it, and so has it at 0."""
    answer = (c_int * 4)()
    try:
        function(*query, answer)
    except Error:
        return 0
    return int(answer[0])


@contextmanager
def _bound(bind: Any, target: int, query: int, name: int) -> Iterator[None]:
    before = ask(query)
    if before != name:
        bind(target, name)
    yield
    if before != name:
        bind(target, before)


def buffer_bytes(buffer: int) -> Array:
    with _bound(GL.glBindBuffer, GL.GL_ARRAY_BUFFER, GL.GL_ARRAY_BUFFER_BINDING, buffer):
        query = GL.GL_ARRAY_BUFFER, GL.GL_BUFFER_SIZE
        data: Any = np.empty(buffer and ask(*query, function=GL.glGetBufferParameteriv), np.uint8)
        if data.size:
            GL.glGetBufferSubData(GL.GL_ARRAY_BUFFER, 0, data.size, data)
    return np.asarray(data)


def window_pixels(size: Size) -> Pixels:
    with (
        _bound(GL.glBindFramebuffer, GL.GL_READ_FRAMEBUFFER, GL.GL_READ_FRAMEBUFFER_BINDING, 0),
        _bound(GL.glBindBuffer, GL.GL_PIXEL_PACK_BUFFER, GL.GL_PIXEL_PACK_BUFFER_BINDING, 0),
    ):
        pixels = read_pixels(size).copy()
    pixels[..., 3] = 255  # a window is opaque
    return pixels


def culled_winding(faces: int, front: int) -> str:
    if faces == GL.GL_FRONT_AND_BACK:
        return "both"
    return "cw" if (faces == GL.GL_BACK) == (front == GL.GL_CCW) else "ccw"


def switches(framebuffer: int) -> dict[str, Any]:
    """The fields of a Draw that are plain state."""
    depth = GL.GL_DEPTH_ATTACHMENT if framebuffer else GL.GL_DEPTH
    query = GL.GL_FRAMEBUFFER, depth, GL.GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE
    depth_buffer = ask(*query, function=GL.glGetFramebufferAttachmentParameteriv)
    culled = culled_winding(ask(GL.GL_CULL_FACE_MODE), ask(GL.GL_FRONT_FACE))
    return {
        "viewport": tuple(GL.glGetIntegerv(GL.GL_VIEWPORT).tolist()),
        "depth_test": bool(ask(GL.GL_DEPTH_TEST)),
        "depth_function": ask(GL.GL_DEPTH_FUNC),
        "depth_writes": bool(ask(GL.GL_DEPTH_WRITEMASK)),
        "has_depth_buffer": bool(depth_buffer or ask(GL.GL_DEPTH_BITS)),  # as OpenGL 2 is asked
        "blends": bool(ask(GL.GL_BLEND)),
        "culled": culled if ask(GL.GL_CULL_FACE) else "",
    }


def textures(units: list[int]) -> dict[int, tuple[int, int]]:
    found, active = {}, ask(GL.GL_ACTIVE_TEXTURE)
    for unit in units:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        for target, query in _TEXTURE_BINDINGS.items():
            if name := ask(query):
                found[unit] = (int(target), name)
    GL.glActiveTexture(active)
    return found
