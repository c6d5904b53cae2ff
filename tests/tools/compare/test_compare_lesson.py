"""`compare` on copies with seeded mistakes, and on the lessons as they are."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from lighting.tools.cli.copies import copy_lesson
from lighting.tools.compare.compare_lesson import compare_lesson
from lighting.tools.compare.pixels import measure
from lighting.tools.lab.settings import Settings
from tests.support import ROOT, SHADERS, edit, rgb

# The file, what is changed in it, and the kind of cause, or the difference, that must be said.
MISTAKES = [
    ("directional", "glm.transpose(normal_matrix)", "normal_matrix", "normal-matrix"),
    ("directional", "False, 4 * 6, 0)", "False, 4 * 3, 0)", "attribute"),
    ("directional", "vec3(0, -1, 0)", "vec3(0, 1, 0)", "light-reversed"),
    ("directional", "rotate(angle", "rotate(math.degrees(angle)", "angle-units"),
    ("directional", "rotate(angle", "rotate(math.radians(angle)", "angle-units"),
    ("directional", "glm.radians(90)", "90", "angle-units"),
    ("directional", "(scene.aspect)", "(1)", "the camera, or where the object stands"),
    ("directional", "GL.glEnable(GL.GL_DEPTH_TEST)", "", "depth"),
    ("directional", "DEPTH_TEST)", "DEPTH_TEST); GL.glEnable(GL.GL_CULL_FACE)", "unexplained"),
    ("directional", '"cameraMatrix"', '"cameraMatirx"', "uniform-unset"),
    ("directional", "0, len(scene.vertices))", "0, 30)", "indices"),
    ("directional", "GL.glDrawArrays(", "(", "nothing-drawn"),
    ("directional", "0.2, 0.2, 0.2, 1", "0, 0, 0, 1", "the background is (0, 0, 0)"),
    ("directional.frag", "-lightDirection", "lightDirection", "light-reversed"),
    ("directional.frag", "ambientLight + diffuseLight", "ambientLight * diffuseLight", "terms"),
    ("directional.frag", "vec4(ambientLight + diffuseLight, 1.0)", "vec4(0.3 + cosine)", "alpha"),
    ("point", "0.36, 0.36, 0.36", "0.38, 0.38, 0.38", "the ambient term is (0.03, 0.19, 0.38)"),
    ("point", "0.5 * 60", "60", "it turns 27.0° while the article's cube turns 13.5°"),
    ("point", "4 * 10, 4 * 7)", "4 * 10, 4 * 6)", "attribute"),
    ("point", "(0.08, 0.5, 1, 1)", "(0.8, 0.5, 1, 1)", "the ambient term is (0.288,"),
    ("point-stale", "* scene.placement", "* glm.scale(glm.vec3(1, 2, 1))", "where the object"),
    ("point", "glm.radians(60)", "glm.radians(50)", "the field of view is 50.0°"),
    ("point.vert", "normalize(u_LightPosition", "-normalize(u_LightPosition", "light-reversed"),
    ("point-stale", "glm.radians(DEGREES", "(DEGREES", "angle-units"),
    (
        "point.vert",
        "dot(worldNormal, worldToLight)",
        "abs(dot(worldNormal, worldToLight))",
        "clamp",
    ),
    (
        "point.vert",
        "dot(worldNormal, worldToLight)",
        "max(dot(worldNormal, worldToLight), 0.0)",
        "a face turned from the light",
    ),
]


@pytest.mark.parametrize(("file", "old", "new", "said"), MISTAKES, ids=lambda text: text[:30])
def test_the_cause_is_named(replay, tmp_path, file, old, new, said):
    lesson = copy_lesson(file.partition(".")[0], tmp_path, blank=False)[0]
    edit(tmp_path / file if "." in file else lesson, old, new)
    result = compare_lesson(Settings(str(lesson)), replay)
    assert result.word == "DIFFERENT"
    if " " in said:
        assert (result.causes, said in result.differences[0].text) == ([], True)
    else:
        assert [cause.kind for cause in result.causes] == [said]


def compare_edited(replay, folder, name, *edits):
    lesson = copy_lesson(name, folder, blank=False)[0]
    for old, new in edits:
        edit(lesson, old, new)
    return compare_lesson(Settings(str(lesson)), replay)


def marked(result):
    rows = result.setup_rows + [row for pair in result.pairs for row in pair.rows]
    return [row for row in rows if row.mark == "cause"]


FAR_PLANE = ("0.1, 1000", "0.1, 50")
LONGER_LIGHT = ("uniform3fv(location, scene.light)", "uniform3fv(location, 3 * scene.light)")


@pytest.mark.parametrize(
    ("name", "harmless", "mistake", "line"),
    [
        ("directional", FAR_PLANE, ("vec3(0, -1, 0)", "vec3(1, -1, 0)"), "scene.light)"),
        ("directional", LONGER_LIGHT, ("glm.transpose(", "("), "False, normal_matrix)"),
        ("directional", LONGER_LIGHT, ("4 * 6, 4 * 3", "4 * 6, 0"), "pointer(normal"),
        ("directional", FAR_PLANE, ("0.2, 0.2, 0.2, 1", "0, 0, 0, 1"), "glClearColor"),
        ("point", ("1, 100)", "1, 50)"), ("0.36, 0.36, 0.36", "0.2, 0.2, 0.2"), "u_ambient_color"),
    ],
)
def test_only_the_call_that_causes_it_is_marked(replay, tmp_path, name, harmless, mistake, line):
    result = compare_edited(replay, tmp_path, name, harmless, mistake)
    rows = marked(result)
    [(file, text)] = {(row.place.file, row.place.text) for row in rows}
    assert (file, line in text) == (str(tmp_path / "lesson.py"), True)
    assert "camera" not in " ".join(result.remarks)
    assert result.causes or f"lesson.py:{rows[0].place.line} causes it" in result.remarks[-1]


def test_no_call_is_marked_for_a_mistake_in_a_shader(replay, tmp_path):
    lesson, _, fragment = copy_lesson("directional", tmp_path, blank=False)
    edit(lesson, *FAR_PLANE)
    edit(fragment, "vec3(0.3)", "vec3(0.1)")
    result = compare_lesson(Settings(str(lesson)), replay)
    assert (result.word, marked(result)) == ("DIFFERENT", [])


def test_the_first_articles_light_may_be_a_constant(replay, tmp_path):
    result = compare_edited(replay, tmp_path, "directional", ("scene.light)", "(0, -1, 0))"))
    assert result.word == "match"


def test_a_bulb_that_ignores_the_sliders_is_the_reason_given(replay, tmp_path):
    result = compare_edited(replay, tmp_path, "point", ("scene.light)", "(1, 1.1, 1.2))"))
    assert all("bulb moved" in pair.theirs.label for pair in result.failed)
    assert "the bulb is at (1, 1.1, 1.2), and the article's at (1" in result.differences[0].text
    assert "does not follow `scene.light`" in result.notes[0]


@pytest.mark.parametrize("first_frame", [0, 1])
def test_half_a_degree_for_each_frame_matches(replay, tmp_path, first_frame):
    counter = f"    frames = iter(range({first_frame}, 10**9))\n\n    def animation("
    by_frame = ("DEGREES_PER_SECOND * milliseconds / 1000 % 360", "next(frames) * 0.5")
    result = compare_edited(
        replay, tmp_path, "point-stale", by_frame, ("    def animation(", counter)
    )
    assert (result.word, len(result.pairs)) == ("match", 12)


def test_an_option_is_blamed_and_no_line_of_ours(replay):
    for name in "directional", "point-stale":
        result = compare_lesson(Settings(name, light=(0, 1, 0)), replay)
        assert result.word == "DIFFERENT"
        assert not any(cause.place and cause.place.file.endswith(".py") for cause in result.causes)
        assert not re.search(r"normals turn|\.py", " ".join(result.remarks))
        assert "options have changed" in result.remarks[-1]


def test_a_copy_named_after_its_lesson_is_the_one_meant_by_every_command(lighting, tmp_path):
    assert lighting("copy point point").returncode == 0
    edit(tmp_path / "point/point.frag", "= v_Color", "= vec4(0.0, 1.0, 0.0, 1.0)")
    assert lighting("compare point").returncode == lighting("check point").returncode == 1
    assert lighting("render point -o a.png").returncode == 0
    assert rgb(tmp_path / "a.png")[150, 150].tolist() == [0, 255, 0]
    assert lighting("copy point another").returncode == 0


def test_one_lesson_leaves_nothing_behind_for_the_next(replay, tmp_path):
    for number, (new, kind) in enumerate(
        [("GL.glVertexAttrib3f(normal, 0, 1, 0)", "normals-data"), ("", "attribute")]
    ):
        lesson = copy_lesson("directional", tmp_path / str(number), blank=False)[0]
        edit(lesson, "enable_vertex_attrib_array(normal)", new)
        causes = compare_lesson(Settings(str(lesson)), replay).causes
        assert [cause.kind for cause in causes] == [kind]


def test_the_model_matrix_of_a_pure_rotation_is_no_mistake(replay):
    settings = Settings("point", normal_matrix="model")
    assert compare_lesson(settings, replay).word == "match"
    assert compare_lesson(replace(settings, lesson="directional"), replay).word == "DIFFERENT"


def test_an_edit_to_the_built_in_shader_is_seen_from_behind(lighting, tmp_path):
    """`python -m lighting` finds the copy, because it runs in the copy's folder."""
    shutil.copytree(ROOT / "lighting", tmp_path / "lighting")
    shutil.copytree(SHADERS, tmp_path / "lighting/shaders")
    edit(
        tmp_path / "lighting/shaders/point.vert",
        "= dot(worldNormal, worldToLight)",
        "= abs(dot(worldNormal, worldToLight))",
    )
    result = lighting("compare point")
    assert (result.returncode, "error[clamp]" in result.stdout) == (1, True)


def test_the_port_as_it_is_matches(lighting, tmp_path):
    result = lighting("compare")
    assert result.returncode == 0
    rows = [line.split() for line in result.stdout.splitlines()[1:5]]
    assert [row[1:4] for row in rows] == [[f"{n}/{n}", "same", "same"] for n in (10, 9, 9, 5)]
    assert (tmp_path / "out/compare/report.html").is_file()


def test_the_pixel_rule_at_its_limits():
    original = np.full((100, 100, 4), 100, np.uint8)
    original[:, 50:] = 200

    def matches(rows, column, change):
        port = original.copy()
        port[:rows, column, 1] += change
        return measure(original, port).matches

    assert matches(100, 10, 1)
    assert not matches(1, 10, 2)
    assert matches(5, 49, 100)
    assert not matches(6, 49, 100)
