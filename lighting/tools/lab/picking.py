"""Which triangle GL draws at a pixel, and where in it the pixel's centre lies."""

from typing import NamedTuple

import numpy as np

from lighting.tools.capture.replay import present
from lighting.tools.glsl.notes import CLIP, PICK, WEIGHTS
from lighting.tools.lab.lit_draw import LitDraw
from lighting.tools.vectors import Array

_QUICK_TO_REPLAY = 5000  # triangles


class Hit(NamedTuple):
    lit: LitDraw
    triangle: Array  # its three vertices
    world_corners: Array
    weights: Array  # of the corners, with which GL blends a varying
    depth: float


def pick(draws: list[LitDraw], gl_pixel: tuple[int, int]) -> tuple[Hit | None, bool]:
    """The nearest hit, and whether an edge runs between this pixel and one next to it."""
    hits, is_edge = [], False
    for lit in draws:
        viewport = np.array(lit.draw.viewport)
        pixel_size = 2 / np.maximum(viewport[2:], 1)
        ndc = (gl_pixel - viewport[:2] + 0.5) * pixel_size - 1
        triangles = _triangles_near(lit, ndc - 2 * pixel_size, ndc + 2 * pixel_size)
        if not len(triangles):
            continue
        box = (gl_pixel[0] - 1, gl_pixel[1] - 1, 3, 3)
        picks, weights = lit.replay.at_pixels(
            lit.draw, [PICK, WEIGHTS], box, triangles, sees_discarded=True
        )
        is_edge |= len(np.unique(picks[..., 0])) > 1
        number, depth = picks[1, 1, :2]
        if present(number):
            triangle = triangles[int(number)]
            clip = lit.replay.at_vertices(lit.draw, lit.draw.fetch(triangle), [CLIP])[0]
            hits.append(Hit(lit, triangle, lit.camera.from_clip(clip), weights[1, 1, :3], depth))
    return min(hits, key=lambda hit: hit.depth, default=None), is_edge


def _triangles_near(lit: LitDraw, ndc_low: Array, ndc_high: Array) -> Array:
    """Drop those wholly to one side of a box. That is far quicker than to replay a large mesh."""
    triangles = lit.draw.elements.triangles
    position = lit.draw.attributes.get(lit.position or "")
    if len(triangles) <= _QUICK_TO_REPLAY or not position or lit.object_to_clip is None:
        return triangles
    if position.dtype != "f4" or position.size < 3 or not len(position.table):
        return triangles
    xy_rows, w_row = lit.object_to_clip[:2], lit.object_to_clip[3]
    # Four planes through the eye, each facing away from the box.
    planes = np.vstack([np.outer(ndc_low, w_row) - xy_rows, xy_rows - np.outer(ndc_high, w_row)])
    beyond = planes[:, :3].astype("f4") @ position.table[:, :3].T > -planes[:, 3:].astype("f4")
    outcodes = np.einsum("p,pv->v", np.array([1, 2, 4, 8], "u1"), beyond.view("u1"))
    first, second, third = outcodes.take(triangles, mode="clip").T
    return np.asarray(triangles[first & second & third == 0])
