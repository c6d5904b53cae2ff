"""The real window, under Xvfb with a window manager."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from lighting.tools.cli.copies import copy_lesson
from lighting.tools.ui.screen import PANEL_POINTS
from tests.support import (
    LIGHTING,
    ROOT,
    edit,
    headless_environment,
    need,
    rgb,
    running,
    wait_until,
    x_server,
    xdotool,
)

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Desktop:
    """A `lighting run` on an X display, and a reader's hands and eyes."""

    def __init__(self, process, display):
        self.process, self.display = process, display
        self.xdotool = partial(xdotool, display)
        self.id = self.xdotool("search --sync --onlyvisible --name ^lighting:").strip()
        self.xdotool(f"windowfocus --sync {self.id}")
        wait_until(lambda: len(np.unique(self.screen())) > 20)

    def point_at(self, x, y, then=""):
        self.xdotool(f"mousemove --window {self.id} {x} {y} sleep 0.1 {then} sleep 0.1")

    def screen(self):
        info = subprocess.check_output(
            ["xwininfo", "-display", self.display, "-id", self.id], text=True
        )
        facts = dict(line.strip().split(": ", 1) for line in info.splitlines() if ": " in line)
        names = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        x, y, width, height = (int(facts[name]) for name in names)
        return np.asarray(ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display))

    def shows(self, expected):
        height, width, _ = expected.shape
        wait_until(lambda: np.array_equal(self.screen()[:height, :width], expected))

    def command(self, keys=""):
        self.xdotool(f"key {keys} c")
        return self.process.stdout.readline().strip()

    def exits_cleanly(self):
        assert self.process.communicate(timeout=20)[1] == ""
        assert self.process.returncode == 0


@pytest.fixture(scope="session")
def managed_display(display):
    for program, package in (
        ("xdotool", "xdotool"),
        ("openbox", "openbox"),
        ("xwininfo", "x11-utils"),
    ):
        need(program, package)
    with running(["openbox"], env=headless_environment(DISPLAY=display), **QUIET):
        ask = ["xprop", "-display", display, "-root", "_NET_SUPPORTING_WM_CHECK"]
        wait_until(lambda: b"window id" in subprocess.check_output(ask))
        yield display


@pytest.fixture
def window(managed_display, gl_context, tmp_path):
    with ExitStack() as stack:

        def start(text, *more, display=managed_display, launcher=LIGHTING):
            process = running(
                [*launcher, "run", *text.split(), *more],
                cwd=tmp_path,
                env=headless_environment(DISPLAY=display),
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
            return Desktop(stack.enter_context(process), display)

        yield start


@pytest.mark.parametrize(("lesson", "size"), [("directional", (800, 598)), ("point", (600, 600))])
def test_the_canvas_is_the_rendered_picture_with_the_panel_beside_it(window, picture, lesson, size):
    desktop = window(f"{lesson} --paused --time 0.7 --debug")
    desktop.shows(picture(lesson, size=size, seconds=0.7))
    assert desktop.screen().shape == (size[1], size[0] + PANEL_POINTS, 3)


@pytest.mark.parametrize(
    ("way", "paused"),
    [("Escape", ""), ("alt+F4", ""), ("ctrl+c", ""), ("interrupt", ""), ("button", "--paused")],
)
def test_each_way_to_exit(window, tmp_path, way, paused):
    desktop = window(f"point {paused}")
    if way == "interrupt":
        desktop.process.send_signal(signal.SIGINT)
    elif way == "button":
        desktop.point_at(930, 169, "click 1")
    else:  # alt+F4 makes the window manager send what its close button sends
        desktop.xdotool(f"key {way}")
    desktop.exits_cleanly()
    assert os.listdir(tmp_path) == []


def test_an_interrupt_is_not_lost_while_an_event_is_handled(window):
    code = (
        "import signal; from lighting.tools.ui.controls import Controls\n"
        "Controls.press = lambda *_: signal.raise_signal(signal.SIGINT)\n"
        "import lighting.__main__"
    )
    desktop = window("point --paused", launcher=[sys.executable, "-c", code])
    desktop.xdotool("key a")
    desktop.exits_cleanly()


def test_every_key(window):
    desktop = window("point --paused --debug")
    for keys, options in (
        ("a", "--no-ambient"),
        ("x x shift+y z", "--light 1.02,1.09,1.21"),
        ("shift+x", "--light 0.99,1.1,1.2"),
        ("Right Right Right Right Left", "--time 0.05"),
        ("n b", "--show normals,light"),
        ("m", "--normal-matrix model"),
        ("f", "--normals smooth"),
        ("o f", "--shape sphere --normals flat"),
        ("o o", "--shape torus"),
        ("1 shift+2 3 3", "--stretch 1.05,0.95,1.1"),
        ("4 5 shift+6", "--move 0.05,0.05,-0.05"),
        ("Tab", "render point-stale "),
        ("s", "--split"),
    ):
        assert options in desktop.command(f"r {keys}")
    wait_until(lambda: "--size 600x600 --split" in desktop.command())  # the window has widened
    wait_until(
        lambda: desktop.command("r") == "lighting render point --size 600x600 -o out/point-001.png"
    )
    folded = desktop.screen()
    desktop.xdotool("key l")
    wait_until(lambda: (desktop.screen()[400:] != folded[400:]).any())
    desktop.xdotool("key space sleep 0.3 key space")
    assert "--time" in desktop.command() == desktop.command()


def test_a_slider_drag_and_a_switch(window, picture):
    desktop = window("point --paused")
    desktop.point_at(710, 144, "mousedown 1")
    desktop.point_at(610, 300, "mouseup 1")
    desktop.point_at(622, 119, "click 1")
    desktop.shows(picture("point", size=(600, 600), light=(-2, 1.1, 1.2), no_ambient=True))
    desktop.point_at(804, 94, "click 1")  # the middle of the time slider
    assert abs(float(desktop.command().partition("--time ")[2].split()[0]) - 6) < 0.2


def test_a_drag_carries_the_bulb_round_the_cube_and_the_wheel_brings_it_closer(window):
    def bulb():
        command = desktop.command()
        assert "--orbit" not in command
        return [float(n) for n in command.partition("--light ")[2].split()[0].split(",")]

    desktop = window("point --paused --show light")
    desktop.point_at(88, 300, "mousedown 1")
    desktop.point_at(88 + 450, 300)  # half a turn
    assert bulb() == pytest.approx([-1, 1.1, -1.2], abs=0.01)
    desktop.xdotool("click --repeat 7 --delay 5 4 mouseup 1")
    assert bulb() == pytest.approx(np.divide([-1, 1.1, -1.2], 1.1**7), abs=0.01)


def test_a_click_on_a_line_paints_it_and_values_follow_a_save(window, shaders):
    desktop = window("directional --paused --time 0.7 --shaders", shaders)
    desktop.point_at(390, 210, "click 1")
    desktop.point_at(990, 173, "click 1")  # the Shader tab
    wait_until(lambda: (desktop.screen()[200:, 800:] == (115, 204, 255)).all(axis=2).any())
    before = desktop.screen()[200:, 800:]
    edit(shaders / "directional.frag", "(-lightDirection)", "(vec3(0.5, 0, 0) - lightDirection)")
    wait_until(lambda: (desktop.screen()[200:, 800:] != before).any())
    desktop.point_at(1000, 275, "click 1")
    assert "--paint frag:11" in desktop.command()


def test_a_uniform_that_nothing_sets_gets_a_control(window, shaders):
    edit(shaders / "directional.frag", "varying", "uniform float glow;\nvarying")
    edit(shaders / "directional.frag", "vec3(0.3)", "vec3(glow)")
    desktop = window("directional --paused --shaders", shaders)
    assert "`glow` is never set" in desktop.process.stderr.readline()
    desktop.command("l")

    def rows_of_the_lab_button():
        return np.flatnonzero((abs(desktop.screen()[:, -20] - np.array([43, 77, 122])) < 2).all(1))

    wait_until(lambda: rows_of_the_lab_button().size)
    desktop.point_at(1010, 20, "sleep 0.3")  # while the panel settles
    desktop.point_at(1010, rows_of_the_lab_button()[-1] + 20, "click 1")
    assert "--set glow=0.5" in desktop.command()


def test_saving_the_python_reloads_it_and_an_exception_keeps_the_picture(window, picture, tmp_path):
    lesson, _, fragment = copy_lesson("point", tmp_path / "mine", blank=False)
    desktop = window("mine --paused")
    edit(lesson, "glm.vec3(1, 1.1, 1.2)", "glm.vec3(2, 1, 0)")
    moved = picture("point", size=(600, 600), light=(2, 1, 0))
    desktop.shows(moved)
    edit(lesson, "        GL.glClear(", "        oops()\n        GL.glClear(")
    assert "NameError" in desktop.process.stderr.readline()
    desktop.command("o o o")  # loads the lesson again, as it last was good
    desktop.shows(moved)

    edit(lesson, "oops()", "assert not 20 < milliseconds < 50")
    edit(fragment, "= v_Color", "= v_Color.bgra")
    desktop.shows(moved[..., ::-1])
    good = picture("point", seconds=1 / 60, size=(600, 600), light=(2, 1, 0))[..., ::-1]
    desktop.command("Right")
    desktop.shows(good)
    desktop.command("Right")
    assert any("AssertionError" in desktop.process.stderr.readline() for _ in range(2))
    desktop.shows(good)


def test_each_broken_save_leaves_a_message_and_the_last_good_picture(window, picture, tmp_path):
    lesson, vertex, _ = copy_lesson("point", tmp_path / "mine", blank=False)
    good, helper = lesson.read_text(encoding="utf-8"), lesson.with_name("helper.py")
    helper.write_text("bulb = oops")
    desktop = window("mine --paused")
    for old, new, said in (
        ("cycle_seconds=360", "cycle_seconds=-360", "lesson.py:"),
        ("SCENE = Scene(", "SCENE = None and Scene(", "lesson.py:"),
        ("glm.vec3(1, 1.1, 1.2)", "glm.vec3(__import__('helper').bulb)", "helper.py:1"),
    ):
        lesson.write_text(good.replace(old, new), encoding="utf-8")
        assert said in desktop.process.stderr.readline()
        desktop.process.stderr.readline()  # the quoted line
        desktop.command()
        desktop.shows(picture("point", size=(600, 600)))
    helper.write_text("bulb = 2, 1, 0")
    moved = picture("point", size=(600, 600), light=(2, 1, 0))
    desktop.shows(moved)
    vertex.unlink()
    assert "point.vert" in desktop.process.stderr.readline()
    desktop.shows(moved)


def test_keys_reach_a_copy(window, picture, tmp_path):
    lesson = copy_lesson("point", tmp_path / "mine", blank=False)[0]
    edit(lesson, "import numpy as np", "import glfw\nimport numpy as np")
    is_down = "glfw.get_key(glfw.get_current_context(), glfw.KEY_K)"
    edit(lesson, "milliseconds / 1000 % 360", is_down)
    desktop = window("mine --paused")
    desktop.xdotool("keydown k")
    desktop.shows(picture("point", size=(600, 600), seconds=1))
    desktop.xdotool("keyup k")
    desktop.shows(picture("point", size=(600, 600)))


def test_two_canvases_open_where_they_differ_and_fit_a_laptop(window):
    with x_server("1366x768x24") as display:
        desktop = window("directional --split --paused", display=display)
        screen = desktop.screen().astype(int)
        assert screen.shape[:2] == (598, 1366)
        width = (1366 - PANEL_POINTS) // 2
        left, right = screen[50:, 5 : width - 5], screen[50:, width + 5 : 2 * width - 5]
        assert (abs(left - right).max(axis=2) > 100).mean() > 0.1


def test_full_screen_with_the_panel_and_without_and_esc_leaves_it_first(window, picture):
    desktop = window("point --paused")
    desktop.xdotool("key F11")
    wait_until(lambda: f"--size {2000 - 2 * PANEL_POINTS}x1300" in desktop.command())
    desktop.xdotool("key h")
    desktop.shows(picture("point", size=(2000, 1300)))
    desktop.xdotool("key h Escape")
    wait_until(lambda: "--size 600x600" in desktop.command())
    desktop.xdotool("key Escape")
    desktop.exits_cleanly()


def test_a_resize(window, picture):
    desktop = window("directional --paused")
    desktop.xdotool(
        f"windowsize {desktop.id} 60 40 sleep 0.2 windowsize {desktop.id} {501 + PANEL_POINTS} 703"
    )
    desktop.shows(picture("directional", size=(501, 703)))


def test_the_printed_command_draws_the_saved_picture(window, lighting, shaders, tmp_path):
    folder = shaders.rename(tmp_path / "it's $(mine) 着色器")
    desktop = window("point --shaders", folder)
    desktop.xdotool("sleep 0.2 key space n x 1")
    desktop.point_at(300, 350, "click 1 click 4")
    desktop.point_at(100, 100, "mousedown 1")
    desktop.point_at(150, 110, "mouseup 1")
    command = desktop.command()
    assert all(option in command for option in ("--time", "--probe", "--orbit -20,4", "--zoom 1.1"))
    desktop.xdotool("key p p")
    wait_until((tmp_path / "out/point-002.png").exists)
    (tmp_path / "out/point-001.png").unlink()
    assert lighting("", *shlex.split(command)[1:]).returncode == 0
    assert (rgb(tmp_path / "out/point-001.png") == rgb(tmp_path / "out/point-002.png")).all()
    desktop.shows(rgb(tmp_path / "out/point-002.png"))
    assert not any(option in desktop.command("v d") for option in ("--orbit", "--zoom", "--probe"))


def test_edit_and_see(window, picture, shaders):
    def error_shows():
        return (
            (desktop.screen()[:150, 800:] > (230, 0, 0))
            .all(axis=2)[desktop.screen()[:150, 800:, 2] < 130]
            .any()
        )

    path, red = shaders / "directional.frag", picture("directional", size=(800, 598))
    desktop = window("directional --paused --shaders", shaders)
    edit(path, "vec4(1.0, 0.0, 0.0", "vec4(0.0, 1.0, 0.0")
    desktop.shows(red[..., [1, 0, 2]])
    assert not error_shows()

    edit(path, "void main", "oops void main")
    assert "directional.frag:9:" in desktop.process.stderr.readline()
    wait_until(error_shows)
    desktop.command("o o o")  # loads the lesson again, with the last good shaders
    desktop.shows(red[..., [1, 0, 2]])

    draft = path.rename(shaders / "draft")
    edit(draft, "oops ", "")
    edit(draft, "vec4(0.0, 1.0, 0.0", "vec4(0.0, 0.0, 1.0")
    draft.rename(path)
    desktop.shows(red[..., [1, 2, 0]])
    wait_until(lambda: not error_shows())


def test_minimised_it_stops_drawing_and_then_goes_on(window):
    desktop = window("point --size 200x200")
    desktop.xdotool(f"windowminimize --sync {desktop.id}")

    def swaps_stop():  # each frame wakes the driver's threads
        def switches():
            tasks = Path(f"/proc/{desktop.process.pid}/task")
            others = [task for task in tasks.iterdir() if task.name != str(desktop.process.pid)]
            return [(task / "schedstat").read_text() for task in others]

        before = switches()
        time.sleep(0.3)
        return switches() == before

    wait_until(swaps_stop)
    desktop.xdotool(f"windowactivate --sync {desktop.id}")
    first = desktop.screen()
    wait_until(lambda: (desktop.screen() != first).any())
    assert not swaps_stop()


def test_without_slimgui_the_keys_still_work(window, picture):
    code = "import sys; sys.modules['slimgui'] = None; import lighting.__main__"
    desktop = window("point --paused", launcher=[sys.executable, "-c", code])
    desktop.xdotool("key a")
    desktop.shows(picture("point", size=(600, 600), no_ambient=True))
    assert desktop.screen().shape == (600, 600, 3)
    desktop.point_at(300, 200, "click 1 sleep 0.3 key Escape")
    output, errors = desktop.process.communicate(timeout=20)
    assert "predicted" in output
    assert "Space  Rotation" in errors


def test_x11_at_a_scale_of_2(window, picture):
    with x_server() as display:
        dpi = ["-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192"]
        subprocess.run(["xprop", "-display", display, "-root", *dpi], check=True)
        desktop = window("point --paused --size 300x300 --probe 180,100", display=display)
        assert re.search("--probe 36[01],20[01] ", desktop.command())
        desktop.xdotool("key d")
        desktop.point_at(600 + 2 * 22, 2 * 119, "click 1")  # the ambient switch
        desktop.shows(picture("point", size=(600, 600), no_ambient=True))
        assert desktop.screen().shape == (600, 600 + 2 * PANEL_POINTS, 3)
        desktop.xdotool("key Escape")
        desktop.exits_cleanly()


def test_the_first_frame_loads_neither_the_probe_nor_the_judge(gl_context, display):
    code = (
        "import sys; from lighting.tools.cli.main import main\n"
        "main(['run', 'point', '--frames', '1']); print(*sys.modules)"
    )
    environment = headless_environment(DISPLAY=display)
    loaded = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert "lighting.tools.ui.panel" in loaded
    for part in "tools.check", "replay", "lab.probe", "overlays", "meshes", "PIL":
        assert part not in loaded


@pytest.mark.parametrize("has_font", [True, False])
def test_the_panel_is_chinese_where_a_font_has_the_glyphs(window, has_font, tmp_path, monkeypatch):
    def panel(language):
        desktop = window(f"point --paused --lang {language}")
        desktop.command()
        pixels = desktop.screen()[:110, 600:]
        desktop.xdotool("key Escape")
        desktop.exits_cleanly()
        return pixels

    need("fc-list", "fontconfig fonts-wqy-microhei")
    if not has_font:
        (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
        monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    assert (panel("zh") != panel("en")).any() == has_font


def test_frames_closes_the_window_even_when_paused(lighting, display):
    result = lighting("run point --paused --frames 5", env={"DISPLAY": display})
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_frames_are_paced_although_xvfb_ignores_vsync(gl_context, display):
    code = (
        "import itertools; from lighting.host.window import frames, open_window\n"
        "with open_window('', (8, 8), {}) as window: print(*itertools.islice(frames(window), 31))"
    )
    times = subprocess.check_output(
        [sys.executable, "-c", code], env=headless_environment(DISPLAY=display)
    )
    assert float(times.split()[-1]) > 0.48  # a lower bound only: a slow machine cannot fail it


def test_a_soak_keeps_memory_and_gl_objects_flat(gl_context, display, shaders):
    """LIGHTING_SOAK=100 gives the full length: 100,000 frames and 1,000 rounds of changes."""
    length = os.environ.get("LIGHTING_SOAK")
    rounds, frames = (10 * int(length), 100) if length else (20, 20)
    command = [sys.executable, "-m", "tests.tools.ui.soak", shaders, str(rounds), str(frames)]
    report = subprocess.check_output(
        command, cwd=ROOT, env=headless_environment(DISPLAY=display), text=True
    )
    print(report)
    (early_objects, early_bytes), (late_objects, late_bytes) = (
        map(int, line.split()) for line in report.splitlines()
    )
    assert late_objects == early_objects > 0
    assert late_bytes - early_bytes < 16e6
