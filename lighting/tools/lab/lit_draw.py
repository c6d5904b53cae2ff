"""One draw as the judge understands it, put in the world of the scene's camera."""

from functools import cached_property

import numpy as np

from lighting.tools.capture.replay import Replay, ReplayError
from lighting.tools.capture.snapshot import Draw
from lighting.tools.lab.old_roles import Roles, find_roles, object_to_clip
from lighting.tools.lab.view import View
from lighting.tools.vectors import Array, dots, face_normals, lengths, unit

KnownRoles = dict[tuple[str, str], Roles]  # by the shaders' texts


class LitDraw:
    def __init__(self, replay: Replay, draw: Draw, view: View, known: KnownRoles) -> None:
        self.replay, self.draw, self.view = replay, draw, view
        texts = draw.vertex.text, draw.fragment.text
        if texts not in known:
            try:
                known[texts] = find_roles(replay, draw)
            except ReplayError:
                known[texts] = Roles(None, ())
        self.roles = known[texts]

    @property
    def normal_matrices(self) -> list[str]:
        return self.roles.normal_matrices(self.draw)

    @cached_property
    def object_to_clip(self) -> Array | None:
        return object_to_clip(self.replay, self.draw, self.roles)

    @cached_property
    def object_to_world(self) -> Array:
        """Whatever the vertex shader does to a position, besides the scene's camera."""
        matrix = np.eye(4)
        if self.object_to_clip is not None:
            clip_origin = self.object_to_clip[:, 3]
            origin = self.view.from_clip(clip_origin)
            axes = self.view.from_clip(self.object_to_clip[:, :3].T + clip_origin) - origin
            matrix[:3] = np.column_stack([*axes, origin])
        return matrix

    def to_world(self, vectors: Array) -> Array:
        """The shader's normals or ways to the light, turned back if it lights in eye space."""
        eye = self.view.world_to_eye[:3, :3]
        object_to_eye = eye @ self.object_to_world[:3, :3]
        eye_matrices = eye, object_to_eye, np.linalg.pinv(object_to_eye).T
        for name in self.roles.normal_makers:
            value = self.draw.uniforms.get(name, np.zeros(1))
            if value.shape in ((3, 3), (4, 4)) and any(
                np.allclose(value[:3, :3], one, atol=1e-3) for one in eye_matrices
            ):
                return np.asarray(vectors @ unit(eye))
        return vectors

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
