"""Recognises well-known mistakes in a uniform's numbers.

A pattern counts only if it holds in every frame, and the sentence states the pattern, not a guess
at the code: an inverse of a rotation and its transpose are the same numbers.
"""

import math
from collections.abc import Callable

import numpy as np
from pyglm import glm

from lighting.compare.calls import same
from lighting.compare.state import Numbers, State

Pair = tuple[Numbers, Numbers]  # the suspect's, then the trusted
_MODEL_OF = {"normalMatrix": "modelMatrix", "u_NormalMatrix": "u_ModelMatrix"}
_UNITS = {
    180 / math.pi: "degrees where radians are expected",
    math.pi / 180: "radians where degrees are expected",
}


def recognise(
    name: str, states: list[tuple[State, State]], other: str, world_to_clip: Numbers
) -> str | None:
    pairs = [
        (suspect.uniforms.get(name), trusted.uniforms.get(name)) for suspect, trusted in states
    ]
    values = [(a, b) for a, b in pairs if a is not None and b is not None and a.shape == b.shape]
    if len(values) < len(pairs):
        return None
    if not all(np.isfinite(a).all() for a, _ in values):
        return f"{name} holds numbers that are not finite"
    if all(same(a, -b) for a, b in values):
        return f"{name} is the negative of {other}'s"
    if values[0][0].shape != (16,):
        return None

    matrices: list[Pair] = [(a.reshape(4, 4).T, b.reshape(4, 4).T) for a, b in values]

    def always(holds: Callable[[Numbers, Numbers], bool]) -> bool:
        return all(holds(a, b) for a, b in matrices)

    if always(lambda a, b: same(a, b.T)):
        return f"{name} is the transpose of {other}'s"
    if always(lambda a, _: same(a, np.eye(4))):
        return f"{name} is always the identity matrix, and {other}'s is not"
    models = [suspect.uniforms.get(_MODEL_OF.get(name, "")) for suspect, _ in states]
    if all(same(a, model) for (a, _), model in zip(values, models, strict=True)):
        return f"{name} is the model matrix itself; {other}'s is its inverse-transpose"
    if lens := _lens(matrices, other):
        return f"{name} {lens}"
    if not same(matrices[0][1][3], np.eye(4)[3]):  # perhaps a rotation folded into the camera
        undo = np.linalg.inv(world_to_clip)
        matrices = [(undo @ a, undo @ b) for a, b in matrices]
    turn = _turn(matrices, other)
    return turn and f"{name} {turn}"


def _lens(matrices: list[Pair], other: str) -> str | None:
    """A projection that differs only in how it scales x and y."""
    for suspect, trusted in matrices:
        scale = (suspect * trusted).sum(axis=1)[:2] / (trusted * trusted).sum(axis=1)[:2]
        if trusted[3, 3] == 1 or not same(suspect, np.diag([*scale, 1, 1]) @ trusted):
            return None
    if same(scale[1], 1):
        return f"has another aspect ratio than {other}'s"
    focal = float(np.linalg.norm(trusted[1, :3]))
    wanted, has = (2 * math.degrees(math.atan2(1, abs(f))) for f in (focal, focal * scale[1]))
    text = f"has a field of view of {has:.1f} degrees, {other}'s {wanted:.1f}"
    for factor, units in _UNITS.items():
        if math.isclose(
            focal * scale[1], 1 / math.tan(math.radians(wanted) * factor / 2), rel_tol=0.01
        ):
            return f"{text}: that is {units}"
    return text


def _turn(matrices: list[Pair], other: str) -> str | None:
    """Two rotations that differ in angle or axis."""
    if not all(
        same(m[:3, :3] @ m[:3, :3].T, np.eye(3)) and np.linalg.det(m[:3, :3]) > 0
        for pair in matrices
        for m in pair
    ):
        return None
    turns = [[glm.quat_cast(glm.mat3(*m[:3, :3].T.ravel())) for m in pair] for pair in matrices]
    differing = [(a, b) for a, b in turns if _degrees_apart(a, b) > 0.01]
    if not differing:
        return None
    text = f"is turned {_degrees_apart(*differing[0]):.1f} degrees away from {other}'s"
    # An angle near a whole turn has no axis to speak of.
    telling = [(a, b) for a, b in turns if _degrees_apart(b, glm.quat()) > 0.1]
    for factor, units in _UNITS.items():
        if len(telling) > 1 and all(_is_scaled(a, b, factor) for a, b in telling):
            return f"{text}: its angle is in {units}"
    return text


def _is_scaled(suspect: glm.quat, trusted: glm.quat, factor: float) -> bool:
    angle, axis = glm.angle(trusted), glm.normalize(glm.vec3(trusted.x, trusted.y, trusted.z))
    return any(
        _degrees_apart(suspect, glm.angleAxis(meant * factor, axis)) < 0.5
        for meant in (angle, angle - 2 * math.pi)
    )


def _degrees_apart(a: glm.quat, b: glm.quat) -> float:
    between = a * glm.conjugate(b)
    return 2 * math.degrees(math.atan2(math.hypot(between.x, between.y, between.z), abs(between.w)))
