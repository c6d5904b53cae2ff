"""The shaders' arithmetic in numpy, so that the lab can check GL and need not ask it."""

from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from lighting.lab.normals import lengths, unit
from lighting.lab.views import View
from lighting.lessons import point

Array = NDArray[np.float64]

_RED, _DIRECTIONAL_AMBIENT = (1, 0, 0), 0.3  # as in directional.frag


class Lit(NamedTuple):
    """A row for each point. Vectors are in world space, and colours run from 0 to 1."""

    normal: Array
    to_light: Array
    dot: Array
    ambient: Array
    diffuse: Array


class Shading:
    """One view at one moment. Its methods take rows of object-space positions and normals."""

    def __init__(self, view: View, seconds: float) -> None:
        self.lesson, self.scene = view.lesson, view.scene
        width, height = view.scene.size
        model = view.scene.model_matrix(seconds)
        projection = view.scene.projection_matrix(width / height)
        self.object_to_world = np.array(model, float)
        self.world_to_clip = np.array(projection, float) @ np.array(view.scene.camera_matrix, float)
        self.light = np.array(view.scene.light, float)
        knows_model = view.lesson.has_normal_matrix
        normal_matrix = view.scene.normal_matrix(model) if knows_model else glm.mat4()
        self._normal_matrix = np.array(normal_matrix, float)
        self._object_to_lit = self.object_to_world if knows_model else np.eye(4)

    def world_positions(self, positions: Array) -> Array:
        return transform(self.object_to_world, positions)[:, :3]

    def to_canvas(self, world_points: Array) -> Array:
        """Pixels from the top left, and depth from -1 to 1 within view; NaN behind the eye."""
        clip = transform(self.world_to_clip, world_points)
        ndc = clip[:, :3] / np.where(clip[:, 3:] > 1e-3, clip[:, 3:], np.nan)
        return np.column_stack([(ndc[:, :2] * (1, -1) + 1) / 2 * self.scene.size, ndc[:, 2]])

    def pixel_of(self, world_point: list[float]) -> tuple[int, int] | None:
        x, y, _ = self.to_canvas(np.array([world_point]))[0]
        width, height = self.scene.size
        return (int(x), int(y)) if 0 <= x < width and 0 <= y < height else None

    def world_normals(self, normals: Array) -> Array:
        """The normals that the shader uses, right or wrong. Like it, this gives them w = 1."""
        return unit(transform(self._normal_matrix, normals)[:, :3])

    def corrected(self) -> "Shading":
        """The same with the right normal matrix, whose normals stand square to the surface."""
        right = copy(self)
        right._normal_matrix = np.linalg.inv(self.object_to_world).T.astype(np.float64)
        return right

    def at_points(self, positions: Array, normals: Array) -> Lit:
        return self._light(positions, self.world_normals(normals))

    def inside(self, corners: Array, weights: Array) -> Lit:
        """Points in triangles, each given by three vertices and their weights."""
        vertices = corners.reshape(-1, 6)
        positions = blend(vertices[:, :3], weights)
        if not self.lesson.has_bulb:  # directional.vert hands the normal on untouched
            return self.at_points(positions, blend(vertices[:, 3:], weights))
        at_corners = self.at_points(vertices[:, :3], vertices[:, 3:])
        lit = self._light(positions, unit(blend(at_corners.normal, weights)))
        if self.lesson.per_fragment:
            return lit
        return lit._replace(diffuse=blend(at_corners.diffuse, weights))

    def _light(self, positions: Array, normal: Array) -> Lit:
        if self.lesson.has_bulb:
            to_light = unit(self.light - transform(self._object_to_lit, positions)[:, :3])
            dot = strength = (normal * to_light).sum(axis=1)
            colour = np.array(point.BLUE[:3], float)
            ambient = (point.AMBIENT_ON if self.scene.ambient_on else point.AMBIENT_OFF).x
        else:
            to_light = np.broadcast_to(unit(-self.light), normal.shape)
            dot = (normal * to_light).sum(axis=1)
            strength = np.clip(dot, 0, 1)
            colour, ambient = np.array(_RED, float), _DIRECTIONAL_AMBIENT
        ambient_term = np.broadcast_to(colour * ambient, normal.shape)
        return Lit(normal, to_light, dot, ambient_term, np.outer(strength, colour))


def transform(matrix: Array, points: Array) -> Array:
    """Matrix times (x, y, z, 1), for each row."""
    result: Array = points @ matrix[:, :3].T + matrix[:, 3]
    return result


def blend(corner_values: Array, weights: Array) -> Array:
    """What GL does to a varying: three rows of values become one."""
    result: Array = np.einsum("tc,tci->ti", weights, corner_values.reshape(-1, 3, 3))
    return result


def surface_angles(true_normals: Array, used_normals: Array) -> Array:
    """Degrees between the shader's normals and the surface: 90 if right, below 0 if inside it."""
    sines = (true_normals * used_normals).sum(axis=1)
    along_surface = used_normals - true_normals * sines[:, None]
    angles: Array = np.degrees(np.arctan2(sines, lengths(along_surface)))
    return angles


def to_bytes(lit: Lit) -> NDArray[np.int64]:
    return np.rint(np.clip(lit.ambient + lit.diffuse, 0, 1) * 255).astype(np.int64)
