"""Lessons on canvases, side by side on a white page. Every picture and window comes from here."""

from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from lighting.gl.shader_file import Source
from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.replay import Replay
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.gpu.compositor import Compositor
from lighting.tools.gpu.framebuffer import Framebuffer, Pixels, Size
from lighting.tools.lab import line_values
from lighting.tools.lab.meshes.shapes import with_shape
from lighting.tools.lab.pane import Pane
from lighting.tools.lab.probe import Probe, probe
from lighting.tools.lab.scenes import refuse_what_it_lacks, scene_for
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.sketch import Sketch

_MISTAKES = {"model": "Mistake: model matrix", "none": "Mistake: no normal matrix"}
Loaded = dict[str, tuple[Lesson, tuple[Source, Source]]]  # by name


class Stage:
    def __init__(self, settings: Settings, traces: bool = False) -> None:
        self.panes: list[Pane] = []
        self.probe: Probe | None = None
        self._traces = traces
        self._good: Loaded = {}  # what is on disk may be broken by now
        self._drawn: object = None  # what the canvases hold
        with ExitStack() as stack:
            self.compositor = stack.enter_context(closing(Compositor()))
            self._replay = stack.enter_context(closing(Replay()))
            self._sketch = stack.enter_context(closing(Sketch()))
            self._page, self._pixel = (stack.enter_context(closing(Framebuffer())) for _ in "12")
            stack.callback(self._replace_panes, [])
            self.show(settings)
            self._refuse_what_cannot_be()
            self.close = stack.pop_all().close

    @property
    def canvas_size(self) -> Size:
        return self.panes[0].runner.scene.size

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
        """If this raises, the stage is as it was."""
        seconds = settings.seconds if seconds is None else seconds
        loaded = {} if from_disk else dict(self._good)
        lesson, _ = _load(loaded, settings.lesson, settings.shaders)
        refuse_what_it_lacks(lesson.scene, settings)
        width, height = size = settings.size or lesson.scene.size
        width *= settings.canvas_count
        if settings.probe and not (settings.probe[0] < width and settings.probe[1] < height):
            x, y = settings.probe
            raise LightingError(f"pixel {x}, {y} is outside the {width}x{height} picture")

        spare, panes = self.panes * (not from_disk), []
        canvases = _canvases(replace(settings, size=size))
        with ExitStack() as unless_all_load:
            for wanted, _ in canvases:
                pane = next((pane for pane in spare if _can_show(pane, wanted)), None)
                if pane:
                    spare.remove(pane)
                else:
                    pane = self._new_pane(wanted, *_load(loaded, wanted.lesson, settings.shaders))
                    unless_all_load.enter_context(closing(pane.runner))
                    pane.frame = pane.runner.draw(seconds)
                panes.append(pane)
            for pane, (wanted, label) in zip(panes, canvases, strict=True):
                if _unmarked(wanted) != _unmarked(pane.settings):
                    mesh = {
                        name: getattr(pane.runner.scene, name) for name in ("vertices", "indices")
                    }
                    pane.runner.change(scene_for(replace(pane.runner.lesson.scene, **mesh), wanted))
                pane.settings, pane.label = wanted, label
            unless_all_load.pop_all()
        if not set(panes) & set(self.panes):  # all have just drawn
            self._drawn = (_unmarked(settings), seconds)
        self._replace_panes(panes)
        self.settings, self._good = settings, loaded

    def draw(self, seconds: float, pixels_only: bool = False) -> None:
        """With `pixels_only`, each pane's `frame` may stay an earlier one, which is quicker."""
        settings, self.probe = self.settings, None
        if counts_frames := any(pane.runner.counts_frames for pane in self.panes):
            seconds = round(seconds * FRAMES_A_SECOND) / FRAMES_A_SECOND  # it has no others
        overrides = settings.uniforms or any(pane.settings.normal_matrix for pane in self.panes)
        reads = bool(
            not pixels_only or counts_frames or overrides or settings != _unmarked(settings)
        )
        if (wanted := (_unmarked(settings), seconds)) != self._drawn:
            self._drawn = None
            for pane in self.panes:
                frame = pane.runner.draw(seconds, reads)
                pane.frame = frame if reads else pane.frame
            self._drawn = wanted if reads else None
        if settings.probe:
            self.probe = probe(self.probed_pane, settings.probe, self._colour_at(*settings.probe))
        if settings.paint:
            line_values.paint(self.probed_pane, *settings.paint)
            self._drawn = None

    def present(self, framebuffer: int) -> None:
        """Show what was last drawn, and its marks, in that framebuffer. 0 is the window."""
        for number, pane in enumerate(self.panes):
            left = number * self.canvas_size[0]
            self.compositor.place(pane.runner.canvas, framebuffer, left)
            if self.settings.show or self.probe or pane.label or self.settings.paint:
                from lighting.tools.lab.overlays import (
                    Overlays,  # with Pillow, a twentieth of the start
                )

                overlays = Overlays(pane)
                overlays.compose(
                    self.probe if pane is self.probed_pane else None, number, len(self.panes)
                )
                if self.settings.paint and pane is self.probed_pane:
                    overlays.caption(line_values.painted_caption(pane, *self.settings.paint))
                self._sketch.draw(
                    overlays.marks, overlays.tags, pane.runner.canvas, framebuffer, left
                )

    def picture(self, seconds: float) -> Pixels:
        self._page.resize(self.picture_size)
        self.draw(seconds, pixels_only=True)
        self.present(self._page.handle)
        return self._page.read()

    def problems(self) -> list[str]:
        return list(dict.fromkeys(problem for pane in self.panes for problem in pane.problems()))

    def files(self) -> set[Path]:
        lessons = (lesson for lesson, _ in self._good.values())
        return {path for lesson in lessons for path in lesson.watched_files(self.settings.shaders)}

    def _new_pane(self, settings: Settings, lesson: Lesson, shaders: tuple[Source, Source]) -> Pane:
        article = with_shape(
            replace(lesson.scene, shaders=shaders), settings.shape, settings.normals
        )
        runner = Runner(lesson, scene_for(article, settings), settings.samples, self._traces)
        pane = Pane(runner, self._replay)
        pane.settings = settings
        return pane

    def _replace_panes(self, panes: list[Pane]) -> None:
        for pane in set(self.panes) - set(panes):
            pane.runner.close()
        self.panes = panes

    def _colour_at(self, x: int, y: int) -> list[int]:
        """Slide the canvas along until the pixel lies on a framebuffer of 1 by 1."""
        width, height = self.canvas_size
        self._pixel.resize((1, 1))
        canvas = self.probed_pane.runner.canvas
        self.compositor.place(canvas, self._pixel.handle, -(x % width), y + 1 - height)
        return list(self._pixel.read()[0, 0, :3].tolist())

    def _refuse_what_cannot_be(self) -> None:
        self.own_pane.refuse_what_cannot_be()
        draws = [draw for pane in self.panes for draw in pane.frame.draws]
        sizes = {name: value.size for draw in draws for name, value in draw.uniforms.items()}
        for name, numbers in self.settings.uniforms:
            if name not in sizes:
                raise LightingError(f"--set: the shaders use no {name}, but {', '.join(sizes)}")
            if len(numbers) != sizes[name]:
                raise LightingError(
                    f"--set: {name} takes {sizes[name]} numbers, not {len(numbers)}"
                )
        if self.settings.paint and not line_values.note_at(self.probed_pane, *self.settings.paint):
            raise LightingError("--paint: that line declares and assigns nothing")


def _load(loaded: Loaded, name: str, folder: Path | None) -> tuple[Lesson, tuple[Source, Source]]:
    if name not in loaded:
        lesson = Lesson(name)
        loaded[name] = lesson, lesson.shaders(folder)
    return loaded[name]


def _canvases(settings: Settings) -> list[tuple[Settings, str]]:
    """What each canvas shows, and its label."""
    if settings.beside:
        other = replace(settings, lesson=settings.beside)
        return [(one, shown_path(one.lesson)) for one in (settings, other)]
    if not settings.split:
        return [(settings, "")]
    fix = replace(settings, normal_matrix=None)
    if settings.lesson == "point-stale":
        fix = replace(fix, lesson="point")
    chosen = settings.normal_matrix if settings.normal_matrix in _MISTAKES else None
    mistake = replace(fix, normal_matrix=chosen or "none")
    if fix.lesson == "point" and not chosen:  # the second article has a demo of its own for this
        mistake = replace(fix, lesson="point-stale")
    return [(mistake, _MISTAKES[chosen or "none"]), (fix, "Fix: inverse-transpose")]


def _can_show(pane: Pane, wanted: Settings) -> bool:
    has = pane.settings
    return (has.lesson, has.shape, has.normals) == (wanted.lesson, wanted.shape, wanted.normals)


def _unmarked(settings: Settings) -> Settings:
    return replace(settings, show=(), probe=None, paint=None)
