"""`lighting check` as a command: what it takes, how it ends, a class, and --watch."""

import base64
import io
import json
import multiprocessing
import os
import queue
import re
import resource
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest

from lighting.tools.cli.arguments import parse
from lighting.tools.cli.checker import Checker
from lighting.tools.cli.classroom import check_all
from lighting.tools.cli.copies import copy_lesson
from lighting.tools.cli.submission import find_submission
from tests.support import (
    LIGHTING,
    ROOT,
    assert_refused,
    edit,
    headless_environment,
    need,
    rgb,
    running,
    wait_until,
)
from tests.tools.check.test_attempts import write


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
        "path": str(tmp_path / "core_glm.py"),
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
        right = next(f for f in snapshot().frames if f"· {f.label}<" in report).pixels[..., :3]
    assert (abs(put_right - right).max(axis=2) > 2).mean() < 0.001
    assert (abs(theirs - right).max(axis=2) > 2).mean() > 0.01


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
    ("files", "found"),
    [
        ("CUBE.PY ._CUBE.PY __init__.py", "CUBE.PY"),
        ("a.htm", "a.htm"),
        ("Main.py helper.py", "Main.py"),
        ("INDEX.HTML about.html serve.py", "INDEX.HTML"),
        ("lesson.py notes.html", "lesson.py"),
        ("homework/cube.py __MACOSX/cube.py", "homework/cube.py"),
    ],
)
def test_what_a_folder_holds(tmp_path, files, found):
    for name in files.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_submission(str(tmp_path)).target == str(tmp_path / found)


def test_its_own_report_is_never_taken_for_the_page(check, tmp_path):
    write(tmp_path, "core_glm.py", "")
    for _ in range(2):
        assert check(".", "-o", ".")["verdict"] == "right"
    assert (tmp_path / "report.html").is_file()


def test_a_copy_that_is_here_wins_in_every_command_and_says_so(lighting, tmp_path):
    vertex = copy_lesson("point", tmp_path / "point", blank=False)[1]
    edit(vertex, "(u_ModelMatrix * a_Position).xyz", "a_Position.xyz")
    for command in "check point", "compare point":
        result = lighting(command)
        assert (result.returncode, "point means ./point" in result.stderr) == (1, True)
    assert lighting("copy point second").stderr == ""


def test_a_report_that_cannot_be_written_is_our_failure_and_keeps_the_verdict(lighting, shaders):
    small_files = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (4096, 4096))
    result = lighting("check", shaders / "point.vert", preexec_fn=small_files)
    assert_refused(result, "cannot write", "report.html")
    assert "right: " in result.stdout


def test_a_script_gets_its_python_and_the_words_after_two_dashes(check, tmp_path):
    python = tmp_path / "their python"
    python.write_text(f'#!/bin/sh\nTHEIRS=yes exec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    script = write(tmp_path, "core_glm.py", "")
    given = ["--debug", "--light", "-1", "--", "a b"]
    start = f"import os, sys; assert (os.environ['THEIRS'], sys.argv[1:]) == ('yes', {given})\n"
    script.write_text(start + script.read_text())
    assert check(script, "--python", python, "--", *given)["verdict"] == "right"


def test_an_error_of_ours_is_unchecked(gl, monkeypatch):
    monkeypatch.setattr(Checker, "_capture", lambda *_: 1 / 0)
    with Checker(parse(["check", "point"])) as checker:
        verdict = checker.check(find_submission("point"))
    assert verdict.word == "unchecked"
    assert "lighting itself failed on it, with ZeroDivisionError" in verdict.headline


@pytest.mark.parametrize("encoding", ["cp936", "cp1252"])
def test_chinese_on_a_windows_console(lighting, tmp_path, encoding):
    """An imitation: Python is only told to use such a console's encoding."""
    console = {"env": {"PYTHONIOENCODING": encoding}, "encoding": encoding}
    script = write(tmp_path, "core_glm.py", "normalize(-lightDirection) => -lightDirection")
    script.rename(tmp_path / "光🙂.py")
    result = lighting("check 光🙂.py --lang zh", **console)
    assert (result.returncode, result.stderr) == (1, "")
    assert 'lang="zh' in (tmp_path / "out/check/report.html").read_text(encoding="utf-8")
    answer = json.loads(lighting("check 光🙂.py --lang zh --json", **console).stdout)
    assert answer["causes"][0]["text"].isascii()


def test_a_class_gets_a_row_each_and_one_report(lighting, site, tmp_path):
    for name, edits in ("ada", ""), ("bob", "normalize(-lightDirection) => -lightDirection"):
        (tmp_path / name).mkdir()
        write(tmp_path / name, "core_glm.py", edits)
    (tmp_path / "hangs.html").write_text("<script>while (true) {}</script>")
    (tmp_path / "essay.docx").touch()
    paths = ["hangs.html", "ada", "essay.docx", "bob", "site/directional", "gone"]
    result = lighting("check --json --timeout 6", *paths)
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.returncode, result.stderr) == (1, "")
    assert [answer["path"] for answer in answers] == paths
    words = "unchecked right unchecked wrong right unchecked"
    assert [answer["verdict"] for answer in answers] == words.split()
    report = (tmp_path / "out/check/report.html").read_text()
    assert all(path in report for path in paths)

    result = lighting("check ad* point")  # Windows' shells leave the star to us
    assert [row.split()[:2] for row in result.stdout.splitlines()[:2]] == [
        ["ada", "right"],
        ["point", "right"],
    ]
    assert (result.returncode, "2 right, 0 wrong, 0 unchecked" in result.stdout) == (0, True)


def test_a_judge_that_dies_costs_one_row(gl_context):
    checked = check_all(["point"] * 6, parse(["check", "point"]))
    words = [next(checked).word]
    multiprocessing.active_children()[0].kill()
    words += [verdict.word for verdict in checked]
    assert sorted(words) == ["right"] * 5 + ["unchecked"]
    assert multiprocessing.active_children() == []


def test_ctrl_c_ends_a_class_and_all_that_it_started(gl_context, site):
    (site / "a.py").write_text("open('started', 'w')\nwhile True: pass")
    (site / "a.html").write_text("<script>while (true) {}</script>")
    command = [*LIGHTING, "check", "--timeout", "300", *["a.py", "a.html"] * 3]
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with running(command, cwd=site, env=headless_environment(), **options) as process:
        wait_until((site / "started").exists, 60)
        started = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "lighting: interrupted\n")
    wait_until(lambda: not any(map(is_alive, started)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@contextmanager
def watching(folder, *words):
    """Yields the process, and a queue of each verdict's kinds and each error."""
    command = [*LIGHTING, "check", *words, "--watch", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    said = queue.Queue()

    def listen(lines):
        for line in lines:
            if "watching for a save" not in line:
                said.put(kinds(json.loads(line)) if line.startswith("{") else line)

    with running(command, cwd=folder, env=headless_environment(), **pipes) as process:
        threading.Thread(target=listen, args=[process.stdout], daemon=True).start()
        yield process, said


def test_watch_wakes_for_what_a_script_reads_and_outlives_any_save(gl_context, tmp_path):
    script = write(tmp_path, "old_numpy.py old.vs old.fs", "")
    counts = "open('runs.txt', 'a').write('1'); open('runs.txt').read()\n"
    script.write_text(counts + script.read_text())
    with watching(tmp_path, ".", "-o", ".") as (_, said):
        assert said.get(timeout=60) == []
        edit(tmp_path / "old.vs", "nm * facing", "facing")
        assert said.get(timeout=60) == ["normals-stale"]
        script.rename(tmp_path / "away")
        assert "name a file" in said.get(timeout=60)
        (tmp_path / "away").rename(script)
        assert said.get(timeout=60) == ["normals-stale"]
        with pytest.raises(queue.Empty):  # not for its report, nor for the script's own file
            said.get(timeout=2)


def test_watch_keeps_one_browser_and_wakes_for_a_file_that_was_missing(gl_context, site):
    def browsers(process):
        (driver,) = psutil.Process(process.pid).children()
        return [browser.pid for browser in driver.children()]

    (site / "library.js").rename(site / "away")
    with watching(site, "directional") as (process, said):
        assert said.get(timeout=60) == ["does-not-run"]
        first = browsers(process)
        (site / "away").rename(site / "library.js")
        assert said.get(timeout=60) == []
        assert browsers(process) == first
    wait_until(lambda: not any(map(psutil.pid_exists, first)))
