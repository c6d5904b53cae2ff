"""How an attempt differs from the article's scene, measured in GL at the same moments."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lighting.tools.capture.replay import Replay
from lighting.tools.capture.snapshot import Frame, Place
from lighting.tools.check import places
from lighting.tools.check.lights import COSINES
from lighting.tools.check.motion import object_light
from lighting.tools.check.pose import SAME_WAY, Pose, alike, is_rigid
from lighting.tools.check.survey import main_view
from lighting.tools.check.verdict import Cause, cause_of, numbers_text
from lighting.tools.check.view import Inspector, View
from lighting.tools.messages import differences as say
from lighting.tools.vectors import Array, unit

_ONE_STEP = 1 / 255
_SAME_POSE = 2e-3  # in the numbers of an object-to-clip matrix; one frame's turn makes 0.015
_SAME_ANGLE = math.radians(0.2)
_DEGREES = math.degrees(1)  # in a radian

Views = list[tuple[View, View]]  # theirs, and the article's at the same moment


def views_of(theirs: list[Frame], article: list[Frame], replay: Replay) -> Views:
    inspector = Inspector(replay)
    pairs = (
        (main_view(inspector, one), main_view(inspector, its))
        for one, its in zip(theirs, article, strict=True)
    )
    return [(view, its_view) for view, its_view in pairs if view and its_view]


def mistakes_in(views: Views) -> Iterator[Cause]:
    """Those that look like choices, unless the article's scene is the aim."""
    if views:
        yield from _view_units(*views[0])
        yield from _turn_units(views)
    for view, its_view in _lit(views)[-1:]:
        ambient, its_ambient = (_colour(one, 0) for one in (view, its_view))
        if ambient.max() <= _ONE_STEP < its_ambient.max() and np.allclose(
            _colour(view, 1), its_ambient, atol=_ONE_STEP
        ):
            yield cause_of(say.MULTIPLIED, _sum_line(view), level=f"{its_ambient.max():.2g}")


def _view_units(view: View, its_view: View) -> Iterator[Cause]:
    its_angle = _field_of_view(its_view)
    for factor, mistake in (_DEGREES, say.VIEW_IN_DEGREES), (1 / _DEGREES, say.VIEW_IN_RADIANS):
        mistaken = abs(math.tan(its_angle * factor / 2))
        if math.isclose(math.tan(_field_of_view(view) / 2), mistaken, rel_tol=0.005):
            yield cause_of(mistake, _matrix_line(view, 0), degrees=f"{math.degrees(its_angle):.0f}")


def _turn_units(views: Views) -> Iterator[Cause]:
    """By the article's first turn, which is small enough to be known whole."""
    for turn, its_turn in _turns(views):
        if its_turn > _SAME_ANGLE:
            for factor, mistake in (
                (_DEGREES, say.TURN_IN_DEGREES),
                (1 / _DEGREES, say.TURN_IN_RADIANS),
            ):
                mistaken = abs(math.remainder(its_turn * factor, math.tau))
                if math.isclose(turn, mistaken, rel_tol=0.02):
                    yield cause_of(mistake, _matrix_line(views[0][0], -1))
            return


def _turns(views: Views) -> Iterator[tuple[float, float]]:
    """Theirs and the article's, from each frame to the next."""
    for (view, its_view), (later, its_later) in pairwise(views):
        yield view.pose.turn_to(later.pose), its_view.pose.turn_to(its_later.pose)


def _matrix_line(view: View, link: int) -> Place | None:
    """The first link of the chain holds the projection, and the last the model matrix."""
    return places.upload(view.draw, view.roles.chain[link].name) if view.roles.chain else None


def in_the_picture(views: Views) -> Iterator[Cause]:
    """What differs, where neither is a mistake in itself."""
    for view, its_view in views[-1:]:
        background, its_background = (_over_white(one.frame.background) for one in (view, its_view))
        if not np.allclose(background, its_background, atol=_ONE_STEP):
            yield cause_of(say.BACKGROUND, None, **_versus(background, its_background))
    lit = _lit(views)
    gaps = (abs(view.pose.object_to_view - its.pose.object_to_view).max() for view, its in views)
    if max(gaps, default=0) > _SAME_POSE:
        yield _camera(views)
    elif lit:
        yield from _light(lit)
    if lit:
        yield from _terms(*lit[-1])


def _camera(views: Views) -> Cause:
    angle, its_angle = map(_field_of_view, views[0])
    if abs(angle - its_angle) > _SAME_ANGLE:
        return cause_of(say.FIELD_OF_VIEW, None, **_degrees(angle, its_angle))
    for turn, its_turn in _turns(views[1:]):  # the first frame may be paired with a later one
        if abs(turn - its_turn) > 6 * _SAME_ANGLE:  # it may start two frames early or late
            return cause_of(say.SPEED, None, **_degrees(turn, its_turn))
    for (view, its_view), (later, its_later) in pairwise(views[1:]):
        if not alike(_step(view, later), _step(its_view, its_later)):
            return cause_of(say.OTHER_WAY, None)
    return cause_of(say.CAMERA, None)


def _field_of_view(view: View) -> float:
    """Of the matrix that acts last. NaN if that has no perspective, or holds a stretch too."""
    camera = Pose(view.pose.chain[0]) if view.pose.chain else view.pose
    is_known = camera.is_perspective and is_rigid(unit(camera.object_to_view[:, :3]))
    return camera.field_of_view if is_known else math.nan


def _step(view: View, later: View) -> Array:
    """The turn from one to the other, in object space."""
    before, after = view.pose.object_to_view[:, :3], later.pose.object_to_view[:, :3]
    return np.asarray(np.linalg.pinv(before) @ after)


def has_articles_direction(views: Views) -> bool:
    lit = [(view, its_view) for view, its_view in _lit(views) if not view.lights[0].is_bulb]
    return bool(lit) and all(_is_same_light(view, its_view) for view, its_view in lit)


def reversed_direction(views: Views) -> Iterator[Cause]:
    for view, its_view in _lit(views)[:1]:
        light, its_light = _object_light(view), _object_light(its_view)
        if not view.lights[0].is_bulb and np.allclose(light, -its_light, atol=SAME_WAY):
            yield cause_of(say.REVERSED, _light_line(view), way=view.lights[0].names[1])


def _light_line(view: View) -> Place | None:
    _, uniforms = view.makers(view.lights[0])
    vectors = [name for name in uniforms if view.draw.uniforms[name].ndim == 1]
    return places.upload(view.draw, vectors[0]) if vectors else None


def _is_same_light(view: View, its_view: View) -> bool:
    return np.allclose(_object_light(view), _object_light(its_view), atol=SAME_WAY / 10)


def _object_light(view: View) -> Array:
    return object_light(view, view.lights[0])


def _light(views: Views) -> Iterator[Cause]:
    view, its_view = views[0]
    light, its_light = view.lights[0], its_view.lights[0]
    if light.is_bulb != its_light.is_bulb:
        yield cause_of(say.A_BULB if light.is_bulb else say.A_DIRECTION, None)
    elif _normal_turns([one for one, _ in views]) and not _normal_turns([its for _, its in views]):
        yield cause_of(say.NORMALS_TURN, None)
    elif not _is_same_light(view, its_view):
        # In the article's own world, whichever space the attempt lights in.
        to_world = its_view.pose.tails[0][:3] if its_view.pose.has_model else np.eye(4)[:3]
        facts = _versus(to_world @ _object_light(view), to_world @ _object_light(its_view))
        yield cause_of(say.BULB if light.is_bulb else say.DIRECTION, _light_line(view), **facts)


def _normal_turns(views: list[View]) -> bool:
    return not all(alike(view.lights[0].normal_map[:, :3], np.eye(3)) for view in views)


def _terms(view: View, its_view: View) -> Iterator[Cause]:
    away, side, full = (_colour(view, cosine) for cosine in (-0.25, 0, 1))
    its_away, its_side, its_full = (_colour(its_view, cosine) for cosine in (-0.25, 0, 1))
    place = _sum_line(view)
    if not np.allclose(side, its_side, atol=_ONE_STEP):
        yield cause_of(say.AMBIENT, place, **_versus(side, its_side))
    if not np.allclose(full - side, its_full - its_side, atol=_ONE_STEP):
        yield cause_of(say.DIFFUSE, place, **_versus(full - side, its_full - its_side))
    elif not np.allclose(away - side, its_away - its_side, atol=_ONE_STEP):
        yield cause_of(say.TURNED_AWAY, place)
    if view.lights[0].dot.in_vertex_shader != its_view.lights[0].dot.in_vertex_shader:
        is_per_vertex = view.lights[0].dot.in_vertex_shader
        yield cause_of(say.PER_VERTEX if is_per_vertex else say.PER_FRAGMENT, place)


def _lit(views: Views) -> Views:
    return [pair for pair in views if all(view.lights for view in pair)]


def _colour(view: View, cosine: float) -> Array:
    """The mean over the object, if its cosine were this everywhere."""
    return np.asarray(view.lights[0].response[COSINES.index(cosine), :, :3].mean(axis=0))


def _sum_line(view: View) -> Place | None:
    return places.sum_line(view.draw, view.lights[0].dot.in_vertex_shader)


def _over_white(premultiplied: tuple[float, ...]) -> Array:
    return np.minimum(np.add(premultiplied[:3], 1 - premultiplied[3]), 1)


def _versus(value: Array, expected: Array) -> dict[str, str]:
    return {"value": numbers_text(value), "expected": numbers_text(expected)}


def _degrees(angle: float, expected: float) -> dict[str, str]:
    return {"value": f"{math.degrees(angle):.1f}", "expected": f"{math.degrees(expected):.1f}"}
