"""A probe's findings in words, for the panel and the terminal alike."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lighting.tools.errors import printable
from lighting.tools.lab.line_values import LineValue, source_of
from lighting.tools.lab.probe import Probe
from lighting.tools.vectors import Array

_VERDICTS = {
    "agrees": "The drawn colour is the predicted one.",
    "edge": "An edge crosses this pixel, so it can take colour from either side.",
    "differs": "The drawn colour is not what the article's sum makes of the same uniforms.",
    "undefined": "A vector has length zero here, and GL does not define its direction.",
}
_COLOUR_NAME = re.compile(
    "colou?r|rgb|ambient|diffuse|specular|albedo|tint|term|^red|^green|^blue|^allLight|FragData",
    re.I,
)


class Shown(NamedTuple):
    """One value, under its line."""

    text: str
    colour: Array | None = None  # for a swatch
    is_nan: bool = False
    is_absent: bool = False


class Line(NamedTuple):
    number: int
    code: str
    values: list[Shown]


def rows(probe: Probe) -> list[tuple[str, str]]:
    """Labels and values, in the order of the sum."""
    table = [("pixel", f"{probe.pixel[0]}, {probe.pixel[1]}" + " (background)" * (not probe.hit))]
    if probe.hit:
        table.append(("position", _numbers(probe.position)))
    if probe.normal:
        table += [
            ("normal", _numbers(probe.normal)),
            ("vs surface", f"{probe.surface_angle:6.1f} degrees"),
            ("to light", _numbers(probe.to_light)),
            ("dot", f"{probe.dot:6.3f} at {probe.angle:.1f} degrees"),
        ]
    for number, corner in enumerate(probe.corners):
        table.append((f"corner {number}", f"{corner.dot:6.3f}, weight {abs(corner.weight):.3f}"))
    if probe.hit:
        table += [("ambient", _numbers(probe.ambient)), ("+ diffuse", _numbers(probe.diffuse))]
    return [*table, ("predicted", _bytes(probe.predicted)), ("drawn", _bytes(probe.drawn))]


def conclusion(probe: Probe) -> str:
    per_vertex = "Diffuse light blends the corners' dot products, by weight." * bool(probe.corners)
    verdict = _VERDICTS[probe.verdict] * (probe.hit or not probe.remark)
    return " ".join(filter(None, (probe.remark, per_vertex, verdict)))


def listing(probe: Probe, suffix: str) -> tuple[str, list[Line]]:
    """A shader's title, and its lines with their values. Blank lines and comments are left out."""
    assert probe.draw
    source, lines = source_of(probe.draw, suffix), []
    values = [one for one in probe.values if one.suffix == suffix]
    for number, text in enumerate(source.text.split("\n"), 1 + source.offset):
        code = text.partition("//")[0].rstrip()
        if code.strip() and not code.startswith("#version 100"):
            own = [one for one in values if one.line == number]
            lines.append(Line(number, code, [s for one in own for s in _shown(one, len(own) > 1)]))
    place = "the triangle's corners 0, 1 and 2" if suffix == "vert" else "the pixel"
    return f"{Path(source.file or suffix).name}, at {place}", lines


def as_text(probe: Probe, in_colour: bool = False) -> str:
    def painted(value: Shown) -> str:
        if not in_colour:
            return value.text + "  <- not a number" * value.is_nan
        style = "1;97;45" if value.is_nan else "2" if value.is_absent else "36"
        text = f"\x1b[{style}m{value.text}\x1b[m"
        if value.colour is not None:
            text += " \x1b[48;2;{};{};{}m    \x1b[m".format(*_rgb(value.colour))
        return text

    lines = []
    for suffix in ("vert", "frag") * probe.hit:
        title, listed = listing(probe, suffix)
        width = min(max(len(line.code) for line in listed), 56)
        lines.append(printable(title))
        for number, code, values in listed:
            texts = [*[""] * (len(code) > width or not values), *map(painted, values)]
            lines.append(f"{number:4}  {printable(code):{width}}  {texts[0]}".rstrip())
            lines += [f"{'':{width + 8}}{text}" for text in texts[1:]]
        lines.append("")
    return "\n".join(
        [*lines, *(f"{label:12}{value}" for label, value in rows(probe)), conclusion(probe)]
    )


def _shown(one: LineValue, with_name: bool) -> Iterator[Shown]:
    first = one.values[0]
    are_alike = all(str(value) == str(first) for value in one.values)
    for corner, value in enumerate(one.values[:1] if are_alike else one.values):
        start = f"{corner}: " * (not are_alike) + f"{one.name} " * with_name
        if value is None:
            yield Shown(start + one.why_none, is_absent=True)
        elif one.type.startswith("mat"):
            for row in value.reshape(int(one.type[3]), -1).T:
                yield Shown(start + _numbers(row), is_nan=bool(np.isnan(row).any()))
        elif one.type[0] in "biu":
            words = [str(bool(n)).lower() if one.type[0] == "b" else f"{n:.0f}" for n in value]
            yield Shown(start + ("discarded" if one.name == "discard" else " ".join(words)))
        else:
            is_nan = bool(np.isnan(value).any())
            is_colour = len(value) > 2 and not is_nan and _COLOUR_NAME.search(one.name)
            yield Shown(
                start + _numbers(value), value[:3].clip(0, 1) if is_colour else None, is_nan
            )


def _rgb(colour: Array) -> list[int]:
    return [round(channel * 255) for channel in colour.tolist()]


def _numbers(vector: Iterable[float] | None) -> str:
    numbers = () if vector is None else vector
    texts = (f"{round(n, 3) + 0.0:6.3f}" if abs(n) < 1e5 else f"{n:6.3g}" for n in numbers)
    return " ".join(texts).replace("nan", "NaN")


def _bytes(colour: list[int]) -> str:
    return " ".join(f"{channel:6}" for channel in colour)
