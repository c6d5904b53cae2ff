"""The two call lists side by side, and the differences that are there on purpose."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from lighting.tools.capture.calls import Call, Traced, same
from lighting.tools.capture.snapshot import Place


@dataclass
class Row:
    original: Traced | None  # WebGL's side
    port: Traced | None  # OpenGL's side
    mark: str  # "same", "differs", "cause" once that is proved, or a key of messages' ON_PURPOSE
    place: Place | None = None  # of the side that is in doubt

    @property
    def call(self) -> Call:
        """Either side's."""
        traced = self.original or self.port
        assert traced
        return traced.call


def align(theirs: list[Traced], trusted: list[Traced], is_page: bool = False) -> list[Row]:
    def row(their: Traced | None, other: Traced | None) -> Row:
        mark = "same" if their and other and same(their.call, other.call) else "differs"
        place = Place(*their.origin) if their and their.origin else None
        return Row(their, other, mark, place) if is_page else Row(other, their, mark, place)

    rows = []
    matcher = SequenceMatcher(None, _keys(trusted), _keys(theirs), autojunk=False)
    for tag, start, end, their_start, their_end in matcher.get_opcodes():
        own, others = theirs[their_start:their_end], trusted[start:end]
        if tag == "equal":
            rows += [row(their, other) for their, other in zip(own, others, strict=True)]
        else:
            rows += [row(None, other) for other in others] + [row(their, None) for their in own]
    return rows


def align_set_up(port: list[Traced], recorded: list[Traced]) -> list[Row]:
    """A call with no partner is meant only if the other side makes the very same call elsewhere."""
    rows = align(port, recorded)
    for row in rows:
        if row.original and row.port:
            continue
        function = row.call[0]
        has_twin = any(same(row.call, other.call) for other in (port if row.original else recorded))
        uploads_again = function in ("createBuffer", "bufferData") and has_twin
        if function in ("useProgram", "getProgramParameter") and has_twin:
            row.mark = "link check"
        elif row.original and (uploads_again or row.call[2:] in (["buffer3"], ["buffer4"])):
            row.mark = "one buffer"
        elif row.port and function == "uniformMatrix4fv" and has_twin:
            row.mark = "by time"
    return rows


def _keys(calls: list[Traced]) -> list[tuple[str, ...]]:
    """Calls without their numbers, so that one with wrong numbers still lines up."""
    return [tuple(part for part in traced.call if isinstance(part, str)) for traced in calls]
