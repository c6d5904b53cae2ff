"""What the lab marks on a lesson's picture: normals, the light, the probe's vectors, labels."""

import numpy as np

from lighting.tools.capture.replay import present
from lighting.tools.capture.snapshot import Attribute
from lighting.tools.glsl.notes import CLIP
from lighting.tools.lab.camera import BULB_RADIUS, Camera
from lighting.tools.lab.lettering import lettering
from lighting.tools.lab.lit_draw import LitDraw
from lighting.tools.lab.pane import Pane
from lighting.tools.lab.probe import Probe
from lighting.tools.lab.sketch import BY_DEPTH, IF_TAIL_SHOWS, ON_TOP, OUTLINE, Colour, Marks, Tag
from lighting.tools.messages import lab as words
from lighting.tools.vectors import Array, lengths, unit

GREEN, YELLOW, WHITE, GREY = (70, 230, 130), (255, 210, 60), (255, 255, 255), (150, 155, 165)
MAX_ARROWS = 300
_INSET_RADIUS = 42  # pixels, at a stroke scale of 1


class Overlays:
    """The marks and tags for one canvas, which is the first or the second."""

    @np.errstate(all="ignore")  # a uniform may be NaN
    def __init__(self, pane: Pane, probe: Probe | None, number: int) -> None:
        self.marks: list[Marks] = []
        self.tags: list[Tag] = []
        self._camera = Camera(pane.scene)
        self._scale = self._camera.stroke_scale
        self._margin = round(6 * self._scale)
        self._caption_bottom = pane.scene.size[1]

        if "normals" in pane.settings.show and (lit := pane.main):
            self._caption(self._normals(lit, pane.settings.normals == "smooth"))
        if "light" in pane.settings.show:
            mark_light = self._bulb if pane.scene.has_bulb else self._rays
            mark_light(np.array(pane.scene.light, float), np.array(pane.scene.placement[3])[:3])
        if probe:
            self._probe(probe)
        if pane.caption:
            self._caption(pane.caption)
        if pane.label:
            width, height = pane.scene.size
            x = 0 if number else width
            self._stroke(np.array([x, -9, 0]), np.array([x, height + 9, 0]), GREY, 1 / self._scale)
            self.tags.append(Tag(self._words(pane.label), self._margin, self._margin))

    def _normals(self, lit: LitDraw, surface_is_flat: bool) -> str:
        """Returns a caption."""
        draw, light = lit.draw, lit.light
        if not (light and lit.position):
            return words.NO_NORMAL()
        vertices = draw.fetch(
            arrow_triangles(draw.attributes[lit.position], draw.elements.triangles)
        )
        clip, used = lit.replay.at_vertices(draw, vertices, [CLIP, light.slots[0]])
        used = used[::3, :3]
        kept = (present(used) & np.isfinite(used)).all(axis=1) & used.any(axis=1)
        if not kept.any():
            return words.NO_NORMAL()
        corners = self._camera.from_clip(clip).reshape(-1, 3, 3)[kept]
        own = (vertices[light.attribute][::3, :3] if light.attribute in vertices else used)[kept]
        normals = unit(used[kept] @ lit.shader_to_world)
        tails = corners[:, 0]
        if len(draw.elements.triangles) <= 12:
            # A little way into its own face, or it would run along an edge.
            same_face = own @ own.T > 0.999
            face_centres = same_face @ tails / same_face.sum(axis=1, keepdims=True).clip(1)
            self._arrows(
                0.8 * tails + 0.2 * face_centres, normals * 0.24, GREEN, 0.9, IF_TAIL_SHOWS
            )
        else:
            self._arrows(tails, normals * 0.1, GREEN, 0.5, IF_TAIL_SHOWS)
        angles = lit.surface_angles(normals, own, corners if surface_is_flat else None)
        low, high = (round(float(angle), 1) + 0.0 for angle in (angles.min(), angles.max()))
        if low == high:
            return words.NORMAL_ANGLE(angle=low)
        return words.NORMAL_ANGLES(low=low, high=high)

    def _rays(self, world_direction: Array, world_centre: Array) -> None:
        travel = unit(world_direction)
        across = unit(np.cross(travel, (0, 0, 1) if abs(travel[2]) < 0.9 else (0, 1, 0)))
        for distance in np.linspace(1.3, 0.5, 9):  # as far upstream as the view allows
            tails = world_centre - travel * distance + np.outer(np.linspace(-0.5, 0.5, 5), across)
            if all(map(self._camera.pixel_of, tails)):
                break
        self._arrows(tails, travel * 0.36, YELLOW, 1.1, BY_DEPTH)

    def _bulb(self, world_bulb: Array, world_centre: Array) -> None:
        """A small sun, with a line to the object. Out of view, it waits at the rim."""
        radius = BULB_RADIUS * self._scale
        bulb, in_view = self._camera.bulb_mark(world_bulb)
        centre = self._camera.to_canvas(world_centre)
        to_centre = np.nan_to_num(centre - bulb)
        step = to_centre * radius / max(float(lengths(to_centre[:2])), radius * 2.8)
        if in_view:
            self.marks.append(
                Marks(bulb + 2.8 * step, centre, YELLOW, self._scale / 2, 0, BY_DEPTH)
            )
        else:
            self._stroke(bulb + 0.6 * step, bulb - 2 * step, YELLOW, 1, is_arrow=True)
            bulb = bulb + 3.2 * step
        rule = BY_DEPTH if in_view else ON_TOP
        outward = _on_circle(np.arange(0, 360, 45)) * radius
        rays = bulb + outward * 1.55, bulb + outward * 2.1
        self.marks.append(Marks(*rays, YELLOW, 0.8 * self._scale, 0, rule, 0.45))
        self.marks.append(Marks(bulb, bulb, YELLOW, radius, 0, rule, 0.45))

    def _probe(self, probe: Probe) -> None:
        spot = np.array([probe.pixel[0] % self._camera.size[0] + 0.5, probe.pixel[1] + 0.5, 0])
        for corner in probe.corners:
            place = self._camera.to_canvas(np.array(corner.position))
            self._stroke(place, place, WHITE, 1.6)
        if probe.position and probe.normal and probe.to_light and probe.angle is not None:
            for vector, colour in (probe.to_light, YELLOW), (probe.normal, GREEN):
                self._arrows(np.array(probe.position), unit(np.array(vector)) * 0.45, colour, 1.2)
            self._inset(probe.angle, spot)
            cosine = np.cos(np.radians(probe.angle))
            self._caption(f"θ = {probe.angle:.1f}°    cos θ = {cosine:.3f}")
        self._stroke(spot, spot, WHITE, 2.4)

    def _inset(self, degrees: float, spot: Array) -> None:
        """N, L and their angle seen side-on, since in the picture either may point at the eye."""
        radius = _INSET_RADIUS * self._scale
        centre = np.array([self._camera.size[0] - radius - self._margin, radius + self._margin, 0])
        if lengths(spot - centre) < 1.2 * radius:
            centre[1] = self._camera.size[1] - centre[1]
        self._stroke(centre, centre, OUTLINE, _INSET_RADIUS)
        # The figure moves up and shrinks as L sinks below the surface.
        origin = centre + radius * np.array([-0.3, np.interp(degrees, (90, 160), (0.4, 0)), 0])
        length = radius * np.interp(degrees, (90, 160), (1.05, 0.75))

        def towards(turn: Array | float, share: float) -> Array:
            return np.asarray(origin + _on_circle(turn) * share * length)

        self._stroke(towards(270, 0.35), towards(90, 1), GREY, 0.8)  # the surface
        arc = towards(np.linspace(0, degrees, 17), 0.36)
        self._stroke(arc[:-1], arc[1:], WHITE, 0.5)
        self._stroke(origin, towards(degrees, 1), YELLOW, 1, is_arrow=True)
        self._stroke(origin, towards(0, 1), GREEN, 1, is_arrow=True)
        self._letter("N", GREEN, towards(-17, 0.85))
        self._letter("L", YELLOW, towards(degrees + (15 if degrees < 55 else -15), 0.98))
        self._letter("θ", WHITE, towards(degrees / 2 if degrees > 35 else degrees + 25, 0.58))

    def _stroke(
        self, tails: Array, tips: Array, colour: Colour, radius: float, is_arrow: bool = False
    ) -> None:
        radius *= self._scale
        self.marks.append(Marks(tails, tips, colour, radius, 8 * radius if is_arrow else 0))

    def _arrows(
        self, world_tails: Array, vectors: Array, colour: Colour, radius: float, rule: int = ON_TOP
    ) -> None:
        tails, tips = (
            self._camera.to_canvas(world_tails),
            self._camera.to_canvas(world_tails + vectors),
        )
        radius *= self._scale
        if_hidden = 0.35 if rule == BY_DEPTH else 0
        self.marks.append(Marks(tails, tips, colour, radius, 8.5 * radius, rule, if_hidden))

    def _letter(self, letter: str, colour: Colour, centre: Array) -> None:
        pixels = lettering(letter, round(12 * self._scale), colour, boxed=False)
        height, width, _ = pixels.shape
        self.tags.append(Tag(pixels, round(centre[0] - width / 2), round(centre[1] - height / 2)))

    def _caption(self, text: str) -> None:
        pixels = self._words(text)
        self._caption_bottom -= len(pixels) + self._margin
        self.tags.append(Tag(pixels, self._margin, self._caption_bottom))

    def _words(self, text: str) -> Array:
        height = round(12 * self._scale)
        room = max(int(self._camera.size[0] / height * 1.9) - 4, 8)  # in letters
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
