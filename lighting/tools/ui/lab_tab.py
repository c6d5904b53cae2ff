"""The panel's Lab tab: marks, shapes, and a control for the uniforms that are worth one."""

import re
from collections.abc import Sequence
from pathlib import Path

from lighting.tools.lab.settings import NORMAL_MATRICES, NORMALS
from lighting.tools.messages import lab as words
from lighting.tools.ui import widgets
from lighting.tools.ui.controls import MOVE, STRETCH, Controls
from lighting.tools.ui.keys import KEYS
from lighting.tools.vectors import Array


def lay_out(controls: Controls, rows: widgets.Rows) -> None:
    settings = controls.settings
    draws = [draw for pane in controls.stage.panes for draw in pane.frame.draws]
    uniforms = {name: value for draw in draws for name, value in draw.uniforms.items()}
    unset = {name for draw in draws for name in draw.unset}
    for name in sorted(unset):
        _uniform(controls, name, name, uniforms.pop(name))
    rows.switch("N", "normals" in settings.show)
    rows.switch("B", "light" in settings.show, words.SHOW_BULB if controls.scene.has_bulb else None)
    rows.switch("S", settings.split)
    if controls.stage.own_pane.has_normal_matrix():
        _choice(controls, "M", "normal_matrix", NORMAL_MATRICES)
    _choice(controls, "O", "shape", controls.shapes)
    _choice(controls, "F", "normals", (None, *NORMALS))
    rows.vector(STRETCH)
    rows.vector(MOVE)
    for name, value in uniforms.items():
        if value.shape in ((3,), (4,)) and "ambient" in name.lower():
            if moved := widgets.sliders(words.AMBIENT_LEVEL(), [float(value[:3].max())], 0, 1):
                controls.set_uniform(name, [moved[1], moved[1], moved[1], *value[3:]])
        elif value.shape in ((3,), (4,)) and re.search("light.*colou?r", name.lower()):
            _uniform(controls, name, f"{words.LIGHT_COLOUR()}##{name}", value)
    rows.buttons("V", "P")
    rows.buttons("C")
    widgets.wrapped(words.SHIFT_LOWERS(), widgets.GREY)


def _choice(controls: Controls, key: str, field: str, choices: Sequence[str | None]) -> None:
    names = {choice: Path(choice).name if choice else words.OWN_NORMALS() for choice in choices}
    chosen = getattr(controls.settings, field) or choices[0]
    if (picked := widgets.choice(KEYS[key](), chosen, names, key)) != chosen:
        controls.change(**{field: picked})


def _uniform(controls: Controls, name: str, label: str, value: Array) -> None:
    """A row of sliders or, for a matrix, a row for each column."""
    numbers = value.ravel("F").tolist()
    is_colour = value.shape in ((3,), (4,)) and re.search("(?i)colou?r|ambient|tint|albedo", name)
    low, high = (0, 1) if is_colour else _likely_range(name, value)
    digits = "%.2f" if value.dtype.kind == "f" else "%.0f"
    for start in range(0, value.size, len(value)):
        row = numbers[start : start + (len(value) if label == name else 3)]  # a light has no alpha
        title = f"##{name}{start}" if start else label
        if moved := widgets.sliders(title, row, min(low, *row), max(high, *row), digits=digits):
            numbers[start + moved[0]] = moved[1]
            controls.set_uniform(name, numbers)
    if is_colour:
        widgets.swatch(value)


def _likely_range(name: str, value: Array) -> tuple[float, float]:
    if value.size > 1:
        return -3, 3
    if re.search("shin|power|expo|gloss", name.lower()):
        return 0, 128
    return (0, 1) if value.dtype.kind == "f" else (0, 8)
