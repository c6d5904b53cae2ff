"""The two call lists side by side, and the differences that are there on purpose."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from lighting.tools.capture.calls import Call, Traced, same
from lighting.tools.capture.snapshot import Place


@dataclass
class Row:
    theirs: Traced | None  # the side that is in doubt
    trusted: Traced | None
    mark: str  # "same", "differs", "cause" once that is proved, or a key of messages' ON_PURPOSE
    place: Place | None  # of theirs

    @property
    def call(self) -> Call:
        """Either side's."""
        traced = self.theirs or self.trusted
        assert traced
        return traced.call


def align(theirs: list[Traced], trusted: list[Traced]) -> list[Row]:
    rows: list[Row] = []
    matcher = SequenceMatcher(None, _keys(trusted), _keys(theirs), autojunk=False)
    for tag, start, end, their_start, their_end in matcher.get_opcodes():
        own, others = theirs[their_start:their_end], trusted[start:end]
        if tag == "equal":
            rows += map(_row, own, others, strict=True)
        else:
            rows += [_row(None, other) for other in others] + [_row(one, None) for one in own]
    return rows


def align_set_up(port: list[Traced], recorded: list[Traced]) -> list[Row]:
    """A call with no partner is meant only if the other side makes the very same call elsewhere."""
    rows = align(port, recorded)
    for row in rows:
        if row.theirs and row.trusted:
            continue
        function = row.call[0]
        has_twin = any(same(row.call, other.call) for other in (port if row.trusted else recorded))
        uploads_again = function in ("createBuffer", "bufferData") and has_twin
        if function in ("useProgram", "getProgramParameter") and has_twin:
            row.mark = "link check"
        elif row.trusted and (uploads_again or row.call[2:] in (["buffer3"], ["buffer4"])):
            row.mark = "one buffer"
        elif row.theirs and function == "uniformMatrix4fv" and has_twin:
            row.mark = "by time"
    return rows


def _row(theirs: Traced | None, trusted: Traced | None) -> Row:
    mark = "same" if theirs and trusted and same(theirs.call, trusted.call) else "differs"
    return Row(theirs, trusted, mark, Place(*theirs.origin) if theirs and theirs.origin else None)


def _keys(calls: list[Traced]) -> list[tuple[str, ...]]:
    """Calls without their numbers, so that one with wrong numbers still lines up."""
    return [tuple(part for part in traced.call if isinstance(part, str)) for traced in calls]
