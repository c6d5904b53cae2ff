"""Each lesson is a program, a copy is one too, and the lab keeps each to its own canvas."""

import re
import resource
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageGrab

from lighting.tools.capture.names import NAMES, path_of
from lighting.tools.cli.copies import copy_lesson
from lighting.tools.errors import LightingError
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from tests.support import (
    ROOT,
    assert_refused,
    edit,
    headless_environment,
    rgb,
    running,
    wait_until,
    x_server,
)

DRAW = "        GL.glDrawElements("


@pytest.fixture
def copy(tmp_path):
    return copy_lesson("point", tmp_path / "我的 copy", blank=False)[0]


@pytest.fixture
def bare_clone(tmp_path):
    """The reference alone."""
    for folder in "lighting", "shaders":
        without_tools = shutil.ignore_patterns("tools", "__pycache__")
        shutil.copytree(ROOT / folder, tmp_path / "clone" / folder, ignore=without_tools)
    return tmp_path / "clone"


def assert_turns_in_a_window(command, folder, is_red):
    with x_server("900x700x24") as display:
        environment = headless_environment(DISPLAY=display, PYTHONPATH="")
        with running(command, cwd=folder, env=environment) as program:

            def screen():
                assert program.poll() is None
                return np.asarray(ImageGrab.grab((0, 0, 600, 598), xdisplay=display)).astype(int)

            wait_until(lambda: screen()[5, 5].tolist() == [51 if is_red else 255] * 3)
            first = screen()
            if is_red:
                red, green, blue = first[300, 400]
                assert red > 70 > green + blue
            else:
                red, green, blue = first[300, 300]
                assert blue >= green >= red < 30
            wait_until(lambda: (screen() != first).any())


@pytest.mark.parametrize("name", NAMES)
def test_it_runs_from_a_bare_clone_without_the_tools(gl_context, learners_python, bare_clone, name):
    command = [learners_python, "-m", f"lighting.lessons.{path_of(name).stem}"]
    assert_turns_in_a_window(command, bare_clone, is_red=name == "directional")


def test_a_copy_runs_by_itself(gl_context, copy):
    assert_turns_in_a_window([sys.executable, copy], ROOT, is_red=False)


def test_the_guides_lines_make_a_project_that_needs_no_lighting(
    lighting, learners_python, bare_clone
):
    guide = (ROOT / "docs/going-further.md").read_text(encoding="utf-8")
    (lines,) = re.findall(r"```bash\n(.*?)```", guide, re.DOTALL)
    *steps, install, start = lines.splitlines()
    assert install == "pip install PyOpenGL glfw numpy pyglm"
    script = "\n".join([*steps, "pwd"])
    project = subprocess.check_output(["bash", "-ec", script], cwd=bare_clone, text=True).strip()
    shutil.rmtree(bare_clone)
    assert_turns_in_a_window([learners_python, *start.split()[1:]], project, is_red=False)
    assert lighting("check", project).returncode == 0


@pytest.mark.parametrize("name", ["directional", "point", "point-stale"])
def test_a_copy_is_the_lessons_own_file(tmp_path, name):
    assert copy_lesson(name, tmp_path, blank=False)[0].read_bytes() == path_of(name).read_bytes()


def test_a_missing_shader_is_named_and_ours_never_stands_in(lighting, copy):
    copy.with_name("point.vert").rename(copy.with_name("point.vert.txt"))
    assert_refused(lighting("render -o a.png", copy), "point.vert: no such file")
    assert_refused(lighting("compare", copy), "point.vert: no such file")
    checked = lighting("check --json", copy)
    assert checked.returncode == 1
    assert "point.vert: no such file" in checked.stdout


def test_a_scene_of_another_name_needs_shaders_of_that_name(picture, copy):
    edit(copy, 'name="point"', 'name="gem"')
    with pytest.raises(LightingError, match=r"gem\.vert: no such file"):
        picture(str(copy))


@pytest.mark.parametrize("command", ["copy point mine", "shaders mine"])
def test_a_write_that_fails_leaves_nothing_in_the_way(lighting, tmp_path, command):
    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700))

    quiet = {"PYTHONDONTWRITEBYTECODE": "1"}
    assert_refused(lighting(command, env=quiet, preexec_fn=allow_only_small_files), "cannot write")
    assert not list(tmp_path.glob("mine/*"))
    assert lighting(command).returncode == 0


@pytest.mark.parametrize("name", NAMES)
def test_every_command_takes_a_copy(lighting, picture, tmp_path, name):
    assert lighting(f"copy {name} mine").returncode == 0
    assert {path.name for path in (tmp_path / "mine").iterdir()} == {
        "lesson.py",
        f"{name}.vert",
        f"{name}.frag",
    }
    assert "lighting.lessons" not in (tmp_path / "mine/lesson.py").read_text()
    for command in (
        "render mine --time 1 -o a.png",
        "probe mine/lesson.py 9 9",
        "trace mine",
        "compare mine",
    ):
        result = lighting(command)
        assert (result.returncode, result.stderr) == (0, "")
    assert (rgb(tmp_path / "a.png") == picture(name, seconds=1)).all()


def test_a_copy_overwrites_nothing(lighting, tmp_path):
    (tmp_path / "point.frag").write_text("mine")
    assert_refused(lighting("copy point ."), "point.frag is there already")
    assert [path.name for path in tmp_path.iterdir()] == ["point.frag"]


@pytest.mark.parametrize("name", ["directional", "point"])
def test_a_version_1_copy_still_runs(picture, name):
    stored = ROOT / "tests/cases/copies/version-1" / name
    assert (
        picture(str(stored), seconds=1, shape="torus") == picture(name, seconds=1, shape="torus")
    ).all()


def test_a_fifth_lesson_needs_no_edit_to_the_package(lighting, copy):
    edit(copy, 'name="point"', 'name="fifth"')
    for end in "vert", "frag":
        copy.with_name(f"point.{end}").rename(copy.with_name(f"fifth.{end}"))
    assert "is the predicted one" in lighting("probe", copy, 180, 100).stdout
    assert lighting("check", copy).returncode == 0
    assert_refused(lighting("compare", copy), "fifth has no original")


def test_an_exception_has_its_file_and_line(lighting, copy):
    edit(copy, DRAW, f"        print('noise'); 1 / 0\n{DRAW}")
    line = copy.read_text().split("1 / 0")[0].count("\n") + 1
    result = lighting("probe", copy, 1, 1, "--json")
    assert (result.returncode, result.stdout) == (2, "")
    assert f"lesson.py:{line}: ZeroDivisionError" in result.stderr


def test_a_lesson_that_counts_frames_is_stepped_to_the_moment(picture, copy):
    edit(copy, "DEGREES_PER_SECOND * milliseconds / 1000 % 360", "next(frames) * 0.5")
    edit(copy, "    def animation(", "    frames = iter(range(10**9))\n\n    def animation(")
    with closing(Stage(Settings(str(copy)))) as stage:
        for seconds in 2, 3, 3, 1:
            assert (stage.picture(seconds)[..., :3] == picture("point", seconds=seconds)).all()


def test_what_a_pyopengl_tutorial_teaches_works(picture, copy):
    edit(
        copy,
        "from OpenGL import GL\n",
        "from OpenGL import GL\nfrom OpenGL.GL import *\nfrom OpenGL.GL import shaders\n",
    )
    extra = """
        assert glGenBuffers(1) and glGetUniformLocation(program, "nothing") == -1
        glUniform3fv(u_light_position, 1, [1, 1.1, 1.2])
        shaders.compileShader("#version 330 core\\nvoid main() {}", GL_VERTEX_SHADER)
        glBindFramebuffer(GL_FRAMEBUFFER, glGenFramebuffers(1))
        glBindFramebuffer(GL_FRAMEBUFFER, 0)
"""
    edit(copy, DRAW, extra + DRAW)
    assert (picture(str(copy)) == picture("point")).all()


@pytest.mark.parametrize(
    "calls",
    [
        "glPolygonMode(GL_FRONT_AND_BACK, GL_LINE)",
        "glEnable(GL_SCISSOR_TEST); glScissor(0, 0, 150, 150)",
        "glEnable(GL_BLEND); glBlendFunc(GL_ONE, GL_ONE); glBlendEquation(GL_FUNC_SUBTRACT)",
        "glColorMask(True, False, False, True)",
        "glEnable(GL_CULL_FACE); glFrontFace(GL_CW)",
        "glDepthFunc(GL_GREATER); glClearDepth(0); glDepthRange(0.5, 1)",
        "glEnable(GL_STENCIL_TEST); glStencilFunc(GL_EQUAL, 1, 255); glStencilMask(0)",
        "glEnable(GL_RASTERIZER_DISCARD)",
        "glViewport(0, 0, 99, 99); glPixelStorei(GL_PACK_ROW_LENGTH, 7)",
        "glClearColor(1, 0, 0, 1); glBindBuffer(GL_PIXEL_PACK_BUFFER, glGenBuffers(1))",
        "glClearColor(1, 0, 0, 1); glBindSampler(0, glGenSamplers(1))",
        "glDepthMask(0); glActiveTexture(GL_TEXTURE3); glBindTexture(GL_TEXTURE_2D, 0)",
    ],
)
def test_state_that_a_lesson_sets_is_its_own(picture, copy, calls):
    calls = re.sub(r"\b(gl|GL_)", r"GL.\1", calls)
    edit(copy, "    page.on_change(", f"    {calls}\n    page.on_change(")
    settings = Settings(str(copy), beside="point", show=("normals", "light"), probe=(480, 100))
    with (
        closing(Stage(settings)) as stage,
        closing(Stage(replace(settings, lesson="point"))) as plain,
    ):
        first, both, expected = stage.picture(2), stage.picture(1), plain.picture(1)
        assert (both[:, 300:] == expected[:, 300:]).all()
        assert (both[40:, :300] != expected[40:, :300]).any()
        assert (stage.picture(2) == first).all()  # and it is still set when its turn comes again
        assert stage.probe.verdict == "agrees"
