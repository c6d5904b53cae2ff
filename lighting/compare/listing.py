"""A trace, written out for a reader or for a program."""

import json
import linecache
from itertools import groupby
from pathlib import Path

from lighting.compare.calls import matrix_rows, webgl_text
from lighting.compare.trace import Traced


def as_json(calls: list[Traced]) -> str:
    """The lesson's calls, one to a line. As in a recording, the browser's own part is left out."""
    lines = (
        json.dumps(traced.call, default=lambda array: array.tolist())
        for traced in calls
        if traced.origin
    )
    return "[\n" + ",\n".join(lines) + "\n]"


def as_text(calls: list[Traced]) -> str:
    width = max(len(traced.gl_text) for traced in calls)
    lines = []
    for origin, group in groupby(calls, lambda traced: traced.origin):
        if origin:
            lines.append(
                f"{Path(origin[0]).name}:{origin[1]}  {linecache.getline(*origin).strip()}"
            )
        else:
            lines.append("the canvas, doing what a browser does between frames")
        for traced in group:
            webgl = webgl_text(traced.call) if origin else ""
            lines.append(f"    {traced.gl_text:{width}}  {webgl}".rstrip())
            lines += [f"      {row}" for row in matrix_rows(traced.call)]
    return "\n".join(lines)
