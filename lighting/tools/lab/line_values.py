"""The value of each line of the shaders, as GL works it out for one pixel."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lighting.tools.capture.replay import Replay, ReplayError, present, variant
from lighting.tools.capture.snapshot import Attribute, Draw, ShaderText
from lighting.tools.glsl.notes import Note
from lighting.tools.lab.pane import Pane
from lighting.tools.vectors import Array

NOT_RUN, DROPPED = "not run", "unused, so GL has dropped it"


class LineValue(NamedTuple):
    suffix: str  # vert or frag
    file: str
    line: int
    name: str
    type: str
    values: list[Array | None]  # at the three corners, or at the pixel; a matrix column by column
    why_none: str = NOT_RUN


class Reading(NamedTuple):
    """Every slot of a draw's variant."""

    corners: Array  # slots × 3 × 4
    pixel: Array  # slots × 4


def read(replay: Replay, draw: Draw, triangle: Array, gl_pixel: tuple[int, int]) -> Reading:
    shaders = variant(draw)
    corners = replay.at_vertices(draw, draw.fetch(triangle), range(shaders.slot_count))
    slots = [slot for note in shaders.notes if not note.in_vertex_shader for slot in note.slots]
    slots += [slot for dot in shaders.dots for slot in dot.slots]
    pixel = np.full((shaders.slot_count, 4), np.nan)
    if slots:
        box = (*gl_pixel, 1, 1)
        pixel[slots] = replay.at_pixels(draw, slots, box, triangle[None], None, True)[:, 0, 0]
    return Reading(corners, pixel)


def by_line(
    replay: Replay, draw: Draw, triangle: Array, gl_pixel: tuple[int, int], reading: Reading
) -> list[LineValue]:
    # GL holds no value for an input that does not reach the picture, and so none for what follows.
    inputs = replay.uniforms(draw)
    dropped = {n: np.full(inputs[n].shape, 0.37) for n in inputs.keys() - draw.uniforms.keys()}
    unfed = replay.attributes(draw).keys() - draw.attributes.keys()
    other = reading
    if unfed or any(_is_read(draw, name) for name in dropped):
        stand_ins = {name: Attribute(constant=(0.37, 0.21, 0.13, 0.7)) for name in unfed}
        trial = replace(
            draw, uniforms=draw.uniforms | dropped, attributes=draw.attributes | stand_ins
        )
        other = read(replay, trial, triangle, gl_pixel)

    found = []
    for note in variant(draw).notes:
        values, checks = (
            one.corners[note.slots].swapaxes(0, 1)
            if note.in_vertex_shader
            else one.pixel[None, note.slots]
            for one in (reading, other)
        )
        known = note.name not in dropped and np.array_equal(values, checks, equal_nan=True)
        numbers = [value[present(value)] for value in values]
        shown = [value if known and value.size else None for value in numbers]
        suffix, file, line = where(draw, note)
        found.append(
            LineValue(
                suffix, file, line, note.name, note.type, shown, NOT_RUN if known else DROPPED
            )
        )
    return found


def as_json(lines: list[LineValue]) -> list[dict[str, Any]]:
    return [
        {"file": one.file, "line": one.line, "name": one.name, "value": _plain(value, one.type)}
        | ({"corner": corner} if one.suffix == "vert" else {})
        for one in lines
        for corner, value in enumerate(one.values)
        if value is not None
    ]


def source_of(draw: Draw, suffix: str) -> ShaderText:
    return draw.vertex if suffix == "vert" else draw.fragment


def where(draw: Draw, note: Note) -> tuple[str, str, int]:
    suffix = "vert" if note.in_vertex_shader else "frag"
    source = source_of(draw, suffix)
    return suffix, source.file or f"shader.{suffix}", note.line + source.offset


def note_at(pane: Pane, suffix: str, line: int) -> Note | None:
    draw = pane.main_draw
    notes = (
        [n for n in variant(draw).notes if where(draw, n)[::2] == (suffix, line)] if draw else []
    )
    return notes[0] if notes else None


def paint(pane: Pane, suffix: str, line: int) -> None:
    if (note := note_at(pane, suffix, line)) and (main := pane.main_draw):
        with suppress(ReplayError):
            pane.replay.paint(main, note.slots[0], pane.runner.canvas)


def painted_caption(pane: Pane, suffix: str, line: int) -> str:
    if (note := note_at(pane, suffix, line)) and pane.main_draw:
        return f"Painted: {note.name} ({Path(where(pane.main_draw, note)[1]).name}:{line})"
    return f"Line {line} has no value to paint"


def _is_read(draw: Draw, name: str) -> bool:
    word = name.partition("[")[0].partition(".")[0]
    return any(shader.code.count(word) > 1 for shader in variant(draw).shaders)


def _plain(value: Array, kind: str) -> Any:
    """JSON has no NaN or infinity, so those are strings."""
    is_whole = kind[0] in "iub"
    numbers = [
        (int(n) if is_whole else float(f"{n:.7g}")) if np.isfinite(n) else json.dumps(n)
        for n in value.tolist()
    ]
    return numbers[0] if len(numbers) == 1 else numbers
