"""Other things to light. Each fits the unit cube, as the articles' cubes do."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from lighting.host.scene import Scene
from lighting.lessons import point
from lighting.tools.lab.meshes import normals
from lighting.tools.lab.meshes.normals import Mesh


def with_shape(scene: Scene, shape: str, normals_kind: str | None) -> Scene:
    """The scene with that mesh, laid out as the lesson's own is."""
    if shape == "cube" and normals_kind != "smooth":
        return scene
    mesh = mesh_for(shape, normals_kind)
    vertices = np.empty((len(mesh.vertices), scene.vertices.shape[1]), np.float32)
    vertices[:] = scene.vertices[0]  # for the colour, if it has one
    vertices[:, :3], vertices[:, -3:] = mesh.positions, mesh.normals
    if scene.indices is None:
        return replace(scene, vertices=vertices.take(mesh.indices, axis=0))
    return replace(scene, vertices=vertices, indices=mesh.indices)


@lru_cache(maxsize=3)
def mesh_for(shape: str, normals_kind: str | None) -> Mesh:
    if normals_kind:
        mesh = normals.wound_outward(mesh_for(shape, None))
        return normals.flat(mesh) if normals_kind == "flat" else normals.smooth(mesh)
    if shape == "cube":  # the first article's winds both ways, so its normals cannot be worked out
        return Mesh(point.VERTICES[:, [0, 1, 2, -3, -2, -1]], point.INDICES)
    if shape == "sphere":
        return _revolve(ring_radius=0, tube_radius=0.5, sweep=np.pi)
    if shape == "torus":
        return _revolve(ring_radius=0.35, tube_radius=0.15, sweep=2 * np.pi)
    from lighting.tools.lab.meshes.model_file import load_model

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
