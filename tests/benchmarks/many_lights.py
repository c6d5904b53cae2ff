"""A script for `check`: ten cubes under a sun and four bulbs, with highlights and attenuation."""

from ctypes import c_void_p

import glfw
import numpy as np
from OpenGL import GL
from OpenGL.GL.shaders import compileProgram, compileShader
from pyglm import glm

VERTEX = """#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 model, view, projection;
out vec3 worldPosition, worldNormal;
void main() {
    worldPosition = vec3(model * vec4(position, 1.0));
    worldNormal = mat3(transpose(inverse(model))) * normal;
    gl_Position = projection * view * vec4(worldPosition, 1.0);
}"""
FRAGMENT = """#version 330 core
in vec3 worldPosition, worldNormal;
uniform vec3 eye, toSun, bulbs[4];
out vec4 colour;
float lit(vec3 n, vec3 l) {
    float highlight = pow(max(dot(reflect(-l, n), normalize(eye - worldPosition)), 0.0), 32.0);
    return max(dot(n, l), 0.0) + 0.5 * highlight;
}
void main() {
    vec3 n = normalize(worldNormal);
    float light = 0.1 + 0.3 * lit(n, normalize(toSun));
    for (int i = 0; i < 4; i++) {
        vec3 way = bulbs[i] - worldPosition;
        light += 0.4 * lit(n, normalize(way)) / (1.0 + 0.1 * length(way));
    }
    colour = vec4(light * vec3(1.0, 0.6, 0.3), 1.0);
}"""


def cube():
    for axis in range(3):
        for side in -1, 1:
            for u, v in (-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1):
                yield [*np.roll([side, u * side, v], axis) / 2, *np.roll([side, 0, 0], axis)]


glfw.init()
glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
window = glfw.create_window(800, 600, "many lights", None, None)
glfw.make_context_current(window)
GL.glBindVertexArray(GL.glGenVertexArrays(1))
GL.glBindBuffer(GL.GL_ARRAY_BUFFER, GL.glGenBuffers(1))
GL.glBufferData(GL.GL_ARRAY_BUFFER, np.array(list(cube()), np.float32), GL.GL_STATIC_DRAW)
for location in 0, 1:
    GL.glVertexAttribPointer(location, 3, GL.GL_FLOAT, False, 24, c_void_p(12 * location))
    GL.glEnableVertexAttribArray(location)
program = compileProgram(
    compileShader(VERTEX, GL.GL_VERTEX_SHADER), compileShader(FRAGMENT, GL.GL_FRAGMENT_SHADER)
)
GL.glUseProgram(program)
GL.glEnable(GL.GL_DEPTH_TEST)


def send(name, value):
    location = GL.glGetUniformLocation(program, name)
    if isinstance(value, glm.mat4):
        GL.glUniformMatrix4fv(location, 1, False, glm.value_ptr(value))
    else:
        GL.glUniform3f(location, *value)


send("eye", (0, 2, 9))
send("view", glm.lookAt(glm.vec3(0, 2, 9), glm.vec3(), glm.vec3(0, 1, 0)))
send("projection", glm.perspective(glm.radians(45), 4 / 3, 0.1, 100))
send("toSun", (0.2, 1, 0.3))
for number, bulb in enumerate([(3, 3, 3), (-4, 2, 2), (0, -3, 4), (1, 4, -2)]):
    send(f"bulbs[{number}]", bulb)

while not glfw.window_should_close(window):
    GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
    for number in range(10):
        place = glm.vec3(number % 5 * 1.8 - 3.6, number // 5 * 2.4 - 1.2, 0)
        send(
            "model", glm.translate(place) * glm.rotate(glfw.get_time() + number, glm.vec3(1, 2, 3))
        )
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 36)
    glfw.swap_buffers(window)
    glfw.poll_events()
glfw.terminate()
