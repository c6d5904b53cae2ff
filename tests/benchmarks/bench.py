"""`make bench`: what a learner waits for, beside its peer. Linux, with Xvfb and Chromium.

Name sections to run only those: make bench ARGS="check start". An unknown name lists them.
The figure in brackets is the peer's divided by ours.
"""

import compileall
import os
import re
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
    seconds_and_megabytes,
    wall_seconds,
)
from tests.support import LIGHTING, ROOT, SHADERS, build_site, running, x_server

ATTEMPTS = ROOT / "tests/tools/check/attempts"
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


def save_to_verdict(command, path, comment):
    """The median wait of `check --watch`, as a comment is added to a file."""
    text, waits = path.read_text(), []
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with running([*command, "--watch", "--json"], **options) as watch:
        watch.stdout.readline()
        for number in range(5):
            time.sleep(0.5)
            began = time.perf_counter()
            path.write_text(f"{text}{comment} {number}\n")
            watch.stdout.readline()
            waits.append(time.perf_counter() - began)
    return statistics.median(waits)


def scripts():
    """By what each is, its text, and the same made to end after one frame."""
    found = {}
    ball = (ATTEMPTS / "phong_class.py").read_text()
    for label, text in {
        "one cube": (ATTEMPTS / "core_glm.py").read_text(),
        "48,000 triangles": ball.replace("rows=12, columns=20", "rows=120, columns=200"),
        "ten cubes and five lights": (ROOT / "tests/benchmarks/many_lights.py").read_text(),
    }.items():
        swap = re.search(r"glfw\.?(swap_buffers|SwapBuffers)\(.*\)", text)[0]
        found[label] = text, text.replace(swap, f"{swap}; raise SystemExit")
    return found


def check(work):
    script, once = work / "script/whole.py", work / "once.py"
    script.parent.mkdir()
    command = lighting("check -o", work / "out", script)
    for label, (text, one_frame) in scripts().items():
        script.write_text(text)
        once.write_text(one_frame)
        own = partial(wall_seconds, [sys.executable, once])
        ours, peer = interleaved(5, ours=partial(wall_seconds, command), own=own).values()
        row(f"`check` of a script, {label}", ours, "s", its_own_first_frame=peer)
        row("the same with `--watch`, save to verdict", save_to_verdict(command, script, "#"), "s")


def watch_page(work):
    for page in "directional", "point":
        command = lighting("check -o", work / "out", work / "site" / page)
        seconds = save_to_verdict(command, work / "site" / page / "scene.js", "//")
        row(f"`check --watch` of the `{page}` page, save to verdict", seconds, "s")


def classroom(work):
    """Ten copies, ten scripts and ten pages, some of each wrong."""
    texts, paths = [text for text, _ in scripts().values()], []
    for number in range(10):
        copy, script, site = (work / f"class/{kind}{number}" for kind in ("copy", "script", "site"))
        lesson = list(WINDOWS)[number % 2]
        wall_seconds(lighting(f"copy {lesson}", copy))
        script.mkdir()
        (script / "main.py").write_text(texts[number % 3])
        build_site(site)
        if number % 3 == 0:
            for path in (*copy.glob("*.[vf]*"), script / "main.py", site / "data.js"):
                path.write_text(path.read_text().replace("dot(", "-dot("))
        paths += [copy, script / "main.py", site / lesson]

    def one_by_one():
        return sum(wall_seconds(lighting("check -o", work / "out", p), check=False) for p in paths)

    together = partial(wall_seconds, lighting("check -o", work / "out", *paths), check=False)
    ours, loop = interleaved(1, ours=together, loop=one_by_one).values()
    row("`check` of 30 submissions", ours, "s", a_shell_loop=loop)


def pages(work):
    for label, page in ("one canvas", "directional"), ("two canvases and switches", "point"):
        for command, *more in ("check",), ("compare", "--original"):
            words = lighting(f"{command} -o", work / "out", *more, work / "site" / page)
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
        command = baseline("in_process", "probe", "point", *options)
        first, later, following, without = output_of(command)
        row(f"a probe click, {label}", later, "ms", the_first_click=first)
        row(f"a turning frame with the probe, {label}", following, "ms", without_it=without)


def long_shader(work):
    """Each line rests on the one before, which is the worst case for Mesa's own compiler too."""
    text = (SHADERS / "directional.frag").read_text()
    (work / "long").mkdir()
    for count in 1000, 2000, 4000:
        steps = [f"float v{n + 1} = v{n} * 0.999 + {n % 97}.0e-6;" for n in range(count)]
        lines = ["float v0 = cosine;", *steps, f"cosine = v{count};", "vec3 diffuseLight"]
        (work / "long/directional.frag").write_text(
            text.replace("vec3 diffuseLight", "\n".join(lines))
        )
        ours, plain = (
            seconds_and_megabytes(lighting(words, *more, "--shaders", work / "long"))
            for words, *more in [
                ("probe directional 200 150",),
                ("render directional -o", work / "a.png"),
            ]
        )
        row(f"`probe` of {count:,} shader lines", ours[0], "s", render=plain[0])
        row("its memory", ours[1], "MB", render=plain[1])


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
        # Mesa draws on threads of its own. The main one has all of our code, and some of Mesa's.
        main_thread = cores_of(lighting(f"run {lesson}"), only_main_thread=True)
        row("of that, the main thread", main_thread or 0.001, "cores")
        paused = cores_of(lighting(f"run {lesson} --paused"), seconds=5)
        row(f"CPU, `{lesson}` paused", paused or 0.001, "cores")


def start(work):
    def page_to_first_frame(**query):
        began = time.perf_counter()
        with chromium(work / "site", **query):
            return time.perf_counter() - began

    for lesson, (width, height) in WINDOWS.items():
        ours = partial(wall_seconds, lighting(f"run {lesson} --frames 1"))
        plain = partial(wall_seconds, baseline("plain_port", lesson, width, height, 4, 1))
        page = partial(page_to_first_frame, lesson=lesson, width=width, height=height, samples=4)
        seconds, peer = interleaved(15, ours=ours, plain=plain).values()
        row(f"`run {lesson}` to its first frame", seconds, "s", plain_port=peer)
        seconds, peer = interleaved(5, ours=ours, page=page).values()
        row("the same, beside the page", seconds, "s", Chromium=peer)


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
    every = start, cpu, probe, long_shader, check, pages, watch_page, classroom, calls, gif
    sections = {one.__name__: one for one in every}
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"no section {', '.join(unknown)}; there are {', '.join(sections)}")
    if not (shutil.which("Xvfb") and shutil.which("chromium")):
        sys.exit("the benchmark needs Debian's xvfb and chromium")
    compileall.compile_dir(ROOT / "lighting", quiet=1)  # as pip does
    print("| work | lighting | beside it |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, x_server() as display:
        os.environ["DISPLAY"] = display
        for name in "WAYLAND_DISPLAY", "XDG_SESSION_TYPE":
            os.environ.pop(name, None)
        shutil.copy(ROOT / "tests/benchmarks/page.html", build_site(Path(folder, "site")))
        for name in sys.argv[1:] or sections:
            sections[name](Path(folder))


main()
