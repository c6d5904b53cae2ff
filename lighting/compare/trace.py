"""Records GL calls on their way to the driver, by standing in for the functions in gl/api.py."""

import inspect
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lighting import lessons
from lighting.compare.calls import Call, value_text
from lighting.gl import api as GL

_WEBGL_NAMES = {
    "glGenBuffers": "createBuffer",
    "glGetShaderiv": "getShaderParameter",
    "glGetProgramiv": "getProgramParameter",
}
# Arguments that WebGL works out for itself, by the start of the function's name.
_ONLY_IN_C = {
    "glUniform": ("count",),
    "glShaderSource": ("count", "length"),
    "glBufferData": ("size",),
    "glGenBuffers": ("n", "buffers"),
    "glGet": ("params",),
}
_CLEAR_BITS = (GL.GL_COLOR_BUFFER_BIT, GL.GL_DEPTH_BUFFER_BIT, GL.GL_STENCIL_BUFFER_BIT)
_LESSONS_FOLDER = str(Path(lessons.__file__).parent)


class Traced(NamedTuple):
    call: Call
    gl_text: str
    origin: tuple[str, int] | None  # the lesson's file and line; None if the canvas made the call


class Tracer:
    def __init__(self) -> None:
        self._names: dict[tuple[str, int], str] = {}  # by the name of the C argument, and its value
        self._created: Counter[str] = Counter()

    @contextmanager
    def recording(self) -> Iterator[list[Traced]]:
        calls: list[Traced] = []
        functions = {name: value for name, value in vars(GL).items() if name.startswith("gl")}
        vars(GL).update({name: self._spy(name, real, calls) for name, real in functions.items()})
        try:
            yield calls
        finally:
            vars(GL).update(functions)

    def _spy(self, name: str, real: Any, calls: list[Traced]) -> Callable[..., Any]:
        def spy(*arguments: Any) -> Any:
            result = real(*arguments)
            raw = dict(zip(real.argNames, arguments, strict=True))
            self._learn_name(name, raw, result)
            named = {key: self._describe(name, key, value) for key, value in raw.items()}
            hidden = next(
                (keys for start, keys in _ONLY_IN_C.items() if name.startswith(start)), ()
            )
            webgl_name = _WEBGL_NAMES.get(name, name[2].lower() + name[3:])
            call = [webgl_name, *(value for key, value in named.items() if key not in hidden)]
            words = ", ".join(_c_text(key, value) for key, value in named.items())
            calls.append(Traced(call, f"{name}({words})", _lesson_line()))
            return result

        return spy

    def _learn_name(self, function: str, raw: dict[str, Any], result: Any) -> None:
        if function in ("glCreateProgram", "glCreateShader", "glGenBuffers"):
            kind = "buffer" if function == "glGenBuffers" else function[8:].lower()
            self._created[kind] += 1
            handle = raw["buffers"][0] if kind == "buffer" else result
            self._names[kind, handle] = f"{kind}{self._created[kind]}"
        elif function in ("glGetAttribLocation", "glGetUniformLocation") and result != -1:
            self._names["index" if "Attrib" in function else "location", result] = _text(
                raw["name"]
            )

    def _describe(self, function: str, key: str, value: Any) -> Any:
        if key in ("program", "shader", "buffer", "location", "index"):
            return self._names.get((key, value))
        if key == "mask" and function == "glClear":
            return "|".join(_enum_name(bit) for bit in _CLEAR_BITS if value & bit)
        if key in ("pointer", "indices"):
            return getattr(value, "value", value) or 0
        if key == "value" and isinstance(value, bytes):
            return [float(f"{number:.9g}") for (number,) in struct.iter_unpack("f", value)]
        if isinstance(value, np.ndarray):
            return value.ravel()
        if key in ("normalized", "transpose"):
            return bool(value)
        if key in ("params", "buffers"):
            return "<out>"
        if key in ("name", "string"):
            return _text(value) if key == "name" else "<source>"
        return _enum_name(value) if hasattr(value, "name") else value


def _enum_name(constant: Any) -> str:
    return str(constant.name).removeprefix("GL_")


def _text(value: str | bytes) -> str:
    return value.decode() if isinstance(value, bytes) else value


def _c_text(key: str, value: Any) -> str:
    if key == "name":
        return f'"{value}"'
    if key == "location" and value is None:
        return "-1"
    return str(value) if value is None or isinstance(value, bool) else value_text(value, "GL_")


def _lesson_line() -> tuple[str, int] | None:
    frame = inspect.currentframe()
    while frame and not frame.f_code.co_filename.startswith(_LESSONS_FOLDER):
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else None
