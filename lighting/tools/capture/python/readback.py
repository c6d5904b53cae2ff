"""Asks GL what it holds, at the moment of a draw."""

from ctypes import string_at
from functools import lru_cache
from typing import Any

import numpy as np
from OpenGL import GL

from lighting.tools.capture.snapshot import DTYPES, UNFED, Attribute, Elements, Place
from lighting.tools.gpu.framebuffer import get_integer
from lighting.tools.vectors import Array

_LAYOUT = [
    getattr(GL, f"GL_VERTEX_ATTRIB_ARRAY_{name}")
    for name in ("ENABLED", "BUFFER_BINDING", "TYPE", "SIZE", "STRIDE", "NORMALIZED", "DIVISOR")
]


class Geometry:
    """Reads each buffer once. Make a new one when a buffer's contents change."""

    def __init__(self) -> None:
        self._bytes = lru_cache(maxsize=None)(_buffer_bytes)
        self._elements: dict[object, Elements] = {}

    def elements(self, function: str, arguments: tuple[Any, ...]) -> Elements:
        if "Arrays" in function:
            mode, first, count = map(int, arguments[:3])
            return self._elements.setdefault((mode, first, count), Elements(mode, count, first))
        mode, count, kind, indices = (
            arguments[:1] + arguments[3:6] if "Range" in function else arguments[:4]
        )
        dtype, buffer = DTYPES.get(kind, "u4"), get_integer(GL.GL_ELEMENT_ARRAY_BUFFER_BINDING)
        if np.ndim(indices):  # the indices themselves, as old OpenGL allows
            data = np.ascontiguousarray(indices, getattr(indices, "dtype", dtype))
            return Elements(int(mode), int(count), 0, data.ravel().view(np.uint8), dtype)
        first = int(getattr(indices, "value", indices) or 0)
        elements = Elements(int(mode), int(count), first, self._bytes(buffer), dtype)
        return self._elements.setdefault((mode, count, kind, first, buffer), elements)

    def attribute(self, location: int, elements: Elements, place: Place | None) -> Attribute:
        answers: Any = np.zeros((len(_LAYOUT), 4), np.int32)
        for query, answer in zip(_LAYOUT, answers, strict=True):
            GL.glGetVertexAttribiv(location, query, answer)
        enabled, buffer, kind, size, stride, normalized, divisor = answers[:, 0].tolist()
        if not enabled:
            # A compatibility context has no current value for attribute 0.
            asked = (
                GL.glGetVertexAttribfv(location, GL.GL_CURRENT_VERTEX_ATTRIB) if location else UNFED
            )
            return Attribute(constant=tuple(asked), place=place)
        offset = int(GL.glGetVertexAttribPointerv(location, GL.GL_VERTEX_ATTRIB_ARRAY_POINTER) or 0)
        dtype, data = DTYPES.get(kind, "f4"), self._bytes(buffer)
        if not buffer and offset > 1 << 16 and len(elements.indices):  # the program's own memory
            width = size * np.dtype(dtype).itemsize
            length = int(elements.indices.max()) * (stride or width) + width
            data, offset = np.frombuffer(string_at(offset, length), np.uint8), 0
        attribute = Attribute(
            data, dtype, min(size, 4), stride, offset, bool(normalized), place=place
        )
        if divisor:  # the first instance's value, for all vertices
            return Attribute(constant=tuple(attribute.fetch(np.arange(1))[0]), place=place)
        return attribute


def _buffer_bytes(buffer: int) -> Array:
    if not buffer:
        return np.zeros(0, np.uint8)
    bound = get_integer(GL.GL_ARRAY_BUFFER_BINDING)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    data: Any = np.empty(GL.glGetBufferParameteriv(GL.GL_ARRAY_BUFFER, GL.GL_BUFFER_SIZE), np.uint8)
    if len(data):
        GL.glGetBufferSubData(GL.GL_ARRAY_BUFFER, 0, len(data), data)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, bound)
    return np.asarray(data)


def culled_winding(faces: int, front: int) -> str:
    if faces == GL.GL_FRONT_AND_BACK:
        return "both"
    return "cw" if (faces == GL.GL_BACK) == (front == GL.GL_CCW) else "ccw"


def switches() -> dict[str, Any]:
    """The fields of a Draw that are plain state."""
    culled = ""
    if GL.glIsEnabled(GL.GL_CULL_FACE):
        culled = culled_winding(get_integer(GL.GL_CULL_FACE_MODE), get_integer(GL.GL_FRONT_FACE))
    return {
        "viewport": tuple(GL.glGetIntegerv(GL.GL_VIEWPORT).tolist()),
        "depth_test": bool(GL.glIsEnabled(GL.GL_DEPTH_TEST)),
        "depth_function": get_integer(GL.GL_DEPTH_FUNC),
        "depth_writes": bool(get_integer(GL.GL_DEPTH_WRITEMASK)),
        "blends": bool(GL.glIsEnabled(GL.GL_BLEND)),
        "culled": culled,
    }


def has_depth_buffer() -> bool:
    where = GL.GL_DEPTH_ATTACHMENT if get_integer(GL.GL_DRAW_FRAMEBUFFER_BINDING) else GL.GL_DEPTH
    query = GL.GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE
    return bool(GL.glGetFramebufferAttachmentParameteriv(GL.GL_DRAW_FRAMEBUFFER, where, query))


def textures(units: list[int]) -> dict[int, tuple[int, int]]:
    found, active = {}, get_integer(GL.GL_ACTIVE_TEXTURE)
    for unit in units:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        for kind in "CUBE_MAP", "2D":
            if name := get_integer(getattr(GL, f"GL_TEXTURE_BINDING_{kind}")):
                found[unit] = (int(getattr(GL, f"GL_TEXTURE_{kind}")), name)
    GL.glActiveTexture(active)
    return found
