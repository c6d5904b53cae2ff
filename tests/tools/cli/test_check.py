"""`lighting check` as a command: what it takes, how it ends, and a blank copy taken to `right`."""

import base64
import io
import json
import re
import shutil
import subprocess
import sys

import psutil
import pytest

from lighting.tools.capture.names import NAMES
from lighting.tools.cli.copies import copy_lesson
from tests.support import LIGHTING, ROOT, edit, headless_environment, need, rgb, running, wait_until
from tests.tools.check.test_attempts import ATTEMPTS, write


@pytest.fixture
def check(lighting):
    def run(*words):
        result = lighting("check --json", *words)
        answer = json.loads(result.stdout)
        assert (result.returncode, result.stderr) == (int(answer["verdict"] != "right"), "")
        return answer

    return run


def kinds(answer):
    return [cause["kind"] for cause in answer["causes"]]


def test_the_json_and_the_text(check, lighting, tmp_path):
    assert check(write(tmp_path, "core_glm.py", "")) == {
        "verdict": "right",
        "causes": [],
        "notes": [],
    }
    script = write(tmp_path, "core_glm.py", "normalize(-lightDirection) => -lightDirection")
    (cause,) = check(script)["causes"]
    assert (cause["kind"], cause["file"], cause["line"]) == ("not-unit", "core_glm.py", 28)
    assert lighting("check core_glm.py").stdout.splitlines()[:5] == [
        "error[not-unit]: `l` has a length of 2.69, so the dot product is not a cosine",
        "  --> core_glm.py:28",
        "   |",
        "28 | vec3 l = -lightDirection;",
        "   |      ^",
    ]


@pytest.mark.parametrize(
    "edits",
    [
        "glm.transpose(glm.inverse(model)) => glm.inverse(model)",
        "-lightDirection => lightDirection",
        "c_void_p(12) => c_void_p(0)",
    ],
)
def test_the_report_shows_the_same_scene_put_right(check, replay, tmp_path, edits):
    from lighting.tools.capture.python.script import watching_script

    check(write(tmp_path, "core_glm.py", edits))
    report = (tmp_path / "out/check/report.html").read_text()
    theirs, put_right = (
        rgb(io.BytesIO(base64.b64decode(png))) for png in re.findall(r'base64,(.*?)"', report)
    )
    with watching_script(write(tmp_path, "core_glm.py", ""), 60) as snapshot:
        right = next(f for f in snapshot().frames if f"script, {f.label}<" in report).pixels[
            ..., :3
        ]
    assert (abs(put_right - right).max(axis=2) > 2).mean() < 0.001
    assert (abs(theirs - right).max(axis=2) > 2).mean() > 0.01


@pytest.mark.parametrize(
    ("code", "verdict", "said"),
    [
        ("while True: pass", "unchecked", "showed no frame in 2 s, and was at a.py:3"),
        ("input()", "unchecked", "waits for input"),
        ("import pygame", "unchecked", "it uses pygame"),
        ("from OpenGL.GLUT import *", "unchecked", "it uses OpenGL.GLUT"),
        ("print('done')", "wrong", "without drawing a frame"),
        ("sys.exit('no luck')", "wrong", "no luck"),
        ("import ctypes; ctypes.string_at(0)", "wrong", "'line': 3"),
        ("import os; os._exit(7)", "unchecked", "stopped, with code 7"),
    ],
)
def test_a_script_that_draws_nothing_gets_a_clear_line_and_leaves_no_process(
    check, tmp_path, code, verdict, said
):
    sleeper = f"subprocess.Popen({[sys.executable, '-c', 'while 1: pass', str(tmp_path)]})"
    (tmp_path / "a.py").write_text(f"import subprocess, sys\n{sleeper}\n{code}\n")
    answer = check("a.py", "--timeout", 2 if "True" in code else 60)
    assert answer["verdict"] == verdict
    assert said in str(answer)
    wait_until(
        lambda: (
            not any(
                str(tmp_path) in (p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"])
            )
        ),
        5,
    )


def test_a_script_finds_its_files_from_its_own_folder_or_from_ours(check, tmp_path):
    (tmp_path / "我的 src").mkdir()
    script = write(tmp_path / "我的 src", "old_numpy.py old.vs old.fs", "")
    assert check(script.parent)["verdict"] == "right"
    edit(script, '"old.', '"我的 src/old.')
    assert check(script)["verdict"] == "right"
    assert sorted(path.name for path in script.parent.iterdir()) == [
        "old.fs",
        "old.vs",
        "old_numpy.py",
    ]


def test_a_folder_of_shaders(check, shaders):
    assert check(ROOT / "tests/cases/shaders/version-1")["verdict"] == "right"
    assert kinds(check(ROOT / "tests/cases/shaders/int-float")) == ["does-not-run"]
    edit(shaders / "point.vert", "(u_ModelMatrix * a_Position).xyz", "a_Position.xyz")
    (cause,) = check(shaders)["causes"]
    assert (cause["kind"], cause["file"], cause["line"]) == (
        "position-stale",
        "mine/point.vert",
        20,
    )


def test_a_page_is_switched_on_and_a_script_error_has_its_line(check, site):
    need("chromium", "chromium")
    answer = check(site / "point")
    assert kinds(answer) == ["normals-stale", "position-stale"]
    assert answer["notes"][:2] == ["canvas 1 is wrong.", "canvas 2 is right."]
    edit(site / "directional/scene.js", "gl.enable(", "gl.enabel(")
    (cause,) = check(site / "directional")["causes"]
    assert (cause["kind"], cause["file"], cause["line"]) == (
        "does-not-run",
        "site/directional/scene.js",
        8,
    )


def test_a_copy_may_have_a_scene_of_its_own(check, tmp_path):
    lesson, _, fragment = copy_lesson("directional", tmp_path / "mine", blank=False)
    edit(lesson, "glm.vec3(0, -1, 0)", "glm.vec3(1, -1, -1)")
    edit(lesson, "glm.radians(90)", "glm.radians(70)")
    edit(fragment, "vec3(0.3)", "vec3(0.1)")
    assert check("mine")["verdict"] == "right"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("directional", ["terms", "attribute", "uniform-unset", "uniform-unset"]),
        ("point", ["terms", "unchecked", "normals-stale"]),
    ],
)
def test_a_blank_copy_is_led_step_by_step_to_right(check, tmp_path, name, expected):
    blanks, wholes = (copy_lesson(name, tmp_path / str(blank), blank) for blank in (True, False))
    steps = re.findall(r"# From the article: (.*\n)((?:.+\n)+)", wholes[0].read_text())
    said = []
    for step in [None, *steps]:
        answer = check(blanks[0])
        said.append(
            kinds(answer)[-1 if step is None else 0] if answer["causes"] else answer["verdict"]
        )
        where = (
            r"(vert|frag):\d+" if step is None else rf"lesson.py:\d+: {re.escape(step[0].strip())}"
        )
        assert re.search(f"Still to type, at .*{where}", answer["notes"][-1])
        if step:
            edit(blanks[0], step[0], "".join(step))
        else:
            for whole, blank in zip(wholes[1:], blanks[1:], strict=True):
                shutil.copy(whole, blank)
    assert said == expected
    assert check(blanks[0])["verdict"] == "right"


@pytest.mark.parametrize("name", NAMES)
def test_a_blank_copy_draws(picture, tmp_path, name):
    drawn = picture(str(copy_lesson(name, tmp_path, blank=True)[0]))
    assert (drawn[150, 150] != drawn[0, 0]).any()


def test_watch_checks_again_on_each_save(gl_context, tmp_path):
    script = write(tmp_path, "old_numpy.py old.vs old.fs", "")
    command = [*LIGHTING, "check", script, "--watch", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with running(command, cwd=tmp_path, env=headless_environment(), **pipes) as process:
        assert kinds(json.loads(process.stdout.readline())) == []
        edit(tmp_path / "old.vs", "nm * facing", "facing")
        assert kinds(json.loads(process.stdout.readline())) == ["normals-stale"]
        shutil.copy(ATTEMPTS / "old.vs", tmp_path)
        assert kinds(json.loads(process.stdout.readline())) == []
