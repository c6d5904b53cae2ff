"""One draw as the judge sees it, put in the world of the scene's camera."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lighting.tools.capture.replay import ReplayError, variant
from lighting.tools.check.lights import Light, find_lights
from lighting.tools.check.pose import alike, inverse_transpose
from lighting.tools.check.roles import made_up_vertices, nudged
from lighting.tools.check.survey import why_not_followed
from lighting.tools.check.view import Unchecked, View
from lighting.tools.lab.camera import Camera
from lighting.tools.vectors import Array, dots, face_normals, lengths, unit

_OBJECT_REACH = 4  # a lesson's mesh fits the unit cube, and its camera is about this far off


class Lighting(NamedTuple):
    """What holds for every draw of one program."""

    position: str | None = None  # the attribute
    light: Light | None = None  # the first that is diffuse
    normal_makers: tuple[str, ...] = ()  # the matrices that its normal goes through
    normal_matrices: tuple[str, ...] = ()  # of those, the ones that place no vertex


class LitDraw:
    def __init__(self, view: View, camera: Camera) -> None:
        self.draw = view.draw
        self.replay = view.replay
        self.camera = camera
        self._view = view
        key = Lighting, variant(view.draw)
        if key not in view.inspector.known:
            view.inspector.known[key] = _lighting(view)
        lighting: Lighting = view.inspector.known[key]
        self.position, self.light, self._normal_makers, self.normal_matrices = lighting

    @cached_property
    @np.errstate(all="ignore")
    def object_to_clip(self) -> Array | None:
        if why_not_followed(self._view) or not np.isfinite(self._view.pose.object_to_clip).all():
            return None
        return self._view.pose.object_to_clip

    @cached_property
    def object_to_world(self) -> Array:
        """Whatever the vertex shader does to a position, besides the scene's camera."""
        matrix = np.eye(4)
        if self.object_to_clip is not None:
            clip_origin = self.object_to_clip[:, 3]
            origin = self.camera.from_clip(clip_origin)
            axes = self.camera.from_clip(self.object_to_clip[:, :3].T + clip_origin) - origin
            matrix[:3] = np.column_stack([*axes, origin])
        return matrix

    @cached_property
    def shader_to_world(self) -> Array:
        """For rows of the shader's normals or ways to the light, which may be in eye space."""
        world_to_eye = self.camera.world_to_eye[:3, :3]
        object_to_eye = world_to_eye @ self.object_to_world[:3, :3]
        for eye_matrix in world_to_eye, object_to_eye, inverse_transpose(object_to_eye):
            for name in self._normal_makers:
                if alike(self.draw.uniforms[name][:3, :3], eye_matrix):
                    return unit(world_to_eye)
        return np.eye(3)

    def surface_angles(
        self, world_normals: Array, mesh_normals: Array, world_corners: Array | None = None
    ) -> Array:
        """Degrees from the surface to the shader's normals: 90 if right, below 0 if inside it.

        The surface is the one that the mesh's normals describe or, with corners, the triangles.
        """
        square = unit(mesh_normals @ np.linalg.pinv(self.object_to_world[:3, :3]))
        if world_corners is not None:
            flat = face_normals(world_corners)
            square = flat * np.sign(dots(flat, square))[:, None]
        sines = dots(square, world_normals)
        along_surface = world_normals - square * sines[:, None]
        return np.asarray(np.degrees(np.arctan2(sines, lengths(along_surface))))


@np.errstate(all="ignore")
def _lighting(view: View) -> Lighting:
    """From made-up vertices, so that no large mesh is drawn, and none need be in view."""
    stand_ins = {  # for values that would hide what the others do
        name: nudged(value)
        for name, value in view.draw.uniforms.items()
        if value.dtype.kind == "f" and not (value.any() and np.isfinite(value).all())
    }
    view = view.repaired(view.draw.with_uniforms(stand_ins))
    try:
        position = view.position
    except (ReplayError, Unchecked):
        return Lighting()
    if not variant(view.draw).dots:
        return Lighting(position)
    made_up = made_up_vertices(view.replay, view.draw, seed=3)
    view.vertices = {name: abs(table) for name, table in made_up.items()}  # colours are positive
    lights = find_lights(view.replay, view.draw, position, view.vertices, _OBJECT_REACH)
    lights = [light for light in lights if light.call == 0]
    if not lights:
        return Lighting(position)
    light = max(lights, key=lambda light: (light.way_map is not None, light.is_gradual))
    makers = view.matrices(view.makers(light)[0])
    own = [name for name in makers if name not in view.roles.placing]
    return Lighting(position, light, tuple(makers), tuple(own))
