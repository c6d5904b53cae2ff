import fcntl
import os
import pty
import resource
import signal
import struct
import subprocess
import sys
import termios

import numpy as np
import pytest
from PIL import Image, ImageSequence

from lighting.tools.compare.recordings import FOLDER
from lighting.tools.files import SIGNATURE
from tests.support import LIGHTING, assert_refused, headless_environment, rgb, running, wait_until

EARLIER = f"precious, and {SIGNATURE}"


def gif_frames(path):
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        return [
            (np.asarray(f.convert("RGB")).astype(int), f.info["duration"])
            for f in ImageSequence.Iterator(gif)
        ]


@pytest.mark.parametrize(("samples", "suffix", "share"), [(0, "", 0.0005), (4, "-msaa", 0.006)])
def test_a_png_is_the_canvas_over_white(lighting, tmp_path, samples, suffix, share):
    assert lighting(f"render point --frame 90 --samples {samples} -o new/a.png").returncode == 0
    theirs = np.asarray(Image.open(FOLDER / f"point/f0090-light1.00-1.10-1.20{suffix}.png"), int)
    page = theirs[..., :3] + 255 - theirs[..., 3:]
    assert (abs(rgb(tmp_path / "new/a.png") - page).max(axis=2) > 1).mean() <= share


@pytest.mark.parametrize(("lesson", "milliseconds"), [("directional", 6280), ("point", 12000)])
def test_a_gif_holds_one_cycle_without_banding(lighting, picture, tmp_path, lesson, milliseconds):
    lighting(f"render {lesson} --fps 3 --size 301x299 -o a.gif")
    frames = gif_frames(tmp_path / "a.gif")
    assert sum(duration for _, duration in frames) == milliseconds
    cycle = 2 * np.pi if lesson == "directional" else 12
    for number, (frame, _) in enumerate(frames):
        error = abs(
            frame - picture(lesson, size=(301, 299), seconds=cycle * number / len(frames))
        ).max(axis=2)
        assert (error > 2).mean() < 0.005  # only the blends along edges are approximate
        assert error.max() <= 24


def test_a_gif_keeps_its_speed_at_any_rate(lighting, tmp_path):
    for fps, count in (30, 60), (60, 100):
        result = lighting(f"render point --size 16x16 --duration 2 --fps {fps} -o a.gif")
        durations = [duration for _, duration in gif_frames(tmp_path / "a.gif")]
        assert (len(durations), sum(durations)) == (count, 2000)
        assert ("at most 50" in result.stderr) == (fps > 50)


def test_numbered_pngs(lighting, picture, tmp_path):
    lighting("render directional --time 1 --duration 1 --fps 4 -o 100%-%03d.png")
    assert sorted(os.listdir(tmp_path)) == [f"100%-00{n}.png" for n in range(4)]
    assert (rgb(tmp_path / "100%-002.png") == picture("directional", seconds=1.5)).all()


def test_a_long_job_shows_progress_on_a_terminal(gl_context, tmp_path):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = [
        sys.executable,
        "-m",
        "lighting",
        "render",
        "point",
        "--duration",
        "600",
        "-o",
        "a.gif",
    ]
    with running(command, cwd=tmp_path, stderr=theirs, env=headless_environment()):
        os.close(theirs)
        seen = b""
        while b"/18000" not in seen:
            seen += os.read(ours, 1000)  # raises once the command has ended
    os.close(ours)
    assert b"frame/s" in seen


@pytest.mark.parametrize(
    ("interrupt", "name", "existing"),
    [
        (signal.SIGINT, "a.gif", "a.gif"),
        (signal.SIGTERM, "a-%d.png", "a-0.png"),
        (signal.SIGHUP, "a.gif", "a.gif"),
    ],
)
def test_an_interrupted_render_leaves_things_as_they_were(
    gl_context, tmp_path, interrupt, name, existing
):
    (tmp_path / existing).write_text(EARLIER)
    command = [*LIGHTING, "render", "point", "--duration", "600", "-o", name]
    with running(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: list(tmp_path.glob(".lighting-*/0")))
        process.send_signal(interrupt)
        assert process.communicate(timeout=20)[1] == "lighting: interrupted\n"
    assert process.returncode == 130
    assert os.listdir(tmp_path) == [existing]
    assert (tmp_path / existing).read_text() == EARLIER


@pytest.mark.parametrize(
    ("command", "existing"),
    [
        ("render point -o a.png", "a.png"),
        ("render point -o a.gif", "a.gif"),
        ("render point -o a-%d.png", "a-0.png"),
    ],
)
def test_a_full_disk_leaves_things_as_they_were(lighting, tmp_path, command, existing):
    (tmp_path / existing).write_text(EARLIER)
    result = lighting(
        command,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        env={"MESA_SHADER_CACHE_DISABLE": "true", "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert_refused(result, "cannot write", existing)
    assert os.listdir(tmp_path) == [existing]
    assert (tmp_path / existing).read_text() == EARLIER


def test_places_that_cannot_be_written(lighting, tmp_path):
    (tmp_path / "folder.png").mkdir()
    (tmp_path / "file").touch()
    os.mkfifo(tmp_path / "pipe.png")
    for target in "folder.png", "file/a.png", "pipe.png", "/proc/a.png":
        assert_refused(lighting("render point -o", target), "cannot write", target)


def test_a_link_stays_a_link_and_a_private_file_private(lighting, tmp_path):
    (tmp_path / "real.png").touch(0o600)
    (tmp_path / "link.png").symlink_to("real.png")
    lighting("render point -o link.png")
    assert (tmp_path / "link.png").is_symlink()
    assert rgb(tmp_path / "real.png").shape == (300, 300, 3)
    assert (tmp_path / "real.png").stat().st_mode & 0o777 == 0o600


def test_a_percent_sign_in_a_word_numbers_nothing(lighting, tmp_path):
    assert lighting("render point -o 100%done.png").returncode == 0
    assert os.listdir(tmp_path) == ["100%done.png"]


def test_fewer_frames_replace_an_earlier_render_whole(lighting, tmp_path):
    (tmp_path / "a-holiday.png").write_text("mine")
    lighting("render point --size 9x9 --duration 1 --fps 10 -o a-%02d.png")
    result = lighting("render point --size 9x9 --duration 1 --fps 5 -o a-%02d.png")
    assert "removed 5 more frames" in result.stderr
    assert sorted(os.listdir(tmp_path)) == [*(f"a-0{n}.png" for n in range(5)), "a-holiday.png"]


@pytest.mark.parametrize(
    ("command", "theirs"),
    [
        ("render point --duration 0.1 -o IMG_%04d.png", "IMG_0001.png"),
        ("render point --duration 0.1 -o IMG_%04d.png", "IMG_0500.png"),
        ("compare point -o .", "report.html"),
        ("check point -o .", "report.html"),
        ("run point --size 9x9", "out/point.gif"),
    ],
)
def test_a_name_that_we_chose_never_takes_anothers_file(lighting, tmp_path, command, theirs):
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text("precious")
    assert_refused(lighting(command), theirs, "not ours")
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["precious"]
