"""The lab's window at work: the stage on the left, and the panel beside it."""

import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

import glfw
import numpy as np

from lighting.host.window import IDLE_SECONDS, frames
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.errors import shown_path
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from lighting.tools.ui.controls import Controls
from lighting.tools.ui.inputs import Inputs
from lighting.tools.ui.no_panel import TitleAndTerminal
from lighting.tools.ui.player import Player
from lighting.tools.ui.screen import open_screen
from lighting.tools.watch import LOOK_SECONDS, Watch

try:
    from lighting.tools.ui import panel
    from lighting.tools.ui.gui import Gui

    WHY_NO_PANEL = ""
except ImportError as error:  # it has no build for some machines, and needs a DLL on Windows
    WHY_NO_PANEL = f"slimgui did not load ({error})"
    if sys.platform == "win32" and not isinstance(error, ModuleNotFoundError):
        WHY_NO_PANEL += "; it needs MSVCP140.dll, from Microsoft's Visual C++ Redistributable"

_SETTLE_FRAMES = 3  # ImGui shows the outcome of a change a frame or two later
_PANEL_SECONDS = 0.1  # between redraws while only the clock changes


class App:
    def __init__(
        self, stack: ExitStack, settings: Settings, paused: bool, has_moment: bool
    ) -> None:
        """`stack` closes things in reverse, so GL objects go before their window."""
        width, height = settings.size or Lesson(settings.lesson).scene.size
        width, height = size = settings.size or (2 * width, 2 * height)
        canvases = (width * settings.canvas_count, height)
        screen = stack.enter_context(open_screen(_title(settings), canvases, not WHY_NO_PANEL))
        self.screen = screen
        if not settings.size:
            screen.fit_canvases(screen.size_pixels[0] - screen.panel_pixels)
        stage = stack.enter_context(closing(Stage(replace(settings, size=size))))
        if settings.canvas_count > 1 and not has_moment:
            stage.show(replace(stage.settings, seconds=_most_different_moment(stage)))
        self.controls = Controls(stage, Player(stage.settings.seconds, not paused), screen)
        self._gui = None if WHY_NO_PANEL else stack.enter_context(closing(Gui()))
        self._stand_in = (
            TitleAndTerminal(screen, self.controls, WHY_NO_PANEL) if WHY_NO_PANEL else None
        )
        self._watch = Watch(stage.files())
        self._frames_owed, self._next_look, self._next_panel = 0, 0.0, 0.0
        self._is_drawing = False
        listeners: dict[Any, Any] = Inputs(screen, self.controls, self._gui).listeners() | {
            glfw.set_framebuffer_size_callback: lambda *_: self._damaged(),
            glfw.set_window_size_callback: lambda *_: self._damaged(),
            glfw.set_window_content_scale_callback: lambda *_: self._damaged(),
            glfw.set_window_refresh_callback: lambda _: self._damaged(draw_now=True),
        }
        for listen, listener in listeners.items():
            listen(screen.window, listener)
            # Events still come while all is closing.
            stack.callback(listen, screen.window, lambda *_: None)
        glfw.show_window(screen.window)
        screen.measure()

    def run(self, frame_limit: int | None = None) -> None:
        drawn = 0
        for now in frames(self.screen.window):
            self._look_for_saves(now)
            controls = self.controls
            if controls.changed or self._frames_owed or controls.player.turning or frame_limit:
                self.frame(now)
                if (drawn := drawn + 1) == frame_limit:
                    break
            else:
                glfw.wait_events_timeout(IDLE_SECONDS)

    def frame(self, now: float | None = None) -> None:
        controls, screen, stage = self.controls, self.screen, self.controls.stage
        self._is_drawing = True
        width, height = screen.size_pixels
        controls.fit(max(width - screen.panel_pixels, 2), height)
        if controls.changed:
            self._frames_owed, controls.changed = _SETTLE_FRAMES, False
        if now is not None:
            controls.player.advance(now)
        is_panel_due = self._frames_owed or (now or 0) >= self._next_panel
        controls.draw(pixels_only=controls.player.turning and not is_panel_due)
        stage.present(0)
        left = stage.picture_size[0]
        if is_panel_due:
            self._next_panel = (now or 0) + _PANEL_SECONDS
            self._refresh_panel((max(width - left, screen.panel_pixels), height))
        if self._gui:
            self._gui.picture.copy_to(0, left)
        self._frames_owed = max(self._frames_owed - 1, 0)
        glfw.swap_buffers(screen.window)
        self._is_drawing = False

    def _refresh_panel(self, size: tuple[int, int]) -> None:
        controls = self.controls
        controls.note_problems()
        if (title := _title(controls.settings)) != self.screen.title:
            self.screen.title = title
            self.screen.set_title(title)
        if self._stand_in:
            self._stand_in.update()
        if self._gui:
            texts = (controls.error, controls.notice, controls.scene.title, *controls.problems)
            self._gui.be_ready_for("".join((*texts, *controls.lessons, *controls.shapes)))
            self._gui.draw(size, self.screen.scale, lambda: panel.lay_out(controls))

    def _look_for_saves(self, now: float) -> None:
        if now >= self._next_look:
            self._next_look = now + LOOK_SECONDS * 0.9
            if self._watch.saved():
                self.controls.reload()
            if (
                self.controls.changed
                and (files := self.controls.stage.files()) != self._watch.paths
            ):
                self._watch = Watch(files)

    def _damaged(self, draw_now: bool = False) -> None:
        self.screen.measure()
        self.controls.changed = True
        # Windows and macOS stop our loop while the window is being resized.
        if draw_now and not self._is_drawing and 0 not in self.screen.size_pixels:
            self.frame()


def _title(settings: Settings) -> str:
    return f"lighting: {shown_path(settings.lesson)}".encode(errors="replace").decode()


def _most_different_moment(stage: Stage) -> float:
    """Two canvases open where they differ most. A mistake may not show at 0 seconds."""
    settings, scene = stage.settings, stage.own_pane.runner.scene
    if len(scene.vertices) > 100_000:
        return 0
    stage.show(replace(settings, size=(48, 48), probe=None))
    moments, differences = np.linspace(0, scene.cycle_seconds, 24, endpoint=False).round(2), []
    for seconds in moments:
        stage.draw(seconds)
        left, right = (pane.runner.canvas.read().astype(int) for pane in stage.panes)
        shades = (
            np.bincount(right[..., :3].sum(axis=2).ravel() // 12) > 30
        ).sum()  # one flat face shows little
        differences.append(abs(left - right).sum() * (10 if shades > 2 else 1))
    stage.show(settings)
    return float(moments[np.argmax(differences)])
