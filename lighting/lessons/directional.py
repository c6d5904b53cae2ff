"""A red cube under a directional light, after "基本光照" by SquarePants1991.

Shaders: shaders/directional.vert and .frag. Guide: docs/directional.md.
"""

import math

from pyglm import glm

from lighting.gl import api as GL
from lighting.gl.buffer import (
    buffer_data,
    create_buffer,
    enable_vertex_attrib_array,
    vertex_attrib_pointer,
)
from lighting.gl.glsl import Shaders
from lighting.gl.program import (
    compile_shader,
    create_program,
    get_attrib_location,
    get_uniform_location,
    link_program,
    uniform3fv,
    uniform_matrix4fv,
)
from lighting.lessons.cubes import DIRECTIONAL_CUBE
from lighting.lessons.scene import Scene


def projection_matrix(aspect: float) -> glm.mat4:
    return glm.perspective(glm.radians(90), aspect, 0.1, 1000)


def model_matrix(seconds: float) -> glm.mat4:
    angle = (math.sin(seconds) + 1) * math.pi  # a full turn, and back again
    return glm.translate(glm.vec3(0, 0, -0.5)) * glm.rotate(angle, glm.vec3(1, 1, 1))


def normal_matrix(model: glm.mat4) -> glm.mat4:
    # Keeps normals at right angles to the surface, even where the model matrix stretches it.
    return glm.transpose(glm.inverse(model))


ARTICLE = Scene(
    size=(400, 299),
    mesh=DIRECTIONAL_CUBE,
    light=glm.vec3(0, -1, 0),  # shines straight down
    camera_matrix=glm.lookAt(glm.vec3(0, 0, 1), glm.vec3(0, 0, 0), glm.vec3(0, 1, 0)),
    projection_matrix=projection_matrix,
    model_matrix=model_matrix,
    normal_matrix=normal_matrix,
    cycle_seconds=2 * math.pi,
)


class Demo:
    def __init__(self, shaders: Shaders, scene: Scene = ARTICLE) -> None:
        self.scene = scene
        self.program = create_program()
        vertex_shader = compile_shader(GL.GL_VERTEX_SHADER, shaders.vertex)
        fragment_shader = compile_shader(GL.GL_FRAGMENT_SHADER, shaders.fragment)
        link_program(self.program, vertex_shader, fragment_shader)

        # Every triangle spelled out: 36 rows of x y z nx ny nz for the cube.
        vertices = scene.mesh.vertices.take(scene.mesh.indices, axis=0)
        self.vertex_count = len(vertices)
        self.buffer = create_buffer()
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.buffer)
        buffer_data(GL.GL_ARRAY_BUFFER, vertices, GL.GL_STATIC_DRAW)

        GL.glEnable(GL.GL_DEPTH_TEST)

    def on_change(self, scene: Scene) -> None:
        self.scene = scene  # every frame sends everything

    def draw(self, seconds: float) -> None:
        program, scene = self.program, self.scene
        width, height = scene.size

        GL.glViewport(0, 0, width, height)
        GL.glClearColor(0.2, 0.2, 0.2, 1)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)  # the canvas clears depth, as a browser does

        GL.glUseProgram(program)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.buffer)

        # A vertex is six floats of four bytes. Its normal starts after the first three.
        position = get_attrib_location(program, "position")
        enable_vertex_attrib_array(position)
        vertex_attrib_pointer(position, 3, GL.GL_FLOAT, False, 4 * 6, 0)

        normal = get_attrib_location(program, "normal")
        enable_vertex_attrib_array(normal)
        vertex_attrib_pointer(normal, 3, GL.GL_FLOAT, False, 4 * 6, 4 * 3)

        location = get_uniform_location(program, "elapsedTime")
        GL.glUniform1f(location, seconds * 1000)

        location = get_uniform_location(program, "projectionMatrix")
        uniform_matrix4fv(location, False, scene.projection_matrix(width / height))

        location = get_uniform_location(program, "cameraMatrix")
        uniform_matrix4fv(location, False, scene.camera_matrix)

        location = get_uniform_location(program, "lightDirection")
        uniform3fv(location, scene.light)

        model = scene.model_matrix(seconds)
        location = get_uniform_location(program, "modelMatrix")
        uniform_matrix4fv(location, False, model)

        location = get_uniform_location(program, "normalMatrix")
        uniform_matrix4fv(location, False, scene.normal_matrix(model))

        GL.glDrawArrays(GL.GL_TRIANGLES, 0, self.vertex_count)
