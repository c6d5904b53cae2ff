"""The real window on Weston, which gets a keyboard and a mouse by running in an X window."""

import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from tests.support import (
    LIGHTING,
    headless_environment,
    need,
    running,
    wait_until,
    x_server,
    xdotool,
)

WIDTH, HEIGHT = 900, 600  # Weston's screen, in points


@contextmanager
def weston(options, **environment):
    need("weston", "weston")
    with tempfile.TemporaryDirectory() as runtime:
        # The fade-in still takes the pointer once it has become invisible.
        config = Path(runtime, "weston.ini")
        config.write_text("[shell]\nstartup-animation=none\n")
        command = ["weston", "--socket=way", "--use-pixman", f"--config={config}", *options.split()]
        environment = headless_environment(XDG_RUNTIME_DIR=runtime, **environment)
        with running(command, env=environment, stderr=subprocess.DEVNULL):
            wait_until(Path(runtime, "way").exists)
            yield {"XDG_RUNTIME_DIR": runtime, "WAYLAND_DISPLAY": "way"}


class Desktop:
    """A paused `lighting run` on Weston. Positions are the canvas's pixels."""

    def __init__(self, stack, picture, scale):
        self.picture = lambda **options: picture(
            "directional", size=(200 * scale, 150 * scale), seconds=0.7, **options
        )
        self.display = stack.enter_context(x_server())
        self.xdotool = partial(xdotool, self.display)
        # Weston adds up motions from where the pointer entered, and misses an entry as it starts.
        self.leave()
        options = f"--backend=x11-backend.so --width={WIDTH} --height={HEIGHT} --scale={scale}"
        wayland = stack.enter_context(weston(options, DISPLAY=self.display))
        arguments = "run directional --paused --time 0.7 --size 200x150"
        self.process = stack.enter_context(
            running(
                [*LIGHTING, *arguments.split()],
                env=headless_environment(**wayland),
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        self.left, self.top = self.shows()

    def point_at(self, x, y, then=""):
        self.xdotool(f"mousemove {self.left + x} {self.top + y} {then}")

    def leave(self):
        self.xdotool(f"mousemove {2 * WIDTH + 50} {2 * HEIGHT + 50}")

    def shows(self, **options):
        """Waits for this picture, and returns its place on the screen."""
        expected = self.picture(**options)
        height, width, _ = expected.shape

        def place():
            screen = np.asarray(ImageGrab.grab(xdisplay=self.display))
            red, our_red = (
                np.argwhere((image == (255, 0, 0)).all(axis=2)) for image in (screen, expected)
            )
            if len(red) != len(our_red):
                return None
            top, left = red[0] - our_red[0]
            return np.array_equal(screen[top:, left:][:height, :width], expected) and (left, top)

        return wait_until(place)

    def command(self):
        self.xdotool("key c")
        return self.process.stdout.readline()


@pytest.fixture
def window(picture):
    need("xdotool", "xdotool")
    with ExitStack() as stack:
        yield lambda scale: Desktop(stack, picture, scale)


@pytest.mark.parametrize("scale", [1, 2])
def test_the_picture_a_click_and_a_key(window, scale):
    desktop = window(scale)
    desktop.point_at(10, 10)
    desktop.point_at(100 * scale, 55 * scale, "click 1 mousemove 0 0")  # Weston draws the pointer
    desktop.shows(probe=(100 * scale, 55 * scale))
    desktop.xdotool("key Escape")
    assert desktop.process.wait(20) == 0


def test_a_click_before_any_motion_never_probes_another_pixel(window):
    desktop = window(1)
    desktop.point_at(100, 55, "click 1")
    assert "--probe" not in desktop.command().replace("--probe 100,55", "")

    desktop.point_at(20, 20, "mousemove 0 0")
    desktop.leave()
    desktop.point_at(100, 55, "click 1")
    assert "--probe" not in desktop.command().replace("--probe 100,55", "")

    desktop.point_at(101, 55, "click 1")
    assert "--probe 101,55" in desktop.command()


def test_a_headless_compositor_gets_a_gif_and_no_crash(lighting, tmp_path):
    with weston("--backend=headless-backend.so") as wayland:
        result = lighting("run point --size 20x20 --frames 3", env=wayland)
    assert result.returncode == 0
    assert "a keyboard or a mouse" in result.stdout
    assert (tmp_path / "out/point.gif").is_file()
