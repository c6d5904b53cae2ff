"""Holds a lesson against the recordings of its original and, if it is edited, against our own."""

from contextlib import closing
from dataclasses import replace
from difflib import unified_diff
from typing import Any

from lighting.gl.shader_file import read_shader
from lighting.tools.capture.names import NAMES
from lighting.tools.capture.replay import Replay
from lighting.tools.check.aim import aim_of
from lighting.tools.check.check import judge
from lighting.tools.compare import recordings
from lighting.tools.compare.alignment import align_set_up
from lighting.tools.compare.comparison import STALE, Comparison, Pair, frame_of
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage

# No recorded frame shows a face turned from the bulb.
_OTHER_VIEWS: dict[str, dict[str, Any]] = {
    "from behind": {"orbit": (180, 0)},
    "from below": {"orbit": (60, -70)},
    "light moved": {"light": (-0.9, 0.7, 0.8)},
}


def compare_lesson(settings: Settings, replay: Replay) -> Comparison:
    with closing(Stage(replace(settings, samples=0), traces=True)) as stage:
        runner = stage.own_pane.runner
        name = runner.scene.name
        if name not in NAMES:
            raise LightingError(
                f"{name} has no original to compare with; `lighting check` judges any lesson"
            )
        recording, setup = recordings.load(name), runner.setup + stage.own_pane.frame.calls
        pairs = []
        for frame, controls in zip(recording.snapshot.frames, recording.controls, strict=True):
            pair = Pair.of(
                frame_of(stage, frame.seconds, size=frame.size, **controls), frame, frame.label
            )
            moved = f"The page's sliders had moved the bulb to {controls.get('light')}." * (
                "light" in controls
            )
            pairs.append(pair._replace(remark=moved))
        is_own = settings.lesson in NAMES
        subject = (
            "the port"
            if is_own and not settings.shaders
            else "your shaders"
            if is_own
            else "your script"
        )
        result = Comparison(
            name, recording.source, subject, pairs, align_set_up(recording.snapshot.setup, setup)
        )
        result.edits, result.notes = _edits(stage), [f"{problem}." for problem in stage.problems()]

        if result.edits or result.failed or not is_own:
            with closing(Stage(Settings(name, samples=0))) as built_in:
                for label, view in _OTHER_VIEWS.items() if result.edits or not is_own else ():
                    theirs, ours = (frame_of(one, 2.2, **view) for one in (stage, built_in))
                    remark = "No recording shows this view, so the built-in lesson stands in."
                    pairs.append(Pair.of(theirs, ours, label)._replace(remark=remark))
                if result.failed:
                    result.explain(
                        runner.snapshot(), built_in.own_pane.runner.snapshot(), name, replay
                    )
        elif runner.scene.has_bulb and (behind := runner.snapshot().other_side):
            # shaders/ itself may have been edited.
            causes = judge(behind, replay, aim_of(name))[0].causes
            result.causes = [cause for cause in causes if cause.kind not in STALE]
    if result.word == "match" and result.calls == "differ":
        result.notes.append("Its calls differ from the original's, and draw the same picture.")
    return result


def _edits(stage: Stage) -> dict[str, list[str]]:
    scene, edits = stage.own_pane.runner.scene, {}
    for source, suffix in zip(scene.shaders or (), ("vert", "frag"), strict=True):
        ours = read_shader(f"{scene.name}.{suffix}").text
        if lines := list(
            unified_diff(ours.splitlines(), source.text.splitlines(), n=1, lineterm="")
        ):
            edits[shown_path(source.file_name)] = lines[2:]
    return edits
