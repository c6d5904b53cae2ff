"""The animation's clock: turning, paused, or stepped a frame at a time."""

from lighting.tools.capture import FRAMES_A_SECOND


class Player:
    def __init__(self, seconds: float, turning: bool) -> None:
        self.seconds = seconds
        self.fps = 0
        self._counted, self._counting_since = 0, 0.0
        self.set_turning(turning)

    def set_turning(self, turning: bool) -> None:
        self.turning = turning
        self._last: float | None = None  # forgotten, so that the pause is not caught up on

    def toggle(self) -> None:
        self.set_turning(not self.turning)

    def step(self, frames: int) -> None:
        self.set_turning(False)
        self.seconds += frames / FRAMES_A_SECOND

    def advance(self, now: float) -> None:
        if not self.turning:
            return
        if self._last is None:
            self._counted, self._counting_since = 0, now
        else:
            self.seconds += now - self._last
            self._counted += 1
        self._last = now
        elapsed = now - self._counting_since
        if elapsed >= (1 if self.fps else 0.25):
            self.fps = max(round(self._counted / elapsed), 1)
            self._counted, self._counting_since = 0, now
