"""In a browser each canvas has GL state of its own. Here all share one context, and take turns."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL
from OpenGL.error import GLError


class Piece(NamedTuple):
    """Some state: the call that sets it, that call's first arguments, and how to ask for it."""

    setter: str
    which: tuple[int, ...] = ()
    queries: str = ""
    unit: int | None = None  # of a texture


def _stencil(setter: str, queries: str) -> list[Piece]:
    return [
        Piece(setter, (face,), " ".join(f"STENCIL_{side}{query}" for query in queries.split()))
        for face, side in ((GL.GL_FRONT, ""), (GL.GL_BACK, "BACK_"))
    ]


# By the start of the name of any call that changes them.
_PIECES = {
    "glScissor": [Piece("glScissor", (), "SCISSOR_BOX")],
    "glClearColor": [Piece("glClearColor", (), "COLOR_CLEAR_VALUE")],
    "glClearDepth": [Piece("glClearDepth", (), "DEPTH_CLEAR_VALUE")],
    "glClearStencil": [Piece("glClearStencil", (), "STENCIL_CLEAR_VALUE")],
    "glColorMask": [Piece("glColorMask", (), "COLOR_WRITEMASK")],
    "glDepthMask": [Piece("glDepthMask", (), "DEPTH_WRITEMASK")],
    "glDepthFunc": [Piece("glDepthFunc", (), "DEPTH_FUNC")],
    "glDepthRange": [Piece("glDepthRange", (), "DEPTH_RANGE")],
    "glBlendColor": [Piece("glBlendColor", (), "BLEND_COLOR")],
    "glBlendEquation": [
        Piece("glBlendEquationSeparate", (), "BLEND_EQUATION_RGB BLEND_EQUATION_ALPHA")
    ],
    "glBlendFunc": [
        Piece(
            "glBlendFuncSeparate", (), "BLEND_SRC_RGB BLEND_DST_RGB BLEND_SRC_ALPHA BLEND_DST_ALPHA"
        )
    ],
    "glCullFace": [Piece("glCullFace", (), "CULL_FACE_MODE")],
    "glFrontFace": [Piece("glFrontFace", (), "FRONT_FACE")],
    "glPolygonMode": [Piece("glPolygonMode", (GL.GL_FRONT_AND_BACK,), "POLYGON_MODE")],
    "glPolygonOffset": [Piece("glPolygonOffset", (), "POLYGON_OFFSET_FACTOR POLYGON_OFFSET_UNITS")],
    "glLineWidth": [Piece("glLineWidth", (), "LINE_WIDTH")],
    "glPointSize": [Piece("glPointSize", (), "POINT_SIZE")],
    "glLogicOp": [Piece("glLogicOp", (), "LOGIC_OP_MODE")],
    "glProvokingVertex": [Piece("glProvokingVertex", (), "PROVOKING_VERTEX")],
    "glPrimitiveRestartIndex": [Piece("glPrimitiveRestartIndex", (), "PRIMITIVE_RESTART_INDEX")],
    "glStencilFunc": _stencil("glStencilFuncSeparate", "FUNC REF VALUE_MASK"),
    "glStencilOp": _stencil("glStencilOpSeparate", "FAIL PASS_DEPTH_FAIL PASS_DEPTH_PASS"),
    "glStencilMask": _stencil("glStencilMaskSeparate", "WRITEMASK"),
    "glActiveTexture": [Piece("glActiveTexture", (), "ACTIVE_TEXTURE")],
}
SETTERS = "|".join(
    [
        *(f"{start}.*" for start in _PIECES),
        "gl(En|Dis)ablei?|glPixelStorei|glVertexAttrib[1-4].*",
        "glBind(Texture|Sampler|Buffer|BufferBase|BufferRange|Renderbuffer)",
    ]
)


class State:
    """One canvas's share. Only what its lesson has touched is saved and put back."""

    def __init__(self) -> None:
        self._outside: dict[Piece, list[Any]] = {
            Piece("glUseProgram", (), "CURRENT_PROGRAM"): [0],
            Piece("glBindVertexArray", (), "VERTEX_ARRAY_BINDING"): [0],
            Piece("glBindBuffer", (GL.GL_ARRAY_BUFFER,), "ARRAY_BUFFER_BINDING"): [0],
        }
        self._inside = dict(self._outside)
        self._seen: set[object] = set()

    def track(self, function: str, *arguments: Any) -> None:
        """Call before a function of SETTERS, while GL still has the value to go back to."""
        unit = int(GL.glGetIntegerv(GL.GL_ACTIVE_TEXTURE)) if function == "glBindTexture" else None
        key: tuple[Any, ...] = (function, unit)
        if function in ("glBindBufferBase", "glBindBufferRange"):
            key += arguments[:2]
        elif function.startswith(("glEnable", "glDisable", "glBind", "glPixel", "glVertex")):
            key += arguments[:1]  # which switch, target or attribute
        if key not in self._seen:
            for piece in _pieces(function, arguments, unit):
                if piece not in self._outside:
                    self._outside[piece] = [0] if "Bind" in piece.setter else _read(piece)
            self._seen.add(key)

    def enter(self) -> None:
        _write(self._inside)

    def leave(self) -> None:
        self._inside = {piece: _read(piece) for piece in self._outside}
        _write(self._outside)


def _pieces(function: str, arguments: tuple[Any, ...], unit: int | None) -> list[Piece]:
    for start, pieces in _PIECES.items():
        if function.startswith(start):
            return pieces
    first = int(arguments[0])
    if function.startswith(("glEnable", "glDisable")):
        with suppress(GLError):  # then the lesson's own call will be refused
            GL.glIsEnabled(first)
            return [Piece("glEnable", (first,))]
        return []
    if function == "glPixelStorei":
        return [Piece(function, (first,))]
    if function.startswith("glVertexAttrib"):
        return [Piece("glVertexAttrib4f", (first,))] if first >= 0 else []
    if function == "glBindSampler":
        return [Piece(function, (first,), "SAMPLER_BINDING", GL.GL_TEXTURE0 + first)]
    if function in ("glBindBufferBase", "glBindBufferRange"):
        return [Piece("glBindBufferBase", (first, int(arguments[1])))]
    target = getattr(arguments[0], "name", "GL_")[3:]
    query = target.replace("TEXTURE_", "TEXTURE_BINDING_") if unit else f"{target}_BINDING"
    # A vertex array holds the index buffer's binding.
    is_known = hasattr(GL, f"GL_{query}") and first != GL.GL_ELEMENT_ARRAY_BUFFER
    return [Piece(function, (first,), query, unit)] if is_known else []


def _read(piece: Piece) -> list[Any]:
    if piece.setter == "glEnable":
        return [GL.glIsEnabled(*piece.which)]
    if piece.setter == "glVertexAttrib4f":
        return list(GL.glGetVertexAttribfv(piece.which[0], GL.GL_CURRENT_VERTEX_ATTRIB))
    if piece.setter == "glBindBufferBase":
        return [int(GL.glGetIntegeri_v(GL.GL_UNIFORM_BUFFER_BINDING, piece.which[1]))]
    if piece.unit:
        active = GL.glGetIntegerv(GL.GL_ACTIVE_TEXTURE)
        GL.glActiveTexture(piece.unit)
    queries = [getattr(GL, f"GL_{name}") for name in piece.queries.split()] or piece.which
    values = [value for query in queries for value in np.ravel(GL.glGetDoublev(query)).tolist()]
    if piece.unit:
        GL.glActiveTexture(active)
    # Whole numbers serve for floats too. Polygon mode comes twice, and is set once.
    values = [int(value) if value.is_integer() else value for value in values]
    return values[:1] if piece.setter == "glPolygonMode" else values


def _write(pieces: dict[Piece, list[Any]]) -> None:
    for piece, values in sorted(pieces.items(), key=lambda item: item[0].unit is None):
        if piece.setter == "glEnable":
            (GL.glEnable if values[0] else GL.glDisable)(*piece.which)
            continue
        if piece.unit:
            GL.glActiveTexture(piece.unit)
        with suppress(GLError):  # a program that was deleted while in use is gone by now
            getattr(GL, piece.setter)(*piece.which, *values)
        if piece.unit:
            GL.glActiveTexture(GL.GL_TEXTURE0)
