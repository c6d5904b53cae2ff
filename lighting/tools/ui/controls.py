"""What a reader can do in the window. The panel, the keys and the mouse all come through here."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lighting.host.scene import Scene
from lighting.tools.capture.names import NAMES
from lighting.tools.errors import LightingError, say, warn
from lighting.tools.lab.options import render_command
from lighting.tools.lab.scenes import scene_for
from lighting.tools.lab.settings import NORMAL_MATRICES, NORMALS, SHAPES, ZOOM_RANGE, Settings
from lighting.tools.lab.space import Space
from lighting.tools.lab.stage import Stage
from lighting.tools.ui.player import Player
from lighting.tools.ui.screen import Screen
from lighting.tools.vectors import Array

Choice = TypeVar("Choice")
TABS = ("Probe", "Shader", "Lab")


class Sliders(NamedTuple):
    """Three sliders for one vector, with the keys that step them."""

    field: str
    label: str
    keys: str
    low: float
    high: float
    step: float


BULB = Sliders("light", "Bulb", "XYZ", -2, 2, 0.01)
DIRECTION = Sliders("light", "Light", "XYZ", -1, 1, 0.05)
STRETCH = Sliders("stretch", "Stretch", "123", 0.2, 2, 0.05)
MOVE = Sliders("move", "Move", "456", -1, 1, 0.05)


class Controls:
    def __init__(self, stage: Stage, player: Player, screen: Screen | None) -> None:
        self.stage, self.player, self.screen = stage, player, screen
        self._start, self._start_turning = stage.settings, player.turning
        self.shapes = tuple(dict.fromkeys((*SHAPES, self._start.shape)))
        self.lessons = tuple(dict.fromkeys((*NAMES, self._start.lesson)))
        self.tab = TABS[0]
        self.error = self.notice = ""
        self.problems: list[str] = []
        self.changed = True  # since the window last looked
        self._good_seconds, self._frozen = player.seconds, False
        self._followed: tuple[list[float] | None, tuple[int, int] | None] = (None, None)

    @property
    def settings(self) -> Settings:
        return self.stage.settings

    @property
    def scene(self) -> Scene:
        return self.stage.own_pane.runner.scene

    @property
    def light(self) -> Sliders:
        return BULB if self.scene.has_bulb else DIRECTION

    def draw(self, pixels_only: bool = False) -> None:
        """A lesson that raises stays at its last good moment, until it is saved again."""
        try:
            self.stage.draw(
                self._good_seconds if self._frozen else self.player.seconds, pixels_only
            )
            self._good_seconds = self._good_seconds if self._frozen else self.player.seconds
        except LightingError as error:
            was_frozen, self._frozen = self._frozen, True
            if not was_frozen:
                self._fail(error)
                self.draw()

    def note_problems(self) -> None:
        known, self.problems = self.problems, self.stage.problems()
        for problem in self.problems:
            if problem not in known:
                warn(problem)

    def change(self, **changes: Any) -> None:
        """Apply the changes, or say why not and leave things as they were."""
        before = self.settings
        try:
            self.stage.show(replace(before, **changes), seconds=self._good_seconds)
            self.notice = ""
        except LightingError as error:
            self.notice = str(error)
        if self.screen and self.settings.canvas_count != before.canvas_count:
            self.screen.fit_canvases(self.stage.picture_size[0])
        self.changed = True

    def fit(self, width: int, height: int) -> None:
        """Share that many pixels among the canvases. The probe keeps to its part of the picture."""
        old, new = self.stage.canvas_size, (max(width // self.settings.canvas_count, 1), height)
        if new != old:
            pixel = None
            if self.settings.probe:
                side, x = divmod(self.settings.probe[0], old[0])
                scale = new[1] / old[1] if self.settings.canvas_count == 1 else min(new) / min(old)
                from_middle = np.add((x, self.settings.probe[1]), 0.5) - np.divide(old, 2)
                x, y = np.floor(np.divide(new, 2) + from_middle * scale).astype(int).tolist()
                pixel = (x + side * new[0], y) if 0 <= x < new[0] and 0 <= y < new[1] else None
            self.change(size=new, probe=pixel)

    def reload(self) -> None:
        try:
            self.stage.show(self.settings, from_disk=True, seconds=self.player.seconds)
            self.error, self._frozen = "", False
        except (LightingError, OSError) as error:
            self._fail(error)
        self.changed = True

    def switch_lesson(self, name: str) -> None:
        """A bulb's place means nothing to a direction, so the light starts afresh."""
        same_light = (name == "directional") != self.scene.has_bulb and name in NAMES
        fresh = {} if same_light else {"light": None, "no_ambient": False}
        self.change(lesson=name, normal_matrix=None, uniforms=(), paint=None, **fresh)

    def next_lesson(self) -> None:
        self.switch_lesson(_after(self.settings.lesson, self.lessons))

    def scrub(self, seconds: float) -> None:
        self.player.set_turning(False)
        self.player.seconds, self.changed = seconds, True

    def vector(self, sliders: Sliders) -> list[float]:
        return list(
            getattr(self.settings, sliders.field) or (round(n, 6) for n in self.scene.light)
        )

    def slide(self, sliders: Sliders, axis: int, value: float) -> None:
        vector = self.vector(sliders)
        vector[axis] = round(value, 6) + 0.0
        singular = sliders is STRETCH and abs(vector[axis]) < 0.01
        if not singular and (sliders is not DIRECTION or any(vector)):
            self.change(**{sliders.field: tuple(vector)})

    def nudge(self, sliders: Sliders, axis: int, steps: int) -> None:
        """Keys go past a slider's ends, so that Shift always undoes one."""
        before = self.vector(sliders)[axis]
        self.slide(sliders, axis, before + steps * sliders.step)
        if self.vector(sliders)[axis] == before:  # hop over a zero that is not allowed
            self.slide(sliders, axis, before + 2 * steps * sliders.step)

    def move_bulb(self, pixel: tuple[float, float], notches: float = 0) -> None:
        """To that pixel of a canvas, and by so many notches of the wheel away from the eye."""
        space = Space(self.scene)
        distance = max(space.distance(np.array(self.scene.light, float)) + 0.15 * notches, 0.2)
        self.change(light=tuple((space.point_at(pixel, distance).round(3) + 0.0).tolist()))

    def uniforms(self, unset: bool) -> dict[str, Array]:
        """Those that the lesson leaves to the reader, or those that it sets."""
        draws = [draw for pane in self.stage.panes for draw in pane.frame.draws]
        return {
            name: value
            for draw in draws
            for name, value in draw.uniforms.items()
            if (name in draw.unset) == unset
        }

    def set_uniform(self, name: str, numbers: Sequence[float]) -> None:
        rounded = tuple(round(float(number), 6) for number in numbers)
        self.change(uniforms=tuple((dict(self.settings.uniforms) | {name: rounded}).items()))

    def toggle_rotation(self) -> None:
        self.player.set_turning(not self.player.turning)

    def toggle_ambient(self) -> None:
        if self.scene.has_bulb:
            others = tuple(one for one in self.settings.uniforms if "ambient" not in one[0].lower())
            self.change(no_ambient=not self.settings.no_ambient, uniforms=others)

    def toggle_full_screen(self) -> None:
        if self.screen:
            self.screen.toggle_full_screen()

    def quit(self) -> None:
        if self.screen:
            self.screen.quit()

    def toggle_lab(self) -> None:
        self.tab = TABS[0] if self.tab == "Lab" else "Lab"

    def toggle_overlay(self, name: str) -> None:
        self.change(show=tuple(sorted(set(self.settings.show) ^ {name}, reverse=True)))

    def toggle_split(self) -> None:
        self.change(split=not self.settings.split, beside=None, probe=None)

    def probe_at(self, pixel: tuple[int, int]) -> None:
        self.change(probe=pixel)
        self.tab = TABS[0] if self.tab == "Lab" else self.tab

    def dismiss_probe(self) -> None:
        self.change(probe=None, paint=None)

    def next_shape(self) -> None:
        self.change(shape=_after(self.settings.shape, self.shapes))

    def next_normals(self) -> None:
        """The cube's own normals are the flat ones, so it has only two kinds."""
        is_cube = self.settings.shape == "cube"
        current = None if is_cube and self.settings.normals == "flat" else self.settings.normals
        self.change(normals=_after(current, (None, "smooth") if is_cube else (None, *NORMALS)))

    def next_normal_matrix(self) -> None:
        if self.stage.own_pane.has_normal_matrix():
            current = self.settings.normal_matrix or NORMAL_MATRICES[0]
            self.change(normal_matrix=_after(current, NORMAL_MATRICES))

    def orbit_by(self, around_degrees: float, up_degrees: float) -> None:
        around, up = self.settings.orbit
        around = (around + around_degrees + 180) % 360 - 180
        up = max(-120, min(up + up_degrees, 120))
        self._move_camera(orbit=(round(around, 1), round(up, 1)))

    def zoom_by(self, notches: float) -> None:
        zoom = self.settings.zoom * 1.1 ** max(-20, min(notches, 20))
        self._move_camera(zoom=round(max(ZOOM_RANGE[0], min(zoom, ZOOM_RANGE[1])), 3))

    def article_camera(self) -> None:
        self._move_camera(orbit=Settings.orbit, zoom=Settings.zoom)

    def reset(self) -> None:
        """Back to how the window opened, at its present size."""
        self.player.seconds = self._start.seconds
        self.player.set_turning(self._start_turning)
        self.change(**vars(replace(self._start, probe=None, size=self.settings.size)))

    def save_picture(self) -> None:
        from lighting.tools.gpu.pictures import write_png

        try:
            path = self._unused_path()
            write_png(path, self.stage.picture(self._good_seconds))
            self._tell(f"Saved {path}")
        except (LightingError, OSError) as error:
            self._tell(f"Not saved: {error}")

    def print_command(self) -> None:
        settings = replace(self.settings, seconds=self.player.seconds)
        self._tell(render_command(settings, self._unused_path()))

    def _move_camera(self, **changes: Any) -> None:
        """The probe stays with its point of the surface, to show its vectors from another side."""
        probe, (point, followed_pixel) = self.stage.probe, self._followed
        if probe and self.settings.probe:
            point = point if self.settings.probe == followed_pixel else probe.position
            if point:
                pane, width = self.stage.probed_pane, self.stage.canvas_size[0]
                scene = scene_for(pane.runner.lesson.scene, replace(pane.settings, **changes))
                pixel = Space(scene).pixel_of(point)
                changes["probe"] = pixel and (pixel[0] + probe.pixel[0] // width * width, pixel[1])
                self._followed = point, changes["probe"]
        self.change(**changes)

    def _unused_path(self) -> Path:
        name = Path(self.scene.name).name
        paths = (Path("out", f"{name}-{number:03}.png") for number in count(1))
        return next(path for path in paths if not path.exists())

    def _fail(self, error: Exception) -> None:
        self.error = str(error)
        warn(error)

    def _tell(self, text: str) -> None:
        self.notice = text
        say(text)


def _after(current: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(current) + 1) % len(choices)]
