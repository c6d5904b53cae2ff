"""Watches a Python program's GL calls, and takes a Draw from GL at each one that draws."""

import re
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from OpenGL import GL
from OpenGL.error import GLError

from lighting.gl.program import as_text
from lighting.gl.shader_file import ShaderError, first_error
from lighting.tools.capture.python import readback
from lighting.tools.capture.python.spies import Handler, caller, is_learners, place_of
from lighting.tools.capture.snapshot import MAX_DRAWS, Draw, Failure, Place, Refusal, ShaderText
from lighting.tools.gpu.framebuffer import get_integer
from lighting.tools.gpu.tool_program import Input, active_attributes, active_uniforms

DRAWS = "glDraw(Range)?(Arrays|Elements)(Instanced)?"
UNIFORMS = r"glUniform(Matrix)?\d\w+"


@dataclass
class Program:
    vertex: ShaderText
    fragment: ShaderText
    attributes: dict[str, Input]
    uniforms: dict[str, Input]
    unsupported: str
    set_at: dict[int, Place | None] = field(default_factory=dict)  # by location


class Watcher:
    def __init__(self, files: Callable[[], Mapping[str, str]]) -> None:
        """`files` gives the learner's texts, by name, in which to look for the shaders."""
        self.draws: list[Draw] = []
        self.refusals: dict[Refusal, None] = {}
        self.not_found: dict[str, Place | None] = {}
        self.shader_failure: Failure | None = None
        self.programs: dict[int, Program] = {}
        self.sources: dict[int, str] = {}  # by shader, as the program gave them
        self.depth_cleared_to: float | None = None
        self.depth_is_used = False  # since it was cleared
        self.background: tuple[float, ...] = (0, 0, 0, 0)
        self.skips = False  # draws and clears, to reach a later frame sooner
        self.reads = True  # else draws are made, and nothing is asked about them
        self._files = files
        self._attribute_not_found: str | None = None
        self._geometry = readback.Geometry()
        self._pointed_at: dict[int, Place | None] = {}

    def handlers(self) -> list[tuple[str, Handler]]:
        return [
            (DRAWS, self._draw),
            (UNIFORMS, self._uniform),
            ("glCompileShader", self._compile),
            ("glLinkProgram", self._link),
            ("glGet(Uniform|Attrib)Location", self._look_up),
            ("glVertexAttribI?Pointer", self._pointer),
            ("glClear", self._clear),
            (r"gl(Named)?Buffer(Sub)?Data|glUnmapBuffer|glDeleteBuffers", self._buffer_changed),
        ]

    def read_draw(self, function: str, arguments: tuple[Any, ...]) -> Draw | None:
        handle = get_integer(GL.GL_CURRENT_PROGRAM)
        program = self.programs.get(handle)
        if not program or len(self.draws) >= MAX_DRAWS:
            return None
        elements = self._geometry.elements(function, arguments)
        uniforms = {name: one.download(handle) for name, one in program.uniforms.items()}
        units = [
            int(uniforms[n][0]) for n, one in program.uniforms.items() if one.type == "sampler"
        ]
        locations = {name: one.location for name, one in program.uniforms.items()}
        return Draw(
            program.vertex,
            program.fragment,
            {
                name: self._geometry.attribute(location, elements, self._pointed_at.get(location))
                for name, (location, *_) in program.attributes.items()
            },
            uniforms,
            elements,
            unset=frozenset(
                name
                for name, location in locations.items()
                if location not in program.set_at and not uniforms[name].any()
                if program.uniforms[name].type != "sampler"
            ),
            has_depth_buffer=readback.has_depth_buffer(),
            depth_cleared_to=self.depth_cleared_to,
            unsupported=program.unsupported or "instancing" * ("Instanced" in function),
            textures=readback.textures(units) if units else {},
            set_at={n: place for n, at in locations.items() if (place := program.set_at.get(at))},
            place=caller(),
            **readback.switches(),
        )

    def draw(self, draw: Draw | None, make_the_call: Callable[[], Any]) -> None:
        if draw:
            self.draws.append(draw)
        make_the_call()

    def refusal(self, function: str, arguments: tuple[Any, ...]) -> Refusal:
        """Why GL has just refused this call, as far as its state tells."""
        handle = get_integer(GL.GL_CURRENT_PROGRAM)
        program, subject, reason = self.programs.get(handle), None, "OpenGL refused the call"
        first = arguments[0] if arguments else None
        has_vertex_array = get_integer(GL.GL_VERTEX_ARRAY_BINDING)
        if re.fullmatch(f"{UNIFORMS}|{DRAWS}", function) and not handle:
            reason = "no program is in use"
        elif program and re.fullmatch(UNIFORMS, function):
            for name, uniform in program.uniforms.items():
                if uniform.location == first:
                    subject, reason = (
                        name,
                        f"{name} is a {uniform.type}, which this call cannot set",
                    )
        elif "VertexAttrib" in function and first == -1:
            subject, reason = self._attribute_not_found, "the attribute's location is -1"
        elif re.search("VertexAttrib|glDraw", function) and not has_vertex_array:
            reason = "no vertex array object is bound"
        return Refusal(function, subject, reason, caller())

    def _draw(self, name: str, real: Any, *arguments: Any) -> None:
        self.depth_is_used = True
        if not self.skips:
            self.draw(
                self.read_draw(name, arguments) if self.reads else None, lambda: real(*arguments)
            )

    def _uniform(self, name: str, real: Any, *arguments: Any) -> None:
        real(*arguments)
        if (
            self.reads
            and not self.skips
            and (program := self.programs.get(get_integer(GL.GL_CURRENT_PROGRAM)))
        ):
            has_count = name[-1] == "v" and len(arguments) > 2
            for element in range(arguments[1] if has_count else 1):
                program.set_at[arguments[0] + element] = caller()

    def _compile(self, _: str, real: Any, shader: int) -> None:
        self.sources[shader] = as_text(GL.glGetShaderSource(shader))
        real(shader)
        if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS) and not self.shader_failure:
            line, cause = first_error(as_text(GL.glGetShaderInfoLog(shader)))
            place = ShaderText.find(self.sources[shader], self._files()).place(line)
            self.shader_failure = Failure(f"a shader does not compile: {cause}", place)

    def _link(self, _: str, real: Any, handle: int) -> None:
        real(handle)
        texts = {
            GL.glGetShaderiv(shader, GL.GL_SHADER_TYPE): self.sources.get(shader, "")
            for shader in GL.glGetAttachedShaders(handle)
        }
        if not GL.glGetProgramiv(handle, GL.GL_LINK_STATUS):
            _line, cause = first_error(as_text(GL.glGetProgramInfoLog(handle)))
            failure = Failure(f"the shaders do not link: {cause}", caller())
            self.shader_failure = self.shader_failure or failure
            return
        stages = GL.GL_VERTEX_SHADER, GL.GL_FRAGMENT_SHADER
        vertex, fragment = (ShaderText.find(texts.get(kind, ""), self._files()) for kind in stages)
        unsupported = "other shader stages than two" * (set(texts) != set(stages))
        if GL.glGetProgramiv(handle, GL.GL_ACTIVE_UNIFORM_BLOCKS):
            unsupported = "a uniform block"
        inputs = active_attributes(handle), active_uniforms(handle)
        self.programs[handle] = Program(vertex, fragment, *inputs, unsupported)

    def _look_up(self, function: str, real: Any, program: int, name: Any) -> Any:
        location = real(program, name)
        if location == -1 and as_text(name) not in self.not_found:
            self.not_found[as_text(name)] = caller()
            if "Attrib" in function:
                self._attribute_not_found = as_text(name)
        return location

    def _pointer(self, _: str, real: Any, location: int, *rest: Any) -> None:
        real(location, *rest)
        self._pointed_at[location] = caller()

    def _clear(self, _: str, real: Any, mask: int) -> None:
        if not self.skips:
            real(mask)
        if mask & GL.GL_COLOR_BUFFER_BIT:
            self.background = tuple(GL.glGetFloatv(GL.GL_COLOR_CLEAR_VALUE).tolist())
        if mask & GL.GL_DEPTH_BUFFER_BIT and get_integer(GL.GL_DEPTH_WRITEMASK):
            self.depth_cleared_to = float(GL.glGetFloatv(GL.GL_DEPTH_CLEAR_VALUE))
            self.depth_is_used = False

    def _buffer_changed(self, _: str, real: Any, *arguments: Any) -> Any:
        self._geometry = readback.Geometry()
        return real(*arguments)


def failure_of(error: BaseException) -> Failure:
    """An exception in a line or two, at the learner's own line."""
    if isinstance(error, ShaderError):
        if not (error.source and error.line):
            return Failure(str(error))
        quoted = error.source.text.split("\n")[error.line - 1]
        return Failure(error.cause, Place(error.source.file_name, error.line, quoted))
    frames = traceback.extract_tb(error.__traceback__)
    places = [place_of(f.filename, f.lineno or 0) for f in frames if is_learners(f.filename)]
    text = " ".join(str(error).split())[:300]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places, text = [Place(error.filename, error.lineno, (error.text or "").rstrip())], error.msg
    if isinstance(error, GLError):
        function = getattr(error.baseOperation, "__name__", "a call")
        text = f"OpenGL refused {function}: {as_text(error.description or '')}"
    return Failure(
        f"{type(error).__name__}: {text}".removesuffix(": "), places[-1] if places else None
    )
