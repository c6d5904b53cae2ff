"""How an attempt differs from the article's scene, measured in GL at the same moments."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lighting.tools.capture.snapshot import Frame, Place
from lighting.tools.check import places
from lighting.tools.check.lights import COSINES
from lighting.tools.check.motion import object_light
from lighting.tools.check.pose import SAME_WAY, Pose, alike, is_rigid
from lighting.tools.check.verdict import Cause, cause_of, numbers_text
from lighting.tools.check.view import View
from lighting.tools.messages import differences as say
from lighting.tools.messages.mistakes import Mistake
from lighting.tools.vectors import Array, unit

_ONE_STEP = 1 / 255
_SAME_POSE = 2e-3  # in the numbers of an object-to-clip matrix; one frame's turn makes 0.015
_SAME_ANGLE = math.radians(0.2)
_SAME_TURN = math.radians(1.2)  # it may start two frames early or late
_WRONG_UNITS = (  # what the angle gets multiplied by, and the mistake for a view and for a turn
    (math.degrees(1), say.VIEW_IN_DEGREES, say.TURN_IN_DEGREES),
    (math.radians(1), say.VIEW_IN_RADIANS, say.TURN_IN_RADIANS),
)

Views = list[tuple[View, View]]  # theirs, and the article's at the same moment


def angle_units(views: Views) -> Iterator[Cause]:
    """These look like choices, unless the article's scene is the aim."""
    view = views[0][0]
    angle, its_angle = map(_field_of_view, views[0])
    # The article's first turn is small enough to be known whole.
    turns = ((turn, its_turn) for turn, its_turn in _turns(views) if its_turn > _SAME_ANGLE)
    turn, its_turn = next(turns, (math.nan, math.nan))
    for factor, of_view, of_turn in _WRONG_UNITS:
        if math.isclose(math.tan(angle / 2), abs(math.tan(its_angle * factor / 2)), rel_tol=0.005):
            yield cause_of(of_view, _matrix_line(view, 0), degrees=f"{math.degrees(its_angle):.0f}")
        if math.isclose(turn, abs(math.remainder(its_turn * factor, math.tau)), rel_tol=0.02):
            yield cause_of(of_turn, _matrix_line(view, -1))


def other_mistakes(views: Views) -> Iterator[Cause]:
    """So do these. The judge may take them for a light behind the object, or for a dim one."""
    for view, its_view in _lit(views)[-1:]:
        light = view.lights[0]
        is_reversed = np.allclose(_object_light(view), -_object_light(its_view), atol=SAME_WAY)
        if is_reversed and not light.is_bulb:
            yield cause_of(say.REVERSED, _light_line(view, its_view), way=light.names[1])
        ambient = _colour(its_view, 0)
        is_as_dim = np.allclose(_colour(view, 1), ambient, atol=_ONE_STEP)
        if is_as_dim and _colour(view, 0).max() <= _ONE_STEP < ambient.max():
            place = places.sum_line(view.draw, light.dot.in_vertex_shader)
            yield cause_of(say.MULTIPLIED, place, level=f"{ambient.max():.2g}")


def only_their_normals_turn(views: Views) -> bool:
    def turns(view: View) -> bool:
        return not alike(view.lights[0].normal_map[:, :3], np.eye(3))

    lit = _lit(views)
    return any(turns(view) for view, _ in lit) and not any(turns(its) for _, its in lit)


def in_the_picture(views: Views) -> Iterator[Cause]:
    """What differs, where neither is a mistake in itself."""
    frames = [view.frame for view in views[-1]]
    if not has_same_background(*frames):
        yield _versus(say.BACKGROUND, None, *map(_background, frames))
    lit = _lit(views)
    gaps = (abs(view.pose.object_to_view - its.pose.object_to_view).max() for view, its in views)
    if max(gaps) > _SAME_POSE:
        yield _camera(views)
    elif lit:
        yield from _light(*lit[0])
    if lit:
        yield from _terms(*lit[-1])


def has_same_background(frame: Frame, other: Frame) -> bool:
    return np.allclose(_background(frame), _background(other), atol=_ONE_STEP)


def _background(frame: Frame) -> Array:
    """As it shows over a white page."""
    return np.minimum(np.add(frame.background[:3], 1 - frame.background[3]), 1)


def _camera(views: Views) -> Cause:
    angle, its_angle = map(math.degrees, map(_field_of_view, views[0]))
    if abs(angle - its_angle) > math.degrees(_SAME_ANGLE):
        return cause_of(say.FIELD_OF_VIEW, None, value=angle, expected=its_angle)
    for (view, its_view), (later, its_later) in pairwise(views[1:]):  # the first may be mispaired
        step = _step(view, later)
        turn, its_turn = view.pose.turn_to(later.pose), its_view.pose.turn_to(its_later.pose)
        if is_rigid(step) and abs(turn - its_turn) > _SAME_TURN:
            degrees = {"value": math.degrees(turn), "expected": math.degrees(its_turn)}
            return cause_of(say.SPEED, None, **degrees)
        if not alike(step, _step(its_view, its_later)):
            return cause_of(say.OTHER_WAY, None)
    return cause_of(say.CAMERA, None)


def _light(view: View, its_view: View) -> Iterator[Cause]:
    is_bulb = view.lights[0].is_bulb
    light, its_light = _object_light(view), _object_light(its_view)
    if is_bulb != its_view.lights[0].is_bulb:
        yield cause_of(say.A_BULB if is_bulb else say.A_DIRECTION, None)
    elif not np.allclose(light, its_light, atol=SAME_WAY / 10):
        # In the article's own world, whichever space the attempt lights in.
        to_world = its_view.pose.tails[0][:3] if its_view.pose.has_model else np.eye(4)[:3]
        values = [to_world @ one if is_bulb else unit(to_world @ one) for one in (light, its_light)]
        yield _versus(say.BULB if is_bulb else say.DIRECTION, _light_line(view, its_view), *values)


def _terms(view: View, its_view: View) -> Iterator[Cause]:
    away, side, full = (_colour(view, cosine) for cosine in (-0.25, 0, 1))
    its_away, its_side, its_full = (_colour(its_view, cosine) for cosine in (-0.25, 0, 1))
    is_per_vertex = view.lights[0].dot.in_vertex_shader
    place = places.sum_line(view.draw, is_per_vertex)
    if not np.allclose(side, its_side, atol=_ONE_STEP):
        yield _versus(say.AMBIENT, place, side, its_side)
    if not np.allclose(full - side, its_full - its_side, atol=_ONE_STEP):
        yield _versus(say.DIFFUSE, place, full - side, its_full - its_side)
    elif not np.allclose(away - side, its_away - its_side, atol=_ONE_STEP):
        yield cause_of(say.TURNED_AWAY, place)
    if is_per_vertex != its_view.lights[0].dot.in_vertex_shader:
        yield cause_of(say.PER_VERTEX if is_per_vertex else say.PER_FRAGMENT, place)


def _field_of_view(view: View) -> float:
    """Of the matrix that acts last. NaN if that has no perspective, or holds a stretch too."""
    camera = Pose(view.pose.chain[0]) if view.pose.chain else view.pose
    is_known = camera.is_perspective and is_rigid(unit(camera.object_to_view[:, :3]))
    return camera.field_of_view if is_known else math.nan


def _turns(views: Views) -> Iterator[tuple[float, float]]:
    """Theirs and the article's, from each frame to the next."""
    for (view, its_view), (later, its_later) in pairwise(views):
        yield view.pose.turn_to(later.pose), its_view.pose.turn_to(its_later.pose)


def _step(view: View, later: View) -> Array:
    """The turn from one to the other, in object space."""
    before, after = view.pose.object_to_view[:, :3], later.pose.object_to_view[:, :3]
    return np.asarray(np.linalg.pinv(before) @ after)


def _lit(views: Views) -> Views:
    return [pair for pair in views if all(view.lights for view in pair)]


def _object_light(view: View) -> Array:
    return object_light(view, view.lights[0])


def _colour(view: View, cosine: float) -> Array:
    """The mean over the object, if its cosine were this everywhere."""
    return np.asarray(view.lights[0].response[COSINES.index(cosine), :, :3].mean(axis=0))


def _matrix_line(view: View, link: int) -> Place | None:
    """The first link of the chain holds the projection, and the last the model matrix."""
    return places.upload(view.draw, view.roles.chain[link].name) if view.roles.chain else None


def _light_line(view: View, its_view: View) -> Place | None:
    """Of a vector behind the way to the light, unless it has the article's value."""
    for name in view.makers(view.lights[0])[1]:
        value = view.draw.uniforms[name]
        if value.ndim == 1 and not np.array_equal(value, its_view.draw.uniforms.get(name, ())):
            return places.upload(view.draw, name)
    return None


def _versus(mistake: Mistake, place: Place | None, value: Array, expected: Array) -> Cause:
    return cause_of(mistake, place, value=numbers_text(value), expected=numbers_text(expected))
