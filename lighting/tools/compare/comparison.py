"""What `compare` finds: pairs of frames, why they differ where they do, and all that as text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from lighting.tools.capture.snapshot import Frame, Snapshot
from lighting.tools.check.verdict import Cause
from lighting.tools.compare import pixels
from lighting.tools.compare.alignment import Row, align
from lighting.tools.errors import shown_path
from lighting.tools.gpu.framebuffer import over_white
from lighting.tools.messages import comparing as say


class Pair(NamedTuple):
    theirs: Frame  # the one in doubt
    trusted: Frame
    difference: pixels.PixelDifference
    rows: list[Row]
    remark: str = ""

    @classmethod
    def of(cls, theirs: Frame, trusted: Frame) -> Pair:
        """Pictures are compared as they show, over a white page."""
        assert theirs.pixels is not None and trusted.pixels is not None
        difference = pixels.measure(over_white(trusted.pixels), over_white(theirs.pixels))
        rows = align(theirs.calls, trusted.calls) if theirs.calls and trusted.calls else []
        return cls(theirs, trusted, difference, rows)

    @property
    def matches(self) -> bool:
        return self.difference.matches


def has_run(snapshot: Snapshot) -> bool:
    has_drawn = any(frame.draws for frame in snapshot.frames)
    return has_drawn and not (snapshot.failure or snapshot.gave_up)


def is_still(frames: list[Frame]) -> bool:
    return len({frame.pixels.tobytes() for frame in frames if frame.pixels is not None}) == 1


def worst_of(pairs: list[Pair]) -> Pair:
    return max(pairs, key=lambda pair: (not pair.matches, float(pair.difference.each.mean())))


@dataclass
class Comparison:
    name: str  # the lesson's, with the canvas's number if a page has several
    source: str
    subject: Literal["port", "shaders", "script", "page"]  # the side that is in doubt
    pairs: list[Pair]  # none, if a page failed before it drew
    setup_rows: list[Row] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    differences: list[Cause] = field(default_factory=list)  # that are no mistakes in themselves
    unchecked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    edits: dict[str, list[str]] = field(default_factory=dict)  # a diff for each edited shader

    @property
    def failed(self) -> list[Pair]:
        return [pair for pair in self.pairs if not pair.matches]

    @property
    def worst(self) -> Pair:
        return worst_of(self.pairs)

    @property
    def rows(self) -> list[Row]:
        """All the calls that led to the worst frame."""
        return self.setup_rows + self.worst.rows

    @property
    def word(self) -> str:
        if self.failed or self.causes:
            return "DIFFERENT"
        return "UNCHECKED" if self.unchecked else "match"

    @property
    def calls_differ(self) -> bool:
        return any(row.mark != "same" for pair in self.pairs for row in pair.rows)

    @property
    def remarks(self) -> list[str]:
        sentences = list(self._findings()) if self.failed else []
        if self.calls_differ and not (self.failed or self.causes):
            sentences.append(say.OTHER_CALLS())
        if not self.causes:
            sentences += self.unchecked
        return sentences + [say.EDITED(file=file) for file in self.edits] + self.notes

    def _findings(self) -> Iterator[str]:
        found, label = self.worst.difference, self.worst.theirs.label
        x, y = found.worst_pixel
        yield say.SEEN(share=found.share_off, amount=found.each[y, x], x=x, y=y, label=label)
        yield from (say.MEASURED(text=one.text) for one in self.differences)
        places = [row.place for row in self.rows if row.mark == "cause" and row.place]
        lines = dict.fromkeys(f"{shown_path(place.file)}:{place.line}" for place in places)
        if lines and not self.causes:
            yield say.CAUSED_AT(lines=", ".join(lines))
        elif not (self.causes or self.differences):
            yield say.NO_REASON()


def overall_word(results: list[Comparison]) -> str:
    return min((result.word for result in results), key=("DIFFERENT", "UNCHECKED", "match").index)


def as_text(results: list[Comparison]) -> str:
    """A short table, and then each cause."""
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
    pairs = zip(cells, widths, strict=True)
    return "  ".join(cell + " " * (width - _width(cell)) for cell, width in pairs).rstrip()


def _width(text: str) -> int:
    """A terminal gives a Chinese character two columns."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
