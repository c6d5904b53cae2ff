"""The panel's few kinds of row, so that all line up."""

from collections.abc import Sequence

from slimgui import imgui

from lighting.tools.errors import printable

Rgba = tuple[float, float, float, float]
RED, GREEN, YELLOW = (1, 0.5, 0.45, 1), (0.3, 0.9, 0.5, 1), (1, 0.82, 0.25, 1)
WHITE, GREY, CYAN, MAGENTA = (1, 1, 1, 1), (0.6, 0.63, 0.68, 1), (0.45, 0.8, 1, 1), (1, 0.3, 1, 1)
_LABEL_POINTS, _KEY_POINTS, _GAP = 74, 46, 6


def switch(label: str, on: bool, key: str) -> bool:
    clicked = imgui.checkbox(label, on)[0]
    key_hint(key)
    return clicked


def sliders(
    label: str,
    values: Sequence[float],
    low: float,
    high: float,
    key: str = "",
    digits: str = "%.2f",
) -> tuple[int, float] | None:
    """A row with one for each value. Returns which has moved, and where to."""
    width, moved = (_start_row(label) + _GAP) / len(values) - _GAP, None
    for number, value in enumerate(values):
        if number:
            imgui.same_line()
        (left, top), share = (
            imgui.get_cursor_screen_pos(),
            min(max((value - low) / (high - low), 0), 1),
        )
        corner = (left + width * share, top + imgui.get_frame_height())
        imgui.get_window_draw_list().add_rect_filled((left, top), corner, 0xFF6B4225, 3)
        imgui.set_next_item_width(width)
        name, flags = f"##{label}{number}", imgui.SliderFlags.NO_INPUT
        changed, value = imgui.slider_float(name, value, low, high, digits, flags)
        moved = (number, round(value, 3)) if changed else moved
    key_hint(key)
    return moved


def choice(label: str, chosen: int, names: Sequence[str], key: str) -> int | None:
    imgui.set_next_item_width(_start_row(label))
    picked, index = imgui.combo(f"##{label}", chosen, [printable(name) for name in names])
    key_hint(key)
    return index if picked else None


def buttons(*labels: str) -> int | None:
    width, pressed = (imgui.get_content_region_avail()[0] + _GAP) / len(labels) - _GAP, None
    for number, label in enumerate(labels):
        if number:
            imgui.same_line()
        pressed = number if imgui.button(label, (width, 0)) else pressed
    return pressed


def swatch(colour: Sequence[float]) -> None:
    """At the end of the last item."""
    imgui.same_line()
    (left, top), height = imgui.get_cursor_screen_pos(), imgui.get_text_line_height()
    red, green, blue = (round(255 * min(max(channel, 0), 1)) for channel in colour[:3])
    box, drawing = ((left, top + 1), (left + 22, top + height - 1)), imgui.get_window_draw_list()
    drawing.add_rect_filled(*box, 0xFF000000 | blue << 16 | green << 8 | red, 2)
    drawing.add_rect(*box, 0x60FFFFFF, 2)
    imgui.dummy((22, height))


def wrapped(text: str, colour: Rgba = WHITE) -> None:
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
    start, words = imgui.get_cursor_pos_x(), label.partition("##")[0]
    imgui.align_text_to_frame_padding()
    imgui.text(words)
    if imgui.calc_text_size(words)[0] < _LABEL_POINTS:
        imgui.same_line()
    imgui.set_cursor_pos_x(start + _LABEL_POINTS)
    return imgui.get_content_region_avail()[0] - _KEY_POINTS
