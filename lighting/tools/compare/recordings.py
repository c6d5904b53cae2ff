"""The recordings that ship in the package. recordings/README.md gives their format."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.calls import Traced
from lighting.tools.capture.snapshot import Frame
from lighting.tools.messages import comparing as say

FOLDER = Path(__file__).parent / "recordings"

Changes = dict[str, Any]  # to the settings: those that the page's size and controls gave


class Recording(NamedTuple):
    source: str
    setup: list[Traced]
    views: list[tuple[Frame, Changes]]  # with pixels and calls, and no draws


def load(lesson_name: str) -> Recording:
    folder = FOLDER / lesson_name
    recording = json.loads((folder / "recording.json").read_bytes())
    return Recording(
        say.RECORDED_FROM(**recording["source"], browser=recording["browser"]),
        [Traced(call) for call in recording["load"]],
        [_view(folder, entry, recording["frames"][0]) for entry in recording["frames"]],
    )


def _view(folder: Path, entry: Any, first_entry: Any) -> tuple[Frame, Changes]:
    if "frame" in entry:
        seconds, label = entry["frame"] / FRAMES_A_SECOND, say.FRAME(number=entry["frame"])
    else:
        seconds, label = entry["elapsed_ms"] / 1000, say.MILLISECONDS(number=entry["elapsed_ms"])

    width, height = entry["size"]
    changes: Changes = {"size": (width, height)}
    if entry["size"] != first_entry["size"]:
        label = say.OTHER_WIDTH(label=label, width=width)
    if entry.get("light") != first_entry.get("light"):
        changes["light"] = tuple(entry["light"])
        label = say.BULB_MOVED(label=label)
    if entry.get("ambient") is False:
        changes["no_ambient"] = True
        label = say.NO_AMBIENT(label=label)

    with Image.open(folder / entry["image"]) as image:
        pixels = np.asarray(image.convert("RGBA"))
    calls = [Traced(call) for call in entry["calls"]]
    return Frame(seconds, (width, height), [], pixels, calls, label=label), changes
