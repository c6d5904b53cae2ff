"""Where the bulb's mark is on a canvas, for drawing it and for dragging it."""

import numpy as np

from lighting.tools.lab.sketch import stroke_scale
from lighting.tools.lab.space import Space
from lighting.tools.vectors import Array

BULB_RADIUS = 6


def bulb_on_canvas(space: Space, world_bulb: Array) -> tuple[Array, bool]:
    """Its place as a row, kept within the rim, and whether that is where it really is."""
    x, y, z, w = space.world_to_clip @ (*world_bulb, 1)
    half = np.array(space.size) / 2
    reach = np.maximum(half - 2.6 * BULB_RADIUS * stroke_scale(space.size), 1)
    offset = np.array([x, -y]) * half  # from the canvas's centre, times w
    overshoot = max(*abs(offset) / reach, 1e-9)
    depth = (z / w + 1) / 2 if w >= overshoot else 0
    return np.array([[*(half + offset / max(w, overshoot)), depth]]), bool(w >= overshoot)
