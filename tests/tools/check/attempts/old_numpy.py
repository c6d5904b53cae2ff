"""No main guard, GLSL 1.20 in files, numpy, `time`, indices, and a bulb per vertex."""

import math
import time

import glfw
import numpy as np
import OpenGL.GL as gl

glfw.init()
window = glfw.create_window(200, 200, "old", None, None)
glfw.make_context_current(window)

program = gl.glCreateProgram()
for kind, name in (gl.GL_VERTEX_SHADER, "old.vs"), (gl.GL_FRAGMENT_SHADER, "old.fs"):
    shader = gl.glCreateShader(kind)
    with open(name) as file:
        gl.glShaderSource(shader, file.read())
    gl.glCompileShader(shader)
    gl.glAttachShader(program, shader)
gl.glLinkProgram(program)
gl.glUseProgram(program)

axes = [np.roll(np.eye(3), -axis, axis=0) * sign for axis in range(3) for sign in (1, -1)]
square = (-1, -1), (1, -1), (1, 1), (-1, 1)
points = np.array([n + a * u + b * v for n, u, v in axes for a, b in square], "f")
normals = np.array([n for n, _, _ in axes for _ in square], "f")
indices = np.array([4 * f + i for f in range(6) for i in (0, 1, 2, 0, 2, 3)], np.uint16)
for name, table in ("point", points), ("facing", normals):
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, gl.glGenBuffers(1))
    gl.glBufferData(gl.GL_ARRAY_BUFFER, table, gl.GL_STATIC_DRAW)
    location = gl.glGetAttribLocation(program, name)
    gl.glEnableVertexAttribArray(location)
    gl.glVertexAttribPointer(location, 3, gl.GL_FLOAT, False, 0, None)
gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, gl.glGenBuffers(1))
gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, indices, gl.GL_STATIC_DRAW)
gl.glEnable(gl.GL_DEPTH_TEST)


def turn(angle, a, b):
    matrix = np.eye(4)
    matrix[[a, a, b, b], [a, b, a, b]] = math.cos(angle), -math.sin(angle), math.sin(angle), math.cos(angle)
    return matrix


projection = np.array([[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, -1.02, -2.02], [0, 0, -1, 0]])
back = np.eye(4)
back[2, 3] = -6
view = back @ turn(0.5, 1, 2)
gl.glUniform3f(gl.glGetUniformLocation(program, "bulb"), 4, 3, 1)
gl.glUniform3f(gl.glGetUniformLocation(program, "ambient"), 0.2, 0.2, 0.2)
start = time.time()
while not glfw.window_should_close(window):
    world = turn((time.time() - start) * 0.8, 2, 0)
    mvp = projection @ view @ world
    normal_matrix = np.linalg.inv(world).T[:3, :3]
    gl.glUniformMatrix4fv(gl.glGetUniformLocation(program, "mvp"), 1, True, mvp)
    gl.glUniformMatrix4fv(gl.glGetUniformLocation(program, "world"), 1, True, world)
    gl.glUniformMatrix3fv(gl.glGetUniformLocation(program, "nm"), 1, True, normal_matrix.copy())
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    gl.glDrawElements(gl.GL_TRIANGLES, len(indices), gl.GL_UNSIGNED_SHORT, None)
    glfw.swap_buffers(window)
    glfw.poll_events()
    time.sleep(0.01)
