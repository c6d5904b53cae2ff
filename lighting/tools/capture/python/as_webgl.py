"""Compiles a lesson's shaders as a browser would: by WebGL's rules, and with its guarantees."""

import re
from functools import lru_cache
from typing import Any

from OpenGL import GL

from lighting.gl.program import as_text
from lighting.gl.shader_file import ShaderError, Source, with_version
from lighting.tools.capture.python.spies import Handler
from lighting.tools.glsl import webgl
from lighting.tools.glsl.tree import Shader

_parsed = lru_cache(maxsize=8)(Shader)


class AsWebGL:
    def __init__(self, sources: tuple[Source, Source]) -> None:
        self._by_text = {with_version(source): source for source in sources}
        self._compiled: dict[int, tuple[Source, Shader]] = {}

    def handlers(self) -> list[tuple[str, Handler]]:
        return [("glCompileShader", self._compile), ("glLinkProgram", self._link)]

    def _compile(self, _: str, real: Any, handle: int) -> None:
        text = as_text(GL.glGetShaderSource(handle))
        real(handle)
        if not (source := self._by_text.get(text)):
            return  # a shader of the lesson's own making
        shader = _parsed(text, GL.glGetShaderiv(handle, GL.GL_SHADER_TYPE) == GL.GL_VERTEX_SHADER)
        # If the driver objects, it may be to something that a browser allows, and that we rewrite.
        is_refused = not GL.glGetShaderiv(handle, GL.GL_COMPILE_STATUS)
        log = as_text(GL.glGetShaderInfoLog(handle))
        is_bad_directive = is_refused and re.search("(?i)preproc|macro|#error", log)
        if not (shader.root.has_error or is_bad_directive):
            GL.glShaderSource(handle, webgl.as_a_browser_runs_it(shader))
            real(handle)
        if GL.glGetShaderiv(handle, GL.GL_COMPILE_STATUS):
            for line, cause in webgl.objections(shader):
                raise ShaderError(cause, source, line - 1)
        if not shader.root.has_error:
            self._compiled[handle] = source, shader

    def _link(self, _: str, real: Any, program: int) -> None:
        attached = filter(None, map(self._compiled.get, GL.glGetAttachedShaders(program)))
        by_is_vertex = {shader.is_vertex: (source, shader) for source, shader in attached}
        if len(by_is_vertex) == 2:
            vertex_source, vertex = by_is_vertex[True]
            source, fragment = by_is_vertex[False]
            for line, cause in webgl.link_objections(vertex, fragment, vertex_source.file_name):
                raise ShaderError(cause, source, line - 1)
        real(program)
