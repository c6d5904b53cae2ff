"""The animation's clock: turning, paused, or stepped a frame at a time."""

from collections.abc import Callable

from lighting.host.loop import AnimationLoop

FRAME_SECONDS = 1 / 60
_FPS_WINDOW_MS = 1000


class Player:
    def __init__(
        self, loop: AnimationLoop, draw: Callable[[], None], seconds: float, turning: bool
    ) -> None:
        self.seconds = seconds
        self.fps = 0
        self._loop, self._draw = loop, draw
        self._request: int | None = None
        self.set_turning(turning)

    def set_turning(self, turning: bool) -> None:
        self.turning = turning
        self._last_ms: float | None = None  # forgotten, so that the pause is not caught up on
        self.request_frame()

    def step(self, frames: int) -> None:
        self.set_turning(False)
        self.seconds += frames * FRAME_SECONDS

    def request_frame(self) -> None:
        if self._request is None:
            self._request = self._loop.request_animation_frame(self._on_frame)

    def stop(self) -> None:
        if self._request is not None:
            self._loop.cancel_animation_frame(self._request)
            self._request = None

    def _on_frame(self, timestamp_ms: float) -> None:
        self._request = None
        if self.turning:
            self._advance(timestamp_ms)
            self.request_frame()
        self._draw()

    def _advance(self, now_ms: float) -> None:
        if self._last_ms is None:
            self._counted, self._counting_since_ms = 0, now_ms
        else:
            self.seconds += (now_ms - self._last_ms) / 1000
            self._counted += 1
        self._last_ms = now_ms
        elapsed_ms = now_ms - self._counting_since_ms
        if elapsed_ms >= (_FPS_WINDOW_MS if self.fps else _FPS_WINDOW_MS / 4):
            self.fps = max(round(self._counted * 1000 / elapsed_ms), 1)
            self._counted, self._counting_since_ms = 0, now_ms
