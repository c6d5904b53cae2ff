"""The panel's two views of a probed pixel: the sum, and the shaders line by line."""

from typing import TYPE_CHECKING

from slimgui import imgui

from lighting.tools.messages import lab as words
from lighting.tools.ui import widgets
from lighting.tools.ui.controls import Controls

if TYPE_CHECKING:  # it comes with the first probe
    from lighting.tools.lab.probe_text import Line, Value

_CODE_SIZE = 11.5
_LABEL_POINTS = 90
_STYLES = {"number": widgets.CYAN, "nan": widgets.MAGENTA, "absent": widgets.GREY}


def summary(controls: Controls, rows: widgets.Rows) -> None:
    if not (probe := controls.stage.probe):
        _invite(words.CLICK_A_PIXEL())
        return
    from lighting.tools.lab import probe_text

    imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (8, 2))
    arrows = {words.NORMAL(): widgets.GREEN, words.TO_LIGHT(): widgets.YELLOW}
    for label, value in probe_text.rows(probe):
        imgui.text_colored(arrows.get(label, widgets.GREY), label)
        imgui.same_line(_LABEL_POINTS)
        _value(value, widgets.WHITE)
    imgui.pop_style_var()
    imgui.spacing()
    for sentence in probe_text.conclusions(probe):
        widgets.wrapped(sentence, widgets.RED if sentence == words.DIFFERS() else widgets.WHITE)
    rows.buttons("D")


def source(controls: Controls, _: widgets.Rows) -> None:
    probe = controls.stage.probe
    if not (probe and probe.draw):
        _invite(words.CLICK_THE_OBJECT())
        return
    from lighting.tools.lab import probe_text

    widgets.wrapped(words.CLICK_A_LINE(), widgets.GREY)
    imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (6, 1))
    imgui.push_font(None, _CODE_SIZE)
    # The shader that does the lighting comes first, and in each its inputs come last.
    for suffix in ("vert", "frag") if probe.corners else ("frag", "vert"):
        title, lines = probe_text.listing(probe.draw, probe.values, suffix)
        imgui.spacing()
        imgui.separator_text(title)
        body = next((line.number for line in lines if "(" in line.code and "{" in line.code), 0)
        for line in sorted(lines, key=lambda line: line.number < body):
            _line(controls, suffix, line)
    imgui.pop_font()
    imgui.pop_style_var()


def _line(controls: Controls, suffix: str, line: "Line") -> None:
    left, top = imgui.get_cursor_screen_pos()
    right = left + imgui.get_content_region_avail()[0]
    imgui.text_disabled(f"{line.number:3}")
    imgui.same_line()
    indent = imgui.get_cursor_pos_x() + 12
    widgets.wrapped(line.code.strip())
    for value in line.values:
        imgui.set_cursor_pos_x(indent)
        _value(value, _STYLES[value.style])
    box = (left, top), (right, imgui.get_cursor_screen_pos()[1])
    is_painted = controls.settings.paint == (suffix, line.number)
    is_hovered = line.values and imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(*box)
    if is_painted or is_hovered:
        tint = 0x40FFA050 if is_painted else 0x18FFFFFF
        imgui.get_window_draw_list().add_rect_filled(*box, tint, 3)
    if is_hovered and imgui.is_mouse_clicked(imgui.MouseButton.LEFT):
        controls.change(paint=None if is_painted else (suffix, line.number))
    imgui.dummy((0, 1))


def _value(value: "Value", colour: widgets.Rgba) -> None:
    imgui.text_colored(colour, value.text)
    if value.swatch is not None:
        widgets.swatch(value.swatch)


def _invite(text: str) -> None:
    imgui.spacing()
    widgets.wrapped(text)
    imgui.spacing()
    widgets.wrapped(words.MOUSE(), widgets.GREY)
