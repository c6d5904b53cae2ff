"""Steps a script's own loop: which frames are read, what time it is in each, and when to stop."""

from collections.abc import Callable
from dataclasses import replace
from time import thread_time

import OpenGL

from lighting.tools.capture import FRAME_NUMBERS, FRAMES_A_SECOND
from lighting.tools.capture.python.clock import Clock
from lighting.tools.capture.python.readback import window_pixels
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


class Session:
    def __init__(self, texts: Callable[[], dict[str, str]], on_done: Callable[[], None]) -> None:
        self.clock = Clock()
        self.watcher = Watcher(texts, forgives=lambda _: not OpenGL.ERROR_CHECKING)
        handlers = [*self.watcher.handlers(), (r"gl\w+", self.watcher.refusals.on_call)]
        self.spies = Spies(handlers, ALL_MODULES)
        self.has_had_window = False
        self.is_closing = False  # the toolkit then tells the program that its window has closed
        self._on_done = on_done
        self._window_size: Callable[[], Size] | None = None
        self._frames: list[Frame] = []
        self._is_single_buffered = self._never_swaps = False
        self._number = 0  # of the frame, counted from the first that draws
        self._blank_frames = self._calls_since_closing = 0
        self._polls: list[int] = []  # since the last swap: how many draws there had been at each
        self._work_at_first = self._work_at_last = self._work_at_swap = 0.0

    def snapshot(self) -> Snapshot:
        snapshot = self.watcher.refusals.snapshot(self._frames)
        return replace(snapshot, never_swaps=self._never_swaps)

    def open(self, size: Callable[[], Size], is_double_buffered: bool) -> None:
        self._window_size = size
        self._is_single_buffered = not is_double_buffered
        self.has_had_window = True

    def close(self) -> None:
        """Call while the context is still there. What is drawn and not yet shown counts too."""
        if self.watcher.draw_calls:
            self._end_frame()
        self._window_size = None

    def stop(self) -> None:
        self.is_closing = self.watcher.skips = True

    def on_swap(self) -> None:
        if self.is_closing:
            self._calls_since_closing += 1
            if self._calls_since_closing > _CALLS_TO_CLOSE:
                raise SystemExit  # its `finally` blocks run, and its files are flushed
        else:
            self._end_frame()
            self._advance()

    def on_poll(self) -> None:
        if self.is_closing or (self._is_single_buffered and self.watcher.draw_calls):
            self.on_swap()
            return
        self._polls.append(self.watcher.draw_calls)
        if len(self._polls) > _POLLS_A_FRAME:
            self.clock.sleep(_POLL_SECONDS)
        is_for_window = any(not draw.is_offscreen for draw in self.watcher.frame.draws)
        is_unshown = is_for_window and len(set(self._polls)) > _UNSHOWN_FRAMES
        if is_unshown or len(self._polls) > _IDLE_POLLS:
            self._never_swaps = is_for_window and not self._number
            self._finish()

    def _end_frame(self) -> None:
        if self._window_size and not self.watcher.skips:
            self.spies.unwatched(self.watcher.guarded, self._keep_frame, self._window_size)
        self.watcher.begin_frame()
        self._polls = []

    def _keep_frame(self, size: Callable[[], Size]) -> None:
        frame = replace(self.watcher.frame, seconds=self.clock.seconds, size=size())
        frame.pixels = window_pixels(frame.size)
        frame.label = str(self._blank_frames + self._number)  # script.py words it
        self._work_at_last = thread_time()
        if not self._number:
            self._frames = [frame]  # those before had nothing in them
            self._work_at_first = self._work_at_last
        elif frame.draws:
            self._frames.append(frame)

    def _advance(self) -> None:
        """Chooses the next frame's time, and whether to read it."""
        frames, work = self._frames, thread_time()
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
