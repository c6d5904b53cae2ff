"""Why a pixel has its colour: the shader's own values from GL, beside the article's sum."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from lighting.tools.capture.replay import ReplayError, present
from lighting.tools.capture.snapshot import Draw
from lighting.tools.glsl.notes import CLIP, COLOUR, PICK, WEIGHTS
from lighting.tools.lab import line_values
from lighting.tools.lab.article_sum import article_sum
from lighting.tools.lab.line_values import LineValue, Reading
from lighting.tools.lab.lit_draw import LitDraw
from lighting.tools.lab.pane import Pane
from lighting.tools.lab.problems import mistakes
from lighting.tools.messages import lab as words
from lighting.tools.vectors import Array, as_bytes, lengths, unit


class Hit(NamedTuple):
    lit: LitDraw
    triangle: Array  # its three vertices
    weights: Array  # of the corners, with which GL blends a varying
    depth: float


@dataclass(frozen=True)
class Corner:
    position: list[float]
    normal: list[float]
    to_light: list[float]
    dot: float
    colour: list[int]
    weight: float


@dataclass
class Probe:
    """Vectors are in world space. Without a hit, or where the shader has none, they are None."""

    pixel: tuple[int, int]
    drawn: list[int]
    hit: bool = False
    verdict: str = "unpredicted"  # or agrees, edge, differs or undefined
    predicted: list[int] | None = None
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
    causes: list[str] = field(default_factory=list)  # what `check` finds wrong with the lesson
    draw: Draw | None = None

    def as_json(self) -> dict[str, Any]:
        facts = asdict(replace(self, values=[], draw=None))
        del facts["draw"]
        return facts | {"values": line_values.as_json(self.draw, self.values) if self.draw else []}


@np.errstate(all="ignore")  # a uniform may be NaN
def probe(pane: Pane, pixel: tuple[int, int], drawn: list[int]) -> Probe:
    """`pixel` counts across the whole picture, which may hold two canvases."""
    width, height = pane.scene.size
    gl_pixel = (pixel[0] % width, height - 1 - pixel[1])
    found = Probe(pixel, drawn, causes=mistakes(pane))
    try:
        hit, is_edge = _pick(pane, gl_pixel)
    except ReplayError as error:
        return replace(found, verdict="undefined", remark=words.UNREADABLE(reason=error))
    if not hit:
        found.predicted = _over_white(np.array(pane.frame.background))
        found.verdict = _verdict(found.predicted, drawn, is_edge)
        return found

    found.hit, found.draw = True, hit.lit.draw
    reading, found.values = line_values.by_line(hit.lit.replay, found.draw, hit.triangle, gl_pixel)
    _add_prediction(found, hit, reading, is_edge)
    _add_vectors(found, hit, reading)
    if any(one.name == "discard" and one.values[0] is not None for one in found.values):
        found.remark = words.DISCARDS()
    return found


def _pick(pane: Pane, gl_pixel: tuple[int, int]) -> tuple[Hit | None, bool]:
    """The nearest hit, and whether an edge runs between this pixel and one next to it."""
    hits, is_edge = [], False
    box = (gl_pixel[0] - 1, gl_pixel[1] - 1, 3, 3)
    for lit in (pane.lit(draw) for draw in pane.frame.draws if not draw.is_offscreen):
        if len(triangles := lit.triangles_near(gl_pixel)):
            picks, weights = lit.replay.at_pixels(lit.draw, [PICK, WEIGHTS], box, triangles, True)
            is_edge |= len(np.unique(picks[..., 0])) > 1
            number, depth = picks[1, 1, :2]
            if present(number):
                hits.append(Hit(lit, triangles[int(number)], weights[1, 1, :3], depth))
    return min(hits, key=lambda hit: hit.depth, default=None), is_edge


def _add_prediction(found: Probe, hit: Hit, reading: Reading, is_edge: bool) -> None:
    terms = article_sum(hit.lit.draw, hit.triangle, hit.weights)
    if terms and not np.isfinite(terms.ambient + terms.diffuse).all():
        found.verdict = "undefined"
    elif terms:
        found.ambient, found.diffuse = terms.ambient.tolist(), terms.diffuse.tolist()
        found.predicted = _over_white(np.append(terms.ambient + terms.diffuse, terms.alpha))
        # An edge explains a difference only if the shader's own colour is the predicted one.
        is_edge = is_edge and _are_alike(found.predicted, _over_white(reading.pixel[COLOUR]))
        found.verdict = _verdict(found.predicted, found.drawn, is_edge)


def _add_vectors(found: Probe, hit: Hit, reading: Reading) -> None:
    lit, light = hit.lit, hit.lit.light
    world_corners = lit.camera.from_clip(reading.corners[CLIP])
    found.position = (hit.weights @ world_corners).tolist()
    if not (light and present(reading.pixel[list(light.slots), :3]).all()):
        found.remark = words.NO_DOT()
        return

    def normal_and_to_light(slots: Array) -> Array:
        normal, way = slots[list(light.slots), :3]
        return np.asarray([normal, -way if light.is_negated else way] @ lit.shader_to_world)

    vectors = normal_and_to_light(reading.pixel)
    if not (np.isfinite(vectors).all() and lengths(vectors).all()):
        found.verdict = "undefined"
        return
    if light.dot.in_vertex_shader:
        vectors = unit(vectors)
        for number, weight in enumerate(hit.weights.tolist()):
            slots = np.nan_to_num(reading.corners[:, number])
            normal, to_light = normal_and_to_light(slots)
            position, colour = world_corners[number].tolist(), as_bytes(slots[COLOUR, :3]).tolist()
            dot = float(normal @ to_light)
            corner = Corner(position, normal.tolist(), to_light.tolist(), dot, colour, weight)
            found.corners.append(corner)
    normal, to_light = vectors
    found.normal, found.to_light = vectors.tolist()
    found.dot = float(normal @ to_light)
    found.angle = float(np.degrees(np.arccos(np.clip(unit(normal) @ unit(to_light), -1, 1))))
    if attribute := lit.draw.attributes.get(light.attribute):
        own = hit.weights @ attribute.fetch(hit.triangle)[:, :3]
        found.surface_angle = lit.surface_angles(normal, own[None], world_corners[None]).item()


def _over_white(rgba: Array) -> list[int]:
    rgba = rgba.clip(0, 1)
    return list(as_bytes(rgba[:3] + 1 - rgba[3]).tolist())


def _are_alike(colour: list[int], other: list[int]) -> bool:
    return bool(abs(np.subtract(colour, other)).max() <= 1)


def _verdict(predicted: list[int], drawn: list[int], is_edge: bool) -> str:
    if _are_alike(predicted, drawn):
        return "agrees"
    return "edge" if is_edge else "differs"
