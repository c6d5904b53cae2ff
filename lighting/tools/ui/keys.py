"""What each key does."""

from collections.abc import Callable
from typing import NamedTuple

from lighting.tools.ui.controls import MOVE, STRETCH, Controls


class Key(NamedTuple):
    help: str
    act: Callable[[Controls], None]
    repeats: bool = False


KEYS = {
    "Space": Key("rotation", Controls.toggle_rotation),
    "A": Key("ambient light", Controls.toggle_ambient),
    "Right": Key("step", lambda controls: controls.player.step(1), repeats=True),
    "Left": Key("step back", lambda controls: controls.player.step(-1), repeats=True),
    "R": Key("reset", Controls.reset),
    "Tab": Key("next lesson", Controls.next_lesson),
    "F11": Key("full", Controls.toggle_full_screen),
    "Esc": Key("quit", Controls.quit),
    "L": Key("open or close the lab", Controls.toggle_lab),
    "N": Key("show normals", lambda controls: controls.toggle_overlay("normals")),
    "B": Key("show the light", lambda controls: controls.toggle_overlay("light")),
    "S": Key("mistake beside fix", Controls.toggle_split),
    "M": Key("next normal matrix", Controls.next_normal_matrix),
    "F": Key("next kind of normals", Controls.next_normals),
    "O": Key("next shape", Controls.next_shape),
    "V": Key("article's view", Controls.article_camera),
    "D": Key("dismiss the probe", Controls.dismiss_probe),
    "P": Key("save picture", Controls.save_picture),
    "C": Key("print the command for this picture", Controls.print_command),
}


def press(controls: Controls, name: str, shift: bool = False, repeat: bool = False) -> None:
    key = KEYS.get(name)
    if key and (key.repeats or not repeat):
        key.act(controls)
    for sliders in controls.light, STRETCH, MOVE:
        if name in list(sliders.keys):
            controls.nudge(sliders, sliders.keys.index(name), -1 if shift else 1)
    controls.changed = True


def as_text(controls: Controls) -> str:
    """The list for a window that has no panel."""
    rows = [(name, key.help) for name, key in KEYS.items()] + [
        (" ".join(sliders.keys), f"raise {sliders.label.lower()} x, y, z; with Shift, lower")
        for sliders in (controls.light, STRETCH, MOVE)
    ]
    return "\n".join(f"{name:7}{text}" for name, text in rows)
