"""Other things to light. Each fits the unit cube, as the articles' cubes do."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from lighting.lab import normals
from lighting.lessons.cubes import POINT_CUBE
from lighting.lessons.scene import Mesh


@lru_cache(maxsize=3)
def mesh_for(cube: Mesh, shape: str, normals_kind: str | None) -> Mesh:
    if shape == "cube" and normals_kind != "smooth":
        return cube
    # The first article's cube winds both ways, so its faces' normals cannot be worked out.
    mesh = POINT_CUBE if shape == "cube" else _shape(shape)
    if normals_kind is None:
        return mesh
    return normals.flat(mesh) if normals_kind == "flat" else normals.smooth(mesh)


@lru_cache(maxsize=3)
def _shape(shape: str) -> Mesh:
    if shape == "sphere":
        return _revolve(ring_radius=0, tube_radius=0.5, sweep=np.pi)
    if shape == "torus":
        return _revolve(ring_radius=0.35, tube_radius=0.15, sweep=2 * np.pi)
    from lighting.lab.model_file import load_model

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
