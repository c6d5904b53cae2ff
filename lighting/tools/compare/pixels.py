"""When two pictures without antialiasing count as the same.

Drivers disagree about which side of an edge a pixel falls on, and about nothing else. So all
pixels off edges must be within 1/255, and only a small share of the rest may be further off.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lighting.tools.gpu.framebuffer import Pixels

EDGE_CONTRAST = 4  # a pixel is on an edge if one of its eight neighbours differs by more
SHARE_ALLOWED = 0.0005


class PixelDifference(NamedTuple):
    each: NDArray[np.uint8]  # the largest difference among each pixel's channels
    worst_off_edges: int
    worst_pixel: tuple[int, int]  # where that is
    share_off: float  # of all pixels, those off by more than 1
    matches: bool


def measure(original: Pixels, port: Pixels) -> PixelDifference:
    each = _difference(original, port)
    height, width = each.shape
    padded = np.pad(original, ((1, 1), (1, 1), (0, 0)), "edge")
    off_edges = each.copy()
    for down in range(3):
        for across in range(3):
            neighbours = padded[down : down + height, across : across + width]
            off_edges[_difference(original, neighbours) > EDGE_CONTRAST] = 0
    worst = int(off_edges.max())
    y, x = divmod(int((off_edges if worst > 1 else each).argmax()), width)
    share = np.count_nonzero(each > 1) / each.size
    return PixelDifference(each, worst, (x, y), share, bool(worst <= 1 and share <= SHARE_ALLOWED))


def _difference(a: Pixels, b: Pixels) -> NDArray[np.uint8]:
    red, green, blue, alpha = (np.maximum(a, b) - np.minimum(a, b)).transpose(2, 0, 1)
    largest: NDArray[np.uint8] = np.maximum(np.maximum(red, green), np.maximum(blue, alpha))
    return largest
