"""A copy may read the clock and the keys, import a module, and be saved broken."""

import threading
from contextlib import closing

import glfw
import numpy as np
import pytest

from lighting.tools.capture.python.lesson import Lesson, LessonError
from lighting.tools.capture.python.runner import Runner
from lighting.tools.cli.copies import copy_lesson
from tests.support import edit
from tests.tools.capture.scripts import watch

MOMENT = "DEGREES_PER_SECOND * milliseconds / 1000"
FRAME = "    def animation(milliseconds: float) -> None:\n"


@pytest.fixture
def copy(gl, tmp_path):
    path = copy_lesson("point", tmp_path / "mine", blank=False)[0]
    edit(path, "import numpy as np", "import datetime, time\nimport glfw\nimport numpy as np")
    return path


def with_motion(copy, before, each_frame, degrees):
    edit(copy, FRAME, f"    {before}\n{FRAME}        {each_frame}\n")
    edit(copy, MOMENT, f"({degrees})")


def runner_of(copy, **options):
    lesson = Lesson(str(copy), **options)
    return closing(Runner(lesson, lesson.scene, 0))


def degrees(frame):
    model = frame.draws[0].uniforms["u_ModelMatrix"]
    return np.degrees(np.arctan2(model[0, 2], model[0, 0])) % 360


@pytest.mark.parametrize(
    ("before", "each_frame", "angle", "counts_frames"),
    [
        ("pass", "pass", "30 * glfw.get_time()", False),
        ("pass", "pass", "30 * time.time()", False),
        ("start = time.perf_counter()", "pass", "30 * (time.perf_counter() - start)", False),
        ("start = datetime.datetime.now()", "pass", "30 * (datetime.datetime.now() - start).total_seconds()", False),
        ("last = [0, 0]", "last[:] = milliseconds, last[1] + min(milliseconds - last[0], 100)", "0.03 * last[1]", True),
        ("last = [0, 0]", "last[:] = milliseconds, last[1] + np.clip(milliseconds - last[0], -50, 50)", "0.03 * last[1]", True),
        ("steps = []", "steps.append(0.5)", "sum(steps[1:])", True),
    ],
)  # fmt: skip
def test_any_clock_gives_the_moment_that_is_asked_for(
    copy, before, each_frame, angle, counts_frames
):
    with_motion(copy, before, each_frame, angle)
    with runner_of(copy) as runner:
        assert runner.counts_frames == counts_frames
        for seconds in 4, 1.5, 1.5, 7:
            assert degrees(runner.draw(seconds)) == pytest.approx(30 * seconds, abs=0.01)


def test_check_gets_the_same_moments(copy):
    with_motion(copy, "steps = []", "steps.append(0.25)", "sum(steps[1:]) + 15 * glfw.get_time()")
    assert degrees(watch(copy).frames[3]) == pytest.approx(45, abs=0.01)


@pytest.mark.parametrize("turn", ["0", "sum(steps[1:])"], ids=["by the clock", "by frames"])
def test_no_key_is_down_until_one_is_passed_on(copy, turn):
    before = (
        "window, taps, steps = glfw.get_current_context(), [], []; glfw.set_window_title(window, 'a'); "
        "glfw.set_key_callback(window, lambda _, key, code, action, mods: taps.append(action))"
    )
    angle = f"{turn} + 10 * glfw.get_key(window, glfw.KEY_A) + 100 * sum(taps)"
    with_motion(copy, before, "steps.append(0.5)", angle)
    with runner_of(copy) as runner:
        start = degrees(runner.draw(1))
        assert (start, runner.hears_keys) == (pytest.approx(0 if turn == "0" else 30), True)
        runner.press(glfw.KEY_A, 0, glfw.PRESS, 0)
        assert degrees(runner.draw(1)) - start == pytest.approx(110)
        runner.press(glfw.KEY_A, 0, glfw.RELEASE, 0)
        assert degrees(runner.draw(1)) - start == pytest.approx(100)


def test_a_module_imports_from_anywhere_and_an_edit_to_it_counts(copy):
    with_motion(copy, "import parts.first", "import second", "parts.first.ANGLE + second.ANGLE")
    (copy.parent / "parts").mkdir()
    (copy.parent / "second.py").write_text("ANGLE = 1")
    for angle in 20, 30:
        (copy.parent / "parts/first.py").write_text(f"ANGLE = {angle}")
        with runner_of(copy) as runner:
            assert degrees(runner.draw(0)) == pytest.approx(angle + 1)
            assert {"first.py", "second.py"} < {one.name for one in runner.lesson.watched_files()}
    assert not list(copy.parent.rglob("__pycache__"))


@pytest.mark.parametrize(
    "line",
    [
        "SCENE.camera_matrix = np.array(SCENE.camera_matrix)",
        "SCENE.cycle_seconds = 0",
        "SCENE.title = None",
        "SCENE.light = [1, 1.1, 1.2]",
        "SCENE.indices = SCENE.indices.tolist()",
    ],
)
def test_a_scene_in_other_types_draws_the_same(picture, copy, line):
    edit(copy, "def main(", f"{line}\ndef main(")
    assert (
        picture(str(copy), seconds=1, orbit=(20, 0)) == picture("point", seconds=1, orbit=(20, 0))
    ).all()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("vertices=VERTICES", "vertices=VERTICES.ravel()", "a row of numbers for each vertex"),
        ("size=(300, 300)", "size=300", "a width and a height"),
        ("if __name__", "SCENE = None\nif __name__", "must be a Scene, and is None"),
        ("if __name__", "main = 3\nif __name__", "must be a function"),
    ],
)
def test_a_scene_that_cannot_be_used_has_its_file_and_line(copy, old, new, said):
    edit(copy, old, new)
    with pytest.raises(LessonError, match=said) as raised:
        runner_of(copy)
    assert new.split("\n")[0] in raised.value.failure.place.text


def test_a_package_that_it_lacks_is_not_its_fault(copy):
    edit(copy, "import glfw", "import pyrr")
    assert "-m pip install pyrr" in watch(copy).gave_up


def test_check_takes_what_the_plain_window_takes(copy):
    edit(copy, "vertices=VERTICES", "vertices=VERTICES.ravel()")
    assert len(watch(copy).frames[0].draws[0].elements.triangles) == 12


def test_a_draw_with_no_index_buffer_is_refused(copy):
    edit(copy, "    make_buffers(scene, a_position, a_color, a_normal)\n", "")
    with runner_of(copy) as runner:
        assert not runner.draw(0).draws
        (refusal,) = runner.refusals
    assert refusal.reason == "no-index-buffer"
    assert "glDrawElements" in refusal.place.text


@pytest.mark.parametrize("ends_by", ["patience", "the next save"])
def test_an_endless_loop_is_stopped_at_its_line(copy, ends_by):
    with_motion(copy, "pass", "while milliseconds > 9000: GL.glClearColor(0, 0, 0, 0)", "0")
    with runner_of(copy, patience_seconds=0.5 if ends_by == "patience" else 600) as runner:
        if ends_by == "the next save":
            threading.Timer(0.3, copy.touch).start()
        with pytest.raises(LessonError, match="endless loop") as raised:
            runner.draw(10)
    assert "while milliseconds" in raised.value.failure.place.text
