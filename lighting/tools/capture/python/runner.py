"""Loads a lesson on a canvas of its own and steps its loop, for windows, pictures and verdicts."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from OpenGL import GL
from OpenGL.error import GLError
from pyglm import glm

from lighting.host.loop import Page
from lighting.host.scene import Scene
from lighting.tools.capture import FRAME_NUMBERS, FRAMES_A_SECOND
from lighting.tools.capture.calls import Traced
from lighting.tools.capture.python.as_webgl import AsWebGL
from lighting.tools.capture.python.lesson import Lesson, lessons_own_code
from lighting.tools.capture.python.spies import Handler, Spies
from lighting.tools.capture.python.trace import Tracer
from lighting.tools.capture.python.watcher import UNIFORMS, Watcher
from lighting.tools.capture.snapshot import Draw, Frame, Snapshot
from lighting.tools.gpu.framebuffer import Framebuffer, get_integer
from lighting.tools.gpu.state import SETTERS, State
from lighting.tools.vectors import Array

Overrides = Callable[[Draw], Mapping[str, Array]]  # other values for some of a draw's uniforms
_MAKERS = (
    "glCreate(Program|Shader)|"
    "glGen(Buffers|Textures|VertexArrays|Framebuffers|Renderbuffers|Samplers|Queries)"
)
_MOST_STEPS = 60_000  # to reach a moment in a lesson that counts frames


class Runner:
    def __init__(
        self, lesson: Lesson, scene: Scene, samples: int | None, traces: bool = False
    ) -> None:
        self.lesson, self.scene = lesson, copy(scene)
        self.overrides: Overrides | None = None
        self.canvas = Framebuffer(samples, depth=True)
        self._traces = traces
        self._steps = 0  # frames since it was loaded
        self._made: set[tuple[str, int]] = set()  # the kind and the name of each GL object
        with ExitStack() as unless_it_loads:
            unless_it_loads.enter_context(closing(self))
            self.canvas.resize(scene.size)
            self.scene.shaders = scene.shaders or lesson.shaders()
            self._load()
            self.counts_frames = not lesson.is_built_in and self._moves_while_time_stands()
            unless_it_loads.pop_all()

    def change(self, scene: Scene) -> None:
        """Hand the lesson other values. Another mesh or other shaders need another Runner."""
        self.canvas.resize(scene.size)
        vars(self.scene).update(vars(scene), shaders=self.scene.shaders)
        with self._lessons_turn():
            self._page.announce_change()

    def draw(self, seconds: float, reads: bool = True) -> Frame:
        """The picture is then on the canvas. Without `reads`, the frame lists no draws."""
        number = round(seconds * FRAMES_A_SECOND)
        if not 0 <= number <= _MOST_STEPS:
            number %= max(round(self.scene.cycle_seconds * FRAMES_A_SECOND), 1)
        if self._page.idle or (self.counts_frames and number < self._steps):
            self._load()
        if self.counts_frames and number > self._steps:
            self.watcher.skips = True
            with self._lessons_turn():
                for skipped in range(self._steps, number):
                    self._page.step(skipped * 1000 / FRAMES_A_SECOND)
            self.watcher.skips = False
        self._steps, self.watcher.reads = number + 1, reads
        calls = self._step(seconds) if not self._page.idle else []
        return Frame(
            seconds, self.scene.size, self.watcher.draws, None, calls, self.watcher.background
        )

    def take(self, seconds: float) -> Frame:
        """A frame with its pixels."""
        return replace(self.draw(seconds), pixels=self.canvas.read(), label=f"{seconds:g} s")

    def snapshot(self) -> Snapshot:
        def as_it_is() -> Snapshot:
            frames = [self.take(number / FRAMES_A_SECOND) for number in FRAME_NUMBERS]
            refusals, not_found = list(self.watcher.refusals), self.watcher.not_found
            snapshot = Snapshot(frames, refusals=refusals, not_found=not_found, shows_through=True)
            return replace(snapshot, lesson=self.scene.name)

        snapshot, scene = as_it_is(), copy(self.scene)
        if scene.has_bulb:  # the article's stands by the eye, so no face in view is turned from it
            self.change(replace(scene, light=scene.light * glm.vec3(-1, 1, -1)))
            snapshot.other_side = as_it_is()
            self.change(scene)
        return snapshot

    def close(self) -> None:
        self._delete_objects()
        self.canvas.close()

    def _load(self) -> None:
        assert self.scene.shaders
        self._delete_objects()
        files = {str(self.lesson.path): self.lesson.text, **dict(self.scene.shaders)}
        self.watcher = _Overriding(lambda: files, self)
        self._page, self._state, self._tracer, self._steps = Page(), State(), Tracer(), 0
        self._viewport: tuple[Any, Any] = (None, None)  # a canvas size, and the lesson's own then
        self.canvas.clear()
        self.watcher.depth_cleared_to = 1  # as a browser does, for every frame
        with lessons_own_code():
            handlers: list[tuple[str, Handler]] = [
                *AsWebGL(self.scene.shaders).handlers(),
                *self.watcher.handlers(),
                (UNIFORMS, self._forgive),
                (SETTERS, self._track),
                (_MAKERS, self._own),
                ("glBindFramebuffer", self._canvas_for_window),
                *self._tracer.handlers() * self._traces,
            ]
        self._spies = Spies(handlers)
        with self._lessons_turn():
            GL.glBindVertexArray(self._own("glGenVertexArrays", GL.glGenVertexArrays, 1))
            self._tracer.take()
            self.lesson.fresh_main()(self.scene, self._page)
        self.setup = self._tracer.take()

    def _step(self, seconds: float) -> list[Traced]:
        self.canvas.clear()
        self.watcher.draws = []
        self._tracer.take()
        with self._lessons_turn():
            self._page.step(seconds * 1000)
        return self._tracer.take()

    def _moves_while_time_stands(self) -> bool:
        """Whether it adds to an angle in each frame, as the second article does."""
        poses = []
        for _ in range(2):
            self._step(0)
            poses.append([value for draw in self.watcher.draws for value in draw.uniforms.values()])
        self._steps = _MOST_STEPS + 1  # so that one that does starts afresh
        return not all(np.array_equal(a, b, equal_nan=True) for a, b in zip(*poses, strict=False))

    @contextmanager
    def _lessons_turn(self) -> Iterator[None]:
        self.canvas.bind()
        if self._viewport[0] == self.canvas.size:
            GL.glViewport(*self._viewport[1])
        self._state.enter()
        try:
            with lessons_own_code(), self._spies.watching():
                yield
        finally:
            self._viewport = self.canvas.size, GL.glGetIntegerv(GL.GL_VIEWPORT).tolist()
            self._state.leave()

    def overridden(self, draw: Draw) -> Mapping[str, Array]:
        """Called in mid-frame. To find the values may take draws of the tools' own."""
        if not self.overrides:
            return {}
        framebuffer = get_integer(GL.GL_DRAW_FRAMEBUFFER_BINDING)
        self._state.leave()
        try:
            values = self.overrides(draw)
        finally:
            self._state.enter()
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
            GL.glViewport(*draw.viewport)
        self._tracer.amend(values)
        return values

    def _forgive(self, name: str, real: Any, *arguments: Any) -> None:
        """As in WebGL, a uniform that an edited shader cannot take does not stop the page."""
        try:
            real(*arguments)
        except GLError:
            self.watcher.refusals[self.watcher.refusal(name, arguments)] = None

    def _track(self, name: str, real: Any, *arguments: Any) -> Any:
        self._state.track(name, *arguments)
        return real(*arguments)

    def _own(self, name: str, real: Any, *arguments: Any) -> Any:
        made = real(*arguments)
        kind = name.removeprefix("glCreate").removeprefix("glGen")
        self._made |= {(kind, one) for one in np.ravel(made if made is not None else ()).tolist()}
        return made

    def _canvas_for_window(self, _: str, real: Any, target: int, framebuffer: int) -> None:
        real(target, framebuffer or self.canvas.handle)

    def _delete_objects(self) -> None:
        for kind, name in self._made:
            with suppress(GLError):  # the lesson may have deleted it
                getattr(GL, f"glDelete{kind}")(*(1, [name]) if kind[-1] == "s" else [name])
        self._made = set()


class _Overriding(Watcher):
    """Gives some uniforms other values, for the length of a draw."""

    def __init__(self, files: Callable[[], Mapping[str, str]], runner: Runner) -> None:
        super().__init__(files)
        self._runner = runner

    def draw(self, draw: Draw | None, make_the_call: Callable[[], Any]) -> None:
        values = self._runner.overridden(draw) if draw else {}
        if not (draw and values):
            return super().draw(draw, make_the_call)
        inputs = self.programs[get_integer(GL.GL_CURRENT_PROGRAM)].uniforms
        for name, value in values.items():
            inputs[name].upload(value)
        super().draw(replace(draw, uniforms={**draw.uniforms, **values}), make_the_call)
        for name in values:
            inputs[name].upload(draw.uniforms[name])
        return None
