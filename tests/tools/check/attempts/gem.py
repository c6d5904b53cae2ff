"""An octahedron: GLSL 1.20, arrays in the program's own memory, and no matrix uniform."""
import itertools

import glfw
import numpy as np
from OpenGL import GL as gl
from OpenGL.GL import shaders

glfw.init()
win = glfw.create_window(320, 320, "gem", None, None)
glfw.make_context_current(win)
prog = shaders.compileProgram(shaders.compileShader("""#version 120
attribute vec3 corner; attribute vec3 facing; uniform float a; varying float shade;
void main() {
    mat3 spin = mat3(cos(a), 0, -sin(a), 0, 1, 0, sin(a), 0, cos(a));
    vec3 p = spin * corner;
    vec3 out_dir = spin * facing;
    shade = 0.2 + max(dot(out_dir, normalize(vec3(1, 2, 2))), 0.0);
    gl_Position = vec4(p.xy * 0.8, -p.z * 0.5, 1);
}""", gl.GL_VERTEX_SHADER), shaders.compileShader("""#version 120
varying float shade;
void main() { gl_FragColor = vec4(vec3(0.2, 0.8, 0.5) * shade, 1); }""", gl.GL_FRAGMENT_SHADER))
signs = list(itertools.product((1, -1), repeat=3))
P = np.array([np.diag(s) for s in signs], "f4").reshape(-1, 3)
N = np.repeat(np.array(signs, "f4"), 3, axis=0) / np.float32(3 ** 0.5)
gl.glUseProgram(prog)
gl.glEnable(gl.GL_DEPTH_TEST)
for name, data in ("corner", P), ("facing", N):
    at = gl.glGetAttribLocation(prog, name)
    gl.glEnableVertexAttribArray(at)
    gl.glVertexAttribPointer(at, 3, gl.GL_FLOAT, False, 0, data)
while not glfw.window_should_close(win):
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    gl.glUniform1f(gl.glGetUniformLocation(prog, "a"), glfw.get_time())
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 24)
    glfw.swap_buffers(win)
    glfw.poll_events()
