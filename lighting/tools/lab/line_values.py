"""The value of each line of the shaders, as GL works it out for one pixel."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lighting.tools.capture.replay import Replay, present, variant
from lighting.tools.capture.snapshot import Attribute, Draw, ShaderText
from lighting.tools.check.roles import base_name
from lighting.tools.glsl.notes import COLOUR, Note
from lighting.tools.vectors import Array


class LineValue(NamedTuple):
    suffix: str  # vert or frag
    line: int
    name: str
    type: str
    values: list[Array | None]  # at the three corners, or at the pixel; a matrix column by column
    is_dropped: bool  # it rests on an input for which GL holds no value


class Reading(NamedTuple):
    """Every slot of a draw's variant."""

    corners: Array  # slots × 3 × 4
    pixel: Array  # slots × 4

    def of(self, note: Note) -> Array:
        if note.in_vertex_shader:
            return self.corners[note.slots].swapaxes(0, 1)
        return self.pixel[None, note.slots]


def _read(replay: Replay, draw: Draw, triangle: Array, gl_pixel: tuple[int, int]) -> Reading:
    shaders = variant(draw)
    corners = replay.at_vertices(draw, draw.fetch(triangle), range(shaders.slot_count))
    slots = [slot for note in shaders.notes if not note.in_vertex_shader for slot in note.slots]
    slots += [COLOUR, *(slot for dot in shaders.dots for slot in dot.slots)]
    pixel = np.full((shaders.slot_count, 4), np.nan)
    box = (*gl_pixel, 1, 1)
    pixel[slots] = replay.at_pixels(draw, slots, box, triangle[None], sees_discarded=True)[:, 0, 0]
    return Reading(corners, pixel)


def by_line(
    replay: Replay, draw: Draw, triangle: Array, gl_pixel: tuple[int, int]
) -> tuple[Reading, list[LineValue]]:
    reading = with_stand_ins = _read(replay, draw, triangle, gl_pixel)
    # GL drops an input that does not reach the picture. What rests on one changes with a stand-in.
    uniforms = {name: np.full(one.shape, 0.37) for name, one in replay.uniforms(draw).items()}
    attributes = dict.fromkeys(replay.attributes(draw), Attribute(constant=(0.37, 0.2, 0.1, 0.7)))
    dropped = (uniforms | attributes).keys() - (draw.uniforms | draw.attributes).keys()
    if any(base_name(name) in shader.used for name in dropped for shader in variant(draw).shaders):
        trial = replace(
            draw, uniforms=uniforms | draw.uniforms, attributes=attributes | draw.attributes
        )
        with_stand_ins = _read(replay, trial, triangle, gl_pixel)

    found = []
    for note in variant(draw).notes:
        is_alike = np.array_equal(reading.of(note), with_stand_ins.of(note), equal_nan=True)
        is_dropped = not is_alike or (note.is_input and note.name in dropped)
        numbers = [value[present(value)] for value in reading.of(note)]
        values = [value if value.size and not is_dropped else None for value in numbers]
        found.append(LineValue(*where(draw, note), note.name, note.type, values, is_dropped))
    return reading, found


def as_json(draw: Draw, lines: list[LineValue]) -> list[dict[str, Any]]:
    rows = []
    for one in lines:
        for corner, value in enumerate(one.values):
            if value is not None:
                row = {"file": file_of(draw, one.suffix), "line": one.line, "name": one.name}
                row["value"] = _json_numbers(value, one.type)
                rows.append(row | {"corner": corner} if one.suffix == "vert" else row)
    return rows


def source_of(draw: Draw, suffix: str) -> ShaderText:
    return draw.vertex if suffix == "vert" else draw.fragment


def file_of(draw: Draw, suffix: str) -> str:
    return source_of(draw, suffix).file or f"shader.{suffix}"


def where(draw: Draw, note: Note) -> tuple[str, int]:
    """The shader's suffix, and the line of its file."""
    suffix = "vert" if note.in_vertex_shader else "frag"
    return suffix, note.line + source_of(draw, suffix).offset


def _json_numbers(value: Array, kind: str) -> Any:
    def plain(number: float) -> float | str:
        if not np.isfinite(number):
            return json.dumps(number)  # JSON has no NaN or infinity, so those are strings
        return int(number) if kind[0] in "iub" else float(f"{number:.7g}")

    numbers = [plain(number) for number in value.tolist()]
    return numbers[0] if len(numbers) == 1 else numbers
