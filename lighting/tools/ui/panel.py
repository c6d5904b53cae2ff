"""The panel: the article's own controls first, and below them the probe, the shader or the lab."""

import re
from collections.abc import Mapping
from pathlib import Path

from slimgui import imgui

from lighting.tools.errors import printable, shown_path
from lighting.tools.lab.settings import NORMAL_MATRICES, NORMALS
from lighting.tools.messages import Message
from lighting.tools.messages import lab as words
from lighting.tools.ui import gui
from lighting.tools.ui.controls import KEYS, MOVE, STRETCH, Controls, Sliders
from lighting.tools.vectors import Array
lazy from lighting.tools.lab.probe import Probe
lazy from lighting.tools.lab.probe_text import Line, conclusions, listing, rows

_TITLES = words.DIRECTIONAL_TITLE, words.POINT_TITLE, words.STALE_TITLE, words.PER_FRAGMENT_TITLE
_TABS = {"Probe": words.PROBE_TAB, "Shader": words.SHADER_TAB, "Lab": words.LAB_TAB}
_STYLES = {"number": gui.CYAN, "nan": gui.MAGENTA, "absent": gui.GREY}
_CODE_POINTS, _LABEL_POINTS = 11.5, 90


class Panel:
    def __init__(self, controls: Controls) -> None:
        self.clicked: list[str] = []  # the keys whose switches and buttons were clicked
        self._controls = controls

    def lay_out(self) -> None:
        controls, probe = self._controls, self._controls.stage.probe
        self._heading()
        imgui.separator()
        self._articles_controls()
        if controls.notice:
            gui.wrapped(controls.notice, gui.YELLOW)
        imgui.spacing()
        tabs = {tab: label() for tab, label in _TABS.items()}
        controls.tab = gui.buttons(tabs, controls.tab) or controls.tab
        imgui.separator()
        imgui.begin_child(controls.tab, (0, max(imgui.get_content_region_avail()[1], 150)))
        if controls.tab == "Lab":
            self._lab()
        elif probe and controls.tab == "Probe":
            self._sum(probe)
        elif probe and probe.draw:
            self._shaders(probe)
        else:
            gui.wrapped(
                words.CLICK_A_PIXEL() if controls.tab == "Probe" else words.CLICK_THE_OBJECT()
            )
            gui.wrapped(words.MOUSE(), gui.GREY)
        imgui.end_child()

    def _heading(self) -> None:
        controls, title = self._controls, self._controls.scene.title
        names = {name: shown_path(name) for name in controls.lessons}
        picked = gui.choice(words.LESSON(), controls.settings.lesson, names, "Tab")
        if picked != controls.settings.lesson:
            controls.switch_lesson(picked)
        status = words.TURNING if controls.player.turning else words.PAUSED
        title = next((ours() for ours in _TITLES if ours == title), title)
        gui.wrapped(status(title=title, fps=controls.player.fps or "--"), gui.GREY)
        if controls.error:
            gui.wrapped(controls.error, gui.RED)
        for problem in controls.problems[:2]:
            gui.wrapped(problem, gui.YELLOW)

    def _articles_controls(self) -> None:
        controls = self._controls
        player, cycle = controls.player, controls.scene.cycle_seconds
        self._switch("Space", player.turning)
        now = [player.seconds % cycle]
        if moved := gui.sliders(words.TIME(), now, 0, cycle * 0.9999, "Right", "%.3f s"):
            player.set_turning(False)
            player.seconds, controls.changed = moved[0], True
        if controls.scene.has_bulb:
            self._switch("A", not controls.settings.no_ambient)
        self._vector(controls.light)
        self._buttons("R", "F11", "H", "Esc")

    def _sum(self, probe: Probe) -> None:
        arrows = {words.NORMAL(): gui.GREEN, words.TO_LIGHT(): gui.YELLOW}
        for label, value in rows(probe):
            imgui.text_colored(arrows.get(label, gui.GREY), label)
            imgui.same_line(_LABEL_POINTS)
            imgui.text(value.text)
            gui.swatch(value.swatch)
        for sentence in conclusions(probe):
            gui.wrapped(sentence, gui.RED if sentence == words.DIFFERS() else gui.WHITE)
        self._buttons("D")

    def _shaders(self, probe: Probe) -> None:
        gui.wrapped(words.CLICK_A_LINE(), gui.GREY)
        imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (6, 1))
        imgui.push_font(None, _CODE_POINTS)
        # The shader that does the lighting comes first, and in each its inputs come last.
        for suffix in ("vert", "frag") if probe.corners else ("frag", "vert"):
            title, lines = listing(probe, suffix)
            imgui.spacing()
            imgui.separator_text(printable(title))
            body = next((line.number for line in lines if "(" in line.code and "{" in line.code), 0)
            for line in sorted(lines, key=lambda line: line.number < body):
                self._line(suffix, line)
        imgui.pop_font()
        imgui.pop_style_var()

    def _line(self, suffix: str, line: Line) -> None:
        top_left = imgui.get_cursor_screen_pos()
        imgui.text_disabled(f"{line.number:3}")
        imgui.same_line()
        indent = imgui.get_cursor_pos_x() + 12
        gui.wrapped(line.code.strip())
        for value in line.values:
            imgui.set_cursor_pos_x(indent)
            imgui.text_colored(_STYLES[value.style], value.text)
            gui.swatch(value.swatch)
        is_painted = self._controls.settings.paint == (suffix, line.number)
        if line.values and gui.is_clicked_from(top_left, is_painted):
            self._controls.change(paint=None if is_painted else (suffix, line.number))
        imgui.dummy((0, 1))

    def _lab(self) -> None:
        controls, settings = self._controls, self._controls.settings
        draws = [draw for pane in controls.stage.panes for draw in pane.frame.draws]
        uniforms = {name: value for draw in draws for name, value in draw.uniforms.items()}
        for name in sorted({name for draw in draws for name in draw.unset}):
            self._uniform(name, name, uniforms.pop(name))
        self._switch("N", "normals" in settings.show)
        label = words.SHOW_BULB if controls.scene.has_bulb else None
        self._switch("B", "light" in settings.show, label)
        self._switch("S", settings.split)
        if controls.stage.own_pane.has_normal_matrix():
            self._choice("M", "normal_matrix", {kind: kind for kind in NORMAL_MATRICES})
        self._choice("O", "shape", {shape: Path(shape).name for shape in controls.shapes})
        self._choice("F", "normals", {one: one or words.OWN_NORMALS() for one in (None, *NORMALS)})
        self._vector(STRETCH)
        self._vector(MOVE)
        for name, value in uniforms.items():
            if value.shape in ((3,), (4,)) and "ambient" in name.lower():
                if level := gui.sliders(words.AMBIENT_LEVEL(), [float(value[:3].max())], 0, 1):
                    controls.set_uniform(name, [level[0], level[0], level[0], *value[3:]])
            elif value.shape in ((3,), (4,)) and re.search("light.*colou?r", name.lower()):
                self._uniform(name, words.LIGHT_COLOUR(), value)
        self._buttons("V", "P")
        self._buttons("C")
        gui.wrapped(words.SHIFT_LOWERS(), gui.GREY)

    def _uniform(self, name: str, label: str, value: Array) -> None:
        """A row of sliders or, for a matrix, a row for each column."""
        numbers = value.ravel("F").tolist()
        is_colour = value.size in (3, 4) and re.search("(?i)colou?r|ambient|tint|albedo", name)
        low, high = (0, 1) if is_colour else _likely_range(name, value)
        digits = "%.2f" if value.dtype.kind == "f" else "%.0f"
        for start in range(0, value.size, len(value)):
            end = start + (len(value) if label == name else 3)  # a light has no alpha
            row, title = numbers[start:end], f"##{name}{start}" if start else f"{label}##{name}"
            if moved := gui.sliders(title, row, min(low, *row), max(high, *row), digits=digits):
                numbers[start:end] = moved
                self._controls.set_uniform(name, numbers)
        gui.swatch(value if is_colour else None)

    def _switch(self, key: str, is_on: bool, label: Message | None = None) -> None:
        if imgui.checkbox((label or KEYS[key])(), is_on)[0]:
            self.clicked.append(key)
        gui.key_hint(key)

    def _buttons(self, *keys: str) -> None:
        if pressed := gui.buttons({key: f"{KEYS[key]()} ({key})" for key in keys}):
            self.clicked.append(pressed)

    def _vector(self, row: Sliders) -> None:
        vector = self._controls.vector(row)
        if moved := gui.sliders(row.label(), vector, row.low, row.high, row.keys):
            self._controls.slide(row, moved)

    def _choice(self, key: str, field: str, names: Mapping[str | None, str]) -> None:
        chosen = getattr(self._controls.settings, field) or next(iter(names))
        if (picked := gui.choice(KEYS[key](), chosen, names, key)) != chosen:
            self._controls.change(**{field: picked})


def _likely_range(name: str, value: Array) -> tuple[float, float]:
    if value.size > 1:
        return -3, 3
    if re.search("shin|power|expo|gloss", name.lower()):
        return 0, 128
    return (0, 1) if value.dtype.kind == "f" else (0, 8)
