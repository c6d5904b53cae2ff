"""Mistakes in which faces show, proved by drawing again with the nearest in front."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lighting.tools.capture.replay import present
from lighting.tools.capture.snapshot import GEQUAL, GREATER, LEQUAL, LESS, Draw
from lighting.tools.check.attempt import Attempt, Unchecked
from lighting.tools.check.solid import is_closed
from lighting.tools.check.truth import is_perspective
from lighting.tools.check.verdict import Cause
from lighting.tools.glsl.notes import PICK
from lighting.tools.vectors import Array


def depth(attempt: Attempt) -> Iterator[Cause]:
    draw, camera = attempt.draw, attempt.cameras[-1]
    z, w = camera[2:]
    if is_perspective(camera) and np.linalg.matrix_rank([z, w], 1e-6 * abs(w).max()) < 2:
        if draw.culled:
            raise Unchecked("every point gets the same depth")
        help = "give the projection a near plane above 0"
        yield Cause("depth", "every point gets the same depth", help, draw.place)
        raise Unchecked

    nearer_is_more = draw.depth_cleared_to == 0
    if is_perspective(camera):
        nearer_is_more = z[3] - z[:3] @ w[:3] / (w[:3] @ w[:3]) * w[3] > 0

    def mended(one: Draw) -> Draw:
        tested = replace(one, depth_test=True, depth_writes=True, has_depth_buffer=True)
        function, cleared = (GREATER, 0) if nearer_is_more else (LESS, 1)
        return replace(tested, depth_function=function, depth_cleared_to=cleared)

    right = list(map(mended, attempt.draws))
    is_on = draw.depth_test and draw.has_depth_buffer and draw.depth_writes
    is_usual = (draw.depth_function, draw.depth_cleared_to, nearer_is_more) == (LESS, 1, False)
    if is_on and is_usual:
        return
    if is_on and draw.depth_cleared_to is None:
        depths = np.array([attempt.at_pixels(one, [PICK])[0, ..., 1] for one in right])
        if (np.diff(np.where(present(depths), depths, np.nan), axis=0) > 1e-6).any():
            text = "depth is never cleared, so each frame is hidden behind the ones before"
            help = "add GL_DEPTH_BUFFER_BIT to glClear; only a browser clears it for you"
            yield Cause("depth", text, help, draw.place)
    elif _differ(attempt.picks(attempt.draws), attempt.picks(right)):
        if draw.blends and not draw.depth_test:
            raise Unchecked("it blends with the depth test off, so far faces may be meant to show")
        text, help = _what_is_off(draw, bool(nearer_is_more))
        yield Cause(
            "depth", f"{text}, so the nearest faces are not those that show", help, draw.place
        )
    attempt.mend(mended)


def culling(attempt: Attempt) -> Iterator[Cause]:
    if attempt.draw.culled and is_closed(attempt.position, attempt.draw.elements):
        shown = attempt.picks(attempt.draws)
        if _differ(shown, attempt.picks([replace(draw, culled="") for draw in attempt.draws])):
            kind = "nothing-drawn" if (shown < 0).all() else "unexplained"
            help = "switch CULL_FACE off, or list each triangle anticlockwise as seen from outside"
            yield Cause(
                kind, "face culling removes faces that should show", help, attempt.draw.place
            )
            attempt.mend_fields(culled="")


def _what_is_off(draw: Draw, nearer_is_more: bool) -> tuple[str, str]:
    if not draw.depth_test:
        return "the depth test is off", "enable DEPTH_TEST"
    if not draw.has_depth_buffer:
        return "there is no depth buffer", "ask for one when you make the context"
    if not draw.depth_writes:
        return "depth is never written", "leave depthMask true"
    if draw.depth_function in ((LESS, LEQUAL) if nearer_is_more else (GREATER, GEQUAL)):
        return (
            "the depth test keeps what is farther",
            "leave depthFunc at LESS, and near before far",
        )
    return "the depth test is set up wrongly", "leave depthFunc at LESS and clearDepth at 1"


def _differ(picks: Array, others: Array) -> bool:
    return bool((picks != others).sum() > 0.03 * (np.maximum(picks, others) >= 0).sum())
