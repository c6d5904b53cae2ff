"""Which triangles lie under a pixel, and where in each, found without drawing."""

import numpy as np

from lighting.tools.vectors import Array


def triangles_near(positions: Array, triangles: Array, object_to_clip: Array, ndc: Array) -> Array:
    """Drop triangles wholly to one side of the points: nearly all of a large mesh, cheaply."""
    low, high = ndc.min(axis=0) - 1e-4, ndc.max(axis=0) + 1e-4
    w_row = object_to_clip[3]
    for axis in 0, 1:
        # Two planes through the eye, each facing away from the points.
        planes = np.array(
            [low[axis] * w_row - object_to_clip[axis], object_to_clip[axis] - high[axis] * w_row],
            np.float32,
        )
        if triangles.size < len(positions) // 4:  # few are left, so look at their corners alone
            beyond = positions[triangles] @ planes[:, :3].T > -planes[:, 3]
            triangles = triangles[~np.any(np.all(beyond, axis=1), axis=-1)]
            continue
        beyond = planes[:, :3] @ positions.T > -planes[:, 3:]
        side = (beyond[0].view(np.uint8) | beyond[1].view(np.uint8) << 1).take(triangles)
        triangles = triangles[(side[:, 0] & side[:, 1] & side[:, 2]) == 0]
    return triangles


def cast(clip_corners: Array, ndc: Array) -> tuple[Array, Array]:
    """For each point: its weights in every triangle, and the nearest that it hits, or -1."""
    x, y, z, w = clip_corners.transpose(2, 0, 1)
    # The weights that blend the corners onto the ray make x - ndc_x * w and y - ndc_y * w both
    # zero, so they lie along the cross product. In clip space they need no perspective correction.
    weights = np.cross(x - ndc[:, 0, None, None] * w, y - ndc[:, 1, None, None] * w)
    with np.errstate(divide="ignore", invalid="ignore"):  # triangles seen edge-on
        weights /= weights.sum(axis=2, keepdims=True)
        hit_z, hit_w = (weights * z).sum(axis=2), (weights * w).sum(axis=2)
        visible = (weights >= -1e-9).all(axis=2) & (abs(hit_z) <= hit_w)
        nearest = np.where(visible, hit_z / hit_w, np.inf).argmin(axis=1)
    return weights, np.where(visible.any(axis=1), nearest, -1)
