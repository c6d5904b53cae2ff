"""Pairs another program's frame with a built-in lesson's, of the same size and moment."""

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


def pair_by_time(theirs: Frame, article: Runner, scene: Scene) -> Pair:
    article.change(replace(scene, size=theirs.size))
    return Pair.of(theirs, article.take(theirs.seconds))


def pair_by_pose(theirs: Frame, article: Runner, scenes: list[Scene], replay: Replay) -> Pair:
    """With the frame that has their pose, or else by time in the first scene."""
    pair, inspector = pair_by_time(theirs, article, scenes[0]), Inspector(replay)
    if pair.matches or (their_pose := _pose(theirs, inspector)) is None:
        return pair
    clocks = (theirs.seconds, *theirs.other_seconds)
    moments = [clock + start / FRAMES_A_SECOND for start in _HEAD_STARTS for clock in clocks]
    for scene in scenes:
        article.change(replace(scene, size=theirs.size))
        for seconds in dict.fromkeys(max(moment, 0) for moment in moments):
            pose = _pose(article.draw(seconds), inspector)
            if pose is not None and np.allclose(pose, their_pose, rtol=0, atol=_SAME_POSE):
                return Pair.of(theirs, article.take(seconds))
    return pair


def _pose(frame: Frame, inspector: Inspector) -> Array | None:
    """Object to clip space, without the row for depth, which changes no pixel's place."""
    with np.errstate(all="ignore"):  # their numbers may not be finite
        view = main_view(inspector, frame)
    return view.pose.object_to_clip[[0, 1, 3]] if view else None
