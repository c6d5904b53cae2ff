# ruff: noqa: F403, F405
"""PyOpenGL's raw entry points: the C functions, with the C arguments.

`OpenGL.GL` has the same names, but takes three times as long to import and wraps the calls that
take arrays. Callers write `GL.glClear(...)`, so the tracer can stand in for a function here.
"""

from ctypes import c_char_p, c_void_p
from typing import TYPE_CHECKING

from OpenGL.platform import PLATFORM

from lighting.errors import NoOpenGLError

if not PLATFORM.GL:
    raise NoOpenGLError("its library is missing")

if TYPE_CHECKING:  # the raw modules have no type stubs
    from OpenGL.GL import *
else:
    from OpenGL.raw.GL.VERSION.GL_1_0 import *
    from OpenGL.raw.GL.VERSION.GL_1_1 import *
    from OpenGL.raw.GL.VERSION.GL_1_3 import *
    from OpenGL.raw.GL.VERSION.GL_1_4 import *
    from OpenGL.raw.GL.VERSION.GL_1_5 import *
    from OpenGL.raw.GL.VERSION.GL_2_0 import *
    from OpenGL.raw.GL.VERSION.GL_3_0 import *
    from OpenGL.raw.GL.VERSION.GL_3_2 import *

    class _Pointer:
        """`void *`, in disguise: PyOpenGL swaps c_void_p itself for its slow array inspection."""

        from_param = c_void_p.from_param

    def _direct(function, pointer_type):
        """A copy whose last argument goes straight to C, for the calls that a frame makes."""
        copy = PLATFORM.copyBaseFunction(function)
        copy.argtypes = (*function.argtypes[:-1], pointer_type)
        return copy

    glGetAttribLocation = _direct(glGetAttribLocation, c_char_p)
    glGetUniformLocation = _direct(glGetUniformLocation, c_char_p)
    glUniform3fv = _direct(glUniform3fv, _Pointer)
    glUniformMatrix4fv = _direct(glUniformMatrix4fv, _Pointer)
    glVertexAttribPointer = _direct(glVertexAttribPointer, _Pointer)
    glDrawElements = _direct(glDrawElements, _Pointer)
