"""Why a pixel has its colour: the sum worked out in numpy, beside what GL drew."""

from dataclasses import dataclass, field

import numpy as np

from lighting.lab.raycast import cast
from lighting.lab.shading import Array, Shading, blend, surface_angles, to_bytes

# The pixel's centre first, then a grid over it: antialiasing blends whatever shows there.
_GRID = np.linspace(-0.01, 1.01, 7)
_FOOTPRINT = np.array([(0.5, 0.5), *((x, y) for x in _GRID for y in _GRID)])


@dataclass(frozen=True)
class Corner:
    position: list[float]
    normal: list[float]
    to_light: list[float]
    dot: float
    colour: list[int]
    weight: float


@dataclass(frozen=True)
class Probe:
    """What `probe --json` prints. Vectors are in world space; without a hit they are None."""

    pixel: tuple[int, int]
    hit: bool
    verdict: str  # agrees, edge, differs or undefined
    predicted: list[int]
    drawn: list[int]
    position: list[float] | None = None
    normal: list[float] | None = None
    to_light: list[float] | None = None
    dot: float | None = None
    angle: float | None = None  # degrees between normal and to_light
    surface_angle: float | None = None  # degrees between normal and surface
    ambient: list[float] | None = None
    diffuse: list[float] | None = None
    corners: list[Corner] = field(default_factory=list)  # where the sum is done per vertex


def probe(shading: Shading, pixel: tuple[int, int], drawn: list[int]) -> Probe:
    """`pixel` counts across the whole picture, which may hold two canvases."""
    canvas_pixel = (pixel[0] % shading.scene.size[0], pixel[1])
    hit, corners, weights = cast(shading, _FOOTPRINT + canvas_pixel)
    lit = shading.inside(corners, weights)
    background = 255 if shading.lesson.has_bulb else 51  # the white page, or the clear colour
    colours = np.full((len(hit), 3), background)
    colours[hit] = to_bytes(lit)

    if abs(colours[0] - drawn).max() <= 1:
        verdict = "agrees"
    elif ((colours.min(axis=0) - 1 <= drawn) & (drawn <= colours.max(axis=0) + 1)).all():
        verdict = "edge"
    else:
        verdict = "differs"
    if not hit[0]:
        return Probe(pixel, False, verdict, colours[0].tolist(), drawn)

    lit_corners = [] if shading.lesson.per_fragment else _corners(shading, corners[0], weights[0])
    vectors = [lit.normal[0].tolist(), lit.to_light[0].tolist()]
    vectors += [vector for corner in lit_corners for vector in (corner.normal, corner.to_light)]
    true_normal = shading.corrected().inside(corners[:1], weights[:1]).normal
    return Probe(
        pixel,
        True,
        verdict if all(map(any, vectors)) else "undefined",
        colours[0].tolist(),
        drawn,
        position=shading.world_positions(blend(corners[0, :, :3], weights[:1]))[0].tolist(),
        normal=lit.normal[0].tolist(),
        to_light=lit.to_light[0].tolist(),
        dot=float(lit.dot[0]),
        angle=float(np.degrees(np.arccos(np.clip(lit.dot[0], -1, 1)))),
        surface_angle=float(surface_angles(true_normal, lit.normal[:1])[0]),
        ambient=lit.ambient[0].tolist(),
        diffuse=lit.diffuse[0].tolist(),
        corners=lit_corners,
    )


def _corners(shading: Shading, vertices: Array, weights: Array) -> list[Corner]:
    lit = shading.at_points(vertices[:, :3], vertices[:, 3:])
    positions = shading.world_positions(vertices[:, :3])
    columns = (positions, lit.normal, lit.to_light, lit.dot, to_bytes(lit), weights)
    return [Corner(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
