"""Draws a snapshot's Draw again with the variant of its shaders, to read any value from GL."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from OpenGL import GL

from lighting.gl.shader_file import ShaderError, first_error
from lighting.tools.capture.snapshot import UNFED, Draw
from lighting.tools.errors import LightingError
from lighting.tools.glsl.desktop import RENAMED
from lighting.tools.glsl.notes import ABSENT, COLOUR, TEXEL, Dot, Variant, variant_of
from lighting.tools.gpu.framebuffer import Framebuffer, Size
from lighting.tools.gpu.tool_program import Input, ToolProgram, switched_on
from lighting.tools.messages import mistakes
from lighting.tools.vectors import Array

_GRID_WIDTH = 512
_KEPT_PROGRAMS = 16
_WHITE = np.ones(4)


class Forced(NamedTuple):
    """One call of a `dot`, and the result to give it: one for each slot that is asked for."""

    dot: Dot
    call: int
    results: Sequence[float]


class ReplayError(LightingError):
    """The shaders run, but their variant does not."""


def present(values: Array) -> Array:
    """Which numbers are values, and not components that one lacks or lines that did not run."""
    there: Array = ~((values < ABSENT * 1e-10) & (values > ABSENT * 10))
    return there


def variant(draw: Draw) -> Variant:
    texts = draw.vertex.text, draw.fragment.text
    return variant_of(*texts, frozenset(draw.uniforms), bool(draw.textures))


class Replay:
    def __init__(self) -> None:
        self._target = Framebuffer(depth=True, kind=GL.GL_RGBA32F)
        self._programs: dict[Variant, ToolProgram] = {}

    def uniforms(self, draw: Draw) -> dict[str, Input]:
        """All that the text declares and reads, though the real compiler may have dropped some."""
        return _learners(self._program(draw).uniforms)

    def attributes(self, draw: Draw) -> dict[str, Input]:
        return _learners(self._program(draw).attributes)

    def at_vertices(
        self,
        draw: Draw,
        vertices: Mapping[str, Array],
        slots: Sequence[int],
        forced: Forced | None = None,
    ) -> Array:
        """Slots × vertices × 4. The fragment shader runs once, on each vertex's own varyings."""
        count = len(next(iter(vertices.values())))
        width = min(max(count, 1), _GRID_WIDTH)
        rows = math.ceil(count / width)
        if not (count and len(slots)):
            return np.zeros((len(slots), count, 4))
        if rows * len(slots) > 4096 and len(slots) > 1 and not forced:
            halves = slots[: len(slots) // 2], slots[len(slots) // 2 :]
            return np.concatenate([self.at_vertices(draw, vertices, half) for half in halves])
        size = (width, rows * len(slots))
        self._begin(size, 1)
        options = {"lighting_grid": (width, rows, size[1]), "lighting_sees_discarded": True}
        if forced:
            options["lighting_forced"] = (forced.dot.slots[0], forced.call)
        program = self._prepare(draw, vertices, options)
        _ask_for(program, slots, forced.results if forced else np.zeros(len(slots)))
        GL.glViewport(0, 0, *size)
        GL.glDrawArraysInstanced(GL.GL_POINTS, 0, count, len(slots))
        return self._target.read(size)[::-1].reshape(len(slots), -1, 4)[:, :count].astype(float)

    def at_pixels(
        self,
        draw: Draw,
        slots: Sequence[int],
        box: tuple[int, int, int, int],
        triangles: Array | None = None,
        sees_discarded: bool = False,
    ) -> Array:
        """Slots × rows from the top × columns × 4, in a box of GL's window coordinates."""
        left, bottom, width, height = box
        # Each slot gets a tile. Even offsets keep pixels in their 2×2 blocks, for derivatives.
        x, y = left % 2, bottom % 2
        tile = (width + x + 1) // 2 * 2
        if tile * len(slots) > 4096 and len(slots) > 1:
            halves = slots[: len(slots) // 2], slots[len(slots) // 2 :]
            rest = (box, triangles, sees_discarded)
            return np.concatenate([self.at_pixels(draw, half, *rest) for half in halves])
        size = (tile * len(slots), height + y)
        self._begin(size, 1 if draw.depth_cleared_to is None else draw.depth_cleared_to)
        corners = draw.elements.triangles if triangles is None else triangles
        options = {"lighting_sees_discarded": sees_discarded}
        program = self._prepare(draw, draw.fetch(corners), options)
        with _its_tests(draw), switched_on(GL.GL_SCISSOR_TEST):
            for number, slot in enumerate(slots):
                shift = (number * tile + x - left, y - bottom)
                GL.glScissor(number * tile + x, y, width, height)
                GL.glViewport(*np.add(draw.viewport[:2], shift).tolist(), *draw.viewport[2:])
                program.use(lighting_shift=shift)
                _draw_triangles(program, slot, corners.size)
        tiles = self._target.read(size)[:height].reshape(height, len(slots), tile, 4)
        return tiles[:, :, x : x + width].transpose(1, 0, 2, 3)

    def picture(self, draws: Sequence[Draw], size: Size, slot: int = COLOUR) -> Array:
        """The values that some draws leave, as rows from the top × columns × 4."""
        self._begin(size, 0 if draws[0].depth_cleared_to == 0 else 1)
        for draw in draws:
            self._cover(draw, slot, {})
        return self._target.read(size)

    def paint(self, draw: Draw, slot: int, canvas: Framebuffer) -> None:
        """Cover the object with one of its values, as `gl_FragColor = vec4(value, 1.0)` would."""
        canvas.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        self._cover(draw, slot, {"lighting_paints": True})

    def close(self) -> None:
        for program in self._programs.values():
            program.close()
        self._target.close()

    def _program(self, draw: Draw) -> ToolProgram:
        wanted = variant(draw)
        if wanted not in self._programs:
            if draw.unsupported:
                raise ReplayError(mistakes.UNSUPPORTED(what=draw.unsupported))
            try:
                self._programs[wanted] = ToolProgram(wanted.vertex_text, wanted.fragment_text)
            except ShaderError as error:
                cause = first_error(str(error))[1]
                raise ReplayError(mistakes.UNKNOWN_GLSL(cause=cause)) from None
            if len(self._programs) > _KEPT_PROGRAMS:
                self._programs.pop(next(iter(self._programs))).close()
        return self._programs[wanted]

    def _begin(self, size: Size, depth: float) -> None:
        if size[0] > self._target.size[0] or size[1] > self._target.size[1]:
            self._target.resize(size)
        GL.glScissor(0, 0, *size)
        with switched_on(GL.GL_SCISSOR_TEST):
            self._target.clear(ABSENT, depth)

    def _cover(self, draw: Draw, slot: int, options: Mapping[str, object]) -> None:
        GL.glViewport(*draw.viewport)
        corners = draw.elements.triangles
        program = self._prepare(draw, draw.fetch(corners), options)
        with _its_tests(draw):
            _draw_triangles(program, slot, corners.size)

    def _prepare(
        self, draw: Draw, vertices: Mapping[str, Array], options: Mapping[str, object]
    ) -> ToolProgram:
        program = self._program(draw)
        given = {"lighting_forced": (-1, 0), TEXEL: _WHITE, **draw.uniforms, **options}
        given["lighting_instance"] = draw.uniforms.get("gl_InstanceID")
        program.use(**{name: given.get(name.replace(RENAMED, "")) for name in program.uniforms})
        count = len(next(iter(vertices.values())))
        tables = {}
        for name in program.attributes.keys() - {"lighting_slot", "lighting_cosine"}:
            table = vertices.get(name.replace(RENAMED, ""))
            tables[name] = np.tile(UNFED, (count, 1)) if table is None else table
        program.feed(tables)
        for unit, texture in draw.textures.items():
            GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
            GL.glBindTexture(*texture)
            GL.glActiveTexture(GL.GL_TEXTURE0)
        return program


def _learners(inputs: dict[str, Input]) -> dict[str, Input]:
    return {
        n.replace(RENAMED, ""): one for n, one in inputs.items() if not n.startswith("lighting_")
    }


def _ask_for(program: ToolProgram, slots: Sequence[int], cosines: Sequence[float] | Array) -> None:
    columns = {"lighting_slot": slots, "lighting_cosine": cosines}
    program.feed(
        {name: np.reshape(one, (-1, 1)) for name, one in columns.items()}, per_instance=True
    )


def _draw_triangles(program: ToolProgram, slot: int, corner_count: int) -> None:
    _ask_for(program, [slot], [0])
    GL.glDrawArrays(GL.GL_TRIANGLES, 0, corner_count)


@contextmanager
def _its_tests(draw: Draw) -> Iterator[None]:
    switches = [GL.GL_CULL_FACE] if draw.culled else []
    if draw.depth_test and draw.has_depth_buffer:
        switches.append(GL.GL_DEPTH_TEST)
    GL.glDepthFunc(draw.depth_function)
    GL.glDepthMask(draw.depth_writes)
    faces = {"ccw": GL.GL_FRONT, "both": GL.GL_FRONT_AND_BACK}
    GL.glCullFace(faces.get(draw.culled, GL.GL_BACK))
    with switched_on(*switches):
        yield
    GL.glDepthFunc(GL.GL_LESS)
    GL.glDepthMask(True)
    GL.glCullFace(GL.GL_BACK)
