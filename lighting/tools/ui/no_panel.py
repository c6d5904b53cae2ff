"""Where slimgui cannot be had, the title bar and the terminal stand in for the panel."""

from lighting.tools.errors import say, warn
from lighting.tools.lab.probe_text import as_text
from lighting.tools.ui import keys
from lighting.tools.ui.controls import Controls
from lighting.tools.ui.screen import Screen


class TitleAndTerminal:
    def __init__(self, screen: Screen, controls: Controls, why: str) -> None:
        self._screen, self._controls = screen, controls
        self._title = ""
        self._pixel: tuple[int, int] | None = None
        warn(f"there is no panel, as {why}.\nClick a pixel to probe it. These keys work:")
        warn(keys.as_text(controls), named=False)

    def update(self) -> None:
        player, probe = self._controls.player, self._controls.stage.probe
        error = self._controls.error.partition("\n")[0]
        status = error or (f"{player.fps} FPS" if player.turning else "paused")
        if (title := f"{self._screen.title} - {status}") != self._title:
            self._screen.set_title(title)
        if probe and probe.pixel != self._pixel:
            say(as_text(probe))
        self._title, self._pixel = title, probe.pixel if probe else None
