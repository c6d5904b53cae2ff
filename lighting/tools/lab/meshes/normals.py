"""A mesh, and the two ways to give its vertices normals: each face's, or their sum."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lighting.tools.lab.meshes.winding import outward, welded
from lighting.tools.vectors import Array, face_normals, lengths, unit


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: NDArray[np.float32]  # a row each: position x y z, normal x y z, in object space
    indices: NDArray[np.unsignedinteger]  # three for each triangle

    @property
    def positions(self) -> NDArray[np.float32]:
        return self.vertices[:, :3]

    @property
    def normals(self) -> NDArray[np.float32]:
        return self.vertices[:, 3:]


def wound_outward(mesh: Mesh) -> Mesh:
    return Mesh(mesh.vertices, outward(mesh.positions, mesh.indices.reshape(-1, 3)).ravel())


def flat(mesh: Mesh) -> Mesh:
    """Every triangle gets three vertices of its own, all with the triangle's normal."""
    corners, normals = _faces(mesh)
    corners[:, :, 3:] = normals[:, None]
    vertices = corners.reshape(-1, 6)
    return Mesh(vertices, np.arange(len(vertices), dtype=np.uint32))


def smooth(mesh: Mesh) -> Mesh:
    """Vertices in one place become one, with the normalised sum of the faces' normals there."""
    kept, merged = welded(mesh.positions)
    indices = merged[mesh.indices]

    # Weighted by the angle at each corner, so that a square cut in two still counts once.
    corners, normals = _faces(mesh)
    edges = unit(corners[:, [1, 2, 0], :3] - corners[:, :, :3])
    cosines = -np.einsum("fci,fci->fc", edges, edges[:, [2, 0, 1]])
    angles = np.arccos(np.clip(cosines, -1, 1))
    sums = np.column_stack(
        [np.bincount(indices, (angles * axis[:, None]).ravel(), len(kept)) for axis in normals.T]
    )
    # The two sides of a sheet cancel out. Either side's normal is better than none.
    cancelled = np.flatnonzero(lengths(sums)[indices] < 1e-4)
    sums[indices[cancelled]] = normals[cancelled // 3]
    vertices = np.hstack([mesh.positions[kept], unit(sums)], dtype=np.float32)
    return Mesh(vertices, indices.astype(np.uint32))


def _faces(mesh: Mesh) -> tuple[Array, Array]:
    """A copy of each triangle's three vertices, and its normal by winding, or zero."""
    corners = mesh.vertices.take(mesh.indices, axis=0).reshape(-1, 3, 6)
    return corners, face_normals(corners)
