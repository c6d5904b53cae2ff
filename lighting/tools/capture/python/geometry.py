"""The vertices of a draw call: which it uses, and the bytes behind each attribute."""

from ctypes import string_at
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL
from OpenGL.error import GLError

from lighting.tools.capture.python.readback import ask, buffer_bytes
from lighting.tools.capture.snapshot import DTYPES, FAN, STRIP, UNFED, Attribute, Elements, Place
from lighting.tools.vectors import Array

_SAME_TRIANGLES = {int(GL.GL_QUAD_STRIP): STRIP, int(GL.GL_POLYGON): FAN}
_LOWEST_ADDRESS = 1 << 16  # below this, a pointer with no buffer is an offset that has lost its own


class DrawCall(NamedTuple):
    mode: int
    count_: int
    first: int = 0  # a vertex or, with indices, a byte
    index_type: int = 0  # 0 without indices
    instances: int | None = None

    @classmethod
    def of(cls, function: str, mode: Any, *rest: Any) -> tuple["DrawCall", Any]:
        """And its pointer, which in old OpenGL may be the indices themselves."""
        instances = int(rest[-1]) if "Instanced" in function else None
        if "Arrays" in function:
            return cls(int(mode), int(rest[1]), int(rest[0]), 0, instances), None
        count, index_type, pointer = rest[2:] if "Range" in function else rest[:3]
        first = 0 if hasattr(pointer, "__len__") else getattr(pointer, "value", pointer) or 0
        return cls(int(mode), int(count), int(first), int(index_type), instances), pointer


class Geometry:
    """A buffer is read once, and stays the same array for as long as its bytes are the same."""

    def __init__(self) -> None:
        self.has_bindings = False  # whether the program lays vertices out as OpenGL 4.3 allows
        self.constant_at_0: tuple[float, ...] = UNFED
        self.pointers: dict[int, Any] = {}  # by location, as the program last gave them
        self.up_to_date: set[int] = set()  # clear it whenever a buffer may have changed
        self._buffers: dict[int, Array] = {}
        self._elements: dict[DrawCall, Elements] = {}

    def elements(self, call: DrawCall, pointer: Any) -> Elements:
        dtype = DTYPES.get(call.index_type, "u4")
        data = self._bytes(ask(GL.GL_ELEMENT_ARRAY_BUFFER_BINDING)) if call.index_type else None
        if isinstance(pointer, bytes):
            data = np.frombuffer(pointer, np.uint8)
        elif hasattr(pointer, "__len__"):
            data = np.array(pointer, getattr(pointer, "dtype", dtype)).ravel().view(np.uint8)
        if call not in self._elements or self._elements[call].data is not data:
            mode = _SAME_TRIANGLES.get(call.mode, call.mode)
            self._elements[call] = Elements(mode, call.count_, call.first, data, dtype)
        return self._elements[call]

    def attribute(self, location: int, elements: Elements, place: Place | None) -> Attribute | None:
        """None if it is in a packed format."""
        if not layout(location, "ARRAY_ENABLED"):
            return Attribute(constant=self._constant(location), place=place)
        size, dtype = layout(location, "ARRAY_SIZE"), DTYPES.get(layout(location, "ARRAY_TYPE"))
        if not dtype or size == GL.GL_BGRA:
            return None
        buffer = layout(location, "ARRAY_BUFFER_BINDING")
        stride, offset = self._stride_and_offset(location)
        data = self._bytes(buffer)
        if not buffer and offset > _LOWEST_ADDRESS and len(elements.indices):
            width = size * np.dtype(dtype).itemsize
            length = int(elements.indices.max()) * (stride or width) + width
            if isinstance(array := self.pointers.get(location), list | tuple | np.ndarray):
                length = min(length, np.size(array) * np.dtype(dtype).itemsize)
            data = np.frombuffer(string_at(offset, length), np.uint8)  # the program's own memory
            offset = 0
        normalized = bool(layout(location, "ARRAY_NORMALIZED"))
        return Attribute(data, dtype, size, stride, offset, normalized, place=place)

    def _stride_and_offset(self, location: int) -> tuple[int, int]:
        if not self.has_bindings:
            pointer = GL.glGetVertexAttribPointerv(location, GL.GL_VERTEX_ATTRIB_ARRAY_POINTER)
            return layout(location, "ARRAY_STRIDE"), int(pointer or 0)
        binding = layout(location, "BINDING")
        stride = ask(GL.GL_VERTEX_BINDING_STRIDE, binding, function=GL.glGetIntegeri_v)
        start = ask(GL.GL_VERTEX_BINDING_OFFSET, binding, function=GL.glGetIntegeri_v)
        return stride, start + layout(location, "RELATIVE_OFFSET")

    def _constant(self, location: int) -> tuple[float, ...]:
        try:
            return tuple(GL.glGetVertexAttribfv(location, GL.GL_CURRENT_VERTEX_ATTRIB).tolist())
        except GLError:  # a compatibility context does not tell that of attribute 0
            return self.constant_at_0

    def _bytes(self, buffer: int) -> Array:
        if buffer not in self.up_to_date:
            data = buffer_bytes(buffer)
            if buffer not in self._buffers or not np.array_equal(data, self._buffers[buffer]):
                self._buffers[buffer] = data
            self.up_to_date.add(buffer)
        return self._buffers[buffer]


def layout(location: int, what: str) -> int:
    return ask(location, getattr(GL, f"GL_VERTEX_ATTRIB_{what}"), function=GL.glGetVertexAttribiv)
