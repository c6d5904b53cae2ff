from ctypes import c_float, c_void_p

import numpy as np
import pytest

from lighting.errors import LightingError, ctrl_c_unwrapped
from lighting.gl.buffer import buffer_data, create_buffer
from lighting.gl.context import Context, check_errors, get_integer


def test_float64_vertices_arrive_as_float32(gl):
    context, stored = Context(), (c_float * 3)()
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, create_buffer())
    buffer_data(gl.GL_ARRAY_BUFFER, np.array([1.5, 0, 2.5, 0, 3.5])[::2], gl.GL_STATIC_DRAW)
    gl.glGetBufferSubData(gl.GL_ARRAY_BUFFER, 0, 12, stored)
    context.release()
    assert list(stored) == [1.5, 2.5, 3.5]


def test_a_frames_pointers_go_straight_to_c(gl):
    """PyOpenGL's slow inspection would make an array of the 12, and send that array's address."""
    context, stored = Context(), (c_void_p * 1)()
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, create_buffer())
    gl.glVertexAttribPointer(0, 3, gl.GL_FLOAT, False, 24, 12)
    gl.glGetVertexAttribPointerv(0, gl.GL_VERTEX_ATTRIB_ARRAY_POINTER, stored)
    context.release()
    assert stored[0] == 12


def test_contexts_keep_their_state_apart(gl):
    def state():
        colour = (c_float * 4)()
        gl.glGetFloatv(gl.GL_COLOR_CLEAR_VALUE, colour)
        return (
            gl.glIsEnabled(gl.GL_CULL_FACE),
            list(colour),
            get_integer(gl.GL_ARRAY_BUFFER_BINDING),
        )

    first = Context()
    gl.glEnable(gl.GL_CULL_FACE)
    gl.glClearColor(1, 0, 0, 1)
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer := create_buffer())
    second = Context()
    assert state() == (False, [0, 0, 0, 0], 0)
    first.make_current()
    assert state() == (True, [1, 0, 0, 1], buffer)
    first.release()
    second.release()
    assert not gl.glIsBuffer(buffer)


def test_ctrl_c_during_a_gl_call_stays_a_ctrl_c(gl):
    class Interrupted:
        @property
        def _as_parameter_(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), ctrl_c_unwrapped():
        gl.glClear(Interrupted())


def test_the_check_once_a_frame_sees_an_unchecked_error(gl):
    from OpenGL.platform import PLATFORM

    PLATFORM.GL["glEnable"](0)  # straight to the library
    with pytest.raises(LightingError, match="0x0500"):
        check_errors()
