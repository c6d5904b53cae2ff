"""Part of `make docs`: draws every picture in docs/pictures with the product."""

import shlex
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from lighting.tools.cli.arguments import parse
from lighting.tools.cli.copies import copy_lesson
from lighting.tools.gpu.offscreen import offscreen_context
from lighting.tools.lab.options import settings_from
from lighting.tools.lab.stage import Stage
from lighting.tools.ui.controls import Controls, Player
from lighting.tools.ui.gui import Gui
from lighting.tools.ui.panel import Panel
from lighting.tools.ui.screen import PANEL_POINTS

FOLDER = Path(__file__).parent / "pictures"
FROM_ABOVE = "point --orbit -45,54.7 --zoom 0.8 --show normals --size 260x260"

# Each picture is a row of `lighting render` commands.
ROWS = {
    "lessons": ["directional --time 0.7 --size 320x240", "point --time 0.5 --size 240x240"],
    "flat-and-summed": [
        f"directional --time 0.7 --zoom 1.1 --show normals --normals {kind} --size 340x299"
        for kind in ("flat", "smooth")
    ],
    "normal-and-light": ["directional --time 0.7 --light 1,-0.6,0 --probe 195,105"],
    "from-above": [f"{FROM_ABOVE} --time {seconds}" for seconds in (0, 1, 2)],
    "before-and-after": ["point --split --time 5"],
    "per-vertex-and-per-fragment": ["point --beside point-per-fragment --light 0.3,0.8,0.3"],
    "stretched": [
        "point --split --normal-matrix model --stretch 1.4,1,0.7 --time 1.5 --show normals "
        "--orbit -45,54.7 --zoom 0.85 --size 420x320"
    ],
}

# For each kind of mistake: the file of a copy, what is changed in it, and the moment.
MISTAKES = {
    "call-refused": ("point.vert", "vec4 u_LightColor", "vec3 u_LightColor", 0.5),
    "nothing-drawn": ("directional", "GL.glDrawArrays(", "(", 0.7),
    "attribute": ("directional", "False, 4 * 6, 0)", "False, 4 * 3, 0)", 0.7),
    "indices": ("point", "scene.index_count", "24", 0.5),
    "uniform-unset": ("directional", '"lightDirection"', '"lightDirektion"', 0.7),
    "depth": ("point", "GL.glEnable(GL.GL_DEPTH_TEST)", "", 0.5),
    "matrix-transposed": ("directional", "False, scene.camera", "True, scene.camera", 0.7),
    "matrix-order": (
        "point.vert",
        "u_MvpMatrix * u_ModelMatrix",
        "u_ModelMatrix * u_MvpMatrix",
        0.5,
    ),
    "angle-units": ("point", "glm.radians(60)", "60", 0.5),
    "normals-data": ("point", "*BLUE,    0,  1,  0]", "*BLUE,    0, -1,  0]", 0.5),
    "normals-stale": ("point", "False, normal_matrix", "False, glm.mat4()", 5),
    "normal-matrix": ("point", "glm.transpose(normal_matrix)", "normal_matrix", 3.5),
    "position-stale": ("point.vert", "(u_ModelMatrix * a_Position).xyz", "a_Position.xyz", 5),
    "light-reversed": ("directional.frag", "-lightDirection", "lightDirection", 0.7),
    "not-unit": ("point.vert", "normalize(u_LightPosition", "(u_LightPosition", 0.5),
    "clamp": ("directional.frag", "clamp(cosine, 0.0, 1.0)", "cosine", 0.7),
    "terms": ("directional.frag", "ambientLight + diffuse", "ambientLight * diffuse", 0.7),
    "alpha": (
        "directional.frag",
        "vec4(ambientLight + diffuseLight, 1.0)",
        "vec4(0.3 + cosine)",
        0.7,
    ),
    "unexplained": ("point.vert", "(u_ModelMatrix * a_Position).xyz", "gl_Position.xyz", 0.5),
}


def stage_for(command):
    return closing(Stage(settings_from(parse(["run", *shlex.split(command)]))))


def render(command):
    with stage_for(command) as stage:
        return stage.picture(stage.settings.seconds)


def window(command, tab):
    """The canvas and the panel, as the window lays them out."""
    with stage_for(command) as stage, closing(Gui()) as gui:
        canvas = stage.picture(stage.settings.seconds)
        controls = Controls(stage, Player(stage.settings.seconds, turning=False))
        controls.tab = tab
        for _ in range(3):
            gui.draw((PANEL_POINTS, len(canvas)), 1, Panel(controls).lay_out)
        return [canvas, gui.picture.read()]


def copy_with_mistake(kind, folder):
    file, old, new, _ = MISTAKES[kind]
    lesson = copy_lesson(file.partition(".")[0], folder, blank=False)[0]
    path = folder / file if "." in file else lesson
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    return lesson


def mistake(kind):
    """Wrong on the left, and right on the right."""
    file, _, _, seconds = MISTAKES[kind]
    with tempfile.TemporaryDirectory() as folder:
        lessons = shlex.quote(str(copy_with_mistake(kind, Path(folder)))), file.partition(".")[0]
        return [render(f"{lesson} --time {seconds} --size 100x100") for lesson in lessons]


def draw_all(folder):
    rows = {name: list(map(render, commands)) for name, commands in ROWS.items()}
    rows |= {f"mistake-{kind}": mistake(kind) for kind in MISTAKES}
    command = "directional --size 500x560 --time 0.7 --light 1,-0.6,0 --probe 240,200"
    rows["window"] = window(command, "Shader")
    for name, row in rows.items():
        Image.fromarray(np.hstack(row)[..., :3]).save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    with offscreen_context():
        draw_all(FOLDER)
