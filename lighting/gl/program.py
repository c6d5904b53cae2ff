"""Shaders, programs and uniforms. Each helper stands for the WebGL call that it is named after."""

from collections.abc import Callable
from ctypes import c_int, create_string_buffer

from pyglm import glm

from lighting.errors import LightingError
from lighting.gl import api as GL
from lighting.gl.context import current_context
from lighting.gl.glsl import Source, explain_error, to_desktop


def create_program() -> int:
    program = GL.glCreateProgram()
    current_context().objects.callback(GL.glDeleteProgram, program)
    return program


def compile_shader(kind: int, source: Source) -> int:
    shader = GL.glCreateShader(kind)
    current_context().objects.callback(GL.glDeleteShader, shader)
    code = to_desktop(kind, source.text).encode("ascii", "replace")
    GL.glShaderSource(shader, 1, [code], None)  # type: ignore[call-arg]
    GL.glCompileShader(shader)
    if not _succeeded(GL.glGetShaderiv, shader, GL.GL_COMPILE_STATUS):
        raise LightingError(explain_error(source, _info_log(GL.glGetShaderInfoLog, shader)))
    return shader


def link_program(program: int, vertex_shader: int, fragment_shader: int) -> None:
    GL.glAttachShader(program, vertex_shader)
    GL.glAttachShader(program, fragment_shader)
    GL.glLinkProgram(program)
    if not _succeeded(GL.glGetProgramiv, program, GL.GL_LINK_STATUS):
        log = _info_log(GL.glGetProgramInfoLog, program)
        raise LightingError(f"the .vert and .frag files do not link: {log.strip()}")


def get_attrib_location(program: int, name: str) -> int:
    """-1 if the shader does not use the attribute."""
    return GL.glGetAttribLocation(program, name.encode())


def get_uniform_location(program: int, name: str) -> int:
    """-1, WebGL's null, if the shader does not use the uniform. GL ignores uploads to it."""
    return GL.glGetUniformLocation(program, name.encode())


def uniform3fv(location: int, vector: glm.vec3) -> None:
    GL.glUniform3fv(location, 1, vector.to_bytes())


def uniform4fv(location: int, vector: glm.vec4) -> None:
    GL.glUniform4fv(location, 1, vector.to_bytes())


def uniform_matrix4fv(location: int, transpose: bool, matrix: glm.mat4) -> None:
    # to_bytes() goes column by column, as GL does. np.array() and bytes() go row by row,
    # and glm.value_ptr() of a temporary points at freed memory.
    GL.glUniformMatrix4fv(location, 1, transpose, matrix.to_bytes())


def _succeeded(get_parameter: Callable[..., object], handle: int, status: int) -> bool:
    result = (c_int * 1)()
    get_parameter(handle, status, result)
    return bool(result[0])


def _info_log(get_log: Callable[..., object], handle: int) -> str:
    log = create_string_buffer(4096)
    get_log(handle, len(log), None, log)
    return log.value.decode(errors="replace")
