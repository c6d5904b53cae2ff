"""A built-in lesson, drawn at another program's size and moments."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lighting.host.scene import Scene
from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.replay import Replay
from lighting.tools.capture.snapshot import Frame
from lighting.tools.check.survey import main_view
from lighting.tools.check.view import Inspector
from lighting.tools.compare.comparison import Pair
from lighting.tools.vectors import Array

# A program that counts frames may count before or after it draws, and once more when it starts.
_HEAD_STARTS = (0, 1, 2, -1, -2)
# In the numbers of an object-to-clip matrix. One frame's turn changes them by about 0.015.
_SAME_POSE = 1e-3


class Article:
    def __init__(self, runner: Runner, replay: Replay, is_for_page: bool = False) -> None:
        self._runner = runner
        self._inspector = Inspector(replay)
        self._is_for_page = is_for_page

    def pair(self, theirs: Frame, scenes: Sequence[Scene]) -> Pair:
        """With our frame that has their pose, or else with the first scene at their own time."""
        pair = self.pair_at(theirs, scenes[0], theirs.seconds)
        if pair.matches or (their_pose := self._pose(theirs)) is None:
            return pair
        clocks = (theirs.seconds, *theirs.other_seconds)
        moments = [clock + start / FRAMES_A_SECOND for start in _HEAD_STARTS for clock in clocks]
        for scene in scenes:
            self._runner.change(replace(scene, size=theirs.size))
            for seconds in dict.fromkeys(max(moment, 0) for moment in moments):
                pose = self._pose(self._runner.draw(seconds))
                if pose is not None and np.allclose(pose, their_pose, rtol=0, atol=_SAME_POSE):
                    return self.pair_at(theirs, scene, seconds)
        return pair

    def pair_at(self, theirs: Frame, scene: Scene, seconds: float) -> Pair:
        self._runner.change(replace(scene, size=theirs.size))
        return Pair.of(theirs, self._runner.take(seconds), theirs.label, self._is_for_page)

    def _pose(self, frame: Frame) -> Array | None:
        """Object to clip space, without the row for depth, which changes no pixel's place."""
        with np.errstate(all="ignore"):  # their numbers may not be finite
            view = main_view(self._inspector, frame)
        return view.pose.object_to_clip[[0, 1, 3]] if view else None
