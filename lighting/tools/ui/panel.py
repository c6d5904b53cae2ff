"""The panel: the article's own controls first, and below them the probe, the shader or the lab."""

from slimgui import imgui

from lighting.tools.errors import shown_path
from lighting.tools.messages import lab as words
from lighting.tools.ui import lab_tab, probe_tabs, widgets
from lighting.tools.ui.controls import Controls

_TITLES = words.DIRECTIONAL_TITLE, words.POINT_TITLE, words.STALE_TITLE, words.PER_FRAGMENT_TITLE
_TABS = {
    "Probe": (words.PROBE_TAB, probe_tabs.summary),
    "Shader": (words.SHADER_TAB, probe_tabs.source),
    "Lab": (words.LAB_TAB, lab_tab.lay_out),
}


def lay_out(controls: Controls) -> list[str]:
    """Returns the keys whose switches and buttons were clicked."""
    rows = widgets.Rows(controls)
    _heading(controls, rows)
    imgui.separator()
    _articles_controls(controls, rows)
    if controls.notice:
        widgets.wrapped(controls.notice, widgets.YELLOW)
    imgui.spacing()
    labels = [label() for label, _ in _TABS.values()]
    if (picked := widgets.buttons(labels, list(_TABS).index(controls.tab))) is not None:
        controls.tab = list(_TABS)[picked]
    imgui.separator()
    imgui.begin_child(controls.tab, (0, max(imgui.get_content_region_avail()[1], 150)))
    _, lay_out_tab = _TABS[controls.tab]
    lay_out_tab(controls, rows)
    imgui.end_child()
    return rows.clicked


def _heading(controls: Controls, rows: widgets.Rows) -> None:
    names = {name: shown_path(name) for name in controls.lessons}
    picked = widgets.choice(words.LESSON(), controls.settings.lesson, names, "Tab")
    if picked != controls.settings.lesson:
        controls.switch_lesson(picked)
    status = words.TURNING if controls.player.turning else words.PAUSED
    title = next((one() for one in _TITLES if one == controls.scene.title), controls.scene.title)
    widgets.wrapped(status(title=title, fps=controls.player.fps or "--"), widgets.GREY)
    if controls.error:
        widgets.wrapped(controls.error, widgets.RED)
    for problem in controls.problems[:2]:
        widgets.wrapped(problem, widgets.YELLOW)


def _articles_controls(controls: Controls, rows: widgets.Rows) -> None:
    player, cycle = controls.player, controls.scene.cycle_seconds
    rows.switch("Space", player.turning)
    now = [player.seconds % cycle]
    if moved := widgets.sliders(words.TIME(), now, 0, cycle * 0.9999, "Right", "%.3f s"):
        player.set_turning(False)
        player.seconds, controls.changed = moved[1], True
    if controls.scene.has_bulb:
        rows.switch("A", not controls.settings.no_ambient)
    rows.vector(controls.light)
    rows.buttons("R", "F11", "H", "Esc")
