"""What geometry says: where each face is and how it lies, in an eye space that looks along +z.

A shader may light in any space that is this one turned or mirrored, since no cosine can tell.
"""

import math
import re
from functools import reduce
from itertools import permutations
from typing import NamedTuple

import numpy as np

from lighting.tools.capture.snapshot import Draw
from lighting.tools.check.attempt import Attempt
from lighting.tools.vectors import Array, dots, lengths, transform, unit

SAME_WAY = 0.025  # between unit vectors: about a degree and a half
_CAMERA = re.compile("view|cam|look|eye", re.IGNORECASE)
_MODEL = re.compile("model|world|mv|rot|spin|turn", re.IGNORECASE)


class Truth(NamedTuple):
    poses: list[Array]  # object space to eye space, in each frame: 3 rows of 4
    lights: list[Array]  # the way to the light, or the bulb's place
    has_bulb: bool

    def cosines(self, frame: int, positions: Array, normals: Array) -> Array:
        pose, light = self.poses[frame], self.lights[frame]
        to_light = light - transform(pose, positions) if self.has_bulb else light
        return dots(eye_normals(pose, normals), unit(to_light))


def eye_normals(pose: Array, normals: Array) -> Array:
    return unit(normals[..., :3] @ np.linalg.pinv(pose[:, :3]))


def is_perspective(camera: Array) -> bool:
    return bool(abs(camera[3, :3]).max() > 1e-6 * abs(camera).max())


def is_projection(matrix: Array) -> bool:
    """A perspective, and nothing else."""
    zeros = matrix[[0, 0, 1, 1, 2, 2, 3, 3, 3], [1, 3, 0, 3, 0, 1, 0, 1, 3]]
    return bool(not zeros.any() and matrix[3, 2] and matrix[0, 0] and matrix[1, 1])


def lensed(camera: Array) -> Array:
    """Object space to eye space, but for a scale along each of the eye's axes."""
    return camera[[0, 1, 3 if is_perspective(camera) else 2]]


def object_eye(camera: Array) -> Array:
    """Where a perspective's eye is, in object space."""
    return np.asarray(np.linalg.pinv(lensed(camera)[:, :3]) @ -lensed(camera)[:, 3])


def field_of_view(camera: Array) -> float:
    """From top to bottom, in radians. A flat projection's is 0."""
    return 2 * math.atan2(lengths(camera[3, :3]) * is_perspective(camera), lengths(camera[1, :3]))


def turn_angle(cameras: list[Array]) -> float:
    """The most that the object turns from its first pose, in radians."""
    first = np.linalg.pinv(lensed(cameras[0])[:, :3])
    turns = [nearest_turn(first @ lensed(camera)[:, :3]) for camera in cameras]
    return max(2 * math.asin(min(np.linalg.norm(turn - np.eye(3)) / 8**0.5, 1)) for turn in turns)


def nearest_turn(matrix: Array) -> Array:
    """Or mirror image."""
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ right)


def is_rigid(matrix: Array) -> bool:
    """But for a scale that is the same along every axis."""
    return bool(np.linalg.cond(matrix) < 1 + SAME_WAY)


def turn_between(vectors: Array, turned: Array) -> Array | None:
    """The one turn or mirror image, if any, that takes each unit vector to its partner."""
    vectors, turned = vectors.reshape(-1, 3), turned.reshape(-1, 3)
    turn = nearest_turn(turned.T @ vectors)
    return turn if lengths(vectors @ turn.T - turned).max() < SAME_WAY else None


def direction_map(points: Array, directions: Array) -> Array | None:
    """The 3×4 matrix, up to its scale, that takes each point to a vector along its direction."""
    if np.ptp(directions, axis=0).max() < 1e-5:
        return np.column_stack([np.zeros((3, 3)), directions[0]])
    scale = abs(points[:, :3]).max()
    rows = np.column_stack([points[:, :3] / scale, np.ones(len(points))])
    crosses = np.cross(directions[:, None], np.eye(3))
    system = np.einsum("nij,nk->nijk", crosses, rows).reshape(-1, 12)
    matrix = np.linalg.svd(system)[2][-1].reshape(3, 4) / (scale, scale, scale, 1)
    matrix *= np.sign(dots(transform(matrix, points), directions).sum())
    return matrix if lengths(unit(transform(matrix, points)) - directions).max() < 1e-3 else None


def lenses(attempt: Attempt, bases: list[list[Array]]) -> list[Array]:
    """The scales that the projection may have put on the eye's axes.

    If it is a uniform of its own, they are known. Else they show wherever the rest is rigid, and
    `bases` are maps, frame by frame, that may undo a model matrix that is not.
    """
    placers = [attempt.draw.uniforms[name] for name in attempt.placing_matrices]
    for matrix in (one for placer in placers for one in (placer, placer.T)):
        if is_projection(matrix) and abs(matrix[3, 2]) == 1:
            return [np.array([matrix[0, 0], matrix[1, 1], 1], float)]
    found = []
    for basis in [[np.eye(3)] * len(attempt.draws), *bases]:
        rows = [
            lensed(camera)[:, :3] @ one for camera, one in zip(attempt.cameras, basis, strict=True)
        ]
        scales = [lengths(one) / max(lengths(one)[2], 1e-30) for one in rows]
        if np.allclose(scales, scales[0], rtol=0.01) and all(is_rigid(unit(one)) for one in rows):
            found.append(scales[0])
    return found


class Chain(NamedTuple):
    """What the matrices that place a vertex tell about who moves."""

    model: str | None  # the one that acts first, if there are several and it holds no projection
    camera_moves: bool
    model_moves: bool
    camera_is_apart: bool  # so that what moves in the model matrix is surely the object


def chain_of(attempt: Attempt) -> Chain:
    draw, moving = attempt.draw, set(attempt.changing(attempt.roles.placers))
    orders = permutations(attempt.placing_matrices[:5])
    order = next((one for one in orders if one and _is_product(draw, one, attempt.cameras[-1])), ())
    is_model = len(order) > 1 and np.allclose(draw.uniforms[order[-1]][3], (0, 0, 0, 1))
    model = order[-1] if is_model else None
    # A camera that circles looks like an object that turns. A name proves nothing, but may raise
    # that doubt or lay it to rest.
    cameras = {name for name in moving if _CAMERA.search(name) and not _MODEL.search(name)}
    if model:
        cameras |= {name for name in moving & set(order[:-1]) if not _MODEL.search(name)}
    return Chain(model, bool(cameras), bool(moving - cameras), len(order) > 2 and not cameras)


def _is_product(draw: Draw, order: tuple[str, ...], camera: Array) -> bool:
    product = reduce(np.matmul, (draw.uniforms[name].astype(float) for name in order))
    return np.allclose(product, camera, atol=1e-4 * abs(camera).max())
