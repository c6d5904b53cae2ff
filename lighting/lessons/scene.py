"""The values that a lesson is handed. Each lesson's ARTICLE holds the article's own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from lighting.gl import api as GL


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: NDArray[np.float32]  # a row each: position x y z, normal x y z, in object space
    indices: NDArray[np.unsignedinteger]  # three for each triangle

    @property
    def positions(self) -> NDArray[np.float32]:
        return self.vertices[:, :3]

    @property
    def normals(self) -> NDArray[np.float32]:
        return self.vertices[:, 3:]

    @property
    def index_type(self) -> int:
        return GL.GL_UNSIGNED_BYTE if self.indices.itemsize == 1 else GL.GL_UNSIGNED_INT


@dataclass(frozen=True)
class Scene:
    size: tuple[int, int]  # of the canvas, in pixels
    mesh: Mesh
    light: glm.vec3  # world space: the way that it travels, or where the bulb is
    camera_matrix: glm.mat4
    projection_matrix: Callable[[float], glm.mat4]  # from the canvas's aspect
    model_matrix: Callable[[float], glm.mat4]  # from the time in seconds
    normal_matrix: Callable[[glm.mat4], glm.mat4]  # from the model matrix
    cycle_seconds: float  # after which the motion repeats
    ambient_on: bool = True


class Demo(Protocol):
    """What each lesson defines. Its constructor is the page's `onload`."""

    def on_change(self, scene: Scene) -> None:
        """A control or the canvas's size has changed. A new mesh gets a new Demo."""

    def draw(self, seconds: float) -> None:
        """One animation frame."""
