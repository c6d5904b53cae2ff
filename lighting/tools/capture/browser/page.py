"""Turns a visit to a live page into a snapshot of each of its canvases."""

import base64
import posixpath
import zlib
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import numpy as np

from lighting.gl.shader_file import first_error
from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.browser.draws import DrawReader
from lighting.tools.capture.browser.page_files import ORIGIN, first_line
from lighting.tools.capture.browser.visit import Visit
from lighting.tools.capture.calls import Traced
from lighting.tools.capture.snapshot import Failure, Frame, Refusal, Snapshot
from lighting.tools.errors import shown_path
from lighting.tools.gpu.tool_program import SAMPLER, TYPES
from lighting.tools.messages import pages as messages
from lighting.tools.vectors import Array


@dataclass
class Canvas:
    snapshot: Snapshot
    css_size: tuple[int, int] = (0, 0)
    before_clicks: dict[str, Array] | None = None  # its uniforms, if the reader named clicks


def canvases_of(visit: Visit) -> list[Canvas]:
    """At least one. Whatever went wrong on the page is a snapshot's `failure` or `gave_up`."""
    reader, canvases = DrawReader(visit), []
    for number, summary in enumerate(visit.seen.get("canvases", [])):
        canvas = Canvas(_snapshot(visit, reader, summary), tuple(summary["cssSize"]))
        if visit.clicks and number < len(visit.before_clicks):
            canvas.before_clicks = reader.uniforms(visit.before_clicks[number])
        canvases.append(canvas)
    if not canvases:
        canvases.append(Canvas(_without_canvas(visit, reader)))
    for canvas in canvases:
        _account_for_missing_files(visit, canvas.snapshot)
        canvas.snapshot.files = set(map(str, visit.files.wanted)) if visit.files else set()
    return canvases


def _without_canvas(visit: Visit, reader: DrawReader) -> Snapshot:
    if visit.gave_up or visit.seen["lacksWebGL"]:
        return Snapshot(gave_up=visit.gave_up or messages.NO_WEBGL())
    if visit.script_errors:
        return Snapshot(failure=_script_failure(visit, reader))
    if visit.canvas:
        return Snapshot(gave_up=messages.NO_CANVAS_THERE(selector=visit.canvas))
    if visit.inner_frames:
        address = first_line(visit.name_of(visit.inner_frames[0]))
        return Snapshot(gave_up=messages.TRY_INNER_FRAME(address=address))
    return Snapshot(gave_up=messages.NO_CANVAS())


def _snapshot(visit: Visit, reader: DrawReader, summary: Any) -> Snapshot:
    first, *later = (_frame(reader, take, summary) for take in summary["takes"])
    if summary["takes"][-1].get("slider"):  # one may have put the object out of view
        later = [frame for frame in later if not _is_blank(frame)]
    snapshot = Snapshot(
        [first, *later],
        refusals=[_refusal(reader, refusal, summary) for refusal in summary["refusals"]],
        not_found={name: reader.place(one["stack"]) for name, one in summary["notFound"].items()},
        shows_through=summary["alpha"],
        setup=[Traced(call) for call in summary["setup"]],
    )
    if "switchedOn" in summary:
        snapshot.notes.append(messages.SWITCHED_ON(name=summary["switchedOn"]))
    has_drawn = bool(snapshot.frames[-1].draws)
    failure = summary["failure"] and _shader_failure(reader, summary["failure"])
    lacks_program = any(
        one.reason == "no-program" or one.function == "gl.useProgram" for one in snapshot.refusals
    )
    if failure and (lacks_program or not has_drawn):
        snapshot.failure = failure
    elif visit.script_errors and not (has_drawn and summary["isRunning"]):
        snapshot.failure = _script_failure(visit, reader)
    elif visit.script_errors:
        snapshot.notes.append(messages.HAS_SCRIPT_ERROR(error=visit.script_errors[0][0]))
    elif failure:
        snapshot.notes.append(messages.HAS_BROKEN_SHADER())
    elif not (has_drawn or snapshot.refusals or _only_lacks_draw_call(visit, summary)):
        snapshot.gave_up = messages.NEVER_DRAWS()
    return snapshot


def _only_lacks_draw_call(visit: Visit, summary: Any) -> bool:
    """It sets its uniforms and clears in a loop, and has nothing to wait for."""
    made = summary["made"]
    is_running = made.get("clear", 0) > 2 and any(name.startswith("uniform") for name in made)
    return is_running and not visit.seen["hasControls"]


def _account_for_missing_files(visit: Visit, snapshot: Snapshot) -> None:
    """A page that fails for want of what we or the network kept from it is not to blame."""
    if not visit.missing:
        return
    remote = [url for url in visit.missing if not url.startswith(ORIGIN)]
    name = unquote([*remote, *visit.missing][0])
    if visit.files and not remote:
        name = posixpath.relpath(name, posixpath.dirname(unquote(visit.files.url)))
    has_picture = not (snapshot.gave_up or all(map(_is_blank, snapshot.frames)))
    if has_picture and not snapshot.failure:
        snapshot.notes.append(messages.COULD_NOT_LOAD(name=name))
    elif visit.files and visit.files.refused:
        snapshot.failure = None
        snapshot.gave_up = messages.NOT_SERVED(path=shown_path(visit.files.refused[0]))
    elif snapshot.failure and not remote:
        snapshot.notes.append(messages.COULD_NOT_LOAD(name=name))
    elif not visit.gave_up:
        snapshot.failure, snapshot.gave_up = None, messages.LACKS_FILE(name=name)


def _is_blank(frame: Frame) -> bool:
    return frame.pixels is None or bool((frame.pixels == frame.pixels[:1, :1]).all())


def _frame(reader: DrawReader, take: Any, summary: Any) -> Frame:
    width, height = take["size"]
    rows = np.frombuffer(zlib.decompress(base64.b64decode(take["pixels"])), np.uint8)
    pixels = rows.reshape(height, width, 4)[::-1].copy()
    if not summary["premultipliedAlpha"]:
        pixels[..., :3] = pixels[..., :3] * (pixels[..., 3:] / 255)
    started, clock = take["started"], take["clock"]
    seconds = max(clock - started["clock"], 0) / 1000
    counted = max(take["pictures"] - max(started["pictures"], 1), 0) / FRAMES_A_SECOND
    label = messages.FRAME(number=round(seconds * FRAMES_A_SECOND))
    return Frame(
        seconds,
        (width, height),
        [reader.draw(read, summary) for read in take["draws"]],
        pixels,
        calls=[Traced(call) for call in take["calls"]] if take["pictures"] > 1 else [],
        background=tuple(take["background"]),
        label=messages.SLIDER_MOVED(**take["slider"]) if "slider" in take else label,
        other_seconds=(clock / 1000, counted),
        alike_unread=take["alikeUnread"],
        unread=take["unread"],
    )


def _refusal(reader: DrawReader, refusal: Any, summary: Any) -> Refusal:
    reason, subject = refusal["reason"], refusal.get("subject")
    attributes = [name for name, one in summary["notFound"].items() if one["isAttribute"]]
    if reason == "no-attribute" and len(attributes) == 1:
        subject = attributes[0]
    glsl_type = TYPES.get(refusal.get("type"), SAMPLER).type
    detail = {"wrong-type": glsl_type, "other": refusal.get("error")}.get(reason, "")
    place = reader.place(refusal["stack"])
    return Refusal(f"gl.{refusal['function']}", subject, reason, place, detail)


def _shader_failure(reader: DrawReader, failure: Any) -> Failure:
    line, cause = first_error(failure["log"].replace("\0", ""))
    place = reader.place(failure["stack"])
    if "source" not in failure:
        return Failure(messages.DOES_NOT_LINK(cause=cause), place)
    shader = reader.shader(failure["source"])
    if "#version" not in reader.texts[failure["source"]]:
        line += 1  # we have put one in, as the first line
    return Failure(messages.DOES_NOT_COMPILE(cause=cause), shader.place(line) or place)


def _script_failure(visit: Visit, reader: DrawReader) -> Failure:
    text, stack = visit.script_errors[0]
    return Failure(messages.SCRIPT_ERROR(error=text), reader.place_of(stack))
