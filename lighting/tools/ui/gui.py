"""Dear ImGui, drawn into a picture that the window can show many times, and our kinds of row."""

from collections.abc import Callable, Mapping

from OpenGL import GL
from slimgui import imgui
from slimgui.integrations.opengl import OpenGLRenderer

from lighting.tools.errors import printable
from lighting.tools.gpu.framebuffer import Framebuffer, Size
from lighting.tools.lab.fonts import font_for
from lighting.tools.vectors import Array

RED, GREEN, YELLOW = (1, 0.5, 0.45, 1), (0.3, 0.9, 0.5, 1), (1, 0.82, 0.25, 1)
WHITE, GREY, CYAN, MAGENTA = (1, 1, 1, 1), (0.6, 0.63, 0.68, 1), (0.45, 0.8, 1, 1), (1, 0.3, 1, 1)
_BACKGROUND, _CONTROL, _CLEAR = (0.11, 0.12, 0.14, 1), (1, 1, 1, 0.09), (0, 0, 0, 0)
_LABEL_POINTS, _KEY_POINTS, _GAP = 74, 46, 6
_THEME = {
    imgui.Col.POPUP_BG: (0.15, 0.16, 0.19, 1),
    imgui.Col.TEXT_DISABLED: GREY,
    imgui.Col.SCROLLBAR_BG: _CLEAR,
    imgui.Col.FRAME_BG: _CONTROL,
    imgui.Col.FRAME_BG_HOVERED: (1, 1, 1, 0.16),
    imgui.Col.FRAME_BG_ACTIVE: (1, 1, 1, 0.2),
    imgui.Col.BUTTON: _CONTROL,
    imgui.Col.HEADER: (0.17, 0.3, 0.48, 1),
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
        style.item_spacing = (_GAP, 4)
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
        if not self._has_chinese and (path := font_for("".join(texts))):
            self._has_chinese = True
            self.io.fonts.add_font_default()
            merged = imgui.FontConfig()
            merged.merge_mode = True
            self.io.fonts.add_font_from_memory_ttf(path.read_bytes(), 0, merged)

    def draw(self, size: Size, scale: float, lay_out: Callable[[], None]) -> None:
        points = (size[0] / scale, size[1] / scale)
        self.io.display_size = (points[0] + 1e-3, points[1] + 1e-3)  # the renderer rounds down
        self.io.display_framebuffer_scale = (scale, scale)
        self.io.delta_time = 1 / 60
        imgui.new_frame()  # type: ignore[no-untyped-call]
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size(points)
        flags = imgui.WindowFlags
        imgui.begin("panel", flags=flags.NO_TITLE_BAR | flags.NO_RESIZE | flags.NO_BACKGROUND)
        lay_out()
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

    def close(self) -> None:
        self._renderer.shutdown()  # type: ignore[no-untyped-call]
        imgui.destroy_context(self._imgui)
        self.picture.close()


def sliders(
    label: str, values: list[float], low: float, high: float, key: str = "", digits: str = "%.2f"
) -> list[float] | None:
    """A row with one for each value. Returns the values, if one has moved."""
    width = (_start_row(label) + _GAP) / len(values) - _GAP
    moved = None
    for number, value in enumerate(values):
        if number:
            imgui.same_line()
        left, top = imgui.get_cursor_screen_pos()
        share = min(max((value - low) / (high - low), 0), 1)
        corner = (left + width * share, top + imgui.get_frame_height())
        imgui.get_window_draw_list().add_rect_filled((left, top), corner, 0xFF6B4225, 3)
        imgui.set_next_item_width(width)
        flags = imgui.SliderFlags.NO_INPUT
        has_moved, value = imgui.slider_float(f"##{label}{number}", value, low, high, digits, flags)
        if has_moved:
            moved = [*values[:number], round(value, 3), *values[number + 1 :]]
    key_hint(key)
    return moved


def choice[Choice](label: str, chosen: Choice, names: Mapping[Choice, str], key: str) -> Choice:
    imgui.set_next_item_width(_start_row(label))
    shown = [printable(name) for name in names.values()]
    _, index = imgui.combo(f"##{label}", list(names).index(chosen), shown)
    key_hint(key)
    return list(names)[index]


def buttons(labels: Mapping[str, str], chosen: str = "") -> str | None:
    """They fill a row. Returns the name of the one that was pressed."""
    widths = {name: imgui.calc_text_size(label)[0] for name, label in labels.items()}
    spare = (imgui.get_content_region_avail()[0] + _GAP - sum(widths.values())) / len(labels) - _GAP
    pressed = None
    for name, label in labels.items():
        colour = _THEME[imgui.Col.HEADER] if name == chosen else _CONTROL
        imgui.push_style_color(imgui.Col.BUTTON, colour)
        if imgui.button(label, (widths[name] + spare, 0)):
            pressed = name
        imgui.pop_style_color()
        imgui.same_line()
    imgui.new_line()
    return pressed


def swatch(colour: Array | None) -> None:
    """At the end of the last item."""
    if colour is not None:
        red, green, blue = colour[:3].tolist()
        imgui.same_line()
        flags = imgui.ColorEditFlags.NO_TOOLTIP | imgui.ColorEditFlags.NO_DRAG_DROP
        size = (22, imgui.get_text_line_height())
        imgui.color_button(f"##{imgui.get_cursor_pos_y()}", (red, green, blue, 1), flags, size)


def is_clicked_from(top_left: tuple[float, float], is_chosen: bool) -> bool:
    """Makes one button of all that was laid out since there."""
    box = top_left, (top_left[0] + imgui.get_window_width(), imgui.get_cursor_screen_pos()[1])
    is_hovered = imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(*box)
    if is_chosen or is_hovered:
        tint = 0x40FFA050 if is_chosen else 0x18FFFFFF
        imgui.get_window_draw_list().add_rect_filled(*box, tint, 3)
    return is_hovered and imgui.is_mouse_clicked(imgui.MouseButton.LEFT)


def wrapped(text: str, colour: tuple[float, float, float, float] = WHITE) -> None:
    imgui.push_text_wrap_pos(0)
    imgui.text_colored(colour, printable(text))
    imgui.pop_text_wrap_pos()


def key_hint(key: str) -> None:
    if key:
        right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail()[0]
        imgui.same_line(right - _KEY_POINTS + _GAP)
        imgui.text_disabled(key)


def _start_row(label: str) -> float:
    """Returns the width that is left. A long label gets a line of its own."""
    start = imgui.get_cursor_pos_x()
    shown = label.partition("##")[0]
    imgui.align_text_to_frame_padding()
    imgui.text(shown)
    if imgui.calc_text_size(shown)[0] < _LABEL_POINTS:
        imgui.same_line()
    imgui.set_cursor_pos_x(start + _LABEL_POINTS)
    return imgui.get_content_region_avail()[0] - _KEY_POINTS
