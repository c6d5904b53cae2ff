"""The cube, the camera and the bulb that both demos of the second article start from."""

from pathlib import Path

import numpy as np
from OpenGL import GL
from pyglm import glm

from lighting.gl.buffer import (
    buffer_data,
    create_buffer,
    enable_vertex_attrib_array,
    vertex_attrib_pointer,
)
from lighting.host.scene import Scene

BLUE = (0.08, 0.5, 1, 1)
LIGHT_COLOR = glm.vec4(1, 1, 1, 1)
AMBIENT_ON = glm.vec4(0.36, 0.36, 0.36, 1)
AMBIENT_OFF = glm.vec4(0, 0, 0, 1)
DEGREES_PER_SECOND = 0.5 * 60  # the article turns half a degree in each frame

VERTICES = np.array([
    #  x     y     z    r g b a  nx  ny  nz
    # z = 0.5
    [-0.5, -0.5,  0.5,   *BLUE,    0,  0,  1],
    [ 0.5, -0.5,  0.5,   *BLUE,    0,  0,  1],
    [ 0.5,  0.5,  0.5,   *BLUE,    0,  0,  1],
    [-0.5,  0.5,  0.5,   *BLUE,    0,  0,  1],
    # x = -0.5
    [-0.5,  0.5,  0.5,   *BLUE,   -1,  0,  0],
    [-0.5,  0.5, -0.5,   *BLUE,   -1,  0,  0],
    [-0.5, -0.5, -0.5,   *BLUE,   -1,  0,  0],
    [-0.5, -0.5,  0.5,   *BLUE,   -1,  0,  0],
    # x = 0.5
    [ 0.5,  0.5,  0.5,   *BLUE,    1,  0,  0],
    [ 0.5, -0.5,  0.5,   *BLUE,    1,  0,  0],
    [ 0.5, -0.5, -0.5,   *BLUE,    1,  0,  0],
    [ 0.5,  0.5, -0.5,   *BLUE,    1,  0,  0],
    # z = -0.5
    [ 0.5,  0.5, -0.5,   *BLUE,    0,  0, -1],
    [ 0.5, -0.5, -0.5,   *BLUE,    0,  0, -1],
    [-0.5, -0.5, -0.5,   *BLUE,    0,  0, -1],
    [-0.5,  0.5, -0.5,   *BLUE,    0,  0, -1],
    # y = 0.5
    [-0.5,  0.5,  0.5,   *BLUE,    0,  1,  0],
    [ 0.5,  0.5,  0.5,   *BLUE,    0,  1,  0],
    [ 0.5,  0.5, -0.5,   *BLUE,    0,  1,  0],
    [-0.5,  0.5, -0.5,   *BLUE,    0,  1,  0],
    # y = -0.5
    [-0.5, -0.5,  0.5,   *BLUE,    0, -1,  0],
    [-0.5, -0.5, -0.5,   *BLUE,    0, -1,  0],
    [ 0.5, -0.5, -0.5,   *BLUE,    0, -1,  0],
    [ 0.5, -0.5,  0.5,   *BLUE,    0, -1,  0],
], np.float32)  # fmt: skip

INDICES = np.array([
     0,  1,  2,    0,  2,  3,
     4,  5,  6,    4,  6,  7,
     8,  9, 10,    8, 10, 11,
    12, 13, 14,   12, 14, 15,
    16, 17, 18,   16, 18, 19,
    20, 21, 22,   20, 22, 23,
], np.uint8)  # fmt: skip


def point_scene(name: str, title: str) -> Scene:
    return Scene(
        name=name,
        title=title,
        folder=Path(__file__).parent,
        size=(300, 300),
        vertices=VERTICES,
        indices=INDICES,
        camera_matrix=glm.lookAt(glm.vec3(1.3, 1.3, 1.3), glm.vec3(0, 0, 0), glm.vec3(0, 1, 0)),
        projection_matrix=lambda aspect: glm.perspective(glm.radians(60), aspect, 1, 100),
        light=glm.vec3(1, 1.1, 1.2),
        has_bulb=True,
        cycle_seconds=360 / DEGREES_PER_SECOND,
    )


def make_buffers(scene: Scene, a_position: int, a_color: int, a_normal: int) -> None:
    GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, create_buffer())
    buffer_data(GL.GL_ELEMENT_ARRAY_BUFFER, scene.indices, GL.GL_STATIC_DRAW)
    GL.glEnable(GL.GL_DEPTH_TEST)

    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, create_buffer())
    buffer_data(GL.GL_ARRAY_BUFFER, scene.vertices, GL.GL_STATIC_DRAW)

    # A vertex is ten floats of four bytes.
    vertex_attrib_pointer(a_position, 3, GL.GL_FLOAT, False, 4 * 10, 0)
    enable_vertex_attrib_array(a_position)
    vertex_attrib_pointer(a_color, 4, GL.GL_FLOAT, False, 4 * 10, 4 * 3)
    enable_vertex_attrib_array(a_color)
    vertex_attrib_pointer(a_normal, 3, GL.GL_FLOAT, False, 4 * 10, 4 * 7)
    enable_vertex_attrib_array(a_normal)
