"""Other things to light. Each fits the unit cube, as the articles' cubes do."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from lighting.host.scene import Scene
from lighting.tools.errors import LightingError
from lighting.tools.lab.meshes import normals
from lighting.tools.lab.meshes.normals import Mesh
from lighting.tools.messages.lab import OWN_LAYOUT
from lighting.tools.vectors import dots, face_normals
lazy from lighting.tools.lab.meshes.model_file import load_model


def with_shape(scene: Scene, shape: str, normals_kind: str | None) -> Scene:
    """The scene with that mesh, laid out as the lesson's own is. "cube" is the lesson's own."""
    if scene.vertices.shape[1] < 6:
        raise LightingError(OWN_LAYOUT())
    if shape == "cube":
        return _with_other_normals(scene, normals_kind) if normals_kind else scene
    mesh = mesh_for(shape, normals_kind)
    vertices = np.empty((len(mesh.vertices), scene.vertices.shape[1]), np.float32)
    vertices[:] = scene.vertices[0]  # for the colour, if it has one
    vertices[:, :3], vertices[:, -3:] = mesh.positions, mesh.normals
    if scene.indices is None:
        return replace(scene, vertices=vertices.take(mesh.indices, axis=0))
    return replace(scene, vertices=vertices, indices=mesh.indices)


def _with_other_normals(scene: Scene, kind: str) -> Scene:
    rows = scene.vertices.copy() if scene.indices is None else scene.vertices[scene.indices.ravel()]
    # The first article's cube winds both ways, so the old normals say which side is out.
    triangles = np.arange(len(rows) // 3 * 3, dtype=np.uint32).reshape(-1, 3)
    is_clockwise = dots(face_normals(rows[triangles]), rows[triangles, -3:].sum(axis=1)) < 0
    triangles[is_clockwise] = triangles[is_clockwise, ::-1]
    old = Mesh(rows[:, [0, 1, 2, -3, -2, -1]], triangles.ravel())
    new = normals.flat(old) if kind == "flat" else normals.smooth(old)
    rows[old.indices, -3:] = new.normals[new.indices]
    indices = None if scene.indices is None else np.arange(len(rows), dtype=np.uint32)
    return replace(scene, vertices=rows, indices=indices)


@lru_cache(maxsize=3)
def mesh_for(shape: str, normals_kind: str | None) -> Mesh:
    if normals_kind:
        mesh = normals.wound_outward(mesh_for(shape, None))
        return normals.flat(mesh) if normals_kind == "flat" else normals.smooth(mesh)
    if shape == "sphere":
        return _revolve(ring_radius=0, tube_radius=0.5, sweep=np.pi)
    if shape == "torus":
        return _revolve(ring_radius=0.35, tube_radius=0.15, sweep=2 * np.pi)
    return load_model(Path(shape))


def _revolve(ring_radius: float, tube_radius: float, sweep: float) -> Mesh:
    """Spin an arc about the y axis. The arc starts at the top of its circle."""
    rows, columns = 24, 48
    down, around = np.meshgrid(
        np.linspace(0, sweep, rows + 1), np.linspace(0, 2 * np.pi, columns + 1), indexing="ij"
    )
    outward = np.dstack([np.sin(around), np.zeros_like(around), np.cos(around)])
    normal = outward * np.sin(down)[..., None] + np.multiply.outer(np.cos(down), (0, 1, 0))
    position = outward * ring_radius + normal * tube_radius
    vertices = np.dstack([position, normal]).reshape(-1, 6).round(9)  # closes seams and poles

    top_left = np.arange(len(vertices)).reshape(rows + 1, -1)[:-1, :-1].reshape(-1, 1)
    below = columns + 1
    indices = top_left + np.array([0, below, below + 1, 0, below + 1, 1])
    return Mesh(vertices.astype(np.float32), indices.ravel().astype(np.uint32))
