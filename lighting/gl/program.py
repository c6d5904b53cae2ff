"""Shaders, programs and uniforms. Each helper stands for the WebGL call that it is named after."""

from typing import Any

import numpy as np
from OpenGL import GL
from pyglm import glm

from lighting.gl.shader_file import ShaderError, Source, first_error, with_version

_PYGLM_FLOATS = (glm.mat4, glm.vec3, glm.vec4)


def compile_shader(kind: int, source: Source) -> int:
    shader: int = GL.glCreateShader(kind)
    GL.glShaderSource(shader, with_version(source))
    GL.glCompileShader(shader)
    if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
        line, cause = first_error(as_text(GL.glGetShaderInfoLog(shader)))
        if line == 1:  # the line that we added
            raise ShaderError(
                "this driver cannot take WebGL's shaders, which need OpenGL 4.1 or "
                f"ARB_ES2_compatibility; try a newer one, or Mesa ({cause})"
            )
        raise ShaderError(cause, source, max(line - 1, 0))
    return shader


def link_program(program: int, vertex_shader: int, fragment_shader: int) -> None:
    GL.glAttachShader(program, vertex_shader)
    GL.glAttachShader(program, fragment_shader)
    GL.glLinkProgram(program)
    if not GL.glGetProgramiv(program, GL.GL_LINK_STATUS):
        _, cause = first_error(as_text(GL.glGetProgramInfoLog(program)))
        raise ShaderError(f"the .vert and .frag files do not link: {cause}")


def uniform3fv(location: int, vector: Any) -> None:
    GL.glUniform3fv(location, 1, _floats(vector, 3))


def uniform4fv(location: int, vector: Any) -> None:
    GL.glUniform4fv(location, 1, _floats(vector, 4))


def uniform_matrix4fv(location: int, transpose: bool, matrix: Any) -> None:
    """Takes a pyglm matrix, four rows as a textbook writes them, or WebGL's sixteen numbers."""
    GL.glUniformMatrix4fv(location, 1, transpose, _floats(matrix, 16))


def as_text(log: str | bytes) -> str:
    """PyOpenGL gives bytes, or a str when there is nothing to say."""
    return log.decode(errors="replace") if isinstance(log, bytes) else log


def _floats(values: Any, count: int) -> bytes:
    """Column by column, as GL wants them. Not `np.array(m)` or `bytes(m)`, which go row by row."""
    if isinstance(values, _PYGLM_FLOATS):
        floats = values.to_bytes()
    else:
        floats = np.asarray(values, np.float32).tobytes("F")
    if len(floats) != 4 * count:
        raise ValueError(f"this call takes {count} numbers, and was given {len(floats) // 4}")
    return floats
