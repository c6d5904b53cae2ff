"""A mesh, which way its faces wind, and two kinds of normals for it: each face's, or their sum."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lighting.tools.vectors import Array, dots, face_normals, lengths, unit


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

    def corners(self) -> Array:
        """A copy of each triangle's three vertices."""
        return np.asarray(self.vertices.take(self.indices, axis=0)).reshape(-1, 3, 6)


def flat(mesh: Mesh) -> Mesh:
    """Every triangle gets three vertices of its own, all with the triangle's normal."""
    corners = mesh.corners()
    corners[:, :, 3:] = face_normals(corners)[:, None]
    vertices = corners.reshape(-1, 6)
    return Mesh(vertices, np.arange(len(vertices), dtype=np.uint32))


def smooth(mesh: Mesh) -> Mesh:
    """Vertices in one place become one, with the normalised sum of the faces' normals there."""
    kept, merged = _welded(mesh.positions)
    indices = merged[mesh.indices]

    # Weighted by the angle at each corner, so that a square cut in two still counts once.
    corners = mesh.corners()
    normals = face_normals(corners)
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


def wound_outward(mesh: Mesh) -> Mesh:
    """Each triangle is wound as its neighbours are, and outward on each part that is closed."""
    triangles = mesh.indices.reshape(-1, 3)
    parts, flips = _agreeing(_welded(mesh.positions)[1][triangles])
    corners = mesh.positions[triangles]
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas *= np.where(flips, -1, 1)[:, None]

    def by_part(values: Array) -> Array:
        return np.bincount(parts, values)

    sizes = lengths(areas)
    gaps = np.column_stack([by_part(axis) for axis in areas.T])  # zero where nothing is missing
    centres = np.column_stack([by_part(axis * sizes) for axis in corners[:, 0].T])
    centres /= np.maximum(by_part(sizes), 1e-30)[:, None]
    volumes = by_part(dots(corners[:, 0], areas)) - dots(centres, gaps)
    is_closed = lengths(gaps) < 0.15 * by_part(sizes)  # a scan has a hole or two
    most_flipped = by_part(sizes * flips) > by_part(sizes) / 2
    flips = flips ^ np.where(is_closed, volumes < 0, most_flipped)[parts]
    return Mesh(mesh.vertices, np.where(flips[:, None], triangles[:, ::-1], triangles).ravel())


def _welded(positions: Array) -> tuple[Array, Array]:
    """One vertex for each place in the unit cube, and for each vertex the number of its place."""
    cells = np.round((positions + 1) * 1e6).astype(np.int64)
    keys = cells[:, 0] << 42 | cells[:, 1] << 21 | cells[:, 2]
    _, kept, merged = np.unique(keys, return_index=True, return_inverse=True)
    return kept, merged


def _agreeing(triangles: Array) -> tuple[Array, Array]:
    """For each triangle: its connected part, and whether to flip it to agree with that part."""
    starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) << 32 | np.maximum(starts, ends)
    order = np.argsort(keys)
    same = np.concatenate([[False], np.diff(keys[order]) == 0, [False]])
    pairs = np.flatnonzero(same[1:-1] & ~same[:-2] & ~same[2:])  # edges of just two triangles
    one, other = order[pairs], order[pairs + 1]
    # Triangle t is node 2t as it is, and 2t + 1 flipped. Nodes that agree are joined.
    a, b = one // 3 * 2, other // 3 * 2 + (starts[one] == starts[other])
    a, b = np.concatenate([[a, b], [a ^ 1, b ^ 1]], axis=1)
    roots = np.arange(2 * len(triangles))
    while len(a):
        roots[np.maximum(a, b)] = np.minimum(a, b)
        while not np.array_equal(above := roots[roots], roots):
            roots = above
        apart = roots[a] != roots[b]
        a, b = roots[a][apart], roots[b][apart]
    return np.minimum(roots[::2], roots[1::2]) // 2, roots[::2] > roots[1::2]
