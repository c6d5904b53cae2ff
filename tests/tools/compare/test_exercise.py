"""Blank copies, filled in as learners fill them in."""

import re
from contextlib import closing

import pytest

from lighting.tools.capture.names import NAMES, path_of
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.capture.python.runner import Runner
from lighting.tools.check.judge import judge
from lighting.tools.cli.copies import copy_lesson
from lighting.tools.compare.compare_lesson import compare_lesson
from lighting.tools.compare.exercise import final_verdict
from lighting.tools.lab.settings import Settings
from lighting.tools.messages import use_language
from tests.support import ROOT, edit

BULB = "vec3 colorRes = vec3(u_LightColor) * vec3(COLOR) * dot(normal, lightDirection);"
TURNED_LIGHT = (
    "vec3 lightDirection = normalize(u_LightPosition - vec3(u_ModelMatrix * a_Position));"
)
SUM = "OUT = vec4(colorRes, COLOR.a) + COLOR * u_AmbientColor;"
AT_VERTEX = [step.replace("COLOR", "a_Color").replace("OUT", "v_Color") for step in (BULB, SUM)]
AT_FRAGMENT = [
    step.replace("COLOR", "v_Color").replace("OUT", "gl_FragColor") for step in (BULB, SUM)
]
SEND_MATRICES = [
    "uniform_matrix4fv(u_model_matrix, False, model_matrix)",
    "uniform_matrix4fv(u_normal_matrix, False, glm.transpose(glm.inverse(model_matrix)))",
]
# With the articles' names, the light as a constant, and half a degree for each frame.
ANSWERS = {
    "directional": [
        "vec3 normalizedLightDirection = normalize(-lightDirection);",
        "vec3 transformedNormal = normalize((normalMatrix * vec4(fragNormal, 1.0)).xyz);",
        "float diffuseStrength = clamp(dot(normalizedLightDirection, transformedNormal), 0.0, 1.0);",
        "gl_FragColor = vec4(vec3(0.3) + vec3(diffuseStrength), 1.0) * vec4(1.0, 0.0, 0.0, 1.0);",
        'normalLoc = GL.glGetAttribLocation(program, "normal"); '
        "enable_vertex_attrib_array(normalLoc); "
        "vertex_attrib_pointer(normalLoc, 3, GL.GL_FLOAT, False, 4 * 6, 4 * 3)",
        'uniform3fv(GL.glGetUniformLocation(program, "lightDirection"), glm.vec3(0, -1, 0))',
        'uniform_matrix4fv(GL.glGetUniformLocation(program, "normalMatrix"), False, '
        "glm.transpose(glm.inverse(model_matrix)))",
    ],
    "point": [
        "vec3 normal = normalize(vec3(u_NormalMatrix * vec4(a_Normal, 1.0)));",
        TURNED_LIGHT,
        *AT_VERTEX,
        *SEND_MATRICES,
    ],
    "point-stale": [
        "vec3 normal = normalize(a_Normal);",
        "vec3 lightDirection = normalize(u_LightPosition - vec3(a_Position));",
        *AT_VERTEX,
        "nonlocal base_mvp_matrix; "
        "base_mvp_matrix *= glm.rotate(glm.radians(0.5), glm.vec3(0, 1, 0)); "
        "uniform_matrix4fv(u_mvp_matrix, False, base_mvp_matrix)",
    ],
    "point-per-fragment": [
        "vec3 normal = normalize(v_Normal);",
        "vec3 lightDirection = normalize(u_LightPosition - v_Position);",
        *AT_FRAGMENT,
        *SEND_MATRICES,
    ],
}


def type_step(files, name, number):
    """Under its comment, which stays. The sum takes the place of the shader's flat colour."""
    [file] = [one for one in files if f"TODO {number}:" in one.read_text(encoding="utf-8")]
    text, code = file.read_text(encoding="utf-8"), ANSWERS[name][number - 1]
    if number == 4:
        text = re.sub(r"    (gl_FragColor|v_Color) = .*\n}", f"    {code}\n}}", text)
    else:
        text = re.sub(rf"( *)(#|//) TODO {number}:.*\n", rf"\g<0>\1{code}\n", text)
    file.write_text(text, encoding="utf-8")


def finished(name, folder):
    files = copy_lesson(name, folder, blank=True)
    for number in range(1, len(ANSWERS[name]) + 1):
        type_step(files, name, number)
    return files[0]


@pytest.fixture
def check(replay):
    def verdict_of(lesson):
        loaded = Lesson(str(lesson))
        with closing(Runner(loaded, loaded.scene, 0)) as runner:
            snapshot = runner.snapshot()
        return final_verdict(lesson, snapshot, judge(snapshot, replay), replay, 60)

    return verdict_of


@pytest.mark.parametrize("name", NAMES)
def test_typing_the_article_leads_step_by_step_to_right(check, tmp_path, name):
    files = copy_lesson(name, tmp_path, blank=True)
    count = len(ANSWERS[name])
    for number in range(1, count + 1):
        verdict = check(files[0])
        assert verdict.word == "wrong"
        assert f"step {number} of {count}" in verdict.notes[-1]
        type_step(files, name, number)
    verdict = check(files[0])
    assert verdict.word == "right"
    assert ("deliberate mistake" if name == "point-stale" else "stretched") in verdict.summary


@pytest.mark.parametrize("name", ["directional", "point-stale"])
def test_the_article_as_typed_matches_its_recordings(replay, tmp_path, name):
    assert compare_lesson(Settings(str(finished(name, tmp_path))), replay).word == "match"


def test_a_deleted_comment_is_no_step_done(check, tmp_path):
    lesson, _, fragment = copy_lesson("directional", tmp_path, blank=True)
    fragment.write_text(re.sub("// TODO.*", "", fragment.read_text(encoding="utf-8")))
    assert "Reverse `lightDirection`" in check(lesson).notes[-1]


INVERSE_TRANSPOSE = "glm.transpose(glm.inverse(model_matrix))"
MISTAKES = {
    "colour added": ("directional.frag", "1.0) * vec4(", "1.0) + vec4(", "terms"),
    "cosine added": ("point.vert", ") * dot(", ") + dot(", "terms"),
    "no ambient": ("point-stale.vert", " + a_Color * u_AmbientColor", "", "terms"),
    "degrees": ("point-stale", "glm.radians(0.5)", "0.5", "angle-units"),
    "multiplied": ("directional.frag", "vec3(0.3) +", "vec3(0.3) *", "terms"),
}
ONLY_WHEN_STRETCHED = {
    "model matrix": ("point", INVERSE_TRANSPOSE, "model_matrix", "normal-matrix"),
    "its mat3": (
        "directional",
        INVERSE_TRANSPOSE,
        "glm.mat4(glm.mat3(model_matrix))",
        "normal-matrix",
    ),
    "not normalised": ("point.vert", "normal = normalize(", "normal = (", "not-unit"),
    "clamped": (
        "point.vert",
        "dot(normal, lightDirection)",
        "max(dot(normal, lightDirection), 0.0)",
        "terms",
    ),
    "eye space": (
        "directional",
        "inverse(model",
        "inverse(scene.camera_matrix * model",
        "unexplained",
    ),
    "not placed": ("point", "scene.placement * ", "", "unexplained"),
}


@pytest.mark.parametrize("mistake", MISTAKES | ONLY_WHEN_STRETCHED)
def test_an_exercise_that_draws_another_picture_is_wrong(check, tmp_path, mistake):
    file, old, new, kind = (MISTAKES | ONLY_WHEN_STRETCHED)[mistake]
    lesson = finished(file.partition(".")[0], tmp_path)
    edit(tmp_path / file if "." in file else lesson, old, new)
    verdict = check(lesson)
    assert {cause.kind for cause in verdict.causes} == {kind}
    assert "field of view" not in verdict.as_text()
    assert (verdict.theirs != verdict.put_right).any()
    assert ("stretches" in " ".join(verdict.notes)) == (mistake in ONLY_WHEN_STRETCHED)


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("directional", "vec3(0, -1, 0))", "vec3(0))", "`lightDirection` holds only zeros"),
        ("directional.frag", "Strength), 1.0)", "Strength), 0.0)", ", 0, 0, 0) in RGBA"),
        ("point.vert", "Color;\n}", "Color; v_Color = a_Color; }", "step 4 of 6"),
        ("point", SEND_MATRICES[0], "", "step 5 of 6"),
        ("point-stale.vert", "(a_Normal)", "(mat3(u_MvpMatrix) * a_Normal)", "its normals turn"),
        ("point-stale", "matrix *= glm.rotate(", "matrix *= glm.rotate(-", "the other way"),
    ],
)
def test_what_is_amiss_is_said(check, tmp_path, file, old, new, said):
    lesson = finished(file.partition(".")[0], tmp_path)
    edit(tmp_path / file if "." in file else lesson, old, new)
    [cause] = check(lesson).causes
    assert said in cause.text


def test_the_per_fragment_exercise_done_per_vertex_is_wrong(check, tmp_path):
    lesson = finished("point-per-fragment", tmp_path / "mine")
    for shader in copy_lesson("point", tmp_path / "point", blank=False)[1:]:
        shader.replace(lesson.with_name(f"point-per-fragment{shader.suffix}"))
    assert "vertex" in check(lesson).causes[0].text


def test_an_exercise_cannot_pass_as_another_lesson(check, tmp_path):
    lesson, *_ = copy_lesson("point-stale", tmp_path, blank=False)
    lesson.write_text(f"# Exercise: point.\n{lesson.read_text(encoding='utf-8')}", "utf-8-sig")
    assert "normals-stale" in [cause.kind for cause in check(lesson).causes]


def test_without_its_first_line_the_scene_is_ones_own_and_a_note_says_how_it_differs(
    check, tmp_path
):
    lesson = finished("directional", tmp_path)
    edit(tmp_path / "directional.frag", "vec3(0.3)", "vec3(0.1)")
    assert check(lesson).word == "wrong"
    _, _, rest = lesson.read_text(encoding="utf-8").partition("\n")
    lesson.write_text(f"# Exercise: directional light, week 3\n{rest}", encoding="utf-8")
    verdict = check(lesson)
    assert verdict.word == "right"
    assert re.search(r"not the article's.*ambient.*0\.1.*0\.3", verdict.notes[-1])


def test_a_copy_that_draws_the_articles_picture_gets_no_such_note(check):
    assert "article's" not in " ".join(check(path_of("directional")).notes)


def test_a_version_1_blank_opens_and_is_no_exercise(check, picture):
    stored = ROOT / "tests/cases/copies/version-1/blank/lesson.py"
    assert picture(str(stored))[150, 150].tolist() == [20, 128, 255]
    verdict = check(stored)
    assert verdict.word != "right"
    assert "step 1" not in verdict.as_text().lower()


def test_a_blank_is_written_in_the_readers_language_and_still_an_exercise(check, tmp_path):
    use_language("zh")
    try:
        files = copy_lesson("point-stale", tmp_path, blank=True)
    finally:
        use_language("en")
    texts = "".join(file.read_text(encoding="utf-8") for file in files)
    assert len(re.findall(r"(?:TODO \d:|# Exercise:).*[一-鿿]", texts)) == 6
    assert "step 1 of 5" in check(files[0]).notes[-1]


def test_the_command_marks_an_exercise(lighting, tmp_path):
    edit(finished("point", tmp_path / "mine"), INVERSE_TRANSPOSE, "model_matrix")
    result = lighting("check mine")
    assert (result.returncode, "error[normal-matrix]" in result.stdout) == (1, True)
