"""A snapshot of a learner's Python program, which runs unchanged in a process of its own."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from lighting.tools.capture.python.outcome import Outcome, Request, Unworded
from lighting.tools.capture.python.process import Process
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.messages import Message, language
from lighting.tools.messages import scripts as messages
from lighting.tools.shell import command_line

if TYPE_CHECKING:
    from lighting.tools.capture.snapshot import Snapshot

_FOLDERS_ABOVE = 4  # in which a project's root may lie
_MAX_RUNS = 4
_MAX_FOLDERS = 2000  # in which to look for a missing file


@contextmanager
def watching_script(
    script: Path,
    seconds: float,
    python: str | None = None,
    args: Sequence[str] = (),
    scene_values: Mapping[str, Sequence[float]] | None = None,
) -> Iterator[Callable[[], "Snapshot"]]:
    """Starts it at once, so that it loads while we do. What is yielded waits for the snapshot.

    A lesson runs in our own Python, with `scene_values` in place of those in its SCENE.
    """
    script = script.absolute()
    source = script.read_bytes()
    is_lesson = b"lighting.host" in source and b"SCENE" in source
    values = dict(scene_values or {})
    request = Request(script, seconds, list(args), values, language(), is_lesson, script.parent)
    python = None if is_lesson else python
    interpreter = _interpreter(python)

    def wait() -> "Snapshot":
        process, files = first, {str(script)}
        for _ in range(_MAX_RUNS):
            outcome = process.wait() or _crash(process)
            files |= process.files() | _module_files(outcome, script)
            better = _better_request(process, outcome)
            if not better:
                break
            process = stack.enter_context(closing(Process(interpreter, better)))
        return replace(_in_words(outcome, process, python), files=files)

    with ExitStack() as stack:
        first = stack.enter_context(closing(Process(interpreter, request)))
        yield wait


def _interpreter(python: str | None) -> str:
    if not python:
        return sys.executable
    path = Path(python).expanduser()
    found = _python_in(path) if path.is_dir() else shutil.which(str(path))
    if not found:
        raise LightingError(f"--python: {python} is not a program that can be run")
    return str(Path(found).absolute())  # not resolved: a venv's is a link to another


def _python_in(venv: Path) -> Path | None:
    return next(filter(Path.is_file, (venv / "bin/python", venv / "Scripts/python.exe")), None)


def _likely_folders(script: Path) -> list[Path]:
    return [script.parent, Path.cwd(), *script.parents[1:-1][:_FOLDERS_ABOVE]]


def _better_request(process: Process, outcome: Outcome) -> Request | None:
    """If it has drawn nothing, and what it missed is there when run from another folder."""
    request, snapshot = process.request, outcome.snapshot
    if any(frame.draws for frame in snapshot.frames) and not snapshot.failure:
        return None
    folders = _likely_folders(request.script)
    if outcome.missing_module and not request.root:
        top = outcome.missing_module.partition(".")[0]
        if not top:  # a relative import, so the root lies above its package
            above = request.script.parents[1:]
            root = next((one for one in above if not (one / "__init__.py").exists()), None)
            return request._replace(root=root)
        for folder in folders[1:]:
            if (folder / f"{top}.py").is_file() or any((folder / top).glob("*.py")):
                return request._replace(root=folder)
    if request.folder == request.script.parent:
        missed = [os.path.relpath(file, request.folder) for file in _missing(process)]
        for paths in missed, _quoted_paths(process):
            best = max(folders, key=partial(_count_present, paths))  # the first, of equals
            if best != request.folder:
                return request._replace(folder=best)
    return None


def _count_present(paths: list[str], folder: Path) -> int:
    return sum(os.path.exists(folder / path) for path in paths)  # noqa: PTH110


def _quoted_paths(process: Process) -> list[str]:
    """In its code and arguments. A library that opens them in C may not say that it failed."""
    sources = (Path(file) for file in process.files() if file.endswith(".py"))
    code = "".join(path.read_text(errors="replace") for path in sources if path.is_file())
    return [*re.findall(r"""["']([\w./ -]+\.\w+)["']""", code), *process.request.args]


def _missing(process: Process) -> list[str]:
    near = [file for file in process.files() if Path(file).anchor == process.request.folder.anchor]
    return sorted(file for file in near if not os.path.exists(file))  # noqa: PTH110


def _module_files(outcome: Outcome, script: Path) -> set[str]:
    """Where a module that it missed would be, once it is written."""
    parts = (outcome.missing_module or ".").split(".")
    return {f"{script.parent.joinpath(*parts)}.py"} if all(parts) else set()


def _misplaced_file(process: Process) -> Unworded | None:
    """One that is there after all: in another folder, in another case, or by a Windows path."""
    wanted = {PureWindowsPath(file).name.lower(): file for file in _missing(process)}
    folders = os.walk(process.request.script.parent) if wanted else ()
    for folder, _, names in islice(folders, _MAX_FOLDERS):
        for name in names:
            if file := wanted.get(name.lower()):
                facts = {"wanted": shown_path(file), "found": shown_path(Path(folder, name))}
                return Unworded(messages.MISPLACED_FILE, facts)
    return None


def _crash(process: Process) -> Outcome:
    """The script is to blame only if Python's fault handler shows that it made the last call."""
    from lighting.tools.capture.python.places import place_of
    from lighting.tools.capture.snapshot import Failure, Snapshot

    if process.exit_code is None:
        facts = {"seconds": f"{process.request.seconds:g}"}
        return Outcome(Snapshot(), Unworded(messages.HUNG, facts))
    if lacking := re.search(r"No module named '(OpenGL|numpy)'\s*$", process.output):
        return Outcome(Snapshot(), Unworded(messages.BARE_PYTHON, {"module": lacking[1]}))
    trace = re.search(r"Current thread.*\n((  File .*\n)+)", process.output.replace("\r", ""))
    lines = re.findall(r'File "(.*)", line (\d+) in (\S+)', trace[1]) if trace else []
    place = place_of((file, int(line)) for file, line, _ in lines)
    is_ours = any(function in ("_read", "_take_frame") for _, _, function in lines)
    if is_ours or not place:
        return Outcome(Snapshot(), Unworded(messages.STOPPED, {"code": process.exit_code}))
    return Outcome(Snapshot(failure=Failure(messages.CRASHED(code=process.exit_code), place)))


def _in_words(outcome: Outcome, process: Process, python: str | None) -> "Snapshot":
    if outcome.error:
        raise LightingError(outcome.error)
    snapshot, why = outcome.snapshot, outcome.gave_up
    failure = snapshot.failure
    lacks_file = failure and failure.text.startswith(("FileNotFoundError", "SystemExit"))
    if lacks_file or not (failure or why or snapshot.frames):
        why = _misplaced_file(process) or why
    if why:
        facts = {**_advice(process, python, why.facts), **why.facts}
        return replace(snapshot, frames=[], failure=None, gave_up=why.message(**facts))
    if outcome.note:
        snapshot.notes.append(outcome.note.message(**outcome.note.facts))
    if failure and (wording := outcome.failure_text):
        snapshot.failure = failure._replace(text=wording.message(**wording.facts))
    for one in filter(None, (snapshot, snapshot.other_side)):
        for frame in one.frames:  # its textures stayed in its process
            frame.draws = [
                replace(
                    draw, textures={}, unsupported=draw.unsupported and Message(draw.unsupported)()
                )
                for draw in frame.draws
            ]
    return snapshot


def _advice(process: Process, python: str | None, facts: Mapping[str, object]) -> dict[str, str]:
    """The commands that a message may offer, and the script's last words."""
    request, interpreter = process.request, shown_path(_interpreter(python))

    def check(
        *options: str, python: str | None = python, args: Sequence[str] = request.args
    ) -> str:
        words = ["lighting", "check", shown_path(request.script), *options]
        if python:
            words += ["--python", python]
        return command_line(*words, *(["--", *args] if args else []))

    def install(*packages: str) -> str:
        return command_line(interpreter, "-m", "pip", "install", *packages)

    version = str(facts.get("version", "4.6"))
    return {
        "check": check(),
        "check_longer": check("--timeout", f"{request.seconds * 3:g}"),
        "check_with_python": check(python=_learners_python(request.script, python) or "PYTHON"),
        "check_with_arguments": check(args=["ARGUMENTS"]),
        "check_on_mesa": f"MESA_GL_VERSION_OVERRIDE={version} "
        f"MESA_GLSL_VERSION_OVERRIDE={version.replace('.', '')}0 {check()}",
        "install": install(str(facts.get("package"))),
        "install_ours": install("PyOpenGL", "numpy"),
        "run": command_line(interpreter, shown_path(request.script), *request.args),
        "last_words": process.output.strip().rpartition("\n")[2].strip()[:200] or "-",
    }


def _learners_python(script: Path, tried: str | None) -> str | None:
    """That of the active environment or of one in the project, unless it has just been tried."""
    active = filter(None, map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))
    beside = [one / name for one in _likely_folders(script) for name in (".venv", "venv", "env")]
    for venv in *map(Path, active), *beside:
        python = _python_in(venv)
        if python and python.parent != Path(_interpreter(tried)).parent:
            return shown_path(python)
    return None
