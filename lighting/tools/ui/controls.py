"""What a reader can do in the window. The panel, the keys and the mouse all come through here."""

from collections import deque
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pyglm import glm

from lighting.host.scene import Scene
from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.names import NAMES
from lighting.tools.capture.python.lesson import LessonError
from lighting.tools.errors import LightingError, say, warn
from lighting.tools.lab.options import render_command
from lighting.tools.lab.problems import mistakes
from lighting.tools.lab.scenes import Camera, scene_for, swing
from lighting.tools.lab.settings import NORMAL_MATRICES, NORMALS, SHAPES, ZOOM_RANGE, Settings
from lighting.tools.lab.stage import Stage
from lighting.tools.messages import Message
from lighting.tools.messages import lab as words
lazy from lighting.tools.gpu.pictures import write_png

_NOTCH = 1.1  # what one notch of the wheel multiplies a zoom or a distance by
KEYS = {
    "Space": words.ROTATION,
    "A": words.AMBIENT_LIGHT,
    "Right": words.STEP,
    "Left": words.STEP_BACK,
    "R": words.RESET,
    "Tab": words.LESSON,
    "L": words.LAB_TAB,
    "N": words.SHOW_NORMALS,
    "B": words.SHOW_LIGHT,
    "S": words.SPLIT,
    "M": words.MATRIX,
    "F": words.NORMALS,
    "O": words.SHAPE,
    "V": words.ARTICLE_VIEW,
    "D": words.DISMISS,
    "P": words.SAVE_PICTURE,
    "C": words.PRINT_COMMAND,
    "F11": words.FULL_SCREEN,
    "H": words.HIDE_PANEL,
    "Esc": words.QUIT,
}


class Sliders(NamedTuple):
    """Three sliders for one vector, with the keys that step them."""

    field: str
    label: Message
    keys: str
    low: float
    high: float
    step: float


BULB = Sliders("light", words.BULB, "X Y Z", -2, 2, 0.01)
DIRECTION = Sliders("light", words.DIRECTION, "X Y Z", -1, 1, 0.05)
STRETCH = Sliders("stretch", words.STRETCH, "1 2 3", 0.2, 2, 0.05)
MOVE = Sliders("move", words.MOVE, "4 5 6", -1, 1, 0.05)


class Player:
    """The animation's clock."""

    def __init__(self, seconds: float, turning: bool) -> None:
        self.seconds = seconds
        self.set_turning(turning)

    @property
    def fps(self) -> int:
        elapsed = self._ticks[-1] - self._ticks[0] if self._ticks else 0
        return round((len(self._ticks) - 1) / elapsed) if elapsed else 0

    def set_turning(self, turning: bool) -> None:
        self.turning = turning
        self._ticks: deque[float] = deque(maxlen=30)  # afresh, so that a pause is not caught up on

    def step(self, frames: int) -> None:
        self.set_turning(False)
        self.seconds += frames / FRAMES_A_SECOND

    def advance(self, now: float) -> None:
        if self.turning:
            self.seconds += now - self._ticks[-1] if self._ticks else 0
            self._ticks.append(now)


class Controls:
    def __init__(self, stage: Stage, player: Player) -> None:
        self.stage, self.player = stage, player
        self.shapes = tuple(dict.fromkeys((*SHAPES, stage.settings.shape)))
        self.lessons = tuple(dict.fromkeys((*NAMES, stage.settings.lesson)))
        self.tab = "Probe"
        self.error = self.notice = ""
        self.problems: list[str] = []
        self.blamed_files: set[Path] = set()  # which the last good lesson may not have read
        self.changed = True  # since the window last looked
        self._start, self._starts_turning = stage.settings, player.turning
        self._good_seconds = player.seconds
        self._warnings: list[str] = []  # that the terminal has had
        self._is_frozen = False
        self._followed: dict[tuple[int, int], list[float]] = {}  # a pixel, and its world point

    @property
    def settings(self) -> Settings:
        return self.stage.settings

    @property
    def scene(self) -> Scene:
        return self.stage.own_pane.scene

    @property
    def light(self) -> Sliders:
        return BULB if self.scene.has_bulb else DIRECTION

    def draw(self, pixels_only: bool = False) -> None:
        """A lesson that raises stays at its last good moment, until it is saved again."""
        seconds = self._good_seconds if self._is_frozen else self.player.seconds
        try:
            self.stage.draw(seconds, pixels_only)
            self._good_seconds = seconds
        except LightingError as error:
            if not self._is_frozen:
                self._is_frozen = True
                self._fail(error)
                self.draw()

    def pass_on(self, *glfw_key_event: int) -> None:
        """A copy may read the keys too."""
        try:
            for pane in self.stage.panes:
                pane.press(*glfw_key_event)
        except LightingError as error:
            self._fail(error)
        self.changed = True

    def note_problems(self) -> None:
        """The panel has the judge's causes, if it finds any. They say more than the warnings."""
        warnings = self.stage.problems()
        for warning in warnings:
            if warning not in self._warnings:
                warn(warning)
        problems = mistakes(self.stage.own_pane) or warnings
        self.changed |= problems != self.problems
        self._warnings, self.problems = warnings, problems

    def change(self, **changes: Any) -> None:
        """Apply the changes, or say why not and leave things as they were."""
        try:
            self.stage.show(replace(self.settings, **changes), seconds=self._good_seconds)
            self.notice = ""
        except LightingError as error:
            self.notice = str(error)
        self.changed = True

    def reload(self) -> None:
        try:
            self.stage.show(self.settings, from_disk=True, seconds=self.player.seconds)
            self.error, self._is_frozen = "", False
        except (LightingError, OSError) as error:
            self._fail(error)
        self.changed = True

    def press(self, key: str, shift: bool = False) -> None:
        """F11, H and Esc are the screen's."""
        settings, self.changed = self.settings, True
        match key:
            case "Space":
                self.player.set_turning(not self.player.turning)
            case "Right" | "Left":
                self.player.step(1 if key == "Right" else -1)
            case "A" if self.scene.has_bulb:
                others = tuple(one for one in settings.uniforms if "ambient" not in one[0].lower())
                self.change(no_ambient=not settings.no_ambient, uniforms=others)
            case "R":  # back to how the window opened, at its present size
                self.player = Player(self._start.seconds, self._starts_turning)
                self.change(**asdict(replace(self._start, probe=None, size=settings.size)))
            case "Tab":
                self.switch_lesson(_after(settings.lesson, self.lessons))
            case "L":
                self.tab = "Probe" if self.tab == "Lab" else "Lab"
            case "N" | "B":
                shown = set(settings.show) ^ {"normals" if key == "N" else "light"}
                self.change(show=tuple(sorted(shown, reverse=True)))
            case "S":
                self.change(split=not settings.split, beside=None, probe=None)
                if self.settings.split and not (self.player.seconds or settings.moment_is_given):
                    self.player.seconds = self.stage.telling_moment()
            case "M" if self.stage.own_pane.has_normal_matrix():
                current = settings.normal_matrix or NORMAL_MATRICES[0]
                self.change(normal_matrix=_after(current, NORMAL_MATRICES))
            case "F" if settings.shape == "cube":  # whose own normals are the flat ones
                self.change(normals=None if settings.normals == "smooth" else "smooth")
            case "F":
                self.change(normals=_after(settings.normals, (None, *NORMALS)))
            case "O":
                self.change(shape=_after(settings.shape, self.shapes))
            case "V":
                self.change_view(orbit=Settings.orbit, zoom=1)
            case "D":
                self.change(probe=None, paint=None)
            case "P" | "C":
                self._export(as_command=key == "C")
        for sliders in self.light, STRETCH, MOVE:
            if key in sliders.keys.split():
                self._nudge(sliders, sliders.keys.split().index(key), -1 if shift else 1)

    def switch_lesson(self, name: str) -> None:
        """A bulb's place means nothing to a direction, so the light may start afresh."""
        is_same_light = name in NAMES and (name != "directional") == self.scene.has_bulb
        light = {} if is_same_light else {"light": None, "no_ambient": False}
        self.change(lesson=name, normal_matrix=None, uniforms=(), paint=None, **light)

    def vector(self, sliders: Sliders) -> list[float]:
        return list(getattr(self.settings, sliders.field) or _rounded(self.scene.light, 6))

    def slide(self, sliders: Sliders, values: Sequence[float]) -> bool:
        """False for a zero that is not allowed."""
        vector = _rounded(values, 6)
        is_singular = sliders is STRETCH and min(map(abs, vector)) < 0.01
        if is_singular or (sliders is DIRECTION and not any(vector)):
            return False
        self.change(**{sliders.field: vector})
        return True

    def carry_bulb(self, around_degrees: float, up_degrees: float, notches: float = 0) -> None:
        """Round the object, as a drag turns a globe. The wheel brings it closer to the object."""
        centre = glm.vec3(self.scene.placement[3])
        turn = swing(self.scene.camera_matrix, centre, around_degrees, up_degrees)
        reach = (turn * self.scene.light - centre) / _NOTCH**notches
        if 0.05 < glm.length(reach) < 1e6:
            self.change(light=_rounded(centre + reach, 3))

    def set_uniform(self, name: str, numbers: Sequence[float]) -> None:
        uniforms = dict(self.settings.uniforms) | {name: _rounded(numbers, 6)}
        self.change(uniforms=tuple(uniforms.items()))

    def probe_at(self, pixel: tuple[int, int]) -> None:
        self.change(probe=pixel)
        if self.tab == "Lab":
            self.tab = "Probe"

    def orbit_by(self, around_degrees: float, up_degrees: float) -> None:
        around, up = self.settings.orbit
        around = (around + around_degrees + 180) % 360 - 180
        self.change_view(orbit=_rounded((around, np.clip(up + up_degrees, -120, 120)), 1))

    def zoom_by(self, notches: float) -> None:
        zoom = np.clip(self.settings.zoom * _NOTCH**notches, *ZOOM_RANGE)
        self.change_view(zoom=round(float(zoom), 3))

    def change_view(self, **changes: Any) -> None:
        """The probe stays with its point of the surface, to show its vectors from another side."""
        if pixel := self.settings.probe:
            if not self.stage.probe or self.stage.probe.pixel != pixel:
                self.draw()
            changes["probe"] = None
            if point := self._followed.get(pixel, self.stage.probe and self.stage.probe.position):
                pane = self.stage.probed_pane
                camera = Camera(scene_for(pane.article, replace(pane.settings, **changes)))
                if moved := camera.pixel_of(np.array(point)):
                    left = self.stage.panes.index(pane) * camera.size[0]
                    changes["probe"] = (left + moved[0], moved[1])
                    self._followed = {changes["probe"]: point}  # or rounding would make it drift
        self.change(**changes)

    def _nudge(self, sliders: Sliders, axis: int, steps: int) -> None:
        """Keys go past a slider's ends, so that Shift always undoes one, and hop over a zero."""
        vector = self.vector(sliders)
        for _ in range(2):
            vector[axis] += steps * sliders.step
            if self.slide(sliders, vector):
                return

    def _export(self, as_command: bool) -> None:
        """Save the picture under a name that is free, or print the command that would."""
        name = Path(self.scene.name).name
        paths = (Path("out", f"{name}-{number:03}.png") for number in count(1))
        try:
            path = next(path for path in paths if not path.exists())
            if as_command:
                settings = replace(self.settings, seconds=self.player.seconds)
                self.notice = render_command(settings, path)
            else:
                write_png(path, self.stage.picture(self._good_seconds))
                self.notice = words.SAVED(path=path)
        except (LightingError, OSError) as error:
            self.notice = words.NOT_SAVED(reason=error)
        say(self.notice)

    def _fail(self, error: Exception) -> None:
        self.error = str(error)
        warn(error)
        if isinstance(error, LessonError) and error.failure.place:
            self.blamed_files = {Path(error.failure.place.file)}


def _after[Choice](current: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(current) + 1) % len(choices)]


def _rounded(numbers: Any, digits: int) -> tuple[float, ...]:
    """So that a printed command is short. Adding 0.0 turns -0.0 into it."""
    return tuple(round(float(number), digits) + 0.0 for number in numbers)
