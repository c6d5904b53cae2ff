"""GLFW for a script that is being checked: no display, a canvas for a window, and our clock."""

import datetime
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import glfw

from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.gpu.framebuffer import Framebuffer
from lighting.tools.gpu.offscreen import offscreen_context

EPOCH = 1_742_112_828  # a whole number of both lessons' cycles, for those who use the time as it is


class Clock:
    """It stands still within a frame, unless a script sleeps or spins on it."""

    def __init__(self) -> None:
        self.seconds = self._frame_start = 0.0
        self._reads = 0

    def read(self) -> float:
        self._reads += 1
        self.seconds += 1e-3 if self._reads > 50 else 1e-7  # never equal, lest a script divide by 0
        return self.seconds

    def sleep(self, seconds: float) -> None:
        self.seconds += seconds

    def next_frame(self) -> None:
        self.seconds = self._frame_start = max(
            self.seconds, self._frame_start + 1 / FRAMES_A_SECOND
        )
        self._reads = 0

    def install(self) -> None:
        def stand_in(name: str, start: int) -> None:
            setattr(time, name, lambda: start + self.read())
            setattr(time, f"{name}_ns", lambda: round((start + self.read()) * 1e9))

        class SteppedDatetime(datetime.datetime):
            @classmethod
            def now(cls, tz: Any = None) -> Any:
                return cls.fromtimestamp(time.time(), tz)

        for name in "perf_counter", "monotonic", "process_time":
            stand_in(name, 0)
        stand_in("time", EPOCH)
        vars(time).update(sleep=self.sleep)
        vars(datetime).update(datetime=SteppedDatetime)


class SteppedGlfw:
    """GLFW's null platform does the rest: callbacks, keys, monitors and the window's size."""

    def __init__(self, on_swap: Callable[[], None], on_events: Callable[[], None]) -> None:
        self.clock = Clock()
        self.canvas: Framebuffer | None = None
        self._on_swap, self._on_events = on_swap, on_events
        self._hints: dict[int, int] = {}
        self._real: Any = type(
            "Real", (), {n: staticmethod(f) for n, f in vars(glfw).items() if callable(f)}
        )
        self._stack, self._window, self._zero = ExitStack(), None, 0.0

    def install(self) -> None:
        warnings.simplefilter("ignore", glfw.GLFWError)
        self.clock.install()
        idle = ("make_context_current", "swap_interval", "terminate", "destroy_window")
        events = ("poll_events", "wait_events", "wait_events_timeout")
        vars(glfw).update(
            dict.fromkeys(idle, lambda *_, **__: None),
            **dict.fromkeys(events, lambda *_, **__: self._on_events()),
            init=self._init,
            window_hint=self._hints.__setitem__,
            create_window=self._create_window,
            get_current_context=lambda: self._window,
            swap_buffers=lambda *_: self._on_swap(),
            get_time=lambda: self.clock.read() - self._zero,
            set_time=lambda seconds: setattr(self, "_zero", self.clock.seconds - seconds),
        )

    def _init(self) -> Any:
        self._real.init_hint(glfw.PLATFORM, glfw.PLATFORM_NULL)
        return self._real.init()

    def _create_window(self, width: int, height: int, title: str, *_: Any, **__: Any) -> Any:
        self._real.window_hint(glfw.CLIENT_API, glfw.NO_API)
        self._window = self._real.create_window(width, height, title, None, None)
        if self._window and not self.canvas:
            core = self._hints.get(glfw.OPENGL_PROFILE) == glfw.OPENGL_CORE_PROFILE
            self._stack.enter_context(offscreen_context(core))
            self.canvas = Framebuffer(depth=self._hints.get(glfw.DEPTH_BITS) != 0)
            self.canvas.resize((width, height))
            self.canvas.clear()
        return self._window
