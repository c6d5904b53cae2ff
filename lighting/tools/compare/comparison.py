"""What `compare` finds: pairs of frames, and why they differ where they do."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lighting.tools.capture.snapshot import Frame
from lighting.tools.check.verdict import Cause
from lighting.tools.compare import pixels
from lighting.tools.compare.alignment import Row, align
from lighting.tools.errors import shown_path
from lighting.tools.gpu.framebuffer import over_white
from lighting.tools.messages import comparing as say


class Pair(NamedTuple):
    label: str
    theirs: Frame  # the one in doubt
    trusted: Frame
    difference: pixels.PixelDifference
    rows: list[Row]
    remark: str = ""

    @classmethod
    def of(cls, theirs: Frame, trusted: Frame, label: str, is_page: bool = False) -> "Pair":
        """Pictures are compared as they show, over a white page."""
        assert theirs.pixels is not None and trusted.pixels is not None
        difference = pixels.measure(over_white(trusted.pixels), over_white(theirs.pixels))
        rows = align(theirs.calls, trusted.calls, is_page) if theirs.calls and trusted.calls else []
        return cls(label, theirs, trusted, difference, rows)

    @property
    def matches(self) -> bool:
        return self.difference.matches

    @property
    def seen(self) -> str:
        """Where the pictures differ most, and by how much."""
        x, y = self.difference.worst_pixel
        amount = self.difference.each[y, x]
        return say.SEEN(share=self.difference.share_off, amount=amount, x=x, y=y, label=self.label)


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
    differences: list[str] = field(default_factory=list)  # that are no mistakes in themselves
    unchecked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    edits: dict[str, list[str]] = field(default_factory=dict)  # a diff for each edited shader

    @property
    def is_page(self) -> bool:
        return self.subject == "page"

    @property
    def failed(self) -> list[Pair]:
        return [pair for pair in self.pairs if not pair.matches]

    @property
    def worst(self) -> Pair | None:
        return worst_of(self.pairs) if self.pairs else None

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
        sentences = []
        if self.failed:
            worst = worst_of(self.pairs)
            places = [row.place for row in self.setup_rows + worst.rows if row.mark == "cause"]
            lines = dict.fromkeys(f"{shown_path(one.file)}:{one.line}" for one in places if one)
            sentences += [worst.seen, *self.differences]
            if lines and not self.causes:
                sentences.append(say.CAUSED_AT(lines=", ".join(lines)))
            elif not (self.causes or self.differences):
                sentences.append(say.NO_REASON())
        elif self.calls_differ and not self.causes:
            sentences.append(say.OTHER_CALLS())
        if not self.causes:
            sentences += self.unchecked
        return sentences + [say.EDITED(file=file) for file in self.edits] + self.notes


def overall_word(results: list[Comparison]) -> str:
    return min((result.word for result in results), key=("DIFFERENT", "UNCHECKED", "match").index)
