"""The lab on a reader's own lesson, which may be laid out otherwise, or broken."""

import json
from contextlib import closing

import numpy as np
import pytest

from lighting.tools.cli.copies import copy_lesson
from lighting.tools.errors import LightingError
from lighting.tools.lab.probe_text import as_text
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from lighting.tools.ui.controls import Controls, Player
from tests.support import edit


@pytest.fixture
def lesson(tmp_path):
    return copy_lesson("point", tmp_path / "mine", blank=False)[0]


NORMAL_BEFORE_COLOUR = [
    ("vertices=VERTICES", "vertices=VERTICES[:, [0, 1, 2, 7, 8, 9, 3, 4, 5, 6]].copy()"),
    ("4 * 10, 4 * 3)", "4 * 10, 4 * 6)"),
    ("4 * 10, 4 * 7)", "4 * 10, 4 * 3)"),
]


@pytest.mark.parametrize("options", [{"shape": "sphere"}, {"normals": "smooth"}])
@pytest.mark.parametrize(
    "edits",
    [NORMAL_BEFORE_COLOUR, [("scene.vertices", "VERTICES"), ("scene.indices", "INDICES")]],
    ids=["another layout", "its own table"],
)
def test_another_mesh_is_refused_where_it_would_be_misread(picture, lesson, edits, options):
    for old, new in edits:
        edit(lesson, old, new)
    assert (picture(str(lesson)) == picture("point")).all()
    with pytest.raises(LightingError, match="position first and its normal last"):
        picture(str(lesson), **options)


def test_the_panel_and_the_probe_name_what_check_would(gl, lesson):
    with closing(Stage(Settings(str(lesson), probe=(180, 100), normals="smooth"))) as stage:
        controls = Controls(stage, Player(0, turning=False))
        controls.change(normal_matrix="none")
        controls.note_problems()
        assert controls.problems == []  # what the lab changes is not the reader's mistake

        edit(lesson, "glm.transpose(normal_matrix)", "normal_matrix")
        controls.reload()
        controls.draw()
        controls.note_problems()
        (problem,) = controls.problems
        assert "lesson.py:" in problem
        assert "`u_NormalMatrix` is the inverse" in problem
        assert problem in as_text(stage.probe)


def test_arrows_of_a_shader_that_lights_in_eye_space_are_turned_back(gl, lesson):
    def normal(name):
        with closing(Stage(Settings(name, seconds=1, probe=(130, 180)))) as stage:
            stage.draw(1)
            return stage.probe.normal

    edit(lesson, "glm.inverse(model_matrix)", "glm.inverse(scene.camera_matrix * model_matrix)")
    assert normal(str(lesson)) == pytest.approx(normal("point"), abs=1e-4)


def test_a_copy_in_the_articles_layout_takes_any_shape(picture, lesson):
    assert (picture(str(lesson), shape="torus") == picture("point", shape="torus")).all()


def test_other_normals_keep_a_copys_own_mesh_and_colours(picture, lesson):
    slab = "VERTICES * np.float32([1, 0.3, 1, 1, 1, 1, 1, 1, 1, 1])"
    edit(lesson, "vertices=VERTICES", f"vertices={slab}")
    edit(lesson, "*BLUE,    0,  1,  0]", "1, 0, 0, 1,    0,  1,  0]")
    flat, smooth = (
        picture(str(lesson), samples=0),
        picture(str(lesson), samples=0, normals="smooth"),
    )
    assert (flat != smooth).any()
    assert ((flat == 255).all(axis=2) == (smooth == 255).all(axis=2)).all()
    assert ((flat[..., 2] == 0) == (smooth[..., 2] == 0)).mean() > 0.99


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("glm.vec3(1.3, 1.3, 1.3)", "glm.vec3(0, 2, 0)"),  # straight down the up axis
        ("aspect, 1, 100", "0 * aspect, 1, 100"),
        ("glm.inverse(model_matrix)", "glm.inverse(glm.mat4(0))"),
        ("glm.vec3(1, 1.1, 1.2)", "glm.normalize(glm.vec3(0))"),
        ("False, model_matrix)", "False, glm.inverse(glm.mat4(0)))"),
        ("glm.vec4(0.36, 0.36, 0.36, 1)", "glm.vec4(float('nan'))"),
    ],
)
def test_a_uniform_that_is_not_a_number(gl, lesson, old, new):
    edit(lesson, old, new)
    marks = {"probe": (480, 100), "show": ("normals", "light"), "paint": ("frag", 7)}
    settings = Settings(str(lesson), moment_is_given=False, split=True, **marks)
    with closing(Stage(settings)) as stage:
        controls = Controls(stage, Player(0, turning=False))
        for action in (
            controls.note_problems,
            lambda: controls.press("M"),
            lambda: controls.carry_bulb(10, 10),
        ):
            action()
            assert np.isfinite(stage.picture(0)).all()
            assert "drawn" in as_text(stage.probe)
            json.dumps(stage.probe.as_json(), allow_nan=False)
        controls.orbit_by(5, 5)
        controls.draw()
        assert not controls.error
