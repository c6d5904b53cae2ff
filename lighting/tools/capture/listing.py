"""A trace, written out for a reader or for a program."""

import json
from itertools import groupby
from pathlib import Path

from lighting.tools.capture.calls import Traced, matrix_rows, webgl_text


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
