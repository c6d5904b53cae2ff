"""A snapshot of a learner's Python program, which runs unchanged in a process of its own."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path, PureWindowsPath

from lighting.tools.capture.python.process import Outcome, Process, Request
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.messages import Message, language
from lighting.tools.messages import scripts as messages
from lighting.tools.messages.comparing import FRAME
from lighting.tools.shell import command_line
lazy from lighting.tools.capture.python.places import place_of
lazy from lighting.tools.capture.snapshot import Failure, Snapshot

_exists = os.path.exists  # Path's own raises for some names, and these may be any text
_FOLDERS_ABOVE = 4  # in which a project's root may lie
_MAX_FOLDERS = 2000  # in which to look for a missing file


@contextmanager
def watching_script(
    script: Path,
    seconds: float,
    python: str | None = None,
    args: Sequence[str] = (),
    scene_values: Mapping[str, Sequence[float]] | None = None,
) -> Iterator[Callable[[], Snapshot]]:
    """Starts it at once, so that it loads while we do. What is yielded waits for the snapshot.

    A lesson runs in our own Python, with `scene_values` in place of those in its SCENE.
    """
    script = script.absolute()
    source = script.read_bytes()
    if b"lighting.host" in source and b"SCENE" in source:
        python, scene_values = None, dict(scene_values or {})
    else:
        scene_values = None
    folders = [script.parent, Path.cwd(), *script.parents[1:-1][:_FOLDERS_ABOVE]]
    request = Request(script, seconds, list(args), folders, scene_values, language())
    interpreter = _find_python(python) if python else sys.executable
    if not interpreter:
        raise LightingError(messages.NO_PYTHON(python=python))

    def wait() -> Snapshot:
        process = first
        outcome = process.wait() or _crash(process)
        has_drawn = any(frame.draws for frame in outcome.snapshot.frames)
        folder = script.parent if has_drawn and not outcome.snapshot.failure else _home(process)
        if folder != script.parent:
            process = first.enter_context(Process(interpreter, request, folder))
            outcome = process.wait() or _crash(process)
        snapshot = _in_words(outcome, process, python)
        return replace(snapshot, files={str(script), *first.files(), *process.files()})

    with Process(interpreter, request, script.parent) as first:
        yield wait


def _find_python(name: str) -> str | None:
    """By its own name, or its environment's folder. Not resolved: a venv's is a link to another."""
    name = os.path.expanduser(name)  # noqa: PTH111  # a Path would lose its ./
    found = filter(
        None, map(shutil.which, (f"{name}/bin/python", f"{name}/Scripts/python.exe", name))
    )
    return next((str(Path(one).absolute()) for one in found), None)


def _home(process: Process) -> Path:
    """The folder that has most of the files that it missed, or else of those that it names."""
    request, files = process.request, process.files()
    near = [file for file in files if file.startswith(request.script.anchor)]
    missed = [os.path.relpath(file, request.script.parent) for file in near if not _exists(file)]
    # A library that opens a file in C may not say that it failed.
    sources = [Path(file) for file in files if file.endswith(".py") and _exists(file)]
    code = "".join(file.read_text(errors="replace") for file in sources)
    named = [*re.findall(r"""["']([\w./ -]+\.\w+)["']""", code), *request.args]

    def counts(folder: Path) -> list[int]:
        return [sum(_exists(folder / path) for path in paths) for paths in (missed, named)]

    return max(request.folders, key=counts)  # the first, of equals


def _crash(process: Process) -> Outcome:
    """The script is to blame only if Python's fault handler shows that it made the last call."""
    if process.exit_code is None:
        return Outcome(Snapshot(), messages.HUNG)
    if lacking := re.search(r"No module named '(OpenGL|numpy)'\s*$", process.output):
        return Outcome(Snapshot(), messages.BARE_PYTHON, {"module": lacking[1]})
    trace = process.output.partition("Current thread")[2].partition("\nThread ")[0]
    place = place_of((file, int(n)) for file, n in re.findall(r'File "(.*)", line (\d+)', trace))
    if not place or re.search(r'watcher\.py", line \d+ in guarded', trace):
        return Outcome(Snapshot(), messages.STOPPED, {"code": process.exit_code})
    return Outcome(Snapshot(failure=Failure(messages.CRASHED(code=process.exit_code), place)))


def _in_words(outcome: Outcome, process: Process, python: str | None) -> Snapshot:
    snapshot, why, facts, error = outcome
    if error:
        raise error
    failure = snapshot.failure
    lacks_file = failure and failure.text.startswith(("FileNotFoundError", "SystemExit"))
    may_lack_file = lacks_file or not (failure or why or snapshot.frames)
    if may_lack_file and (misplaced := _misplaced_file(process)):
        why, facts = messages.MISPLACED_FILE, misplaced
    if why:
        place = failure.place if failure else None
        where = f"{Path(place.file).name}:{place.line}" if place else "?"
        facts = {"where": where, "error": failure and failure.text, **facts}
        text = why(**_advice(process, python, facts), **facts)
        if failure and why in (messages.NO_COMPILE, messages.NO_LINK):
            snapshot.failure = failure._replace(text=text)
        elif why == messages.FEWER_FRAMES:
            snapshot = replace(snapshot, failure=None, notes=[text])
        else:
            snapshot = replace(snapshot, frames=[], failure=None, gave_up=text)
    for frame in snapshot.frames:
        frame.label = frame.label if snapshot.lesson else FRAME(number=frame.label)
        frame.draws = [  # its textures stayed in the other process
            replace(one, textures={}, unsupported=one.unsupported and Message(one.unsupported)())
            for one in frame.draws
        ]
    return snapshot


def _misplaced_file(process: Process) -> dict[str, str]:
    """One that is there after all: in another folder, in another case, or by a Windows path."""
    missing = [file for file in sorted(process.files()) if not _exists(file)]
    wanted = {PureWindowsPath(file).name.lower(): file for file in missing}
    for folder, _, names in islice(os.walk(process.request.script.parent), _MAX_FOLDERS):
        for name in names:
            if file := wanted.get(name.lower()):
                return {"wanted": shown_path(file), "found": shown_path(Path(folder, name))}
    return {}


def _other_python(process: Process) -> str:
    """That of the active environment or of one in the project, unless it has just been tried."""
    active = filter(None, map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))
    own = [one / name for one in process.request.folders for name in (".venv", "venv", "env")]
    for venv in *active, *map(str, own):
        if (python := _find_python(venv)) and Path(python).parent != Path(process.python).parent:
            return shown_path(python)
    return "PYTHON"


def _advice(process: Process, python: str | None, facts: Mapping[str, object]) -> dict[str, str]:
    """The commands that a message may offer, and the script's last words."""
    request, interpreter = process.request, shown_path(process.python)
    script, version = shown_path(request.script), str(facts.get("version"))

    def check(*more: str, python: str | None = python, args: Sequence[str] = request.args) -> str:
        words = ["lighting", "check", script, *more, *(["--python", python] if python else [])]
        return command_line(*words, *(["--", *args] if args else []))

    return {
        "seconds": f"{request.seconds:g}",
        "check": check(),
        "check_longer": check("--timeout", f"{request.seconds * 3:g}"),
        "check_with_python": check(python=_other_python(process)),
        "check_with_arguments": check(args=["ARGUMENTS"]),
        "check_on_mesa": f"MESA_GL_VERSION_OVERRIDE={version} "
        f"MESA_GLSL_VERSION_OVERRIDE={version.replace('.', '')}0 {check()}",
        "install": command_line(interpreter, "-m", "pip", "install", str(facts.get("package"))),
        "install_ours": command_line(interpreter, "-m", "pip", "install", "PyOpenGL", "numpy"),
        "run": command_line(interpreter, script, *request.args),
        "last_words": process.output.strip().rpartition("\n")[2].strip()[:200] or "-",
    }
