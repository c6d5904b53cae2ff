"""Buffers and attributes. Each helper stands for the WebGL call that it is named after."""

from ctypes import c_void_p
from typing import Any

import numpy as np
from OpenGL import GL


def create_buffer() -> int:
    return int(GL.glGenBuffers(1))


def buffer_data(target: int, data: Any, usage: int) -> None:
    """Vertices become float32. Indices keep their array's type, and a list's become uint32."""
    # GL takes bytes on trust, and numpy's own float64 or int64 would draw nothing.
    array = np.asarray(data)
    if target == GL.GL_ARRAY_BUFFER:
        array = array.astype(np.float32, copy=False)
    elif array.itemsize > 4:
        array = array.astype(np.uint32)
    GL.glBufferData(target, array.nbytes, np.ascontiguousarray(array), usage)


def enable_vertex_attrib_array(location: int) -> None:
    if location != -1:  # an edited shader may have dropped the attribute
        GL.glEnableVertexAttribArray(location)


def vertex_attrib_pointer(
    location: int, size: int, kind: int, normalized: bool, stride: int, offset: int
) -> None:
    """`stride` and `offset` count bytes in the bound buffer. C takes the offset as a pointer."""
    if location != -1:
        GL.glVertexAttribPointer(location, size, kind, normalized, stride, c_void_p(offset))
