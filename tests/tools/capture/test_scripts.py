"""A script meets what it meets when run by itself, and is never blamed for this machine."""

import json
import shlex
import subprocess
import sys
import venv
from pathlib import Path

import numpy as np
import psutil
import pytest

from lighting.tools.capture.python import process
from lighting.tools.capture.python.script import watching_script
from lighting.tools.errors import LightingError
from tests.support import assert_refused, wait_until
from tests.tools.capture.scripts import (
    CORE,
    IN_PYGAME,
    first_frame,
    shows_the_wedge,
    watch,
    write,
)


@pytest.fixture(autouse=True)
def in_an_empty_folder(gl_context, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX":
        monkeypatch.delenv(name, raising=False)


def wedge(edits, name="a.py"):
    return write(Path(name), edits)


def angles(snapshot):
    models = [frame.draws[0].uniforms["model"] for frame in snapshot.frames]
    return [np.arctan2(model[1, 0], model[0, 0]) % (2 * np.pi) for model in models]


@pytest.mark.parametrize("has_display", [False, True])
@pytest.mark.parametrize("toolkit", ["glfw", "pygame"])
def test_either_toolkit_in_the_learners_python(
    learners_python, request, monkeypatch, toolkit, has_display
):
    if has_display:  # an imitation of macOS and Windows, where the toolkit makes a hidden window
        monkeypatch.setattr(process, "HAS_EGL", False)
        monkeypatch.setenv("DISPLAY", request.getfixturevalue("display"))
    edits = {
        "# set-up": "import OpenGL; assert OpenGL.__version__ < '4'",
        "# ending": "open('b', 'w')",
    }
    snapshot = watch(wedge(edits | (IN_PYGAME if toolkit == "pygame" else {})), 60, learners_python)
    assert shows_the_wedge(snapshot)
    assert angles(snapshot) == pytest.approx([one.seconds for one in snapshot.frames], abs=0.002)
    assert snapshot.frames[-1].seconds > 0.1
    assert Path("b").exists()


def test_a_python_needs_only_pyopengl_and_numpy(learners_python, tmp_path):
    # `env` is also a program's name.
    subprocess.run([learners_python, "-m", "venv", "--without-pip", "env"], check=True)
    (packages,) = Path("env").glob("lib/*/site-packages")
    assert "env/bin/python -m pip install PyOpenGL numpy" in watch(wedge({}), 60, "env").gave_up
    for name in "OpenGL", "numpy", "numpy.libs", "glfw":
        (installed,) = learners_python.parent.parent.glob(f"lib/*/site-packages/{name}")
        (packages / name).symlink_to(installed)
    assert shows_the_wedge(watch(wedge({}), 60, "env"))


def test_the_command_takes_a_python_and_arguments(lighting, learners_python):
    wedge({"# set-up": "assert sys.argv[1:] == ['--json', 'a b']"})
    result = lighting("check a.py --json --python", learners_python, "--", "--json", "a b")
    assert json.loads(result.stdout)["verdict"] == "right"
    assert_refused(lighting("check a.py --python nowhere"), "--python", "nowhere")


def test_a_python_that_cannot_start_is_bad_input():
    Path("python").write_bytes(b"\0")
    Path("python").chmod(0o755)
    with pytest.raises(LightingError, match="not a program"):
        watch(wedge({}), 60, "./python")  # and not the one on the PATH


@pytest.mark.parametrize(
    "edits",
    [
        {"# hints": "glfw.window_hint(glfw.DOUBLEBUFFER, 0)", "# set-up": "glDrawBuffer(GL_FRONT); glReadBuffer(GL_FRONT)", "glfw.swap_buffers(window)": "glFlush()"},
        {"# set-up": "assert glGenTextures(1) == glGenFramebuffers(1) == 1; glBindFramebuffer(GL_FRAMEBUFFER, 0); glDrawBuffer(GL_BACK)"},
        {"# hints": f"{CORE}glfw.window_hint(glfw.SAMPLES, 16); glfw.init()", "# set-up": "assert glGetInteger(GL_SAMPLES) and glGetInteger(GL_CONTEXT_PROFILE_MASK) == 1"},
        {"glfw.init()": f"{CORE}\nglfw.init()", "# set-up": "glMatrixMode(GL_MODELVIEW)"},
        {"(64, 48, ": "(9, 9, ", "# set-up": "glfw.set_window_size(window, 64, 48); glViewport(0, 0, 64, 48)"},
        {"import glfw": "import glfw\nfrom OpenGL.GLUT import *\nfrom glfw.GLFW import *", "glfw.swap_buffers": "glfwSwapBuffers", "# set-up": "from OpenGL.raw.GL.VERSION.GL_1_1 import glDrawArrays"},
        {"# set-up": "for _ in range(3): glClear(GL_COLOR_BUFFER_BIT); glfw.swap_buffers(window)\nglfw.set_time(0)"},
        {"while not glfw.window_should_close(window)": "for _ in [0]", "glfw.swap_buffers(window)": "", "# ending": "glfw.terminate()"},
    ],
    ids=[
        "single buffer", "its own names and framebuffer", "core with samples", "hints before init",
        "resized", "other imports", "blank frames first", "one frame",
    ],
)  # fmt: skip
def test_it_gets_the_window_that_it_asks_for(edits):
    snapshot = watch(wedge(edits))
    assert shows_the_wedge(snapshot)
    assert len(first_frame(snapshot).draws) == 1


def test_no_depth_bits_give_no_depth_buffer():
    frame = first_frame(watch(wedge({"# hints": "glfw.window_hint(glfw.DEPTH_BITS, 0)"})))
    assert not frame.draws[0].has_depth_buffer


def test_a_version_that_the_driver_lacks_is_unchecked_and_the_advice_works(monkeypatch):
    """An imitation of a driver that gives exactly what is asked for, up to 4.1."""
    monkeypatch.setenv("MESA_GL_VERSION_OVERRIDE", "4.1")
    monkeypatch.setenv("MESA_GLSL_VERSION_OVERRIDE", "410")
    monkeypatch.setenv("MESA_SHADER_CACHE_DISABLE", "true")  # or it knows the shader from last time
    asks = wedge({"# hints": CORE.replace("MAJOR, 3", "MAJOR, 4")}, "asks.py")
    needs = wedge({"#version 330": "#version 430"}, "needs.py")
    assert "asks for OpenGL 4.3" in watch(asks).gave_up
    gave_up = watch(needs).gave_up
    assert "GLSL 4.3 (needs.py:11)" in gave_up
    for setting in gave_up.split("`")[-2].split()[:2]:
        monkeypatch.setenv(*setting.split("="))
    assert shows_the_wedge(watch(asks))
    assert shows_the_wedge(watch(needs))


def test_our_queries_work_on_opengl_2(monkeypatch):
    """An imitation of the context that macOS gives with no core hint."""
    monkeypatch.setenv("MESA_GL_VERSION_OVERRIDE", "2.1")
    lacks = "framebuffer_object vertex_array_object uniform_buffer_object instanced_arrays"
    monkeypatch.setenv("MESA_EXTENSION_OVERRIDE", " ".join(f"-GL_ARB_{x}" for x in lacks.split()))
    edits = {
        "#version 330 core": "#version 120",
        "layout(location = 0) in": "attribute",
        "layout(location = 1) in": "attribute",
        "out vec3": "varying vec3",
        "in vec3": "varying vec3",
        "out vec4 colour;": "#define colour gl_FragColor",
        "glBindVertexArray(glGenVertexArrays(1))": "assert glGetString(GL_VERSION) < b'3'",
    }
    snapshot = watch(wedge(edits))
    assert shows_the_wedge(snapshot)
    assert first_frame(snapshot).draws[0].has_depth_buffer


@pytest.mark.parametrize(
    ("script", "line", "file"),
    [
        ("a.py", "from lighting import SUN", "lighting.py"),
        ("top/scenes/a.py", "from lighting.sun import SUN", "top/lighting/sun.py"),
        ("top/scenes/a.py", "from scenes.sun import SUN", "top/scenes/sun.py"),
        ("top/scenes/a.py", "from .sun import SUN", "top/scenes/sun.py"),
        ("我的 src/a.py", "exec(open('sun.txt').read())", "我的 src/sun.txt"),
        ("src/a.py", "exec(open('src/sun.txt').read())", "src/sun.txt"),
        ("top/src/a.py", "assert ctypes.CDLL(None).access(b'data/sun.txt', 0) == 0; exec(open('data/sun.txt').read())", "top/data/sun.txt"),
        ("top/src/a.py", "open(__file__); os.path.exists('data/sun') or sys.exit(); exec(open('data/sun').read())", "top/data/sun"),
    ],
)  # fmt: skip
def test_it_finds_its_own_modules_and_files(script, line, file):
    path = wedge({"import sys": f"import os, sys\n{line}", "0.6, 0, -0.8)": "*SUN)"}, script)
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("SUN = 0.6, 0, -0.8\n")
    if file.startswith(("lighting/", "top/lighting/")):
        Path(file).with_name("__init__.py").touch()
    snapshot = watch(path)
    assert shows_the_wedge(snapshot)
    assert str(Path(file).absolute()) in snapshot.files
    assert not list(Path().rglob("__pycache__"))


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("try: import pyrr\nexcept ImportError: sys.exit('get pyrr')", "-m pip install pyrr"),
        ("import cv2", f"{shlex.quote(sys.executable)} -m pip install opencv-python"),
        ("import numpy; numpy.round_(1)", "`lighting check a.py --python PYTHON`"),
        ("import numpy; numpy.product([1])", "other versions of its packages"),
        ("speed = float(sys.argv[1])", "`lighting check a.py -- ARGUMENTS`"),
        ("import argparse as a; p = a.ArgumentParser(); p.add_argument('obj'); p.parse_args()", "required: obj"),
        ("len(sys.argv) > 1 or sys.exit(print('Usage: a.py OBJ'))", "Usage: a.py OBJ"),
        ("input()", "waits for input from the terminal (a.py:3)"),
        ("open('/dev/full', 'wb', 0).write(b'a')", "No space left"),
        ("open('data\\\\A.PY')", "the file here is a.py"),
        ("import pyglet.window", "it uses pyglet"),
        ("from PyQt5 import QtWidgets", "it uses PyQt5"),
        ("from OpenGL.GLUT import *; glutInit(); glutCreateWindow(b'a')", "it uses GLUT"),
        ("import os; os._exit(7)", "stopped, with code 7"),
        ("while True: print('x' * 9999)", "no frame in 1 s, and was at a.py:3. Try `lighting check a.py --timeout 3`"),
    ],
)  # fmt: skip
def test_what_comes_from_the_surroundings_is_unchecked_and_leaves_no_process(tmp_path, code, said):
    sleeper = [sys.executable, "-c", "import time; time.sleep(99)", str(tmp_path)]
    Path("a.py").write_text(f"import subprocess, sys\nsubprocess.Popen({sleeper})\n{code}\n")
    snapshot = watch(Path("a.py"), 1 if "True" in code else 60)
    assert said in snapshot.gave_up
    assert not snapshot.failure
    commands = lambda: [one.info["cmdline"] for one in psutil.process_iter(["cmdline"])]  # noqa: E731
    wait_until(lambda: sleeper not in commands(), 5)


def test_the_python_to_try_is_one_in_the_project():
    venv.create(".venv", symlinks=True)
    Path("a.py").write_text("import pyrr")
    assert "`lighting check a.py --python .venv/bin/python`" in watch(Path("a.py")).gave_up


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import numpy; numpy.arrray", "AttributeError"),
        ("import helper.missing", "ModuleNotFoundError"),
        ("open('nowhere.vert')", "FileNotFoundError"),
        ("import sys; sys.exit('no luck')", "no luck"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("from OpenGL import GL; GL.glDrawArrays(4)", "Error"),
    ],
)
def test_its_own_bug_has_its_traceback_through_the_learners_files(code, said):
    Path("helper.py").write_text(f"def work():\n    {code}\n")
    Path("a.py").write_text("import helper\n\nhelper.work()\n")
    snapshot = watch(Path("a.py"))
    assert said in snapshot.failure.text
    lines = [snapshot.failure.place, *snapshot.failure.place.callers]
    assert [(Path(one.file).name, one.line) for one in lines] == [("helper.py", 2), ("a.py", 3)]
    assert str(Path("helper.py").absolute()) in snapshot.files


def test_a_standard_library_behind_a_link_is_not_the_learners(monkeypatch):
    """An imitation of Homebrew's Python."""
    Path("link").symlink_to(sys.base_prefix)
    monkeypatch.setenv("PYTHONHOME", str(Path("link").absolute()))
    Path("a.py").write_text("import pathlib\npathlib.Path('nowhere').read_text()\n")
    assert watch(Path("a.py")).failure.place[:2] == (str(Path("a.py").absolute()), 2)


def test_an_error_in_our_reading_is_not_the_learners():
    sabotage = "np.array_equal = None"  # which we call on a buffer that is read again
    snapshot = watch(wedge({"# set-up": sabotage}))
    assert "no fault of yours" in snapshot.gave_up
    assert not snapshot.failure


def test_a_window_before_init_is_its_own_mistake():
    edits = {"glfw.init()": "", "glfw.make_context_current(window)": "assert window"}
    assert "AssertionError" in watch(wedge(edits)).failure.text


def test_a_crowded_scene_is_judged_from_the_frames_that_there_is_time_for():
    snapshot = watch(
        wedge({"    draw(glfw.get_time())": "    for n in range(30_000): draw(n)"}), 20
    )
    frame = first_frame(snapshot)
    assert (len(frame.draws), frame.alike_unread, frame.unread) == (23, 29_977, 0)
    assert len(snapshot.frames) <= 2


@pytest.mark.parametrize(
    "edits",
    [
        {"# ending": "log.write('saved')"},
        {"not glfw.window_should_close(window)": "log.write('saved')"},
    ],
    ids=["at its end", "it ignores its window"],
)
def test_it_ends_as_if_its_window_had_closed(edits):
    assert shows_the_wedge(watch(wedge({"# set-up": "log = open('log', 'w')"} | edits)))
    assert Path("log").read_text().startswith("saved")


@pytest.mark.parametrize(
    "waits", ["while not glfw.window_should_close(window): pass", "threading.Event().wait()"]
)
def test_stopping_it_early_loses_nothing(waits):
    code = f"import threading; log = open('log', 'w'); log.write('saved')\n{waits}"
    with watching_script(wedge({"# set-up": code}), 60):
        wait_until(Path("log").exists)
    assert Path("log").read_text() == "saved"


def test_one_that_cannot_be_stopped_is_killed(monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0)
    Path("a.py").write_text("sum(range(10**13))")  # which never lets another thread run
    assert "hung for 0.5 s" in watch(Path("a.py"), 0.5).gave_up


def test_its_files_are_those_that_it_reads_or_misses_and_never_writes():
    Path("state").write_text("1")
    Path("read").write_text("1")
    reads = "open('state'); open('read'); os.path.exists('missing'); open('out', 'w')"
    edits = {"import sys": "import os", "# set-up": reads, "# ending": "open('state', 'w')"}
    assert {Path(file).name for file in watch(wedge(edits)).files} == {"a.py", "read", "missing"}


def test_one_that_never_swaps():
    snapshot = watch(wedge({"    glfw.swap_buffers(window)\n": ""}))
    assert snapshot.never_swaps
