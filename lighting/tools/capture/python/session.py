"""Steps a script's own loop: which frames are read, what time it is in each, and when to stop."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import OpenGL

from lighting.tools.capture import FRAME_NUMBERS, FRAMES_A_SECOND
from lighting.tools.capture.python import readback
from lighting.tools.capture.python.clock import Clock
from lighting.tools.capture.python.spies import ALL_MODULES, Spies
from lighting.tools.capture.python.watcher import Watcher
from lighting.tools.capture.snapshot import Frame, Snapshot
from lighting.tools.gpu.framebuffer import Size

# Work is this thread's CPU time, so that a busy machine gets the same frames as an idle one.
_SLOW_SECONDS = 0.25  # of work on the way to a frame; past it, the next one is read instead
_ENOUGH_SECONDS = 1  # of work since the first frame; past it, two frames will do
_IDLE_POLLS = 600  # with no swap between them
_UNSHOWN_FRAMES = 10  # rounds of drawing and polling, with no swap between them
_POLLS_A_FRAME = 3  # with more, it waits for its next frame or for a key
_POLL_SECONDS = 0.004
_CALLS_TO_CLOSE = 100  # swaps and polls, in which a program can notice that its window has closed


class Window(NamedTuple):
    size: Callable[[], Size]  # in pixels
    is_double_buffered: bool


class Session:
    def __init__(self, texts: Callable[[], dict[str, str]], on_done: Callable[[], None]) -> None:
        self.clock = Clock()
        self.watcher = Watcher(texts, forgives=lambda _: not OpenGL.ERROR_CHECKING)
        handlers = [*self.watcher.handlers(), (r"gl\w+", self.watcher.refusals.on_call)]
        self.spies = Spies(handlers, ALL_MODULES)
        self.window: Window | None = None
        self.has_had_window = False
        self.is_closing = False  # the toolkit then tells the program that its window has closed
        self._on_done = on_done
        self._frames: list[Frame] = []
        self._never_swaps = False
        self._number = 0  # of the frame, counted from the first that draws
        self._blank_frames = self._polls = self._unshown = self._calls_since_closing = 0
        self._draw_calls_at_poll = self._draw_calls_at_swap = 0
        self._work_at_first = self._work_at_last = self._work_at_swap = 0.0

    def snapshot(self) -> Snapshot:
        refusals = self.watcher.refusals
        return Snapshot(
            list(self._frames),
            refusals=list(refusals.found),
            not_found=dict(refusals.not_found),
            never_swaps=self._never_swaps,
        )

    def open(self, window: Window) -> None:
        self.window = window
        self.has_had_window = True

    def close(self) -> None:
        """Call while the context is still there. What is drawn and not yet shown counts too."""
        if self._has_drawn and not (self.watcher.skips or self.is_closing):
            self._take_frame()
        self.window = None

    def on_swap(self) -> None:
        if self.is_closing:
            self._insist()
            return
        if not self.watcher.skips:
            self._take_frame()
        self._polls = self._unshown = 0
        self._draw_calls_at_poll = self._draw_calls_at_swap = self.watcher.draw_calls
        self._advance()
        self.watcher.begin_frame()
        self.watcher.geometry.buffers_may_have_changed()

    def on_poll(self) -> None:
        if self.is_closing:
            self._insist()
            return
        if self.window and not self.window.is_double_buffered and self._has_drawn:
            self.on_swap()
            return
        self._polls += 1
        if self._polls > _POLLS_A_FRAME:
            self.clock.sleep(_POLL_SECONDS)
        if self.watcher.draw_calls > self._draw_calls_at_poll:
            self._unshown += 1
        self._draw_calls_at_poll = self.watcher.draw_calls
        draws = self.watcher.frame(0, (0, 0)).draws if self._unshown else []
        is_for_window = any(not draw.is_offscreen for draw in draws)
        if self._polls > _IDLE_POLLS or (is_for_window and self._unshown > _UNSHOWN_FRAMES):
            self._never_swaps = is_for_window and not self._number
            self._finish()

    @property
    def _has_drawn(self) -> bool:
        return self.watcher.draw_calls > self._draw_calls_at_swap

    def _take_frame(self) -> None:
        if not self.window:
            return
        frames = self._frames
        with self.spies.paused(), self.watcher.reading():
            frame = self.watcher.frame(self.clock.seconds, self.window.size())
            frame = replace(frame, pixels=readback.window_pixels(frame.size))
            frame.label = str(self._blank_frames + self._number)  # script.py words it
            if not self._number:
                frames.clear()  # those before had nothing in them
            if frame.draws or not frames:
                frames.append(frame)
        self._draw_calls_at_swap = self.watcher.draw_calls
        self._work_at_last = time.thread_time()
        if not self._number:
            self._work_at_first = self._work_at_last

    def _advance(self) -> None:
        """Chooses the next frame's time, and whether to read it."""
        frames, work = self._frames, time.thread_time()
        is_first = not (self._number or self._blank_frames)  # whose work includes the loading
        is_slow = work - self._work_at_swap > _SLOW_SECONDS and not is_first
        self._work_at_swap = work
        if frames and frames[0].draws:
            self._number += 1
            is_enough = len(frames) > 1 and work - self._work_at_first > _ENOUGH_SECONDS
            is_over = is_enough or len(frames) == len(FRAME_NUMBERS)
        else:  # it may show a logo first, or never draw with shaders of its own
            self._blank_frames += 1
            is_over = self._blank_frames > FRAME_NUMBERS[1] and any(one.unread for one in frames)
        if is_over or max(self._number, self._blank_frames) > FRAME_NUMBERS[-1]:
            self._finish()
            return
        is_due = self._number in FRAME_NUMBERS or work - self._work_at_last > _SLOW_SECONDS
        self.watcher.skips = not is_due
        # No longer a step than this machine would give it: a game may fall through its floor.
        step_seconds = _SLOW_SECONDS if is_slow else 1 / FRAMES_A_SECOND
        self.clock.start_frame(max(self.clock.frame_start + step_seconds, self.clock.seconds))

    def _finish(self) -> None:
        self.close()
        self.stop()
        self._on_done()

    def stop(self) -> None:
        self.is_closing = self.watcher.skips = True

    def _insist(self) -> None:
        self._calls_since_closing += 1
        if self._calls_since_closing > _CALLS_TO_CLOSE:
            raise SystemExit  # its `finally` blocks run, and its files are flushed
