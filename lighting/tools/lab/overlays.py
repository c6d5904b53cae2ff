"""What the lab marks on a lesson's picture: normals, the light, the probe's vectors, labels."""

import numpy as np

from lighting.tools.capture.replay import present
from lighting.tools.capture.snapshot import Attribute
from lighting.tools.glsl.notes import CLIP
from lighting.tools.lab.lit_draw import LitDraw
from lighting.tools.lab.pane import Pane
from lighting.tools.lab.probe import Probe
from lighting.tools.lab.scenes import BULB_RADIUS
from lighting.tools.lab.sketch import BY_DEPTH, IF_TAIL_SHOWS, ON_TOP, OUTLINE, Sketch, lettering
from lighting.tools.messages import lab as words
from lighting.tools.vectors import Array, lengths, unit

GREEN, YELLOW, WHITE, GREY = (70, 230, 130), (255, 210, 60), (255, 255, 255), (150, 155, 165)
MAX_ARROWS = 300
_INSET_RADIUS, _MARGIN, _TEXT_HEIGHT = 42, 6, 12  # pixels, at a stroke scale of 1


@np.errstate(all="ignore")  # a uniform may be NaN
def mark(sketch: Sketch, pane: Pane, probe: Probe | None) -> None:
    width, height = pane.scene.size
    captions = []
    if "normals" in pane.settings.show and (lit := pane.main):
        captions.append(_normals(sketch, lit))
    if "light" in pane.settings.show:
        mark_light = _bulb if pane.scene.has_bulb else _rays
        mark_light(sketch, np.array(pane.scene.light, float), np.array(pane.scene.placement[3])[:3])
    if probe:
        captions.append(_probe(sketch, probe))
    margin, top = round(_MARGIN * sketch.camera.stroke_scale), height
    for caption in filter(None, [*captions, pane.caption]):
        tag = _tag(sketch, caption)
        top -= len(tag) + margin
        sketch.stamp(tag, margin, top)
    if pane.label:
        x = 0 if sketch.left else width
        divider = np.array([[x, -9, 0], [x, height + 9, 0]])
        sketch.stroke(divider[0], divider[1], GREY, 1 / sketch.camera.stroke_scale)
        sketch.stamp(_tag(sketch, pane.label), margin, margin)


def _normals(sketch: Sketch, lit: LitDraw) -> str:
    """Returns a caption."""
    draw, light = lit.draw, lit.light
    if not (light and lit.position):
        return words.NO_NORMAL()
    vertices = draw.fetch(arrow_triangles(draw.attributes[lit.position], draw.elements.triangles))
    clip, used = lit.replay.at_vertices(draw, vertices, [CLIP, light.slots[0]])
    used = used[::3, :3]
    kept = (present(used) & np.isfinite(used)).all(axis=1) & used.any(axis=1)
    if not kept.any():
        return words.NO_NORMAL()
    corners = lit.camera.from_clip(clip).reshape(-1, 3, 3)[kept]
    own = (vertices[light.attribute][::3, :3] if light.attribute in vertices else used)[kept]
    normals = unit(used[kept] @ lit.shader_to_world)
    tails, length, radius = corners[:, 0], 0.1, 0.5
    if len(draw.elements.triangles) <= 12:
        # A little way into its own face, or it would run along an edge.
        same_face = own @ own.T > 0.999
        face_centres = same_face @ tails / same_face.sum(axis=1, keepdims=True).clip(1)
        tails, length, radius = 0.8 * tails + 0.2 * face_centres, 0.24, 0.9
    sketch.stroke(*lit.camera.ends(tails, normals * length), GREEN, radius, IF_TAIL_SHOWS, True)
    angles = lit.surface_angles(normals, own, corners).round(1) + 0.0
    if angles.min() == angles.max():
        return words.NORMAL_ANGLE(angle=angles.min())
    return words.NORMAL_ANGLES(low=angles.min(), high=angles.max())


def _rays(sketch: Sketch, world_direction: Array, world_centre: Array) -> None:
    travel = unit(world_direction)
    across = unit(np.cross(travel, (0, 0, 1) if abs(travel[2]) < 0.9 else (0, 1, 0)))
    for distance in np.linspace(1.3, 0.5, 9):  # as far upstream as the view allows
        tails = world_centre - travel * distance + np.outer(np.linspace(-0.5, 0.5, 5), across)
        if all(map(sketch.camera.pixel_of, tails)):
            break
    sketch.stroke(*sketch.camera.ends(tails, travel * 0.36), YELLOW, 1.1, BY_DEPTH, is_arrow=True)


def _bulb(sketch: Sketch, world_bulb: Array, world_centre: Array) -> None:
    """A small sun, with a line to the object. Out of view, it waits at the rim."""
    radius = BULB_RADIUS * sketch.camera.stroke_scale
    bulb, in_view = sketch.camera.bulb_mark(world_bulb)
    centre = sketch.camera.to_canvas(world_centre)
    to_centre = np.nan_to_num(centre - bulb)
    step = to_centre * radius / max(float(lengths(to_centre[:2])), radius * 2.8)
    if in_view:
        sketch.stroke(bulb + 2.8 * step, centre, YELLOW, 0.5, BY_DEPTH)
    else:
        sketch.stroke(bulb + 0.6 * step, bulb - 2 * step, YELLOW, 1, is_arrow=True)
        bulb = bulb + 3.2 * step
    rule = BY_DEPTH if in_view else ON_TOP
    outward = _on_circle(np.arange(0, 360, 45)) * radius
    sketch.stroke(bulb + outward * 1.55, bulb + outward * 2.1, YELLOW, 0.8, rule)
    sketch.stroke(bulb, bulb, YELLOW, BULB_RADIUS, rule)


def _probe(sketch: Sketch, probe: Probe) -> str:
    """Returns a caption."""
    camera, caption = sketch.camera, ""
    spot = np.array([probe.pixel[0] % camera.size[0] + 0.5, probe.pixel[1] + 0.5, 0])
    for corner in probe.corners:
        place = camera.to_canvas(np.array(corner.position))
        sketch.stroke(place, place, WHITE, 1.6)
    if probe.angle is not None:
        for vector, colour in (probe.to_light, YELLOW), (probe.normal, GREEN):
            tail, tip = camera.ends(np.array(probe.position), unit(np.array(vector)) * 0.45)
            sketch.stroke(tail, tip, colour, 1.2, is_arrow=True)
        _inset(sketch, probe.angle, spot)
        caption = f"θ = {probe.angle:.1f}°    cos θ = {np.cos(np.radians(probe.angle)):.3f}"
    sketch.stroke(spot, spot, WHITE, 2.4)
    return caption


def _inset(sketch: Sketch, degrees: float, spot: Array) -> None:
    """N, L and their angle seen side-on, since in the picture either may point at the eye."""
    (width, height), scale = sketch.camera.size, sketch.camera.stroke_scale
    radius, from_rim = _INSET_RADIUS * scale, (_INSET_RADIUS + _MARGIN) * scale
    centre = np.array([width - from_rim, from_rim, 0])
    if lengths(spot - centre) < 1.2 * radius:
        centre[1] = height - from_rim
    sketch.stroke(centre, centre, OUTLINE, _INSET_RADIUS)
    # The figure moves up and shrinks as L sinks below the surface.
    origin = centre + radius * np.array([-0.3, np.interp(degrees, (90, 160), (0.4, 0)), 0])
    length = radius * np.interp(degrees, (90, 160), (1.05, 0.75))

    def towards(turn: Array | float, share: float) -> Array:
        return np.asarray(origin + _on_circle(turn) * share * length)

    sketch.stroke(towards(270, 0.35), towards(90, 1), GREY, 0.8)  # the surface
    arc = towards(np.linspace(0, degrees, 17), 0.36)
    sketch.stroke(arc[:-1], arc[1:], WHITE, 0.5)
    sketch.stroke(origin, towards(degrees, 1), YELLOW, 1, is_arrow=True)
    sketch.stroke(origin, towards(0, 1), GREEN, 1, is_arrow=True)
    for letter, colour, (x, y, _) in (
        ("N", GREEN, towards(-17, 0.85)),
        ("L", YELLOW, towards(degrees + (15 if degrees < 55 else -15), 0.98)),
        ("θ", WHITE, towards(degrees / 2 if degrees > 35 else degrees + 25, 0.58)),
    ):
        pixels = lettering(letter, round(_TEXT_HEIGHT * scale), colour, cover=0)
        sketch.stamp(pixels, round(x - pixels.shape[1] / 2), round(y - len(pixels) / 2))


def _tag(sketch: Sketch, text: str) -> Array:
    height = round(_TEXT_HEIGHT * sketch.camera.stroke_scale)
    room = max(int(sketch.camera.size[0] / height * 1.9) - 4, 8)  # in letters
    return lettering(text if len(text) <= room else f"...{text[3 - room :]}", height)


def _on_circle(degrees: Array | float) -> Array:
    """Steps of length 1 on the canvas, clockwise from straight up."""
    turns = np.radians(degrees)
    return np.stack([np.sin(turns), -np.cos(turns), 0 * turns], axis=-1)


def arrow_triangles(position: Attribute, triangles: Array) -> Array:
    """Triangles whose first corner gets an arrow: all of a small mesh, a spread of a large one."""
    triangles = triangles[:: len(triangles) // 3000 + 1]
    triangles = np.concatenate([np.roll(triangles, turn, axis=1) for turn in range(3)])
    places = np.nan_to_num(position.fetch(triangles[:, 0])[:, :3])
    cells_across = 12
    while len(triangles) > MAX_ARROWS:  # keep the most central corner in each cell of a grid
        cells = np.round(places * cells_across)
        central_first = np.argsort(lengths(places * cells_across - cells))
        _, firsts = np.unique(cells[central_first] @ (1, 64, 4096), return_index=True)
        kept = central_first[firsts]
        triangles, places = triangles[kept], places[kept]
        cells_across = cells_across * 2 // 3
    return triangles
