"""Turns a visit to a live page into an Original, like a recording's."""

import base64
import json
from dataclasses import replace
from typing import Any

import numpy as np

from lighting.compare.calls import same
from lighting.compare.original import Frame, Original
from lighting.compare.state import Replay, State
from lighting.errors import LightingError, MissingExtraError
from lighting.lessons import Lesson

FRAMES = (0, 15, 42, 90, 201, 336)  # each a whole number of milliseconds, as Date counts
DEFAULT_SECONDS = 20


def record_page(
    lesson: Lesson, address: str, canvas: str | None, clicks: list[str], seconds: float | None
) -> Original:
    try:
        from lighting.compare.browser import Visit, first_line
    except ImportError:
        raise MissingExtraError("browser", "playwright") from None

    visit = Visit(address, canvas, clicks, seconds or DEFAULT_SECONDS)
    visit.run(FRAMES)
    takes = [json.loads(take, object_hook=_as_array) for take in visit.takes]
    unclicked, takes = takes[: -len(FRAMES)], takes[-len(FRAMES) :]

    replay = Replay(takes[0]["firstSize"])
    setup = [call for take in unclicked for call in take["calls"]]
    draws = replay.run(setup)[-1:]
    before_clicks = draws[0] if draws else None
    setup += takes[0]["calls"]
    frames = []
    for number, take in zip(FRAMES, takes, strict=True):
        earlier, calls = take["calls"][: take["frameStart"]], take["calls"][take["frameStart"] :]
        draws = replay.run(earlier)[-1:] or draws
        draws = replay.run(calls) or draws
        width, height = take["size"]
        pixels = np.frombuffer(base64.b64decode(take["pixels"]), np.uint8).reshape(height, width, 4)
        frame = Frame(f"frame {number}", number / 60, calls, draws, pixels[::-1])
        frames.append(_with_controls(frame, before_clicks) if before_clicks else frame)

    notes = [f"The browser warned: {first_line(text)}" for text in visit.webgl_warnings[:1]]
    still_draws = any(call[0].startswith("draw") for call in takes[-1]["calls"])
    if visit.script_errors and not still_draws:
        raise LightingError(f"the page has a script error: {visit.script_errors[0]}")
    notes += [f"The page has a script error: {error}" for error in visit.script_errors[:1]]
    if all(np.array_equal(frame.pixels, frames[0].pixels) for frame in frames):
        notes.append("The page does not move. If it waits for a switch, use --click SELECTOR.")
        if lesson.has_bulb:  # as its original does
            frames = frames[:1]
    return Original(address, setup, frames, frozenset(takes[-1]["names"]), notes)


def _as_array(value: dict[str, Any]) -> Any:
    return np.array(value["values"], value["dtype"]) if "dtype" in value else value


def _with_controls(frame: Frame, before_clicks: State) -> Frame:
    """What a click did to the bulb or the ambient switch is the reader's choice, not a mistake."""
    changed = {
        name: value.tolist()
        for state in frame.draws[-1:]
        for name, value in state.uniforms.items()
        if not same(value, before_clicks.uniforms.get(name))
    }
    light = changed.get("u_LightPosition", [])
    return replace(
        frame,
        light=light if len(light) == 3 else None,
        ambient_off=changed.get("u_AmbientColor") == [0, 0, 0, 1],
    )
