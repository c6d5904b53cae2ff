"""`lighting check`: finds out what PATH is, has it watched, and says the verdict."""

import json
import re
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from lighting.tools.capture.browser.page_files import web_address
from lighting.tools.capture.names import COPY, NAMES, path_of, shaded_in
from lighting.tools.capture.python.script import watching_script
from lighting.tools.cli import reports
from lighting.tools.cli.commands import OUT
from lighting.tools.errors import LightingError, say, warn
from lighting.tools.watch import LOOK_SECONDS, Watch

if TYPE_CHECKING:
    from lighting.tools.capture.snapshot import Snapshot

Snapshots = Callable[[], dict[str, "Snapshot"]]  # each under its name, if there are several


def check(arguments: Namespace) -> int:
    kind, target = _what_is(arguments.path)
    if arguments.watch and kind == "URL":
        raise LightingError("--watch needs files to watch; name the page's file, not its address")
    with ExitStack() as stack:
        replay = None
        while True:
            started = time.time_ns()
            path = reports.fresh_report(arguments.output, OUT / "check")
            with ExitStack() as one_run:
                snapshots = _start(
                    one_run, kind, target, arguments.timeout or reports.DEFAULT_SECONDS
                )
                from lighting.tools.capture.replay import Replay
                from lighting.tools.check.together import judge_all
                from lighting.tools.gpu.offscreen import offscreen_context
                from lighting.tools.report import report

                if not replay:
                    stack.enter_context(offscreen_context())
                    replay = stack.enter_context(closing(Replay()))
                found = snapshots()
            verdict = judge_all(found, replay)
            command = reports.typed_command(arguments.words)
            report.write_verdicts(path, command, [(arguments.path, verdict)])
            say(
                json.dumps(verdict.as_json())
                if arguments.json
                else f"{verdict.as_text()}\nReport: {path}"
            )
            if not arguments.watch:
                return int(verdict.word != "right")
            _wait_for_save(
                {Path(target), *(Path(f) for one in found.values() for f in one.files)}, started
            )
            if not arguments.json:
                say(time.strftime("\n---- saved at %X ----\n"))


def _what_is(text: str) -> tuple[str, str]:
    if web_address(text):
        return "URL", text
    path = Path(text).expanduser()
    if text.startswith("file:"):
        return "page", text
    if not path.exists() and text in NAMES:
        return "script", str(path_of(text))
    if not path.exists():
        raise LightingError(f"{text}: no such file or folder")
    if path.is_dir():
        scripts, pages = sorted(path.glob("*.py")), sorted(path.glob("*.html"))
        if (path / COPY).exists():
            return "script", str(path / COPY)
        if len(pages) == 1 or (path / "index.html").exists():
            return "page", str(path)
        if len(scripts) == 1 or (path / "main.py").exists():
            return "script", str(scripts[0] if len(scripts) == 1 else path / "main.py")
        if shaded_in(path):
            return "shaders", str(path)
        raise LightingError(
            f"{text} has no one script or page, and no shader named after a lesson; name a file"
        )
    kinds = {r"\.pyw?": "script", r"\.x?html?": "page", r"\.(vert|frag)": "shaders"}
    kind = next(
        (kind for ending, kind in kinds.items() if re.fullmatch(ending, path.suffix.lower())), None
    )
    if not kind or (kind == "shaders" and path.stem not in NAMES):
        raise LightingError(
            f"{text}: check takes a .py, a .html, or a lesson's shader, such as point.vert"
        )
    if kind == "shaders" and (path.parent / COPY).exists():
        return "script", str(path.parent / COPY)
    return kind, str(path)


def _start(stack: ExitStack, kind: str, target: str, seconds: float) -> Snapshots:
    """What needs no OpenGL of ours starts now. The rest happens when the result is called."""
    if kind == "script":
        wait = stack.enter_context(watching_script(Path(target), seconds))
        return lambda: {"": wait()}
    if kind == "shaders":
        from lighting.tools.capture.python.shader_folder import snapshots_of

        return lambda: snapshots_of(Path(target))
    found = _page(target, seconds)
    return lambda: found


def _page(address: str, seconds: float) -> dict[str, "Snapshot"]:
    visit = reports.visit(address, None, [], seconds, moves_sliders=True)
    from lighting.tools.capture.browser.page import canvases_of

    return {f"canvas {number}": one.snapshot for number, one in enumerate(canvases_of(visit), 1)}


def _wait_for_save(paths: set[Path], since_ns: int) -> None:
    files = {
        file
        for path in paths
        for file in (path.iterdir() if path.is_dir() else [path])
        if not file.is_dir()
    }
    watch = Watch(files)
    warn("watching for a save; Ctrl-C stops")
    is_late = any(
        file.exists() and since_ns < file.stat().st_mtime_ns < time.time_ns() for file in files
    )
    while not (is_late or watch.saved()):
        time.sleep(LOOK_SECONDS)
