"""The window's contents: the stage on the left, and the panel beside it."""

from contextlib import ExitStack, closing

from lighting.gl.context import check_errors
from lighting.host.loop import AnimationLoop
from lighting.host.shader_files import ShaderWatch
from lighting.host.window import Window
from lighting.lab.controls import Controls
from lighting.lab.inputs import Inputs
from lighting.lab.layout import HAS_PANEL, PANEL_POINTS, sized_for_window
from lighting.lab.no_panel import TitleAndTerminal
from lighting.lab.player import Player
from lighting.lab.settings import Settings
from lighting.lab.stage import Stage
from lighting.lab.views import lesson_names

if HAS_PANEL:
    from lighting.host.gui import Gui
    from lighting.lab import panel


class App:
    def __init__(
        self,
        stack: ExitStack,
        window: Window,
        settings: Settings,
        paused: bool,
        frame_limit: int | None,
    ) -> None:
        """`stack` closes things in reverse, so GL objects go before their window."""
        self._window = window
        self._shaders = ShaderWatch(lesson_names(settings), settings.shaders)
        self._stage = stack.enter_context(closing(Stage(sized_for_window(settings))))
        self.loop = AnimationLoop()
        self.player = Player(self.loop, self._draw, settings.seconds, turning=not paused)
        self.controls = Controls(self._stage, self.player, window.quit)
        self._gui = stack.enter_context(closing(Gui(self._stage.painter))) if HAS_PANEL else None
        self._stand_in = None if HAS_PANEL else TitleAndTerminal(window, self.controls)
        self._frames_left = frame_limit
        width, height = self._stage.settings.picture_size
        self._fitted_to = (width + PANEL_POINTS, height)
        Inputs(window, self.controls, self._gui)
        window.on_damage(self.player.request_frame)
        window.show()

    def run(self) -> None:
        self._window.run(self.loop, self._poll)

    def _poll(self) -> None:
        if self._shaders.saved():
            self.controls.reload_shaders()
            if self._gui and self.controls.shader_error:
                self._gui.back_to_top = True  # where the error is

    def _draw(self) -> None:
        width, height = self._window.size_pixels
        scale = self._window.pixels_per_point
        panel_width = round(PANEL_POINTS * scale)
        if (width, height) != self._fitted_to:
            self._fitted_to = (width, height)
            # This asks for one more frame, which Mesa needs: it resizes its buffer after a swap.
            self.controls.change(size=(max(width - panel_width, 2), height))

        self._stage.draw(self.player.seconds)
        self._stage.present(0)
        if self._gui:
            left = self._stage.settings.picture_size[0]
            size, contents = (max(width - left, panel_width), height), panel.contents(self.controls)
            if self._gui.update(size, scale, contents, lambda: panel.lay_out(self.controls)):
                self.player.request_frame()
            self._stage.compositor.place(self._gui.picture, 0, left)
        if self._stand_in:
            self._stand_in.update()
        self._window.swap()
        check_errors()
        self._count_frame()

    def _count_frame(self) -> None:
        if self._frames_left is None:
            return
        self._frames_left -= 1
        if self._frames_left:
            self.player.request_frame()  # even when paused, or the window would never close
        else:
            self.player.stop()
            self._window.quit()
