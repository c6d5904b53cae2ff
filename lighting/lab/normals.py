"""The two ways to give vertices normals: one for each face, or the faces' normalised sum."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lighting.lessons.scene import Mesh

Floats = NDArray[Any]  # float32 for meshes, float64 for the probe


def lengths(vectors: Floats) -> Floats:
    result: Floats = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return result


def unit(vectors: Floats) -> Floats:
    """Vectors of length 1. A zero vector stays zero."""
    result: Floats = vectors / np.maximum(lengths(vectors), 1e-30)[..., None]
    return result


def flat(mesh: Mesh) -> Mesh:
    """Every triangle gets three vertices of its own, all with the triangle's normal."""
    corners, face_normals = _faces(mesh)
    corners[:, :, 3:] = face_normals[:, None]
    vertices = corners.reshape(-1, 6)
    return Mesh(vertices, np.arange(len(vertices), dtype=np.uint32))


def smooth(mesh: Mesh) -> Mesh:
    """Vertices in one place become one, with the normalised sum of the faces' normals there."""
    cells = np.round((mesh.positions + 1) * 1e6).astype(np.int64)  # the mesh fits the unit cube
    keys = cells[:, 0] << 42 | cells[:, 1] << 21 | cells[:, 2]
    _, kept, merged = np.unique(keys, return_index=True, return_inverse=True)
    indices = merged[mesh.indices]

    # Weighted by the angle at each corner, so that a square cut in two still counts once.
    corners, face_normals = _faces(mesh)
    edges = unit(corners[:, [1, 2, 0], :3] - corners[:, :, :3])
    cosines = -np.einsum("fci,fci->fc", edges, edges[:, [2, 0, 1]])
    angles = np.arccos(np.clip(cosines, -1, 1))
    sums = np.column_stack(
        [
            np.bincount(indices, (angles * axis[:, None]).ravel(), len(kept))
            for axis in face_normals.T
        ]
    )
    # The two sides of a sheet cancel out. Either side's normal is better than none.
    cancelled = np.flatnonzero(lengths(sums)[indices] < 1e-4)
    sums[indices[cancelled]] = face_normals[cancelled // 3]
    vertices = np.hstack([mesh.positions[kept], unit(sums)], dtype=np.float32)
    return Mesh(vertices, indices.astype(np.uint32))


def _faces(mesh: Mesh) -> tuple[Floats, Floats]:
    """A copy of each triangle's three vertices, and its normal by winding, or zero."""
    corners = mesh.vertices.take(mesh.indices, axis=0).reshape(-1, 3, 6)
    first = corners[:, 0, :3]
    return corners, unit(np.cross(corners[:, 1, :3] - first, corners[:, 2, :3] - first))
