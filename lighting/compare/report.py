"""A comparison as one HTML file that needs nothing else. report.html lays it out."""

import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from lighting.compare.alignment import EXPECTED, Row
from lighting.compare.calls import Call, matrix_rows, webgl_text
from lighting.compare.check import Checked, Result
from lighting.host.files import replacing
from lighting.host.framebuffer import Pixels
from lighting.host.pictures import encode_png

_MAX_ROWS = 400
# Amplifies: a difference of 1 shows as dim blue, 2 as orange, and 32 or more as near white.
_HEAT = np.array(
    [(16, 18, 24, 255), (38, 66, 120, 255)]
    + [(255, min(110 + 4 * level, 240), min(6 * level, 200), 255) for level in range(2, 256)],
    np.uint8,
)


def write(results: list[Result], folder: Path) -> Path:
    data = {"lessons": list(map(_lesson, results)), "expected": EXPECTED}
    # With "<" escaped, no text from a page can close the script element that holds it.
    script = json.dumps(data).replace("<", "\\u003c")
    template = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    path = folder / "report.html"
    with replacing(path) as [draft]:
        draft.write_text(template.replace("REPORT_DATA", script), encoding="utf-8")
    return path


def _lesson(result: Result) -> dict[str, Any]:
    with ThreadPoolExecutor(2) as pool:
        frames = list(pool.map(_frame, result.frames, result.frame_rows))
    return {
        "name": result.lesson_name,
        "source": result.original.source,
        "theirs": "Page" if result.original.is_live else "Original",
        "cause": result.cause,
        "notes": result.notes,
        "setup": _rows(result.setup_rows),
        "frames": frames,
    }


def _frame(checked: Checked, rows: list[Row]) -> dict[str, Any]:
    return {
        "label": checked.frame.label,
        "matches": checked.matches,
        "causes": list(checked.causes.values()),
        "worstOffEdges": checked.pixels.worst_off_edges,
        "shareOff": checked.pixels.share_off,
        "original": _png(_over_white(checked.frame.pixels)),
        "port": _png(_over_white(checked.picture)),
        "difference": _png(_HEAT.take(checked.pixels.each, axis=0)),
        "calls": _rows(rows),
    }


def _rows(rows: list[Row]) -> list[dict[str, Any]]:
    return [
        {
            "mark": mark,
            "original": _cell(webgl_text(call), call) if call else "",
            "port": _cell(traced.gl_text, traced.call) if traced else "",
            "line": f"{Path(traced.origin[0]).name}:{traced.origin[1]}"
            if traced and traced.origin
            else "",
        }
        for call, traced, mark in rows[:_MAX_ROWS]
    ]


def _cell(text: str, call: Call) -> str:
    return "\n".join([text, *matrix_rows(call)])


def _over_white(premultiplied: Pixels) -> Pixels:
    alpha = np.repeat(premultiplied[..., 3:], 4, axis=2)
    opaque: Pixels = np.minimum(premultiplied, alpha) + ~alpha
    return opaque


def _png(opaque: Pixels) -> str:
    file = io.BytesIO()
    encode_png(file, opaque)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
