"""What a reader can do in the window. The panel, the keys and the mouse all come through here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lighting.errors import LightingError, say, warn
from lighting.lab.options import render_command
from lighting.lab.player import Player
from lighting.lab.settings import NORMAL_MATRICES, NORMALS, SHAPES, ZOOM_RANGE, Settings, Vector
from lighting.lab.stage import Stage
from lighting.lab.views import views_for
from lighting.lessons import LESSONS

Choice = TypeVar("Choice")


class Sliders(NamedTuple):
    """Three sliders for one vector, with the keys that step them."""

    field: str
    label: str
    keys: str
    low: float
    high: float
    step: float


BULB = Sliders("light", "Bulb", "XYZ", 1, 2, 0.01)
DIRECTION = Sliders("light", "Light", "XYZ", -1, 1, 0.05)
STRETCH = Sliders("stretch", "Stretch", "123", 0.2, 2, 0.05)
MOVE = Sliders("move", "Move", "456", -1, 1, 0.05)


class Controls:
    def __init__(self, stage: Stage, player: Player, quit_window: Callable[[], None]) -> None:
        self.stage, self.player, self.quit = stage, player, quit_window
        self._start = stage.settings
        self._start_turning = player.turning
        self.lesson = LESSONS[self._start.lesson]
        self.light = BULB if self.lesson.has_bulb else DIRECTION
        self.shapes = tuple(dict.fromkeys((*SHAPES, self._start.shape)))
        self.lab_open = False
        self.shader_error = self.notice = ""
        self._followed_point: list[float] | None = None
        self._followed_pixel: tuple[int, int] | None = None
        self._width = self._start.picture_size[0]

    @property
    def settings(self) -> Settings:
        return self.stage.settings

    def change(self, **changes: Any) -> None:
        """Apply the changes, or say why not and leave things as they were."""
        before = self.settings
        if "split" in changes or "size" in changes:
            split = changes.get("split", before.split)
            self._width, height = changes.get("size", (self._width, before.canvas_size[1]))
            changes["size"] = (max(self._width // (2 if split else 1), 1), height)
            if changes["size"] != before.size:
                changes["probe"] = None
            if not (split or self.lesson.has_normal_matrix):
                changes["normal_matrix"] = None
        try:
            self.stage.show(replace(before, **changes))
            self.notice = ""
        except LightingError as error:
            self.stage.show(before)
            self.notice = str(error)
        self.player.request_frame()

    def reload_shaders(self) -> None:
        try:
            self.stage.reload_shaders()
            self.shader_error = ""
        except (LightingError, OSError) as error:
            self.shader_error = str(error)
            warn(error)
        self.player.request_frame()

    def vector(self, sliders: Sliders) -> Vector:
        vector: Vector = getattr(self.settings, sliders.field) or self.settings.light_vector
        return vector

    def slide(self, sliders: Sliders, axis: int, value: float) -> None:
        vector = list(self.vector(sliders))
        low, high = min(sliders.low, vector[axis]), max(sliders.high, vector[axis])
        vector[axis] = round(min(max(value, low), high), 2) + 0.0
        singular = sliders is STRETCH and not all(vector)
        if not singular and (sliders is not DIRECTION or any(vector)):
            self.change(**{sliders.field: tuple(vector)})

    def nudge(self, sliders: Sliders, axis: int, steps: int) -> None:
        before = self.vector(sliders)[axis]
        self.slide(sliders, axis, before + steps * sliders.step)
        if self.vector(sliders)[axis] == before:  # hop over a zero that is not allowed
            self.slide(sliders, axis, before + 2 * steps * sliders.step)

    def toggle_rotation(self) -> None:
        self.player.set_turning(not self.player.turning)

    def toggle_ambient(self) -> None:
        if self.lesson.has_bulb:
            self.change(no_ambient=not self.settings.no_ambient)

    def toggle_lab(self) -> None:
        self.lab_open = not self.lab_open

    def toggle_overlay(self, name: str) -> None:
        self.change(show=tuple(sorted(set(self.settings.show) ^ {name}, reverse=True)))

    def toggle_split(self) -> None:
        self.change(split=not self.settings.split)

    def next_shape(self) -> None:
        self.change(shape=_after(self.settings.shape, self.shapes))

    def next_normals(self) -> None:
        self.change(normals=_after(self.settings.normals, (None, *NORMALS)))

    def next_normal_matrix(self) -> None:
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
        as_opened = vars(replace(self._start, probe=None))
        self.change(**{name: value for name, value in as_opened.items() if name != "size"})

    def save_picture(self) -> None:
        from lighting.host.pictures import write_png

        try:
            path = self._unused_path()
            write_png(path, self.stage.picture(self.player.seconds))
            self._tell(f"Saved {path}")
        except (LightingError, OSError) as error:
            self._tell(f"Not saved: {error}")

    def print_command(self) -> None:
        settings = replace(self.settings, seconds=self.player.seconds)
        self._tell(render_command(settings, self._unused_path()))

    def _move_camera(self, **changes: Any) -> None:
        """The probe stays with its point of the surface, to show its vectors from another side."""
        probe = self.stage.probe if self.settings.probe else None
        if probe and self.settings.probe != self._followed_pixel:
            self._followed_point = probe.position
        if probe and self._followed_point:
            from lighting.lab.shading import Shading

            settings = replace(self.settings, **changes)
            width = settings.canvas_size[0]
            side = probe.pixel[0] // width
            pixel = Shading(views_for(settings)[side], 0).pixel_of(self._followed_point)
            changes["probe"] = self._followed_pixel = pixel and (pixel[0] + side * width, pixel[1])
        self.change(**changes)

    def _unused_path(self) -> Path:
        paths = (Path("out", f"{self.lesson.name}-{number:03}.png") for number in count(1))
        return next(path for path in paths if not path.exists())

    def _tell(self, text: str) -> None:
        self.notice = text
        say(text)


def _after(current: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(current) + 1) % len(choices)]
