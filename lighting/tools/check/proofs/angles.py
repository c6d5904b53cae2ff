"""Degrees for radians, or the reverse. Only the article's own numbers can prove it."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lighting.tools.check.attempt import Attempt
from lighting.tools.check.truth import field_of_view, turn_angle
from lighting.tools.check.verdict import Cause, listed

_UNITS = {
    180 / math.pi: "in degrees where radians are expected",
    math.pi / 180: "in radians where degrees are expected",
}
_CONVERT = "convert it: pyglm and gl-matrix take radians, and cuon-matrix degrees"


def angle_units(attempt: Attempt) -> Iterator[Cause]:
    aim, draw, view = attempt.aim, attempt.draw, field_of_view(attempt.cameras[-1])
    if not aim:
        if view and not 5 < (degrees := math.degrees(view)) < 140:
            attempt.notes.append(f"Its field of view is {degrees:.0f}°. Are its units right?")
        return
    steps = [aim.angle(b.seconds) - aim.angle(a.seconds) for a, b in pairwise(attempt.frames)]
    turned = [turn_angle(list(pair)) for pair in pairwise(attempt.cameras)]
    for factor, words in _UNITS.items():
        if math.isclose(
            math.tan(view / 2), abs(math.tan(aim.field_of_view * factor / 2)), rel_tol=0.005
        ):
            names = attempt.matrices(attempt.roles.placers)
            lens = next((name for name in names if draw.uniforms[name][-1, :3].any()), "")
            text = f"the field of view of {math.degrees(aim.field_of_view):.0f}° is given {words}"
            yield Cause("angle-units", text, _CONVERT, draw.set_at.get(lens))
        meant = [abs(math.remainder(step * factor, math.tau)) for step in steps]
        moving = attempt.changing(attempt.roles.placers)
        if moving and len(steps) > 2 and np.allclose(turned, meant, 0.02, 0.003 * min(factor, 8)):
            text = f"the angle of the turn in {listed(moving)} is given {words}"
            yield Cause("angle-units", text, _CONVERT, draw.set_at.get(moving[0]))
