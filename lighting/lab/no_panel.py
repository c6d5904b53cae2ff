"""Where slimgui cannot be installed, the title bar and the terminal stand in for the panel."""

from lighting.errors import say, warn
from lighting.host.window import Window
from lighting.lab import keys
from lighting.lab.controls import Controls


class TitleAndTerminal:
    def __init__(self, window: Window, controls: Controls) -> None:
        self._window, self._controls = window, controls
        self._status = ""
        self._pixel: tuple[int, int] | None = None
        warn(f"there is no panel without slimgui, but these keys work:\n{keys.as_text(controls)}")

    def update(self) -> None:
        player, probe = self._controls.player, self._controls.stage.probe
        error = self._controls.shader_error.partition("\n")[0]
        status = error or (f"{player.fps} FPS" if player.turning else "paused")
        if status != self._status:
            self._window.set_status(status)
        if probe and probe.pixel != self._pixel:
            from lighting.lab.probe_text import as_text

            say(as_text(probe))
        self._status, self._pixel = status, probe.pixel if probe else None
