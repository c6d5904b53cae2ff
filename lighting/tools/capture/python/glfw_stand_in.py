"""glfw's time and keys, as a hosted program meets them: our clock, and the keys that we pass on."""

from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from lighting.tools.capture.python.clock import Clock

_RELEASE, _PRESS = 0, 1


class GlfwStandIn:
    def __init__(self, clock: Clock) -> None:
        self.hears_keys = False  # whether the program has asked for any
        self._clock = clock
        self._zero_seconds = 0.0
        self._keys_down: set[int] = set()
        self._key_callback: Callable[..., None] | None = None
        self._window: Any = None

    def functions(self) -> dict[str, Any]:
        return {
            "get_time": lambda: self._clock.read() - self._zero_seconds,
            "set_time": self._set_time,
            "get_timer_value": lambda: round(self._clock.read() * 1e9),
            "get_timer_frequency": lambda: 10**9,
            "get_key": self._get_key,
            "set_key_callback": self._set_key_callback,
        }

    def press(self, key: int, scancode: int, action: int, mods: int) -> None:
        if action == _RELEASE:
            self._keys_down.discard(key)
        else:
            self._keys_down.add(key)
        if self._key_callback:
            self._key_callback(self._window, key, scancode, action, mods)

    def _set_time(self, time: float) -> None:
        self._zero_seconds = self._clock.seconds - time

    def _get_key(self, window: Any, key: int) -> int:
        self.hears_keys = True
        return _PRESS if key in self._keys_down else _RELEASE

    def _set_key_callback(self, window: Any, cbfun: Callable[..., None] | None) -> Any:
        previous = self._key_callback
        self.hears_keys = True
        self._window = window
        self._key_callback = cbfun
        return previous


def canvas_for_window(glfw: ModuleType, size: Callable[[], tuple[int, int]]) -> dict[str, Any]:
    """A lesson has a canvas and no window, so what it does to its window has no effect."""
    on_a_window = [
        name
        for name, function in vars(glfw).items()
        if isinstance(function, FunctionType) and function.__code__.co_varnames[:1] == ("window",)
    ]
    return dict.fromkeys([*on_a_window, "poll_events", "swap_interval"], lambda *_, **__: 0) | {
        "get_current_context": lambda: "the canvas",
        "get_window_size": lambda window: size(),
        "get_framebuffer_size": lambda window: size(),
        "get_window_content_scale": lambda window: (1.0, 1.0),
        "get_window_pos": lambda window: (0, 0),
        "get_cursor_pos": lambda window: (0.0, 0.0),
    }
