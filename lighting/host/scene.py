"""The values that a lesson is handed: the article's own in a plain window, others in the lab."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from pyglm import glm

from lighting.gl.shader_file import Source, read_shader, shader_path


@dataclass(kw_only=True)
class Scene:
    """When a host changes one of these, it tells the lesson through `page.on_change`."""

    name: str  # its shaders are NAME.vert and NAME.frag
    title: str
    folder: Path | None = None  # the lesson's own, where a copy has them too
    size: tuple[int, int]  # of the canvas, in pixels
    vertices: NDArray[np.float32]  # a row each, in object space: position first, normal last
    indices: NDArray[np.unsignedinteger] | None = None
    placement: glm.mat4 = field(default_factory=glm.mat4)  # from the turned object to world space
    camera_matrix: glm.mat4
    projection_matrix: Callable[[float], glm.mat4]  # from the canvas's aspect
    light: glm.vec3  # world space: the way that it travels, or where the bulb is
    has_bulb: bool = False
    ambient_on: bool = True
    cycle_seconds: float  # after which the motion repeats
    shaders: tuple[Source, Source] | None = None  # in place of the files

    @property
    def shader_paths(self) -> list[Path]:
        return [shader_path(f"{self.name}.{stage}", self.folder) for stage in ("vert", "frag")]

    @property
    def vertex_shader(self) -> Source:
        return self.shaders[0] if self.shaders else read_shader(f"{self.name}.vert", self.folder)

    @property
    def fragment_shader(self) -> Source:
        return self.shaders[1] if self.shaders else read_shader(f"{self.name}.frag", self.folder)

    @property
    def aspect(self) -> float:
        return self.size[0] / self.size[1]

    @property
    def index_count(self) -> int:
        return 0 if self.indices is None else self.indices.size

    @property
    def index_type(self) -> int:
        """UNSIGNED_BYTE for the article's cube. A larger mesh needs wider indices."""
        width = 1 if self.indices is None else self.indices.itemsize
        return {1: GL.GL_UNSIGNED_BYTE, 2: GL.GL_UNSIGNED_SHORT}.get(width, GL.GL_UNSIGNED_INT)
