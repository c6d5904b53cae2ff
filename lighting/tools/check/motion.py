"""What several draws show and one cannot: all that one light shines on is lit in one space."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lighting.tools.check.lights import Light
from lighting.tools.check.placement import best_fit
from lighting.tools.check.pose import SAME_WAY, alike
from lighting.tools.check.view import View
from lighting.tools.messages import mistakes
from lighting.tools.vectors import Array, lengths, transform, unit

_OBJECT_NAME = re.compile("model|mv|rot|spin|turn|pose|trans|world(?!_?(to|2))", re.IGNORECASE)
_CAMERA_NAME = re.compile("view|cam|look|eye|vp", re.IGNORECASE)


def tie_together(views: list[View]) -> Iterator[str]:
    """Tell each lit view which space its fellows light in. Yields what cannot be decided."""
    for group in by_program(views):
        if _lights_in_object_space(group):
            for view in group:
                view.lights_in_object_space = True
        elif not group[0].pose.has_model:
            yield from _share_a_camera(group)
        for view in group:
            if view.lights_in_object_space or view.light_to_view is not None:
                view.fits.clear()


def by_program(views: list[View]) -> list[list[View]]:
    groups = defaultdict(list)
    for view in views:
        groups[view.program, view.draw.viewport, view.draw.is_offscreen].append(view)
    return list(groups.values())


def object_light(view: View, light: Light) -> Array:
    """The bulb's place (w = 1) or the way to the light (w = 0), as the object meets it."""
    assert light.way_map is not None
    if light.is_bulb:
        return np.append(np.linalg.pinv(light.way_map[:, :3]) @ -light.way_map[:, 3], 1)
    return np.append(unit(light.normal_map[:, :3].T @ light.direction), 0)


def is_steady(series: list[Array]) -> bool:
    return bool(np.ptp(series, axis=0).max() <= SAME_WAY * abs(np.array(series)).max())


def _share_a_camera(group: list[View]) -> Iterator[str]:
    firsts = list({id(view.frame): view for view in reversed(group)}.values())[::-1]
    placements = [best_fit(view, view.lights[0]).placement for view in firsts]
    cameras = [_light_to_view(*pair) for pair in zip(firsts, placements, strict=True)]
    undone = [_light_to_view(view, one.T) for view, one in zip(firsts, placements, strict=True)]
    moving = ""
    if not _are_alike(cameras) and _are_alike(placements):
        # Stale normals and a circling camera draw the very same pictures.
        moving = _moving_matrix(firsts)
        if _camera_moves(firsts, moving):
            moving = ""
        elif _OBJECT_NAME.search(moving) and all(_same_light(firsts[0], one) for one in firsts):
            cameras = [cameras[0]] * len(firsts)
        else:
            yield mistakes.OBJECT_OR_CAMERA(matrix=moving)
            moving = ""
    elif not _are_alike(cameras) and _are_alike(undone):
        cameras = undone  # its normals turn back just as fast as the object turns

    for first, camera in zip(firsts, cameras, strict=True):
        for view in group:
            if view.frame is first.frame and _same_light(first, view):
                view.light_to_view, view.taken_for_object = camera, moving


def _light_to_view(view: View, placement: Array) -> Array:
    return np.asarray(view.pose.object_to_view[:, :3] @ np.linalg.pinv(placement))


def _are_alike(matrices: list[Array]) -> bool:
    return all(alike(matrices[0], one) for one in matrices)


def _moving_matrix(views: list[View]) -> str:
    for name in reversed(views[0].roles.placing):
        if not is_steady([view.draw.uniforms[name] for view in views]):
            return name
    return views[0].position


def _camera_moves(views: list[View], moving: str) -> bool:
    last, light = views[-1], views[-1].lights[0]
    is_told_the_eye = any(
        value.shape == (3,) and lengths(value - last.pose.object_eye) < SAME_WAY * lengths(value)
        for value in last.draw.uniforms.values()
    )
    has_own_model = light.is_bulb and bool(last.matrices(last.makers(light)[1]))
    is_named_so = _CAMERA_NAME.search(moving) and not _OBJECT_NAME.search(moving)
    return bool(is_told_the_eye or has_own_model or is_named_so)


def _same_light(view: View, other: View) -> bool:
    names = [name for name in view.makers(view.lights[0])[1] if view.draw.uniforms[name].ndim == 1]
    return all(np.allclose(view.draw.uniforms[n], other.draw.uniforms[n]) for n in names)


def _lights_in_object_space(group: list[View]) -> bool:
    """The normal may stay as it is, if the light is brought to the object instead."""
    first, light = group[0], group[0].lights[0]
    if not all(alike(view.lights[0].normal_map[:, :3], np.eye(3)) for view in group):
        return False
    views = [view.pose.object_to_view[:, :3] for view in group]
    for name in first.matrices(first.makers(light)[1]):
        matrices = [view.draw.uniforms[name][:3, :3] for view in group]
        undoes_the_turn = _are_alike(list(map(np.matmul, views, matrices, strict=True)))
        if undoes_the_turn and not _are_alike(views):
            return True
    if light.is_bulb and not all(alike(_way_matrix(view), -np.eye(3)) for view in group):
        return False
    if first.pose.has_model and not alike(model := first.pose.tails[0][:3, :3], np.eye(3)):
        for name in first.matrices(first.makers(light)[1]):
            matrix = first.draw.uniforms[name][:3, :3]
            inverse = np.linalg.pinv(matrix)
            if any(alike(model, form) for form in (matrix, matrix.T, inverse, inverse.T)):
                return True
    object_lights = [object_light(view, view.lights[0]) for view in group]
    placed = [
        (view.pose.tails[0][:3] if view.pose.has_model else view.pose.object_to_view) @ one
        for view, one in zip(group, object_lights, strict=True)
    ]
    return not is_steady(object_lights) and is_steady(placed)


def _way_matrix(view: View) -> Array:
    way_map = view.lights[0].way_map
    assert way_map is not None
    return way_map[:, :3]


def swings_round_the_eye(views: list[View]) -> bool:
    """As an object does that is turned after the view: it always shows the same side."""
    poses = [view.pose for view in views]
    return (
        all(pose.is_perspective for pose in poses)
        and is_steady([pose.object_eye for pose in poses])
        and not is_steady([transform(pose.object_to_view, np.zeros(3)) for pose in poses])
    )
