"""Baseline: the articles ported line by line, with PyOpenGL as it comes.

python -m tests.benchmarks.plain_port LESSON WIDTH HEIGHT SAMPLES FRAMES
"""

import sys
from ctypes import c_void_p

import glfw
import numpy as np
from OpenGL import GL
from pyglm import glm

from tests.benchmarks import scene


def open_window(size, samples=0, visible=True):
    glfw.init()
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    glfw.window_hint(glfw.SAMPLES, samples)
    glfw.window_hint(glfw.VISIBLE, visible)
    window = glfw.create_window(*size, "plain port", None, None)
    glfw.make_context_current(window)
    glfw.swap_interval(1)
    return window


def set_up(lesson, size):
    """Returns the function that draws a frame."""
    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    program = GL.glCreateProgram()
    for kind, text in zip(
        (GL.GL_VERTEX_SHADER, GL.GL_FRAGMENT_SHADER), scene.shaders(lesson), strict=True
    ):
        shader = GL.glCreateShader(kind)
        GL.glShaderSource(shader, text)
        GL.glCompileShader(shader)
        GL.glAttachShader(program, shader)
    GL.glLinkProgram(program)
    GL.glEnable(GL.GL_DEPTH_TEST)
    return (point if lesson == "point" else directional)(program, size)


def upload(target, array):
    buffer = GL.glGenBuffers(1)
    GL.glBindBuffer(target, buffer)
    GL.glBufferData(target, array.nbytes, array, GL.GL_STATIC_DRAW)
    return buffer


def directional(program, size):
    buffer = upload(GL.GL_ARRAY_BUFFER, np.array(scene.buffers("directional")[0], np.float32))
    projection, camera = scene.camera("directional", size)
    light = glm.vec3(0, -1, 0)

    def draw(seconds):
        GL.glViewport(0, 0, *size)
        GL.glClearColor(0.2, 0.2, 0.2, 1)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glUseProgram(program)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
        for name, offset in ("position", 0), ("normal", 12):
            location = GL.glGetAttribLocation(program, name)
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, 3, GL.GL_FLOAT, False, 24, c_void_p(offset))
        model = scene.model("directional", seconds)
        normal = glm.transpose(glm.inverse(model))
        GL.glUniform1f(GL.glGetUniformLocation(program, "elapsedTime"), seconds * 1000)
        GL.glUniform3fv(GL.glGetUniformLocation(program, "lightDirection"), 1, glm.value_ptr(light))
        for name, matrix in (
            ("projectionMatrix", projection),
            ("cameraMatrix", camera),
            ("modelMatrix", model),
            ("normalMatrix", normal),
        ):
            location = GL.glGetUniformLocation(program, name)
            GL.glUniformMatrix4fv(location, 1, False, glm.value_ptr(matrix))
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 36)

    return draw


def point(program, size):
    GL.glUseProgram(program)
    indices, vertices, *_ = scene.buffers("point")
    upload(GL.GL_ELEMENT_ARRAY_BUFFER, np.array(indices, np.uint8))
    upload(GL.GL_ARRAY_BUFFER, np.array(vertices, np.float32))
    for name, count, offset in ("a_Position", 3, 0), ("a_Color", 4, 12), ("a_Normal", 3, 28):
        location = GL.glGetAttribLocation(program, name)
        GL.glVertexAttribPointer(location, count, GL.GL_FLOAT, False, 40, c_void_p(offset))
        GL.glEnableVertexAttribArray(location)
    for name, value in scene.POINT_UNIFORMS.items():
        send = GL.glUniform3f if len(value) == 3 else GL.glUniform4f
        send(GL.glGetUniformLocation(program, name), *value)
    u_mvp, u_model, u_normal = (
        GL.glGetUniformLocation(program, f"u_{name}Matrix") for name in ("Mvp", "Model", "Normal")
    )
    projection, view = scene.camera("point", size)
    world_to_clip = projection * view
    GL.glUniformMatrix4fv(u_mvp, 1, False, glm.value_ptr(world_to_clip))

    def draw(seconds):
        model = scene.model("point", seconds)
        normal = glm.transpose(glm.inverse(model))
        GL.glUniformMatrix4fv(u_model, 1, False, glm.value_ptr(model))
        GL.glUniformMatrix4fv(u_normal, 1, False, glm.value_ptr(normal))
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glDrawElements(GL.GL_TRIANGLES, 36, GL.GL_UNSIGNED_BYTE, None)

    return draw


if __name__ == "__main__":
    width, height, samples, frames = map(int, sys.argv[2:])
    window = open_window((width, height), samples)
    draw = set_up(sys.argv[1], (width, height))
    for _ in range(frames):
        draw(glfw.get_time())
        glfw.swap_buffers(window)
        glfw.poll_events()
    glfw.terminate()
