"""Which way a model's faces wind, which decides where the normals that we make will point."""

import numpy as np

from lighting.tools.vectors import Array, dots, lengths


def welded(positions: Array) -> tuple[Array, Array]:
    """One vertex for each place in the unit cube, and for each vertex the number of its place."""
    cells = np.round((positions + 1) * 1e6).astype(np.int64)
    keys = cells[:, 0] << 42 | cells[:, 1] << 21 | cells[:, 2]
    _, kept, merged = np.unique(keys, return_index=True, return_inverse=True)
    return kept, merged


def outward(positions: Array, triangles: Array) -> Array:
    """The triangles, wound as their neighbours are, and outward on each part that is closed."""
    parts, flips = _agreeing(welded(positions)[1][triangles])
    corners = positions[triangles]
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
    return np.where(flips[:, None], triangles[:, ::-1], triangles)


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
