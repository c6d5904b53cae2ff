"""Why a pixel has its colour: the shader's own values from GL, beside the article's sum."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from lighting.tools.capture.replay import ReplayError, present
from lighting.tools.capture.snapshot import Draw
from lighting.tools.glsl.notes import CLIP, PICK
from lighting.tools.lab import line_values
from lighting.tools.lab.article_sum import ArticleSum, blend
from lighting.tools.lab.line_values import LineValue
from lighting.tools.lab.pane import Pane
from lighting.tools.lab.raycast import cast, triangles_near
from lighting.tools.lab.space import Space
from lighting.tools.vectors import Array, dots, face_normals, lengths, unit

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
    """Vectors are in world space. Without a hit, or where the shader has none, they are None."""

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
    values: list[LineValue] = field(default_factory=list)
    remark: str = ""
    draw: Draw | None = None

    def as_json(self) -> dict[str, Any]:
        facts = asdict(replace(self, values=[], draw=None))
        del facts["draw"]
        return facts | {"values": line_values.as_json(self.values)}


class _Candidates(NamedTuple):
    draw: Draw
    space: Space
    ndc: Array  # the footprint
    triangles: Array
    centre: int  # which of them GL draws at the pixel's centre, or -1
    depth: float


def probe(pane: Pane, pixel: tuple[int, int], drawn: list[int]) -> Probe:
    """`pixel` counts across the whole picture, which may hold two canvases."""
    width, height = pane.runner.scene.size
    gl_pixel = (pixel[0] % width, height - 1 - pixel[1])
    *rgb, alpha = np.clip(pane.frame.background, 0, 1)
    background = np.rint(np.minimum(np.add(rgb, 1 - alpha), 1) * 255).astype(int)
    missed = Probe(pixel, False, _verdict(background[None], drawn), background.tolist(), drawn)
    try:
        found = [_candidates(pane, draw, gl_pixel) for draw in pane.frame.draws]
    except ReplayError as error:
        return replace(missed, verdict="undefined", remark=f"No values can be read: {error}.")
    nearest = min(
        (one for one in found if len(one.triangles)), key=lambda one: one.depth, default=None
    )
    if not nearest:
        return missed

    draw, space, ndc, triangles, centre, _ = nearest
    vertices, roles, scene = draw.fetch(triangles), pane.roles(draw), pane.runner.scene
    clip = pane.replay.at_vertices(draw, vertices, [CLIP])[0].reshape(-1, 3, 4)
    own = scene.vertices.take(triangles, axis=0, mode="clip")  # for what the shader has dropped
    positions = vertices.get(roles.position or "", own)[..., :3].reshape(-1, 3, 3).astype(float)
    normals = (
        vertices.get(roles.normal or "", own[..., -3:])[..., :3].reshape(-1, 3, 3).astype(float)
    )
    per_vertex = roles.dot.in_vertex_shader if roles.dot else scene.name != "point-per-fragment"
    article = ArticleSum(scene, draw, space.object_to_world, per_vertex)

    weights, seen = cast(clip, ndc)
    seen[0] = centre
    # A sample takes its triangle's colour at the pixel's centre, even if that lies outside it.
    weights = np.nan_to_num(weights[0, seen])
    terms = article.inside(positions[seen], normals[seen], weights)
    colours = np.where(seen[:, None] >= 0, terms.to_bytes(), background)
    if centre < 0:
        return replace(missed, verdict=_verdict(colours, drawn))

    reading = line_values.read(pane.replay, draw, triangles[centre], gl_pixel)
    values = line_values.by_line(pane.replay, draw, triangles[centre], gl_pixel, reading)
    world_corners = space.from_clip(clip[centre])
    result = Probe(
        pixel,
        True,
        _verdict(colours, drawn),
        colours[0].tolist(),
        drawn,
        blend(world_corners, weights[0]).tolist(),
        ambient=terms.ambient[0].tolist(),
        diffuse=np.nan_to_num(terms.diffuse[0]).tolist(),
        values=values,
        draw=draw,
    )
    if any(one.name == "discard" and one.values[0] is not None for one in values):
        result = replace(
            result, remark="The shader discards this fragment: what is behind it shows."
        )
    vectors = reading.pixel[list(roles.slots), :3]
    if not roles.dot or not present(vectors).all():
        remark = "No dot product of a normal and a light runs here, so there are no arrows."
        return replace(result, remark=result.remark or remark)
    if not (np.isfinite(vectors).all() and lengths(vectors).all()):
        return replace(result, verdict="undefined")

    normal, to_light = pane.to_world(draw, space, unit(vectors) if per_vertex else vectors)
    surface = surface_normals(pane, space, world_corners[None], blend(normals[centre], weights[:1]))
    corners = []
    if per_vertex:
        at_corners = np.nan_to_num(
            pane.to_world(draw, space, reading.corners[list(roles.slots), :, :3])
        )
        corner_colours = article.inside(positions[[centre] * 3], normals[[centre] * 3], np.eye(3))
        columns = (
            world_corners,
            *at_corners,
            dots(*at_corners),
            corner_colours.to_bytes(),
            weights[0],
        )
        corners = [
            Corner(*row) for row in zip(*(column.tolist() for column in columns), strict=True)
        ]
    return replace(
        result,
        normal=normal.tolist(),
        to_light=to_light.tolist(),
        dot=float(normal @ to_light),
        angle=float(np.degrees(np.arccos(np.clip(unit(normal) @ unit(to_light), -1, 1)))),
        surface_angle=float(surface_angles(surface, normal[None])[0]),
        corners=corners,
    )


def surface_normals(pane: Pane, space: Space, world_corners: Array, mesh_normals: Array) -> Array:
    """Square to the surface: the one that a shape's own normals describe, or else its triangles."""
    own = unit(mesh_normals @ np.linalg.pinv(space.object_to_world[:3, :3]))
    if pane.settings.normals != "smooth":
        return own
    flat = face_normals(world_corners)
    return np.asarray(flat * np.sign(dots(flat, own))[:, None])


def surface_angles(true_normals: Array, used_normals: Array) -> Array:
    """Degrees between the shader's normals and the surface: 90 if right, below 0 if inside it."""
    sines = dots(true_normals, used_normals)
    along_surface = used_normals - true_normals * sines[:, None]
    angles: Array = np.degrees(np.arctan2(sines, lengths(along_surface)))
    return angles


def _candidates(pane: Pane, draw: Draw, gl_pixel: tuple[int, int]) -> _Candidates:
    space, triangles = pane.space(draw), draw.elements.triangles
    ndc = (_FOOTPRINT + gl_pixel - draw.viewport[:2]) / np.maximum(draw.viewport[2:], 1) * 2 - 1
    position = draw.attributes.get(pane.roles(draw).position or "")
    is_narrowed = False
    if (
        position
        and space.object_to_clip is not None
        and position.dtype == "f4"
        and position.size > 2
    ):
        with suppress(IndexError):  # a draw that runs past its buffer
            triangles = triangles_near(position.table[:, :3], triangles, space.object_to_clip, ndc)
            is_narrowed = True
    if not len(triangles):
        return _Candidates(draw, space, ndc, triangles, -1, 3)
    box = (gl_pixel[0] - 1, gl_pixel[1] - 1, 3, 3)
    picks = pane.replay.at_pixels(draw, [PICK], box, triangles, sees_discarded=True)[0]
    centre, depth = picks[1, 1, :2] if present(picks[1, 1, 0]) else (-1, 2)
    if not is_narrowed:  # keep those that GL draws round about
        kept = np.unique(picks[..., 0][present(picks[..., 0])]).astype(int)
        triangles, centre = triangles[kept], np.searchsorted(kept, centre) if centre >= 0 else -1
    return _Candidates(draw, space, ndc, triangles, int(centre), float(depth))


def _verdict(colours: Array, drawn: list[int]) -> str:
    if abs(colours[0] - drawn).max() <= 1:
        return "agrees"
    within = (colours.min(axis=0) - 1 <= drawn) & (drawn <= colours.max(axis=0) + 1)
    return "edge" if within.all() else "differs"
