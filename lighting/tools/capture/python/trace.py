"""Records a lesson's GL calls on their way to the driver, under WebGL's names."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from OpenGL import GL

from lighting.gl.program import as_text
from lighting.tools.capture.calls import Traced, value_text
from lighting.tools.capture.python.places import caller
from lighting.tools.vectors import Array

_WEBGL_NAMES = {
    "glGenBuffers": "createBuffer",
    "glGetShaderiv": "getShaderParameter",
    "glGetProgramiv": "getProgramParameter",
}
# What some calls' arguments are. "-" is one that WebGL works out for itself.
_ARGUMENTS = {
    "glGenBuffers": "-",
    "glBindBuffer": "enum buffer",
    "glBufferData": "enum - array enum",
    "glShaderSource": "shader source",
    "glCompileShader|glGetShader.*": "shader",
    "glAttachShader": "program shader",
    "glLinkProgram|glUseProgram|glGetProgram.*": "program",
    "glGet(Attrib|Uniform)Location": "program name",
    "gl(En|Dis)ableVertexAttribArray": "attrib",
    "glVertexAttribPointer": "attrib size enum flag stride pointer",
    r"glUniformMatrix\w+": "uniform - flag floats",
    r"glUniform\dfv": "uniform - floats",
    r"glUniform\w+v": "uniform - array",
    r"glUniform\w+": "uniform",
    "glClear": "bits",
    "glDrawElements": "enum count enum pointer",
}
_CLEAR_BITS: Any = (GL.GL_COLOR_BUFFER_BIT, GL.GL_DEPTH_BUFFER_BIT, GL.GL_STENCIL_BUFFER_BIT)


class Tracer:
    def __init__(self) -> None:
        self._calls: list[Traced] = []
        self._names: dict[tuple[str, int], str] = {}  # by the kind of thing, and its number
        self._created: Counter[str] = Counter()

    def take(self) -> list[Traced]:
        calls = self._calls
        self._calls = []
        return calls

    def amend(self, uniforms: Mapping[str, Array]) -> None:
        """Show the values that the lab has put in place of the lesson's."""
        for traced in self._calls:
            if re.fullmatch(r"uniform\w+v", traced.call[0]) and traced.call[1] in uniforms:
                traced.call[-1] = _plain(uniforms[traced.call[1]].ravel("F"))

    def record(self, name: str, real: Any, *arguments: Any) -> Any:
        result = real(*arguments)
        self._learn_name(name, arguments, result)
        kinds = next(
            (one for names, one in _ARGUMENTS.items() if re.fullmatch(names, name)), ""
        ).split()
        if name == "glBufferData" and len(arguments) == 3:  # PyOpenGL can work the size out too
            kinds.remove("-")
        kinds += [""] * (len(arguments) - len(kinds))
        named = [(k, self._describe(k, value)) for k, value in zip(kinds, arguments, strict=False)]
        webgl_name = _WEBGL_NAMES.get(name, name[2].lower() + name[3:])
        call = [webgl_name, *(value for kind, value in named if kind != "-")]
        words = ", ".join(_c_text(kind, value) for kind, value in named)
        place = caller()
        origin = (place.file, place.line, place.text) if place else None
        self._calls.append(Traced(call, f"{name}({words})", origin))
        return result

    def _learn_name(self, function: str, arguments: tuple[Any, ...], result: Any) -> None:
        if made := re.fullmatch("glCreate(Program|Shader)|glGen(Buffer)s", function):
            kind = (made[1] or made[2]).lower()
            for number in np.ravel(result).tolist():
                self._created[kind] += 1
                self._names[kind, number] = f"{kind}{self._created[kind]}"
        elif (asked := re.fullmatch("glGet(Attrib|Uniform)Location", function)) and result != -1:
            self._names[asked[1].lower(), result] = as_text(arguments[1])

    def _describe(self, kind: str, value: Any) -> Any:
        if kind in ("program", "shader", "buffer", "uniform", "attrib"):
            return self._names.get((kind, value))
        if kind == "bits":
            return "|".join(bit.name[3:] for bit in _CLEAR_BITS if value & bit)
        if kind == "floats" and isinstance(value, bytes):
            return _plain(np.frombuffer(value, np.float32))
        if kind == "pointer":
            return _plain(getattr(value, "value", value)) or 0
        if kind == "flag":
            return bool(value)
        if kind in ("name", "source"):
            return as_text(value) if kind == "name" else "<source>"
        return value.name.removeprefix("GL_") if hasattr(value, "name") else _plain(value)


def _plain(value: Any) -> Any:
    """As JSON can hold it, but for a large array."""
    if value is None or isinstance(value, int | float | str):
        return value
    array = np.asarray(value)
    if array.dtype.kind not in "fiub":
        return f"<{type(value).__name__}>"
    if array.size > 16 or not array.ndim:
        return array.ravel() if array.ndim else array.item()
    return [float(f"{number:.9g}") for number in array.ravel().tolist()]


def _c_text(kind: str, value: Any) -> str:
    if kind == "name":
        return f'"{value}"'
    if kind == "uniform" and value is None:
        return "-1"
    return str(value) if value is None or isinstance(value, bool) else value_text(value, "GL_")
