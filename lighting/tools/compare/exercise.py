"""The last word on a copy. An exercise must draw its lesson's picture; any other copy need not."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from lighting.host.scene import Scene
from lighting.tools.capture.names import NAMES
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.python.script import watching_script
from lighting.tools.capture.replay import Replay
from lighting.tools.capture.snapshot import Place, Snapshot
from lighting.tools.check.verdict import Cause, Verdict, numbers_text
from lighting.tools.compare.article import pair_by_pose
from lighting.tools.compare.comparison import Pair, has_run, worst_of
from lighting.tools.compare.explanation import explain, unintended
from lighting.tools.compare.steps import SHADER_STEPS, blank_of, first_missing
from lighting.tools.errors import shown_path
from lighting.tools.lab.scenes import scene_for
from lighting.tools.lab.settings import Settings
from lighting.tools.messages import exercises as say

_MARKER = re.compile(rf"^\ufeff?# Exercise: ({'|'.join(NAMES)})(\.|$)", re.MULTILINE)
# Only the inverse-transpose lights this rightly, and faces turned from the light show. The camera
# moves and not the light, because the article's light may be typed as a constant.
_STRETCHED = Settings("", stretch=(1.2, 0.8, 0.55), move=(0.1, -0.1, 0.05), orbit=(120, 20))


def final_verdict(
    path: Path, snapshot: Snapshot, verdict: Verdict, replay: Replay, seconds: float
) -> Verdict:
    """`path` is a copy's lesson.py, or a folder of shaders. `verdict` is the judge's of it."""
    if not (snapshot.lesson and has_run(snapshot)):
        return verdict
    if marker := _MARKER.search(_text_of(path)):
        return _mark(path, Lesson(marker[1]), snapshot, verdict, replay, seconds)
    if verdict.causes or snapshot.lesson not in NAMES:
        return verdict

    lesson = Lesson(snapshot.lesson)
    pairs = _pairs(snapshot, lesson, lesson.scene, replay)
    if worst_of(pairs).matches:
        return verdict
    causes = _wrong(snapshot, pairs, lesson.name, replay).causes
    notes = [say.UNLIKE_THE_ARTICLE(lesson=lesson.name, difference=one.text) for one in causes]
    return replace(verdict, notes=verdict.notes + notes)


def _mark(
    path: Path, lesson: Lesson, snapshot: Snapshot, verdict: Verdict, replay: Replay, seconds: float
) -> Verdict:
    pairs = _pairs(snapshot, lesson, lesson.scene, replay)
    if not worst_of(pairs).matches:
        unfinished = _unfinished(path, lesson.name, snapshot, verdict, worst_of(pairs))
        return unfinished or _wrong(snapshot, pairs, lesson.name, replay)
    if lesson.name == "point-stale":  # it has no normal matrix to test
        return _showing(worst_of(pairs), Verdict(summary=say.SHOWS_THE_MISTAKE()))
    if verdict.causes:
        return verdict

    scene = scene_for(lesson.scene, _STRETCHED)
    matrices = {"placement": scene.placement, "camera_matrix": scene.camera_matrix}
    values = {name: np.ravel(matrix.to_list()).tolist() for name, matrix in matrices.items()}
    with watching_script(path, seconds, scene_values=values) as wait:
        stretched = wait()
    if not has_run(stretched):
        reason = stretched.failure.text if stretched.failure else stretched.gave_up
        return replace(verdict, unchecked=[say.NOT_SEEN_STRETCHED(reason=reason)])
    pairs = _pairs(stretched, lesson, scene, replay)
    if worst_of(pairs).matches:
        return replace(verdict, unchecked=[], summary=say.DRAWS_THE_PICTURE(lesson=lesson.name))
    wrong = _wrong(stretched, pairs, lesson.name, replay)
    moment = say.STRETCHED_MOMENT(moment=wrong.moment)
    return replace(wrong, notes=[say.ONLY_WHEN_STRETCHED()], moment=moment)


def _pairs(snapshot: Snapshot, lesson: Lesson, scene: Scene, replay: Replay) -> list[Pair]:
    with closing(Runner(lesson, scene, 0)) as runner:
        return [pair_by_pose(frame, runner, [scene], replay) for frame in snapshot.frames]


def _unfinished(
    path: Path, lesson: str, snapshot: Snapshot, verdict: Verdict, pair: Pair
) -> Verdict | None:
    blank = blank_of(lesson)
    step = first_missing(blank, [frame.draws[-1] for frame in snapshot.frames if frame.draws])
    if not step:
        return None
    number, count = blank.steps.index(step) + 1, len(blank.steps)
    file = path.with_name(blank.shader) if number <= SHADER_STEPS else path
    place = _todo(file, number)
    where = f"{shown_path(file)}:{place.line}" if place else shown_path(file)
    note = say.NEXT_STEP(number=number, count=count, place=where, step=step.text)

    # The judge's causes say more, as when the step is there with a misspelt name.
    causes, kind = unintended(verdict.causes, lesson), "terms"
    if file == path:  # any other may only follow from a later step that is missing too
        causes = [cause for cause in causes if f"`{step.needs}`" in cause.text]
        kind = "attribute" if step.needs == "normal" else "uniform-unset"
    missing = Cause(kind, say.STEP_MISSING(number=number, count=count), say.TYPE_IT(), place)
    return _showing(pair, Verdict(causes or [missing], notes=[note]))


def _wrong(snapshot: Snapshot, pairs: list[Pair], lesson: str, replay: Replay) -> Verdict:
    causes, differences = explain(snapshot, pairs, lesson, replay)
    pair = worst_of(pairs)
    x, y = pair.difference.worst_pixel
    assert pair.theirs.pixels is not None and pair.trusted.pixels is not None
    drawn, expected = (numbers_text(one[y, x]) for one in (pair.theirs.pixels, pair.trusted.pixels))
    text = say.NOT_THE_PICTURE(lesson=lesson, x=x, y=y, drawn=drawn, expected=expected)
    causes = causes or differences or [Cause("unexplained", text, say.PROBE_IT())]
    return _showing(pair, Verdict(causes))


def _showing(pair: Pair, verdict: Verdict) -> Verdict:
    theirs, put_right = pair.theirs, None if pair.matches else pair.trusted.pixels
    return replace(verdict, theirs=theirs.pixels, put_right=put_right, moment=theirs.label)


def _todo(file: Path, number: int) -> Place | None:
    for line_number, line in enumerate(_text_of(file).split("\n"), 1):
        if f"TODO {number}:" in line:
            return Place(str(file), line_number, line)
    return None


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
