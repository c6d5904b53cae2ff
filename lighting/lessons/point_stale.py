"""The first demo of "4. 光照效果与旋转" by MrWeilian: the mistake that the article then puts right.

The shader gets one matrix for everything, so it cannot turn the normals, and the dark faces stay
dark as they come round to the bulb.

Shaders: point-stale.vert and point-stale.frag. Guide: docs/point.md.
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

SCENE = point_scene("point-stale", "Point light, stale normals")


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
    u_light_color = GL.glGetUniformLocation(program, "u_LightColor")
    u_light_position = GL.glGetUniformLocation(program, "u_LightPosition")
    u_ambient_color = GL.glGetUniformLocation(program, "u_AmbientColor")

    def unturned_object_to_clip() -> glm.mat4:
        return scene.projection_matrix(scene.aspect) * scene.camera_matrix * scene.placement

    def send_scene() -> None:
        uniform_matrix4fv(u_mvp_matrix, False, unturned_object_to_clip())
        uniform4fv(u_light_color, LIGHT_COLOR)
        uniform3fv(u_light_position, scene.light)
        uniform4fv(u_ambient_color, AMBIENT_ON if scene.ambient_on else AMBIENT_OFF)

    def animation(milliseconds: float) -> None:
        # From the article: fold a turn about y into the one matrix, and send it to `u_MvpMatrix`.
        angle = glm.radians(DEGREES_PER_SECOND * milliseconds / 1000 % 360)
        object_to_clip = unturned_object_to_clip() * glm.rotate(angle, glm.vec3(0, 1, 0))
        uniform_matrix4fv(u_mvp_matrix, False, object_to_clip)

        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glDrawElements(GL.GL_TRIANGLES, scene.index_count, scene.index_type, None)
        page.request_animation_frame(animation)

    send_scene()
    make_buffers(scene, a_position, a_color, a_normal)
    page.on_change(send_scene)
    page.request_animation_frame(animation)


if __name__ == "__main__":
    run(main, SCENE)
