"""The second demo of "4. 光照效果与旋转" by MrWeilian: the light now follows the turning cube.

The turn has a matrix of its own, and the normals get its inverse-transpose.

Shaders: point.vert and point.frag. Guide: docs/point.md.
"""

from OpenGL import GL
from pyglm import glm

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
from lighting.lessons.point_scene import (
    AMBIENT_OFF,
    AMBIENT_ON,
    DEGREES_PER_SECOND,
    LIGHT_COLOR,
    make_buffers,
    point_scene,
)

SCENE = point_scene("point", "Point light")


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

        # From the article: send the model matrix to `u_ModelMatrix`.
        uniform_matrix4fv(u_model_matrix, False, model_matrix)

        # From the article: invert it, transpose that, and send the result to `u_NormalMatrix`.
        normal_matrix = glm.inverse(model_matrix)
        normal_matrix = glm.transpose(normal_matrix)
        uniform_matrix4fv(u_normal_matrix, False, normal_matrix)

        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glDrawElements(GL.GL_TRIANGLES, scene.index_count, scene.index_type, None)
        page.request_animation_frame(animation)

    send_scene()
    make_buffers(scene, a_position, a_color, a_normal)
    page.on_change(send_scene)
    page.request_animation_frame(animation)


if __name__ == "__main__":
    run(main, SCENE)
