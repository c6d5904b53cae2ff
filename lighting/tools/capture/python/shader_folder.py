"""Snapshots of our lessons, drawn with a reader's shaders."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from lighting.tools.capture.names import shaded_in
from lighting.tools.capture.python.lesson import Lesson, LessonError
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.snapshot import Snapshot
from lighting.tools.messages import scripts as messages


def snapshots_of(path: Path) -> dict[str, Snapshot]:
    """Of a folder, or of one shader in it."""
    folder = path if path.is_dir() else path.parent
    names = shaded_in(folder) if path.is_dir() else [path.stem]
    found = {
        name: _snapshot(Lesson(name), folder)
        for name in names
        if name != "point-stale" or len(names) == 1
    }
    if len(found) < len(names):
        next(iter(found.values())).notes.append(messages.LEFT_OUT())
    return found


def _snapshot(lesson: Lesson, folder: Path) -> Snapshot:
    try:
        scene = replace(lesson.scene, shaders=lesson.shaders(folder))
        with closing(Runner(lesson, scene, 0)) as runner:
            snapshot = runner.snapshot()
    except LessonError as error:
        snapshot = Snapshot(failure=error.failure, lesson=lesson.name)
    return replace(snapshot, files={str(path) for path in lesson.watched_files(folder)})
