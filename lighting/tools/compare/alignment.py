"""The two call lists side by side, and the differences that are there on purpose."""

from difflib import SequenceMatcher
from typing import NamedTuple

from lighting.tools.capture.calls import Call, Traced, same

EXPECTED = {
    "link check": "The link is checked before the program is used, because desktop GL raises an "
    "error where WebGL only warns.",
    "one buffer": "The point pages upload the same vertices into three buffers. One is enough.",
    "by time": "The point pages wait for a switch and then turn by frame count. The port turns by "
    "time from the start, so its first frame sends the same matrices once more.",
}


class Row(NamedTuple):
    original: Call | None
    port: Traced | None
    mark: str  # "same", "differs", or a key of EXPECTED


def align(original: list[Traced], port: list[Traced]) -> list[Row]:
    calls = [traced.call for traced in original]
    matcher = SequenceMatcher(
        None, list(map(_key, calls)), [_key(one.call) for one in port], autojunk=False
    )
    rows = []
    for tag, start, end, port_start, port_end in matcher.get_opcodes():
        left, right = calls[start:end], port[port_start:port_end]
        if tag == "equal":
            pairs = zip(left, right, strict=True)
            rows += [
                Row(call, one, "same" if same(call, one.call) else "differs") for call, one in pairs
            ]
        else:
            rows += [Row(call, None, "differs") for call in left] + [
                Row(None, one, "differs") for one in right
            ]
    return rows


def align_set_up(recorded: list[Traced], port: list[Traced]) -> list[Row]:
    """A call with no partner is meant only if the other side makes the very same call elsewhere."""
    rows, calls = align(recorded, port), [traced.call for traced in recorded]
    ours = [traced.call for traced in port]
    for number, (call, traced, mark) in enumerate(rows):
        lone = call or (traced.call if traced else [])
        if mark != "differs" or (call and traced):
            continue
        has_twin = any(same(lone, other) for other in (ours if call else calls))
        if lone[0] in ("useProgram", "getProgramParameter") and has_twin:
            mark = "link check"
        elif call and (
            (lone[0] in ("createBuffer", "bufferData") and has_twin)
            or lone[2:] in (["buffer3"], ["buffer4"])
        ):
            mark = "one buffer"
        elif traced and lone[0] == "uniformMatrix4fv" and has_twin:
            mark = "by time"
        rows[number] = Row(call, traced, mark)
    return rows


def _key(call: Call) -> tuple[str, ...]:
    """A call without its numbers, so that one with wrong numbers still lines up."""
    return tuple(part for part in call if isinstance(part, str))
