"""The panel: the article's own controls first, and below them the probe, the shader or the lab."""

import re
from collections.abc import Sequence
from pathlib import Path

from slimgui import imgui

from lighting.tools.errors import shown_path
from lighting.tools.lab.pane import UNSET
from lighting.tools.lab.settings import NORMAL_MATRICES, NORMALS
from lighting.tools.ui import probe_tabs, widgets
from lighting.tools.ui.controls import MOVE, STRETCH, TABS, Controls, Sliders
from lighting.tools.ui.keys import KEYS, press
from lighting.tools.vectors import Array

_COLOUR = re.compile("colou?r|ambient|tint|albedo", re.IGNORECASE)
_EXPONENT = re.compile("shin|power|expo|gloss", re.IGNORECASE)


def lay_out(controls: Controls) -> None:
    player, scene = controls.player, controls.scene
    titles = [shown_path(name) for name in controls.lessons]
    picked = widgets.choice(
        "Lesson", controls.lessons.index(controls.settings.lesson), titles, "Tab"
    )
    if picked is not None:
        controls.switch_lesson(controls.lessons[picked])
    status = f"{player.fps or '--'} FPS" if player.turning else "paused"
    widgets.wrapped(f"{scene.title}, {status}", widgets.GREY)
    if controls.error:
        widgets.wrapped(controls.error, widgets.RED)
    for problem in [one for one in controls.problems if not one.startswith(UNSET)][:3]:
        widgets.wrapped(problem, widgets.YELLOW)
    if unset := controls.uniforms(unset=True).keys() - dict(controls.settings.uniforms).keys():
        widgets.wrapped(f"Nothing sets {', '.join(sorted(unset))}: see the lab.", widgets.YELLOW)
    imgui.separator()

    _switch(controls, "Rotation", player.turning, "Space")
    cycle = scene.cycle_seconds
    if moved := widgets.sliders(
        "Time", [player.seconds % cycle], 0, cycle * 0.9999, "Right", "%.3f s"
    ):
        controls.scrub(moved[1])
    if scene.has_bulb:
        _switch(controls, "Ambient light", not controls.settings.no_ambient, "A")
    _sliders(controls, controls.light)
    _buttons(controls, "R", "F11", "Esc")
    if controls.notice:
        widgets.wrapped(controls.notice, widgets.YELLOW)
    imgui.spacing()

    width = (imgui.get_content_region_avail()[0] + 6) / len(TABS) - 6
    for tab in TABS:
        imgui.push_style_color(imgui.Col.BUTTON, imgui.get_style().colors[
            imgui.Col.TAB_SELECTED if tab == controls.tab else imgui.Col.TAB
        ])  # fmt: skip
        if imgui.button(tab + " (L)" * (tab == "Lab"), (width, 0)):
            controls.tab = tab
        imgui.pop_style_color()
        imgui.same_line()
    imgui.new_line()
    imgui.separator()
    imgui.begin_child(controls.tab, (0, max(imgui.get_content_region_avail()[1], 150)))
    {"Probe": probe_tabs.summary, "Shader": probe_tabs.source, "Lab": _lab}[controls.tab](controls)
    imgui.end_child()


def _lab(controls: Controls) -> None:
    settings, has_bulb = controls.settings, controls.scene.has_bulb
    for name, value in controls.uniforms(unset=True).items():
        _uniform(controls, name, name, value)
    _switch(controls, "Show normals", "normals" in settings.show, "N")
    light = "Show the bulb, to drag it" if has_bulb else "Show the light"
    _switch(controls, light, "light" in settings.show, "B")
    _switch(controls, "Mistake beside fix", settings.split, "S")
    if controls.stage.own_pane.has_normal_matrix():
        _choice(controls, "Matrix", "normal_matrix", NORMAL_MATRICES, "M")
    _choice(controls, "Shape", "shape", controls.shapes, "O")
    _choice(controls, "Normals", "normals", (None, *NORMALS), "F")
    _sliders(controls, STRETCH)
    _sliders(controls, MOVE)
    for name, value in controls.uniforms(unset=False).items():
        if value.shape in ((3,), (4,)) and re.search("ambient", name, re.IGNORECASE):
            if moved := widgets.sliders("Ambient", [float(value[:3].max())], 0, 1):
                controls.set_uniform(name, [*[moved[1]] * 3, *value[3:]])
        elif value.shape in ((3,), (4,)) and re.search("light.*colou?r", name, re.IGNORECASE):
            _uniform(controls, name, f"Colour##{name}", value)
    _buttons(controls, "V", "P")
    _buttons(controls, "C")
    widgets.wrapped("Hold Shift with a slider's key to go down.", widgets.GREY)


def _uniform(controls: Controls, name: str, label: str, value: Array) -> None:
    numbers = value.ravel("F").tolist()
    is_colour = value.shape in ((3,), (4,)) and _COLOUR.search(name)
    is_whole = value.dtype.kind != "f"
    high = (
        128
        if _EXPONENT.search(name)
        else 8
        if is_whole
        else 1
        if is_colour or value.size == 1
        else 3
    )
    low = -high if value.size > 1 and not is_colour else 0
    shown = 3 if is_colour and label != name else len(value)
    for start in range(0, value.size, len(value)):  # a matrix gets a row for each column
        row, title = numbers[start : start + shown], f"##{name}{start}" if start else label
        digits = "%.0f" if is_whole else "%.2f"
        if moved := widgets.sliders(title, row, min(low, *row), max(high, *row), digits=digits):
            numbers[start + moved[0]] = moved[1]
            controls.set_uniform(name, numbers)
    if is_colour:
        widgets.swatch(numbers)


def _switch(controls: Controls, label: str, on: bool, key: str) -> None:
    if widgets.switch(label, on, key):
        press(controls, key)


def _buttons(controls: Controls, *keys: str) -> None:
    pressed = widgets.buttons(*(f"{KEYS[key].help.capitalize()} ({key})" for key in keys))
    if pressed is not None:
        press(controls, keys[pressed])


def _sliders(controls: Controls, row: Sliders) -> None:
    if moved := widgets.sliders(
        row.label, controls.vector(row), row.low, row.high, " ".join(row.keys)
    ):
        controls.slide(row, moved[0], round(moved[1], 2))


def _choice(
    controls: Controls, label: str, field: str, choices: Sequence[str | None], key: str
) -> None:
    names = [Path(choice or "the shape's own").name for choice in choices]
    picked = widgets.choice(
        label, choices.index(getattr(controls.settings, field) or choices[0]), names, key
    )
    if picked is not None:
        controls.change(**{field: choices[picked]})
