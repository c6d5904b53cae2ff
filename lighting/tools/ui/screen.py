"""The lab's window: its size, its scale, and how much of it the panel takes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import glfw

from lighting.host.window import ON_WAYLAND, NoWindowError, open_window
from lighting.tools.gpu.framebuffer import Size

PANEL_POINTS = 380
_TITLE_BAR_POINTS = 32
_ORDINARY = (950, 600)  # points; in a larger window, text grows


@contextmanager
def open_screen(canvases: Size, has_panel: bool) -> Iterator["Screen"]:
    """It stays hidden until it is shown, so that bad input flashes no window."""
    if ON_WAYLAND and glfw.get_version() == (3, 4, 0):
        from lighting.tools.ui.wayland import lacks_seat

        if lacks_seat():
            raise NoWindowError("GLFW needs a Wayland compositor with a keyboard or a mouse")
    leave_keys_alone()
    hints = {glfw.VISIBLE: 0, glfw.DEPTH_BITS: 0, glfw.STENCIL_BITS: 0}  # each canvas has its own
    size = _with_panel(canvases, has_panel)
    with open_window("lighting", size, hints) as window:
        yield Screen(window, size, has_panel)


def leave_keys_alone() -> None:
    """On Windows, a Chinese input method would swallow every letter."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.imm32.ImmDisableIME(0)


class Screen:
    """Sizes are in points, like CSS pixels, unless their name says pixels."""

    def __init__(self, window: Any, size: Size, has_panel: bool) -> None:
        self.window = window
        self.shows_panel = self._has_panel = has_panel
        self._title = ""
        self._units_per_point = glfw.get_window_size(window)[0] / size[0]  # GLFW's own units
        self._windowed: tuple[int, int, int, int] | None = None  # place and size, while full screen
        self.measure()

    def measure(self) -> None:
        self.size_pixels: Size = glfw.get_framebuffer_size(self.window)
        per_point = glfw.get_window_content_scale(self.window)[0] or 1
        self.scale: float = per_point * _growth([side / per_point for side in self.size_pixels])
        self.panel_pixels = round(PANEL_POINTS * self.scale) if self.shows_panel else 0
        self._pixels_per_unit = self.size_pixels[0] / max(glfw.get_window_size(self.window)[0], 1)

    def to_pixels(self, cursor_x: float, cursor_y: float) -> tuple[float, float]:
        """The cursor comes in points on macOS and Wayland, and in pixels elsewhere."""
        return cursor_x * self._pixels_per_unit, cursor_y * self._pixels_per_unit

    def fit_canvases(self, width_pixels: int) -> None:
        """Make that much room beside the panel, as far as the desktop allows."""
        if self._windowed or glfw.get_window_attrib(self.window, glfw.MAXIMIZED):
            return
        per_point = self._pixels_per_unit * self._units_per_point
        canvases = round(width_pixels / per_point), round(self.size_pixels[1] / per_point)
        points = _with_panel(canvases, self.shows_panel)
        width, height = (round(side * self._units_per_point) for side in points)
        if monitor := self._monitor():
            left, _, room_x, room_y = glfw.get_monitor_workarea(monitor)
            width = min(width, room_x)
            height = min(height, room_y - round(_TITLE_BAR_POINTS * self._units_per_point))
            x, y = (left, 0) if ON_WAYLAND else glfw.get_window_pos(self.window)
            if x + width > left + room_x:
                glfw.set_window_pos(self.window, left + room_x - width, y)
        glfw.set_window_size(self.window, width, height)
        self.measure()

    def toggle_panel(self) -> None:
        self.shows_panel = self._has_panel and not self.shows_panel
        self.measure()

    def escape(self) -> None:
        if self._windowed:
            self.toggle_full_screen()
        else:
            self.quit()

    def toggle_full_screen(self) -> None:
        if self._windowed:
            no_monitor: Any = None
            glfw.set_window_monitor(self.window, no_monitor, *self._windowed, glfw.DONT_CARE)
            self._windowed = None
        elif monitor := self._monitor():
            self._windowed = (*glfw.get_window_pos(self.window), *glfw.get_window_size(self.window))
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_attrib(self.window, glfw.AUTO_ICONIFY, False)  # stay on the projector
            glfw.set_window_monitor(self.window, monitor, 0, 0, *mode.size, mode.refresh_rate)

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            glfw.set_window_title(self.window, title.encode(errors="replace").decode())

    def quit(self) -> None:
        """Safe in a callback, where destroying the window would crash."""
        glfw.set_window_should_close(self.window, True)

    def _monitor(self) -> Any:
        """The one that the window's middle is on."""
        x, y = glfw.get_window_pos(self.window)
        width, height = glfw.get_window_size(self.window)
        for monitor in glfw.get_monitors():
            left, top, room_x, room_y = glfw.get_monitor_workarea(monitor)
            if 0 <= x + width / 2 - left < room_x and 0 <= y + height / 2 - top < room_y:
                return monitor
        return glfw.get_primary_monitor()


def _growth(size: list[float] | Size) -> float:
    ratio = min(side / ordinary for side, ordinary in zip(size, _ORDINARY, strict=True))
    return max(int(ratio * 4) / 4, 1)


def _with_panel(canvases: Size, has_panel: bool) -> Size:
    if not has_panel:
        return canvases
    width, height = canvases
    growth = 1.0
    for _ in range(8):  # the panel widens the window, which may make it grow again
        growth = _growth((width + round(PANEL_POINTS * growth), height))
    return width + round(PANEL_POINTS * growth), height
