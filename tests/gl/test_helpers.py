from contextlib import closing

import numpy as np
import pytest
from pyglm import glm

from lighting.gl.buffer import buffer_data, create_buffer
from lighting.gl.program import uniform3fv, uniform_matrix4fv
from lighting.tools.errors import ctrl_c_unwrapped
from lighting.tools.gpu.tool_program import ToolProgram

MOVE = glm.translate(glm.vec3(1, 2, 3))


@pytest.fixture
def program(gl):
    vertex = "uniform mat4 m; uniform vec3 v; void main() { gl_Position = m * vec4(v, 1); }"
    with closing(ToolProgram(vertex, "void main() {}")) as program:
        program.use()
        yield program


@pytest.mark.parametrize(
    ("target", "data", "stored"),
    [
        ("GL_ARRAY_BUFFER", np.array([1.5, 0, 2.5, 0, 3.5])[::2], np.array([1.5, 2.5, 3.5], "f4")),
        ("GL_ARRAY_BUFFER", [[1, 2], [3, 4]], np.array([1, 2, 3, 4], "f4")),
        ("GL_ELEMENT_ARRAY_BUFFER", [0, 1, 2], np.array([0, 1, 2], "u4")),
        ("GL_ELEMENT_ARRAY_BUFFER", np.array([0, 1, 2], "u1"), np.array([0, 1, 2], "u1")),
    ],
)
def test_a_buffer_takes_what_people_pass(gl, program, target, data, stored):
    target = getattr(gl, target)
    gl.glBindBuffer(target, buffer := create_buffer())
    buffer_data(target, data, gl.GL_STATIC_DRAW)
    size = gl.glGetBufferParameteriv(target, gl.GL_BUFFER_SIZE)
    assert gl.glGetBufferSubData(target, 0, size).tobytes() == stored.tobytes()
    gl.glDeleteBuffers(1, [buffer])


@pytest.mark.parametrize(
    "matrix",
    [MOVE, np.array(MOVE, float), np.array(MOVE).tolist(), np.frombuffer(MOVE.to_bytes(), "f4")],
)
def test_a_matrix_arrives_the_right_way_round(program, matrix):
    uniform_matrix4fv(program.uniforms["m"].location, False, matrix)
    assert program.uniforms["m"].download(program.handle)[:, 3].tolist() == [1, 2, 3, 1]


def test_a_vector_of_the_wrong_length_is_named(program):
    for vector in glm.vec3(0, -1, 0), [0, -1, 0]:
        uniform3fv(program.uniforms["v"].location, vector)
        assert program.uniforms["v"].download(program.handle).tolist() == [0, -1, 0]
    with pytest.raises(ValueError, match="takes 3 numbers"):
        uniform3fv(0, [1, 2])


def test_ctrl_c_during_a_gl_call_stays_a_ctrl_c(gl):
    class Interrupted:
        @property
        def _as_parameter_(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), ctrl_c_unwrapped():
        gl.glClear(Interrupted())
