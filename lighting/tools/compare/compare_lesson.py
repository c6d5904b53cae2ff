"""Holds a lesson against the recordings of its original and, if it is edited, against our own."""

from contextlib import closing
from dataclasses import dataclass, replace
from difflib import unified_diff
from pathlib import Path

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
from lighting.tools.compare.article import pair_by_pose, pair_by_time
from lighting.tools.compare.comparison import Comparison, Pair, is_still
from lighting.tools.compare.explanation import explain, mark_causes, unintended
from lighting.tools.compare.recordings import Changes
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.lab.scenes import scene_for
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from lighting.tools.messages import comparing as say

_FROM_BEHIND: Changes = {"orbit": (180, 0)}  # no recorded frame shows a face turned from the bulb
_FROM_BELOW: Changes = {"orbit": (60, -70)}
_LIGHT_MOVED: Changes = {"light": (-0.9, 0.7, 0.8)}
_OTHER_VIEWS_SECONDS = 2.2


def compare_lesson(settings: Settings, replay: Replay) -> Comparison:
    settings = replace(settings, samples=0, seconds=0)
    with closing(Stage(settings, traces=True)) as stage:
        name = stage.own_pane.runner.scene.name
        if name not in NAMES:
            raise LightingError(say.NO_ORIGINAL(name=name))
        lesson = Lesson(name)
        with closing(Runner(lesson, lesson.scene, 0, traces=True)) as built_in:
            return _Comparer(settings, stage, built_in, replay).compare()


@dataclass
class _Comparer:
    settings: Settings
    stage: Stage
    built_in: Runner
    replay: Replay

    def compare(self) -> Comparison:
        scene, pane = self.built_in.lesson.scene, self.stage.own_pane
        recording = recordings.load(scene.name)
        result = Comparison(scene.name, recording.source, "port", [], notes=self.stage.problems())
        result.setup_rows = align_set_up(pane.runner.setup + pane.frame.calls, recording.setup)
        result.edits = _edits(pane.runner.scene)
        if self.settings.lesson not in NAMES:
            result.subject = "script"
        elif self.settings.shaders:
            result.subject = "shaders"

        result.pairs = [self._recorded_pair(*view) for view in recording.views]
        views = {frame.label: changes for frame, changes in recording.views}
        if result.edits or result.subject == "script":
            views |= self._add_other_views(result)
        if result.failed:
            self._explain(result, views[result.worst.theirs.label])
        elif result.subject == "port" and scene.has_bulb:  # shaders/ itself may be edited
            verdict = judge(self._theirs(_FROM_BEHIND).snapshot(), self.replay)
            result.causes = unintended(verdict.causes, result.name)
        return result

    def _recorded_pair(self, recorded: Frame, changes: Changes) -> Pair:
        theirs = replace(self._theirs(changes).take(recorded.seconds), label=recorded.label)
        pair = Pair.of(theirs, recorded)
        if not pair.matches:
            ours = self._with_built_in(theirs, changes)
            if ours.trusted.seconds != theirs.seconds:
                return ours._replace(remark=say.HEAD_START())
        if "light" in changes:
            return pair._replace(remark=say.SLIDERS_MOVED(light=changes["light"]))
        return pair

    def _add_other_views(self, result: Comparison) -> dict[str, Changes]:
        views = {
            say.FROM_BEHIND(): _FROM_BEHIND,
            say.FROM_BELOW(): _FROM_BELOW,
            say.LIGHT_MOVED(): _LIGHT_MOVED,
        }
        unchanged = self._theirs({}).take(_OTHER_VIEWS_SECONDS)
        for label, changes in views.items():
            theirs = replace(self._theirs(changes).take(_OTHER_VIEWS_SECONDS), label=label)
            if changes is _LIGHT_MOVED and is_still([unchanged, theirs]):
                result.notes.append(say.CONSTANT_LIGHT())
            else:
                pair = self._with_built_in(theirs, changes)
                result.pairs.append(pair._replace(remark=say.NOT_RECORDED()))
        return views

    def _explain(self, result: Comparison, changes: Changes) -> None:
        snapshot = self._theirs(changes).snapshot()
        pairs = [self._with_built_in(frame, changes) for frame in snapshot.frames]
        result.causes, result.differences = explain(snapshot, pairs, result.name, self.replay)
        ours = self._with_built_in(result.worst.theirs, changes).trusted  # a recording has no draws
        mark_causes(result, ours, self.replay)

        plain = Settings(self.settings.lesson, seconds=0, samples=0, shaders=self.settings.shaders)
        if self.settings != plain:
            result.notes.append(say.OPTIONS_CHANGED())
            result.causes = [one._replace(place=_if_theirs(one.place)) for one in result.causes]
            for row in result.rows:
                row.place = _if_theirs(row.place)

    def _theirs(self, changes: Changes) -> Runner:
        self.stage.show(replace(self.settings, **changes))
        return self.stage.own_pane.runner

    def _with_built_in(self, theirs: Frame, changes: Changes) -> Pair:
        article = self.built_in.lesson.scene
        scene = scene_for(article, Settings(article.name, **changes))
        if self.stage.own_pane.runner.counts_frames:
            return pair_by_pose(theirs, self.built_in, [scene], self.replay)
        return pair_by_time(theirs, self.built_in, scene)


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
