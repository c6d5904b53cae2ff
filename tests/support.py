"""Shared by the tests and the benchmark: recordings' data, the test pages, an X server."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHADERS = ROOT / "shaders"
LIGHTING = [sys.executable, "-m", "lighting"]


def recording(lesson):
    return json.loads(
        (ROOT / "lighting/tools/compare/recordings" / lesson / "recording.json").read_text()
    )


def recorded_buffers(lesson):
    return [call[2] for call in recording(lesson)["load"] if call[0] == "bufferData"]


def build_site(folder):
    """The pages in tests/pages, with the shaders and the originals' vertices that they load."""
    shutil.copytree(ROOT / "tests/pages", folder)
    data = {
        "SHADERS": {path.name: path.read_text() for path in SHADERS.glob("*.[vf][er][ra][tg]")},
        "DIRECTIONAL_VERTICES": recorded_buffers("directional")[0],
        "POINT_INDICES": recorded_buffers("point")[0],
        "POINT_VERTICES": recorded_buffers("point")[1],
    }
    lines = (f"const {name} = {json.dumps(value)};\n" for name, value in data.items())
    (folder / "data.js").write_text("".join(lines))
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text, f"{old!r} is not in {path}"
    path.write_text(text.replace(old, new), encoding="utf-8")


def headless_environment(**extra):
    """As a user's would be, without a display and without the settings of the tests' own GL."""
    dropped = (
        "DISPLAY",
        "WAYLAND_",
        "XDG_SESSION_TYPE",
        "PYOPENGL_",
        "PYGLFW_",
        "MAKE",
        "MFLAGS",
        "ARGS",
    )
    return {
        name: value for name, value in os.environ.items() if not name.startswith(dropped)
    } | extra


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def x_server(screen="2000x1300x24"):
    need("Xvfb", "xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"


@contextmanager
def chromium_page(**options):
    from playwright.sync_api import sync_playwright

    need("chromium", "chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        yield browser.new_page(**options)
        browser.close()


def xdotool(display, text):
    environment = headless_environment(DISPLAY=display)
    return subprocess.check_output(
        ["xdotool", *text.split()], env=environment, text=True, timeout=30
    )


def need(program, package):
    """Skips the test without the program. In CI, conftest.py turns a skip into a failure."""
    import pytest

    if not shutil.which(program):
        pytest.skip(f"needs {program}: sudo apt install {package}")


def wait_until(condition, seconds=20):
    """Returns the condition's value, once it is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return value


def rgb(image_file):
    import numpy as np
    from PIL import Image

    with Image.open(image_file) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def assert_refused(result, *words):
    assert result.returncode == 2, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    assert len(result.stderr.splitlines()) <= 2, result.stderr
    for word in words:
        assert word in result.stderr
