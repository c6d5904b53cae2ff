"""The articles' arithmetic in numpy, on the uniforms that GL holds: what the probe predicts."""

from typing import Any, NamedTuple

import numpy as np

from lighting.host.scene import Scene
from lighting.lessons import point
from lighting.tools.capture.snapshot import Draw
from lighting.tools.vectors import Array, as_bytes, dots, transform, unit

_RED, DIRECTIONAL_AMBIENT = (1, 0, 0), 0.3  # as in directional.frag


class Terms(NamedTuple):
    """A row for each point: r, g and b, where 1 is full."""

    ambient: Array
    diffuse: Array

    def to_bytes(self) -> Array:
        return as_bytes(self.ambient + self.diffuse).astype(int)


class ArticleSum:
    def __init__(self, scene: Scene, draw: Draw, object_to_world: Array, per_vertex: bool) -> None:
        def uniform(name: str, article: Any) -> Array:
            """The article's value where the shader has no such uniform."""
            value = draw.uniforms.get(name)
            fits = value is not None and value.shape == np.shape(article) and name not in draw.unset
            return np.array(value if fits else article, float)

        self._has_bulb, self._per_vertex = scene.has_bulb, per_vertex and scene.has_bulb
        self._object_to_lit = np.eye(4) if scene.name == "point-stale" else object_to_world
        normal_matrix = np.linalg.pinv(self._object_to_lit).T
        self._colour = scene.vertices[0, 3:6] if scene.vertices.shape[1] >= 9 else np.array(_RED)
        if scene.has_bulb:
            ambient = point.AMBIENT_ON if scene.ambient_on else point.AMBIENT_OFF
            self._normal_matrix = uniform("u_NormalMatrix", normal_matrix)
            self._light = uniform("u_LightPosition", scene.light)
            self._light_colour = uniform("u_LightColor", point.LIGHT_COLOR)[:3]
            self._ambient = uniform("u_AmbientColor", ambient)[:3]
        else:
            self._normal_matrix = uniform("normalMatrix", normal_matrix)
            self._light = uniform("lightDirection", scene.light)
            self._light_colour, self._ambient = np.ones(3), np.full(3, DIRECTIONAL_AMBIENT)

    def inside(self, positions: Array, normals: Array, weights: Array) -> Terms:
        """Points in triangles. Each has three corners, in object space, and their weights."""
        if not self._has_bulb:  # directional.vert hands the normal on untouched
            world_normals = self._world_normals(blend(normals, weights))
            cosines = np.clip(dots(world_normals, unit(-self._light)), 0, 1)
        elif self._per_vertex:
            cosines = dots(self._cosines(positions, self._world_normals(normals)), weights)
        else:
            world_normals = unit(blend(self._world_normals(normals), weights))
            cosines = self._cosines(blend(positions, weights), world_normals)
        diffuse = np.outer(cosines, self._colour * self._light_colour)
        return Terms(np.broadcast_to(self._colour * self._ambient, diffuse.shape), diffuse)

    def _world_normals(self, normals: Array) -> Array:
        return unit(transform(self._normal_matrix, normals)[..., :3])

    def _cosines(self, positions: Array, world_normals: Array) -> Array:
        to_light = self._light - transform(self._object_to_lit, positions)[..., :3]
        return dots(world_normals, unit(to_light))


def blend(corner_values: Array, weights: Array) -> Array:
    """What GL does to a varying: three rows of values become one."""
    result: Array = np.einsum("...c,...ci->...i", weights, corner_values)
    return result
