"""The recordings that ship in the package. recordings/README.md gives their format."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.calls import Traced
from lighting.tools.capture.snapshot import Frame, Snapshot

FOLDER = Path(__file__).parent / "recordings"


class Recording(NamedTuple):
    source: str
    snapshot: Snapshot  # pixels and calls; it holds no shaders, and so no draws
    controls: list[dict[str, Any]]  # for each frame, the settings that the page's controls gave


def load(lesson_name: str) -> Recording:
    folder = FOLDER / lesson_name
    recording = json.loads((folder / "recording.json").read_bytes())
    first = recording["frames"][0]
    frames, controls = [], []
    for entry in recording["frames"]:
        changes: dict[str, Any] = {"no_ambient": True} if entry.get("ambient") is False else {}
        changes |= (
            {"light": tuple(entry["light"])} if entry.get("light") != first.get("light") else {}
        )
        with Image.open(folder / entry["image"]) as image:
            pixels = np.asarray(image.convert("RGBA"))
        seconds = (
            entry["frame"] / FRAMES_A_SECOND if "frame" in entry else entry["elapsed_ms"] / 1000
        )
        calls = [Traced(call) for call in entry["calls"]]
        frames.append(
            Frame(
                seconds,
                tuple(entry["size"]),
                [],
                pixels,
                calls,
                label=_label(entry, first, changes),
            )
        )
        controls.append(changes)
    source = "{author}'s {page}, from {repository}".format(**recording["source"])
    snapshot = Snapshot(frames, setup=[Traced(call) for call in recording["load"]])
    return Recording(f"{source}, recorded in {recording['browser']}", snapshot, controls)


def _label(entry: Any, first: Any, changes: dict[str, Any]) -> str:
    parts = [f"frame {entry['frame']}" if "frame" in entry else f"{entry['elapsed_ms']} ms"]
    parts += [f"{entry['size'][0]} wide"] * (entry["size"] != first["size"])
    return ", ".join(
        parts + ["bulb moved"] * ("light" in changes) + ["no ambient"] * ("no_ambient" in changes)
    )
