import os
import resource
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from lighting.tools.cli import arguments
from lighting.tools.errors import LightingError
from lighting.tools.lab.options import OPTIONS, render_command, settings_from
from lighting.tools.lab.settings import Settings
from tests.support import assert_refused, rgb


def parse(text):
    return settings_from(arguments.parse(shlex.split(text)))


def under_4_gb():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *(
            (f"point --light {light}", {"light": (-1, -1, 0.5)})
            for light in (
                "-1,-1,.5",
                "-1, -1, 0.5",
                "'-1, -1, 0.5'",
                "-1 -1 0.5",
                "-1，-1，0.5",
                "-1， -1， 0.5",
                "－１，－１，０．５",
                "−1,−1,0.5",
                "'(-1, -1, 5e-1)'",
                "-1 , -1 , 0.5",
            )
        ),
        ("--light -1,-1,0 point", {"light": (-1, -1, 0)}),
        ("point --light=-1, -1, 0", {"light": (-1, -1, 0)}),
        *(
            (f"point --size {size}", {"size": (320, 200)})
            for size in ("320X200", "320×200", "320 x 200", "'320*200'")
        ),
        ("Point --time -1e1", {"seconds": -10}),
        ("POINT --frame 90", {"seconds": 1.5}),
        (
            "point --show Normals, light --shape Torus",
            {"show": ("normals", "light"), "shape": "torus"},
        ),
        ("point --show light --show normals", {"show": ("light", "normals")}),
        ("point --set a=1, -2， 3 --set b＝true", {"uniforms": (("a", (1, -2, 3)), ("b", (1,)))}),
        ("point --normal-matrix Inverse_Transpose", {"normal_matrix": "inverse-transpose"}),
    ],
)
def test_what_people_type(typed, meant):
    assert parse(f"run {typed}") == Settings("point", **meant)


NUMERIC = [
    ("run", "--frames", "{}"),
    ("render -o a.gif", "--fps", "{}"),
    ("render -o a.gif", "--duration", "{}"),
    ("compare", "--timeout", "{}"),
    ("run", "--time", "{}"),
    ("run", "--frame", "{}"),
    ("run", "--samples", "{}"),
    ("run", "--zoom", "{}"),
    ("run", "--size", "{}x9"),
    ("run", "--orbit", "1,{}"),
    ("run", "--probe", "1,{}"),
    ("run", "--light", "1,{},1"),
    ("run", "--stretch", "1,{},1"),
    ("run", "--move", "1,{},1"),
]


@pytest.mark.parametrize(("command", "flag", "pattern"), NUMERIC)
def test_numbers_that_are_no_use_are_refused_by_option(command, flag, pattern):
    for value in "nan", "inf", "-inf", "1e99", "9" * 5000, "-1e99", "abc", "", "1,5":
        with pytest.raises(LightingError, match=flag):
            parse(f"{command} point {flag} '{pattern.format(value)}'")


@given(
    st.sampled_from([option.flag for option in OPTIONS]), st.text() | st.text("0123456789,.-x e")
)
def test_any_text_gives_settings_or_a_message(flag, text):
    try:
        assert parse(f"run point {flag}={shlex.quote(text)}").lesson == "point"
    except LightingError as error:
        assert flag in str(error)


@given(
    st.builds(
        Settings,
        lesson=st.just("point"),
        seconds=st.floats(-1e9, 1e9),
        light=st.none() | st.tuples(*[st.floats(-1e6, 1e6)] * 3),
        shape=st.sampled_from(["cube", "torus", "/a b/$(x)'模型.obj"]),
        orbit=st.tuples(*[st.floats(-360, 360)] * 2),
        show=st.sampled_from([(), ("normals", "light")]),
        split=st.booleans(),
        uniforms=st.sampled_from([(), (("a", (1.5,)), ("b[1].c", (-1, 0, 2)))]),
        paint=st.sampled_from([None, ("vert", 19)]),
    )
)
def test_the_printed_command_gives_the_same_settings(settings):
    assert parse(render_command(settings, Path("a.png")).removeprefix("lighting ")) == settings


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("render pint -o a.png", "directional, point"),
        ("render point -o a.jpg", ".png"),
        ("render point -o a-%3d.png", "%03d"),
        ("render point --fps 5 -o a.png", "need an animation"),
        ("render point --fps 0 -o a.gif", "--fps"),
        ("render point --duration -1 -o a.gif", "--duration"),
        ("render point --duration 86400 -o a.gif", "limit of 20,000"),
        ("render point --size 0x9 -o a.png", "--size"),
        ("render point --size 16384x16384 -o a.png", "limit"),
        ("render point --size 16000x9 --split -o a.png", "driver's limit"),
        ("render point --samples 64 -o a.png", "driver's limit"),
        ("render point --samples -1 -o a.png", "--samples"),
        ("render point --stretch 1,0,1 -o a.png", "singular"),
        ("render point --time 1 --frame 2 -o a.png", "not allowed with"),
        ("render point --shaders nowhere -o a.png", "not a folder"),
        ("render point --shaders . -o a.png", "point.vert"),
        ("render point --shape shpere -o a.png", "sphere"),
        ("render point --shape gone.obj -o a.png", "gone.obj: no such file"),
        ("render directional --light 0,0,0 -o a.png", "zero"),
        ("render directional --no-ambient -o a.png", "directional.frag"),
        ("render point-stale --normal-matrix model -o a.png", "has none"),
        ("run point --frames 0", "--frames"),
        ("run point --samples 64", "driver's limit"),
        ("probe point 300 0", "outside the 300x300"),
        ("probe point -1 0", "between 0"),
        ("compare --original page.html", "no page at"),
        ("render point --set u_Nothing=1 -o a.png", "no u_Nothing, but"),
        ("render point --set u_LightColor=1,1 -o a.png", "takes 4 numbers"),
        ("render point --set u_LightColor -o a.png", "NAME=VALUES"),
        ("render point --paint frag:1 -o a.png", "assigns nothing"),
        ("render point --split --beside point -o a.png", "choose one"),
        ("check nothing.py", "no such file"),
        ("check .", "name a file"),
        ("check http://127.0.0.1:1/ --watch", "needs files"),
        ("check point directional --watch", "one PATH"),
        ("check point --click button", "for a page"),
        ("check http://127.0.0.1:1/ -- cube.obj", "for a script"),
        ("check point --lang fr", "--lang"),
        ("copy ./point mine", "not one of"),
        ("compare point --click button", "need --original"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(lighting, tmp_path, command, cause):
    assert_refused(lighting(command, preexec_fn=under_4_gb), cause)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    "options",
    [
        "--size 1x1",
        "--size 7680x4320",
        "--samples 1",
        "--samples 2",
        "--time 1e9 --zoom 0.1",
        "--zoom 10 --orbit 0,90",
        "--stretch -100,0.01,100",
        "--move 1.3,1.3,1.3",
        "--light 1e6,-1e6,1e-9",
    ],
)
def test_extremes_within_the_limits_draw(lighting, tmp_path, options):
    result = lighting(
        f"render point --show normals,light --probe 0,0 {options} -o a.png", preexec_fn=under_4_gb
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert Image.open(tmp_path / "a.png").size == (parse(f"run point {options}").size or (300, 300))


def test_a_driver_that_cannot_antialias_draws_unless_asked_to(lighting, tmp_path):
    softpipe = {"GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": "1"}
    if "no usable OpenGL" in lighting("render point --samples 0 -o none.png", env=softpipe).stderr:
        pytest.skip("needs Mesa's softpipe: sudo apt install libgl1-mesa-dri")
    assert lighting("render point -o default.png", env=softpipe).returncode == 0
    assert (rgb(tmp_path / "default.png") == rgb(tmp_path / "none.png")).all()
    assert_refused(lighting("render point --samples 4 -o a.png", env=softpipe), "driver's limit")


def test_too_little_memory_is_a_refusal(lighting):
    limit = (1200 << 20, 1200 << 20)
    result = lighting(
        "render point --size 6300x6300 -o a.png",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit),
    )
    assert_refused(result, "out of memory")


def test_chinese_paths_on_a_terminal_that_is_not_utf_8(lighting, tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for environment in ascii_only, {"PYTHONIOENCODING": "cp437"}:
        assert lighting("shaders", "我的 着色器", env=environment).returncode == 0
        result = lighting(
            "render point --shaders", "我的 着色器", "-o", "图 片/光.png", env=environment
        )
        assert (result.returncode, result.stderr) == (0, "")
        assert rgb(tmp_path / "图 片/光.png").shape == (300, 300, 3)
    for command in "trace point --setup", "probe point 9 9", "compare point", "render --help":
        assert lighting(command, env=ascii_only).returncode == 0


def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(lighting):
    reader, writer = os.pipe()
    os.close(reader)
    for command, code in (
        ("trace directional --setup", 0),
        ("compare point --no-ambient", 1),
        ("--help", 0),
    ):
        result = lighting(command, stdout=writer)
        assert (result.returncode, result.stderr) == (code, "")
    os.close(writer)


def test_output_to_a_full_disk_is_an_error(lighting):
    with Path("/dev/full").open("w") as full:
        assert_refused(lighting("trace point", stdout=full), "No space")


@pytest.mark.parametrize(
    ("environment", "why"),
    [
        ({}, "there is no display"),
        ({"DISPLAY": ":9999"}, ":9999"),
        ({"WAYLAND_DISPLAY": "gone", "XDG_RUNTIME_DIR": "/tmp"}, "PYGLFW_LIBRARY_VARIANT=x11"),
    ],
)
def test_with_no_display_run_writes_a_gif(lighting, tmp_path, environment, why):
    result = lighting("run directional --size 40x30", env=environment)
    assert (result.returncode, result.stderr) == (0, "")
    assert why in result.stdout
    assert "out/directional.gif" in result.stdout
    assert Image.open(tmp_path / "out/directional.gif").n_frames == 188


@pytest.mark.parametrize("command", ["run point", "render point -o a.png", "compare"])
@pytest.mark.parametrize("missing", ["driver", "libEGL", "libOpenGL libGL libEGL"])
def test_with_no_opengl_it_says_what_to_install(lighting, tmp_path, command, missing):
    (tmp_path / "sitecustomize.py").write_text(
        "import ctypes\n"
        "real = ctypes.CDLL.__init__\n"
        "def load(self, name, *rest, **named):\n"
        f"    gone = str(name).rpartition('/')[2].startswith({tuple(missing.split())})\n"
        "    real(self, 'missing.so' if gone else name, *rest, **named)\n"
        "ctypes.CDLL.__init__ = load\n"
    )
    no_driver = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nowhere.json"}
    result = lighting(
        command, env=no_driver if missing == "driver" else {"PYTHONPATH": str(tmp_path)}
    )
    assert_refused(result, "no usable OpenGL", "apt install")


@pytest.mark.parametrize(
    ("environment", "protocol"),
    [
        ({"DISPLAY": ":9", "WAYLAND_DISPLAY": "way"}, "X11"),
        ({"WAYLAND_DISPLAY": "way"}, "Wayland"),
        ({"DISPLAY": ":9", "XDG_SESSION_TYPE": "wayland"}, "Wayland"),
        ({"XDG_SESSION_TYPE": "wayland", "PYGLFW_LIBRARY_VARIANT": "X11"}, "X11"),
    ],
)
def test_the_sessions_glfw_loads_without_a_second_python(environment, protocol):
    code = (
        "import subprocess, lighting.tools.cli.main; subprocess.Popen = None;"
        "lighting.tools.cli.main.prepare_process();"
        "import glfw; print(glfw.get_version_string())"
    )
    assert protocol in subprocess.check_output(
        [sys.executable, "-c", code], env=environment, text=True
    )


def test_importing_changes_no_global_and_help_loads_nothing_heavy(gl_context):
    code = (
        "import os, sys; before = dict(os.environ); import lighting.tools.cli.main;"
        "lighting.tools.cli.arguments.build_parser();"
        "assert not {'numpy', 'OpenGL', 'glfw'} & set(sys.modules);"
        "import lighting.tools.lab.stage, lighting.host.window, OpenGL;"
        "assert OpenGL.ERROR_CHECKING and os.environ == before"
    )
    subprocess.run([sys.executable, "-c", code], check=True, env={"WAYLAND_DISPLAY": "way"})


def test_a_broken_accelerator_is_no_traceback(lighting, tmp_path):
    (tmp_path / "OpenGL_accelerate.py").write_text("raise ValueError('numpy.dtype size changed')")
    assert lighting("check point", env={"PYTHONPATH": str(tmp_path)}).returncode == 0
