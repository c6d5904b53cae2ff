"""One draw as the judge sees it, put in the world of the scene's camera."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lighting.tools.capture.replay import ReplayError, variant
from lighting.tools.check.lights import Light, find_lights
from lighting.tools.check.pose import alike, inverse_transpose
from lighting.tools.check.roles import made_up_vertices, nudged
from lighting.tools.check.survey import why_not_followed
from lighting.tools.check.view import Unchecked, View
from lighting.tools.glsl.notes import Note
from lighting.tools.gpu.framebuffer import Framebuffer
from lighting.tools.lab.line_values import file_of, where
from lighting.tools.lab.scenes import Camera
from lighting.tools.messages import lab as words
from lighting.tools.vectors import Array, dots, face_normals, lengths, unit

_OBJECT_REACH = 4  # a lesson's mesh fits the unit cube, and its camera is about this far off
_QUICK_TO_REPLAY = 5000  # triangles


class Lighting(NamedTuple):
    """What holds for every draw of one program."""

    position: str | None = None  # the attribute
    light: Light | None = None  # the first that is diffuse
    normal_makers: tuple[str, ...] = ()  # the matrices that its normal goes through
    normal_matrices: tuple[str, ...] = ()  # of those, the ones that place no vertex


class LitDraw:
    def __init__(self, view: View, camera: Camera, surface_is_flat: bool) -> None:
        """The surface is the flat triangles, or else the one that the mesh's normals describe."""
        self.draw = view.draw
        self.replay = view.replay
        self.camera = camera
        self._view = view
        self._surface_is_flat = surface_is_flat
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

    def surface_angles(self, world_normals: Array, own: Array, world_corners: Array) -> Array:
        """Degrees from the surface to the shader's normals: 90 if right, below 0 if inside it."""
        square = unit(own @ np.linalg.pinv(self.object_to_world[:3, :3]))
        if self._surface_is_flat:
            flat = face_normals(world_corners)
            square = flat * np.sign(dots(flat, square))[:, None]
        sines = dots(square, world_normals)
        along_surface = world_normals - square * sines[:, None]
        return np.asarray(np.degrees(np.arctan2(sines, lengths(along_surface))))

    def triangles_near(self, gl_pixel: tuple[int, int]) -> Array:
        """Drop those wholly to one side of it. That is far quicker than to replay a large mesh."""
        triangles = self.draw.elements.triangles
        position = self.draw.attributes.get(self.position or "")
        if len(triangles) <= _QUICK_TO_REPLAY or not position or self.object_to_clip is None:
            return triangles
        if position.dtype != "f4" or position.size < 3 or not len(position.table):
            return triangles
        viewport = np.array(self.draw.viewport)
        box = np.add.outer((-1.5, 2.5), gl_pixel - viewport[:2])
        ndc_low, ndc_high = box * 2 / np.maximum(viewport[2:], 1) - 1
        xy, w = self.object_to_clip[:2], self.object_to_clip[3]
        # Four planes through the eye, each facing away from the box.
        planes = np.vstack([np.outer(ndc_low, w) - xy, xy - np.outer(ndc_high, w)]).astype("f4")
        beyond = planes[:, :3] @ position.table[:, :3].T > -planes[:, 3:]
        outcodes = np.einsum("p,pv->v", np.array([1, 2, 4, 8], "u1"), beyond.view("u1"))
        first, second, third = outcodes.take(triangles, mode="clip").T
        return np.asarray(triangles[first & second & third == 0])

    def note_at(self, line: tuple[str, int]) -> Note | None:
        notes = variant(self.draw).notes
        return next((note for note in notes if where(self.draw, note) == line), None)

    def paint(self, source: LitDraw, line: tuple[str, int], canvas: Framebuffer) -> str:
        """With the value that is named as the one on a line of `source`. Returns a caption."""
        if not (chosen := source.note_at(line)):
            return words.NOT_PAINTED()
        name = chosen.name
        if source.light and self.light and name in source.light.names:  # N and L, by any name
            name = self.light.names[source.light.names.index(name)]
        theirs = [note for note in variant(source.draw).notes if note.name == chosen.name]
        if not (ours := [note for note in variant(self.draw).notes if note.name == name]):
            return words.NOT_PAINTED()
        note = ours[min(theirs.index(chosen), len(ours) - 1)]
        try:
            self.replay.paint(self.draw, note.slots[0], canvas)
        except ReplayError as error:
            return words.UNREADABLE(reason=error)
        suffix, number = where(self.draw, note)
        return words.PAINTED(name=name, file=Path(file_of(self.draw, suffix)).name, line=number)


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
    except ReplayError, Unchecked:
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
