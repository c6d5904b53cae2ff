"""What is no mistake changes no verdict: names, poses, cameras, spaces, and other draws."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lighting.tools.check.judge import judge
from tests.tools.check.scenes import STYLES, Program
from tests.tools.check.test_attempts import answer

OLD_NAMES = ("corner", "facing", "lens", "camera", "pose", "lamp", "n", "toLamp", "whole")
# Each misleads about what it is given to.
NEW_NAMES = ("normal", "position", "model", "view", "mvp", "lightDirection", "worldToEye", "k", "q")


def vectors(low, high):
    return st.tuples(*[st.floats(low, high, width=32)] * 3)


programs = st.builds(
    Program,
    style=st.sampled_from(list(STYLES)),
    names=st.permutations(NEW_NAMES).map(lambda new: tuple(zip(OLD_NAMES, new, strict=True))),
    is_ball=st.booleans(),
    axis=vectors(0.25, 1),
    angle=st.floats(0.9, 2),
    stretch=st.just((1, 1, 1)) | vectors(0.625, 1.5),
    eye=vectors(2, 5),
    lamp=vectors(2, 4).map(lambda xyz: (xyz[0], xyz[1] + 4, xyz[2])),  # never at the eye
    turns=st.booleans(),
    circles=st.booleans(),
    has_second_object=st.booleans(),
    unlit_before=st.integers(0, 20),
    unlit_after=st.integers(0, 3),
)


@settings(max_examples=40)
@given(program=programs)
def test_a_right_program_stays_right(replay, program):
    verdict = judge(program.snapshot(), replay)
    assert answer(verdict) == "right", verdict.as_text()


@pytest.mark.parametrize(
    ("edits", "kind"),
    [
        ("normalize(outward) => normalize(-outward)", "normals-data"),
        ("* facing; => * facing; outward = facing;", "normals-stale"),
        ("transpose(inverse( => (inverse(", "normal-matrix"),
        ("pose * vec4(corner, 1.0)).xyz => mat4(1) * vec4(corner, 1.0)).xyz", "position-stale"),
        ("normalize(lamp - spot) => normalize(-(lamp - spot))", "light-reversed"),
        ("normalize(lamp - spot) => (lamp - spot)", "not-unit"),
        ("0.15 + 0.8 => 0.9 - 0.8", "terms"),
    ],
)
@settings(max_examples=6)
@given(program=programs)
def test_a_seeded_mistake_keeps_its_kind(replay, edits, kind, program):
    if program.style == "eye space":
        edits = edits.replace(
            "pose * vec4(corner, 1.0)).xyz => mat4(1)",
            "pose * vec4(corner, 1.0)).xyz => pose * inverse(pose)",
        )
    if kind == "position-stale":
        # One matrix does not tell where the world is, so names decide: see test_causes.py.
        assume(program.style != "one matrix")
    verdict = judge(replace(program, edits=edits).snapshot(), replay)
    assert answer(verdict) == kind, verdict.as_text()
