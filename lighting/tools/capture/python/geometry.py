"""The vertices of a draw call: which it uses, and the bytes behind each attribute."""

from ctypes import string_at
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL
from OpenGL.error import GLError

from lighting.tools.capture.python.readback import ask, buffer_bytes
from lighting.tools.capture.snapshot import DTYPES, FAN, STRIP, UNFED, Attribute, Elements, Place
from lighting.tools.messages import scripts as messages
from lighting.tools.vectors import Array

_SAME_TRIANGLES = {int(GL.GL_QUAD_STRIP): STRIP, int(GL.GL_POLYGON): FAN}
_LOWEST_ADDRESS = 1 << 16  # below this, a pointer with no buffer is an offset that has lost its own


class UnreadableError(Exception):
    """Its text is a noun phrase, for Draw.unsupported."""


class DrawCall(NamedTuple):
    mode: int
    count_: int
    first: int = 0  # a vertex or, with indices, a byte
    index_type: int = 0  # 0 without indices
    indices: Any = None  # the indices themselves, as old OpenGL allows
    instances: int | None = None
    base_vertex: int = 0
    base_instance: int = 0

    @classmethod
    def of(cls, function: str, arguments: tuple[Any, ...]) -> "DrawCall":
        mode, *rest = arguments
        if "Arrays" in function:
            first, count, *rest = rest
            call = cls(int(mode), int(count), int(first))
        else:
            count, index_type, pointer, *rest = rest[2:] if "Range" in function else rest
            call = cls(int(mode), int(count), 0, int(index_type))
            if hasattr(pointer, "__len__"):
                call = call._replace(indices=pointer)
            else:
                call = call._replace(first=int(getattr(pointer, "value", pointer) or 0))
        if "Instanced" in function:
            call = call._replace(instances=int(rest.pop(0)))
        if "BaseVertex" in function:
            call = call._replace(base_vertex=int(rest.pop(0)))
        if "BaseInstance" in function:
            call = call._replace(base_instance=int(rest.pop(0)))
        return call


class Geometry:
    """A buffer is read once, and stays the same array for as long as its bytes are the same."""

    def __init__(self) -> None:
        self.has_bindings = False  # whether the program lays vertices out as OpenGL 4.3 allows
        self.constant_at_0: tuple[float, ...] = UNFED
        self._buffers: dict[int, Array] = {}
        self._up_to_date: set[int] = set()
        self._elements: dict[DrawCall, Elements] = {}

    def buffers_may_have_changed(self) -> None:
        self._up_to_date.clear()

    def elements(self, call: DrawCall) -> Elements:
        mode = _SAME_TRIANGLES.get(call.mode, call.mode)
        dtype = DTYPES.get(call.index_type, "u4")
        if call.indices is not None:
            return Elements(mode, call.count_, 0, _bytes_of(call.indices, dtype), dtype)
        data = self._bytes(ask(GL.GL_ELEMENT_ARRAY_BUFFER_BINDING)) if call.index_type else None
        elements = self._elements.get(call)
        if not elements or elements.data is not data:
            elements = self._elements[call] = Elements(mode, call.count_, call.first, data, dtype)
        if call.base_vertex:
            shifted = elements.indices.astype(np.int64) + call.base_vertex
            return Elements(mode, call.count_, 0, shifted.astype("u4").view(np.uint8))
        return elements

    def attribute(self, location: int, elements: Elements, place: Place | None) -> Attribute:
        if not layout(location, "ENABLED"):
            return Attribute(constant=self._constant(location), place=place)
        size, dtype = layout(location, "SIZE"), DTYPES.get(layout(location, "TYPE"))
        if not dtype or size == GL.GL_BGRA:
            raise UnreadableError(messages.PACKED_ATTRIBUTE)
        buffer = layout(location, "BUFFER_BINDING")
        stride, offset = self._stride_and_offset(location)
        data = self._bytes(buffer)
        if not buffer and offset > _LOWEST_ADDRESS and len(elements.indices):
            width = size * np.dtype(dtype).itemsize
            length = int(elements.indices.max()) * (stride or width) + width
            data = np.frombuffer(string_at(offset, length), np.uint8)  # the program's own memory
            offset = 0
        normalized = bool(layout(location, "NORMALIZED"))
        return Attribute(data, dtype, size, stride, offset, normalized, place=place)

    def _stride_and_offset(self, location: int) -> tuple[int, int]:
        if not self.has_bindings:
            pointer = GL.glGetVertexAttribPointerv(location, GL.GL_VERTEX_ATTRIB_ARRAY_POINTER)
            return layout(location, "STRIDE"), int(pointer or 0)
        binding = ask(location, GL.GL_VERTEX_ATTRIB_BINDING, function=GL.glGetVertexAttribiv)
        within = ask(location, GL.GL_VERTEX_ATTRIB_RELATIVE_OFFSET, function=GL.glGetVertexAttribiv)
        stride = ask(GL.GL_VERTEX_BINDING_STRIDE, binding, function=GL.glGetIntegeri_v)
        start = ask(GL.GL_VERTEX_BINDING_OFFSET, binding, function=GL.glGetIntegeri_v)
        return stride, start + within

    def _constant(self, location: int) -> tuple[float, ...]:
        try:
            return tuple(GL.glGetVertexAttribfv(location, GL.GL_CURRENT_VERTEX_ATTRIB).tolist())
        except GLError:  # a compatibility context does not tell that of attribute 0
            return self.constant_at_0

    def _bytes(self, buffer: int) -> Array:
        if buffer not in self._up_to_date:
            data = buffer_bytes(buffer)
            if buffer not in self._buffers or not np.array_equal(data, self._buffers[buffer]):
                self._buffers[buffer] = data
            self._up_to_date.add(buffer)
        return self._buffers[buffer]


def layout(location: int, what: str) -> int:
    query = getattr(GL, f"GL_VERTEX_ATTRIB_ARRAY_{what}")
    return ask(location, query, function=GL.glGetVertexAttribiv)


def _bytes_of(indices: Any, dtype: str) -> Array:
    if isinstance(indices, bytes):
        return np.frombuffer(indices, np.uint8)
    return np.array(indices, getattr(indices, "dtype", dtype)).ravel().view(np.uint8)
