"""What `check` answers, and how a cause is written out: as rustc writes an error."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lighting.tools.capture.snapshot import Place
from lighting.tools.errors import shown_path
from lighting.tools.gpu.framebuffer import Pixels
from lighting.tools.vectors import Array

_DIRECTIONAL, _POINT = "docs/directional.md#", "docs/point.md#"
_CALLS = "docs/webgl-to-python.md"
# The more basic first, each with its section of the guide: for a direction, and for a bulb.
KINDS = {
    "does-not-run": (_CALLS, _CALLS),
    "call-refused": (_CALLS, _CALLS),
    "nothing-drawn": (_CALLS, _CALLS),
    "attribute": (f"{_DIRECTIONAL}7-stride-and-offset",) * 2,
    "indices": (f"{_DIRECTIONAL}6-the-vertex-data", f"{_POINT}2-turning-the-cube"),
    "uniform-unset": (f"{_DIRECTIONAL}8-the-lights-direction", f"{_POINT}1-a-point-light"),
    "depth": (f"{_POINT}2-turning-the-cube",) * 2,
    "matrix-transposed": (_CALLS, _CALLS),
    "matrix-order": (f"{_DIRECTIONAL}4-the-vertex-shader", f"{_POINT}5-the-vertex-shader"),
    "angle-units": (_CALLS, _CALLS),
    "normals-data": (f"{_DIRECTIONAL}2-normals",) * 2,
    "normals-stale": (f"{_DIRECTIONAL}9-the-normal-matrix", f"{_POINT}4-the-inverse-transpose"),
    "normal-matrix": (f"{_DIRECTIONAL}9-the-normal-matrix", f"{_POINT}4-the-inverse-transpose"),
    "position-stale": (f"{_POINT}5-the-vertex-shader",) * 2,
    "light-reversed": (f"{_DIRECTIONAL}5-the-fragment-shader", f"{_POINT}5-the-vertex-shader"),
    "not-unit": (f"{_DIRECTIONAL}3-brightness-is-a-cosine",) * 2,
    "clamp": (f"{_DIRECTIONAL}5-the-fragment-shader",) * 2,
    "terms": (f"{_DIRECTIONAL}5-the-fragment-shader", f"{_POINT}5-the-vertex-shader"),
    "alpha": (f"{_DIRECTIONAL}5-the-fragment-shader", f"{_POINT}5-the-vertex-shader"),
    "unexplained": (f"{_DIRECTIONAL}3-brightness-is-a-cosine",) * 2,
}


def listed(names: Sequence[str]) -> str:
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, (", ".join(quoted[:-1]), *quoted[-1:])))


def numbers_text(numbers: Array) -> str:
    return f"({', '.join(f'{round(number, 3) + 0.0:g}' for number in numbers.tolist())})"


class Cause(NamedTuple):
    kind: str
    text: str  # what was seen, with the learner's own name for it in backticks
    help: str  # one next step
    place: Place | None = None
    guide: str = ""

    def as_text(self) -> str:
        def wrapped(start: str, text: str, indent: int) -> str:
            return textwrap.fill(
                start + text,
                100,
                subsequent_indent=" " * indent,
                break_long_words=False,
                break_on_hyphens=False,
            )

        lines, margin = [wrapped(f"error[{self.kind}]: ", self.text, 2)], " "
        if self.place:
            file, number, code, _ = self.place
            margin, code = " " * len(str(number)), code.strip()[:160]
            lines += [
                f"{margin}--> {shown_path(file)}:{number}",
                f"{margin} |",
                f"{number} | {code}",
            ]
            lines.append(f"{margin} | {self._underline(code)}".rstrip())
        lines.append(wrapped(f"{margin} = help: ", self.help, len(margin) + 9))
        return "\n".join([*lines, f"{margin} = guide: {self.guide}"])

    def _underline(self, code: str) -> str:
        for name in re.findall("`([^`]+)`", self.text):
            if found := re.search(rf"(?<!\w){re.escape(name)}(?!\w)", code):
                columns = sum(
                    1 + (unicodedata.east_asian_width(c) in "WF") for c in code[: found.start()]
                )
                return " " * columns + "^" * len(name)
        return ""


@dataclass
class Verdict:
    causes: list[Cause] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)  # what could not be seen
    notes: list[str] = field(default_factory=list)
    summary: str = ""  # of a right one
    theirs: Pixels | None = None
    put_right: Pixels | None = None
    moment: str = ""  # of those two pictures

    @property
    def word(self) -> str:
        return "wrong" if self.causes else "unchecked" if self.unchecked else "right"

    @property
    def headline(self) -> str:
        if self.causes:
            return f"{len(self.causes)} cause{'s' * (len(self.causes) > 1)} found"
        return self.unchecked[0] if self.unchecked else self.summary

    @property
    def remarks(self) -> list[str]:
        return [*(f"Not checked: {why}." for why in self.unchecked[not self.causes :]), *self.notes]

    def as_json(self) -> dict[str, Any]:
        causes = [
            {
                "kind": cause.kind,
                "text": f"{cause.text}. Next: {cause.help}. See {cause.guide}",
                "file": cause.place and shown_path(cause.place.file),
                "line": cause.place and cause.place.line,
            }
            for cause in self.causes
        ]
        notes = [f"Not checked: {why}." for why in self.unchecked] + self.notes
        return {"verdict": self.word, "causes": causes, "notes": notes}

    def as_text(self) -> str:
        notes = "\n".join(f"note: {remark}" for remark in self.remarks)
        parts = [
            *(cause.as_text() for cause in self.causes),
            notes,
            f"{self.word}: {self.headline}",
        ]
        return "\n\n".join(filter(None, parts))
