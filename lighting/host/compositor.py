"""Shows a canvas as a browser does: its samples averaged, over a white page."""

from lighting.gl import api as GL
from lighting.gl import program
from lighting.gl.context import Context
from lighting.gl.glsl import Source
from lighting.host.framebuffer import Framebuffer

_VERTEX_SHADER = (
    "void main() { gl_Position = vec4(gl_VertexID % 2, gl_VertexID / 2, .5, 1) * 2 - 1; }"
)
# One pass for both steps takes half the time of a blit and a blend, on a software renderer.
_FRAGMENT_SHADER = """
uniform {sampler} canvas;
uniform ivec2 corner;
void main() {{
    ivec2 pixel = ivec2(gl_FragCoord.xy) - corner;
    vec4 premultiplied = ({samples}) / {count};
    gl_FragColor = premultiplied + (1.0 - premultiplied.a);
}}"""


class Compositor:
    def __init__(self) -> None:
        self.context = Context()
        self._programs: dict[int, int] = {}  # by the number of samples

    def place(self, canvas: Framebuffer, framebuffer: int, left: int, bottom: int = 0) -> None:
        """Draw into that framebuffer or, with 0, into the window."""
        self.context.make_current()
        if canvas.samples not in self._programs:
            self._programs[canvas.samples] = _link(canvas.samples)
        GL.glUseProgram(linked := self._programs[canvas.samples])
        GL.glUniform2i(program.get_uniform_location(linked, "corner"), left, bottom)
        GL.glBindTexture(canvas.texture_target, canvas.texture)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glViewport(left, bottom, *canvas.size)
        GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)

    def close(self) -> None:
        self.context.release()


def _link(samples: int) -> int:
    count = max(samples, 1)
    fragment_shader = _FRAGMENT_SHADER.format(
        sampler="sampler2DMS" if samples else "sampler2D",
        samples=" + ".join(f"texelFetch(canvas, pixel, {sample})" for sample in range(count)),
        count=count,
    )
    return link_host_program(_VERTEX_SHADER, fragment_shader)


def link_host_program(vertex_shader: str, fragment_shader: str) -> int:
    linked = program.create_program()
    program.link_program(
        linked,
        program.compile_shader(GL.GL_VERTEX_SHADER, Source("built-in", vertex_shader)),
        program.compile_shader(GL.GL_FRAGMENT_SHADER, Source("built-in", fragment_shader)),
    )
    return linked
