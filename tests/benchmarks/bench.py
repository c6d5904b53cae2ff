"""`make bench`: the product beside its peers, as Markdown tables. Linux, with Xvfb and Chromium.

Name sections to run only those: make bench ARGS="frames start"
"""

import os
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen

import numpy as np
import trimesh
from PIL import Image

from tests.benchmarks.measure import (
    chromium,
    cores_of,
    cores_used,
    interleaved,
    output_of,
    seconds_and_megabytes,
    wall_seconds,
)
from tests.support import ROOT, build_site, x_server

SIZES = {"directional": (400, 299), "point": (300, 300)}


def module(name, *arguments):
    return [sys.executable, "-m", name, *map(str, arguments)]


def lighting(text, *more):
    return module("lighting", *text.split(), *more)


def baseline(name, *arguments):
    return module(f"tests.benchmarks.{name}", *arguments)


def heading(title, *columns):
    print(f"\n| {title} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|", flush=True)


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def versus(label, results, scale, unit):
    """Ours, then each peer with its figure as a multiple of ours."""
    ours = results.pop("lighting")

    def amount(value):
        return f"{float(f'{value * scale:.3g}'):g} {unit}".strip()

    row(label, amount(ours), *(f"{amount(peer)} ({peer / ours:.2f}×)" for peer in results.values()))


def frames(work):
    def python_round(process):
        print(file=process.stdin, flush=True)
        return float(process.stdout.readline())

    heading("one frame", "lighting", "plain port", "moderngl", "floor", "Chromium")
    for lesson in SIZES:
        for width, height, count in (8, 8, 1500), (400, 299, 120), (1920, 1080, 16):
            with ExitStack() as stack:
                rounds = {}
                for name in "lighting", "plain", "moderngl", "floor":
                    command = baseline("frame_time", name, lesson, width, height, count)
                    process = stack.enter_context(
                        Popen(command, stdin=PIPE, stdout=PIPE, text=True)
                    )
                    rounds[name] = partial(python_round, process)
                query = {
                    "lesson": lesson,
                    "width": width,
                    "height": height,
                    "frames": min(count, 120),
                }
                rounds["Chromium"] = stack.enter_context(
                    chromium(work / "site", samples=0, **query)
                ).time_round
                versus(f"{lesson}, {width}×{height}", interleaved(25, **rounds), 1e6, "µs")


def start(work):
    def cold_page(lesson, width, height):
        with chromium(work / "site", lesson=lesson, width=width, height=height, samples=4) as page:
            return page.first_frame_seconds

    heading("first frame and exit", "lighting", "plain port", "moderngl-window", "Chromium")
    for lesson, (width, height) in SIZES.items():
        results = interleaved(
            5,
            lighting=partial(
                wall_seconds, lighting(f"run {lesson} --size {width}x{height} --frames 1")
            ),
            plain=partial(wall_seconds, baseline("plain_port", lesson, width, height, 4, 1)),
            moderngl=partial(wall_seconds, baseline("moderngl_port", lesson, width, height, 4, 1)),
            chromium=partial(cold_page, lesson, width, height),
        )
        versus(lesson, results, 1, "s")


def cpu(work):
    def cores_of_page(**query):
        with chromium(work / "site", **query) as page:
            return cores_used(page.browser, warm_up=4)

    heading("cores while turning", "lighting", "plain port", "moderngl-window", "Chromium")
    for lesson, samples in ("directional", 4), ("directional", 0), ("point", 4):
        width, height = SIZES[lesson]
        arguments = (lesson, width, height, samples, 10**9)
        results = interleaved(
            3,
            lighting=partial(
                cores_of, lighting(f"run {lesson} --size {width}x{height} --samples {samples}")
            ),
            plain=partial(cores_of, baseline("plain_port", *arguments)),
            moderngl=partial(cores_of, baseline("moderngl_port", *arguments)),
            chromium=partial(
                cores_of_page, lesson=lesson, width=width, height=height, samples=samples
            ),
        )
        versus(f"{lesson}, {samples} samples", results, 1, "")

    heading("default window", "frames a second", "cores, turning", "cores, paused")
    for lesson in SIZES:
        few, many = (wall_seconds(lighting(f"run {lesson} --frames {n}")) for n in (10, 190))
        turning = cores_of(lighting(f"run {lesson}"))
        paused = cores_of(lighting(f"run {lesson} --paused"), seconds=5)
        row(lesson, f"{180 / (many - few):.0f}", f"{turning:.2f}", f"{paused:.3f}")


def gif(work):
    heading("360 frames of 600×600", "lighting, whole command", "memory", "Pillow, encoding only")
    for lesson in SIZES:
        render = f"render {lesson} --size 600x600 --duration 12 -o"
        runs = [seconds_and_megabytes(lighting(render, work / "ours.gif")) for _ in range(3)]
        seconds, megabytes = sorted(runs)[1]
        wall_seconds(lighting(render, work / "gif/%03d.png"))
        first, *rest = (Image.open(path).copy() for path in sorted((work / "gif").iterdir()))
        began = time.perf_counter()
        first.save(work / "pillow.gif", save_all=True, append_images=rest, duration=30, loop=0)
        pillow = time.perf_counter() - began
        row(
            lesson,
            f"{seconds:.2f} s",
            f"{megabytes:.0f} MB",
            f"{pillow:.2f} s ({pillow / seconds:.2f}×)",
        )


def models(work):
    mesh = trimesh.creation.torus(0.35, 0.15, major_sections=1000, minor_sections=500)
    mesh.vertices += np.random.default_rng(0).normal(0, 1e-4, mesh.vertices.shape)  # as if scanned
    heading("1M triangles", "lighting render", "memory", "trimesh.load alone", "probe click")
    for kind in "ply", "stl", "glb", "obj":
        path = work / f"torus.{kind}"
        mesh.export(path)
        render = lighting("render point --shape", path, "-o", work / "model.png")
        load = [sys.executable, "-c", "import sys, trimesh; trimesh.load(sys.argv[1])", path]
        ours, theirs = interleaved(
            3, ours=partial(wall_seconds, render), theirs=partial(wall_seconds, load)
        ).values()
        megabytes = seconds_and_megabytes(render)[1]
        click = output_of(baseline("window_time", "point", "--shape", path))[1]
        row(
            kind.upper(),
            f"{ours:.2f} s",
            f"{megabytes:.0f} MB",
            f"{theirs:.2f} s ({theirs / ours:.2f}×)",
            f"{click * 1000:.0f} ms",
        )


def commands(work):
    def timed(command, rounds):
        return f"{interleaved(rounds, only=partial(wall_seconds, command))['only']:.2f} s"

    heading("command", "300×300", "3000×3000")
    for label, *more in (
        ("trace point",),
        ("probe point 150 150",),
        ("render point", "-o", work / "one.png"),
        ("render point --duration 1", "-o", work / "numbered/%03d.png"),
    ):
        large = lighting(label, *more, "--size", "3000x3000")
        output = f" -o {more[1].name}" if more else ""
        row(f"`{label}{output}`", timed(lighting(label, *more), 3), timed(large, 1))
    row("`--help`", timed(lighting("--help"), 5), "")
    row("`compare`", timed(lighting("compare -o", work), 3), "")
    live = lighting("compare directional -o", work, "--original", work / "site/directional")
    row("`compare directional --original PAGE`", timed(live, 1), "")


def lab(_work):
    heading("a frame of the `point` window", "600×600", "1900×1900")
    for options in (
        "",
        "--show normals,light",
        "--probe 300,300",
        "--split",
        "--stretch 1.5,1,1 --normal-matrix model",
        "--shape sphere --show normals",
        "--shape torus --normals flat",
    ):
        cells = []
        for side in 600, 1900:
            size = f"{side // 2 if options == '--split' else side}x{side}"
            seconds = output_of(baseline("window_time", "point", "--size", size, *options.split()))[
                0
            ]
            cells.append(f"{seconds * 1000:.1f} ms")
        row(f"`{options}`" if options else "as it opens", *cells)


def main():
    sections = {
        section.__name__: section for section in (frames, start, cpu, gif, models, commands, lab)
    }
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"no section {', '.join(unknown)}; there are {', '.join(sections)}")
    if not (shutil.which("Xvfb") and shutil.which("chromium")):
        sys.exit("the benchmark needs Debian's xvfb and chromium")
    with tempfile.TemporaryDirectory() as folder, x_server("2400x2000x24") as display:
        os.environ["DISPLAY"] = display
        for name in "WAYLAND_DISPLAY", "XDG_SESSION_TYPE":
            os.environ.pop(name, None)
        shutil.copy(ROOT / "tests/benchmarks/page.html", build_site(Path(folder, "site")))
        for name in sys.argv[1:] or sections:
            sections[name](Path(folder))


main()
