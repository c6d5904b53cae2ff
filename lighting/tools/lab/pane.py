"""One canvas of the stage: its lesson, what that last drew, and what the lab changes in it."""

from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property

import numpy as np

from lighting.host.scene import Scene
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.snapshot import Draw, Frame
from lighting.tools.lab.scenes import Camera, scene_for
from lighting.tools.lab.settings import Settings
from lighting.tools.messages import lab as words
from lighting.tools.vectors import Array
lazy from lighting.tools.capture.replay import Replay
lazy from lighting.tools.check.survey import main_draw
lazy from lighting.tools.check.view import Inspector
lazy from lighting.tools.lab.lit_draw import LitDraw
lazy from lighting.tools.lab.meshes.shapes import with_shape


class Pane:
    """Another lesson or mesh needs another Pane."""

    def __init__(self, lesson: Lesson, article: Scene, settings: Settings, traces: bool) -> None:
        """`article` is the lesson's own scene, with the shaders that are wanted."""
        if settings.has_other_mesh:
            article = with_shape(article, settings.shape, settings.normals)
        self.article = article
        self.settings = settings
        self.is_ours = lesson.is_built_in and not settings.shaders
        self.label = self.caption = ""
        self.mistakes: list[str] | None = None  # once the judge has been asked
        self.frame = Frame(0, article.size, [])
        self._on_canvas: tuple[Settings, float] | None = None
        self._stack = ExitStack()
        self.runner = Runner(lesson, scene_for(article, settings), settings.samples, traces)
        self._stack.callback(self.runner.close)
        self.runner.overrides = self._overrides

    @property
    def scene(self) -> Scene:
        return self.runner.scene

    @cached_property
    def inspector(self) -> Inspector:
        return Inspector(self._stack.enter_context(closing(Replay())))

    @property
    def main(self) -> LitDraw | None:
        draw = main_draw(self.frame)
        return self.lit(draw) if draw else None

    def lit(self, draw: Draw) -> LitDraw:
        view = self.inspector.view(draw, self.frame)
        return LitDraw(view, Camera(self.scene), self.settings.normals == "smooth")

    def has_normal_matrix(self) -> bool:
        return any(self.lit(draw).normal_matrices for draw in self.frame.draws)

    def change(self, settings: Settings) -> None:
        if settings.unmarked() != self.settings.unmarked():
            self._on_canvas = None
            self.runner.change(scene_for(self.article, settings))
        self.settings = settings

    def draw(self, seconds: float, pixels_only: bool = False) -> None:
        settings, self.caption = self.settings, ""
        if self._on_canvas == (settings.unmarked(), seconds):
            return
        self._on_canvas = None
        is_plain = settings == replace(settings.unmarked(), uniforms=(), normal_matrix=None)
        if pixels_only and is_plain and not self.runner.counts_frames:
            self.runner.draw(seconds, reads=False)
        else:
            self.frame = self.runner.draw(seconds)
            self._on_canvas = settings.unmarked(), seconds

    def paint(self, chosen_in: Pane, line: tuple[str, int]) -> None:
        """Cover the object with a value. The line is one of `chosen_in`, which may be another."""
        self._on_canvas, self.caption = None, words.NOT_PAINTED()
        if (lit := self.main) and (source := chosen_in.main):
            self.caption = lit.paint(source, line, self.runner.canvas)

    def press(self, *glfw_key_event: int) -> None:
        if self.runner.hears_keys:
            self._on_canvas = None
            self.runner.press(*glfw_key_event)

    def close(self) -> None:
        self._stack.close()

    def _overrides(self, draw: Draw) -> dict[str, Array]:
        values = {}
        if self.settings.normal_matrix in ("model", "none"):
            lit = self.lit(draw)
            matrix = lit.object_to_world if self.settings.normal_matrix == "model" else np.eye(4)
            for name in lit.normal_matrices:
                rows, columns = draw.uniforms[name].shape
                values[name] = matrix[:rows, :columns]
        for name, numbers in self.settings.uniforms:
            # An edit of the shader may have removed it, or changed its type.
            if name in draw.uniforms and len(numbers) == draw.uniforms[name].size:
                values[name] = np.reshape(numbers, draw.uniforms[name].shape, order="F")
        return {name: value.astype(draw.uniforms[name].dtype) for name, value in values.items()}
