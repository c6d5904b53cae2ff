"""What the lab marks on a lesson's picture: normals, the light, the probe's vectors, labels."""

from functools import cached_property
from typing import Any

import numpy as np

from lighting.tools.capture.replay import present
from lighting.tools.capture.snapshot import Attribute, Draw
from lighting.tools.glsl.notes import CLIP
from lighting.tools.gpu.framebuffer import Pixels
from lighting.tools.lab.bulb import BULB_RADIUS, bulb_on_canvas
from lighting.tools.lab.lettering import lettering
from lighting.tools.lab.pane import Pane
from lighting.tools.lab.probe import Probe, surface_angles, surface_normals
from lighting.tools.lab.sketch import (
    BY_DEPTH,
    IF_TAIL_SHOWS,
    ON_TOP,
    Colour,
    Marks,
    Tag,
    stroke_scale,
)
from lighting.tools.lab.space import Space
from lighting.tools.vectors import Array, lengths, unit

GREEN, YELLOW, WHITE, GREY = (70, 230, 130), (255, 210, 60), (255, 255, 255), (150, 155, 165)
MAX_ARROWS = 300


class Overlays:
    def __init__(self, pane: Pane) -> None:
        self.marks: list[Marks] = []
        self.tags: list[Tag] = []
        self._pane, self._scene = pane, pane.runner.scene
        self._scale = stroke_scale(self._scene.size)
        self._bottom = self._scene.size[1]  # of the next caption

    @cached_property
    def _space(self) -> Space:
        return self._pane.space(self._pane.main_draw)

    def compose(self, probe: Probe | None, number: int, canvas_count: int) -> None:
        shown, draw = self._pane.settings.show, self._pane.main_draw
        if "normals" in shown and draw:
            self._normals(draw)
        if "light" in shown:
            (self._bulb if self._scene.has_bulb else self._rays)()
        if probe:
            self._figure(probe)
        if canvas_count > 1:
            x = 0 if number else self._scene.size[0]
            ends = np.array([[x, -9, 0], [x, self._scene.size[1] + 9, 0]])
            self.marks.append(Marks(ends[:1], ends[1:], GREY, 1))
            margin = round(6 * self._scale)
            self.tags.append(Tag(self._words(self._pane.label), margin, margin))

    def caption(self, text: str) -> None:
        pixels, margin = self._words(text), round(6 * self._scale)
        self._bottom -= len(pixels) + margin
        self.tags.append(Tag(pixels, margin, self._bottom))

    def _normals(self, draw: Draw) -> None:
        pane, roles = self._pane, self._pane.roles(draw)
        if not (roles.dot and roles.position in draw.attributes and roles.normal):
            self.caption("This shader lights with no normal")
            return
        triangles = arrow_triangles(draw.attributes[roles.position], draw.elements.triangles)
        vertices = draw.fetch(triangles)
        clip, used = pane.replay.at_vertices(draw, vertices, [CLIP, roles.slots[0]])
        corners, used = self._space.from_clip(clip).reshape(-1, 3, 3), used[::3, :3]
        own = vertices[roles.normal][::3, :3] if roles.normal in vertices else used
        kept = (present(used) & np.isfinite(used)).all(axis=1) & (lengths(np.nan_to_num(used)) > 0)
        if not kept.any():
            self.caption("This shader has no normal at its vertices")
            return
        corners, own = corners[kept], own[kept]
        normals, tails = unit(pane.to_world(draw, self._space, used[kept])), corners[:, 0]
        is_small = len(draw.elements.triangles) <= 12
        if is_small:  # a little way into its own face, or it would run along an edge
            same_face = own @ own.T > 0.999
            tails = tails + 0.2 * (
                same_face @ tails / same_face.sum(axis=1, keepdims=True).clip(1) - tails
            )
        length, radius = (0.24, 0.9) if is_small else (0.1, 0.5)
        self._arrows(tails, normals * length, GREEN, radius, IF_TAIL_SHOWS)
        angles = surface_angles(surface_normals(pane, self._space, corners, own), normals)
        low, high = (f"{angle:.1f}°" for angle in (angles.min(), angles.max()))
        self.caption(f"Normal to surface: {low}" + f" to {high}" * (low != high))

    def _rays(self) -> None:
        centre, travel = (
            self._space.object_to_world[:3, 3],
            unit(np.array(self._scene.light, float)),
        )
        across = unit(np.cross(travel, (0, 0, 1) if abs(travel[2]) < 0.9 else (0, 1, 0)))
        row = np.outer(np.linspace(-0.5, 0.5, 5), across)
        # As far upstream as the view allows.
        starts = (centre - travel * distance + row for distance in np.linspace(1.3, 0.5, 9))
        tails = next(
            (s for s in starts if all(map(self._space.pixel_of, s))), centre - travel / 2 + row
        )
        self._arrows(tails, travel * 0.36, YELLOW, 1.1, BY_DEPTH, 0.35)

    def _bulb(self) -> None:
        """A small sun, with a line to the object. Out of view, it waits at the rim."""
        radius = BULB_RADIUS * self._scale
        bulb, in_view = bulb_on_canvas(self._space, np.array(self._scene.light, float))
        turns = np.arange(8) * np.pi / 4
        outward = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]) * radius
        centre = self._space.to_canvas(self._space.object_to_world[None, :3, 3])
        towards = np.append(unit(np.nan_to_num(centre - bulb)[0, :2]), 0) * radius
        if in_view:
            gap = min(2.8 * radius / max(float(lengths((centre - bulb)[0, :2])), 1e-9), 1)
            start = bulb + (centre - bulb) * gap
            self.marks.append(Marks(start, centre, YELLOW, 0.5 * self._scale, 0, BY_DEPTH))
        else:
            tip, bulb = bulb - towards * 2, bulb + towards * 3.2
            self.marks.append(
                Marks(bulb - towards * 2.6, tip, YELLOW, self._scale, 8 * self._scale)
            )
        rule = BY_DEPTH if in_view else ON_TOP
        rays = bulb + outward * 1.55, bulb + outward * 2.1
        self.marks.append(Marks(*rays, YELLOW, 0.8 * self._scale, 0, rule, 0.45))
        self.marks.append(Marks(bulb, bulb, YELLOW, radius, 0, rule, 0.45))

    def _figure(self, probe: Probe) -> None:
        """N, L and the angle between them, as a textbook draws them."""
        spot = np.array([[probe.pixel[0] % self._scene.size[0] + 0.5, probe.pixel[1] + 0.5, 0]])
        if probe.corners:
            corners = self._space.to_canvas(np.array([corner.position for corner in probe.corners]))
            self.marks.append(Marks(corners, corners, WHITE, 1.6 * self._scale))
        if probe.position and probe.normal and probe.to_light and probe.angle is not None:
            start, (normal, to_light) = (
                np.array([probe.position]),
                unit(np.array([probe.normal, probe.to_light])),
            )
            sideways = unit(to_light - normal * (normal @ to_light))
            turns = np.radians(np.linspace(0, probe.angle, 17))[:, None]
            arc = self._space.to_canvas(
                start + 0.2 * (normal * np.cos(turns) + sideways * np.sin(turns))
            )
            self.marks.append(Marks(arc[:-1], arc[1:], WHITE, 0.6 * self._scale))
            for vector, colour in (to_light, YELLOW), (normal, GREEN):
                self._arrows(start, vector * 0.45, colour, 1.2)
            ends = np.array([self.marks[-1].tips[0], self.marks[-2].tips[0], arc[8]])[:, :2]
            ways = unit(np.nan_to_num(ends - spot[:, :2]))
            if (
                ways[0] @ ways[1] > 0.95
            ):  # seen from the side, or nearly one: move the letters apart
                aside = np.array([ways[0, 1], -ways[0, 0]]) * 1.3
                ways = np.array([ways[0] - aside / 2, ways[1] + aside, -aside])
            for letter, colour, end, way in zip(
                "NLθ", (GREEN, YELLOW, WHITE), ends, ways, strict=True
            ):
                self._letter(letter, colour, end + way * 10 * self._scale)
            self.caption(f"θ = {probe.angle:.1f}°    cos θ = {np.cos(np.radians(probe.angle)):.3f}")
        self.marks.append(Marks(spot, spot, WHITE, 2.4 * self._scale))

    def _letter(self, letter: str, colour: Colour, centre: Array) -> None:
        if np.isfinite(centre).all():
            pixels = lettering(letter, round(15 * self._scale), colour, boxed=False)
            size = np.array(pixels.shape[1::-1])
            left, top = np.clip(centre - size / 2, 0, np.maximum(self._scene.size - size, 0))
            self.tags.append(Tag(pixels, round(left), round(top)))

    def _arrows(
        self, world_tails: Array, vectors: Array, colour: Colour, radius: float, *hiding: Any
    ) -> None:
        tails, tips = (self._space.to_canvas(ends) for ends in (world_tails, world_tails + vectors))
        radius *= self._scale
        self.marks.append(Marks(tails, tips, colour, radius, 8.5 * radius, *hiding))

    def _words(self, text: str) -> Pixels:
        height = round(12 * self._scale)
        room = max(int(self._scene.size[0] / height * 1.9) - 4, 8)
        return lettering(text if len(text) <= room else f"...{text[3 - room :]}", height)


def arrow_triangles(position: Attribute, triangles: Array) -> Array:
    """Triangles whose first corner gets an arrow: all of a small mesh, a spread of a large one."""
    triangles = triangles[:: len(triangles) // 3000 + 1]
    triangles = np.concatenate([np.roll(triangles, turn, axis=1) for turn in range(3)])
    places = np.nan_to_num(position.fetch(triangles[:, 0])[:, :3])
    cells_across = 12
    while len(triangles) > MAX_ARROWS:
        cells = np.round(places * cells_across)
        central_first = np.argsort(lengths(places * cells_across - cells))
        _, kept = np.unique(cells[central_first] @ (1, 64, 4096), return_index=True)
        triangles, places = triangles[central_first[kept]], places[central_first[kept]]
        cells_across = cells_across * 2 // 3
    return triangles
