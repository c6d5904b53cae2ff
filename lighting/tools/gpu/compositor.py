"""Shows a canvas as a browser does: its samples averaged, over a white page."""

from OpenGL import GL

from lighting.tools.gpu.framebuffer import Framebuffer, Pixels, fill_texture
from lighting.tools.gpu.tool_program import ToolProgram

_FILL_VIEWPORT = "void main() { gl_Position = vec4(gl_VertexID % 2, gl_VertexID / 2, .5, 1)*2-1; }"
# One pass for both steps takes half the time of a blit and a blend, on a software renderer.
_OVER_WHITE = """
uniform SAMPLER canvas;
uniform ivec2 corner;
out vec4 colour;
void main() {
    vec4 sum = vec4(0);
    for (int i = 0; i < SAMPLES; i++) sum += texelFetch(canvas, ivec2(gl_FragCoord.xy) - corner, i);
    colour = sum / SAMPLES + (1.0 - sum.a / SAMPLES);
}"""
_AS_IT_IS = """
uniform sampler2D pixels;
uniform ivec2 corner;
out vec4 colour;
void main() { colour = texelFetch(pixels, ivec2(gl_FragCoord.xy) - corner, 0); }"""


class Compositor:
    def __init__(self) -> None:
        self._programs: dict[tuple[str, int], ToolProgram] = {}
        self._texture = int(GL.glGenTextures(1))

    def program(self, vertex_shader: str, fragment_shader: str, samples: int = 0) -> ToolProgram:
        """In the shaders, SAMPLER and SAMPLES suit a texture of that many samples."""
        key = fragment_shader, samples
        if key not in self._programs:
            sampler = "sampler2DMS" if samples else "sampler2D"
            start = f"#define SAMPLER {sampler}\n#define SAMPLES {max(samples, 1)}\n"
            self._programs[key] = ToolProgram(start + vertex_shader, start + fragment_shader)
        return self._programs[key]

    def place(self, canvas: Framebuffer, framebuffer: int, left: int, bottom: int = 0) -> None:
        """Draw into that framebuffer or, with 0, into the window."""
        self.program(_FILL_VIEWPORT, _OVER_WHITE, canvas.samples).use(corner=(left, bottom))
        GL.glBindTexture(canvas.texture_target, canvas.texture)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glViewport(left, bottom, *canvas.size)
        GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)

    def stamp(self, pixels: Pixels, left: int, bottom: int) -> None:
        """Into the framebuffer that is bound."""
        height, width, _ = pixels.shape
        self.program(_FILL_VIEWPORT, _AS_IT_IS).use(corner=(left, bottom))
        fill_texture(self._texture, (width, height), pixels[::-1])
        GL.glViewport(left, bottom, width, height)
        GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)

    def close(self) -> None:
        for program in self._programs.values():
            program.close()
        GL.glDeleteTextures([self._texture])
