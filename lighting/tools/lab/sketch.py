"""Draws smooth, outlined arrows, lines, discs and words over a canvas that has been shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from OpenGL import GL
from PIL import Image, ImageDraw, ImageFont

from lighting.tools.gpu.compositor import Compositor
from lighting.tools.gpu.framebuffer import Framebuffer, Pixels
from lighting.tools.gpu.tool_program import switched_on
from lighting.tools.lab.fonts import font_for
from lighting.tools.lab.scenes import Camera
from lighting.tools.vectors import Array

Colour = tuple[int, int, int]
OUTLINE = (24, 26, 32)
ON_TOP, IF_TAIL_SHOWS, BY_DEPTH = range(3)

_UNIFORMS = """
uniform SAMPLER depths;
uniform ivec2 size;
uniform int left, rule;
uniform float radius, head, if_hidden;
uniform vec3 paint;
"""
_STROKE_VERTEX = """
in vec3 tail, tip;
flat out vec4 axis;  // from where, and which way
flat out vec2 depth_at_ends;
flat out float span, shown_if_hidden;
void main() {
    span = distance(tail.xy, tip.xy);
    vec2 forward = span > 1e-3 ? (tip.xy - tail.xy) / span : vec2(1, 0);
    axis = vec4(tail.xy, forward);
    depth_at_ends = vec2(tail.z, tip.z);
    float margin = max(radius, head * 0.5) + 3.0;
    vec2 place = vec2(gl_VertexID % 2, gl_VertexID / 2) * (vec2(span, 0) + 2.0 * margin) - margin;
    vec2 pixel = tail.xy + forward * place.x + vec2(-forward.y, forward.x) * place.y;
    gl_Position = vec4((pixel / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);

    float farthest = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 near = ivec2(tail.x, size.y - tail.y) + ivec2(i % 3, i / 3) - 1;
        farthest = max(farthest, texelFetch(depths, clamp(near, ivec2(0), size - 1), 0).x);
    }
    shown_if_hidden = rule == 0 || rule == 1 && tail.z <= farthest + 2e-4 ? 1.0 : if_hidden;
}"""
_STROKE_FRAGMENT = """
uniform float rim;
flat in vec4 axis;
flat in vec2 depth_at_ends;
flat in float span, shown_if_hidden;
out vec4 colour;
void main() {
    // From the pixel itself, so that a window and a saved picture agree to the last bit.
    vec2 offset = vec2(gl_FragCoord.x - left, size.y - gl_FragCoord.y) - axis.xy;
    vec2 place = vec2(dot(offset, axis.zw), dot(offset, vec2(-axis.w, axis.z)));
    float neck = span - min(head, span * 0.8);
    float away = length(place - vec2(clamp(place.x, 0.0, neck), 0)) - radius;
    float flank = dot(vec2(place.x - span, abs(place.y)), normalize(vec2(0.42, 1)));
    if (neck < span) away = min(away, max(neck - place.x, flank));
    float depth = mix(depth_at_ends.x, depth_at_ends.y, clamp(place.x / max(span, 1e-3), 0.0, 1.0));
    bool hidden = depth > texelFetch(depths, ivec2(gl_FragCoord.xy) - ivec2(left, 0), 0).x;
    colour = vec4(paint, clamp(rim + 0.5 - away, 0.0, 1.0) * (hidden ? shown_if_hidden : 1.0));
}"""


@dataclass
class Sketch:
    """A point is x and y in pixels from the canvas's top left, and a depth."""

    compositor: Compositor
    canvas: Framebuffer
    camera: Camera
    framebuffer: int
    left: int  # of the canvas, in the framebuffer

    def stroke(
        self,
        tails: Array,
        tips: Array,
        colour: Colour,
        radius: float,
        rule: int = ON_TOP,
        is_arrow: bool = False,
    ) -> None:
        """With round ends. The points are one each, or a row for each stroke."""
        tails, tips = np.broadcast_arrays(*np.atleast_2d(tails, tips))
        whole = np.isfinite(tails + tips).all(axis=1)
        radius *= self.camera.stroke_scale
        shaders = _UNIFORMS + _STROKE_VERTEX, _UNIFORMS + _STROKE_FRAGMENT
        program = self.compositor.program(*shaders, self.canvas.samples)
        program.use(size=self.canvas.size, left=self.left, rule=rule, radius=radius)
        program.use(head=8.5 * radius if is_arrow else 0, if_hidden=0.35 if rule == BY_DEPTH else 0)
        program.feed({"tail": tails[whole], "tip": tips[whole]}, per_instance=True)
        GL.glBindTexture(self.canvas.texture_target, self.canvas.depth_texture)
        with self._blending():
            for paint, rim in (OUTLINE, min(0.45 + radius * 0.35, 1.3)), (colour, 0):
                program.use(paint=np.divide(paint, 255), rim=rim)
                GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, int(whole.sum()))

    def stamp(self, pixels: Pixels, left: int, top: int) -> None:
        with self._blending():
            self.compositor.stamp(pixels, self.left + left, self.canvas.size[1] - top - len(pixels))

    @contextmanager
    def _blending(self) -> Iterator[None]:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        GL.glViewport(self.left, 0, *self.canvas.size)
        GL.glScissor(self.left, 0, *self.canvas.size)
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        with switched_on(GL.GL_BLEND, GL.GL_SCISSOR_TEST):
            yield
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ZERO)


@lru_cache(maxsize=32)
def lettering(text: str, height: int, colour: Colour = (255, 255, 255), cover: int = 225) -> Pixels:
    """Words on a dark tag, which hides that much of what is under it."""
    plain, path = text.replace("θ", "0"), font_for(text.replace("θ", ""))
    font = ImageFont.truetype(path, height) if path else ImageFont.load_default(height)
    margin = height // 2
    size = (round(font.getlength(plain)) + 2 * margin, height + margin + 1)
    tag = Image.new("RGBA", size, (*OUTLINE, 0))
    draw = ImageDraw.Draw(tag)
    draw.rounded_rectangle((0, 0, size[0] - 1, size[1] - 1), margin // 2, (*OUTLINE, cover))
    draw.text((margin, size[1] / 2), plain, colour, font, "lm")
    for place, letter in enumerate(text):
        if letter == "θ":  # Pillow's own font has no Greek, so it is a zero with a bar
            zero, y = font.getlength("0"), size[1] / 2 - 0.5
            x = margin + font.getlength(plain[:place]) + 0.2 * zero
            draw.line((x, y, x + 0.6 * zero - 1, y), colour, max(round(height / 14), 1))
    return np.asarray(tag)
