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

    def _taking_bytes(function, pointer_type):
        """A copy whose last argument goes straight to C, without PyOpenGL's slow inspection."""
        copy = PLATFORM.copyBaseFunction(function)
        copy.argtypes = (*function.argtypes[:-1], pointer_type)
        return copy

    glGetAttribLocation = _taking_bytes(glGetAttribLocation, c_char_p)
    glGetUniformLocation = _taking_bytes(glGetUniformLocation, c_char_p)
    glUniform3fv = _taking_bytes(glUniform3fv, c_void_p)
    glUniformMatrix4fv = _taking_bytes(glUniformMatrix4fv, c_void_p)
