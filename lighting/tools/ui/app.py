"""The lab's window at work: the stage on the left, and the panel beside it."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import Any

import glfw

from lighting.host.window import IDLE_SECONDS, frames
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.errors import say, shown_path, warn
from lighting.tools.lab.fonts import use_a_drawable_language
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from lighting.tools.messages import lab as words
from lighting.tools.ui.controls import KEYS, MOVE, STRETCH, Controls, Player
from lighting.tools.ui.inputs import Inputs
from lighting.tools.ui.screen import open_screen
from lighting.tools.watch import LOOK_SECONDS, Watch
lazy from lighting.tools.lab.probe_text import as_text

try:
    from lighting.tools.ui.gui import Gui
    from lighting.tools.ui.panel import Panel

    WHY_NO_PANEL = ""
except ImportError as error:  # slimgui has no build for some machines, and needs a DLL on Windows
    WHY_NO_PANEL = str(error)

_SETTLE_FRAMES = 3  # ImGui shows the outcome of a change a frame or two later
_PANEL_SECONDS = 0.2  # between redraws while only the clock changes


class App:
    def __init__(self, stack: ExitStack, settings: Settings, paused: bool) -> None:
        """`stack` closes things in reverse, so GL objects go before their window."""
        use_a_drawable_language()
        width, height = settings.size or (2 * side for side in Lesson(settings.lesson).scene.size)
        self._canvas_count = settings.canvas_count
        picture_size = width * settings.canvas_count, height
        self.screen = screen = stack.enter_context(open_screen(picture_size, not WHY_NO_PANEL))
        if not settings.size:
            screen.fit_canvases(screen.size_pixels[0] - screen.panel_pixels)
        self.stage = stack.enter_context(closing(Stage(replace(settings, size=(width, height)))))
        self.controls = Controls(self.stage, Player(self.stage.settings.seconds, not paused))
        self._gui = None if WHY_NO_PANEL else stack.enter_context(closing(Gui()))
        if WHY_NO_PANEL:
            labels = KEYS | {one.keys: one.label for one in (self.controls.light, STRETCH, MOVE)}
            rows = [f"{name:7}{label()}" for name, label in labels.items()]
            warn("\n".join([words.NO_PANEL(reason=WHY_NO_PANEL), *rows, words.SHIFT_LOWERS()]))
        self._inputs = Inputs(screen, self.controls, self._gui and self._gui.io)
        self._watch = Watch(self.stage.files())
        self._frames_owed = 0
        self._next_look = self._next_panel = 0.0
        self._printed_pixel: tuple[int, int] | None = None
        self._is_drawing = False
        self._listen(stack)
        self._name_the_window()
        glfw.show_window(screen.window)
        screen.measure()

    def run(self, frame_limit: int | None = None) -> None:
        controls, drawn = self.controls, 0
        for now in frames(self.screen.window):
            self._look_for_saves(now)
            if controls.changed or self._frames_owed or controls.player.turning or frame_limit:
                self.frame(now)
                drawn += 1
                if drawn == frame_limit:
                    break
            else:
                glfw.wait_events_timeout(IDLE_SECONDS)

    def frame(self, now: float | None = None) -> None:
        controls = self.controls
        self._is_drawing = True
        self._share_the_window()
        if controls.changed:
            self._frames_owed, controls.changed = _SETTLE_FRAMES, False
        is_panel_due = self._frames_owed > 0
        if now is not None:
            controls.player.advance(now)
            if is_panel_due or now >= self._next_panel:
                is_panel_due, self._next_panel = True, now + _PANEL_SECONDS
        controls.draw(pixels_only=controls.player.turning and not is_panel_due)
        self.stage.present(0)
        if self._gui and self.screen.shows_panel:
            self._show_panel(self._gui, is_panel_due)
        self._frames_owed = max(self._frames_owed - 1, 0)
        glfw.swap_buffers(self.screen.window)
        if is_panel_due:  # after the swap, so that no picture waits for the judge
            controls.note_problems()
            self._name_the_window()
        if not self._gui:
            self._print_a_new_probe()
        self._is_drawing = False

    def _listen(self, stack: ExitStack) -> None:
        listeners: dict[Any, Callable[..., None]] = {
            glfw.set_key_callback: self._inputs.on_key,
            glfw.set_cursor_pos_callback: self._inputs.on_move,
            glfw.set_mouse_button_callback: self._inputs.on_button,
            glfw.set_scroll_callback: self._inputs.on_scroll,
            glfw.set_cursor_enter_callback: self._inputs.on_crossing,
            glfw.set_framebuffer_size_callback: self._on_resize,
            glfw.set_window_size_callback: self._on_resize,
            glfw.set_window_content_scale_callback: self._on_resize,
            glfw.set_window_maximize_callback: self._on_resize,
            glfw.set_window_refresh_callback: self._on_refresh,
        }
        for listen, listener in listeners.items():
            listen(self.screen.window, partial(self._tell, listener))
            stack.callback(listen, self.screen.window, lambda *_: None)  # events come to the end

    def _tell(self, listener: Callable[..., None], _window: object, *event: object) -> None:
        try:
            listener(*event)
        except KeyboardInterrupt:  # which would be lost on its way back through C
            self.screen.quit()

    def _share_the_window(self) -> None:
        """The window makes room for a second canvas, and the canvases take what room there is."""
        if len(self.stage.panes) != self._canvas_count:
            self._canvas_count = len(self.stage.panes)
            self.screen.fit_canvases(self.stage.picture_size[0])
        width, height = self.screen.size_pixels
        size = max((width - self.screen.panel_pixels) // self._canvas_count, 1), height
        if size != self.stage.canvas_size:
            self.controls.change_view(size=size)

    def _show_panel(self, gui: Gui, is_due: bool) -> None:
        controls, screen = self.controls, self.screen
        left = self.stage.picture_size[0]
        if is_due:
            texts = controls.error, controls.notice, controls.scene.title, words.LESSON()
            gui.be_ready_for(*texts, *controls.problems, *controls.lessons, *controls.shapes)
            size = max(screen.size_pixels[0] - left, screen.panel_pixels), screen.size_pixels[1]
            panel = Panel(controls)
            gui.draw(size, screen.scale, panel.lay_out)
            for key in panel.clicked:
                if key == "Esc":  # the button quits at once, even in full screen
                    screen.quit()
                else:
                    self._inputs.press(key)
        self.stage.compositor.place(gui.picture, 0, left)

    def _name_the_window(self) -> None:
        title = f"lighting: {shown_path(self.controls.settings.lesson)}"
        if self.controls.error and not self.screen.shows_panel:
            title += " - " + self.controls.error.partition("\n")[0]
        self.screen.set_title(title)

    def _print_a_new_probe(self) -> None:
        probe = self.stage.probe
        if probe and probe.pixel != self._printed_pixel:
            say(as_text(probe))
        self._printed_pixel = probe.pixel if probe else None

    def _look_for_saves(self, now: float) -> None:
        if now >= self._next_look:
            self._next_look = now + LOOK_SECONDS * 0.9
            read_at_ns = time.time_ns()
            if self._watch.saved():
                self.controls.reload()
            files = self.stage.files() | self.controls.blamed_files
            if files != self._watch.paths:
                self._watch = Watch(files, read_at_ns)

    def _on_resize(self, *_: object) -> None:
        self.screen.measure()
        self.controls.changed = True

    def _on_refresh(self) -> None:
        self._on_resize()
        # Windows and macOS stop our loop while the window is being resized.
        if not self._is_drawing and 0 not in self.screen.size_pixels:
            self.frame()
