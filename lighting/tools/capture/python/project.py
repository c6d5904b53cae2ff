"""Finds what a script is normally run with: its folder, its packages' root and its Python."""

import os
import re
import shutil
import sys
from functools import partial
from itertools import islice
from pathlib import Path, PureWindowsPath

from lighting.tools.capture.python.outcome import Outcome, Request, Unworded
from lighting.tools.capture.python.process import Process
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.messages import scripts as messages

_FOLDERS_ABOVE = 4  # in which a project's root may lie
_MAX_FOLDERS = 2000  # in which to look for a missing file


def interpreter_for(python: str | None) -> str:
    if not python:
        return sys.executable
    path = Path(python).expanduser()
    found = _python_in(path) if path.is_dir() else shutil.which(str(path))
    if not found:
        raise LightingError(messages.NO_PYTHON(python=python))
    return str(Path(found).absolute())  # not resolved: a venv's is a link to another


def _python_in(venv: Path) -> Path | None:
    return next(filter(Path.is_file, (venv / "bin/python", venv / "Scripts/python.exe")), None)


def _likely_folders(script: Path) -> list[Path]:
    return [script.parent, Path.cwd(), *script.parents[1:-1][:_FOLDERS_ABOVE]]


def better_request(process: Process, outcome: Outcome) -> Request | None:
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


def module_files(outcome: Outcome, script: Path) -> set[str]:
    """Where a module that it missed would be, once it is written."""
    parts = (outcome.missing_module or ".").split(".")
    return {f"{script.parent.joinpath(*parts)}.py"} if all(parts) else set()


def misplaced_file(process: Process) -> Unworded | None:
    """One that is there after all: in another folder, in another case, or by a Windows path."""
    wanted = {PureWindowsPath(file).name.lower(): file for file in _missing(process)}
    folders = os.walk(process.request.script.parent) if wanted else ()
    for folder, _, names in islice(folders, _MAX_FOLDERS):
        for name in names:
            if file := wanted.get(name.lower()):
                facts = {"wanted": shown_path(file), "found": shown_path(Path(folder, name))}
                return Unworded(messages.MISPLACED_FILE, facts)
    return None


def learners_python(script: Path, tried: str | None) -> str | None:
    """That of the active environment or of one in the project, unless it has just been tried."""
    active = filter(None, map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))
    beside = [one / name for one in _likely_folders(script) for name in (".venv", "venv", "env")]
    for venv in *map(Path, active), *beside:
        python = _python_in(venv)
        if python and python.parent != Path(interpreter_for(tried)).parent:
            return shown_path(python)
    return None
