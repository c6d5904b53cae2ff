"""The recordings that ship in the package. recordings/README.md gives their format."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from lighting.compare.calls import Call
from lighting.compare.original import Frame, Original
from lighting.compare.state import Replay

FOLDER = Path(__file__).parent / "recordings"


def load(lesson_name: str) -> Original:
    folder = FOLDER / lesson_name
    recording = json.loads((folder / "recording.json").read_bytes())
    first = recording["frames"][0]
    frames = []
    for entry in recording["frames"]:
        light = entry.get("light") if entry.get("light") != first.get("light") else None
        ambient_off = entry.get("ambient") is False
        # A recording gives the controls' positions, and not the calls that the page made for them.
        controls: list[Call] = [["uniform3fv", "u_LightPosition", light]] if light else []
        controls += [["uniform4fv", "u_AmbientColor", [0, 0, 0, 1]]] if ambient_off else []
        replay = Replay(entry["size"])
        replay.run([*recording["load"], *controls])
        draws = replay.run(entry["calls"] or recording["load"][-1:])
        with Image.open(folder / entry["image"]) as image:
            pixels = np.asarray(image.convert("RGBA"))
        seconds = entry["frame"] / 60 if "frame" in entry else entry["elapsed_ms"] / 1000
        label = _label(entry, first, light, ambient_off)
        frames.append(Frame(label, seconds, entry["calls"], draws, pixels, light, ambient_off))
    source = "{author}'s {page}, from {repository}".format(**recording["source"])
    return Original(f"{source}, recorded in {recording['browser']}", recording["load"], frames)


def _label(entry: Any, first: Any, light: list[float] | None, ambient_off: bool) -> str:
    parts = [f"frame {entry['frame']}" if "frame" in entry else f"{entry['elapsed_ms']} ms"]
    parts += [f"{entry['size'][0]} wide"] if entry["size"] != first["size"] else []
    parts += ["bulb moved"] if light else []
    return ", ".join(parts + ["no ambient"] * ambient_off)
