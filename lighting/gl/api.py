# ruff: noqa: F403, F405
"""PyOpenGL's raw entry points: the C functions, with the C arguments.

`OpenGL.GL` has the same names, but takes three times as long to import and wraps the calls that
take arrays. Callers write `GL.glClear(...)`, so the tracer can stand in for a function here.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the raw modules have no type stubs
    from OpenGL.GL import *
else:
    from OpenGL.raw.GL.VERSION.GL_1_0 import *
    from OpenGL.raw.GL.VERSION.GL_1_1 import *
    from OpenGL.raw.GL.VERSION.GL_1_4 import *
    from OpenGL.raw.GL.VERSION.GL_1_5 import *
    from OpenGL.raw.GL.VERSION.GL_2_0 import *
    from OpenGL.raw.GL.VERSION.GL_3_0 import *
