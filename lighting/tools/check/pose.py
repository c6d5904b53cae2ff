"""Where a draw puts its object, as far as the matrices that place a vertex tell."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from lighting.tools.vectors import Array, lengths, transform, unit

# Between unit vectors, about 2°: hand-written matrices round to two or three digits.
SAME_WAY = 0.03
_ZERO = 1e-5  # of a matrix's largest entry; 32-bit floats leave this much


@dataclass(frozen=True, eq=False)
class Pose:
    object_to_clip: Array
    chain: tuple[Array, ...] = ()  # its factors, where the shader is given them apart
    inner: Array | None = None  # the part of the last that the shader makes by itself

    @cached_property
    def is_perspective(self) -> bool:
        return not is_affine(self.object_to_clip)

    @cached_property
    def object_to_view(self) -> Array:
        """3×4. View space is eye space, but for the projection's scale along each axis."""
        x, y, z, w = self.object_to_clip
        return np.array([x, y, -w if self.is_perspective else z])

    @cached_property
    def is_flat(self) -> bool:
        """As a shadow on the floor is."""
        return bool(np.linalg.cond(self.object_to_view[:, :3]) > 1 / _ZERO)

    @property
    def is_camera(self) -> bool:
        """In a perspective, depth and w both follow the distance from the eye, and nothing else."""
        if not self.is_perspective:
            return bool(self.object_to_clip[3, 3] > 0)
        z, w = unit(self.object_to_clip[2:, :3])
        return bool(lengths(np.cross(z, w)) < SAME_WAY / 10)

    @cached_property
    def tails(self) -> list[Array]:
        """The model matrix, then the view times that, and so on: 4×4, with no projection."""
        products = (reduce(np.matmul, self.chain[start:]) for start in range(1, len(self.chain)))
        return [tail for tail in products if is_affine(tail)][::-1]

    @property
    def has_model(self) -> bool:
        """Whether a model matrix stands apart from the camera's."""
        return len(self.tails) > 1 or (bool(self.tails) and not is_projection(self.chain[0]))

    def shapes(self, guesses: Iterable[Array] = ()) -> list[Array]:
        """What object space to eye space may be, as 3×3. A right guess reveals the projection."""
        if self.tails and is_projection(self.chain[0]):
            return [self.tails[-1][:3, :3]]
        found: list[Array] = []
        for placement in (*(tail[:3, :3] for tail in self.tails), *guesses):
            rotation = unit(self.object_to_view[:, :3] @ np.linalg.pinv(placement))
            is_square = abs(rotation @ rotation.T - np.eye(3)).max() < SAME_WAY
            if is_square and not any(alike(rotation @ placement, one) for one in found):
                found.append(rotation @ placement)
        return found

    @cached_property
    def object_eye(self) -> Array:
        """Where a perspective's eye is, in object space."""
        view = self.object_to_view
        return np.asarray(np.linalg.pinv(view[:, :3]) @ -view[:, 3])

    def to_eye(self, object_points: Array, nearer_is_more: bool = False) -> Array:
        """Unit vectors in object space. Without perspective, only depth tells which way that is."""
        if self.is_perspective:
            return unit(self.object_eye - object_points)
        way = np.linalg.pinv(self.object_to_clip[:3, :3]) @ (0, 0, 1 if nearer_is_more else -1)
        return np.broadcast_to(unit(way), object_points.shape)

    def to_ndc(self, object_points: Array) -> Array:
        """NaN behind the eye."""
        clip = transform(self.object_to_clip, object_points)
        return np.asarray(clip[..., :3] / np.where(clip[..., 3:] > 0, clip[..., 3:], np.nan))

    @property
    def field_of_view(self) -> float:
        """From top to bottom, in radians, for an object that is not stretched."""
        _, y, _, w = lengths(self.object_to_clip[:, :3])
        return 2 * math.atan2(w, y)

    def turn_to(self, later: Pose) -> float:
        """How far the object turns, as seen from the eye, in radians."""
        step = np.linalg.pinv(self.object_to_view[:, :3]) @ later.object_to_view[:, :3]
        return 2 * math.asin(min(float(np.linalg.norm(rotation_of(step) - np.eye(3))) / 8**0.5, 1))


def is_affine(matrix: Array) -> bool:
    return bool(abs(matrix[3, :3]).max() <= _ZERO * abs(matrix).max())


def is_projection(matrix: Array) -> bool:
    """A perspective or a flat projection, with no camera in it."""
    rows, columns = [0, 1, 2, 2, 3, 3], [1, 0, 0, 1, 0, 1]
    if not is_affine(matrix):  # the eye is at the origin
        rows, columns = [*rows, 0, 1, 3], [*columns, 3, 3, 3]
    return bool(abs(matrix[rows, columns]).max() <= _ZERO * abs(matrix).max())


def is_rigid(matrix: Array) -> bool:
    """But for a uniform scale."""
    return bool(np.linalg.cond(matrix) < 1 + SAME_WAY)


def rotation_of(matrix: Array) -> Array:
    """The nearest rotation, or mirror image."""
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ right)


def inverse_transpose(matrix: Array) -> Array:
    return np.asarray(np.linalg.pinv(matrix).T)


def alike(matrix: Array, other: Array) -> bool:
    """But for a uniform scale."""
    return bool(lengths(unit(matrix.ravel()) - unit(other.ravel())) < SAME_WAY)
