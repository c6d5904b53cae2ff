"""What `compare` finds: pairs of frames, and why they differ where they do."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lighting.tools.capture.replay import Replay
from lighting.tools.capture.snapshot import Frame, Snapshot
from lighting.tools.check.aim import aim_of
from lighting.tools.check.check import judge
from lighting.tools.check.verdict import Cause
from lighting.tools.compare import differences, pixels
from lighting.tools.compare.alignment import Row, align
from lighting.tools.gpu.framebuffer import over_white
from lighting.tools.lab.stage import Stage

STALE = ("normals-stale", "position-stale")  # what point-stale does on purpose


class Pair(NamedTuple):
    label: str
    theirs: Frame  # the one in doubt
    trusted: Frame
    difference: pixels.PixelDifference
    rows: list[Row]
    remark: str = ""

    @classmethod
    def of(cls, theirs: Frame, trusted: Frame, label: str, is_page: bool = False) -> "Pair":
        """Pictures are compared as they show, over a white page. WebGL's side is on the left."""
        assert theirs.pixels is not None and trusted.pixels is not None
        difference = pixels.measure(over_white(trusted.pixels), over_white(theirs.pixels))
        webgl, opengl = (theirs, trusted) if is_page else (trusted, theirs)
        has_calls = webgl.calls and not webgl.calls[0].gl_text
        return cls(
            label,
            theirs,
            trusted,
            difference,
            align(webgl.calls, opengl.calls) if has_calls else [],
        )


@dataclass
class Comparison:
    name: str  # the lesson's, with the canvas's number if a page has several
    source: str
    subject: str  # what to call the side that is in doubt
    pairs: list[Pair]
    setup_rows: list[Row] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)  # that are no mistakes in themselves
    unchecked: str = ""
    notes: list[str] = field(default_factory=list)
    edits: dict[str, list[str]] = field(default_factory=dict)  # a diff for each edited shader

    @property
    def failed(self) -> list[Pair]:
        return [pair for pair in self.pairs if not pair.difference.matches]

    @property
    def word(self) -> str:
        return (
            "DIFFERENT"
            if self.failed or self.causes
            else "UNCHECKED"
            if self.unchecked
            else "match"
        )

    @property
    def calls(self) -> str:
        marks = {row.mark for pair in self.pairs for row in pair.rows}
        return "differ" if "differs" in marks else "same" if marks else "-"

    @property
    def worst(self) -> Pair:
        return max(
            self.pairs,
            key=lambda pair: (not pair.difference.matches, int(pair.difference.each.sum())),
        )

    @property
    def seen(self) -> str:
        """Where the pictures differ most, and by how much."""
        difference = self.worst.difference
        x, y = difference.worst_pixel
        amount = f"by {difference.each[y, x]}/255 at pixel {x}, {y}"
        return f"{difference.share_off:.2%} of pixels differ, {amount} ({self.worst.label})"

    def explain(self, theirs: Snapshot, article: Snapshot, lesson: str, replay: Replay) -> None:
        """Find proved causes, and measure what else differs."""
        aim = aim_of(lesson)
        verdict, attempt = judge(theirs, replay, aim)
        self.causes = [
            one for one in verdict.causes if lesson != "point-stale" or one.kind not in STALE
        ]
        _, its_attempt = judge(replace(article, other_side=None), replay, aim)
        if attempt and its_attempt and not self.causes:
            self.differences = list(differences.in_the_picture(attempt, its_attempt))
            if lesson == "point-stale" and verdict.word == "right":
                self.differences.insert(0, "its normals turn with the cube, and this demo's do not")


def frame_of(stage: Stage, seconds: float, **changes: Any) -> Frame:
    """The stage's lesson with some settings changed, for this one frame."""
    settings = stage.settings
    stage.show(replace(settings, **changes))
    frame = stage.own_pane.runner.take(seconds)
    stage.show(settings)
    return frame
