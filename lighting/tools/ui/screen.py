"""The lab's window: its size, its scale, and how much of it the panel takes."""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
lazy import ctypes
lazy import socket

import glfw

from lighting.host.window import ON_WAYLAND, NoWindowError, open_window
from lighting.tools.gpu.framebuffer import Size

PANEL_POINTS = 380
_TITLE_BAR_POINTS = 32
_ORDINARY = (950, 600)  # points; on a larger screen that the window fills, text grows


@contextmanager
def open_screen(canvases: Size, has_panel: bool) -> Iterator[Screen]:
    """It stays hidden until it is shown, so that bad input flashes no window."""
    if ON_WAYLAND and glfw.get_version() == (3, 4, 0) and _wayland_lacks_seat():
        raise NoWindowError("GLFW needs a Wayland compositor with a keyboard or a mouse")
    leave_keys_alone()
    hints = {glfw.VISIBLE: 0, glfw.DEPTH_BITS: 0, glfw.STENCIL_BITS: 0}  # each canvas has its own
    size = canvases[0] + (PANEL_POINTS if has_panel else 0), canvases[1]
    with open_window("lighting", size, hints) as window:
        yield Screen(window, size, has_panel)


def leave_keys_alone() -> None:
    """On Windows, a Chinese input method would swallow every letter."""
    if sys.platform == "win32":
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
        self.scale: float = glfw.get_window_content_scale(self.window)[0] or 1
        if self._fills_monitor():
            growth = min(self.size_pixels[0] / _ORDINARY[0], self.size_pixels[1] / _ORDINARY[1])
            self.scale = max(int(growth * 4) / 4, self.scale)
        self.panel_pixels = round(PANEL_POINTS * self.scale) if self.shows_panel else 0
        self._pixels_per_unit = self.size_pixels[0] / max(glfw.get_window_size(self.window)[0], 1)

    def to_pixels(self, cursor_x: float, cursor_y: float) -> tuple[float, float]:
        """The cursor comes in points on macOS and Wayland, and in pixels elsewhere."""
        return cursor_x * self._pixels_per_unit, cursor_y * self._pixels_per_unit

    def fit_canvases(self, width_pixels: int) -> None:
        """Make that much room beside the panel, as far as the desktop allows."""
        if self._fills_monitor():
            return
        width = round((width_pixels + self.panel_pixels) / self._pixels_per_unit)
        _, height = glfw.get_window_size(self.window)
        if monitor := self._monitor():
            left, _, room_x, room_y = glfw.get_monitor_workarea(monitor)
            width = min(width, room_x)
            height = min(height, room_y - round(_TITLE_BAR_POINTS * self._units_per_point))
            x, y = (left, 0) if ON_WAYLAND else glfw.get_window_pos(self.window)
            if x + width > left + room_x:
                glfw.set_window_pos(self.window, left + room_x - width, y)
        glfw.set_window_size(self.window, width, height)
        self.measure()

    def press(self, key: str) -> None:
        if key == "H":
            self.shows_panel = self._has_panel and not self.shows_panel
            self.measure()
        elif key in ("F11", "Esc") and self._windowed:
            no_monitor: Any = None
            place, self._windowed = self._windowed, None
            glfw.set_window_monitor(self.window, no_monitor, *place, glfw.DONT_CARE)
        elif key == "Esc":
            self.quit()
        elif key == "F11" and (monitor := self._monitor()):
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

    def _fills_monitor(self) -> bool:
        return bool(self._windowed or glfw.get_window_attrib(self.window, glfw.MAXIMIZED))

    def _monitor(self) -> Any:
        """The one that the window's middle is on."""
        x, y = glfw.get_window_pos(self.window)
        width, height = glfw.get_window_size(self.window)
        for monitor in glfw.get_monitors():
            left, top, room_x, room_y = glfw.get_monitor_workarea(monitor)
            if 0 <= x + width / 2 - left < room_x and 0 <= y + height / 2 - top < room_y:
                return monitor
        return glfw.get_primary_monitor()


def _wayland_lacks_seat() -> bool:
    """Whether it offers no keyboard or pointer at all, as a headless one does. GLFW would crash."""
    path = Path(os.getenv("XDG_RUNTIME_DIR", ""), os.getenv("WAYLAND_DISPLAY", "wayland-0"))
    # Each message: the object, its length and opcode, and here the id for the reply.
    list_globals = struct.pack("3I", 1, 12 << 16 | 1, 2)
    say_when_done = struct.pack("3I", 1, 12 << 16 | 0, 3)
    done, replies = struct.pack("2I", 3, 12 << 16 | 0), b""
    try:
        with socket.socket(socket.AF_UNIX) as compositor:
            compositor.settimeout(2)
            compositor.connect(str(path))
            compositor.sendall(list_globals + say_when_done)
            while done not in replies and (more := compositor.recv(4096)):
                replies += more
    except OSError:
        return False  # GLFW will say what is wrong
    return b"wl_seat\0" not in replies
