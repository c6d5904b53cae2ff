"""Shows a canvas as a browser does: its samples averaged, over a white page."""

from OpenGL import GL

from lighting.tools.gpu.framebuffer import Framebuffer
from lighting.tools.gpu.tool_program import ToolProgram

FILL_VIEWPORT = """  // a vertex shader, for a strip of four
void main() { gl_Position = vec4(gl_VertexID % 2, gl_VertexID / 2, .5, 1) * 2 - 1; }"""
# One pass for both steps takes half the time of a blit and a blend, on a software renderer.
_FRAGMENT_SHADER = """
uniform {sampler} canvas;
uniform ivec2 corner;
out vec4 colour;
void main() {{
    ivec2 pixel = ivec2(gl_FragCoord.xy) - corner;
    vec4 premultiplied = ({samples}) / {count};
    colour = premultiplied + (1.0 - premultiplied.a);
}}"""


class Compositor:
    def __init__(self) -> None:
        self._programs: dict[int, ToolProgram] = {}  # by the number of samples

    def place(self, canvas: Framebuffer, framebuffer: int, left: int, bottom: int = 0) -> None:
        """Draw into that framebuffer or, with 0, into the window."""
        if canvas.samples not in self._programs:
            self._programs[canvas.samples] = _link(canvas.samples)
        self._programs[canvas.samples].use(corner=(left, bottom))
        GL.glBindTexture(canvas.texture_target, canvas.texture)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glViewport(left, bottom, *canvas.size)
        GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)

    def close(self) -> None:
        for program in self._programs.values():
            program.close()


def _link(samples: int) -> ToolProgram:
    count = max(samples, 1)
    fragment_shader = _FRAGMENT_SHADER.format(
        sampler="sampler2DMS" if samples else "sampler2D",
        samples=" + ".join(f"texelFetch(canvas, pixel, {sample})" for sample in range(count)),
        count=count,
    )
    return ToolProgram(FILL_VIEWPORT, fragment_shader)
