"""Mistakes in how the two vectors follow the object as it turns, proved against its geometry."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from lighting.tools.check.attempt import Attempt, Unchecked, with_uniform
from lighting.tools.check.proofs.camera import transposed
from lighting.tools.check.proofs.cosine import direction
from lighting.tools.check.truth import Truth, turn_angle, turn_between
from lighting.tools.check.vectors import Vectors, is_steady
from lighting.tools.check.verdict import Cause
from lighting.tools.vectors import Array

_INVERT = "use the transpose of the inverse of the model matrix"
# How to undo each well-known form of a wrong normal matrix, what it does, and the next step.
_FORMS: list[tuple[Callable[[Array], Array], str, str]] = [
    (
        lambda m: np.where(np.arange(m.shape[1]) == 3, np.eye(len(m), m.shape[1]), m),
        "{matrix} adds its translation to `{normal}`",
        f"{_INVERT}, or give the normal w = 0",
    ),
    (
        np.transpose,
        "{matrix} is the transpose of what `{normal}` needs, as an inverse alone is",
        _INVERT,
    ),
    (
        lambda m: np.linalg.pinv(m).T,
        "{matrix} stretches `{normal}` with the object, so it leans",
        _INVERT,
    ),
    (
        np.linalg.pinv,
        "{matrix} is the inverse of what `{normal}` needs, as a transpose alone is",
        _INVERT,
    ),
]


def vectors(attempt: Attempt) -> Iterator[Cause]:
    if "matrix-order" in attempt.named:
        return  # what else the shader does with those matrices is not known
    found = Vectors(attempt)
    attempt.has_bulb = found.has_bulb
    attempt.turns = turn_angle(attempt.cameras) > math.radians(2) and found.chain.model_moves
    if not all(one.any() for one in found.maps):
        text = f"`{found.light_name}` has length zero, and so no direction"
        yield Cause(
            "unexplained", text, "give the light one", attempt.shader_place(found.light_name)
        )
        raise Unchecked
    if found.eye_lights and _is_lit_as_it_stands(found, found.eye_lights):
        attempt.truth = Truth(found.poses, found.eye_lights, found.has_bulb)
    else:
        yield from _riding_light(found)
        yield from _normal(found)
        if found.has_bulb and found.maps:
            yield from _way_to_the_bulb(found)
        attempt.truth = found.as_meant()
    if found.maps and not found.has_bulb:
        yield from direction(found)


def _is_lit_as_it_stands(found: Vectors, eye_lights: list[Array]) -> bool:
    attempt = found.attempt
    light_changes = bool(attempt.changing(attempt.roles.light_makers))
    if is_steady(eye_lights) or not attempt.turns:
        if attempt.turns and found.normal_turn is None and not light_changes:
            attempt.notes.append(
                f"`{found.normal_name}` does not turn as the object does. That does not show "
                "here, as the light lies along the axis of the turn."
            )
        return True
    if found.normal_turn is not None and not is_steady(found.object_lights):
        attempt.notes.append("Its light moves too.")
        return True
    if light_changes and found.normals is not None and is_steady(found.normals):
        raise Unchecked(
            "it lights in object space with a moving light, which could hide a stale normal"
        )
    return False


def _riding_light(found: Vectors) -> Iterator[Cause]:
    if found.eye_lights and found.normal_turn is not None:
        text = f"`{found.light_name}` turns with the object, so no face ever changes its shade"
        place = found.attempt.shader_place(found.light_name)
        yield Cause("unexplained", text, "keep the model matrix away from the light", place)
        raise Unchecked


def _normal(found: Vectors) -> Iterator[Cause]:
    attempt, normal = found.attempt, found.normal_name
    if found.normals is None:
        return
    is_still = attempt.turns and found.normal_turn is None and is_steady(found.normals)
    if is_still or _meets_no_matrix(found, attempt.roles.normal_makers, attempt.roles.light_makers):
        text = f"`{normal}` never turns with the object, so each face keeps its first shade"
        help, place = "take it through the inverse-transpose of the model matrix", None
        for name in attempt.roles.normal_matrices(attempt.draw)[:1]:
            help, place = f"in each frame, {_INVERT} for `{name}`", attempt.draw.set_at.get(name)
        yield Cause("normals-stale", text, help, place or attempt.shader_place(normal))
    elif found.normal_turn is None:
        yield from _normal_matrix(found)


def _meets_no_matrix(found: Vectors, makers: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """At rest, nothing changes. Then a vector is stale if only the other one has been turned."""
    attempt, normal_turn = found.attempt, found.normal_turn
    if attempt.turns or normal_turn is None or not (found.has_bulb and found.maps):
        return False
    turn = found.position_turn(found.maps)
    agree = turn is not None and any(found.are_alike(sign * turn, normal_turn) for sign in (1, -1))
    return not agree and not attempt.matrices(makers) and bool(attempt.matrices(others))


def _normal_matrix(found: Vectors) -> Iterator[Cause]:
    """Undo each well-known form in the uniforms, and see whether the normal then follows."""
    attempt, normal = found.attempt, found.normal_name
    names = attempt.matrices(attempt.roles.normal_makers)
    was_transposed = "matrix-transposed" in attempt.named  # then this is the same mistake again
    for undo, text, help in _FORMS:
        for name in names:
            if not _follows(found, name, undo):
                continue
            place = attempt.draw.set_at.get(name) or attempt.shader_place(normal)
            matrix = f"`{name}`"
            if undo is np.transpose and was_transposed:
                return
            if _places_rightly(found, name):  # so the upload is not to blame
                matrix, place = f"{matrix}, as the shader uses it,", attempt.shader_place(normal)
            elif undo is np.transpose and name in attempt.roles.light_makers:
                yield transposed(attempt, (name,))
                return
            yield Cause("normal-matrix", text.format(matrix=matrix, normal=normal), help, place)
            return
    if found.eye_lights and not found.chain.camera_is_apart:
        raise Unchecked(
            f"`{normal}` turns otherwise than the picture, as it would if the camera moved"
        )
    if not was_transposed:
        text = f"`{normal}` does not stay square to the surface as the object is placed"
        place = attempt.draw.set_at.get(names[0]) if names else None
        yield Cause("normal-matrix", text, _INVERT, place or attempt.shader_place(normal))


def _places_rightly(found: Vectors, name: str) -> bool:
    roles = found.attempt.roles
    finds_the_bulb = found.has_bulb and found.position_turn(found.maps) is not None
    return name in roles.placers or (name in roles.light_makers and finds_the_bulb)


def _follows(found: Vectors, name: str, undo: Callable[[Array], Array]) -> bool:
    mended = [with_uniform(draw, name, undo(draw.uniforms[name])) for draw in found.attempt.draws]
    try:
        return turn_between(found.true_normals, found.normals_of(mended)) is not None
    except Unchecked:
        return False


def _way_to_the_bulb(found: Vectors) -> Iterator[Cause]:
    attempt, light = found.attempt, found.light_name
    roles, place = attempt.roles, attempt.shader_place(light)
    turn = found.position_turn(found.maps)
    # The way to a bulb shrinks as a point nears it, so a right map turns space inside out.
    is_reversed = np.linalg.det(found.maps[-1][:, :3]) > 0
    is_still = is_steady([one[:, :3] / abs(one[:, :3]).max() for one in found.maps])

    if (turn is None and is_still and attempt.turns) or _meets_no_matrix(
        found, roles.light_makers, roles.normal_makers
    ):
        text = f"`{light}` is taken from where the vertex was before the turn"
        help = "take the position through the model matrix before you subtract it from the bulb's"
        yield Cause("position-stale", text, help, place)
    elif turn is None:
        yield from _astray(found)
        raise Unchecked
    elif found.normal_turn is not None and "normals-stale" not in attempt.named:
        yield from _two_spaces(found, -turn if is_reversed else turn, found.normal_turn)
    if is_reversed:
        text = f"`{light}` points from the bulb to the surface, and not to the bulb"
        yield Cause("light-reversed", text, "subtract the vertex's place from the bulb's", place)


def _astray(found: Vectors) -> Iterator[Cause]:
    attempt, light = found.attempt, found.light_name
    if "matrix-transposed" in attempt.named:
        return
    for name in attempt.matrices(attempt.roles.light_makers):
        mended = [with_uniform(draw, name, draw.uniforms[name].T) for draw in attempt.draws]
        if found.position_turn(found.maps_of(mended)) is None:
            continue
        if name in attempt.roles.placers:  # where it does its work, so it arrives as it should
            text = (
                f"`{light}` is made with the transpose of `{name}`, and gl_Position with `{name}`"
            )
            help = "multiply from the same side in both"
            yield Cause("matrix-order", text, help, attempt.shader_place(light))
        else:
            yield transposed(attempt, (name,))
        return
    text = f"`{light}` is not the way from the vertex to any one point of the scene"
    help = "subtract the world position from the bulb's; gl_Position is in another space"
    yield Cause("unexplained", text, help, attempt.shader_place(light))


def _two_spaces(found: Vectors, position_turn: Array, normal_turn: Array) -> Iterator[Cause]:
    normal, light = found.normal_name, found.light_name
    place = found.attempt.shader_place(normal)
    if found.are_alike(position_turn, normal_turn):
        return
    if found.are_alike(-position_turn, normal_turn):
        yield Cause(
            "normals-data", f"the shader turns `{normal}` inside out", "keep its sign", place
        )
    else:
        text = (
            f"`{normal}` and `{light}` are in different spaces, such as eye space and world space"
        )
        help = "make the normal matrix from the same matrix that moves the position"
        yield Cause("normal-matrix", text, help, place)
