"""The panel's few kinds of row, so that all line up."""

from collections.abc import Mapping, Sequence

from slimgui import imgui

from lighting.tools.errors import printable
from lighting.tools.messages import Message
from lighting.tools.ui.controls import Choice, Controls, Sliders
from lighting.tools.ui.keys import KEYS
from lighting.tools.vectors import Array, as_bytes

Rgba = tuple[float, float, float, float]
RED, GREEN, YELLOW = (1, 0.5, 0.45, 1), (0.3, 0.9, 0.5, 1), (1, 0.82, 0.25, 1)
WHITE, GREY, CYAN, MAGENTA = (1, 1, 1, 1), (0.6, 0.63, 0.68, 1), (0.45, 0.8, 1, 1), (1, 0.3, 1, 1)
_LABEL_POINTS, _KEY_POINTS, _GAP = 74, 46, 6


class Rows:
    """Rows that do what a key does."""

    def __init__(self, controls: Controls) -> None:
        self.clicked: list[str] = []
        self._controls = controls

    def switch(self, key: str, on: bool, label: Message | None = None) -> None:
        if imgui.checkbox((label or KEYS[key])(), on)[0]:
            self.clicked.append(key)
        _key_hint(key)

    def buttons(self, *keys: str) -> None:
        if (pressed := buttons([f"{KEYS[key]()} ({key})" for key in keys])) is not None:
            self.clicked.append(keys[pressed])

    def vector(self, row: Sliders) -> None:
        if moved := sliders(row.label(), self._controls.vector(row), row.low, row.high, row.keys):
            self._controls.slide(row, moved[0], round(moved[1], 2))


def sliders(
    label: str, values: list[float], low: float, high: float, key: str = "", digits: str = "%.2f"
) -> tuple[int, float] | None:
    """A row with one for each value. Returns which has moved, and where to."""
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
            moved = number, round(value, 3)
    _key_hint(key)
    return moved


def choice(label: str, chosen: Choice, names: Mapping[Choice, str], key: str) -> Choice:
    imgui.set_next_item_width(_start_row(label))
    shown = [printable(name) for name in names.values()]
    _, index = imgui.combo(f"##{label}", list(names).index(chosen), shown)
    _key_hint(key)
    return list(names)[index]


def buttons(labels: Sequence[str], chosen: int | None = None) -> int | None:
    """They fill a row. Returns which was pressed."""
    widths = [imgui.calc_text_size(label)[0] for label in labels]
    spare = (imgui.get_content_region_avail()[0] + _GAP - sum(widths)) / len(labels) - _GAP
    pressed = None
    for number, label in enumerate(labels):
        if number:
            imgui.same_line()
        colour = imgui.Col.HEADER if number == chosen else imgui.Col.BUTTON
        imgui.push_style_color(imgui.Col.BUTTON, imgui.get_style().colors[colour])
        if imgui.button(label, (widths[number] + spare, 0)):
            pressed = number
        imgui.pop_style_color()
    return pressed


def swatch(colour: Array) -> None:
    """At the end of the last item."""
    imgui.same_line()
    left, top = imgui.get_cursor_screen_pos()
    height = imgui.get_text_line_height()
    box = (left, top + 1), (left + 22, top + height - 1)
    red, green, blue = as_bytes(colour[:3]).tolist()
    imgui.get_window_draw_list().add_rect_filled(
        *box, 0xFF << 24 | blue << 16 | green << 8 | red, 2
    )
    imgui.get_window_draw_list().add_rect(*box, 0x60FFFFFF, 2)
    imgui.dummy((22, height))


def wrapped(text: str, colour: Rgba = WHITE) -> None:
    imgui.push_text_wrap_pos(0)
    imgui.text_colored(colour, printable(text))
    imgui.pop_text_wrap_pos()


def _key_hint(key: str) -> None:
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
