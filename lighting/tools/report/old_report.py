"""A verdict or a comparison as one HTML file that needs nothing else. report.html lays it out."""

import base64
import io
import re
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup, escape

from lighting.tools.capture.calls import Call, matrix_rows, webgl_text
from lighting.tools.compare.alignment import EXPECTED
from lighting.tools.compare.summary import remarks
from lighting.tools.errors import printable, shown_path
from lighting.tools.files import replacing
from lighting.tools.gpu.framebuffer import Pixels, over_white
from lighting.tools.gpu.pictures import encode_png

MAX_ROWS = 400
# No difference, 1/255, and more: on edges that do not count, and where it does.
_HEAT = np.array(
    [(16, 18, 24, 255), (38, 66, 120, 255), (200, 205, 215, 255), (255, 70, 60, 255)], np.uint8
)


def write(path: Path, command: str, **contents: Any) -> None:
    """`contents` is `verdict` and `subject`, or `comparisons`."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,  # much of the text comes from someone's page
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"png": _png, "code": _with_code, "call": _call, "path": shown_path}
    page = environment.get_template("report.html").render(
        command=command,
        time=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M:%S %z"),
        heat=lambda found: _HEAT[
            np.minimum(found.each, 2) + (found.each > 1) * (not found.matches)
        ],
        remarks=remarks,
        differing=lambda count: "1 call differs" if count == 1 else f"{count} calls differ",
        expected=EXPECTED,
        max_rows=MAX_ROWS,
        **contents,
    )
    with replacing(path) as [draft]:
        draft.write_text(page, encoding="utf-8", errors="replace")


def _call(call: Call, text: str = "") -> str:
    return "\n".join([text or webgl_text(call), *matrix_rows(call)])


def _with_code(text: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _png(pixels: Pixels) -> str:
    file = io.BytesIO()
    encode_png(file, over_white(pixels))
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
