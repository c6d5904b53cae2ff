"""Outlined arrows, lines and discs as triangles, and text as pixels, for the painter.

A point is x and y in pixels from the top left, and a depth from -1 to 1.
"""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lighting.host.framebuffer import Pixels
from lighting.host.painter import DEEP_VERTEX, Vertices
from lighting.lab.normals import lengths, unit
from lighting.lab.shading import Array

Colour = tuple[int, int, int, int]
OUTLINE = (24, 26, 32, 255)

# The corners of a shaft and a head: how far from the tail to the tip, how many head lengths
# further, and how many half widths to the side.
_SHAFT = [(0, 0, -1), (0, 0, 1), (1, -1, 1), (0, 0, -1), (1, -1, 1), (1, -1, -1)]
_ARROW = np.array([*_SHAFT, (1, -1, -3.4), (1, -1, 3.4), (1, 0, 0)]).T
# How each of those corners moves out to make the outline: forwards, and to the side.
_RIM = np.array(
    [(-1, -1), (-1, 1), (0, 1), (-1, -1), (0, 1), (0, -1), (-1, -1.6), (-1, 1.6), (2.6, 0)]
).T


def arrows(tails: Array, tips: Array, colour: Colour, width: float) -> Vertices:
    span = tips - tails
    length = lengths(span[:, :2])[:, None]
    forward = np.zeros_like(span)
    forward[:, :2] = unit(span[:, :2])
    side = forward[:, [1, 0, 2]] * (1, -1, 0)
    head = np.minimum(width * 4.2, length * 0.7)

    def offset(along: Array, across: Array) -> Array:
        return along[..., None] * forward[:, None] + across[..., None] * side[:, None]

    body = tails[:, None] + _ARROW[0, :, None] * span[:, None]
    body += offset(_ARROW[1] * head, _ARROW[2] * width / 2)
    rim = body + offset(*(_RIM * width * 0.4))
    return np.concatenate([_coloured(rim, OUTLINE), _coloured(body, colour)])


def discs(centres: Array, colour: Colour, radius: float) -> Vertices:
    turns = np.linspace(0, 2 * np.pi, 21)
    circle = np.column_stack([np.cos(turns), np.sin(turns), np.zeros_like(turns)])
    fan = np.stack([circle[:-1], circle[1:], np.zeros((20, 3))], axis=1).reshape(-1, 3)
    rim, body = (centres[:, None] + fan * r for r in (radius + radius**0.5 / 2, radius))
    return np.concatenate([_coloured(rim, OUTLINE), _coloured(body, colour)])


@lru_cache(maxsize=16)
def label(text: str, height: int) -> Pixels:
    """White words on a dark tag, which shows on any background."""
    font, margin = _font(height), height // 2
    size = (round(font.getlength(text)) + 2 * margin, height + margin + 1)
    tag = Image.new("RGBA", size, (*OUTLINE[:3], 0))
    draw = ImageDraw.Draw(tag)
    draw.rounded_rectangle((0, 0, size[0] - 1, size[1] - 1), margin // 2, (*OUTLINE[:3], 225))
    draw.text((margin, size[1] / 2), text, "white", font, anchor="lm")
    return np.asarray(tag)


@lru_cache(maxsize=2)
def _font(height: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(height)


def _coloured(points: Array, colour: Colour) -> Vertices:
    vertices = np.zeros(points.size // 3, DEEP_VERTEX)
    vertices["position"] = points.reshape(-1, 3)
    vertices["colour"] = colour
    return vertices
