"""A probe's findings in words, for the panel and the terminal alike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from lighting.tools.lab.line_values import LineValue, file_of, source_of
from lighting.tools.lab.probe import Probe
from lighting.tools.messages import lab as words
from lighting.tools.vectors import Array

_VERDICTS = {
    "agrees": words.AGREES,
    "edge": words.EDGE,
    "differs": words.DIFFERS,
    "undefined": words.UNDEFINED,
    "unpredicted": words.UNPREDICTED,
}
_COLOUR_NAME = re.compile(
    "colou?r|rgb|ambient|diffuse|specular|albedo|tint|term|^red|^green|^blue|^allLight|FragData",
    re.IGNORECASE,
)
_LABEL_COLUMNS = 12
_CODE_COLUMNS = 56


class Value(NamedTuple):
    text: str
    style: str = "number"  # or "nan", or "absent"
    swatch: Array | None = None


class Line(NamedTuple):
    number: int
    code: str
    values: list[Value]


def rows(probe: Probe) -> Iterator[tuple[str, Value]]:
    """Labels and values, in the order of the sum."""
    x, y = probe.pixel
    yield words.PIXEL(), Value(f"{x}, {y}" if probe.hit else words.ON_BACKGROUND(x=x, y=y))
    if probe.position:
        yield words.POSITION(), Value(_numbers(probe.position))
    if probe.normal and probe.to_light:
        yield words.NORMAL(), Value(_numbers(probe.normal))
        if probe.surface_angle is not None:
            yield words.VS_SURFACE(), Value(words.DEGREES(angle=f"{probe.surface_angle:6.1f}"))
        yield words.TO_LIGHT(), Value(_numbers(probe.to_light))
        text = words.DOT_AT_ANGLE(dot=f"{probe.dot:6.3f}", angle=f"{probe.angle:.1f}")
        yield words.DOT(), Value(text)
    for number, corner in enumerate(probe.corners):
        text = words.DOT_WITH_WEIGHT(dot=f"{corner.dot:6.3f}", weight=f"{abs(corner.weight):.3f}")
        yield words.CORNER(number=number), Value(text)
    if probe.ambient and probe.diffuse:
        yield words.AMBIENT_TERM(), Value(_numbers(probe.ambient))
        yield words.DIFFUSE_TERM(), Value(_numbers(probe.diffuse))
    for label, colour in (words.PREDICTED, probe.predicted), (words.DRAWN, probe.drawn):
        if colour:
            text = " ".join(f"{channel:6}" for channel in colour)
            yield label(), Value(text, swatch=np.divide(colour, 255))


def conclusions(probe: Probe) -> Iterator[str]:
    if probe.remark:
        yield probe.remark
    if probe.corners:
        yield words.BLENDED()
    if probe.hit or not probe.remark:
        yield _VERDICTS[probe.verdict]()


def listing(probe: Probe, suffix: str) -> tuple[str, list[Line]]:
    """A shader's title, and its lines with their values. Blank lines and comments are left out."""
    assert probe.draw
    by_line = defaultdict(list)
    for one in probe.values:
        by_line[one.suffix, one.line].append(one)
    source, lines = source_of(probe.draw, suffix), []
    for number, text in enumerate(source.text.split("\n"), 1 + source.offset):
        code = text.partition("//")[0].rstrip()
        if code.strip() and not code.startswith("#version 100"):
            own = by_line[suffix, number]
            shown = [value for one in own for value in _shown(one, with_name=len(own) > 1)]
            lines.append(Line(number, code, shown))
    title = words.AT_CORNERS if suffix == "vert" else words.AT_PIXEL
    return title(file=Path(file_of(probe.draw, suffix)).name), lines


def as_text(probe: Probe) -> str:
    text = []
    if probe.draw:
        for suffix in "vert", "frag":
            title, lines = listing(probe, suffix)
            text += [title, *_in_columns(lines), ""]
    for label, value in rows(probe):
        width = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in label)
        text.append(label + " " * (_LABEL_COLUMNS - width) + value.text)
    return "\n".join([*text, *conclusions(probe), *probe.causes])


def _in_columns(lines: list[Line]) -> Iterator[str]:
    width = min(max(len(line.code) for line in lines), _CODE_COLUMNS)
    for number, code, values in lines:
        texts = [value.text for value in values]
        beside = texts.pop(0) if texts and len(code) <= width else ""
        yield f"{number:4}  {code:{width}}  {beside}".rstrip()
        yield from (" " * (width + 8) + text for text in texts)


def _shown(one: LineValue, with_name: bool) -> Iterator[Value]:
    """Once if all corners have the same value, and else for each."""
    name = f"{one.name} " if with_name else ""
    are_alike = all(str(value) == str(one.values[0]) for value in one.values[1:])
    for corner, value in enumerate(one.values[:1] if are_alike else one.values):
        start = name if are_alike else f"{corner}: {name}"
        if value is None:
            yield Value(start + (words.DROPPED if one.is_dropped else words.NOT_RUN)(), "absent")
        elif one.type[0] == "b":
            yield Value(start + " ".join("true" if number else "false" for number in value))
        elif one.type[0] in "iu":
            yield Value(start + " ".join(f"{number:.0f}" for number in value))
        else:
            is_matrix = one.type.startswith("mat")
            is_colour = not is_matrix and len(value) > 2 and _COLOUR_NAME.search(one.name)
            for row in value.reshape(int(one.type[3]), -1).T if is_matrix else [value]:
                if np.isnan(row).any():
                    yield Value(words.NOT_A_NUMBER(value=start + _numbers(row)), "nan")
                else:
                    yield Value(start + _numbers(row), swatch=row[:3] if is_colour else None)


def _numbers(numbers: Iterable[float]) -> str:
    texts = (f"{round(n, 3) + 0.0:6.3f}" if abs(n) < 1e5 else f"{n:6.3g}" for n in numbers)
    return " ".join(texts).replace("nan", "NaN")
