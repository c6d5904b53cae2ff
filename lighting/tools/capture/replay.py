"""Draws a snapshot's Draw again with the variant of its shaders, to read any value from GL."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from OpenGL import GL

from lighting.gl.shader_file import ShaderError, first_error
from lighting.tools.capture.snapshot import UNFED, Draw
from lighting.tools.errors import LightingError
from lighting.tools.glsl.desktop import RENAMED
from lighting.tools.glsl.notes import ABSENT, Dot, Variant, variant_of
from lighting.tools.gpu.framebuffer import Framebuffer, Size, fill_texture
from lighting.tools.gpu.tool_program import Input, ToolProgram, switched_on
from lighting.tools.vectors import Array

Forced = tuple[Dot, float] | None  # a call of dot, and the result to give it
_GRID_WIDTH = 512
_KEPT_PROGRAMS = 4


class ReplayError(LightingError):
    """The shaders run, but their variant does not."""


def present(values: Array) -> Array:
    """Which numbers are values, and not components that one lacks or lines that did not run."""
    there: Array = ~((values < ABSENT * 1e-10) & (values > ABSENT * 10))
    return there


def variant(draw: Draw) -> Variant:
    return variant_of(draw.vertex.text, draw.fragment.text)


class Replay:
    def __init__(self) -> None:
        self._target = Framebuffer(depth=True, kind=GL.GL_RGBA32F)
        self._programs: dict[Variant, ToolProgram] = {}
        self._white = int(GL.glGenTextures(1))  # for a texture that stayed in another process
        fill_texture(self._white, (1, 1), np.full((1, 1, 4), 255, np.uint8))

    def uniforms(self, draw: Draw) -> dict[str, Input]:
        """All that the text declares and reads, though the real compiler may have dropped some."""
        return _learners(self._program(draw).uniforms)

    def attributes(self, draw: Draw) -> dict[str, Input]:
        return _learners(self._program(draw).attributes)

    def at_vertices(
        self, draw: Draw, vertices: Mapping[str, Array], slots: Sequence[int], forced: Forced = None
    ) -> Array:
        """Slots × vertices × 4. The fragment shader runs once, on each vertex's own varyings."""
        count = len(next(iter(vertices.values())))
        width = min(max(count, 1), _GRID_WIDTH)
        rows = math.ceil(count / width)
        if not count * len(slots):
            return np.zeros((len(slots), count, 4))
        if rows * len(slots) > 4096 and len(slots) > 1:
            halves = slots[: len(slots) // 2], slots[len(slots) // 2 :]
            return np.concatenate(
                [self.at_vertices(draw, vertices, half, forced) for half in halves]
            )
        size = (width, rows * len(slots))
        self._begin(size, 1)
        grid = {"lighting_grid": (width, rows, size[1]), "lighting_sees_discarded": True}
        with self._prepared(draw, vertices, forced, grid) as program:
            program.feed({"lighting_slot": np.reshape(slots, (-1, 1))}, per_instance=True)
            GL.glViewport(0, 0, *size)
            GL.glDrawArraysInstanced(GL.GL_POINTS, 0, count, len(slots))
        return self._target.read(size)[::-1].reshape(len(slots), -1, 4)[:, :count].astype(float)

    def at_pixels(
        self,
        draw: Draw,
        slots: Sequence[int],
        box: tuple[int, int, int, int],
        triangles: Array | None = None,
        forced: Forced = None,
        sees_discarded: bool = False,
    ) -> Array:
        """Slots × rows from the top × columns × 4, in a box of GL's window coordinates."""
        left, bottom, width, height = box
        # Each slot gets a tile. Even offsets keep pixels in their 2×2 blocks, for derivatives.
        x, y = left % 2, bottom % 2
        tile = (width + x + 1) // 2 * 2
        if tile * len(slots) > 4096 and len(slots) > 1:
            halves = slots[: len(slots) // 2], slots[len(slots) // 2 :]
            rest = (box, triangles, forced, sees_discarded)
            return np.concatenate([self.at_pixels(draw, half, *rest) for half in halves])
        size = (tile * len(slots), height + y)
        self._begin(size, 1 if draw.depth_cleared_to is None else draw.depth_cleared_to)
        corners = draw.elements.triangles if triangles is None else triangles
        options = {"lighting_sees_discarded": sees_discarded}
        with (
            self._prepared(draw, draw.fetch(corners), forced, options) as program,
            _its_tests(draw),
            switched_on(GL.GL_SCISSOR_TEST),
        ):
            for number, slot in enumerate(slots):
                shift = (number * tile + x - left, y - bottom)
                GL.glScissor(number * tile + x, y, width, height)
                GL.glViewport(*np.add(draw.viewport[:2], shift).tolist(), *draw.viewport[2:])
                program.use(lighting_shift=shift)
                _draw_triangles(program, slot, corners.size)
        tiles = self._target.read(size)[:height].reshape(height, len(slots), tile, 4)
        return tiles[:, :, x : x + width].transpose(1, 0, 2, 3)

    def paint(self, draw: Draw, slot: int, canvas: Framebuffer) -> None:
        """Cover the object with one of its values, as `gl_FragColor = vec4(value, 1.0)` would."""
        canvas.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glViewport(*draw.viewport)
        corners = draw.elements.triangles
        options = {"lighting_paints": True}
        with self._prepared(draw, draw.fetch(corners), None, options) as program, _its_tests(draw):
            _draw_triangles(program, slot, corners.size)

    def close(self) -> None:
        for program in self._programs.values():
            program.close()
        self._target.close()
        GL.glDeleteTextures([self._white])

    def _program(self, draw: Draw) -> ToolProgram:
        wanted = variant(draw)
        if wanted not in self._programs:
            if draw.unsupported:
                raise ReplayError(f"it uses {draw.unsupported}")
            try:
                self._programs[wanted] = ToolProgram(wanted.vertex_text, wanted.fragment_text)
            except ShaderError as error:
                cause = first_error(str(error))[1]
                raise ReplayError(f"its shaders use GLSL that we cannot follow ({cause})") from None
            if len(self._programs) > _KEPT_PROGRAMS:
                self._programs.pop(next(iter(self._programs))).close()
        return self._programs[wanted]

    def _begin(self, size: Size, depth: float) -> None:
        if size[0] > self._target.size[0] or size[1] > self._target.size[1]:
            self._target.resize(size)
        GL.glScissor(0, 0, *size)
        with switched_on(GL.GL_SCISSOR_TEST):
            self._target.clear(ABSENT, depth)

    @contextmanager
    def _prepared(
        self,
        draw: Draw,
        vertices: Mapping[str, Array],
        forced: Forced,
        options: Mapping[str, object],
    ) -> Iterator[ToolProgram]:
        program = self._program(draw)
        ours = {"lighting_forced": -1, **options}
        if forced:
            ours |= {"lighting_forced": forced[0].slots[0], "lighting_cosine": forced[1]}
        program.use()
        given = {**draw.uniforms, **ours}
        units = []
        for name, uniform in program.uniforms.items():
            value = given.get(name.replace(RENAMED, ""), np.zeros(uniform.shape))
            uniform.upload(value)
            units += [int(np.ravel(np.asarray(value))[0])] * (uniform.type == "sampler")
        unfed = np.tile(UNFED, (len(next(iter(vertices.values()))), 1))
        names = program.attributes.keys() - {"lighting_slot"}
        program.feed({name: vertices.get(name.replace(RENAMED, ""), unfed) for name in names})
        for unit in units:
            GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
            GL.glBindTexture(*draw.textures.get(unit, (GL.GL_TEXTURE_2D, self._white)))
        GL.glActiveTexture(GL.GL_TEXTURE0)
        yield program


def _learners(inputs: dict[str, Input]) -> dict[str, Input]:
    return {
        n.replace(RENAMED, ""): one for n, one in inputs.items() if not n.startswith("lighting_")
    }


def _draw_triangles(program: ToolProgram, slot: int, corner_count: int) -> None:
    program.feed({"lighting_slot": np.array([[slot]])}, per_instance=True)
    GL.glDrawArrays(GL.GL_TRIANGLES, 0, corner_count)


@contextmanager
def _its_tests(draw: Draw) -> Iterator[None]:
    switches = [GL.GL_DEPTH_TEST] * (draw.depth_test and draw.has_depth_buffer)
    GL.glDepthFunc(draw.depth_function)
    GL.glDepthMask(draw.depth_writes)
    faces = {"ccw": GL.GL_FRONT, "both": GL.GL_FRONT_AND_BACK}
    GL.glCullFace(faces.get(draw.culled, GL.GL_BACK))
    with switched_on(*switches, *[GL.GL_CULL_FACE] * bool(draw.culled)):
        yield
    GL.glDepthFunc(GL.GL_LESS)
    GL.glDepthMask(True)
    GL.glCullFace(GL.GL_BACK)
