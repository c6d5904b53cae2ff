"""A learner's script, which the tests edit by its text: two lit triangles that turn."""
import ctypes
import math
import sys

import glfw
import numpy as np
from OpenGL.GL import *
from OpenGL.GL import shaders

VERTEX = """#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 model;
out vec3 worldNormal;
void main() {
    worldNormal = mat3(model) * normal;
    gl_Position = model * vec4(position, 1.0);
}"""
FRAGMENT = """#version 330 core
in vec3 worldNormal;
uniform vec3 toLight;
out vec4 colour;
void main() {
    colour = vec4(vec3(0.2 + 0.7 * max(dot(normalize(worldNormal), toLight), 0.0)), 1.0);
}"""
TABLE = np.array([
    [0, -.5, -.4, -.6, 0, -.8], [0, .5, -.4, -.6, 0, -.8], [-.4, 0, -.1, -.6, 0, -.8],
    [0, .5, -.4, .6, 0, -.8], [0, -.5, -.4, .6, 0, -.8], [.4, 0, -.1, .6, 0, -.8],
], np.float32)

glfw.init()
# hints
window = glfw.create_window(64, 48, "wedge", None, None)
glfw.make_context_current(window)
glBindVertexArray(glGenVertexArrays(1))
glBindBuffer(GL_ARRAY_BUFFER, glGenBuffers(1))
glBufferData(GL_ARRAY_BUFFER, TABLE.nbytes, TABLE, GL_STATIC_DRAW)
for location in 0, 1:
    glVertexAttribPointer(location, 3, GL_FLOAT, False, 24, ctypes.c_void_p(12 * location))
    glEnableVertexAttribArray(location)
program = shaders.compileProgram(
    shaders.compileShader(VERTEX, GL_VERTEX_SHADER),
    shaders.compileShader(FRAGMENT, GL_FRAGMENT_SHADER),
)
glUseProgram(program)
glUniform3f(glGetUniformLocation(program, "toLight"), 0.6, 0, -0.8)
glEnable(GL_DEPTH_TEST)
glClearColor(0, 0, 1, 1)
# set-up


def send(name, matrix):
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, True, matrix)


def draw(angle):
    c, s = math.cos(angle), math.sin(angle)
    send("model", np.array([[c, -s, 0, 0], [s, c, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], np.float32))
    glDrawArrays(GL_TRIANGLES, 0, 6)


while not glfw.window_should_close(window):
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)
    draw(glfw.get_time())
    glfw.swap_buffers(window)
    glfw.poll_events()
# ending
