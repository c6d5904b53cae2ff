"""requestAnimationFrame, with the browser's meaning and a clock that its owner steps."""

from collections.abc import Callable
from itertools import count


class AnimationLoop:
    def __init__(self) -> None:
        self._callbacks: dict[int, Callable[[float], None]] = {}
        self._ids = count(1)

    @property
    def idle(self) -> bool:
        return not self._callbacks

    def request_animation_frame(self, callback: Callable[[float], None]) -> int:
        """Call back once, in the next frame, with that frame's time in milliseconds."""
        request_id = next(self._ids)
        self._callbacks[request_id] = callback
        return request_id

    def cancel_animation_frame(self, request_id: int) -> None:
        self._callbacks.pop(request_id, None)

    def step(self, timestamp_ms: float) -> None:
        """Run one frame. What its callbacks request waits for the next."""
        for request_id in list(self._callbacks):
            if callback := self._callbacks.pop(request_id, None):
                callback(timestamp_ms)
