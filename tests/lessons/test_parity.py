"""The lessons against the recordings, by a check that shares no code with `lighting compare`."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from pyglm import glm

from lighting.tools.capture.calls import as_json
from lighting.tools.capture.names import NAMES
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.capture.python.runner import Runner
from lighting.tools.compare.recordings import FOLDER
from tests.support import recorded_buffers, recording

FRAMES = [
    pytest.param(name, frame, id=f"{name}-{frame['image']}")
    for name in NAMES
    for frame in recording(name)["frames"]
]


def seconds_of(frame):
    return frame["frame"] / 60 if "frame" in frame else frame["elapsed_ms"] / 1000


def assert_calls_equal(ours, theirs):
    assert [call[0] for call in ours] == [call[0] for call in theirs]
    for our_call, their_call in zip(ours, theirs, strict=True):
        for our, their in zip(our_call, their_call, strict=True):
            is_numeric = type(their) in (list, float, int)
            assert our == (pytest.approx(their, abs=1e-4) if is_numeric else their), our_call


@pytest.mark.parametrize(
    ("samples", "image", "share"), [(0, "image", 0.0005), (4, "image_msaa", 0.006)]
)
@pytest.mark.parametrize(("name", "frame"), FRAMES)
def test_pixels(gl, name, frame, samples, image, share):
    lesson = Lesson(name)
    scene = replace(
        lesson.scene,
        size=tuple(frame["size"]),
        light=glm.vec3(frame.get("light", lesson.scene.light)),
        ambient_on=frame.get("ambient", True),
    )
    with closing(Runner(lesson, scene, samples)) as runner:
        runner.draw(1)  # an earlier frame must leave no trace
        ours = runner.take(seconds_of(frame)).pixels.astype(int)

    theirs = np.asarray(Image.open(FOLDER / name / frame[image])).astype(int)
    around = sliding_window_view(np.pad(theirs, ((1, 1), (1, 1), (0, 0)), "edge"), (3, 3), (0, 1))
    on_edge = abs(around - theirs[..., None, None]).max(axis=(2, 3, 4)) > 4
    difference = abs(ours - theirs).max(axis=2)
    assert difference[~on_edge].max() <= 1
    assert (difference > 1).mean() <= share


@pytest.mark.parametrize(("name", "frame"), [case for case in FRAMES if case.values[1]["calls"]])
def test_each_frame_makes_the_originals_calls_in_order(gl, name, frame):
    lesson = Lesson(name)
    scene = replace(lesson.scene, size=tuple(frame["size"]))
    with closing(Runner(lesson, scene, 0, traces=True)) as runner:
        calls = json.loads(as_json(runner.draw(seconds_of(frame)).calls))
    assert_calls_equal(calls, frame["calls"])


def test_the_directional_set_up_is_the_originals(lighting):
    calls = json.loads(lighting("trace directional --setup --json").stdout)
    assert_calls_equal(calls, recording("directional")["load"])


@pytest.mark.parametrize("name", ["point", "point-stale", "point-per-fragment"])
def test_the_point_cube_is_the_originals(lighting, name):
    calls = json.loads(lighting(f"trace {name} --setup --json").stdout)
    indices, vertices = (call[2] for call in calls if call[0] == "bufferData")
    assert indices == recorded_buffers(name)[0]
    assert vertices == pytest.approx(recorded_buffers(name)[1])


@pytest.mark.parametrize("name", NAMES)
def test_a_day_in_each_frame_still_turns_by_the_same_angle(gl, name):
    lesson = Lesson(name)
    day = round(86400 / lesson.scene.cycle_seconds) * lesson.scene.cycle_seconds
    with closing(Runner(lesson, lesson.scene, 0)) as runner:
        for frame in range(5):
            early, late = (runner.draw(start + frame / 60).draws[0].uniforms for start in (0, day))
            for uniform, value in early.items():
                assert late[uniform] == pytest.approx(value, abs=1e-5)
