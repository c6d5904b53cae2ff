"""A linked program: its shaders and inputs, and the values that its uniforms hold."""

import re
from collections.abc import Mapping
from os import fsdecode
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

from lighting.gl.shader_file import without_comments
from lighting.tools.capture.python.places import Stack
from lighting.tools.capture.python.readback import ask, buffer_bytes
from lighting.tools.capture.snapshot import ShaderText
from lighting.tools.gpu.tool_program import TYPES, active_attributes, active_uniforms
from lighting.tools.messages import scripts as messages
from lighting.tools.vectors import Array

_STAGES = [GL.GL_FRAGMENT_SHADER, GL.GL_VERTEX_SHADER]
_UNREADABLE = {
    r"\b(gl_(Vertex|Normal|\w+Matrix\w*|LightSource)|ftransform)\b": messages.FIXED_FUNCTION_INPUTS,
    r"\bbuffer\s+\w+\s*\{": messages.STORAGE_BLOCK,
    r"\bsubroutine\b": messages.SUBROUTINES,
}
_DTYPES = {"f": "f4", "i": "i4", "ui": "u4"}


class Member(NamedTuple):
    """One value in a uniform block. Offsets and strides count bytes."""

    block: int
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: str

    def read(self, block_bytes: Array) -> Array:
        end = self.offset + int(np.dot(np.subtract(self.shape, 1), self.strides)) + 4
        padded: Any = np.pad(block_bytes[:end], (0, max(end - len(block_bytes), 0)))
        return np.ndarray(self.shape, self.dtype, padded, self.offset, self.strides).copy()


class Program:
    def __init__(self, handle: int, sources: Mapping[int, str], files: Mapping[str, str]) -> None:
        """`sources` has each shader's text as the program gave it, and `files` the learner's."""
        self._handle = handle
        shaders = GL.glGetAttachedShaders(handle)
        stages = [GL.glGetShaderiv(shader, GL.GL_SHADER_TYPE) for shader in shaders]
        texts = {stage: sources.get(one, "") for stage, one in zip(stages, shaders, strict=True)}
        self.vertex = ShaderText.find(texts.get(GL.GL_VERTEX_SHADER, ""), files)
        self.fragment = ShaderText.find(texts.get(GL.GL_FRAGMENT_SHADER, ""), files)
        self.attributes = active_attributes(handle)
        self.uniforms = active_uniforms(handle)
        self.set_by: dict[int, Stack] = {}  # by a uniform's location
        self._values: dict[str, Array] = {}
        self._members = _block_members(handle)
        code = without_comments("\n".join(texts.values()))
        found = (phrase for pattern, phrase in _UNREADABLE.items() if re.search(pattern, code))
        self.unsupported = next(found, "") if sorted(stages) == _STAGES else messages.OTHER_STAGES

    def values(self) -> dict[str, Array]:
        """One that has not changed stays the same array, which keeps a crowded snapshot small."""
        for name, uniform in self.uniforms.items():
            value = uniform.download(self._handle)
            if name not in self._values or value.tobytes() != self._values[name].tobytes():
                self._values[name] = value
        blocks = {
            block: self._block_bytes(block) for block in {m.block for m in self._members.values()}
        }
        return self._values | {
            name: one.read(blocks[one.block]) for name, one in self._members.items()
        }

    def unset(self, values: Mapping[str, Array]) -> frozenset[str]:
        return frozenset(
            name
            for name, uniform in self.uniforms.items()
            if uniform.location not in self.set_by
            and uniform.type != "sampler"
            and not values[name].any()  # it may have an initialiser
        )

    def _block_bytes(self, block: int) -> Array:
        query = (self._handle, block, GL.GL_UNIFORM_BLOCK_BINDING)
        binding = ask(*query, function=GL.glGetActiveUniformBlockiv)
        buffer = ask(GL.GL_UNIFORM_BUFFER_BINDING, binding, function=GL.glGetIntegeri_v)
        start = ask(GL.GL_UNIFORM_BUFFER_START, binding, function=GL.glGetIntegeri_v)
        return buffer_bytes(buffer)[start:]


def _block_members(program: int) -> dict[str, Member]:
    if not ask(program, GL.GL_ACTIVE_UNIFORM_BLOCKS, function=GL.glGetProgramiv):
        return {}
    members = {}
    for index in range(GL.glGetProgramiv(program, GL.GL_ACTIVE_UNIFORMS)):
        name, length, kind = GL.glGetActiveUniform(program, index)
        block = _about(program, index, GL.GL_UNIFORM_BLOCK_INDEX)
        if block == -1 or kind not in TYPES:
            continue
        shape, dtype = TYPES[kind].shape, _DTYPES[TYPES[kind].suffix]
        strides = (4, _about(program, index, GL.GL_UNIFORM_MATRIX_STRIDE))[: len(shape)]
        if _about(program, index, GL.GL_UNIFORM_IS_ROW_MAJOR):
            strides = strides[::-1]
        start = _about(program, index, GL.GL_UNIFORM_OFFSET)
        step = _about(program, index, GL.GL_UNIFORM_ARRAY_STRIDE)
        for element in range(length):
            full_name = re.sub(r"\[0\]$", f"[{element}]", fsdecode(name))
            members[full_name] = Member(block, start + element * step, shape, strides, dtype)
    return members


def _about(program: int, index: int, what: int) -> int:
    return ask(program, 1, np.array([index], np.uint32), what, function=GL.glGetActiveUniformsiv)
