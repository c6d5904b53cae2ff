"""A turning cube and a point light, after "4. 光照效果与旋转" by MrWeilian: the fix.

Shaders: shaders/point.vert and .frag, or point-per-fragment.*. Guide: docs/point.md.
"""

import numpy as np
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
    uniform4fv,
    uniform_matrix4fv,
)
from lighting.lessons.cubes import POINT_CUBE
from lighting.lessons.scene import Mesh, Scene

BLUE = (0.08, 0.5, 1, 1)
LIGHT_COLOR = glm.vec4(1, 1, 1, 1)
AMBIENT_ON = glm.vec4(0.36, 0.36, 0.36, 1)
AMBIENT_OFF = glm.vec4(0, 0, 0, 1)


def projection_matrix(aspect: float) -> glm.mat4:
    return glm.perspective(glm.radians(60), aspect, 1, 100)


def model_matrix(seconds: float) -> glm.mat4:
    degrees = 0.5 * 60 * seconds % 360  # half a degree a frame, at 60 frames a second
    return glm.rotate(glm.radians(degrees), glm.vec3(0, 1, 0))


def normal_matrix(model: glm.mat4) -> glm.mat4:
    return glm.transpose(glm.inverse(model))


ARTICLE = Scene(
    size=(300, 300),
    mesh=POINT_CUBE,
    light=glm.vec3(1, 1.1, 1.2),
    camera_matrix=glm.lookAt(glm.vec3(1.3, 1.3, 1.3), glm.vec3(0, 0, 0), glm.vec3(0, 1, 0)),
    projection_matrix=projection_matrix,
    model_matrix=model_matrix,
    normal_matrix=normal_matrix,
    cycle_seconds=12,
)


def upload_mesh(mesh: Mesh, a_position: int, a_color: int, a_normal: int) -> None:
    GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, create_buffer())
    buffer_data(GL.GL_ELEMENT_ARRAY_BUFFER, mesh.indices, GL.GL_STATIC_DRAW)
    GL.glEnable(GL.GL_DEPTH_TEST)

    # A vertex is ten floats of four bytes: x y z, r g b a, nx ny nz.
    colors = np.broadcast_to(np.array(BLUE, np.float32), (len(mesh.vertices), 4))
    vertices = np.hstack([mesh.positions, colors, mesh.normals])
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, create_buffer())
    buffer_data(GL.GL_ARRAY_BUFFER, vertices, GL.GL_STATIC_DRAW)
    for location, size, offset in (a_position, 3, 0), (a_color, 4, 4 * 3), (a_normal, 3, 4 * 7):
        vertex_attrib_pointer(location, size, GL.GL_FLOAT, False, 4 * 10, offset)
        enable_vertex_attrib_array(location)


class Demo:
    def __init__(self, shaders: Shaders, scene: Scene = ARTICLE) -> None:
        vertex_shader = compile_shader(GL.GL_VERTEX_SHADER, shaders.vertex)
        fragment_shader = compile_shader(GL.GL_FRAGMENT_SHADER, shaders.fragment)
        program = create_program()
        link_program(program, vertex_shader, fragment_shader)
        GL.glUseProgram(program)

        a_position = get_attrib_location(program, "a_Position")
        a_color = get_attrib_location(program, "a_Color")
        a_normal = get_attrib_location(program, "a_Normal")
        self.u_mvp_matrix = get_uniform_location(program, "u_MvpMatrix")
        self.u_model_matrix = get_uniform_location(program, "u_ModelMatrix")
        self.u_normal_matrix = get_uniform_location(program, "u_NormalMatrix")
        self.u_light_color = get_uniform_location(program, "u_LightColor")
        self.u_light_position = get_uniform_location(program, "u_LightPosition")
        self.u_ambient_color = get_uniform_location(program, "u_AmbientColor")

        self.on_change(scene)
        upload_mesh(scene.mesh, a_position, a_color, a_normal)

    def on_change(self, scene: Scene) -> None:
        self.scene = scene
        width, height = scene.size
        world_to_clip = scene.projection_matrix(width / height) * scene.camera_matrix
        uniform_matrix4fv(self.u_mvp_matrix, False, world_to_clip)
        uniform_matrix4fv(self.u_model_matrix, False, glm.mat4())
        uniform_matrix4fv(self.u_normal_matrix, False, glm.mat4())
        uniform4fv(self.u_light_color, LIGHT_COLOR)
        uniform3fv(self.u_light_position, scene.light)
        uniform4fv(self.u_ambient_color, AMBIENT_ON if scene.ambient_on else AMBIENT_OFF)

    def draw(self, seconds: float) -> None:
        scene, mesh = self.scene, self.scene.mesh
        model = scene.model_matrix(seconds)
        uniform_matrix4fv(self.u_model_matrix, False, model)
        uniform_matrix4fv(self.u_normal_matrix, False, scene.normal_matrix(model))
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glDrawElements(GL.GL_TRIANGLES, len(mesh.indices), mesh.index_type, None)
