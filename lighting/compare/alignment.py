"""The two call lists side by side, and the differences that are there on purpose."""

from difflib import SequenceMatcher
from typing import NamedTuple

from lighting.compare.calls import Call, same
from lighting.compare.trace import Traced

EXPECTED = {
    "canvas": "The canvas clears depth before each frame. A browser does that unseen, and the "
    "first article relies on it.",
    "core profile": "Desktop GL needs a vertex array object and a #version line. The canvas and "
    "the shader loader add them.",
    "link check": "The link is checked before the program is used, because desktop GL raises an "
    "error where WebGL only warns.",
    "one buffer": "The point pages upload the same vertices into three buffers. One is enough.",
    "by time": "The point pages wait for a switch and then turn by frame count. The port turns by "
    "time from the start, so its first picture comes from an ordinary frame.",
}
_ONLY_IN_SETUP = {
    "useProgram": "link check",
    "getProgramParameter": "link check",
    "createBuffer": "one buffer",
    "bindBuffer": "one buffer",
    "bufferData": "one buffer",
    "uniformMatrix4fv": "by time",
}


class Row(NamedTuple):
    original: Call | None
    port: Traced | None
    mark: str  # "same", "differs", or a key of EXPECTED


def align(original: list[Call], port: list[Traced], is_setup: bool = False) -> list[Row]:
    keys = [_key(traced.call) if traced.origin else None for traced in port]
    matcher = SequenceMatcher(None, list(map(_key, original)), keys, autojunk=False)
    rows = []
    for tag, start, end, port_start, port_end in matcher.get_opcodes():
        left, right = original[start:end], port[port_start:port_end]
        if tag == "equal":
            rows += [
                Row(call, traced, "same" if same(call, traced.call) else "differs")
                for call, traced in zip(left, right, strict=True)
            ]
            continue
        reasons = _ONLY_IN_SETUP if is_setup else {}
        rows += [Row(call, None, reasons.get(call[0], "differs")) for call in left]
        rows += [
            Row(None, traced, reasons.get(traced.call[0], "differs") if traced.origin else "canvas")
            for traced in right
        ]
    return rows


def _key(call: Call) -> tuple[str, ...]:
    """A call without its numbers, so that one with wrong numbers still lines up."""
    return tuple(part for part in call if isinstance(part, str))
