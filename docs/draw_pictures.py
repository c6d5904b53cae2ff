"""Part of `make docs`: draws every picture in docs/pictures with the product."""

import shlex
from contextlib import closing
from pathlib import Path

import numpy as np
from lighting.arguments import parse
from lighting.host.gui import Gui
from lighting.lab.controls import Controls
from lighting.lab.layout import PANEL_POINTS
from lighting.lab.player import Player
from PIL import Image

from lighting.host.loop import AnimationLoop
from lighting.host.offscreen import offscreen_context
from lighting.lab import panel
from lighting.lab.options import settings_from
from lighting.lab.stage import Stage

FOLDER = Path(__file__).parent / "pictures"
FROM_ABOVE = "point --orbit -45,54.7 --zoom 0.8 --show normals --size 260x260"

# Each picture is a row of `lighting render` commands.
ROWS = {
    "lessons": ["directional --time 0.7 --size 320x240", "point --time 0.5 --size 240x240"],
    "flat-and-summed": [
        f"directional --time 0.7 --zoom 1.15 --show normals --normals {kind} --size 340x299"
        for kind in ("flat", "smooth")
    ],
    "normal-and-light": ["directional --time 0.7 --light 1,-0.6,0 --show light --probe 195,105"],
    "from-above": [f"{FROM_ABOVE} --time {seconds}" for seconds in (0, 1, 2)],
    "before-and-after": ["point --split --time 5"],
    "per-vertex-and-per-fragment": [
        f"{lesson} --light 0.3,0.8,0.3" for lesson in ("point", "point-per-fragment")
    ],
    "stretched": [
        "point --split --normal-matrix model --stretch 1.4,1,0.7 --time 1.5 --show normals "
        "--orbit -45,54.7 --zoom 0.85 --size 420x320"
    ],
}


def stage_for(command):
    return closing(Stage(settings_from(parse(["run", *shlex.split(command)]))))


def render(command):
    with stage_for(command) as stage:
        return stage.picture(stage.settings.seconds)


def window(command):
    """The canvas and the panel, as the window lays them out."""
    with stage_for(command) as stage, closing(Gui(stage.painter)) as gui:
        canvas = stage.picture(stage.settings.seconds)
        player = Player(AnimationLoop(), lambda: None, stage.settings.seconds, turning=False)
        controls = Controls(stage, player, lambda: None)
        for frame in range(3):
            gui.update((PANEL_POINTS, len(canvas)), 1, frame, lambda: panel.lay_out(controls))
        return [canvas, gui.picture.read()]


def save(path, row):
    Image.fromarray(np.hstack(row)[..., :3]).save(path, optimize=True)


def draw_all(folder):
    for name, commands in ROWS.items():
        save(folder / f"{name}.png", [render(command) for command in commands])
    save(
        folder / "window.png",
        window("point --size 500x650 --time 0.5 --zoom 0.8 --show light --probe 300,250"),
    )


if __name__ == "__main__":
    with offscreen_context():
        draw_all(FOLDER)
