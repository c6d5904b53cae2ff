"""Covers the object with the value of one line of its shaders."""

from pathlib import Path

from lighting.tools.capture.replay import ReplayError, variant
from lighting.tools.glsl.notes import Note
from lighting.tools.lab.line_values import where
from lighting.tools.lab.pane import Pane
from lighting.tools.messages import lab as words


def note_at(pane: Pane, suffix: str, line: int) -> Note | None:
    if draw := pane.main_draw:
        for note in variant(draw).notes:
            its_suffix, _, its_line = where(draw, note)
            if (its_suffix, its_line) == (suffix, line):
                return note
    return None


def paint(pane: Pane, chosen_in: Pane, suffix: str, line: int) -> str:
    """The line is one of `chosen_in`, whose shaders may be others. Returns a caption."""
    chosen = note_at(chosen_in, suffix, line)
    note = chosen and _counterpart(chosen, chosen_in, pane)
    if not (note and pane.main_draw):
        return words.NOT_PAINTED()
    try:
        pane.replay.paint(pane.main_draw, note.slots[0], pane.canvas_to_draw_over())
    except ReplayError as error:
        return words.UNREADABLE(reason=error)
    _, file, line = where(pane.main_draw, note)
    return words.PAINTED(name=note.name, file=Path(file).name, line=line)


def _counterpart(note: Note, source: Pane, pane: Pane) -> Note | None:
    """The value of the same name. The normal and the way to the light may go by other names."""
    if not (source.main and pane.main):
        return None
    renamed = dict(zip(source.main.roles.names, pane.main.roles.names, strict=False))
    namesakes = [one for one in variant(source.main.draw).notes if one.name == note.name]
    name = renamed.get(note.name, note.name)
    others = [one for one in variant(pane.main.draw).notes if one.name == name]
    return others[min(namesakes.index(note), len(others) - 1)] if others else None
