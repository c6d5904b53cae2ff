"""A class that counts frames: Phong light in eye space, on a stretched ball, with a lamp's marker."""

from ctypes import c_void_p

import numpy as np
from glfw.GLFW import *
from OpenGL import GL
from OpenGL.GL import shaders
from pyglm import glm

VS = """
#version 330
in vec3 p; in vec3 n; in vec3 c;
uniform mat4 M; uniform mat4 V; uniform mat4 P;
out Surface { vec3 at; vec3 n; vec3 c; } s;
void main() {
    vec4 eye = V * M * vec4(p, 1);
    s.at = eye.xyz;
    s.n = mat3(transpose(inverse(V * M))) * n;
    s.c = c;
    gl_Position = P * eye;
}"""
FS = """
#version 330
struct Lamp { vec3 at; vec3 tint; };
uniform Lamp lamp;
uniform mat4 V;
in Surface { vec3 at; vec3 n; vec3 c; } s;
out vec4 o;
float lambert(vec3 a, vec3 b) { return max(dot(a, b), 0.0); }
void main() {
    vec3 normal = normalize(s.n);
    vec3 toLamp = normalize((V * vec4(lamp.at, 1)).xyz - s.at);
    vec3 halfway = normalize(toLamp + normalize(-s.at));
    float shine = pow(max(dot(normal, halfway), 0.0), 32.0);
    o = vec4(s.c * 0.15 + lamp.tint * s.c * lambert(normal, toLamp) + 0.3 * shine, 1);
}"""
WHITE = "#version 330\nout vec4 o; void main() { o = vec4(1); }"


def ball(rows=12, columns=20):
    down, around = np.meshgrid(np.linspace(0, np.pi, rows + 1), np.linspace(0, 2 * np.pi, columns + 1))
    n = np.dstack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)]).reshape(-1, 3)
    first = np.arange(len(n)).reshape(columns + 1, -1)[:-1, :-1].reshape(-1, 1)
    indices = first + np.array([0, rows + 1, 1, 1, rows + 1, rows + 2])
    return np.hstack([n * 0.7, n, np.tile((0.9, 0.4, 0.5), (len(n), 1))]).astype("f"), indices.astype("u4")


class App:
    def __init__(self):
        glfwInit()
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3)
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3)
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE)
        self.window = glfwCreateWindow(300, 200, "phong", None, None)
        glfwMakeContextCurrent(self.window)
        glfwSetKeyCallback(self.window, lambda *_: None)
        GL.glBindVertexArray(GL.glGenVertexArrays(1))
        self.lit, self.marker = (
            shaders.compileProgram(
                shaders.compileShader(VS.replace("in vec3 p", "layout(location=0) in vec3 p"), GL.GL_VERTEX_SHADER),
                shaders.compileShader(text, GL.GL_FRAGMENT_SHADER),
            )
            for text in (FS, WHITE)
        )
        vertices, self.indices = ball()
        for target, data in (GL.GL_ARRAY_BUFFER, vertices), (GL.GL_ELEMENT_ARRAY_BUFFER, self.indices):
            GL.glBindBuffer(target, GL.glGenBuffers(1))
            GL.glBufferData(target, data.nbytes, data, GL.GL_STATIC_DRAW)
        for name, offset in ("p", 0), ("n", 12), ("c", 24):
            location = GL.glGetAttribLocation(self.lit, name)
            GL.glVertexAttribPointer(location, 3, GL.GL_FLOAT, False, 36, c_void_p(offset))
            GL.glEnableVertexAttribArray(location)
        GL.glEnable(GL.GL_DEPTH_TEST)
        self.angle = 0

    def draw(self, program, model):
        view = glm.lookAt(glm.vec3(2, 1, 4), glm.vec3(0), glm.vec3(0, 1, 0))
        GL.glUseProgram(program)
        for name, matrix in ("M", model), ("V", view), ("P", glm.perspective(0.9, 1.5, 0.5, 20)):
            GL.glUniformMatrix4fv(GL.glGetUniformLocation(program, name), 1, False, glm.value_ptr(matrix))
        GL.glUniform3f(GL.glGetUniformLocation(program, "lamp.at"), *self.lamp)
        GL.glUniform3f(GL.glGetUniformLocation(program, "lamp.tint"), 1, 1, 0.9)
        GL.glDrawElements(GL.GL_TRIANGLES, self.indices.size, GL.GL_UNSIGNED_INT, None)

    def run(self):
        while not glfwWindowShouldClose(self.window):
            glfwPollEvents()
            self.angle += 0.02
            self.lamp = glm.vec3(-1.5, 1.2, 1.5)
            GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
            self.draw(self.marker, glm.translate(self.lamp) * glm.scale(glm.vec3(0.1)))
            self.draw(self.lit, glm.rotate(self.angle, glm.vec3(0, 1, 1)) * glm.scale(glm.vec3(1.6, 0.7, 1)))
            glfwSwapBuffers(self.window)


App().run()
