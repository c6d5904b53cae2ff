"""Verdicts or comparisons as one HTML file that needs nothing else. The templates lay it out."""

import base64
import io
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup, escape
from PIL import Image

from lighting.tools.capture.calls import Call, matrix_rows, webgl_text
from lighting.tools.check.verdict import Verdict
from lighting.tools.compare.comparison import Comparison, overall_word
from lighting.tools.compare.pixels import SHARE_ALLOWED, PixelDifference
from lighting.tools.errors import printable, shown_path
from lighting.tools.files import replacing
from lighting.tools.gpu.framebuffer import Pixels, over_white
from lighting.tools.messages import language, mistakes
from lighting.tools.messages import report as text
from lighting.tools.messages.comparing import ON_PURPOSE
from lighting.tools.messages.explanations import EXPLANATIONS

MAX_ROWS = 400
THUMBNAIL_SIZE = (192, 144)


def write_verdicts(path: Path, command: str, verdicts: Sequence[tuple[str, Verdict]]) -> None:
    """Each verdict comes with what was checked. Several open on a table of them all."""
    words = [verdict.word for _, verdict in verdicts]
    tally = {word: words.count(word) for word in ("right", "wrong", "unchecked")}
    _write(path, "verdicts.html", command=command, verdicts=verdicts, tally=tally)


def write_comparisons(path: Path, command: str, comparisons: list[Comparison]) -> None:
    word = overall_word(comparisons)
    _write(path, "comparisons.html", command=command, comparisons=comparisons, word=word)


def _write(path: Path, template: str, **contents: object) -> None:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,  # much of the text comes from someone's page
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "png": lambda pixels: _data_url(_image(pixels)),
        "thumbnail": _thumbnail,
        "heat": _heat,
        "code": _with_code,
        "call": _call_text,
        "place": lambda place: f"{shown_path(place.file)}:{place.line}",
        "file_name": lambda file: Path(file).name,
    }
    environment.globals |= {
        "text": text,
        "language": language(),
        "time": datetime.now().astimezone().strftime("%Y-%m-%d %H:%M:%S %z"),
        "explanations": EXPLANATIONS,
        "mistakes": mistakes,
        "expected": ON_PURPOSE,
        "heat_colours": _heat_colours,
        "share_allowed": SHARE_ALLOWED,
        "max_rows": MAX_ROWS,
    }
    page = environment.get_template(template).render(contents)
    with replacing(path) as [draft]:
        draft.write_text(page, encoding="utf-8", errors="replace")


def _call_text(call: Call, as_python: str = "") -> str:
    return "\n".join([as_python or webgl_text(call), *matrix_rows(call)])


def _with_code(sentence: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(printable(sentence)))))


def _heat_colours(difference: PixelDifference) -> list[tuple[int, int, int, int]]:
    """For no difference, for 1/255, and for more, which is red only if the pictures differ."""
    more = (200, 205, 215, 255) if difference.matches else (255, 70, 60, 255)
    return [(16, 18, 24, 255), (38, 66, 120, 255), more]


def _heat(difference: PixelDifference) -> Pixels:
    return np.array(_heat_colours(difference), np.uint8)[np.minimum(difference.each, 2)]


def _image(pixels: Pixels) -> Image.Image:
    return Image.fromarray(over_white(pixels))


def _thumbnail(pixels: Pixels) -> str:
    image = _image(pixels)
    image.thumbnail(THUMBNAIL_SIZE)
    return _data_url(image)


def _data_url(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
