"""numpy for tables of vectors, a row each."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def dots(a: Array, b: Array) -> Array:
    result: Array = np.einsum("...i,...i", a, b)
    return result


def lengths(vectors: Array) -> Array:
    result: Array = np.sqrt(dots(vectors, vectors))
    return result


def unit(vectors: Array) -> Array:
    """Vectors of length 1. A zero vector stays zero."""
    result: Array = vectors / np.maximum(lengths(vectors), 1e-30)[..., None]
    return result


def transform(matrix: Array, points: Array) -> Array:
    """Matrix times (x, y, z, 1), for each row."""
    result: Array = points[..., :3] @ matrix[:, :3].T + matrix[:, 3]
    return result


def face_normals(corners: Array) -> Array:
    """Of triangles given as three positions each, by their winding. Zero for one with no area."""
    first = corners[:, 0, :3]
    return unit(np.cross(corners[:, 1, :3] - first, corners[:, 2, :3] - first))


def as_bytes(colours: Array) -> Array:
    """As GL stores them: 0 to 1 becomes 0 to 255."""
    return np.asarray(np.rint(np.nan_to_num(colours).clip(0, 1) * 255), np.uint8)
