"""Coloured, textured triangles in pixel coordinates, for the panel and the overlays."""

import numpy as np
from numpy.typing import NDArray

from lighting.gl import api as GL
from lighting.gl import buffer, program
from lighting.gl.context import Context
from lighting.host.compositor import link_host_program
from lighting.host.framebuffer import Framebuffer, Pixels, create_texture, fill_texture

_VERTEX_SHADER = """
uniform vec2 targetSize;
attribute vec3 position;  // x and y in pixels from the top left, z as in clip space
attribute vec2 uv;
attribute vec4 colour;
varying vec2 fragUv;
varying vec4 fragColour;
void main() {
    gl_Position = vec4((position.xy / targetSize * 2.0 - 1.0) * vec2(1, -1), position.z, 1);
    fragUv = uv;
    fragColour = colour;
}"""
_FRAGMENT_SHADER = """
uniform sampler2D picture;
varying vec2 fragUv;
varying vec4 fragColour;
void main() { gl_FragColor = fragColour * texture(picture, fragUv); }"""

# Dear ImGui's vertex, and the same with a depth.
FLAT_VERTEX = np.dtype([("position", "f4", 2), ("uv", "f4", 2), ("colour", "u1", 4)])
DEEP_VERTEX = np.dtype([("position", "f4", 3), ("uv", "f4", 2), ("colour", "u1", 4)])
Vertices = NDArray[np.void]

_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)], np.float32)


class Painter:
    def __init__(self) -> None:
        self.context = Context()
        self._program = link_host_program(_VERTEX_SHADER, _FRAGMENT_SHADER)
        GL.glUseProgram(self._program)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer.create_buffer())
        GL.glEnable(GL.GL_BLEND)
        behind = GL.GL_ONE_MINUS_SRC_ALPHA
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, behind, GL.GL_ONE, behind)  # stays premultiplied
        self._target_size = program.get_uniform_location(self._program, "targetSize")
        self._white = create_texture(self.context)
        fill_texture(self._white, (1, 1), np.full((1, 1, 4), 255, np.uint8))
        self._scratch = create_texture(self.context)

    def begin(self, target: Framebuffer, pixels_per_unit: float = 1) -> None:
        self.context.make_current()
        target.bind()
        GL.glUniform2f(self._target_size, *(side / pixels_per_unit for side in target.size))

    def stamp(self, rgba: Pixels, top_left: tuple[int, int]) -> None:
        size = (rgba.shape[1], rgba.shape[0])
        fill_texture(self._scratch, size, rgba)
        vertices = np.empty(6, FLAT_VERTEX)
        vertices["position"] = _UNIT_SQUARE * size + top_left
        vertices["uv"], vertices["colour"] = _UNIT_SQUARE, 255
        self.triangles(vertices, self._scratch)

    def triangles_in_scene(self, vertices: Vertices) -> None:
        """Draw where the lesson's object does not stand in front."""
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDepthMask(False)
        self.triangles(vertices)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_DEPTH_TEST)

    def triangles(self, vertices: Vertices, texture: int = 0) -> None:
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture or self._white)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, vertices.nbytes, vertices.tobytes(), GL.GL_STREAM_DRAW)
        for name, (field, offset, *_) in (vertices.dtype.fields or {}).items():
            location = program.get_attrib_location(self._program, name)
            kind = GL.GL_UNSIGNED_BYTE if name == "colour" else GL.GL_FLOAT
            buffer.enable_vertex_attrib_array(location)
            buffer.vertex_attrib_pointer(
                location, field.shape[0], kind, name == "colour", vertices.itemsize, offset
            )
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, len(vertices))

    def close(self) -> None:
        self.context.release()
