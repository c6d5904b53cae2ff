"""What each key does."""

from collections.abc import Callable

from lighting.tools.lab.settings import Settings
from lighting.tools.messages import Message
from lighting.tools.messages import lab as words
from lighting.tools.ui.controls import MOVE, STRETCH, Controls
from lighting.tools.ui.screen import Screen

_FOR_SCREEN: dict[str, tuple[Message, Callable[[Screen], None]]] = {
    "F11": (words.FULL_SCREEN, Screen.toggle_full_screen),
    "H": (words.HIDE_PANEL, Screen.toggle_panel),
    "Esc": (words.QUIT, Screen.escape),
}
_FOR_CONTROLS: dict[str, tuple[Message, Callable[[Controls], None]]] = {
    "Space": (words.ROTATION, lambda controls: controls.player.toggle()),
    "A": (words.AMBIENT_LIGHT, Controls.toggle_ambient),
    "Right": (words.STEP, lambda controls: controls.player.step(1)),
    "Left": (words.STEP_BACK, lambda controls: controls.player.step(-1)),
    "R": (words.RESET, Controls.reset),
    "Tab": (words.LESSON, Controls.next_lesson),
    "L": (words.LAB_TAB, Controls.toggle_lab),
    "N": (words.SHOW_NORMALS, lambda controls: controls.toggle_overlay("normals")),
    "B": (words.SHOW_LIGHT, lambda controls: controls.toggle_overlay("light")),
    "S": (words.SPLIT, Controls.toggle_split),
    "M": (words.MATRIX, Controls.next_normal_matrix),
    "F": (words.NORMALS, Controls.next_normals),
    "O": (words.SHAPE, Controls.next_shape),
    "V": (words.ARTICLE_VIEW, lambda controls: controls.change_view(orbit=Settings.orbit, zoom=1)),
    "D": (words.DISMISS, lambda controls: controls.change(probe=None, paint=None)),
    "P": (words.SAVE_PICTURE, Controls.save_picture),
    "C": (words.PRINT_COMMAND, Controls.print_command),
}
KEYS = {name: label for name, (label, _) in (_FOR_CONTROLS | _FOR_SCREEN).items()}


def press(
    controls: Controls, screen: Screen, name: str, shift: bool = False, repeat: bool = False
) -> None:
    if name in _FOR_SCREEN and not repeat:
        _FOR_SCREEN[name][1](screen)
    if name in _FOR_CONTROLS and (name in ("Right", "Left") or not repeat):
        _FOR_CONTROLS[name][1](controls)
    for sliders in controls.light, STRETCH, MOVE:
        if name in sliders.keys.split():
            controls.nudge(sliders, sliders.keys.split().index(name), -1 if shift else 1)
    controls.changed = True


def as_text(controls: Controls) -> str:
    """The list for a window that has no panel."""
    labels = KEYS | {sliders.keys: sliders.label for sliders in (controls.light, STRETCH, MOVE)}
    rows = [f"{name:7}{label()}" for name, label in labels.items()]
    return "\n".join([*rows, words.SHIFT_LOWERS()])
