"""A call in the recordings' format: `[name, *arguments]`, with everything by its WebGL name."""

import json
import re
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

Call = list[Any]


class Traced(NamedTuple):
    call: Call
    gl_text: str = ""  # as Python made it
    origin: tuple[str, int, str] | None = None  # the file, the line's number and the line


TOLERANCE = 1e-4  # the originals add up their rotation in 32-bit floats
_QUOTED = ("getAttribLocation", "getUniformLocation", "shaderSource")


def same(a: Any, b: Any) -> bool:
    """Whether two calls, or two arguments, agree."""
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.shape(a) == np.shape(b) and bool(np.allclose(a, b, rtol=0, atol=TOLERANCE))
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, int | float) and isinstance(b, int | float):
        return abs(a - b) <= TOLERANCE * max(1, abs(b) / 100)
    return bool(a == b)


def number_text(value: float) -> str:
    return f"{round(value, 4) + 0.0:.10g}"


def value_text(value: Any, enum_prefix: str = "gl.") -> str:
    if isinstance(value, list | np.ndarray):
        if len(value) > 4:
            return "<matrix>" if len(value) == 16 else f"<{len(value)} numbers>"
        return f"[{', '.join(value_text(item) for item in np.asarray(value, object).tolist())}]"
    if isinstance(value, bool) or value is None:
        return json.dumps(value)
    if isinstance(value, int | float):
        return number_text(value)
    if re.fullmatch(r"[A-Z][A-Z_|]+", str(value)):
        return " | ".join(enum_prefix + name for name in value.split("|"))
    return str(value)[:80]


def webgl_text(call: Call) -> str:
    name, *arguments = call
    words = [value_text(argument) for argument in arguments]
    if name in _QUOTED and words:
        words[-1] = f'"{str(arguments[-1])[:80]}"'
    return f"gl.{name}({', '.join(words)})"


def matrix_rows(call: Call) -> list[str]:
    """The matrix that a call uploads, if any, as a textbook prints it."""
    if call[0] != "uniformMatrix4fv" or np.shape(call[-1]) != (16,):
        return []
    rows = np.array(call[-1], float).reshape(4, 4).T.round(4) + 0.0
    return ["".join(f"{value:9.4f}" for value in row) for row in rows]


def as_json(calls: list[Traced]) -> str:
    """One call to a line, as in a recording."""
    lines = (json.dumps(traced.call, default=lambda array: array.tolist()) for traced in calls)
    return "[\n" + ",\n".join(lines) + "\n]"


def as_text(calls: list[Traced]) -> str:
    width = max((len(traced.gl_text) for traced in calls), default=0)
    lines = []
    for origin, group in groupby(calls, lambda traced: traced.origin):
        if origin:
            lines.append(f"{Path(origin[0]).name}:{origin[1]}  {origin[2].strip()}")
        for traced in group:
            lines.append(f"    {traced.gl_text:{width}}  {webgl_text(traced.call)}")
            lines += [f"      {row}" for row in matrix_rows(traced.call)]
    return "\n".join(lines)
