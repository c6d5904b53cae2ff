"""A comparison's outcome as a short table, and then each cause."""

from unicodedata import east_asian_width

from lighting.tools.compare.comparison import Comparison
from lighting.tools.messages import comparing as say


def as_text(results: list[Comparison]) -> str:
    table = [[heading() for heading in say.HEADINGS], *map(_row, results)]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    paragraphs = ["\n".join(_line(row, widths) for row in table)]
    if any(result.pairs for result in results):
        paragraphs.append(say.LEGEND())
    for result in results:
        if result.remarks:
            paragraphs.append("\n".join(f"{result.name}: {remark}" for remark in result.remarks))
        paragraphs += [cause.as_text() for cause in result.causes]
    return "\n\n".join(paragraphs)


def _row(result: Comparison) -> list[str]:
    frames = calls = state = off_edges = pixels_off = "-"
    if pairs := result.pairs:
        frames = f"{len(pairs) - len(result.failed)}/{len(pairs)}"
        off_edges = f"{max(pair.difference.worst_off_edges for pair in pairs)}/255"
        pixels_off = f"{max(pair.difference.share_off for pair in pairs):.3%}"
        if any(pair.rows for pair in pairs):
            calls = say.CELLS["differ" if result.calls_differ else "same"]()
        if result.causes or result.differences:
            state = say.CELLS["differs"]()
        elif not result.failed:
            state = say.CELLS["same"]()
    return [result.name, frames, calls, state, off_edges, pixels_off, say.CELLS[result.word]()]


def _line(cells: list[str], widths: list[int]) -> str:
    padded = (
        cell + " " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True)
    )
    return "  ".join(padded).rstrip()


def _width(text: str) -> int:
    """A terminal gives a Chinese character two columns."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
