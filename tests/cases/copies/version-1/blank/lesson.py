"""MrWeilian's next article, "5. 逐片元的点光源": the calls of point.py, with the sum per fragment.

Shaders: point-per-fragment.vert and point-per-fragment.frag. Guide: docs/point.md.
"""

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
from lighting.gl.program import (
    compile_shader,
    link_program,
    uniform3fv,
    uniform4fv,
    uniform_matrix4fv,
)
from lighting.host.loop import Page
from lighting.host.scene import Scene
from lighting.host.window import run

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


def main(scene: Scene, page: Page) -> None:
    vertex_shader = compile_shader(GL.GL_VERTEX_SHADER, scene.vertex_shader)
    fragment_shader = compile_shader(GL.GL_FRAGMENT_SHADER, scene.fragment_shader)
    program = GL.glCreateProgram()
    link_program(program, vertex_shader, fragment_shader)
    GL.glUseProgram(program)

    a_position = GL.glGetAttribLocation(program, "a_Position")
    a_color = GL.glGetAttribLocation(program, "a_Color")
    a_normal = GL.glGetAttribLocation(program, "a_Normal")
    u_mvp_matrix = GL.glGetUniformLocation(program, "u_MvpMatrix")
    u_model_matrix = GL.glGetUniformLocation(program, "u_ModelMatrix")
    u_normal_matrix = GL.glGetUniformLocation(program, "u_NormalMatrix")
    u_light_color = GL.glGetUniformLocation(program, "u_LightColor")
    u_light_position = GL.glGetUniformLocation(program, "u_LightPosition")
    u_ambient_color = GL.glGetUniformLocation(program, "u_AmbientColor")

    def send_scene() -> None:
        world_to_clip = scene.projection_matrix(scene.aspect) * scene.camera_matrix
        uniform_matrix4fv(u_mvp_matrix, False, world_to_clip)
        uniform_matrix4fv(u_model_matrix, False, glm.mat4())
        uniform_matrix4fv(u_normal_matrix, False, glm.mat4())
        uniform4fv(u_light_color, LIGHT_COLOR)
        uniform3fv(u_light_position, scene.light)
        uniform4fv(u_ambient_color, AMBIENT_ON if scene.ambient_on else AMBIENT_OFF)

    def animation(milliseconds: float) -> None:
        angle = glm.radians(DEGREES_PER_SECOND * milliseconds / 1000 % 360)
        model_matrix = scene.placement * glm.rotate(angle, glm.vec3(0, 1, 0))

        # TODO: send the model matrix to `u_ModelMatrix`.

        # TODO: invert it, transpose that, and send the result to `u_NormalMatrix`.

        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glDrawElements(GL.GL_TRIANGLES, scene.index_count, scene.index_type, None)
        page.request_animation_frame(animation)

    send_scene()
    make_buffers(scene, a_position, a_color, a_normal)
    page.on_change(send_scene)
    page.request_animation_frame(animation)


SCENE = point_scene("point-per-fragment", "Point light, per fragment")

if __name__ == "__main__":
    run(main, SCENE)
