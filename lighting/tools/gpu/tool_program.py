"""The tools' own programs, in GLSL 3.30. They leave GL's switches as they found them: off."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from lighting.gl.shader_file import ShaderError

_SCALARS = {"FLOAT": "f", "INT": "i", "BOOL": "i", "UNSIGNED_INT": "ui"}
_DTYPES = {"f": np.float32, "i": np.int32, "ui": np.uint32}


class Input(NamedTuple):
    """An active attribute, or one element of an active uniform."""

    location: int
    type: str  # as GLSL writes it
    shape: tuple[int, ...]  # (components,), or a matrix's (rows, columns)
    suffix: str  # of glUniform: f, i or ui

    def upload(self, value: Any) -> None:
        """To the program in use. A matrix goes row by row, as a textbook writes it."""
        numbers = np.ascontiguousarray(value, _DTYPES[self.suffix]).ravel()
        if len(self.shape) == 1:
            getattr(GL, f"glUniform{self.shape[0]}{self.suffix}v")(self.location, 1, numbers)
        else:
            getattr(GL, f"glUniformMatrix{self.type[3:]}fv")(self.location, 1, True, numbers)

    def download(self, program: int) -> NDArray[Any]:
        numbers: NDArray[Any] = np.zeros(self.shape[::-1], _DTYPES[self.suffix])
        getattr(GL, f"glGetUniform{self.suffix}v")(program, self.location, numbers)
        return numbers.T


def _types() -> dict[int, Input]:
    types = {}
    for name, suffix in _SCALARS.items():
        scalar = name.lower().replace("unsigned_", "u")
        types[getattr(GL, f"GL_{name}")] = Input(-1, scalar, (1,), suffix)
        for n in 2, 3, 4:
            vector = f"{scalar[0].strip('f')}vec{n}"
            types[getattr(GL, f"GL_{name}_VEC{n}")] = Input(-1, vector, (n,), suffix)
    for size in "2", "3", "4", "2x3", "2x4", "3x2", "3x4", "4x2", "4x3":
        shape = (int(size[-1]), int(size[0]))
        types[getattr(GL, f"GL_FLOAT_MAT{size}")] = Input(-1, f"mat{size}", shape, "f")
    return types


TYPES = _types()  # by GL's enum
SAMPLER = Input(-1, "sampler", (1,), "i")


def active_attributes(program: int) -> dict[str, Input]:
    found = {}
    for index in range(GL.glGetProgramiv(program, GL.GL_ACTIVE_ATTRIBUTES)):
        name, _, kind = GL.glGetActiveAttrib(program, index)
        location = GL.glGetAttribLocation(program, name)
        if location != -1:
            found[os.fsdecode(name)] = TYPES.get(kind, SAMPLER)._replace(location=location)
    return found


def active_uniforms(program: int) -> dict[str, Input]:
    found = {}
    for index in range(GL.glGetProgramiv(program, GL.GL_ACTIVE_UNIFORMS)):
        name, length, kind = GL.glGetActiveUniform(program, index)
        for element in range(length):
            full = os.fsdecode(name)[:-2] + f"{element}]" if element else os.fsdecode(name)
            location = GL.glGetUniformLocation(program, full)
            if location != -1:  # as it is in a uniform block
                found[full] = TYPES.get(kind, SAMPLER)._replace(location=location)
    return found


@contextmanager
def switched_on(*switches: int) -> Iterator[None]:
    for switch in switches:
        GL.glEnable(switch)
    try:
        yield
    finally:
        for switch in switches:
            GL.glDisable(switch)


class ToolProgram:
    def __init__(self, vertex_shader: str, fragment_shader: str) -> None:
        self.handle = GL.glCreateProgram()
        logs = []
        for kind, text in (
            (GL.GL_VERTEX_SHADER, vertex_shader),
            (GL.GL_FRAGMENT_SHADER, fragment_shader),
        ):
            shader = GL.glCreateShader(kind)
            GL.glShaderSource(shader, text if "#version" in text else f"#version 330 core\n{text}")
            GL.glCompileShader(shader)
            logs.append(GL.glGetShaderInfoLog(shader))
            GL.glAttachShader(self.handle, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self.handle)
        if not GL.glGetProgramiv(self.handle, GL.GL_LINK_STATUS):
            logs.append(GL.glGetProgramInfoLog(self.handle))
            GL.glDeleteProgram(self.handle)
            raise ShaderError("\n".join(map(os.fsdecode, logs)).strip())
        self.uniforms = active_uniforms(self.handle)
        self.attributes = active_attributes(self.handle)
        self._values: dict[str, Any] = {}  # what each uniform was last given
        self._vertex_array = GL.glGenVertexArrays(1)
        self._buffers = {name: GL.glGenBuffers(1) for name in self.attributes}

    def use(self, **uniforms: Any) -> None:
        """None stands for zeros."""
        GL.glUseProgram(self.handle)
        GL.glBindVertexArray(self._vertex_array)
        for name, value in uniforms.items():
            if (uniform := self.uniforms.get(name)) and value is not self._values.get(name):
                uniform.upload(np.zeros(uniform.shape) if value is None else value)
                self._values[name] = value

    def feed(self, columns: Mapping[str, Any], per_instance: bool = False) -> None:
        """A table for each attribute, with a row for each vertex."""
        for name in columns.keys() & self.attributes.keys():
            location, _, _, suffix = self.attributes[name]
            table = np.ascontiguousarray(columns[name], _DTYPES[suffix])
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[name])
            GL.glBufferData(GL.GL_ARRAY_BUFFER, table.nbytes, table, GL.GL_STREAM_DRAW)
            if suffix == "f":
                GL.glVertexAttribPointer(location, table.shape[1], GL.GL_FLOAT, False, 0, None)
            else:
                GL.glVertexAttribIPointer(location, table.shape[1], GL.GL_INT, 0, c_void_p(0))
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribDivisor(location, int(per_instance))

    def close(self) -> None:
        GL.glUseProgram(0)  # GL keeps a program that is in use
        GL.glDeleteProgram(self.handle)
        GL.glDeleteVertexArrays(1, [self._vertex_array])
        for buffer in self._buffers.values():
            GL.glDeleteBuffers(1, [buffer])
