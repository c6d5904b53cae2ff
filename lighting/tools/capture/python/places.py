"""Which files are the learner's, and where in them a call or an exception comes from."""

import linecache
import os
import sys
import traceback
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType

from OpenGL.error import GLError

from lighting.gl.shader_file import ShaderError
from lighting.tools.capture.snapshot import Failure, Place

Stack = tuple[tuple[str, int], ...]  # files and lines, the innermost first
_PACKAGE = Path(__file__).resolve().parents[3]
_TOOLS = str(Path(__file__).parents[2])
_NOT_THEIRS = (Path(os.__file__).resolve().parent, Path("/proc"), Path("/sys"), Path("/dev"))
_MAX_CALLERS = 20


@cache
def is_learners(file: str) -> bool:
    """A lesson counts, and so does all that is neither ours, nor Python's, nor installed."""
    if file.startswith("<") or not file:
        return False
    path = Path(os.path.realpath(file))
    if path.is_relative_to(_PACKAGE):
        return path.parent.name == "lessons"
    if {"site-packages", "dist-packages", "__pycache__"} & {*path.parts, *Path(file).parts}:
        return False
    return not any(map(path.is_relative_to, _NOT_THEIRS))


def is_own_module(module: ModuleType | None) -> bool:
    if file := getattr(module, "__file__", None):
        return file.endswith(".py") and is_learners(file)
    # A package with no __init__.py has None for its file.
    return hasattr(module, "__file__") and any(map(is_learners, getattr(module, "__path__", ())))


@cache
def _is_learners_code(file: str) -> bool:
    return is_learners(file) and Path(file).is_file()  # compiled modules name files that are gone


def learners_stack(frame: FrameType | None = None) -> Stack:
    """Cheaper than a Place, for calls that may never be asked about."""
    lines = []
    frame = frame or sys._getframe(1)
    while frame:
        file = frame.f_code.co_filename
        if _is_learners_code(file):
            lines.append((file, frame.f_lineno))
        elif lines and file.startswith(_TOOLS):
            break  # here we called the program
        frame = frame.f_back
    return tuple(lines)


def place_of(stack: Iterable[tuple[str, int]]) -> Place | None:
    places = [
        Place(file, line, linecache.getline(file, line).rstrip())
        for file, line in stack
        if _is_learners_code(file)
    ]
    return places[0]._replace(callers=tuple(places[1 : _MAX_CALLERS + 1])) if places else None


def caller() -> Place | None:
    """The learner's line that is running."""
    return place_of(learners_stack())


def failure_of(error: BaseException) -> Failure:
    """An exception in a line or two, at the learner's own line."""
    if isinstance(error, ShaderError):
        if not (error.source and error.line):
            return Failure(str(error))
        quoted = error.source.text.split("\n")[error.line - 1]
        return Failure(error.cause, Place(error.source.file_name, error.line, quoted))
    frames = traceback.walk_tb(error.__traceback__)
    stack = [(frame.f_code.co_filename, line) for frame, line in frames][::-1]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        stack.insert(0, (error.filename, error.lineno))
        text = error.msg
    elif isinstance(error, GLError):
        text = f"{getattr(error.baseOperation, '__name__', '')}: {gl_error_name(error)}"
    else:
        text = " ".join(str(error).split())[:300]
    text = f"{type(error).__name__}: {text}".removesuffix(": ")
    return Failure(text, place_of(stack), getattr(error, "refusal", None))


def gl_error_name(error: GLError) -> str:
    names = {0x500: "ENUM", 0x501: "VALUE", 0x502: "OPERATION", 0x506: "FRAMEBUFFER_OPERATION"}
    return f"GL_INVALID_{names[error.err]}" if error.err in names else f"GL error {error.err}"
