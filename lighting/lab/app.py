"""The window: the stage on the left, and the panel beside it."""

from contextlib import ExitStack, closing
from dataclasses import replace
from importlib.util import find_spec

from lighting.errors import warn
from lighting.gl.context import check_errors
from lighting.host.loop import AnimationLoop
from lighting.host.shader_files import ShaderWatch
from lighting.host.window import Window
from lighting.lab import keys
from lighting.lab.controls import Controls
from lighting.lab.inputs import Inputs
from lighting.lab.player import Player
from lighting.lab.settings import Settings
from lighting.lab.stage import Stage
from lighting.lab.views import lesson_names

HAS_PANEL = find_spec("slimgui") is not None  # it has no build for Intel Macs
PANEL_POINTS = 340 if HAS_PANEL else 0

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
        if not settings.size:
            width, height = settings.canvas_size
            zoom = 1.4 if settings.split else 2
            settings = replace(settings, size=(round(width * zoom), round(height * zoom)))
        width, height = settings.picture_size
        self._title = f"lighting: {settings.lesson}"
        self.window = window
        self.stage = stack.enter_context(closing(Stage(settings)))
        self._gui = stack.enter_context(closing(Gui(self.stage.painter))) if HAS_PANEL else None
        self.loop = AnimationLoop()
        self.player = Player(self.loop, self._draw, settings.seconds, turning=not paused)
        self.controls = Controls(self.stage, self.player, self.window.quit)
        self._shaders = ShaderWatch(lesson_names(settings), settings.shaders)
        self._frames_left = frame_limit
        self._fitted_to = (width, height)
        self._said: tuple[object, ...] = ()
        Inputs(self.window, self.controls, self._gui)
        self.window.on_damage(self.player.request_frame)
        window.show(self._title, (width + PANEL_POINTS, height))
        if not HAS_PANEL:
            warn(
                f"there is no panel without slimgui, but these keys work:\n{keys.as_text(self.controls)}"
            )

    def run(self) -> None:
        self.window.run(self.loop, self._poll)

    def _poll(self) -> None:
        if self._shaders.saved():
            self.controls.reload_shaders()

    def _draw(self) -> None:
        width, height = self.window.size_pixels
        panel_width = round(PANEL_POINTS * self.window.pixels_per_point)
        room = (max(width - panel_width, 2), height)
        if room != self._fitted_to:
            self._fitted_to = room
            self.controls.change(size=room)

        self.stage.draw(self.player.seconds)
        if self._gui:
            left = self.stage.settings.picture_size[0]
            size, scale = (max(width - left, panel_width), height), self.window.pixels_per_point
            contents = panel.contents(self.controls)
            if self._gui.update(size, scale, contents, lambda: panel.lay_out(self.controls)):
                self.player.request_frame()
            self.stage.draw(self.player.seconds)  # only if the panel has just changed something
        else:
            self._report_without_panel()
        self.stage.present(0)
        if self._gui:
            self._gui.picture.copy_to(0, self.stage.settings.picture_size[0])
        self.window.swap()
        check_errors()
        self._count_frame()

    def _report_without_panel(self) -> None:
        state = f"{self.player.fps} FPS" if self.player.turning else "paused"
        title = f"{self._title} - {self.controls.shader_error.partition(chr(10))[0] or state}"
        probe = self.stage.probe
        said = (title, probe and probe.pixel)
        if said[:1] != self._said[:1]:
            self.window.set_title(title)
        if probe and said[1:] != self._said[1:]:
            from lighting.lab.probe_text import as_text

            print(as_text(probe), flush=True)
        self._said = said

    def _count_frame(self) -> None:
        if self._frames_left is None:
            return
        self._frames_left -= 1
        if self._frames_left:
            self.player.request_frame()  # even when paused, or the window would never close
        else:
            self.player.stop()
            self.window.quit()
