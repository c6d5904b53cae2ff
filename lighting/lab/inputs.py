"""GLFW's key and mouse events, sent on to the controls or to the panel."""

import math
from typing import TYPE_CHECKING

import glfw

from lighting.host.window import ON_WAYLAND, Window
from lighting.lab import keys
from lighting.lab.controls import Controls

if TYPE_CHECKING:
    from lighting.host.gui import Gui

_NAMED_KEYS = {
    glfw.KEY_SPACE: "Space",
    glfw.KEY_RIGHT: "Right",
    glfw.KEY_LEFT: "Left",
    glfw.KEY_ESCAPE: "Esc",
}
_DRAG_POINTS = 4  # any less is a click
_DEGREES_PER_POINT = 0.4


class Inputs:
    def __init__(self, window: Window, controls: Controls, gui: "Gui | None") -> None:
        self._window, self._controls, self._gui = window, controls, gui
        self._cursor = self._pressed_at = (0.0, 0.0)  # pixels
        self._cursor_known = False
        self._held: str | None = None  # "panel", "click" or "drag"
        self._was_on_panel = False
        glfw.set_key_callback(window.handle, self._on_key)
        glfw.set_cursor_pos_callback(window.handle, self._on_move)
        glfw.set_mouse_button_callback(window.handle, self._on_button)
        glfw.set_scroll_callback(window.handle, self._on_scroll)
        if ON_WAYLAND:
            glfw.set_cursor_enter_callback(window.handle, self._on_wayland_crossing)

    @property
    def _on_panel(self) -> bool:
        if self._held:
            return self._held == "panel"
        return self._cursor[0] >= self._controls.settings.picture_size[0]

    def _on_key(self, _: object, key: int, scancode: int, action: int, modifiers: int) -> None:
        if modifiers & glfw.MOD_CONTROL and key == glfw.KEY_C:
            self._window.quit()
        if action == glfw.RELEASE or modifiers & (glfw.MOD_CONTROL | glfw.MOD_ALT | glfw.MOD_SUPER):
            return
        # The letter on the keycap or, if the layout has none of ours there, the US layout's.
        name = _NAMED_KEYS.get(key) or (glfw.get_key_name(key, scancode) or "").upper()
        if not (name.isascii() and name.isalnum()) and 0 < key < 128:
            name = chr(key)
        keys.press(self._controls, name, bool(modifiers & glfw.MOD_SHIFT), action == glfw.REPEAT)

    def _on_wayland_crossing(self, _: object, _entered: int) -> None:
        self._cursor_known = False  # GLFW does not say where it came in, until it moves

    def _on_move(self, _: object, cursor_x: float, cursor_y: float) -> None:
        scale = self._window.pixels_per_point
        (last_x, last_y), (x, y) = self._cursor, self._window.to_pixels(cursor_x, cursor_y)
        self._cursor, self._cursor_known = (x, y), True
        if self._held == "click" and math.dist(self._pressed_at, (x, y)) > _DRAG_POINTS * scale:
            self._held = "drag"
            last_x, last_y = self._pressed_at
        if self._held == "drag":
            per_pixel = _DEGREES_PER_POINT / scale
            self._controls.orbit_by((last_x - x) * per_pixel, (y - last_y) * per_pixel)
        if self._gui and (self._on_panel or self._was_on_panel):
            self._gui.move((x - self._controls.settings.picture_size[0]) / scale, y / scale)
            self._controls.player.request_frame()
        self._was_on_panel = self._on_panel

    def _on_button(self, _: object, button: int, action: int, _modifiers: int) -> None:
        down = action == glfw.PRESS
        if button != glfw.MOUSE_BUTTON_LEFT or (down and not self._cursor_known):
            return
        if self._gui and self._on_panel:
            self._gui.press(down)
            self._controls.player.request_frame()
        if down:
            self._held, self._pressed_at = "panel" if self._on_panel else "click", self._cursor
            return
        if self._held == "click":
            self._controls.change(probe=tuple(max(int(axis), 0) for axis in self._pressed_at))
        self._held = None

    def _on_scroll(self, _: object, _across: float, notches: float) -> None:
        if self._gui and self._on_panel:
            self._gui.scroll(notches)
            self._controls.player.request_frame()
        else:
            self._controls.zoom_by(notches)
