"""What `check` answers, and how a cause is written out: as rustc writes an error."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lighting.tools.capture.snapshot import Place
from lighting.tools.errors import shown_path
from lighting.tools.gpu.framebuffer import Pixels
from lighting.tools.messages import mistakes
from lighting.tools.messages.mistakes import Mistake

_MOST_CALLERS = 4
_OUR_REPAIR = re.compile(r"lighting_\w+\((\w+)\)")  # in code that a later cause quotes


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def numbers_text(numbers: Iterable[float]) -> str:
    return f"({', '.join(f'{round(float(number), 3) + 0.0:g}' for number in numbers)})"


class Cause(NamedTuple):
    kind: str
    text: str  # what was seen, with the learner's own name for it in backticks
    help: str  # one next step
    place: Place | None = None
    witness: str = ""  # a pixel that shows it

    def as_text(self) -> str:
        lines, margin = [_wrapped(f"{mistakes.ERROR()}[{self.kind}]: {self.text}", 2)], " "
        if place := self.place:
            margin, code = " " * len(str(place.line)), place.text.strip()[:160]
            lines += [
                f"{margin}--> {shown_path(place.file)}:{place.line}",
                f"{margin} |",
                f"{place.line} | {code}",
                f"{margin} | {self._underline(code)}".rstrip(),
            ]
            for caller in place.callers[:_MOST_CALLERS]:
                where = f"{shown_path(caller.file)}:{caller.line}"
                lines.append(f"{margin} = {mistakes.CALLED_FROM(where=where)}")
        if self.witness:
            lines.append(
                _wrapped(f"{margin} = {mistakes.SEEN(text=self.witness)}", len(margin) + 9)
            )
        lines.append(_wrapped(f"{margin} = {mistakes.HELP(text=self.help)}", len(margin) + 9))
        return "\n".join(lines)

    def _underline(self, code: str) -> str:
        for name in re.findall("`([^`]+)`", self.text):
            if found := re.search(rf"(?<!\w){re.escape(name)}(?!\w)", code):
                columns = sum(
                    1 + (unicodedata.east_asian_width(c) in "WF") for c in code[: found.start()]
                )
                return " " * columns + "^" * len(name)
        return ""


def cause_of(mistake: Mistake, place: Place | None, **facts: object) -> Cause:
    text, help = (_OUR_REPAIR.sub(r"\1", one(**facts)) for one in (mistake.text, mistake.help))
    return Cause(mistake.kind, text, help, place)


def _wrapped(text: str, indent: int) -> str:
    return textwrap.fill(
        text, 100, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False
    )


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
        if len(self.causes) > 1:
            return mistakes.CAUSES(count=len(self.causes))
        if self.causes:
            return mistakes.ONE_CAUSE()
        return self.unchecked[0] if self.unchecked else self.summary

    @property
    def remarks(self) -> list[str]:
        """All that the headline leaves unsaid."""
        unchecked = self.unchecked if self.causes else self.unchecked[1:]
        return [*(mistakes.NOT_CHECKED(why=why) for why in unchecked), *self.notes]

    def as_json(self) -> dict[str, Any]:
        causes = [
            {
                "kind": cause.kind,
                "text": f"{cause.text}. Next: {cause.help}.",
                "file": cause.place and shown_path(cause.place.file),
                "line": cause.place and cause.place.line,
                "witness": cause.witness,
            }
            for cause in self.causes
        ]
        notes = [mistakes.NOT_CHECKED(why=why) for why in self.unchecked] + self.notes
        return {"verdict": self.word, "causes": causes, "notes": notes}

    def as_text(self) -> str:
        notes = "\n".join(_wrapped(mistakes.NOTE(text=remark), 6) for remark in self.remarks)
        last = f"{mistakes.WORDS[self.word]()}: {self.headline}"
        return "\n\n".join(filter(None, [*(cause.as_text() for cause in self.causes), notes, last]))
