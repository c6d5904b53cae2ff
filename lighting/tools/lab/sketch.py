"""Draws smooth, outlined arrows, lines, discs and text over a canvas that has been shown."""

from typing import NamedTuple

import numpy as np
from OpenGL import GL

from lighting.tools.gpu.compositor import FILL_VIEWPORT
from lighting.tools.gpu.framebuffer import Framebuffer, Pixels, fill_texture
from lighting.tools.gpu.tool_program import ToolProgram, switched_on
from lighting.tools.vectors import Array

Colour = tuple[int, int, int]
OUTLINE = (24, 26, 32)
ON_TOP, IF_TAIL_SHOWS, BY_DEPTH = range(3)


class Marks(NamedTuple):
    """Strokes with round ends. A point is x and y in pixels from the top left, and a depth."""

    tails: Array  # one point, or a row for each stroke
    tips: Array
    colour: Colour
    radius: float
    head: float = 0  # an arrow's, in pixels
    rule: int = ON_TOP
    if_hidden: float = 0  # how much of it shows through the object


class Tag(NamedTuple):
    pixels: Pixels
    left: int
    top: int


_MARK_VERTEX = """
uniform SAMPLER depths;
uniform ivec2 size;
in vec3 tail, tip;
in vec4 style, colour;  // radius, head, rule, if hidden
flat out vec4 shape, paint, axis;
flat out vec2 ends;  // their depths
void main() {
    float span = distance(tail.xy, tip.xy), margin = max(style.x, style.y * 0.5) + 3.0;
    vec2 forward = span > 1e-3 ? (tip.xy - tail.xy) / span : vec2(1, 0);
    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2);
    vec2 place = corner * (vec2(span, 0) + 2.0 * margin) - margin;
    axis = vec4(tail.xy, forward);
    ends = vec2(tail.z, tip.z);
    vec2 pixel = tail.xy + forward * place.x + vec2(-forward.y, forward.x) * place.y;
    gl_Position = vec4((pixel / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);

    float farthest = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 near = ivec2(tail.x, size.y - tail.y) + ivec2(i % 3, i / 3) - 1;
        farthest = max(farthest, texelFetch(depths, clamp(near, ivec2(0), size - 1), 0).x);
    }
    bool on_top = style.z == 0.0 || style.z == 1.0 && tail.z <= farthest + 2e-4;
    shape = vec4(span, style.x, min(style.y, span * 0.8), on_top ? 1.0 : style.w);
    paint = colour;
}"""
_MARK_FRAGMENT = """
uniform SAMPLER depths;
uniform ivec2 size;
uniform int left;
uniform vec4 outline;  // its colour, and its width in the pass that draws it
flat in vec4 shape, paint, axis;
flat in vec2 ends;
out vec4 colour;
void main() {
    // From the pixel itself, so that a window and a saved picture agree to the last bit.
    vec2 offset = vec2(gl_FragCoord.x - left, size.y - gl_FragCoord.y) - axis.xy;
    vec3 place = vec3(dot(offset, axis.zw), dot(offset, vec2(-axis.w, axis.z)), 0);
    place.z = mix(ends.x, ends.y, clamp(place.x / max(shape.x, 1e-3), 0.0, 1.0));
    float neck = shape.x - shape.z;
    float away = length(place.xy - vec2(clamp(place.x, 0.0, neck), 0)) - shape.y;
    float flank = dot(vec2(place.x - shape.x, abs(place.y)), normalize(vec2(0.42, 1)));
    if (shape.z > 0.0) away = min(away, max(neck - place.x, flank));
    bool hidden = place.z > texelFetch(depths, ivec2(gl_FragCoord.xy) - ivec2(left, 0), 0).x;
    float cover = clamp(outline.w + 0.5 - away, 0.0, 1.0) * (hidden ? shape.w : 1.0);
    colour = vec4(outline.w > 0.0 ? outline.rgb : paint.rgb, cover);
}"""
_TAG_FRAGMENT = """
uniform sampler2D tag;
uniform ivec2 top_left;
out vec4 colour;
void main() { colour = texelFetch(tag, (ivec2(gl_FragCoord.xy) - top_left) * ivec2(1, -1), 0); }"""


class Sketch:
    def __init__(self) -> None:
        self._programs: dict[str, ToolProgram] = {}
        self._texture = int(GL.glGenTextures(1))

    def draw(
        self, marks: list[Marks], tags: list[Tag], canvas: Framebuffer, framebuffer: int, left: int
    ) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glScissor(left, 0, *canvas.size)
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        with switched_on(GL.GL_BLEND, GL.GL_SCISSOR_TEST):
            GL.glViewport(left, 0, *canvas.size)
            for some in marks:
                self._marks(some, canvas, left)
            for pixels, x, y in tags:
                height, width, _ = pixels.shape
                top = canvas.size[1] - y
                self._program(FILL_VIEWPORT, _TAG_FRAGMENT).use(top_left=(left + x, top - 1))
                fill_texture(self._texture, (width, height), pixels)
                GL.glViewport(left + x, top - height, width, height)
                GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ZERO)

    def close(self) -> None:
        for program in self._programs.values():
            program.close()
        GL.glDeleteTextures([self._texture])

    def _marks(self, marks: Marks, canvas: Framebuffer, left: int) -> None:
        tails, tips = np.broadcast_arrays(*np.atleast_2d(marks.tails, marks.tips))
        whole = np.isfinite(tails + tips).all(axis=1)
        if not (count := int(whole.sum())):
            return
        sampler = "sampler2DMS" if canvas.samples else "sampler2D"
        vertex_shader = _MARK_VERTEX.replace("SAMPLER", sampler)
        program = self._program(vertex_shader, _MARK_FRAGMENT.replace("SAMPLER", sampler))
        program.use(size=canvas.size, left=left)
        GL.glBindTexture(canvas.texture_target, canvas.depth_texture)
        style = (marks.radius, marks.head, marks.rule, marks.if_hidden)
        columns = {"tail": tails[whole], "tip": tips[whole], "style": np.tile(style, (count, 1))}
        columns["colour"] = np.tile(marks.colour, (count, 1)) / 255
        program.feed(columns, per_instance=True)
        for width in min(0.45 + marks.radius * 0.35, 1.3), 0:
            program.use(outline=(*np.divide(OUTLINE, 255), width))
            GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, count)

    def _program(self, vertex_shader: str, fragment_shader: str) -> ToolProgram:
        if fragment_shader not in self._programs:
            self._programs[fragment_shader] = ToolProgram(vertex_shader, fragment_shader)
        return self._programs[fragment_shader]
