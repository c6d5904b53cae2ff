"""Lessons on canvases, side by side on a white page. Every picture and window comes from here.

The probe, the marks and the meshes are imported when first asked for, so that a window opens soon.
"""

from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lighting.host.scene import Scene
from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.gpu.compositor import Compositor
from lighting.tools.gpu.framebuffer import Framebuffer, Pixels, Size
from lighting.tools.lab.pane import Pane
from lighting.tools.lab.refusals import refuse_own_layout, refuse_useless_options
from lighting.tools.lab.scenes import refuse_what_it_lacks
from lighting.tools.lab.settings import Settings
from lighting.tools.messages import lab as words

if TYPE_CHECKING:
    from lighting.tools.lab.probe import Probe
    from lighting.tools.lab.sketch import Sketch

Loaded = dict[str, tuple[Lesson, Scene]]  # by name; each scene holds the shaders as they were read


class Stage:
    def __init__(self, settings: Settings, traces: bool = False) -> None:
        self.panes: list[Pane] = []
        self.probe: Probe | None = None
        self._traces = traces
        self._loaded: Loaded = {}  # what is on disk may be broken by now
        with ExitStack() as self._stack:
            self.compositor = self._stack.enter_context(closing(Compositor()))
            self._page = self._stack.enter_context(closing(Framebuffer()))
            self._stack.callback(self._replace_panes, [])
            self.show(settings)
            refuse_useless_options(self.own_pane, self.panes)
            if settings.paint:
                from lighting.tools.lab.painting import note_at

                if not note_at(self.probed_pane, *settings.paint):
                    raise LightingError(words.NOTHING_ON_LINE())
            if settings.canvas_count > 1 and not settings.moment_is_given:
                self.show(replace(settings, seconds=self.telling_moment()))
            self._stack = self._stack.pop_all()

    @property
    def canvas_size(self) -> Size:
        return self.panes[0].scene.size

    @property
    def picture_size(self) -> Size:
        return self.canvas_size[0] * len(self.panes), self.canvas_size[1]

    @property
    def own_pane(self) -> Pane:
        """The lesson that was asked for. A split has it on the right, as the fix."""
        return self.panes[-1 if self.settings.split else 0]

    @property
    def probed_pane(self) -> Pane:
        pixel = self.settings.probe
        return self.panes[pixel[0] // self.canvas_size[0]] if pixel else self.own_pane

    def show(
        self, settings: Settings, from_disk: bool = False, seconds: float | None = None
    ) -> None:
        """A new pane draws its first frame at `seconds`. If this raises, the stage is as it was."""
        seconds = settings.seconds if seconds is None else seconds
        loaded = {} if from_disk else dict(self._loaded)
        _, article = _load(loaded, settings)
        refuse_what_it_lacks(article, settings)
        canvases = _canvases(replace(settings, size=settings.size or article.size))
        spare = [] if from_disk else list(self.panes)
        panes = []
        with ExitStack() as unless_all_load:
            for wanted, _ in canvases:
                pane = next((pane for pane in spare if _can_show(pane, wanted)), None)
                if pane:
                    spare.remove(pane)
                else:
                    pane = self._new_pane(*_load(loaded, wanted), wanted, seconds)
                    unless_all_load.callback(pane.close)
                    refuse_own_layout(pane)
                panes.append(pane)
            for pane, (wanted, label) in zip(panes, canvases, strict=True):
                pane.change(wanted)
                pane.label = label
            unless_all_load.pop_all()
        self._replace_panes(panes)
        self.settings, self._loaded = settings, loaded

    def draw(self, seconds: float, pixels_only: bool = False) -> None:
        """With `pixels_only`, each pane's `frame` may stay an earlier one, which is quicker."""
        if any(pane.runner.counts_frames for pane in self.panes):
            seconds = round(seconds * FRAMES_A_SECOND) / FRAMES_A_SECOND  # it has no others
        self.probe = None
        for pane in self.panes:
            pane.draw(seconds, pixels_only)
            pane.caption = ""
        if pixel := self.settings.probe:
            from lighting.tools.lab.probe import probe

            self.probe = probe(self.probed_pane, pixel, self._colour_at(*pixel))
        if line := self.settings.paint:
            from lighting.tools.lab.painting import paint

            for pane in self.panes:
                pane.caption = paint(pane, self.probed_pane, *line)

    def present(self, framebuffer: int) -> None:
        """Show what was last drawn, and its marks, in that framebuffer. 0 is the window."""
        for number, pane in enumerate(self.panes):
            left = number * self.canvas_size[0]
            self.compositor.place(pane.runner.canvas, framebuffer, left)
            if self.settings.show or self.probe or pane.label or pane.caption:
                from lighting.tools.lab.overlays import Overlays

                overlays = Overlays(pane, self.probe if pane is self.probed_pane else None, number)
                canvas = pane.runner.canvas
                self._sketch.draw(overlays.marks, overlays.tags, canvas, framebuffer, left)

    def picture(self, seconds: float) -> Pixels:
        self.draw(seconds, pixels_only=True)
        self._page.resize(self.picture_size)
        self.present(self._page.handle)
        return self._page.read()

    def telling_moment(self) -> float:
        """One at which both canvases look solid, and plainly differ."""
        settings, scores = self.settings, {}
        is_slow = len(self.own_pane.scene.vertices) > 100_000
        shape = "cube" if is_slow else settings.shape
        self.show(replace(settings.unmarked(), size=(48, 48), shape=shape))
        moments = np.linspace(0, self.own_pane.scene.cycle_seconds, 24, endpoint=False)
        with suppress(LightingError):  # a copy that fails later on is told so when it gets there
            for moment in moments.round(2).tolist():
                self.draw(moment, pixels_only=True)
                left, right = (pane.runner.canvas.read().astype(int) for pane in self.panes)
                scores[moment] = abs(left - right).mean() * _solidity(left) * _solidity(right)
        self.show(settings)
        return float(max(scores, key=lambda moment: scores[moment], default=0))

    def problems(self) -> list[str]:
        return list(dict.fromkeys(problem for pane in self.panes for problem in pane.problems()))

    def files(self) -> set[Path]:
        lessons = (lesson for lesson, _ in self._loaded.values())
        return {path for lesson in lessons for path in lesson.watched_files(self.settings.shaders)}

    def close(self) -> None:
        self._stack.close()

    @cached_property
    def _sketch(self) -> "Sketch":
        from lighting.tools.lab.sketch import Sketch

        return self._stack.enter_context(closing(Sketch()))

    def _new_pane(self, lesson: Lesson, article: Scene, settings: Settings, seconds: float) -> Pane:
        if settings.has_other_mesh:
            from lighting.tools.lab.meshes.shapes import with_shape

            article = with_shape(article, settings.shape, settings.normals)
        return Pane(lesson, article, settings, seconds, self._traces)

    def _replace_panes(self, panes: list[Pane]) -> None:
        for pane in set(self.panes) - set(panes):
            pane.close()
        self.panes = panes

    def _colour_at(self, x: int, y: int) -> list[int]:
        """Slide the canvas along until the pixel lies on a page of 1 by 1."""
        width, height = self.canvas_size
        self._page.resize((1, 1))
        canvas = self.probed_pane.runner.canvas
        self.compositor.place(canvas, self._page.handle, -(x % width), y + 1 - height)
        return list(self._page.read()[0, 0, :3].tolist())


def _load(loaded: Loaded, settings: Settings) -> tuple[Lesson, Scene]:
    if settings.lesson not in loaded:
        lesson = Lesson(settings.lesson)
        scene = replace(lesson.scene, shaders=lesson.shaders(settings.shaders))
        loaded[settings.lesson] = lesson, scene
    return loaded[settings.lesson]


def _canvases(settings: Settings) -> list[tuple[Settings, str]]:
    """What each canvas shows, and its label."""
    if settings.beside:
        other = replace(settings, lesson=settings.beside)
        return [(one, shown_path(one.lesson)) for one in (settings, other)]
    if not settings.split:
        return [(settings, "")]
    lesson = "point" if settings.lesson == "point-stale" else settings.lesson
    fix = replace(settings, lesson=lesson, normal_matrix=None)
    if settings.normal_matrix == "model":
        mistake = replace(fix, normal_matrix="model"), words.MISTAKE_MODEL()
    elif lesson == "point" and settings.normal_matrix != "none":  # the article's own demo of it
        mistake = replace(fix, lesson="point-stale"), words.MISTAKE_NONE()
    else:
        mistake = replace(fix, normal_matrix="none"), words.MISTAKE_NONE()
    return [mistake, (fix, words.FIX())]


def _can_show(pane: Pane, wanted: Settings) -> bool:
    has = pane.settings
    return (has.lesson, has.shape, has.normals) == (wanted.lesson, wanted.shape, wanted.normals)


def _solidity(pixels: Pixels) -> float:
    """The share of the object that is not of its commonest shade, and never quite zero."""
    on_object = (pixels != pixels[0, 0]).any(axis=2)
    shades = np.bincount(pixels[on_object, :3].max(axis=1) // 32, minlength=1)
    return float(1.05 - shades.max() / max(shades.sum(), 1))
