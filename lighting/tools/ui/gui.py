"""Dear ImGui, drawn by slimgui's renderer into a picture that the window can show many times."""

from collections.abc import Callable

from OpenGL import GL
from slimgui import imgui
from slimgui.integrations.opengl import OpenGLRenderer

from lighting.tools.gpu.framebuffer import Framebuffer, Size
from lighting.tools.lab.fonts import chinese_font, needs_wider_font

_BACKGROUND = (0.11, 0.12, 0.14, 1)
_CONTROL, _CHOSEN, _CLEAR = (1, 1, 1, 0.09), (0.17, 0.3, 0.48, 1), (0, 0, 0, 0)
_THEME = {
    imgui.Col.POPUP_BG: (0.15, 0.16, 0.19, 1),
    imgui.Col.TEXT_DISABLED: (0.6, 0.63, 0.68, 1),
    imgui.Col.SCROLLBAR_BG: _CLEAR,
    imgui.Col.FRAME_BG: _CONTROL,
    imgui.Col.FRAME_BG_HOVERED: (1, 1, 1, 0.16),
    imgui.Col.FRAME_BG_ACTIVE: (1, 1, 1, 0.2),
    imgui.Col.BUTTON: _CONTROL,
    imgui.Col.HEADER: _CHOSEN,
    imgui.Col.SLIDER_GRAB: _CLEAR,  # a slider fills up instead, under its digits
    imgui.Col.SLIDER_GRAB_ACTIVE: _CLEAR,
}


class Gui:
    """One ImGui window that fills `picture`. Positions are in points from its top left."""

    def __init__(self) -> None:
        self.picture = Framebuffer()
        self._imgui = imgui.create_context()
        self.io = imgui.get_io()
        self.io.ini_filename = None
        flags = imgui.BackendFlags
        self.io.backend_flags |= flags.RENDERER_HAS_TEXTURES | flags.RENDERER_HAS_VTX_OFFSET
        self._renderer = OpenGLRenderer()  # type: ignore[no-untyped-call]
        self._has_chinese = False
        style = imgui.get_style()
        style.window_padding = (12, 10)
        style.item_spacing = (6, 4)
        style.frame_padding = (3, 3)
        style.window_border_size = 0
        style.frame_rounding = 3
        style.grab_min_size = 1
        style.scrollbar_size = 10
        style.font_scale_main = 15 / 13  # at 15 points, ImGui picks its scalable font
        for name, colour in _THEME.items():
            style.colors[name] = colour

    def be_ready_for(self, *texts: str) -> None:
        """A Chinese font is large, so it is read only once there is something to show with it."""
        if not self._has_chinese and needs_wider_font("".join(texts)) and (path := chinese_font()):
            self._has_chinese = True
            self.io.fonts.add_font_default()
            merged = imgui.FontConfig()
            merged.merge_mode = True
            self.io.fonts.add_font_from_memory_ttf(path.read_bytes(), 0, merged)

    def draw(self, size: Size, scale: float, lay_out: Callable[[], list[str]]) -> list[str]:
        points = (size[0] / scale, size[1] / scale)
        self.io.display_size = (points[0] + 1e-3, points[1] + 1e-3)  # the renderer rounds down
        self.io.display_framebuffer_scale = (scale, scale)
        self.io.delta_time = 1 / 60
        imgui.new_frame()  # type: ignore[no-untyped-call]
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size(points)
        flags = imgui.WindowFlags
        imgui.begin("panel", flags=flags.NO_TITLE_BAR | flags.NO_RESIZE | flags.NO_BACKGROUND)
        clicked = lay_out()
        imgui.end()
        imgui.render()
        self.picture.resize(size)
        self.picture.bind()
        GL.glClearBufferfv(GL.GL_COLOR, 0, _BACKGROUND)
        GL.glColorMask(True, True, True, False)  # the renderer would make it see-through
        # It puts back what is bound, and 0 cannot be.
        GL.glBindVertexArray(self._renderer._vao_handle)
        self._renderer.render(imgui.get_draw_data())
        GL.glColorMask(True, True, True, True)
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 4)
        return clicked

    def close(self) -> None:
        self._renderer.shutdown()  # type: ignore[no-untyped-call]
        imgui.destroy_context(self._imgui)
        self.picture.close()
