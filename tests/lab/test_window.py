"""The real window, under Xvfb with a window manager."""

import os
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

from lighting.lab.layout import PANEL_POINTS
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


@pytest.mark.parametrize("way", ["Escape", "alt+F4", "ctrl+c", "interrupt", "button"])
@pytest.mark.parametrize("paused", ["", "--paused"])
def test_each_way_to_exit(window, tmp_path, way, paused):
    desktop = window(f"point {paused}")
    if way == "interrupt":
        desktop.process.send_signal(signal.SIGINT)
    elif way == "button":
        desktop.point_at(850, 221, "click 1")
    else:  # alt+F4 makes the window manager send what its close button sends
        desktop.xdotool(f"key {way}")
    desktop.exits_cleanly()
    assert os.listdir(tmp_path) == []


def test_every_key(window):
    desktop = window("point --paused --debug")
    for keys, options in (
        ("a", "--no-ambient"),
        ("x x shift+y z", "--light 1.02,1.09,1.21"),
        ("shift+x", "--light 1,1.1,1.2"),
        ("Right Right Right Right Left", "--time 0.05"),
        ("n b", "--show normals,light"),
        ("m", "--normal-matrix model"),
        ("f f", "--normals smooth"),
        ("o o", "--shape torus"),
        ("1 shift+2 3 3", "--stretch 1.05,0.95,1.1"),
        ("4 5 shift+6", "--move 0.05,0.05,-0.05"),
        ("s", "--size 300x600 --split"),
    ):
        assert options in desktop.command(f"r {keys}")
    assert desktop.command("r") == "lighting render point --size 600x600 -o out/point-001.png"
    folded = desktop.screen()
    desktop.xdotool("key l")
    wait_until(lambda: (desktop.screen()[400:] != folded[400:]).any())
    desktop.xdotool("key space sleep 0.3 key space")
    assert "--time" in desktop.command() == desktop.command()


def test_the_directional_light_hops_over_zero(window):
    assert "--light 0,0.05,0" in window("directional --paused").command("y " * 20)


def test_a_slider_drag_and_a_switch(window, picture):
    desktop = window("point --paused")
    desktop.point_at(710, 114, "mousedown 1")
    desktop.point_at(935, 300, "mouseup 1")
    desktop.point_at(623, 88, "click 1")
    desktop.shows(picture("point", size=(600, 600), light=(2, 1.1, 1.2), no_ambient=True))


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
    edit(path, "vec3(1.0, 0.0, 0.0)", "vec3(0.0, 1.0, 0.0)")
    desktop.shows(red[..., [1, 0, 2]])
    assert not error_shows()

    desktop.xdotool("key l")
    desktop.point_at(
        400, 300, "click 1"
    )  # a probe and the lab make the panel long enough to scroll
    desktop.point_at(820, 300, "click --repeat 9 5")
    edit(path, "void main", "oops void main")
    assert "directional.frag:12:" in desktop.process.stderr.readline()
    wait_until(error_shows)
    desktop.command("d o o o")  # loads the lesson again, with the last good shaders
    desktop.shows(red[..., [1, 0, 2]])

    draft = path.rename(shaders / "draft")
    edit(draft, "oops ", "")
    edit(draft, "vec3(0.0, 1.0, 0.0)", "vec3(0.0, 0.0, 1.0)")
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
    code = (
        "import sys; sys.modules['slimgui'] = None; from lighting.cli import main; sys.exit(main())"
    )
    desktop = window("point --paused", launcher=[sys.executable, "-c", code])
    desktop.xdotool("key a")
    desktop.shows(picture("point", size=(600, 600), no_ambient=True))
    assert desktop.screen().shape == (600, 600, 3)
    desktop.point_at(300, 200, "click 1 sleep 0.3 key Escape")
    output, errors = desktop.process.communicate(timeout=20)
    assert "predicted" in output
    assert "Space  rotation" in errors


def test_x11_at_a_scale_of_2(window, picture):
    with x_server() as display:
        dpi = ["-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192"]
        subprocess.run(["xprop", "-display", display, "-root", *dpi], check=True)
        desktop = window("point --paused --size 300x300", display=display)
        desktop.point_at(600 + 2 * 23, 2 * 88, "click 1")  # the ambient switch
        desktop.shows(picture("point", size=(600, 600), no_ambient=True))
        assert desktop.screen().shape == (600, 600 + 2 * PANEL_POINTS, 3)
        desktop.xdotool("key Escape")
        desktop.exits_cleanly()


def test_frames_closes_the_window_even_when_paused(lighting, display):
    result = lighting("run point --paused --frames 5", env={"DISPLAY": display})
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_frames_are_paced_although_xvfb_ignores_vsync(lighting, display):
    start = time.monotonic()
    assert lighting("run point --size 8x8 --frames 121", env={"DISPLAY": display}).returncode == 0
    assert time.monotonic() - start > 1.9  # a lower bound only: a slow machine cannot fail it


def test_a_soak_keeps_memory_and_gl_objects_flat(gl_context, display, shaders):
    """LIGHTING_SOAK=100 gives the full length: 100,000 frames and 1,000 rounds of changes."""
    rounds = 10 * int(os.environ.get("LIGHTING_SOAK", "6"))
    command = [sys.executable, "-m", "tests.lab.soak", shaders, str(rounds)]
    report = subprocess.check_output(
        command, cwd=ROOT, env=headless_environment(DISPLAY=display), text=True
    )
    print(report)
    (early_objects, early_bytes), (late_objects, late_bytes) = (
        map(int, line.split()) for line in report.splitlines()
    )
    assert late_objects == early_objects > 0
    assert late_bytes - early_bytes < 16e6
