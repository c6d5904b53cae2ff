"""One verdict for all that a path holds: a page's canvases, or a folder's shaders."""

import re
from dataclasses import replace
from pathlib import Path

from lighting.tools.capture.replay import Replay
from lighting.tools.capture.snapshot import Snapshot
from lighting.tools.check.aim import aim_of
from lighting.tools.check.check import judge
from lighting.tools.check.verdict import Verdict
from lighting.tools.errors import shown_path

# One that `copy --blank` left, with no code typed under it yet.
_STEP = re.compile(r"(?:#|//) TODO: (.*)\n(?=[ \t]*(?:\n|(?:#|//) TODO))")


def judge_all(snapshots: dict[str, Snapshot], replay: Replay) -> Verdict:
    verdicts = {name: judge(one, replay, aim_of(one.lesson))[0] for name, one in snapshots.items()}
    worst = min(verdicts.values(), key=lambda one: ("wrong", "unchecked", "right").index(one.word))
    if len(verdicts) > 1:
        worst = replace(
            worst,
            causes=[
                c._replace(text=f"{name}: {c.text}")
                for name, one in verdicts.items()
                for c in one.causes
            ],
            unchecked=[f"{name}: {why}" for name, one in verdicts.items() for why in one.unchecked],
            notes=[f"{name} is {one.word}." for name, one in verdicts.items()]
            + list(dict.fromkeys(note for one in verdicts.values() for note in one.notes)),
            summary=f"all {len(verdicts)} are lit as their geometry says",
        )
    if worst.word != "right":
        files = {file for one in snapshots.values() if one.lesson for file in one.files}
        worst.notes += _steps_left(sorted(map(Path, files), key=lambda path: path.suffix == ".py"))[
            :1
        ]
    return worst


def _steps_left(paths: list[Path]) -> list[str]:
    steps = []
    for path in filter(Path.is_file, paths):
        text = path.read_text(encoding="utf-8", errors="replace")
        for step in _STEP.finditer(text):
            line = text.count("\n", 0, step.start()) + 1
            steps.append(f"Still to type, at {shown_path(path)}:{line}: {step[1]}")
    return steps
