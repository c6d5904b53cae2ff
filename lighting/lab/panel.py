"""The panel's contents: the article's own controls first, and the lab folded below them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from slimgui import imgui

from lighting.errors import printable
from lighting.lab.controls import MOVE, STRETCH, Controls, Sliders
from lighting.lab.keys import KEYS, press
from lighting.lab.settings import NORMAL_MATRICES, NORMALS

if TYPE_CHECKING:
    from lighting.lab.probe import Probe

_RED, _GREEN, _YELLOW = (1, 0.5, 0.45, 1), (0.3, 0.9, 0.5, 1), (1, 0.82, 0.25, 1)
_KEY_COLUMN = 50  # from the right


def contents(controls: Controls) -> tuple[object, ...]:
    """All that the panel shows. While this stays the same, so does the panel."""
    player = controls.player
    clock = player.fps if player.turning else (player.seconds,)
    notes = (controls.shader_error, controls.notice, controls.lab_open)
    return controls.settings, controls.stage.probe, clock, notes


def lay_out(controls: Controls) -> None:
    player = controls.player
    imgui.text(controls.lesson.title)
    imgui.text_disabled(
        f"{player.fps or '--'} FPS" if player.turning else f"Paused at {player.seconds:.3f} s"
    )
    if controls.shader_error:
        _wrapped(controls.shader_error, _RED)
    imgui.separator()

    _switch(controls, "Rotation", player.turning, "Space")
    if controls.lesson.has_bulb:
        _switch(controls, "Ambient light", not controls.settings.no_ambient, "A")
    _sliders(controls, controls.light)
    imgui.text_disabled("A key raises; with Shift, lowers.")
    _buttons(controls, "Left", "Right")
    _buttons(controls, "R", "Esc")
    if controls.notice:
        _wrapped(controls.notice, _YELLOW)

    if controls.stage.probe:
        _probe(controls, controls.stage.probe)
    imgui.spacing()
    imgui.set_next_item_open(controls.lab_open)
    controls.lab_open = imgui.collapsing_header("Lab")[0]
    _key_hint("L")
    if controls.lab_open:
        _lab(controls)


def _lab(controls: Controls) -> None:
    settings = controls.settings
    imgui.text_disabled("Click a pixel to probe it.\nDrag to orbit. Scroll to zoom.")
    _switch(controls, "Show normals", "normals" in settings.show, "N")
    _switch(controls, "Show the light", "light" in settings.show, "B")
    _switch(controls, "Mistake beside fix", settings.split, "S")
    if controls.lesson.has_normal_matrix or settings.split:
        _choice(controls, "Matrix", "normal_matrix", NORMAL_MATRICES, "M")
    _choice(controls, "Shape", "shape", controls.shapes, "O")
    _choice(controls, "Normals", "normals", (None, *NORMALS), "F")
    _sliders(controls, STRETCH)
    _sliders(controls, MOVE)
    _buttons(controls, "V")
    _buttons(controls, "P", "C")


def _probe(controls: Controls, probe: "Probe") -> None:
    from lighting.lab import probe_text

    imgui.separator_text("Probe")
    imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (8, 2))
    arrows = {"normal": _GREEN, "to light": _YELLOW}
    swatches = {"predicted": probe.predicted, "drawn": probe.drawn}
    for label, value in probe_text.rows(probe):
        imgui.text_colored(arrows.get(label, (0.62, 0.65, 0.7, 1)), f"{label:10}")
        imgui.same_line()
        imgui.text(value.replace(" degrees", "°"))
        if label in swatches:
            red, green, blue = (channel / 255 for channel in swatches[label])
            imgui.same_line()
            imgui.color_button(
                label, (red, green, blue, 1), imgui.ColorEditFlags.NO_TOOLTIP, (28, 13)
            )
    imgui.pop_style_var()
    imgui.spacing()
    _wrapped(probe_text.conclusion(probe), _RED if probe.verdict == "differs" else (1, 1, 1, 1))
    _buttons(controls, "D")


def _switch(controls: Controls, label: str, on: bool, key: str) -> None:
    if imgui.checkbox(label, on)[0]:
        press(controls, key)
    _key_hint(key)


def _buttons(controls: Controls, *keys: str) -> None:
    """One row of buttons."""
    width = (imgui.get_content_region_avail()[0] + 8) / len(keys) - 8
    for number, key in enumerate(keys):
        if number:
            imgui.same_line()
        if imgui.button(f"{KEYS[key].help.capitalize()} ({key})", (width, 0)):
            press(controls, key)


def _sliders(controls: Controls, sliders: Sliders) -> None:
    for axis, value in enumerate(controls.vector(sliders)):
        label = f"{sliders.label} {'xyz'[axis]}"
        _row_label(label)
        moved, value = imgui.slider_float(
            f"##{label}", value, sliders.low, sliders.high, "%.2f", imgui.SliderFlags.NO_INPUT
        )
        if moved:
            controls.slide(sliders, axis, value)
        _key_hint(sliders.keys[axis])


def _choice(
    controls: Controls, label: str, field: str, choices: Sequence[str | None], key: str
) -> None:
    chosen = getattr(controls.settings, field) or choices[0]
    _row_label(label)
    names = [printable(Path(choice or "the shape's own").name) for choice in choices]
    picked, index = imgui.combo(f"##{label}", choices.index(chosen), names)
    if picked:
        controls.change(**{field: choices[index]})
    _key_hint(key)


def _row_label(label: str) -> None:
    imgui.align_text_to_frame_padding()
    imgui.text(label)
    imgui.same_line(96)
    imgui.set_next_item_width(-_KEY_COLUMN)


def _key_hint(key: str) -> None:
    right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail()[0]
    imgui.same_line(right - _KEY_COLUMN + 8)
    imgui.text_disabled(key)


def _wrapped(text: str, colour: tuple[float, float, float, float]) -> None:
    imgui.push_text_wrap_pos(0)
    imgui.text_colored(colour, printable(text))
    imgui.pop_text_wrap_pos()
