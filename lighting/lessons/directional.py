"""A red cube under a directional light, after "基本光照" by SquarePants1991.

A call is raw, as `GL.glClear`, if it takes what WebGL's takes, and has a helper, as `buffer_data`,
if C wants more: a size, a pointer or an error check.

Shaders: directional.vert and directional.frag. Guide: docs/directional.md.
"""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from pyglm import glm

from lighting.gl.buffer import (
    buffer_data,
    create_buffer,
    enable_vertex_attrib_array,
    vertex_attrib_pointer,
)
from lighting.gl.program import compile_shader, link_program, uniform3fv, uniform_matrix4fv
from lighting.host.loop import Page
from lighting.host.scene import Scene
from lighting.host.window import run

# A corner belongs to three faces, and has another normal in each. So each face lists its own.
# Opposite faces list them alike, so half of them run clockwise: leave culling off.
VERTICES = np.array([
    #  x     y     z    nx  ny  nz
    # z = 0.5
    [-0.5,  0.5,  0.5,    0,  0,  1],
    [-0.5, -0.5,  0.5,    0,  0,  1],
    [ 0.5, -0.5,  0.5,    0,  0,  1],
    [ 0.5, -0.5,  0.5,    0,  0,  1],
    [ 0.5,  0.5,  0.5,    0,  0,  1],
    [-0.5,  0.5,  0.5,    0,  0,  1],
    # z = -0.5
    [-0.5,  0.5, -0.5,    0,  0, -1],
    [-0.5, -0.5, -0.5,    0,  0, -1],
    [ 0.5, -0.5, -0.5,    0,  0, -1],
    [ 0.5, -0.5, -0.5,    0,  0, -1],
    [ 0.5,  0.5, -0.5,    0,  0, -1],
    [-0.5,  0.5, -0.5,    0,  0, -1],
    # x = 0.5
    [ 0.5, -0.5,  0.5,    1,  0,  0],
    [ 0.5, -0.5, -0.5,    1,  0,  0],
    [ 0.5,  0.5, -0.5,    1,  0,  0],
    [ 0.5,  0.5, -0.5,    1,  0,  0],
    [ 0.5,  0.5,  0.5,    1,  0,  0],
    [ 0.5, -0.5,  0.5,    1,  0,  0],
    # x = -0.5
    [-0.5, -0.5,  0.5,   -1,  0,  0],
    [-0.5, -0.5, -0.5,   -1,  0,  0],
    [-0.5,  0.5, -0.5,   -1,  0,  0],
    [-0.5,  0.5, -0.5,   -1,  0,  0],
    [-0.5,  0.5,  0.5,   -1,  0,  0],
    [-0.5, -0.5,  0.5,   -1,  0,  0],
    # y = 0.5
    [-0.5,  0.5,  0.5,    0,  1,  0],
    [-0.5,  0.5, -0.5,    0,  1,  0],
    [ 0.5,  0.5, -0.5,    0,  1,  0],
    [ 0.5,  0.5, -0.5,    0,  1,  0],
    [ 0.5,  0.5,  0.5,    0,  1,  0],
    [-0.5,  0.5,  0.5,    0,  1,  0],
    # y = -0.5
    [-0.5, -0.5,  0.5,    0, -1,  0],
    [-0.5, -0.5, -0.5,    0, -1,  0],
    [ 0.5, -0.5, -0.5,    0, -1,  0],
    [ 0.5, -0.5, -0.5,    0, -1,  0],
    [ 0.5, -0.5,  0.5,    0, -1,  0],
    [-0.5, -0.5,  0.5,    0, -1,  0],
], np.float32)  # fmt: skip


def make_buffer(vertices: NDArray[np.float32]) -> int:
    buffer = create_buffer()
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    buffer_data(GL.GL_ARRAY_BUFFER, vertices, GL.GL_STATIC_DRAW)
    return buffer


SCENE = Scene(
    name="directional",
    title="Directional light",
    folder=Path(__file__).parent,
    size=(400, 299),
    vertices=VERTICES,
    placement=glm.translate(glm.vec3(0, 0, -0.5)),
    camera_matrix=glm.lookAt(glm.vec3(0, 0, 1), glm.vec3(0, 0, 0), glm.vec3(0, 1, 0)),
    projection_matrix=lambda aspect: glm.perspective(glm.radians(90), aspect, 0.1, 1000),
    light=glm.vec3(0, -1, 0),  # shines straight down
    cycle_seconds=2 * math.pi,
)


def main(scene: Scene, page: Page) -> None:
    program = GL.glCreateProgram()
    vertex_shader = compile_shader(GL.GL_VERTEX_SHADER, scene.vertex_shader)
    fragment_shader = compile_shader(GL.GL_FRAGMENT_SHADER, scene.fragment_shader)
    link_program(program, vertex_shader, fragment_shader)
    buffer = make_buffer(scene.vertices)
    GL.glEnable(GL.GL_DEPTH_TEST)

    def animation(milliseconds: float) -> None:
        GL.glViewport(0, 0, *scene.size)
        GL.glClearColor(0.2, 0.2, 0.2, 1)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)  # the host clears depth, as a browser does

        GL.glUseProgram(program)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)

        # A vertex is six floats of four bytes.
        position = GL.glGetAttribLocation(program, "position")
        enable_vertex_attrib_array(position)
        vertex_attrib_pointer(position, 3, GL.GL_FLOAT, False, 4 * 6, 0)

        # From the article: feed `normal` the three floats that follow each position.
        normal = GL.glGetAttribLocation(program, "normal")
        enable_vertex_attrib_array(normal)
        vertex_attrib_pointer(normal, 3, GL.GL_FLOAT, False, 4 * 6, 4 * 3)

        location = GL.glGetUniformLocation(program, "elapsedTime")
        GL.glUniform1f(location, milliseconds)

        location = GL.glGetUniformLocation(program, "projectionMatrix")
        uniform_matrix4fv(location, False, scene.projection_matrix(scene.aspect))

        location = GL.glGetUniformLocation(program, "cameraMatrix")
        uniform_matrix4fv(location, False, scene.camera_matrix)

        # From the article: send the scene's light to `lightDirection`.
        location = GL.glGetUniformLocation(program, "lightDirection")
        uniform3fv(location, scene.light)

        angle = (math.sin(milliseconds / 1000) + 1) * math.pi  # a full turn, and back again
        model_matrix = scene.placement * glm.rotate(angle, glm.vec3(1, 1, 1))
        location = GL.glGetUniformLocation(program, "modelMatrix")
        uniform_matrix4fv(location, False, model_matrix)

        # From the article: invert the model matrix, transpose that, and send it to `normalMatrix`.
        normal_matrix = glm.inverse(model_matrix)
        normal_matrix = glm.transpose(normal_matrix)
        location = GL.glGetUniformLocation(program, "normalMatrix")
        uniform_matrix4fv(location, False, normal_matrix)

        GL.glDrawArrays(GL.GL_TRIANGLES, 0, len(scene.vertices))
        page.request_animation_frame(animation)

    page.request_animation_frame(animation)


if __name__ == "__main__":
    run(main, SCENE)
