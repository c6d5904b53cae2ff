"""Buffers and attributes. Each helper stands for the WebGL call that it is named after."""

from ctypes import c_void_p

import numpy as np
from numpy.typing import NDArray

from lighting.gl import api as GL
from lighting.gl.context import current_context


def create_buffer() -> int:
    return current_context().generate(GL.glGenBuffers, GL.glDeleteBuffers)


def buffer_data(target: int, array: NDArray[np.number], usage: int) -> None:
    # GL takes bytes on trust, and numpy's default float64 would draw nothing.
    dtype = np.float32 if target == GL.GL_ARRAY_BUFFER else array.dtype
    packed = np.ascontiguousarray(array, dtype)
    GL.glBufferData(target, packed.nbytes, packed, usage)


def enable_vertex_attrib_array(location: int) -> None:
    if location != -1:  # an edited shader may have dropped the attribute
        GL.glEnableVertexAttribArray(location)


def vertex_attrib_pointer(
    location: int, size: int, kind: int, normalized: bool, stride: int, offset: int
) -> None:
    """`stride` and `offset` count bytes in the bound buffer. C takes the offset as a pointer."""
    if location != -1:
        GL.glVertexAttribPointer(location, size, kind, normalized, stride, c_void_p(offset))
