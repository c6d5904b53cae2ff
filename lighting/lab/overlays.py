"""What the lab draws over a lesson's picture: normals, the light, the probe's vectors, labels."""

from functools import lru_cache

import numpy as np

from lighting.host.painter import Painter, Vertices
from lighting.lab import sketch
from lighting.lab.normals import lengths, unit
from lighting.lab.probe import Probe
from lighting.lab.shading import Array, Shading, surface_angles, transform
from lighting.lessons.scene import Mesh

GREEN, YELLOW, WHITE = (70, 230, 130, 255), (255, 210, 60, 255), (255, 255, 255, 255)
MAX_ARROWS = 300


class Overlays:
    """Draws on the canvas that the painter has begun, whose depth buffer holds the object."""

    def __init__(self, painter: Painter, shading: Shading) -> None:
        self._painter, self._shading = painter, shading
        self._size = np.array(shading.scene.size)
        self._scale = max(min(shading.scene.size) / 300, 0.7) ** 0.75  # of strokes and text

    def normals(self) -> None:
        shading, vertices = self._shading, arrow_vertices(self._shading.scene.mesh)
        tails = shading.world_positions(vertices[:, :3])
        normals = shading.world_normals(vertices[:, 3:])
        length, width = (0.26, 1.7) if len(vertices) <= 36 else (0.11, 0.9)
        self._painter.triangles_in_scene(self._arrows(tails, normals * length, GREEN, width))
        angles = surface_angles(shading.corrected().world_normals(vertices[:, 3:]), normals)
        low, high = (f"{angle:.1f}°" for angle in (angles.min(), angles.max()))
        self.label(f"Normal to surface: {low}" + ("" if low == high else f" to {high}"), True)

    def light(self) -> None:
        centre = self._shading.object_to_world[:3, 3]
        if self._shading.lesson.has_bulb:
            self._bulb(centre)
            return
        travel = unit(self._shading.light)
        across = unit(np.cross(travel, (0, 0, 1) if abs(travel[2]) < 0.9 else (0, 1, 0)))
        # As far upstream as the view allows.
        distances = np.linspace(1.3, 0.5, 9)
        starts = (centre - travel * distance for distance in distances)
        start = next((s for s in starts if self._shading.pixel_of(s.tolist())), centre - travel / 2)
        tails = start + np.outer(np.linspace(-0.6, 0.6, 5), across)
        self._painter.triangles_in_scene(self._arrows(tails, travel * 0.38, YELLOW, 2))

    def probe(self, probe: Probe) -> None:
        spot = np.array([[probe.pixel[0] % self._size[0] + 0.5, probe.pixel[1] + 0.5, 0]])
        shapes = []
        if probe.corners:
            corners = self._to_canvas(np.array([corner.position for corner in probe.corners]))
            shapes.append(sketch.discs(corners, WHITE, 1.8 * self._scale))
        if probe.hit:
            for vector, colour in (probe.to_light, YELLOW), (probe.normal, GREEN):
                shapes.append(
                    self._arrows(np.array([probe.position]), np.array(vector) * 0.45, colour, 2.2)
                )
        shapes.append(sketch.discs(spot, WHITE, 2.6 * self._scale))
        self._painter.triangles(np.concatenate(shapes))

    def label(self, text: str, at_bottom: bool = False) -> None:
        tag, margin = sketch.label(text, round(12 * self._scale)), round(6 * self._scale)
        top = self._size[1] - margin - len(tag) if at_bottom else margin
        self._painter.stamp(tag, (margin, top))

    def _bulb(self, world_centre: Array) -> None:
        """The bulb, with dots that lead to the object. Out of view, it waits at the rim."""
        world_path = np.linspace(world_centre, self._shading.light, 16)
        x, y, _, w = transform(self._shading.world_to_clip, world_path[-1:])[0]
        radius = 7 * self._scale
        reach = np.maximum(self._size / 2 - radius * 1.5, 1)
        offset = np.array([x, -y]) * self._size / 2  # from the canvas's centre, times w
        overshoot = max(*abs(offset) / reach, 1e-9)
        in_view = w >= overshoot
        bulb = np.array([[*(self._size / 2 + offset / max(w, overshoot)), -1]])
        dots = self._to_canvas(world_path[:-1])
        self._painter.triangles_in_scene(sketch.discs(dots, YELLOW, 1.3 * self._scale))
        if in_view:
            self._painter.triangles(sketch.discs(bulb, YELLOW, radius))
        else:
            inward = np.append(unit(-offset), 0) * radius * 4
            self._painter.triangles(sketch.discs(bulb + inward, YELLOW, radius * 0.7))
            self._painter.triangles(sketch.arrows(bulb + inward, bulb, YELLOW, 2.4 * self._scale))

    def _arrows(
        self, world_tails: Array, vectors: Array, colour: sketch.Colour, width: float
    ) -> Vertices:
        tails, tips = self._to_canvas(world_tails), self._to_canvas(world_tails + vectors)
        whole = ~np.isnan(tails + tips).any(axis=1)
        return sketch.arrows(tails[whole], tips[whole], colour, width * self._scale)

    def _to_canvas(self, world_points: Array) -> Array:
        """Lifted off the surface that a mark starts on, and never cut by the near or far plane."""
        points = self._shading.to_canvas(world_points)
        points[:, 2] = np.clip(points[:, 2] - 1e-3, -0.999, 0.9999)
        return points


@lru_cache(maxsize=1)
def arrow_vertices(mesh: Mesh) -> Array:
    """The vertices that get an arrow: all of a small mesh, an even spread of a large one."""
    vertices = mesh.vertices[:: len(mesh.vertices) // 20_000 + 1].astype(float)
    vertices = vertices[lengths(vertices[:, 3:]) > 0]
    cells_across = 12
    while len(vertices) > MAX_ARROWS:
        cells = np.round(vertices[:, :3] * cells_across)
        central_first = np.argsort(lengths(vertices[:, :3] * cells_across - cells))
        _, kept = np.unique(cells[central_first] @ (1, 64, 4096), return_index=True)
        vertices, cells_across = vertices[central_first[kept]], cells_across * 2 // 3
    return vertices
