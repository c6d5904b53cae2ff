"""Turns a visit to a live page into a snapshot of each of its canvases."""

import base64
import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from lighting.gl.shader_file import first_error
from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.browser.page_files import without_secrets
from lighting.tools.capture.calls import Traced
from lighting.tools.capture.python.readback import culled_winding
from lighting.tools.capture.snapshot import (
    DTYPES,
    Attribute,
    Draw,
    Elements,
    Failure,
    Frame,
    Place,
    Refusal,
    ShaderText,
    Snapshot,
)
from lighting.tools.gpu.tool_program import SAMPLER, TYPES
from lighting.tools.vectors import Array

if TYPE_CHECKING:
    from lighting.tools.capture.browser.visit import Visit


@dataclass
class Canvas:
    snapshot: Snapshot
    css_size: tuple[int, int] = (0, 0)
    before_clicks: dict[str, Array] | None = None  # its uniforms, if the reader named clicks


def canvases_of(visit: "Visit") -> list[Canvas]:
    files = {str(path) for path in visit.files.served} if visit.files else set()
    found = []
    for number, summary in enumerate(visit.canvases):
        snapshot = _Reader(visit, summary).snapshot()
        snapshot.files = files
        before = visit.before_clicks[number : number + 1] * bool(visit.clicks)
        found.append(
            Canvas(snapshot, tuple(summary["cssSize"]), _uniforms(before[0]) if before else None)
        )
    return found or [Canvas(Snapshot(failure=_script_failure(visit), files=files))]


class _Reader:
    def __init__(self, visit: "Visit", summary: Any) -> None:
        self._visit, self._summary = visit, summary
        self._buffers = [
            np.frombuffer(base64.b64decode(one), np.uint8) for one in summary["buffers"]
        ]
        self._shader = cache(self._find_shader)

    def snapshot(self) -> Snapshot:
        visit, summary = self._visit, self._summary
        snapshot = Snapshot(
            [self._frame(take) for take in summary["takes"]],
            refusals=[self._refusal(refusal) for refusal in summary["refusals"]],
            not_found={name: _place(visit, place) for name, place in summary["notFound"].items()},
            shows_through=summary["alpha"],
            setup=[Traced(call) for call in summary["setup"]],
        )
        if summary.get("switchedOn"):
            snapshot.notes.append(f"It was started with a click on “{summary['switchedOn']}”.")
        is_stopped = (
            len(snapshot.frames) == 1 or snapshot.frames[-1].seconds == snapshot.frames[-2].seconds
        )
        is_stopped |= not snapshot.frames[-1].draws
        if summary["failure"] and not snapshot.frames[-1].draws:
            snapshot.failure = self._shader_failure(summary["failure"])
        elif visit.script_errors and is_stopped:
            snapshot.failure = _script_failure(visit)
        else:
            snapshot.notes += [
                f"The page has a script error: {text}" for text, _ in visit.script_errors[:1]
            ]
        if (
            visit.files
            and visit.files.refused
            and (snapshot.failure or not snapshot.frames[-1].draws)
        ):
            snapshot.failure, snapshot.gave_up = (
                None,
                f"it could not run here{visit.what_is_missing()}",
            )
        return snapshot

    def _frame(self, take: Any) -> Frame:
        width, height = take["size"]
        pixels = np.frombuffer(base64.b64decode(take["pixels"]), np.uint8).reshape(
            height, width, 4
        )[::-1]
        if not self._summary["premultipliedAlpha"]:
            pixels = np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]]).astype(
                np.uint8
            )
        started = take["started"]
        seconds = max(take["clock"] - started["clock"], 0) / 1000
        counted = (take["pictures"] - max(started["pictures"], 1)) / FRAMES_A_SECOND
        return Frame(
            seconds,
            (width, height),
            [self._draw(draw) for draw in take["draws"]],
            pixels,
            [Traced(call) for call in take.get("calls") or ()],
            tuple(take.get("background", (0, 0, 0, 0))),
            f"frame {round(seconds * FRAMES_A_SECOND)}",
            (take["clock"] / 1000, max(counted, 0)),
        )

    def _draw(self, draw: Any) -> Draw:
        given = [int(number or 0) for number in [*draw["given"], 0, 0, 0, 0]]
        elements = Elements(given[0], given[2], max(given[1], 0))
        if "Elements" in draw["call"]:
            elements = Elements(
                given[0], given[1], given[3], self._bytes(draw), DTYPES.get(given[2], "u4")
            )
        uniforms, place = _uniforms(draw["uniforms"]), _place(self._visit, draw["place"])
        set_at = {name: _place(self._visit, place) for name, place in draw["setAt"].items()}
        samplers = {one["name"] for one in draw["uniforms"] if one["type"] not in TYPES}
        never_set = {
            name for name in uniforms if not {name, re.sub(r"\[\d+]$", "", name)} & set(set_at)
        }
        return Draw(
            self._shader(draw["vertex"], place and place.file),
            self._shader(draw["fragment"], place and place.file),
            {one["name"]: self._attribute(one) for one in draw["attributes"]},
            uniforms,
            elements,
            tuple(draw["viewport"]),
            frozenset(name for name in never_set - samplers if not uniforms[name].any()),
            draw["DEPTH_TEST"],
            draw["DEPTH_FUNC"],
            draw["DEPTH_WRITEMASK"],
            draw["hasDepth"],
            draw["depthClearedTo"],
            culled_winding(draw["CULL_FACE_MODE"], draw["FRONT_FACE"]) * draw["CULL_FACE"],
            draw["BLEND"],
            not draw["lacksVertexArray"],
            "a uniform block"
            if draw["hasBlocks"]
            else "instancing" * ("Instanced" in draw["call"]),
            set_at={name: place for name, place in set_at.items() if place},
            place=place,
        )

    def _attribute(self, one: Any) -> Attribute:
        place = _place(self._visit, one.get("place"))
        if not one["enabled"]:
            return Attribute(constant=tuple(n or 0 for n in one["constant"]), place=place)
        size, stride, offset = one["size"], one["stride"], one["offset"]
        dtype = DTYPES.get(one["type"], "f4")
        return Attribute(
            self._bytes(one), dtype, size, stride, offset, one["normalized"], place=place
        )

    def _bytes(self, holder: Any) -> Array:
        return (
            np.zeros(0, np.uint8) if holder.get("bytes") is None else self._buffers[holder["bytes"]]
        )

    def _find_shader(self, text: str, likely_file: str | None = None) -> ShaderText:
        versioned = "#version 100\n" * ("#version" not in text) + text.replace("\r\n", "\n")
        names = sorted(self._visit.texts, key=lambda name: name != likely_file)
        return ShaderText.find(versioned, {name: self._visit.texts[name] for name in names})

    def _shader_failure(self, failure: Any) -> Failure:
        line, cause = first_error(failure["log"].replace("\0", ""))
        place, missing = _place(self._visit, failure["place"]), self._visit.what_is_missing()
        if "source" not in failure:
            return Failure(f"the shaders do not link: {cause}{missing}", place)
        line += "#version" not in failure["source"]
        return Failure(
            f"a shader does not compile: {cause}{missing}",
            self._shader(failure["source"]).place(line) or place,
        )

    def _refusal(self, refusal: Any) -> Refusal:
        name, kind = refusal["subject"], TYPES.get(refusal.get("type"), SAMPLER).type
        reasons = {
            "noProgram": "no program is in use",
            "otherProgram": f"{name} belongs to another program than the one in use",
            "transposes": "WebGL 1 takes only `false` for transpose",
            "subject": f"{name} is a {kind}, which this call cannot set with these values",
            "error": f"WebGL reported {refusal['error']}",
        }
        reason = next(text for key, text in reasons.items() if refusal.get(key))
        return Refusal(
            f"gl.{refusal['function']}", name, reason, _place(self._visit, refusal["place"])
        )


def _uniforms(listed: list[Any]) -> dict[str, Array]:
    values = {}
    for one in listed:
        kind = TYPES.get(one["type"], SAMPLER)
        numbers = np.array(one["value"], float).astype("f4" if kind.suffix == "f" else "i4")
        values[one["name"]] = numbers.reshape(kind.shape, order="F")
    return values


def _place(visit: "Visit", where: Any) -> Place | None:
    name = where and visit.name_of(where[0])
    lines = visit.texts.get(name, "").split("\n")[where[1] - 1 : where[1]] if where else []
    return Place(name, where[1], without_secrets(lines[0][:400])) if lines else None


def _script_failure(visit: "Visit") -> Failure:
    text, stack = visit.script_errors[0]
    where = re.search(r"(https?://[^\s()]*):(\d+):\d+", stack)
    place = _place(visit, where and (where[1], int(where[2])))
    return Failure(f"the page has a script error: {text}{visit.what_is_missing()}", place)
