"""One canvas of the stage: its lesson, what that last drew, and what the lab changes in it."""

from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lighting.host.scene import Scene
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.snapshot import Draw
from lighting.tools.gpu.framebuffer import Framebuffer
from lighting.tools.lab.scenes import scene_for
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.view import View
from lighting.tools.vectors import Array

if TYPE_CHECKING:  # loaded when first needed, which a plain picture never does
    from lighting.tools.capture.replay import Replay
    from lighting.tools.lab.lit_draw import KnownRoles, LitDraw


class Pane:
    def __init__(
        self, lesson: Lesson, article: Scene, settings: Settings, seconds: float, traces: bool
    ) -> None:
        """`article` is the lesson's own scene, with the shaders and the mesh that are wanted."""
        self.article = article
        self.settings = settings
        self.label = self.caption = ""
        self._roles: KnownRoles = {}
        self._on_canvas: tuple[Settings, float] | None = (settings.unmarked(), seconds)
        with ExitStack() as self._stack:
            self.runner = Runner(lesson, scene_for(article, settings), settings.samples, traces)
            self._stack.callback(self.runner.close)
            self.runner.overrides = self._overrides
            self.frame = self.runner.draw(seconds)
            self._stack = self._stack.pop_all()

    @property
    def scene(self) -> Scene:
        return self.runner.scene

    @cached_property
    def replay(self) -> "Replay":
        from lighting.tools.capture.replay import Replay

        return self._stack.enter_context(closing(Replay()))

    @property
    def main_draw(self) -> Draw | None:
        return max(self.frame.draws, key=lambda draw: len(draw.elements.triangles), default=None)

    @property
    def main(self) -> "LitDraw | None":
        return self.lit(self.main_draw) if self.main_draw else None

    def lit(self, draw: Draw) -> "LitDraw":
        from lighting.tools.lab.lit_draw import LitDraw

        return LitDraw(self.replay, draw, View(self.scene), self._roles)

    def has_normal_matrix(self) -> bool:
        return any(self.lit(draw).normal_matrices for draw in self.frame.draws)

    def change(self, settings: Settings) -> None:
        """Another lesson or mesh needs another Pane."""
        if settings.unmarked() != self.settings.unmarked():
            self._on_canvas = None
            self.runner.change(scene_for(self.article, settings))
        self.settings = settings

    def draw(self, seconds: float, pixels_only: bool) -> None:
        settings = self.settings
        if self._on_canvas == (settings.unmarked(), seconds):
            return
        self._on_canvas = None
        is_plain = settings == replace(settings.unmarked(), uniforms=(), normal_matrix=None)
        if pixels_only and is_plain and not self.runner.counts_frames:
            self.runner.draw(seconds, reads=False)
        else:
            self.frame = self.runner.draw(seconds)
            self._on_canvas = settings.unmarked(), seconds

    def press(self, *glfw_key_event: int) -> None:
        if self.runner.hears_keys:
            self._on_canvas = None
            self.runner.press(*glfw_key_event)

    def canvas_to_draw_over(self) -> Framebuffer:
        self._on_canvas = None
        return self.runner.canvas

    def problems(self) -> list[str]:
        """What keeps the picture from being the one that the shaders were written for."""
        if self.runner.lesson.is_built_in and not self.settings.shaders:
            return []
        from lighting.tools.lab.problems import problems

        return problems(self)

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
