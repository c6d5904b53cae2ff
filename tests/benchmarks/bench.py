"""`make bench`: what a learner waits for, beside its peer. Linux, with Xvfb and Chromium.

Name sections to run only those: make bench ARGS="check start"
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import trimesh
from PIL import Image

from tests.benchmarks.measure import (
    chromium,
    cores_of,
    cores_used,
    interleaved,
    output_of,
    wall_seconds,
)
from tests.support import LIGHTING, ROOT, build_site, running, x_server
from tests.tools.check.mistakes import edited

WINDOWS = {"directional": (800, 598), "point": (600, 600)}


def lighting(text, *more):
    return [*LIGHTING, *text.split(), *more]


def baseline(name, *arguments):
    return [sys.executable, "-m", f"tests.benchmarks.{name}", *map(str, arguments)]


def row(work, ours, unit, **peers):
    def amount(value):
        scaled = value * {"ms": 1e3, "µs": 1e6}.get(unit, 1)
        return f"{float(f'{scaled:.3g}'):g} {unit}"

    others = [
        f"{name.replace('_', ' ')}: {amount(peer)} ({peer / ours:.2f}×)"
        for name, peer in peers.items()
    ]
    print(f"| {work} | {amount(ours)} | {'; '.join(others)} |", flush=True)


def check(work):
    for name, edits in (
        ("core_glm.py", ""),
        ("phong_class.py", ""),
        ("phong_class.py", "rows=12, columns=20 => rows=120, columns=200"),
    ):
        text = edited({name: (ROOT / "tests/tools/check/attempts" / name).read_text()}, edits)[name]
        script, one_frame = work / name, work / f"once_{name}"
        script.write_text(text)
        swap = "glfw.swap_buffers(window)" if "core" in name else "glfwSwapBuffers(self.window)"
        one_frame.write_text(text.replace(swap, f"{swap}; return"))
        command = lighting("check -o", work, script)
        own = partial(wall_seconds, [sys.executable, one_frame])
        ours, peer = interleaved(5, ours=partial(wall_seconds, command), own=own).values()
        label = f"{name}{', 48,000 triangles' * bool(edits)}"
        row(f"`check` {label}", ours, "s", its_own_first_frame=peer)

        with running(
            [*command, "--watch", "--json"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as watch:
            watch.stdout.readline()
            waits = []
            for number in range(5):
                time.sleep(0.2)
                began = time.perf_counter()
                script.write_text(f"{text}# {number}")
                watch.stdout.readline()
                waits.append(time.perf_counter() - began)
        row(f"`check --watch` {label}, save to verdict", statistics.median(waits), "s")


def pages(work):
    for label, page in ("one canvas", "directional"), ("two canvases and switches", "point"):
        for command, *more in ("check",), ("compare", "--original"):
            words = lighting(f"{command} -o", work, *more, work / "site" / page)
            seconds = statistics.median(wall_seconds(words, check=False) for _ in range(5))
            row(f"`{command}` of a page, {label}", seconds, "s")
    bare = "from tests.support import chromium_page\nwith chromium_page(): pass"
    row(
        "Playwright and Chromium, opened and closed",
        statistics.median(wall_seconds([sys.executable, "-c", bare]) for _ in range(5)),
        "s",
    )


def probe(work):
    trimesh.creation.uv_sphere(count=[500, 500]).export(work / "ball.ply")
    for label, options in ("the cube", ()), ("a million triangles", ("--shape", work / "ball.ply")):
        first, later, following = output_of(baseline("in_process", "probe", "point", *options))
        row(f"a probe click, {label}", later, "ms", the_first_click=first)
        row(f"a turning frame with the probe, {label}", following, "ms")


def cpu(work):
    def cores_of_page(**query):
        with chromium(work / "site", **query) as browser:
            return cores_used(browser, warm_up=4)

    for lesson, (width, height) in WINDOWS.items():
        by_itself = [sys.executable, ROOT / f"lighting/lessons/{lesson}.py"]
        ours, *peers = interleaved(
            3,
            ours=partial(cores_of, lighting(f"run {lesson}")),
            page=partial(cores_of_page, lesson=lesson, width=width, height=height, samples=4),
            bare=partial(cores_of, by_itself),
        ).values()
        row(
            f"CPU, `{lesson}` turning",
            ours,
            "cores",
            Chromium=peers[0],
            the_lesson_by_itself=peers[1],
        )
        row(
            f"CPU, `{lesson}` paused",
            cores_of(lighting(f"run {lesson} --paused"), seconds=5) or 0.001,
            "cores",
        )


def start(_work):
    for lesson, size in WINDOWS.items():
        ours, plain = interleaved(
            9,
            ours=partial(wall_seconds, lighting(f"run {lesson} --frames 1")),
            plain=partial(wall_seconds, baseline("plain_port", lesson, *size, 4, 1)),
        ).values()
        row(f"`run {lesson}` to its first frame", ours, "s", plain_port=plain)


def calls(_work):
    for lesson in WINDOWS:
        ours, plain, watched = output_of(baseline("in_process", "calls", lesson))
        row(
            f"calls of one `{lesson}` frame",
            ours,
            "µs",
            plain_port=plain,
            watched_by_the_lab=watched,
        )


def gif(work):
    def pillow():
        began = time.perf_counter()
        first.save(work / "pillow.gif", save_all=True, append_images=rest, duration=30, loop=0)
        return time.perf_counter() - began

    for lesson in WINDOWS:
        render = f"render {lesson} --size 600x600 --duration 12 -o"
        wall_seconds(lighting(render, work / "gif/%03d.png"))
        first, *rest = (Image.open(path).copy() for path in sorted((work / "gif").iterdir()))
        whole = partial(wall_seconds, lighting(render, work / "ours.gif"))
        ours, peer = interleaved(2, ours=whole, pillow=pillow).values()
        row(f"`{lesson}` GIF, 360 frames of 600×600", ours, "s", Pillow_encoding_alone=peer)


def main():
    sections = {one.__name__: one for one in (check, pages, probe, cpu, start, calls, gif)}
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"no section {', '.join(unknown)}; there are {', '.join(sections)}")
    if not (shutil.which("Xvfb") and shutil.which("chromium")):
        sys.exit("the benchmark needs Debian's xvfb and chromium")
    print("| work | lighting | beside it |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, x_server() as display:
        os.environ["DISPLAY"] = display
        for name in "WAYLAND_DISPLAY", "XDG_SESSION_TYPE":
            os.environ.pop(name, None)
        shutil.copy(ROOT / "tests/benchmarks/page.html", build_site(Path(folder, "site")))
        for name in sys.argv[1:] or sections:
            sections[name](Path(folder))


main()
