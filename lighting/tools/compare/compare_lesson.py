"""Holds a lesson against the recordings of its original and, if it is edited, against our own."""

from contextlib import closing
from dataclasses import replace
from difflib import unified_diff
from pathlib import Path
from typing import Any

import numpy as np

from lighting.gl.shader_file import read_shader
from lighting.host.scene import Scene
from lighting.tools.capture.names import FOLDER, NAMES
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.replay import Replay
from lighting.tools.capture.snapshot import Frame, Place
from lighting.tools.check.judge import judge
from lighting.tools.compare import recordings
from lighting.tools.compare.alignment import align_set_up
from lighting.tools.compare.article import Article
from lighting.tools.compare.comparison import Comparison, Pair, worst_of
from lighting.tools.compare.explanation import explain, mark_causes, unintended
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.lab.scenes import scene_for
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from lighting.tools.messages import Message
from lighting.tools.messages import comparing as say

# No recorded frame shows a face turned from the bulb.
_OTHER_VIEWS: dict[Message, dict[str, Any]] = {
    say.FROM_BEHIND: {"orbit": (180, 0)},
    say.FROM_BELOW: {"orbit": (60, -70)},
    say.LIGHT_MOVED: {"light": (-0.9, 0.7, 0.8)},
}
_OTHER_VIEWS_SECONDS = 2.2


def compare_lesson(settings: Settings, replay: Replay) -> Comparison:
    with closing(Stage(replace(settings, samples=0, seconds=0), traces=True)) as stage:
        name = stage.own_pane.runner.scene.name
        if name not in NAMES:
            raise LightingError(say.NO_ORIGINAL(name=name))
        lesson = Lesson(name)
        with closing(Runner(lesson, lesson.scene, 0, traces=True)) as built_in:
            return _Comparer(stage, built_in, replay).compare()


class _Comparer:
    def __init__(self, stage: Stage, built_in: Runner, replay: Replay) -> None:
        self._stage = stage
        self._runner = stage.own_pane.runner
        self._scene = built_in.lesson.scene
        self._article = Article(built_in, replay)
        self._replay = replay
        self._our_frames: dict[str, Frame] = {}  # by label; unlike a recording's, they have draws

    def compare(self) -> Comparison:
        recording, settings = recordings.load(self._scene.name), self._stage.settings
        setup = self._runner.setup + self._stage.own_pane.frame.calls
        result = Comparison(
            self._scene.name,
            recording.source,
            "shaders" if settings.shaders else "port",
            [self._recorded_pair(view) for view in recording.views],
            align_set_up(setup, recording.setup),
            notes=self._stage.problems(),
            edits=_edits(self._runner.scene),
        )
        if settings.lesson not in NAMES:
            result.subject = "script"
        if result.edits or result.subject == "script":
            self._add_other_views(result)

        if result.failed:
            self._explain(result)
        elif result.subject == "port" and (behind := self._runner.snapshot().other_side):
            # shaders/ itself may have been edited.
            result.causes = unintended(judge(behind, self._replay).causes, result.name)
        return result

    def _recorded_pair(self, view: recordings.View) -> Pair:
        theirs = self._their_frame(view.frame.seconds, view.settings)
        pair = Pair.of(theirs, view.frame, view.frame.label)
        if not pair.matches:
            ours = self._built_in_pair(theirs, pair.label, view.settings)
            if ours.trusted.seconds != theirs.seconds:
                return ours._replace(remark=say.HEAD_START())
        if "light" in view.settings:
            return pair._replace(remark=say.SLIDERS_MOVED(light=view.settings["light"]))
        return pair

    def _add_other_views(self, result: Comparison) -> None:
        as_it_is = self._their_frame(_OTHER_VIEWS_SECONDS, {})
        for label, changes in _OTHER_VIEWS.items():
            theirs = self._their_frame(_OTHER_VIEWS_SECONDS, changes)
            if "light" in changes and np.array_equal(theirs.pixels, as_it_is.pixels):  # type: ignore[arg-type]
                # The first article's light is a constant too. The second article has sliders.
                said = result.differences if self._scene.has_bulb else result.notes
                said.append(say.CONSTANT_LIGHT())
            else:
                pair = self._built_in_pair(theirs, label(), changes)
                result.pairs.append(pair._replace(remark=say.NOT_RECORDED()))

    def _explain(self, result: Comparison) -> None:
        snapshot = self._runner.snapshot()
        pairs = [self._article.pair(frame, [self._scene]) for frame in snapshot.frames]
        result.causes, differences = explain(snapshot, pairs, result.name, self._replay)
        result.differences += [say.MEASURED(text=one.text) for one in differences]

        worst = worst_of(result.pairs)
        rows, ours = result.setup_rows + worst.rows, self._our_frames[worst.label]
        mark_causes(rows, worst.theirs, ours, result.causes, self._replay)

        settings = self._stage.settings
        if settings != Settings(settings.lesson, seconds=0, samples=0, shaders=settings.shaders):
            result.notes.append(say.OPTIONS_CHANGED())
            result.causes = [
                cause._replace(place=_if_theirs(cause.place)) for cause in result.causes
            ]
            for row in rows:
                row.place = _if_theirs(row.place)

    def _their_frame(self, seconds: float, changes: dict[str, Any]) -> Frame:
        settings = self._stage.settings
        self._stage.show(replace(settings, **changes))
        frame = self._runner.take(seconds)
        self._stage.show(settings)
        return frame

    def _built_in_pair(self, theirs: Frame, label: str, changes: dict[str, Any]) -> Pair:
        scene = scene_for(self._scene, Settings(self._scene.name, **changes))
        pair = self._article.pair(replace(theirs, label=label), [scene])
        self._our_frames[label] = pair.trusted
        return pair


def _if_theirs(place: Place | None) -> Place | None:
    """Where an option is the cause, no line of our lesson needs an edit."""
    return place if place and Path(place.file).parent != FOLDER else None


def _edits(scene: Scene) -> dict[str, list[str]]:
    edits = {}
    for source in scene.vertex_shader, scene.fragment_shader:
        ours = read_shader(Path(source.file_name).name)
        diff = unified_diff(ours.text.splitlines(), source.text.splitlines(), n=1, lineterm="")
        if lines := list(diff)[2:]:  # without the files' names
            edits[shown_path(source.file_name)] = lines
    return edits
