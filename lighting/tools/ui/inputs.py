"""GLFW's key and mouse events, sent on to the controls or to the panel."""

import math
from typing import Any

import glfw
import numpy as np

from lighting.host.window import ON_WAYLAND
from lighting.tools.lab.scenes import BULB_RADIUS, Camera
from lighting.tools.ui.controls import KEYS, Controls
from lighting.tools.ui.screen import Screen

_NAMED_KEYS = {
    glfw.KEY_SPACE: "Space",
    glfw.KEY_RIGHT: "Right",
    glfw.KEY_LEFT: "Left",
    glfw.KEY_ESCAPE: "Esc",
    glfw.KEY_TAB: "Tab",
    glfw.KEY_F11: "F11",
}
_DRAG_POINTS = 4  # any less is a click
_DEGREES_PER_POINT = 0.4


class Inputs:
    def __init__(self, screen: Screen, controls: Controls, panel_io: Any) -> None:
        """`panel_io` is ImGui's, or None if there is no panel."""
        self._screen = screen
        self._controls = controls
        self._io = panel_io
        self._cursor = self._pressed_at = (0.0, 0.0)  # pixels
        self._cursor_known = False
        self._held: str | None = None  # "panel", "bulb", "click" or "drag"
        self._was_on_panel = False

    def press(self, key: str, shift: bool = False) -> None:
        self._screen.press(key)
        self._controls.press(key, shift)

    @property
    def _on_panel(self) -> bool:
        if self._held:
            return self._held == "panel"
        return self._cursor[0] >= self._controls.stage.picture_size[0]

    @property
    def _on_bulb(self) -> bool:
        scene = self._controls.scene
        if self._held or not (scene.has_bulb and "light" in self._controls.settings.show):
            return self._held == "bulb"
        camera = Camera(scene)
        bulb, in_view = camera.bulb_mark(np.array(scene.light, float))
        reach = BULB_RADIUS * camera.stroke_scale * (2.5 if in_view else 6)
        return math.dist(bulb[:2], (self._cursor[0] % scene.size[0], self._cursor[1])) < reach

    def on_key(self, key: int, scancode: int, action: int, modifiers: int) -> None:
        self._controls.pass_on(key, scancode, action, modifiers)
        if modifiers & glfw.MOD_CONTROL and key == glfw.KEY_C:
            self._screen.quit()
        if action == glfw.RELEASE or modifiers & (glfw.MOD_CONTROL | glfw.MOD_ALT | glfw.MOD_SUPER):
            return
        # The letter on the keycap or, if the layout has none of ours there, the US layout's.
        name = _NAMED_KEYS.get(key) or (glfw.get_key_name(key, scancode) or "").upper()
        if not (name.isascii() and name.isalnum()) and 0 < key < 128:
            name = chr(key)
        if action == glfw.PRESS or name not in KEYS or name in ("Right", "Left"):  # these repeat
            self.press(name, shift=bool(modifiers & glfw.MOD_SHIFT))

    def on_crossing(self, _entered: int) -> None:
        if ON_WAYLAND:  # where GLFW does not say where it came in, until it moves
            self._cursor_known = False

    def on_move(self, cursor_x: float, cursor_y: float) -> None:
        scale = self._screen.scale
        last_x, last_y = self._cursor
        self._cursor = x, y = self._screen.to_pixels(cursor_x, cursor_y)
        self._cursor_known = True
        if self._held == "click" and math.dist(self._pressed_at, (x, y)) > _DRAG_POINTS * scale:
            self._held = "drag"
            last_x, last_y = self._pressed_at
        if self._held in ("bulb", "drag"):
            turn = self._controls.carry_bulb if self._held == "bulb" else self._controls.orbit_by
            per_pixel = _DEGREES_PER_POINT / scale
            turn((last_x - x) * per_pixel, (y - last_y) * per_pixel)
        if self._io and (self._on_panel or self._was_on_panel):
            panel_x = x - self._controls.stage.picture_size[0]
            self._io.add_mouse_pos_event(panel_x / scale, y / scale)
            self._controls.changed = True
        self._was_on_panel = self._on_panel

    def on_button(self, button: int, action: int, _modifiers: int) -> None:
        down = action == glfw.PRESS
        if button != glfw.MOUSE_BUTTON_LEFT or (down and not self._cursor_known):
            return
        if self._io and self._on_panel:
            self._io.add_mouse_button_event(0, down)
            self._controls.changed = True
        if not down:
            if self._held == "click":
                x, y = (max(int(axis), 0) for axis in self._pressed_at)
                self._controls.probe_at((x, y))
            self._held = None
        elif self._on_panel:
            self._held = "panel"
        else:
            self._held, self._pressed_at = "bulb" if self._on_bulb else "click", self._cursor

    def on_scroll(self, _across: float, notches: float) -> None:
        notches = max(-20, min(notches, 20))
        if self._io and self._on_panel:
            self._io.add_mouse_wheel_event(0, notches)
            self._controls.changed = True
        elif self._on_bulb:
            self._controls.carry_bulb(0, 0, notches)
        else:
            self._controls.zoom_by(notches)
