"""Breaks into a lesson's endless loop, so that the window outlives the save that made it."""

import ctypes
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import time  # the real one, whatever the lesson gets

_LOOK_SECONDS = 1


class Overdue(BaseException):
    """Not an Exception, which the loop might catch."""


class Watchdog:
    def __init__(self, patience_seconds: float | None) -> None:
        self._patience_seconds = patience_seconds
        self._started = 0.0

    def note_progress(self) -> None:
        self._started = time()

    @contextmanager
    def watching(self, files: Iterable[Path]) -> Iterator[None]:
        """Raises Overdue in this thread when patience runs out, or sooner if a file is saved."""
        patience_seconds = self._patience_seconds
        if patience_seconds is None:
            yield
            return
        is_done = threading.Event()
        thread = ctypes.c_ulong(threading.get_ident())

        def watch() -> None:
            while not is_done.wait(_LOOK_SECONDS):
                if time() > self._started + patience_seconds or self._is_saved(files):
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Overdue))

        self.note_progress()
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            is_done.set()

    def _is_saved(self, files: Iterable[Path]) -> bool:
        with suppress(OSError):
            return any(self._started < file.stat().st_mtime < time() for file in files)
        return False
