"""Covers the object with the value of one line of its shaders."""

from pathlib import Path

from lighting.tools.capture.replay import ReplayError, variant
from lighting.tools.glsl.notes import Note
from lighting.tools.lab.line_values import where
from lighting.tools.lab.lit_draw import LitDraw
from lighting.tools.lab.pane import Pane
from lighting.tools.messages import lab as words


def note_at(pane: Pane, suffix: str, line: int) -> Note | None:
    if lit := pane.main:
        for note in variant(lit.draw).notes:
            its_suffix, _, its_line = where(lit.draw, note)
            if (its_suffix, its_line) == (suffix, line):
                return note
    return None


def paint(pane: Pane, chosen_in: Pane, suffix: str, line: int) -> str:
    """The line is one of `chosen_in`, whose shaders may be others. Returns a caption."""
    lit, source, chosen = pane.main, chosen_in.main, note_at(chosen_in, suffix, line)
    if not (lit and source and chosen and (note := _counterpart(chosen, source, lit))):
        return words.NOT_PAINTED()
    try:
        lit.replay.paint(lit.draw, note.slots[0], pane.canvas_to_draw_over())
    except ReplayError as error:
        return words.UNREADABLE(reason=error)
    _, file, line = where(lit.draw, note)
    return words.PAINTED(name=note.name, file=Path(file).name, line=line)


def _counterpart(note: Note, source: LitDraw, lit: LitDraw) -> Note | None:
    """The value of the same name. The normal and the way to the light may go by other names."""
    name = note.name
    if source.light and lit.light and name in source.light.names:
        name = lit.light.names[source.light.names.index(name)]
    namesakes = [one for one in variant(source.draw).notes if one.name == note.name]
    others = [one for one in variant(lit.draw).notes if one.name == name]
    return others[min(namesakes.index(note), len(others) - 1)] if others else None
