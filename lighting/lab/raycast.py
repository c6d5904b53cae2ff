"""Which triangle shows at a point of the canvas, found without GL."""

import numpy as np
from numpy.typing import NDArray

from lighting.lab.shading import Array, Shading, transform


def cast(shading: Shading, canvas_points: Array) -> tuple[NDArray[np.bool_], Array, Array]:
    """For points that lie close together, in pixels from the top left: which of them hit, and
    for each hit the triangle's three vertices and their weights there."""
    object_to_clip = shading.world_to_clip @ shading.object_to_world
    ndc = (canvas_points / shading.scene.size * 2 - 1) * (1, -1)
    corners = _triangles_near(shading, object_to_clip, ndc)
    if not len(corners):
        return np.zeros(len(ndc), bool), corners, np.empty((0, 3))
    x, y, z, w = transform(object_to_clip, corners[..., :3]).transpose(2, 0, 1)

    # The weights that blend the corners onto the ray make x - ndc_x * w and y - ndc_y * w both
    # zero, so they lie along the cross product. In clip space they need no perspective correction.
    weights = np.cross(x - ndc[:, 0, None, None] * w, y - ndc[:, 1, None, None] * w)
    with np.errstate(divide="ignore", invalid="ignore"):  # triangles seen edge-on
        weights /= weights.sum(axis=2, keepdims=True)
        hit_z, hit_w = (weights * z).sum(axis=2), (weights * w).sum(axis=2)
        visible = (weights >= -1e-9).all(axis=2) & (abs(hit_z) <= hit_w)
        nearest = np.where(visible, hit_z / hit_w, np.inf).argmin(axis=1)
    hit = visible.any(axis=1)
    return hit, corners[nearest[hit]], weights[hit, nearest[hit]]


def _triangles_near(shading: Shading, object_to_clip: Array, ndc: Array) -> Array:
    """Drop triangles wholly to one side of the points: nearly all of a large mesh, cheaply."""
    mesh = shading.scene.mesh
    low, high = ndc.min(axis=0) - 1e-4, ndc.max(axis=0) + 1e-4
    w_row = object_to_clip[3]
    triangles = mesh.indices.reshape(-1, 3)
    for axis in 0, 1:
        # Two planes through the eye, each facing away from the points.
        planes = np.array(
            [low[axis] * w_row - object_to_clip[axis], object_to_clip[axis] - high[axis] * w_row],
            np.float32,
        )
        beyond = planes[:, :3] @ mesh.positions.T > -planes[:, 3:]
        side = (beyond[0].view(np.uint8) | beyond[1].view(np.uint8) << 1).take(triangles)
        triangles = triangles[(side[:, 0] & side[:, 1] & side[:, 2]) == 0]
    return np.asarray(mesh.vertices[triangles], np.float64)
