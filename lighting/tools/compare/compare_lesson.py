"""Holds a lesson against the recordings of its original and, if it is edited, against our own."""

from contextlib import closing
from dataclasses import replace
from difflib import unified_diff
from pathlib import Path
from typing import Any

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
from lighting.tools.compare.comparison import Comparison, Pair, is_still, worst_of
from lighting.tools.compare.explanation import explain, mark_causes, unintended
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.lab.scenes import scene_for
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from lighting.tools.messages import Message
from lighting.tools.messages import comparing as say

Changes = dict[str, Any]  # to the settings

# No recorded frame shows a face turned from the bulb.
_FROM_BEHIND: Changes = {"orbit": (180, 0)}
_OTHER_VIEWS: dict[Message, Changes] = {
    say.FROM_BEHIND: _FROM_BEHIND,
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
        self._settings = stage.settings
        self._scene = built_in.lesson.scene
        self._article = Article(built_in, replay)
        self._replay = replay
        self._changes: dict[str, Changes] = {}  # for each pair, by its label

    def compare(self) -> Comparison:
        recording, pane = recordings.load(self._scene.name), self._stage.own_pane
        setup_rows = align_set_up(pane.runner.setup + pane.frame.calls, recording.setup)
        result = Comparison(self._scene.name, recording.source, "port", [], setup_rows)
        result.notes, result.edits = self._stage.problems(), _edits(pane.runner.scene)
        if self._settings.lesson not in NAMES:
            result.subject = "script"
        elif self._settings.shaders:
            result.subject = "shaders"

        result.pairs = [self._recorded_pair(view) for view in recording.views]
        if result.edits or result.subject == "script":
            self._add_other_views(result)
        if result.failed:
            self._explain(result)
        elif result.subject == "port" and self._scene.has_bulb:  # shaders/ itself may be edited
            verdict = judge(self._theirs(_FROM_BEHIND).snapshot(), self._replay)
            result.causes = unintended(verdict.causes, result.name)
        return result

    def _recorded_pair(self, view: recordings.View) -> Pair:
        label = view.frame.label
        self._changes[label] = view.settings
        theirs = replace(self._theirs(view.settings).take(view.frame.seconds), label=label)
        pair = Pair.of(theirs, view.frame, label)
        if not pair.matches:
            ours = self._with_built_in(theirs, view.settings)
            if ours.trusted.seconds != theirs.seconds:
                return ours._replace(remark=say.HEAD_START())
        if "light" in view.settings:
            return pair._replace(remark=say.SLIDERS_MOVED(light=view.settings["light"]))
        return pair

    def _add_other_views(self, result: Comparison) -> None:
        unchanged = self._theirs({}).take(_OTHER_VIEWS_SECONDS)
        for label, changes in _OTHER_VIEWS.items():
            self._changes[label()] = changes
            theirs = replace(self._theirs(changes).take(_OTHER_VIEWS_SECONDS), label=label())
            if "light" in changes and is_still([unchanged, theirs]):
                result.notes.append(say.CONSTANT_LIGHT())
            else:
                pair = self._with_built_in(theirs, changes)
                result.pairs.append(pair._replace(remark=say.NOT_RECORDED()))

    def _explain(self, result: Comparison) -> None:
        """In the view that differs most."""
        worst = worst_of(result.pairs)
        changes = self._changes[worst.label]
        snapshot = self._theirs(changes).snapshot()
        pairs = [self._with_built_in(frame, changes) for frame in snapshot.frames]
        result.causes, measured = explain(snapshot, pairs, result.name, self._replay)
        result.differences = [say.MEASURED(text=one.text) for one in measured]

        rows = result.setup_rows + worst.rows
        ours = self._with_built_in(worst.theirs, changes).trusted  # a recording has no draws
        mark_causes(rows, worst.theirs, ours, result.causes, self._replay)

        settings = self._settings
        if settings != Settings(settings.lesson, seconds=0, samples=0, shaders=settings.shaders):
            result.notes.append(say.OPTIONS_CHANGED())
            result.causes = [one._replace(place=_if_theirs(one.place)) for one in result.causes]
            for row in rows:
                row.place = _if_theirs(row.place)

    def _theirs(self, changes: Changes) -> Runner:
        self._stage.show(replace(self._settings, **changes))
        return self._stage.own_pane.runner

    def _with_built_in(self, theirs: Frame, changes: Changes) -> Pair:
        scene = scene_for(self._scene, Settings(self._scene.name, **changes))
        if self._stage.own_pane.runner.counts_frames:
            return self._article.pair(theirs, [scene])
        return self._article.pair_at(theirs, scene, theirs.seconds)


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
