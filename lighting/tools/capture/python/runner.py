"""Loads a lesson on a canvas of its own and steps its loop, for windows, pictures and verdicts."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from copy import copy
from dataclasses import fields, replace
from time import time  # the real one, whatever the lesson gets
from typing import Any

import glfw
import numpy as np
from OpenGL import GL
from OpenGL.error import GLError

from lighting.host.loop import Page
from lighting.host.scene import Scene
from lighting.tools.capture import FRAME_NUMBERS, FRAMES_A_SECOND
from lighting.tools.capture.python.as_webgl import AsWebGL
from lighting.tools.capture.python.clock import Clock
from lighting.tools.capture.python.glfw_stand_in import GlfwStandIn, canvas_for_window
from lighting.tools.capture.python.lesson import Lesson, errors_located
from lighting.tools.capture.python.modules import OwnModules
from lighting.tools.capture.python.readback import ask
from lighting.tools.capture.python.refusals import UNIFORMS
from lighting.tools.capture.python.spies import Handler, Spies, install
from lighting.tools.capture.python.trace import Tracer
from lighting.tools.capture.python.watcher import DRAWS, Watcher
from lighting.tools.capture.snapshot import Draw, Frame, Refusal, Snapshot
from lighting.tools.gpu.framebuffer import Framebuffer
from lighting.tools.gpu.state import SETTERS, State
from lighting.tools.vectors import Array

Overrides = Callable[[Draw], Mapping[str, Array]]  # other values for some of a draw's uniforms
_MAKERS = (
    "glCreate(Program|Shader)|"
    "glGen(Buffers|Textures|VertexArrays|Framebuffers|Renderbuffers|Samplers|Queries)"
)
_MAX_STEPS = 60_000  # to reach a moment in a lesson that counts frames
_ROUND_TRIP_SECONDS = (1.3, 2.9, 0)  # longer than any clamp, and no whole part of a cycle
_SAME_POSE = 1e-3  # in a uniform: more than the clock's nudges, less than a frame's turn


class Runner:
    def __init__(
        self, lesson: Lesson, scene: Scene, samples: int | None, traces: bool = False
    ) -> None:
        self.lesson = lesson
        self.scene = copy(scene)
        self.overrides: Overrides | None = None
        self.canvas = Framebuffer(samples, depth=True)
        self.counts_frames = False  # whether its picture depends on the frames before
        self._traces = traces
        self._steps = 0  # frames since it was loaded
        self._past_keys: dict[int, list[tuple[int, int, int, int]]] = {}  # by step, for a new run
        self._made: set[tuple[str, int]] = set()  # the kind and the name of each GL object
        with ExitStack() as unless_it_loads:
            unless_it_loads.enter_context(closing(self))
            self.canvas.resize(scene.size)
            self.scene.shaders = scene.shaders or lesson.shaders()
            self._load()
            if not lesson.is_built_in and self._depends_on_earlier_frames():
                self.counts_frames = True
                self._load()
            unless_it_loads.pop_all()

    @property
    def refusals(self) -> list[Refusal]:
        return list(self._watcher.refusals.found)

    @property
    def hears_keys(self) -> bool:
        return self._glfw.hears_keys

    def press(self, key: int, scancode: int, action: int, mods: int) -> None:
        """Pass on one of GLFW's key events."""
        if self.hears_keys:
            if self.counts_frames:
                events = self._past_keys.setdefault(max(self._steps - 1, 0), [])
                events.append((key, scancode, action, mods))
            with self._lessons_turn():
                self._glfw.press(key, scancode, action, mods)

    def change(self, scene: Scene) -> None:
        """Hand the lesson other values. Another mesh or other shaders need another Runner."""
        self.canvas.resize(scene.size)
        for field in fields(Scene):
            if field.name != "shaders":
                setattr(self.scene, field.name, getattr(scene, field.name))
        if self.counts_frames:  # what it has added up so far rests on the old values
            self._load()
        else:
            with self._lessons_turn():
                self._page.announce_change()

    def draw(self, seconds: float, reads: bool = True) -> Frame:
        """The picture is then on the canvas. Without `reads`, the frame lists no draws."""
        if self._page.idle:  # it draws once, in `main`
            self._load()
        if self.counts_frames:
            self._catch_up(seconds)
        self._watcher.reads = reads
        if not self._page.idle:
            self._begin_frame()
            with self._lessons_turn():
                self._step(seconds)
        calls = self._tracer.take()
        return replace(self._watcher.frame, seconds=seconds, size=self.scene.size, calls=calls)

    def take(self, seconds: float) -> Frame:
        """A frame with its pixels."""
        return replace(self.draw(seconds), pixels=self.canvas.read(), label=f"{seconds:g} s")

    def snapshot(self) -> Snapshot:
        frames = [self.take(number / FRAMES_A_SECOND) for number in FRAME_NUMBERS]
        snapshot = self._watcher.refusals.snapshot(frames)
        return replace(snapshot, lesson=self.scene.name, shows_through=True)

    def close(self) -> None:
        self._delete_objects()
        self.canvas.close()

    def _load(self) -> None:
        assert self.scene.shaders
        self._delete_objects()
        texts = {str(self.lesson.path): self.lesson.text, **dict(self.scene.shaders)}
        # As in WebGL, a uniform that an edited shader cannot take does not stop the page.
        self._watcher = Watcher(lambda: texts, forgives=re.compile(UNIFORMS).fullmatch)
        self._watcher.window = self.canvas.handle
        self._page, self._state, self._tracer = Page(), State(), Tracer()
        self._clock = Clock()
        self._glfw = GlfwStandIn(self._clock)
        self._modules = OwnModules(self.lesson.path)
        with errors_located():
            self._stand_ins = dict(Spies(self._handlers(AsWebGL(self.scene.shaders))).stand_ins)
        if not self.lesson.is_built_in:
            window = canvas_for_window(glfw, lambda: self.canvas.size)
            self._stand_ins |= {glfw: window | self._glfw.functions(), **self._clock.stand_ins()}
        self._originals = {
            module: {name: getattr(module, name) for name in names}
            for module, names in self._stand_ins.items()
        }
        self._steps = 0
        self._viewport: tuple[Any, Any] = (None, None)  # a canvas size, and the lesson's own then
        self._begin_frame()
        with self._lessons_turn():
            GL.glBindVertexArray(GL.glGenVertexArrays(1))
            self._tracer.take()
            self.lesson.run(self._modules).main(self.scene, self._page)
        self.setup = self._tracer.take()

    def _handlers(self, as_webgl: AsWebGL) -> list[tuple[str, Handler]]:
        return [
            *as_webgl.handlers(),
            (DRAWS, self._override),
            *self._watcher.handlers(),
            (rf"{UNIFORMS}|{DRAWS}|gl\w*VertexAttrib\w+", self._watcher.refusals.on_call),
            (SETTERS, self._state.track),
            (_MAKERS, self._own),
            ("glBindFramebuffer", lambda _, real, to, name: real(to, name or self.canvas.handle)),
            *([(r"gl\w+", self._tracer.record)] if self._traces else []),
        ]

    def _begin_frame(self) -> None:
        self.canvas.clear()
        self._tracer.take()
        self._watcher.begin_frame()
        self._watcher.samples_alike = not self.overrides  # the lab probes and changes every draw
        self._watcher.depth_cleared_to[self.canvas.handle] = 1  # as a browser does

    def _step(self, seconds: float) -> None:
        self.lesson.busy_since = time()
        self._clock.start_frame(seconds)
        for event in self._past_keys.get(self._steps, ()):
            self._glfw.press(*event)
        self._steps += 1
        self._page.step(seconds * 1000)

    def _catch_up(self, seconds: float) -> None:
        """Run the frames before that moment, with nothing drawn."""
        number = round(seconds * FRAMES_A_SECOND)
        if not 0 <= number <= _MAX_STEPS:
            number %= max(round(self.scene.cycle_seconds * FRAMES_A_SECOND), 1)
        if number < self._steps:
            self._load()
        self._watcher.skips = True
        try:
            with self._lessons_turn():
                while self._steps < number:
                    self._step(self._steps / FRAMES_A_SECOND)
        finally:
            self._watcher.skips = False

    def _depends_on_earlier_frames(self) -> bool:
        """Whether it is somewhere else on coming back to 0 s, as when it adds a step each frame."""
        if self._page.idle:
            return False
        first = self.draw(0).draws
        for seconds in _ROUND_TRIP_SECONDS:
            again = self.draw(seconds).draws
        return len(first) != len(again) or not all(map(_is_same_pose, first, again, strict=True))

    @contextmanager
    def _lessons_turn(self) -> Iterator[None]:
        self.canvas.bind()
        if self._viewport[0] == self.canvas.size:
            GL.glViewport(*self._viewport[1])
        self._state.enter()
        try:
            install(self._stand_ins)
            with self.lesson.running(self._modules):
                yield
        finally:
            install(self._originals)
            self._viewport = self.canvas.size, GL.glGetIntegerv(GL.GL_VIEWPORT).tolist()
            self._state.leave()
        if self._watcher.own_error:
            raise self._watcher.own_error

    def _override(self, _: str, real: Any, *arguments: Any) -> None:
        """Gives some uniforms other values, for the length of a draw."""
        draws = self._watcher.under_way
        values = self._overridden(draws[0]) if draws and self.overrides else {}
        if not values:
            real(*arguments)
            return
        inputs = self._watcher.programs[ask(GL.GL_CURRENT_PROGRAM)].uniforms
        values = {name: value for name, value in values.items() if name in inputs}
        for name, value in values.items():
            inputs[name].upload(value)
        real(*arguments)
        for name in values:
            inputs[name].upload(draws[0].uniforms[name])
        self._tracer.amend(values)
        self._watcher.under_way = [replace(one, uniforms=one.uniforms | values) for one in draws]

    def _overridden(self, draw: Draw) -> Mapping[str, Array]:
        """Called in mid-frame. To find the values may take draws of the tools' own."""
        assert self.overrides
        framebuffer = ask(GL.GL_DRAW_FRAMEBUFFER_BINDING)
        self._state.leave()
        try:
            return self.overrides(draw)
        finally:
            self._state.enter()
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
            GL.glViewport(*draw.viewport)

    def _own(self, name: str, real: Any, *arguments: Any) -> Any:
        made = real(*arguments)
        kind = name.removeprefix("glCreate").removeprefix("glGen")
        self._made |= {(kind, one) for one in np.ravel(made if made is not None else ()).tolist()}
        return made

    def _delete_objects(self) -> None:
        for kind, name in self._made:
            delete = getattr(GL, f"glDelete{kind}")
            with suppress(GLError):  # the lesson may have deleted it
                if kind in ("Program", "Shader"):
                    delete(name)
                else:
                    delete(1, [name])
        self._made = set()


def _is_same_pose(a: Draw, b: Draw) -> bool:
    if a.uniforms.keys() != b.uniforms.keys() or a.attributes.keys() != b.attributes.keys():
        return False
    same_uniforms = (
        np.allclose(value, b.uniforms[name], rtol=0, atol=_SAME_POSE, equal_nan=True)
        for name, value in a.uniforms.items()
    )
    same_buffers = (one.shares_buffer(b.attributes[name]) for name, one in a.attributes.items())
    return all(same_uniforms) and all(same_buffers)
