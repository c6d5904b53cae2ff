"""Draws each of an original's frames with the port, and reaches a verdict."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from pyglm import glm

from lighting.compare import pixels
from lighting.compare.alignment import Row, align
from lighting.compare.diagnose import differences
from lighting.compare.mistakes import recognise
from lighting.compare.original import Frame, Original
from lighting.compare.port import Port
from lighting.compare.state import Replay, State
from lighting.compare.trace import Traced
from lighting.host.framebuffer import Pixels

# A page that counts frames may count before or after it draws, and once more when it starts.
_PAGE_HEAD_STARTS = (0, 1, 2, -1)


class Checked(NamedTuple):
    frame: Frame
    calls: list[Traced]
    picture: Pixels
    states: list[tuple[State, State]]  # at each draw: the suspect's, and the trusted one
    causes: dict[str, str]
    pixels: pixels.PixelDifference
    absent_names: set[str]  # ours that a live page does not have

    @property
    def matches(self) -> bool:
        return self.pixels.matches and (not self.causes or bool(self.absent_names))


@dataclass(frozen=True)
class Result:
    lesson_name: str
    original: Original
    frames: list[Checked]
    setup_rows: list[Row]
    frame_rows: list[list[Row]]
    cause: str | None
    notes: list[str]

    @property
    def matches(self) -> bool:
        return self.cause is None


def check(original: Original, port: Port) -> Result:
    """Against a recording the port is the suspect. Against a live page, the page is."""
    attempts = []
    for head_start in _PAGE_HEAD_STARTS if original.is_live else (0,):
        attempts.append(_check_frames(original, port, head_start))
        if all(checked.matches and not checked.causes for checked in attempts[-1]):
            break
    frames = min(attempts, key=_distance)

    notes = list(original.notes)
    if absent := frames[0].absent_names:
        notes.append(f"The page has no {', '.join(sorted(absent))}, so the pixels alone decide.")
    setup_rows = align(original.setup, port.setup + frames[0].calls, is_setup=not original.is_live)
    frame_rows = [align(one.frame.calls, one.calls) if one.frame.calls else [] for one in frames]
    cause = _first_cause(frames, original, port)
    return Result(port.lesson.name, original, frames, setup_rows, frame_rows, cause, notes)


def _check_frames(original: Original, port: Port, head_start: int) -> list[Checked]:
    replay = Replay(port.scene.size)
    replay.run(traced.call for traced in port.setup)
    checked = []
    for frame in original.frames:
        height, width, _ = frame.pixels.shape
        scene = replace(
            port.scene,
            size=(width, height),
            light=glm.vec3(*frame.light) if frame.light else port.scene.light,
            ambient_on=port.scene.ambient_on and not frame.ambient_off,
        )
        replay.run([["viewport", 0, 0, width, height]])  # set by the canvas
        change = port.trace_change(scene)
        calls = port.trace_frame(max(frame.seconds + head_start / 60, 0))
        draws = replay.run(traced.call for traced in change + calls)
        picture = port.canvas.read()

        suspects, trusted = (frame.draws, draws) if original.is_live else (draws, frame.draws)
        states = [(suspect, expected) for suspect in suspects for expected in trusted[-1:]]
        names = {name for _, ours in states for name in (*ours.attributes, *ours.uniforms)}
        absent = set() if original.page_names is None else names - original.page_names
        causes = {} if states else {"draw": "nothing is drawn"}
        for suspect, expected in states:
            causes |= differences(suspect, expected, _trusted_side(original), absent)
        difference = pixels.measure(frame.pixels, picture)
        checked.append(Checked(frame, calls, picture, states, causes, difference, absent))
    return checked


def _distance(frames: list[Checked]) -> tuple[int, int, int]:
    by_pixels = sum(int(one.pixels.each.sum()) for one in frames if one.absent_names)
    return sum(not one.matches for one in frames), sum(len(one.causes) for one in frames), by_pixels


def _trusted_side(original: Original) -> str:
    return "the port" if original.is_live else "the original"


def _first_cause(frames: list[Checked], original: Original, port: Port) -> str | None:
    failed = [checked for checked in frames if not checked.matches]
    if not failed:
        return None
    first = next((checked for checked in failed if checked.causes), failed[0])
    if not first.causes:
        x, y = first.pixels.worst_pixel
        state = "the state that can be compared" if first.absent_names else "the state"
        detail = f"{first.pixels.share_off:.2%} of pixels differ"
        if first.pixels.worst_off_edges > 1:
            detail += f", by {first.pixels.worst_off_edges}/255 at pixel {x}, {y}"
        advice = "matches and the pixels do not: look at the shaders"
        return f"{state} {advice} ({first.frame.label}: {detail})"

    name, cause = next(iter(first.causes.items()))
    article = port.lesson.article
    height, width, _ = first.picture.shape
    projection = article.projection_matrix(width / height)
    world_to_clip = np.array(projection * article.camera_matrix, float)
    states = [pair for checked in frames for pair in checked.states]
    known = states and recognise(name, states, _trusted_side(original), world_to_clip)
    return f"{'on the page, ' * original.is_live}{known or cause} (first at {first.frame.label})"
