"""What each canvas in a browser has to itself: its GL state and the objects that it made."""

from collections.abc import Callable
from contextlib import ExitStack
from ctypes import c_float, c_int, c_uint
from typing import Any, ClassVar

from lighting.errors import LightingError
from lighting.gl import api as GL

_SWITCHES = (GL.GL_DEPTH_TEST, GL.GL_CULL_FACE, GL.GL_BLEND)
_BLEND_FACTORS = (
    GL.GL_BLEND_SRC_RGB,
    GL.GL_BLEND_DST_RGB,
    GL.GL_BLEND_SRC_ALPHA,
    GL.GL_BLEND_DST_ALPHA,
)


class Context:
    """One user's share of the one real GL context. A new one is current, in GL's initial state."""

    current: ClassVar["Context | None"] = None

    def __init__(self) -> None:
        self.objects = ExitStack()
        self._program = self._array_buffer = 0
        self._clear_colour = (c_float * 4)()
        self._switched_on = [False for _ in _SWITCHES]
        self._blend_factors = [GL.GL_ONE, GL.GL_ZERO] * 2
        # Holds the attribute layout and the index buffer. WebGL 1 has one built in.
        self._vertex_array = self.generate(GL.glGenVertexArrays, GL.glDeleteVertexArrays)
        self.make_current()

    def generate(self, gen: Callable[..., Any], delete: Callable[..., None]) -> int:
        """Make an object with a `glGen*` call. It lives until `release`."""
        names = (c_uint * 1)()
        gen(1, names)
        self.objects.callback(delete, 1, names)
        return int(names[0])

    def make_current(self) -> None:
        if Context.current is not self:
            if Context.current:
                Context.current._save()
            Context.current = self
            self._restore()

    def release(self) -> None:
        if Context.current is self:
            GL.glUseProgram(0)  # GL keeps a program that is in use
            Context.current = None
        self.objects.close()

    def _save(self) -> None:
        self._program = get_integer(GL.GL_CURRENT_PROGRAM)
        self._array_buffer = get_integer(GL.GL_ARRAY_BUFFER_BINDING)
        self._switched_on = [bool(GL.glIsEnabled(switch)) for switch in _SWITCHES]
        self._blend_factors = [get_integer(factor) for factor in _BLEND_FACTORS]
        GL.glGetFloatv(GL.GL_COLOR_CLEAR_VALUE, self._clear_colour)

    def _restore(self) -> None:
        GL.glBindVertexArray(self._vertex_array)
        GL.glUseProgram(self._program)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._array_buffer)
        for switch, on in zip(_SWITCHES, self._switched_on, strict=True):
            (GL.glEnable if on else GL.glDisable)(switch)
        GL.glBlendFuncSeparate(*self._blend_factors)
        GL.glClearColor(*self._clear_colour)


def current_context() -> Context:
    assert Context.current, "GL objects need a Context to belong to"
    return Context.current


def get_integer(name: int) -> int:
    value = (c_int * 1)()
    GL.glGetIntegerv(name, value)
    return int(value[0])


def check_errors() -> None:
    """Called once a frame, in place of PyOpenGL's check after every call."""
    code = GL.glGetError()
    if code == GL.GL_OUT_OF_MEMORY:
        raise MemoryError
    if code:
        raise LightingError(f"OpenGL reported error {code:#06x}; --debug shows which call")
