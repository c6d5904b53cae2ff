"""In a browser each canvas has GL state of its own. Here all share one context, and take turns."""

from contextlib import suppress
from typing import Any

from OpenGL import GL
from OpenGL.error import GLError

from lighting.tools.gpu.framebuffer import get_integer

# As in a new context, which is how the tools leave it. A longer name sets the same state.
_DEFAULTS = {
    "glActiveTexture": (GL.GL_TEXTURE0,),
    "glBlendColor": (0, 0, 0, 0),
    "glBlendEquation": (GL.GL_FUNC_ADD,),
    "glBlendFunc": (GL.GL_ONE, GL.GL_ZERO),
    "glClearColor": (0, 0, 0, 0),
    "glClearDepth": (1,),
    "glClearStencil": (0,),
    "glColorMask": (True, True, True, True),
    "glCullFace": (GL.GL_BACK,),
    "glDepthFunc": (GL.GL_LESS,),
    "glDepthMask": (True,),
    "glDepthRange": (0, 1),
    "glFrontFace": (GL.GL_CCW,),
    "glLineWidth": (1,),
    "glPointSize": (1,),
    "glPolygonMode": (GL.GL_FRONT_AND_BACK, GL.GL_FILL),
    "glPolygonOffset": (0, 0),
    "glProvokingVertex": (GL.GL_LAST_VERTEX_CONVENTION,),
    "glScissor": (0, 0, 1 << 15, 1 << 15),
    "glStencilFunc": (GL.GL_ALWAYS, 0, 255),
    "glStencilMask": (255,),
    "glStencilOp": (GL.GL_KEEP, GL.GL_KEEP, GL.GL_KEEP),
}
SETTERS = (
    f"({'|'.join(_DEFAULTS)}|glVertexAttrib[1-4]).*|gl(En|Dis)ablei?|glPixelStorei|"
    "glBind(Texture|Sampler|Buffer|BufferBase|BufferRange|Renderbuffer)"
)
_ALWAYS_SET = GL.GL_CURRENT_PROGRAM, GL.GL_VERTEX_ARRAY_BINDING, GL.GL_ARRAY_BUFFER_BINDING
Call = tuple[Any, ...]  # a function's name, and its arguments


class State:
    """One canvas's share: its lesson's calls are undone after its turn, and made again before."""

    def __init__(self) -> None:
        self._calls: dict[object, tuple[list[Call], list[Call]]] = {}  # to redo, and to undo
        self._bindings = [0, 0, 0]

    def track(self, function: str, real: Any, *arguments: Any) -> None:
        """The handler for SETTERS."""
        real(*arguments)
        if arguments[0] in (GL.GL_ARRAY_BUFFER, GL.GL_ELEMENT_ARRAY_BUFFER):
            return  # one is asked for, and a vertex array holds the other
        redo, undo = [(function, *arguments)], [_undoing(function, *arguments)]
        if function == "glBindTexture":
            unit = ("glActiveTexture", get_integer(GL.GL_ACTIVE_TEXTURE))
            redo, undo = [unit, *redo], [unit, *undo]
        face = arguments[0] if function.startswith("glStencil") and "Sep" in function else None
        self._calls.pop((face, *undo), None)  # so that they stay in the order of the last calls
        self._calls[(face, *undo)] = redo, undo

    def enter(self) -> None:
        _make([call for redo, _ in self._calls.values() for call in redo], *self._bindings)

    def leave(self) -> None:
        self._bindings = [get_integer(name) for name in _ALWAYS_SET]
        undoing = [call for _, undo in self._calls.values() for call in undo]
        _make([*undoing, ("glActiveTexture", GL.GL_TEXTURE0)], 0, 0, 0)


def _undoing(function: str, first: Any, *rest: Any) -> Call:
    for name, defaults in _DEFAULTS.items():
        if function.startswith(name):
            return name, *defaults
    if function.startswith(("glEnable", "glDisable")):
        return "glEnable" if first in (GL.GL_DITHER, GL.GL_MULTISAMPLE) else "glDisable", first
    if function.startswith("glVertexAttrib"):
        return "glVertexAttrib4f", first, 0, 0, 0, 1
    if function in ("glBindBufferBase", "glBindBufferRange"):
        return "glBindBufferBase", first, rest[0], 0
    return function, first, 4 if first in (GL.GL_PACK_ALIGNMENT, GL.GL_UNPACK_ALIGNMENT) else 0


def _make(calls: list[Call], program: int, vertex_array: int, buffer: int) -> None:
    GL.glBindVertexArray(vertex_array)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    for function, *arguments in [*calls, ("glUseProgram", program)]:
        with suppress(GLError):  # what was bound may have been deleted since
            getattr(GL, function)(*arguments)
