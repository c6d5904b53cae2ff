"""Points of an object that show, each with the attributes that a vertex there would have."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lighting.tools.capture.replay import Replay, present
from lighting.tools.capture.snapshot import GEQUAL, GREATER, LESS, Draw
from lighting.tools.check.pose import Pose
from lighting.tools.glsl.notes import PICK, WEIGHTS
from lighting.tools.vectors import Array, dots, lengths, unit

_SIDE = 40  # pixels across the object, however large it is on the canvas
CLOSE_UP_BOX = (0, 0, _SIDE, _SIDE)
_MOST_SAMPLES = 150


class Samples(NamedTuple):
    corners: dict[str, Array]  # of each one's triangle: samples × 3 × 4, by attribute
    weights: Array  # of those corners
    triangles: Array  # their indices

    def __len__(self) -> int:
        return len(self.weights)

    def blend(self, attribute: str) -> Array:
        return np.asarray(np.einsum("sc,sci->si", self.weights, self.corners[attribute]))

    def vertices(self, position: str) -> dict[str, Array]:
        """A blend of normals is shorter than any, so all but the position keep their length."""
        vertices = {name: self.blend(name) for name in self.corners}
        for name in vertices.keys() - {position, "lighting_index"}:
            length = dots(self.weights, lengths(self.corners[name][..., :3]))
            vertices[name][:, :3] = unit(vertices[name][:, :3]) * length[:, None]
        return vertices


def nearer_is_more(draw: Draw, pose: Pose) -> bool:
    """Whether depth grows towards the eye."""
    if not pose.is_perspective:
        return draw.depth_cleared_to == 0 and draw.depth_function in (GREATER, GEQUAL)
    z, w = pose.object_to_clip[2:]
    return bool(z[3] - z[:3] @ w[:3] / (w[:3] @ w[:3]) * w[3] > 0)


def with_nearest_in_front(draw: Draw, pose: Pose) -> Draw:
    tested = replace(draw, depth_test=True, depth_writes=True, has_depth_buffer=True)
    if nearer_is_more(draw, pose):
        return replace(tested, depth_function=GREATER, depth_cleared_to=0)
    return replace(tested, depth_function=LESS, depth_cleared_to=1)


def close_up(draw: Draw, pose: Pose, object_box: Array) -> Draw:
    """With the viewport in which the object fills CLOSE_UP_BOX."""
    low, high = np.array([-1.0, -1]), np.array([1.0, 1])
    ndc = pose.to_ndc(object_box)[:, :2]
    if np.isfinite(ndc).all():
        low, high = ndc.min(axis=0).clip(-1, 1), ndc.max(axis=0).clip(-1, 1)
    size = 2 * _SIDE / np.maximum(high - low, 0.01)  # viewports have a limit
    viewport = tuple(np.rint([*(-(low + 1) / 2 * size), *size]).astype(int).tolist())
    return replace(draw, viewport=viewport)


def picks(replay: Replay, close_up: Draw) -> Array:
    """For each pixel: the triangle, its depth, and its corners' weights; or NaN."""
    pick, weights = replay.at_pixels(close_up, [PICK, WEIGHTS], CLOSE_UP_BOX)
    found = np.dstack([pick[..., :2], weights[..., :3]]).reshape(-1, 5).astype(float)
    return np.where(present(found[:, :1]), found, np.nan)


def samples_at(draw: Draw, picked: Array) -> Samples:
    shown = np.random.default_rng(0).permutation(picked[np.isfinite(picked).all(axis=1)])
    shown = shown[:_MOST_SAMPLES]
    triangles = draw.elements.triangles[shown[:, 0].astype(int)]
    corners = {
        name: table.reshape(len(shown), 3, table.shape[1]).astype(float)
        for name, table in draw.fetch(triangles).items()
    }
    return Samples(corners, shown[:, 2:], triangles)
