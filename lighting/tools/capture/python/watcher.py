"""Watches a Python program's GL calls, and takes a Draw from GL at each one that draws."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from os import fsdecode
from typing import Any

import numpy as np
from OpenGL import GL

from lighting.gl.shader_file import first_error
from lighting.tools.capture.python import readback
from lighting.tools.capture.python.geometry import DrawCall, Geometry, layout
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
    Draw,
    Failure,
    Frame,
    ShaderText,
)
from lighting.tools.messages import Message
from lighting.tools.messages import scripts as messages

DRAWS = "glDraw(Range)?(Arrays|Elements)(Instanced)?"
_OTHER_DRAWS = r"glBegin|glCallLists?|glMultiDraw\w+|glDraw\w*(Indirect|Feedback|Base)\w*"
_BUFFER_WRITES = r"gl(Copy|Clear)?(Named)?Buffer(Sub)?Data|gl(Named)?BufferStorage|glUnmap\w*Buffer"
_SAMPLED = (*range(1, MAX_ALIKE + 1), *(2**n for n in range(32) if 2**n > MAX_ALIKE))


class Watcher:
    def __init__(
        self, files: Callable[[], Mapping[str, str]], forgives: Callable[[str], object]
    ) -> None:
        """`files` gives the learner's texts, by name, in which to look for the shaders."""
        self.programs: dict[int, Program] = {}
        self.refusals = Refusals(self.programs, forgives)
        self.shader_failure: tuple[Message, Failure, str] | None = None  # and the shader's text
        self.own_error: Exception | None = None
        self.window = 0  # the framebuffer that shows
        self.skips = False  # draws and clears, to reach a later frame sooner
        self.reads = True  # else draws are made, and nothing is asked about them
        self.samples_alike = True  # else all draws are read, up to MAX_DRAWS
        self.under_way: list[Draw] = []  # what has been read of the call that is being made
        self.depth_cleared_to: dict[int, float] = {}  # by framebuffer
        self.frame = Frame(0, (0, 0), [])
        self._files = files
        self._geometry = Geometry()
        self._place_of = cache(place_of)  # for this run, as the files may change before the next
        self._sources: dict[int, str] = {}  # by shader, as the program gave them
        self._pointed_by: dict[tuple[int, int], Stack] = {}  # by vertex array and location
        self._has_drawn_since_clear = self._has_made_vertex_array = False
        self.begin_frame()

    def handlers(self) -> list[tuple[str, Handler]]:
        observers: dict[str, Callable[..., None]] = {
            _OTHER_DRAWS: self._other_draw,
            UNIFORMS: self._uniform,
            "glShaderSource|glCompileShader": self._shader,
            "glLinkProgram": self._link,
            "glVertexAttribI?Pointer": self._pointer,
            "glVertexAttrib[1-4][fd]v?": self._constant,
            "glGenVertexArrays|gl(Bind|VertexArray)VertexBuffers?": self._vertex_array,
            "glClear|glClearBufferf[vi]|glBlitFramebuffer": self._clear,
            _BUFFER_WRITES: self._buffer_written,
        }
        return [
            (DRAWS, self._draw),
            ("glClear|glBlitFramebuffer", lambda _, real, *given: self.skips or real(*given)),
            ("glGet(Uniform|Attrib)Location", self._look_up),
            *((pattern, partial(self._after, one)) for pattern, one in observers.items()),
        ]

    def begin_frame(self) -> None:
        self.frame = Frame(0, (0, 0), [], background=self.frame.background)
        self.draw_calls = 0  # read or not
        self._alike: Counter[object] = Counter()
        self._read_counts: Counter[bool] = Counter()  # by whether they have triangles
        if self._has_drawn_since_clear:
            self.depth_cleared_to.clear()
        if not self.window:  # a script may write to a mapped buffer, which takes no call
            self._geometry.up_to_date.clear()

    def guarded(self, work: Callable[..., object], *arguments: Any) -> None:
        """What goes wrong in here is our own error, and is never shown as the program's."""
        try:
            work(*arguments)
        except Exception as error:
            self.own_error = self.own_error or error

    def _after(self, observer: Any, function: str, real: Any, *arguments: Any) -> Any:
        result = real(*arguments)
        self.guarded(observer, function, *arguments)
        return result

    def _look_up(self, function: str, real: Any, *arguments: Any) -> Any:
        location = real(*arguments)
        self.guarded(self.refusals.on_look_up, function, location, *arguments)
        return location

    def _draw(self, function: str, real: Any, *arguments: Any) -> None:
        self.draw_calls += 1
        self._has_drawn_since_clear = True
        self.under_way = []
        if self.skips:
            return
        try:
            call, pointer = DrawCall.of(function, *arguments)
        except (TypeError, ValueError, IndexError):  # PyOpenGL says better what is wrong
            self.frame.unread += 1
        else:
            if call.index_type and self.refusals.would_crash(function, pointer):
                return
            if self.reads:
                self.guarded(self._read, call, pointer)
        real(*arguments)
        self.frame.draws += self.under_way

    def _other_draw(self, function: str, first: Any, *_: Any) -> None:
        self.draw_calls += 1
        if function != "glBegin" or first >= TRIANGLES:
            self.frame.unread += 1

    def _read(self, call: DrawCall, pointer: Any) -> None:
        program = self.programs.get(ask(GL.GL_CURRENT_PROGRAM))
        if not program:
            self.frame.unread += call.mode >= TRIANGLES
            return
        stack, vertex_array = learners_stack(), ask(GL.GL_VERTEX_ARRAY_BINDING)
        mesh = vertex_array or -ask(GL.GL_ARRAY_BUFFER_BINDING)
        instances = self._instances_to_read((stack, program, mesh, call), call)
        if not instances:
            return
        values = program.values()
        samplers = [name for name, one in program.uniforms.items() if one.type == "sampler"]
        set_by = {name: program.set_by.get(one.location) for name, one in program.uniforms.items()}
        framebuffer = ask(GL.GL_DRAW_FRAMEBUFFER_BINDING)
        restarts = call.index_type and ask(GL.GL_PRIMITIVE_RESTART)
        draw = Draw(
            program.vertex,
            program.fragment,
            attributes={},
            uniforms=values,
            elements=self._geometry.elements(call, pointer),
            unset=program.unset(values),
            depth_cleared_to=self.depth_cleared_to.get(framebuffer),
            has_vertex_array=bool(vertex_array) or not self._has_made_vertex_array,
            unsupported=messages.PRIMITIVE_RESTART if restarts else program.unsupported,
            is_offscreen=framebuffer != self.window,
            textures=readback.textures([int(values[name][0]) for name in samplers]),
            set_at={name: at for name, by in set_by.items() if by and (at := self._place_of(by))},
            place=self._place_of(stack),
            **readback.switches(framebuffer),
        )
        self.under_way = self._with_vertices(draw, program, call, np.array(instances, np.int32))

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
            self.frame.alike_unread += count - len(sampled)
            self.frame.unread += len(sampled) - len(chosen)
        return chosen

    def _with_vertices(
        self, draw: Draw, program: Program, call: DrawCall, instances: Any
    ) -> list[Draw]:
        """One for each instance, in which what is the same for all its vertices is a uniform."""
        vertex_array = ask(GL.GL_VERTEX_ARRAY_BINDING)
        per_instance = {} if call.instances is None else {"gl_InstanceID": instances[:, None]}
        for name, (location, _, shape, suffix) in program.attributes.items():
            place = self._place_of(self._pointed_by.get((vertex_array, location), ()))
            locations = range(location, location + (shape[1] if len(shape) == 2 else 1))
            read = (self._geometry.attribute(one, draw.elements, place) for one in locations)
            columns = list(filter(None, read))
            is_enabled = layout(location, "ARRAY_ENABLED")
            divisor = is_enabled and layout(location, "ARRAY_DIVISOR")
            if not divisor and len(locations) == len(columns) == 1:
                draw.attributes[name] = columns[0]
                continue
            if len(columns) < len(locations) or (is_enabled and not divisor):
                return [replace(draw, attributes={}, unsupported=messages.ODD_ATTRIBUTE)]
            rows = instances // max(divisor, 1)
            table = np.stack([column.fetch(rows)[:, : shape[0]] for column in columns], axis=-1)
            per_instance[name] = table.reshape(-1, *shape).astype("f4" if suffix == "f" else "i4")
            if place:
                draw = replace(draw, set_at={**draw.set_at, name: place})
        return [
            draw.with_uniforms({name: table[row] for name, table in per_instance.items()})
            for row in range(len(instances))
        ]

    def _uniform(self, function: str, location: Any, *values: Any) -> None:
        if not (self.reads and isinstance(location, int | np.integer) and location >= 0):
            return
        program = self.programs.get(ask(GL.GL_CURRENT_PROGRAM))
        if program and not (self.skips and location in program.set_by):
            count = int(values[0]) if function.endswith("v") and len(values) > 1 else 1
            program.set_by |= dict.fromkeys(range(location, location + count), learners_stack())

    def _shader(self, function: str, shader: int, *_: Any) -> None:
        if function == "glShaderSource":
            self._sources[shader] = fsdecode(GL.glGetShaderSource(shader))
        elif not (GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS) or self.shader_failure):
            line, cause = first_error(fsdecode(GL.glGetShaderInfoLog(shader)))
            text = ShaderText.find(self._sources.get(shader, ""), self._files())
            self.shader_failure = messages.NO_COMPILE, Failure(cause, text.place(line)), text.text

    def _link(self, _: str, handle: int) -> None:
        if GL.glGetProgramiv(handle, GL.GL_LINK_STATUS):
            self.programs[int(handle)] = Program(int(handle), self._sources, self._files())
        elif not self.shader_failure:
            _line, cause = first_error(fsdecode(GL.glGetProgramInfoLog(handle)))
            self.shader_failure = messages.NO_LINK, Failure(cause, caller()), ""

    def _pointer(self, function: str, location: int, *rest: Any) -> None:
        self._geometry.up_to_date.clear()  # OpenGL.arrays.vbo fills buffers by calls we do not see
        self._geometry.pointers[int(location)] = rest[-1]
        if self.reads:
            self._pointed_by[ask(GL.GL_VERTEX_ARRAY_BINDING), int(location)] = learners_stack()
            self.refusals.note_int_offset(function, rest[-1])

    def _constant(self, function: str, location: int, *values: Any) -> None:
        if location == 0:
            with suppress(TypeError):  # a pointer
                numbers = [float(one) for one in (values[0] if function[-1] == "v" else values)]
                self._geometry.constant_at_0 = (*numbers, *UNFED[len(numbers) :])

    def _vertex_array(self, function: str, *_: Any) -> None:
        self._has_made_vertex_array |= function == "glGenVertexArrays"
        self._geometry.has_bindings |= function != "glGenVertexArrays"

    def _clear(self, function: str, *arguments: Any) -> None:
        framebuffer = ask(GL.GL_DRAW_FRAMEBUFFER_BINDING)
        if function == "glClear":
            if arguments[0] & GL.GL_COLOR_BUFFER_BIT and framebuffer == self.window:
                self.frame.background = tuple(GL.glGetFloatv(GL.GL_COLOR_CLEAR_VALUE).tolist())
            clears_depth = arguments[0] & GL.GL_DEPTH_BUFFER_BIT and ask(GL.GL_DEPTH_WRITEMASK)
        elif function == "glBlitFramebuffer":
            clears_depth = arguments[8] & GL.GL_DEPTH_BUFFER_BIT
        else:
            clears_depth = arguments[0] in (GL.GL_DEPTH, GL.GL_DEPTH_STENCIL)
        if clears_depth:
            self.depth_cleared_to[framebuffer] = float(GL.glGetFloatv(GL.GL_DEPTH_CLEAR_VALUE))
            self._has_drawn_since_clear = False

    def _buffer_written(self, _: str, target: Any, *__: Any) -> None:
        if target != GL.GL_UNIFORM_BUFFER:  # those are read at each draw
            self._geometry.up_to_date.clear()
