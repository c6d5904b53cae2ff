"""A linked program: its shaders and inputs, and the values that its uniforms hold."""

import re
from collections.abc import Iterator, Mapping
from os import fsdecode
from typing import Any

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
        code = without_comments("\n".join(texts.values()))
        found = (phrase for pattern, phrase in _UNREADABLE.items() if re.search(pattern, code))
        self.unsupported = next(found, "") if sorted(stages) == _STAGES else messages.OTHER_STAGES

    def values(self) -> dict[str, Array]:
        """One that has not changed stays the same array, which keeps a crowded snapshot small."""
        for name, uniform in self.uniforms.items():
            value = uniform.download(self._handle)
            if name not in self._values or value.tobytes() != self._values[name].tobytes():
                self._values[name] = value
        return self._values | dict(self._block_members())

    def unset(self, values: Mapping[str, Array]) -> frozenset[str]:
        return frozenset(
            name
            for name, uniform in self.uniforms.items()
            if uniform.location not in self.set_by
            and uniform.type != "sampler"
            and not values[name].any()  # it may have an initialiser
        )

    def _block_members(self) -> Iterator[tuple[str, Array]]:
        count = ask(self._handle, GL.GL_ACTIVE_UNIFORM_BLOCKS, function=GL.glGetProgramiv)
        blocks = [self._block_bytes(block) for block in range(count)]
        for index in range(count and GL.glGetProgramiv(self._handle, GL.GL_ACTIVE_UNIFORMS)):
            name, length, kind = GL.glGetActiveUniform(self._handle, index)
            block = self._about(index, GL.GL_UNIFORM_BLOCK_INDEX)
            if block == -1 or kind not in TYPES:
                continue
            shape, dtype = TYPES[kind].shape, f"{TYPES[kind].suffix[0]}4"
            strides = (4, self._about(index, GL.GL_UNIFORM_MATRIX_STRIDE))[: len(shape)]
            if self._about(index, GL.GL_UNIFORM_IS_ROW_MAJOR):
                strides = strides[::-1]
            start = self._about(index, GL.GL_UNIFORM_OFFSET)
            step = self._about(index, GL.GL_UNIFORM_ARRAY_STRIDE)
            for element in range(length):
                value: Array = np.ndarray(
                    shape, dtype, blocks[block], start + element * step, strides
                )
                yield re.sub(r"\[0\]$", f"[{element}]", fsdecode(name)), value.copy()

    def _block_bytes(self, block: int) -> Any:
        """With zeros for what its buffer lacks."""
        binding, size = (
            ask(self._handle, block, what, function=GL.glGetActiveUniformBlockiv)
            for what in (GL.GL_UNIFORM_BLOCK_BINDING, GL.GL_UNIFORM_BLOCK_DATA_SIZE)
        )
        buffer = ask(GL.GL_UNIFORM_BUFFER_BINDING, binding, function=GL.glGetIntegeri_v)
        start = ask(GL.GL_UNIFORM_BUFFER_START, binding, function=GL.glGetIntegeri_v)
        return np.pad(buffer_bytes(buffer)[start : start + size], (0, size))

    def _about(self, index: int, what: int) -> int:
        indices = np.array([index], np.uint32)
        return ask(self._handle, 1, indices, what, function=GL.glGetActiveUniformsiv)
