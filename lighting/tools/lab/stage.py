"""Lessons on canvases, side by side on a white page. Every picture and window comes from here.

The probe, the marks and the meshes are imported when first asked for, so that a window opens soon.
"""

from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from lighting.host.scene import Scene
from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.gpu.compositor import Compositor
from lighting.tools.gpu.framebuffer import Framebuffer, Pixels, Size
from lighting.tools.lab import problems
from lighting.tools.lab.pane import Pane
from lighting.tools.lab.scenes import Camera
from lighting.tools.lab.settings import Settings
from lighting.tools.messages import lab as words
lazy from lighting.tools.lab.overlays import mark
lazy from lighting.tools.lab.probe import Probe, probe
lazy from lighting.tools.lab.sketch import Sketch


class Stage:
    def __init__(self, settings: Settings, traces: bool = False) -> None:
        self.panes: list[Pane] = []
        self.probe: Probe | None = None
        self.compositor = Compositor()
        self._page = Framebuffer()
        self._traces = traces
        self._loaded: dict[str, tuple[Lesson, Scene]] = {}  # what is on disk may be broken by now
        try:
            self.show(settings)
            problems.refuse_useless_options(self.own_pane, self.probed_pane, self.panes)
            if settings.canvas_count > 1 and not settings.moment_is_given:
                self.show(replace(settings, seconds=self.telling_moment()))
        except BaseException:
            self.close()
            raise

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
        loaded = {} if from_disk else dict(self._loaded)

        def load(name: str) -> tuple[Lesson, Scene]:
            if name not in loaded:
                lesson = Lesson(name)
                scene = replace(lesson.scene, shaders=lesson.shaders(settings.shaders))
                loaded[name] = lesson, scene
            return loaded[name]

        _, article = load(settings.lesson)
        problems.refuse_what_it_lacks(article, settings)
        canvases = _canvases(replace(settings, size=settings.size or article.size))
        spare = [] if from_disk else list(self.panes)
        panes = []
        with ExitStack() as unless_all_load:
            for wanted, _ in canvases:
                if pane := next((pane for pane in spare if _can_show(pane, wanted)), None):
                    spare.remove(pane)
                else:
                    pane = Pane(*load(wanted.lesson), wanted, self._traces)
                    unless_all_load.enter_context(closing(pane))
                    pane.draw(settings.seconds if seconds is None else seconds)
                    problems.refuse_own_layout(pane)
                panes.append(pane)
            for pane, (wanted, label) in zip(panes, canvases, strict=True):
                pane.change(wanted)
                pane.label = label
            unless_all_load.pop_all()
        for pane in set(self.panes) - set(panes):
            pane.close()
        self.panes, self.settings, self._loaded = panes, settings, loaded

    def draw(self, seconds: float, pixels_only: bool = False) -> None:
        """With `pixels_only`, each pane's `frame` may stay an earlier one, which is quicker."""
        if any(pane.runner.counts_frames for pane in self.panes):
            seconds = round(seconds * FRAMES_A_SECOND) / FRAMES_A_SECOND  # it has no others
        self.probe = None
        for pane in self.panes:
            pane.draw(seconds, pixels_only)
        if pixel := self.settings.probe:
            self.probe = probe(self.probed_pane, pixel, self._colour_at(*pixel))
        if self.settings.paint:
            for pane in self.panes:
                pane.paint(self.probed_pane, self.settings.paint)

    def present(self, framebuffer: int) -> None:
        """Show what was last drawn, and its marks, in that framebuffer. 0 is the window."""
        for number, pane in enumerate(self.panes):
            canvas, left = pane.runner.canvas, number * self.canvas_size[0]
            self.compositor.place(canvas, framebuffer, left)
            if self.settings.show or self.probe or pane.label or pane.caption:
                sketch = Sketch(self.compositor, canvas, Camera(pane.scene), framebuffer, left)
                mark(sketch, pane, self.probe if pane is self.probed_pane else None)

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
        return list(dict.fromkeys(text for pane in self.panes for text in problems.warnings(pane)))

    def files(self) -> set[Path]:
        lessons = (lesson for lesson, _ in self._loaded.values())
        return {path for lesson in lessons for path in lesson.watched_files(self.settings.shaders)}

    def close(self) -> None:
        for pane in self.panes:
            pane.close()
        self._page.close()
        self.compositor.close()

    def _colour_at(self, x: int, y: int) -> list[int]:
        """Slide the canvas along until the pixel lies on a page of 1 by 1."""
        width, height = self.canvas_size
        self._page.resize((1, 1))
        canvas = self.probed_pane.runner.canvas
        self.compositor.place(canvas, self._page.handle, -(x % width), y + 1 - height)
        return list(self._page.read()[0, 0, :3].tolist())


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
    return float(1.05 - shades.max() / max(int(shades.sum()), 1))
