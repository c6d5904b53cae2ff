"""The first demo of "4. 光照效果与旋转" by MrWeilian: the mistake that point.py puts right.

The cube, the camera and the light are those of point.py. The shader gets one matrix for
everything, so it cannot turn the normals, and the dark faces stay dark as they face the bulb.

Shaders: shaders/point-stale.vert and .frag. Guide: docs/point.md.
"""

from lighting.gl import api as GL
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
from lighting.lessons.point import AMBIENT_OFF, AMBIENT_ON, ARTICLE, LIGHT_COLOR, upload_mesh
from lighting.lessons.scene import Scene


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
        self.u_light_color = get_uniform_location(program, "u_LightColor")
        self.u_light_position = get_uniform_location(program, "u_LightPosition")
        self.u_ambient_color = get_uniform_location(program, "u_AmbientColor")

        self.on_change(scene)
        upload_mesh(scene.mesh, a_position, a_color, a_normal)

    def on_change(self, scene: Scene) -> None:
        self.scene = scene
        width, height = scene.size
        self.world_to_clip = scene.projection_matrix(width / height) * scene.camera_matrix
        uniform_matrix4fv(self.u_mvp_matrix, False, self.world_to_clip)
        uniform4fv(self.u_light_color, LIGHT_COLOR)
        uniform3fv(self.u_light_position, scene.light)
        uniform4fv(self.u_ambient_color, AMBIENT_ON if scene.ambient_on else AMBIENT_OFF)

    def draw(self, seconds: float) -> None:
        scene, mesh = self.scene, self.scene.mesh
        object_to_clip = self.world_to_clip * scene.model_matrix(seconds)
        uniform_matrix4fv(self.u_mvp_matrix, False, object_to_clip)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glDrawElements(GL.GL_TRIANGLES, len(mesh.indices), mesh.index_type, None)
