"""The panel's two views of a probed pixel: the sum, and the shaders line by line."""

from slimgui import imgui

from lighting.tools.errors import printable
from lighting.tools.lab import probe_text
from lighting.tools.ui import widgets
from lighting.tools.ui.controls import Controls

_CODE_SIZE = 11.5


def summary(controls: Controls) -> None:
    probe = controls.stage.probe
    if not probe:
        _invite("Click any pixel of the picture to see why it has its colour.")
        return
    imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (8, 2))
    arrows = {"normal": widgets.GREEN, "to light": widgets.YELLOW}
    swatches = {"predicted": probe.predicted, "drawn": probe.drawn}
    for label, value in probe_text.rows(probe):
        letter = {"normal": " N", "to light": " L"}.get(label, "")
        imgui.text_colored(arrows.get(label, widgets.GREY), f"{label + letter:10}")
        imgui.same_line()
        imgui.text(value.replace(" degrees", "°"))
        if label in swatches:
            widgets.swatch([channel / 255 for channel in swatches[label]])
    imgui.pop_style_var()
    imgui.spacing()
    widgets.wrapped(
        probe_text.conclusion(probe), widgets.RED if probe.verdict == "differs" else widgets.WHITE
    )
    if widgets.buttons("Dismiss the probe (D)") is not None:
        controls.dismiss_probe()


def source(controls: Controls) -> None:
    probe = controls.stage.probe
    if not (probe and probe.draw):
        _invite("Click a pixel of the object to see the value of each line of its shaders.")
        return
    widgets.wrapped("Click a line to paint its value on the object.", widgets.GREY)
    imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (6, 1))
    imgui.push_font(None, _CODE_SIZE)
    # The shader that does the lighting comes first.
    for suffix in ("vert", "frag")[:: 1 if probe.corners else -1]:
        title, lines = probe_text.listing(probe, suffix)
        imgui.spacing()
        imgui.separator_text(printable(title))
        in_main = next((line.number for line in lines if "(" in line.code and "{" in line.code), 0)
        for line in sorted(lines, key=lambda line: line.number < in_main):  # inputs last
            _line(controls, suffix, line)
    imgui.pop_font()
    imgui.pop_style_var()


def _line(controls: Controls, suffix: str, line: probe_text.Line) -> None:
    left, top = imgui.get_cursor_screen_pos()
    right = left + imgui.get_content_region_avail()[0]
    imgui.text_disabled(f"{line.number:3}")
    imgui.same_line()
    indent = imgui.get_cursor_pos_x() + 12
    widgets.wrapped(line.code.strip())
    for value in line.values:
        imgui.set_cursor_pos_x(indent)
        colour = (
            widgets.MAGENTA if value.is_nan else widgets.GREY if value.is_absent else widgets.CYAN
        )
        imgui.text_colored(colour, value.text)
        if value.colour is not None:
            widgets.swatch(value.colour.tolist())
    box = (left, top), (right, imgui.get_cursor_screen_pos()[1])
    is_painted = controls.settings.paint == (suffix, line.number)
    is_hovered = (
        bool(line.values) and imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(*box)
    )
    if is_painted or is_hovered:
        imgui.get_window_draw_list().add_rect_filled(
            *box, 0x40FFA050 if is_painted else 0x18FFFFFF, 3
        )
    if is_hovered and imgui.is_mouse_clicked(imgui.MouseButton.LEFT):
        controls.change(paint=None if is_painted else (suffix, line.number))
    imgui.dummy((0, 1))


def _invite(text: str) -> None:
    imgui.spacing()
    widgets.wrapped(text)
    imgui.spacing()
    widgets.wrapped("Drag to orbit. Scroll to zoom.", widgets.GREY)
