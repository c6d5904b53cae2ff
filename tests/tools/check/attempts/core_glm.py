"""Star imports, a core profile, pyglm, shaders in strings, and a directional light per fragment."""

import ctypes

import glfw
import numpy as np
from OpenGL.GL import *
from OpenGL.GL.shaders import compileProgram, compileShader
from pyglm import glm

VERTEX = """#version 330 core
layout(location = 0) in vec3 aPos;
layout(location = 1) in vec3 aNormal;
uniform mat4 model, view, proj;
out vec3 vNormal;
void main() {
    vNormal = aNormal;
    gl_Position = proj * view * model * vec4(aPos, 1.0);
}"""
FRAGMENT = """#version 330 core
in vec3 vNormal;
uniform mat4 normalMat;
uniform vec3 lightDirection;
uniform vec3 paint;
out vec4 result;
void main() {
    vec3 n = normalize((normalMat * vec4(vNormal, 1.0)).xyz);
    vec3 l = normalize(-lightDirection);
    float d = max(dot(n, l), 0.0);
    result = vec4(paint * (0.25 + d), 1.0);
}"""


def cube():
    rows = []
    for axis in range(3):
        for sign in 1, -1:
            normal, u, v = np.roll(np.eye(3) * sign, -axis, axis=0)
            v = v * sign
            for a, b in (-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1):
                rows.append([*((normal + a * u + b * v) / 2), *normal])
    return np.array(rows, dtype=np.float32)


def main():
    glfw.init()
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    window = glfw.create_window(320, 240, "cube", None, None)
    glfw.make_context_current(window)
    print("hello")
    glBindVertexArray(glGenVertexArrays(1))
    program = compileProgram(
        compileShader(VERTEX, GL_VERTEX_SHADER), compileShader(FRAGMENT, GL_FRAGMENT_SHADER)
    )
    data = cube()
    glBindBuffer(GL_ARRAY_BUFFER, glGenBuffers(1))
    glBufferData(GL_ARRAY_BUFFER, data.nbytes, data, GL_STATIC_DRAW)
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 24, ctypes.c_void_p(0))
    glEnableVertexAttribArray(0)
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 24, ctypes.c_void_p(12))
    glEnableVertexAttribArray(1)
    glEnable(GL_DEPTH_TEST)
    glClearColor(0.1, 0.1, 0.15, 1)
    glUseProgram(program)

    def send(name, matrix):
        glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, matrix.to_bytes())

    while not glfw.window_should_close(window):
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)
        model = glm.translate(glm.vec3(0.3, 0, -0.4)) * glm.rotate(glfw.get_time(), glm.vec3(1, 2, 0.5))
        send("model", model)
        send("view", glm.lookAt(glm.vec3(1, 1.5, 3), glm.vec3(0), glm.vec3(0, 1, 0)))
        send("proj", glm.perspective(glm.radians(45), 4 / 3, 0.1, 50))
        send("normalMat", glm.transpose(glm.inverse(model)))
        glUniform3f(glGetUniformLocation(program, "lightDirection"), -1, -2, 1.5)
        glUniform3f(glGetUniformLocation(program, "paint"), 0.2, 0.7, 0.3)
        glDrawArrays(GL_TRIANGLES, 0, 36)
        glfw.swap_buffers(window)
        glfw.poll_events()
    glfw.terminate()


if __name__ == "__main__":
    main()
