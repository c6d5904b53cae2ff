"""Faces with any number of corners, as triangles."""

import numpy as np
from mapbox_earcut import triangulate_float64

from lighting.tools.vectors import Array, dots


def triangulate(corners: Array, sizes: Array) -> Array:
    """Rows of three numbers into `corners`, which holds one face's positions after another's."""
    starts = np.cumsum(sizes) - sizes
    triangles = [np.empty((0, 3), int)]
    for size in np.unique(sizes[sizes >= 3]):
        faces = starts[sizes == size, None] + np.arange(size)
        fans = faces[:, [(0, corner, corner + 1) for corner in range(1, size - 1)]]
        spokes = corners[faces[:, 1:]] - corners[faces[:, :1]]
        areas = np.cross(spokes[:, :-1], spokes[:, 1:])
        normals = areas.sum(axis=1)
        folds_back = (dots(areas, normals[:, None]) < 0).any(axis=1)
        triangles.append(fans[~folds_back].reshape(-1, 3))
        for face, normal in zip(faces[folds_back], normals[folds_back], strict=True):
            triangles.append(face[_clip_ears(corners[face], normal)])
    return np.concatenate(triangles)


def _clip_ears(corners: Array, normal: Array) -> Array:
    """A concave face, seen along the axis nearest to its normal. Earcut winds anticlockwise."""
    axis = abs(normal).argmax()
    outline = corners[:, [(axis + 1) % 3, (axis + 2) % 3]].astype(np.float64, order="C")
    triangles = triangulate_float64(outline, np.array([len(outline)], np.uint32)).reshape(-1, 3)
    return triangles if normal[axis] > 0 else triangles[:, ::-1]
