"""Watches a Python program's GL calls, and takes a Draw from GL at each one that draws."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from os import fsdecode
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

from lighting.gl.shader_file import first_error
from lighting.tools.capture.python import readback
from lighting.tools.capture.python.geometry import DrawCall, Geometry, UnreadableError, layout
from lighting.tools.capture.python.places import Stack, caller, learners_stack, place_of
from lighting.tools.capture.python.program import Program
from lighting.tools.capture.python.readback import ask
from lighting.tools.capture.python.refusals import UNIFORMS, Refusals
from lighting.tools.capture.python.spies import Handler
from lighting.tools.capture.snapshot import (
    MAX_ALIKE,
    MAX_DRAWS,
    TRIANGLES,
    UNFED,
    Attribute,
    Draw,
    Frame,
    Place,
    ShaderText,
)
from lighting.tools.gpu.framebuffer import Size
from lighting.tools.messages import scripts as messages

DRAWS = "glDraw(Range)?(Arrays|Elements)(Instanced)?(BaseVertex)?(BaseInstance)?"
_OTHER_DRAWS = r"glBegin|glCallLists?|glMultiDraw\w+|glDraw\w+Indirect|glDrawTransformFeedback\w*"
_BUFFER_WRITES = r"gl(Copy|Clear)?(Named)?Buffer(Sub)?Data|gl(Named)?BufferStorage|glUnmap\w*Buffer"
_SAMPLED = (*range(1, MAX_ALIKE + 1), *(2**n for n in range(32) if 2**n > MAX_ALIKE))


class ShaderFailure(NamedTuple):
    cause: str
    place: Place | None
    source: str | None  # of the shader that does not compile; None if they do not link


class Watcher:
    def __init__(
        self, files: Callable[[], Mapping[str, str]], forgives: Callable[[str], object]
    ) -> None:
        """`files` gives the learner's texts, by name, in which to look for the shaders."""
        self.programs: dict[int, Program] = {}
        self.refusals = Refusals(self.programs, forgives)
        self.geometry = Geometry()
        self.shader_failure: ShaderFailure | None = None
        self.own_error: Exception | None = None  # in reading, which must not stop the program
        self.window = 0  # the framebuffer that shows
        self.skips = False  # draws and clears, to reach a later frame sooner
        self.reads = True  # else draws are made, and nothing is asked about them
        self.samples_alike = True  # else all draws are read, up to MAX_DRAWS
        self.under_way: list[Draw] = []  # what has been read of the call that is being made
        self.depth_cleared_to: dict[int, float] = {}  # by framebuffer
        self.draw_calls = 0  # in all frames, read or not
        self._files = files
        self._place_of = cache(place_of)  # for this run, as the files may change before the next
        self._sources: dict[int, str] = {}  # by shader, as the program gave them
        self._pointed_by: dict[tuple[int, int], Stack] = {}  # by vertex array and location
        self._background: tuple[float, ...] = (0, 0, 0, 0)
        self._draw_calls_at_clear = 0
        self._has_made_vertex_array = False
        self.begin_frame()

    def handlers(self) -> list[tuple[str, Handler]]:
        return [
            (DRAWS, self._draw),
            (_OTHER_DRAWS, self._other_draw),
            (UNIFORMS, self._uniform),
            ("glCompileShader", self._compile),
            ("glLinkProgram", self._link),
            ("glGet(Uniform|Attrib)Location", self.refusals.on_look_up),
            ("glVertexAttribI?Pointer", self._pointer),
            ("glVertexAttrib[1-4][fd]v?", self._constant),
            ("glBindVertexBuffers?|glVertexArrayVertexBuffers?", self._binding),
            ("glGenVertexArrays", self._vertex_array),
            ("glClear|glClearBufferf[vi]|glBlitFramebuffer", self._clear),
            (_BUFFER_WRITES, self._buffer_written),
        ]

    def begin_frame(self) -> None:
        self._frame = Frame(0, (0, 0), [])
        self._alike: Counter[object] = Counter()
        self._read_counts: Counter[bool] = Counter()  # by whether they have triangles
        if self.draw_calls > self._draw_calls_at_clear:
            self.depth_cleared_to.clear()

    def frame(self, seconds: float, size: Size) -> Frame:
        """What has been drawn since it began."""
        return replace(self._frame, seconds=seconds, size=size, background=self._background)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """What goes wrong in here is our own error, and is never shown as the program's."""
        try:
            yield
        except Exception as error:
            self.own_error = self.own_error or error

    def _draw(self, function: str, real: Any, *arguments: Any) -> None:
        self.draw_calls += 1
        self.under_way = []
        if self.skips:
            return
        try:
            call = DrawCall.of(function, arguments)
        except (TypeError, ValueError, IndexError):  # PyOpenGL says better what is wrong
            self._other_draw(function, real, *arguments)
            return
        if call.index_type and call.indices is None:
            if not ask(GL.GL_ELEMENT_ARRAY_BUFFER_BINDING):  # the driver would crash
                self.refusals.add(function, "no-index-buffer")
                return
            pointer = arguments[5 if "Range" in function else 3]
            if self.refusals.note_int_offset(function, pointer):
                return
        if self.reads:
            with self.reading():
                self.under_way = self._read(call)
        real(*arguments)
        self._frame.draws += self.under_way

    def _other_draw(self, function: str, real: Any, *arguments: Any) -> None:
        self.draw_calls += 1
        if function != "glBegin" or not arguments or arguments[0] >= TRIANGLES:
            self._frame.unread += 1
        real(*arguments)

    def _read(self, call: DrawCall) -> list[Draw]:
        handle = ask(GL.GL_CURRENT_PROGRAM)
        has_triangles = call.mode >= TRIANGLES
        if handle not in self.programs:
            self._frame.unread += has_triangles
            return []
        stack = learners_stack()
        vertex_array = ask(GL.GL_VERTEX_ARRAY_BINDING)
        mesh = (vertex_array or -ask(GL.GL_ARRAY_BUFFER_BINDING), call._replace(indices=None))
        instances = self._instances_to_read((stack, handle, mesh), call)
        if not instances:
            return []
        draw = self._read_state(self.programs[handle], call, vertex_array, self._place_of(stack))
        try:
            return self._with_vertices(draw, self.programs[handle], call, instances)
        except UnreadableError as error:
            return [replace(draw, unsupported=error.args[0])]

    def _instances_to_read(self, kind: object, call: DrawCall) -> list[int]:
        """Counts the rest as unread. A plain draw is one instance."""
        count = 1 if call.instances is None else max(call.instances, 0)
        before = self._alike[kind]
        self._alike[kind] += count
        if self.samples_alike or count > MAX_DRAWS:
            sampled = [n - before - 1 for n in _SAMPLED if before < n <= before + count]
        else:
            sampled = list(range(count))
        has_triangles = call.mode >= TRIANGLES
        chosen = sampled[: MAX_DRAWS - self._read_counts[has_triangles]]
        self._read_counts[has_triangles] += len(chosen)
        if has_triangles:
            self._frame.alike_unread += count - len(sampled)
            self._frame.unread += len(sampled) - len(chosen)
        return chosen

    def _read_state(
        self, program: Program, call: DrawCall, vertex_array: int, place: Place | None
    ) -> Draw:
        values = program.values()
        samplers = [name for name, one in program.uniforms.items() if one.type == "sampler"]
        places = {
            name: self._place_of(program.set_by.get(uniform.location, ()))
            for name, uniform in program.uniforms.items()
        }
        framebuffer = ask(GL.GL_DRAW_FRAMEBUFFER_BINDING)
        restarts = call.index_type and ask(GL.GL_PRIMITIVE_RESTART)
        return Draw(
            program.vertex,
            program.fragment,
            attributes={},
            uniforms=values,
            elements=self.geometry.elements(call),
            unset=program.unset(values),
            depth_cleared_to=self.depth_cleared_to.get(framebuffer),
            has_vertex_array=bool(vertex_array) or not self._has_made_vertex_array,
            unsupported=messages.PRIMITIVE_RESTART if restarts else program.unsupported,
            is_offscreen=framebuffer != self.window,
            textures=readback.textures([int(values[name][0]) for name in samplers]),
            set_at={name: one for name, one in places.items() if one},
            place=place,
            **readback.switches(framebuffer),
        )

    def _with_vertices(
        self, draw: Draw, program: Program, call: DrawCall, instances: list[int]
    ) -> list[Draw]:
        """One for each instance, in which what is the same for all its vertices is a uniform."""
        vertex_array = ask(GL.GL_VERTEX_ARRAY_BINDING)
        numbers = np.array(instances)
        attributes: dict[str, Attribute] = {}
        per_instance = {}
        set_at = dict(draw.set_at)
        for name, (location, _, shape, suffix) in program.attributes.items():
            place = self._place_of(self._pointed_by.get((vertex_array, location), ()))
            locations = range(location, location + (shape[1] if len(shape) == 2 else 1))
            columns = [self.geometry.attribute(one, draw.elements, place) for one in locations]
            divisor = layout(location, "DIVISOR") if columns[0].enabled else 0
            if not divisor and len(columns) == 1:
                attributes[name] = columns[0]
                continue
            if not divisor and columns[0].enabled:
                raise UnreadableError(messages.MATRIX_PER_VERTEX)
            rows = numbers // max(divisor, 1) + call.base_instance
            table = np.stack([column.fetch(rows)[:, : shape[0]] for column in columns], axis=-1)
            per_instance[name] = table.reshape(-1, *shape).astype("f4" if suffix == "f" else "i4")
            if place:
                set_at[name] = place
        if call.instances is not None:
            per_instance["gl_InstanceID"] = numbers.astype(np.int32).reshape(-1, 1)
        draw = replace(draw, attributes=attributes, set_at=set_at)
        return [
            replace(draw, uniforms=draw.uniforms | {n: v[row] for n, v in per_instance.items()})
            for row in range(len(instances))
        ]

    def _uniform(self, function: str, real: Any, *arguments: Any) -> None:
        real(*arguments)
        if not self.reads or not isinstance(arguments[0], int | np.integer) or arguments[0] < 0:
            return
        if program := self.programs.get(ask(GL.GL_CURRENT_PROGRAM)):
            location = int(arguments[0])
            if self.skips and location in program.set_by:
                return
            count = int(arguments[1]) if function.endswith("v") and len(arguments) > 2 else 1
            program.set_by |= dict.fromkeys(range(location, location + count), learners_stack())

    def _compile(self, _: str, real: Any, shader: int) -> None:
        source = self._sources[shader] = fsdecode(GL.glGetShaderSource(shader))
        real(shader)
        with self.reading():
            if not (GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS) or self.shader_failure):
                line, cause = first_error(fsdecode(GL.glGetShaderInfoLog(shader)))
                place = ShaderText.find(source, self._files()).place(line)
                self.shader_failure = ShaderFailure(cause, place, source)

    def _link(self, _: str, real: Any, handle: int) -> None:
        real(handle)
        with self.reading():
            if GL.glGetProgramiv(handle, GL.GL_LINK_STATUS):
                self.programs[int(handle)] = Program(int(handle), self._sources, self._files())
            elif not self.shader_failure:
                _line, cause = first_error(fsdecode(GL.glGetProgramInfoLog(handle)))
                self.shader_failure = ShaderFailure(cause, caller(), None)

    def _pointer(self, function: str, real: Any, *arguments: Any) -> None:
        real(*arguments)
        if not self.window:  # OpenGL.arrays.vbo fills buffers by calls that we do not see
            self.geometry.buffers_may_have_changed()
        if self.reads:
            self._pointed_by[ask(GL.GL_VERTEX_ARRAY_BINDING), int(arguments[0])] = learners_stack()
            if len(arguments) == (5 if "IPointer" in function else 6):
                self.refusals.note_int_offset(function, arguments[-1])

    def _constant(self, function: str, real: Any, location: int, *values: Any) -> None:
        real(location, *values)
        if location == 0:
            with suppress(TypeError):  # a pointer
                numbers = [float(one) for one in (values[0] if function[-1] == "v" else values)]
                self.geometry.constant_at_0 = (*numbers, *UNFED[len(numbers) :])

    def _binding(self, _: str, real: Any, *arguments: Any) -> None:
        real(*arguments)
        self.geometry.has_bindings = True

    def _vertex_array(self, _: str, real: Any, *arguments: Any) -> Any:
        self._has_made_vertex_array = True
        return real(*arguments)

    def _clear(self, function: str, real: Any, *arguments: Any) -> None:
        if not self.skips:
            real(*arguments)
        framebuffer = ask(GL.GL_DRAW_FRAMEBUFFER_BINDING)
        if function == "glClear":
            if arguments[0] & GL.GL_COLOR_BUFFER_BIT and framebuffer == self.window:
                self._background = tuple(GL.glGetFloatv(GL.GL_COLOR_CLEAR_VALUE).tolist())
            clears_depth = arguments[0] & GL.GL_DEPTH_BUFFER_BIT and ask(GL.GL_DEPTH_WRITEMASK)
        elif function == "glBlitFramebuffer":
            clears_depth = arguments[8] & GL.GL_DEPTH_BUFFER_BIT
        else:
            clears_depth = arguments[0] in (GL.GL_DEPTH, GL.GL_DEPTH_STENCIL)
        if clears_depth:
            self.depth_cleared_to[framebuffer] = float(GL.glGetFloatv(GL.GL_DEPTH_CLEAR_VALUE))
            self._draw_calls_at_clear = self.draw_calls

    def _buffer_written(self, function: str, real: Any, *arguments: Any) -> Any:
        result = real(*arguments)
        if arguments[0] != GL.GL_UNIFORM_BUFFER:  # those are read at each draw
            self.geometry.buffers_may_have_changed()
        return result
