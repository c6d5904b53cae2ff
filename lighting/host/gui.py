"""Dear ImGui, drawn into a texture that is kept until something changes.

slimgui's own back end imports all of OpenGL.GL and redraws on every frame, which would cost
more start-up time and more CPU than the lesson does.
"""

from collections.abc import Callable
from ctypes import string_at

import numpy as np
from slimgui import imgui

from lighting.gl import api as GL
from lighting.host.framebuffer import Framebuffer, Size, create_texture, fill_texture
from lighting.host.painter import FLAT_VERTEX, Painter

_BACKGROUND = (0.11, 0.12, 0.14, 1)
_THEME = {
    imgui.Col.POPUP_BG: (0.15, 0.16, 0.19, 1),
    imgui.Col.TEXT_DISABLED: (0.58, 0.61, 0.66, 1),
    imgui.Col.FRAME_BG: (0.19, 0.21, 0.25, 1),
    imgui.Col.BUTTON: (0.19, 0.21, 0.25, 1),
    imgui.Col.SLIDER_GRAB: (0.22, 0.42, 0.72, 1),
    imgui.Col.HEADER: (0.17, 0.26, 0.38, 1),
}
_SETTLE_FRAMES = 2  # ImGui shows the outcome of a change a frame or two later


class Gui:
    """One ImGui window that fills `picture`. Positions are in points from its top left."""

    def __init__(self, painter: Painter) -> None:
        self._painter = painter
        self.picture = Framebuffer(painter.context)
        self._imgui = imgui.create_context()
        self._io = imgui.get_io()
        self._io.ini_filename = None
        self._io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        self._spare_textures: list[int] = []
        style = imgui.get_style()
        style.window_padding, style.item_spacing = (14, 12), (8, 4)
        style.window_border_size, style.frame_rounding, style.grab_rounding = 0, 3, 3
        style.scrollbar_size = 10
        style.font_scale_main = 15 / 13  # at 15 points, ImGui picks its scalable font
        style.frame_padding = (4, 2)
        for name, colour in _THEME.items():
            style.colors[name] = colour
        self.back_to_top = False  # set it to scroll up in the next frame
        self._shown: object = None
        self._frames_owed = 0

    def move(self, x: float, y: float) -> None:
        self._io.add_mouse_pos_event(x, y)
        self._frames_owed = max(self._frames_owed, _SETTLE_FRAMES)

    def press(self, down: bool) -> None:
        self._io.add_mouse_button_event(0, down)
        self._frames_owed += _SETTLE_FRAMES

    def scroll(self, notches: float) -> None:
        self._io.add_mouse_wheel_event(0, notches)
        self._frames_owed = max(self._frames_owed, _SETTLE_FRAMES + 1)

    def update(
        self, size: Size, pixels_per_point: float, contents: object, lay_out: Callable[[], None]
    ) -> bool:
        """Redraw if there was input or `contents` is new. True if it wants another frame."""
        if (size, pixels_per_point, contents) != self._shown:
            self._shown = (size, pixels_per_point, contents)
            self._frames_owed = max(self._frames_owed, _SETTLE_FRAMES)
        if not self._frames_owed:
            return False
        self._frames_owed -= 1
        points = (size[0] / pixels_per_point, size[1] / pixels_per_point)
        self._io.display_size = points
        self._io.display_framebuffer_scale = (pixels_per_point, pixels_per_point)
        self._io.delta_time = 1 / 60
        imgui.new_frame()  # type: ignore[no-untyped-call]
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size(points)
        if self.back_to_top:
            imgui.set_next_window_scroll((0, 0))
            self.back_to_top = False
        flags = imgui.WindowFlags
        imgui.begin(
            "panel",
            flags=flags.NO_TITLE_BAR | flags.NO_RESIZE | flags.NO_MOVE | flags.NO_BACKGROUND,
        )
        lay_out()
        imgui.end()
        imgui.render()
        self._paint(imgui.get_draw_data(), size, pixels_per_point)
        return self._frames_owed > 0

    def close(self) -> None:
        imgui.destroy_context(self._imgui)

    def _paint(self, data: imgui.DrawData, size: Size, scale: float) -> None:
        self.picture.resize(size)
        self._painter.begin(self.picture, scale)
        GL.glClearColor(*_BACKGROUND)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        for texture in data.textures or ():
            self._sync(texture)
        GL.glEnable(GL.GL_SCISSOR_TEST)
        for batch in data.commands_lists:
            vertex_bytes = string_at(
                batch.vtx_buffer_data, batch.vtx_buffer_size * imgui.VERTEX_SIZE
            )
            index_bytes = string_at(batch.idx_buffer_data, batch.idx_buffer_size * imgui.INDEX_SIZE)
            indices = np.frombuffer(index_bytes, f"u{imgui.INDEX_SIZE}")
            vertices = np.frombuffer(vertex_bytes, FLAT_VERTEX).take(indices)
            for command in batch.commands:
                left, top, right, bottom = (round(edge * scale) for edge in command.clip_rect)
                GL.glScissor(left, size[1] - bottom, max(right - left, 0), max(bottom - top, 0))
                triangles = vertices[command.idx_offset :][: command.elem_count]
                self._painter.triangles(triangles, command.tex_ref.get_tex_id())
        GL.glDisable(GL.GL_SCISSOR_TEST)

    def _sync(self, texture: imgui.TextureData) -> None:
        """ImGui adds glyphs to its font texture as it meets them, and outgrows it now and then."""
        status = imgui.TextureStatus
        if texture.status == status.WANT_CREATE:
            spare = self._spare_textures
            texture.set_tex_id(spare.pop() if spare else create_texture(self._painter.context))
        if texture.status in (status.WANT_CREATE, status.WANT_UPDATES):
            fill_texture(
                texture.get_tex_id(), (texture.width, texture.height), texture.get_pixels()
            )
            texture.set_status(status.OK)
        elif texture.status == status.WANT_DESTROY:
            self._spare_textures.append(texture.get_tex_id())
            texture.set_tex_id(0)
            texture.set_status(status.DESTROYED)
