"""A page's event loop: requestAnimationFrame with the browser's meaning, and a change event."""

from collections.abc import Callable
from itertools import count


class Page:
    """Whoever hosts a lesson steps this: a plain window by the clock, and the tools by hand."""

    def __init__(self) -> None:
        self._callbacks: dict[int, Callable[[float], None]] = {}
        self._ids = count(1)
        self._listeners: list[Callable[[], None]] = []

    def request_animation_frame(self, callback: Callable[[float], None]) -> int:
        """Call back once, in the next frame, with that frame's time in milliseconds."""
        request_id = next(self._ids)
        self._callbacks[request_id] = callback
        return request_id

    def cancel_animation_frame(self, request_id: int) -> None:
        self._callbacks.pop(request_id, None)

    def on_change(self, listener: Callable[[], None]) -> None:
        """Call back whenever a control or a resize has changed the scene."""
        self._listeners.append(listener)

    @property
    def idle(self) -> bool:
        return not self._callbacks

    def step(self, milliseconds: float) -> None:
        """Run one frame. What its callbacks request waits for the next."""
        for request_id in list(self._callbacks):
            if callback := self._callbacks.pop(request_id, None):
                callback(milliseconds)

    def announce_change(self) -> None:
        for listener in self._listeners:
            listener()
