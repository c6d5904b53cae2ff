"""Takes a submission to its verdict. The program starts first, and the judge loads meanwhile."""

import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lighting.tools.capture.python.script import watching_script
from lighting.tools.cli import reports
from lighting.tools.cli.submission import Submission
from lighting.tools.errors import LightingError, describe
from lighting.tools.messages import commands as messages
from lighting.tools.watch import Watch
lazy from lighting.tools.capture.browser.chromium import Browser
lazy from lighting.tools.capture.browser.page import canvases_of
lazy from lighting.tools.capture.browser.visit import Visit
lazy from lighting.tools.capture.python.shader_folder import snapshots_of
lazy from lighting.tools.capture.replay import Replay
lazy from lighting.tools.capture.snapshot import Snapshot
lazy from lighting.tools.check.judge import judge
lazy from lighting.tools.check.verdict import Verdict
lazy from lighting.tools.compare.exercise import final_verdict
lazy from lighting.tools.gpu.offscreen import offscreen_context


class Checker(ExitStack):
    """It keeps its browser and its GL context from one submission to the next."""

    def __init__(self, arguments: Namespace) -> None:
        super().__init__()
        self._arguments = arguments
        self.seconds: float = arguments.timeout or reports.DEFAULT_SECONDS
        self.watch = Watch([])  # on the files that the last submission read
        self._replay: Replay | None = None

    @cached_property
    def browser(self) -> Browser:
        return self.enter_context(closing(reports.open_browser()))

    def new_visit(self, page: str, classmates: Sequence[Path] = ()) -> Visit:
        clicks = self._arguments.click
        return Visit(page, self.seconds, clicks, moves_sliders=True, classmates=classmates)

    def check(self, submission: Submission, visit: Visit | None = None) -> Verdict:
        """`visit` is given for a page that another process has opened."""
        started_ns, target = time.time_ns(), Path(submission.target)
        self.watch = Watch(self.watch.paths or [target])  # in case it gives no snapshot
        try:
            snapshots = self._capture(submission, visit)
            read = [Path(file) for one in snapshots.values() for file in one.files]
            self.watch = Watch(read, started_ns)
            return _merged({name: self._judge(target, one) for name, one in snapshots.items()})
        except Exception as error:
            if self._arguments.debug or isinstance(error, LightingError | OSError):
                raise
            return unchecked(error)

    def _capture(self, submission: Submission, visit: Visit | None) -> dict[str, Snapshot]:
        """Each snapshot is under its name, if there are several."""
        path, arguments = Path(submission.target), self._arguments
        if submission.kind == "script":
            with watching_script(path, self.seconds, arguments.python, arguments.args) as wait:
                self._load_judge()
                return {"": wait()}
        if submission.kind == "shaders":
            self._load_judge()
            return snapshots_of(path)
        if not visit:
            browser, visit = self.browser, self.new_visit(submission.target)
            visiting = browser.start(visit.run)
            self._load_judge()
            visiting.result()
        numbered = enumerate(canvases_of(visit), 1)
        return {messages.CANVAS(number=number): one.snapshot for number, one in numbered}

    def _load_judge(self) -> Replay:
        if not self._replay:
            import lighting.tools.report.report  # noqa: F401 (now, while the program runs)

            self.enter_context(offscreen_context())
            self._replay = self.enter_context(closing(Replay()))
        return self._replay

    def _judge(self, path: Path, snapshot: Snapshot) -> Verdict:
        replay = self._load_judge()
        verdict = judge(snapshot, replay)
        if snapshot.lesson:
            return final_verdict(path, snapshot, verdict, replay, self.seconds)
        return verdict


def _merged(verdicts: dict[str, Verdict]) -> Verdict:
    """One for a page's canvases, or a folder's shaders. Its pictures are those of the worst."""
    worst = min(verdicts.values(), key=lambda one: ("wrong", "unchecked", "right").index(one.word))
    if len(verdicts) == 1:
        return worst
    summary = messages.ALL_RIGHT(count=len(verdicts))
    merged = replace(worst, causes=[], unchecked=[], notes=[], summary=summary)
    for name, one in verdicts.items():
        for cause in one.causes:
            merged.causes.append(cause._replace(text=messages.OF_PART(name=name, text=cause.text)))
        merged.unchecked += [messages.OF_PART(name=name, text=why) for why in one.unchecked]
        merged.notes.append(messages.PART_IS(name=name, verdict=one.word))
    merged.notes += dict.fromkeys(note for one in verdicts.values() for note in one.notes)
    return merged


def unchecked(error: Exception) -> Verdict:
    if isinstance(error, LightingError | OSError):
        return Verdict(unchecked=[describe(error)])
    return Verdict(unchecked=[messages.OUR_ERROR(error=repr(error)[:200])])
