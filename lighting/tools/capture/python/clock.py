"""The time that a hosted program reads, whichever clock it asks."""

import datetime
import threading
import time
from typing import Any

from lighting.tools.capture.python.spies import StandIns

EPOCH = 1_742_112_828  # a whole number of both lessons' cycles, for those who use the time as it is
_NUDGE_SECONDS = 1e-6  # no two readings are equal, lest a program divide by their difference
_SPIN_READS = 50  # in one frame: any more, and the program is waiting for time to pass
_SPIN_SECONDS = 1e-3
_real_sleep = time.sleep


class Clock:
    """It stands still within a frame, unless the program sleeps or spins on it."""

    def __init__(self) -> None:
        self.seconds = self.frame_start = 0.0
        self._reads = 0

    def read(self) -> float:
        self._reads += 1
        self.seconds += _SPIN_SECONDS if self._reads > _SPIN_READS else _NUDGE_SECONDS
        return self.seconds

    def sleep(self, seconds: float) -> None:
        if threading.current_thread() is threading.main_thread():
            self.seconds += max(seconds, 0)
        else:  # or a thread in the background would race, and take the clock with it
            _real_sleep(seconds)

    def start_frame(self, seconds: float) -> None:
        if seconds != self.frame_start or self.seconds > seconds + _SPIN_SECONDS:
            self.seconds = self.frame_start = seconds
        self._reads = 0

    def stand_ins(self) -> StandIns:
        class SteppedDatetime(datetime.datetime):
            @classmethod
            def now(cls, tz: Any = None) -> Any:
                return cls.fromtimestamp(time.time(), tz)

        functions: dict[str, Any] = {"sleep": self.sleep}
        starts = {"time": EPOCH, "perf_counter": 0, "monotonic": 0, "process_time": 0}
        for name, start in starts.items():
            functions[name] = lambda start=start: start + self.read()
            functions[f"{name}_ns"] = lambda start=start: round((start + self.read()) * 1e9)
        return {time: functions, datetime: {"datetime": SteppedDatetime}}
