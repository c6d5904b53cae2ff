"""Tells whose doing it is when a script stops: its own, or that of this Python or machine."""

import re
import sys
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from types import ModuleType

import numpy as np
from OpenGL.error import NullFunctionError

from lighting.tools.capture.python.places import failure_of, is_own_module
from lighting.tools.capture.python.process import Outcome
from lighting.tools.capture.python.session import Session
from lighting.tools.capture.snapshot import Failure, Snapshot
from lighting.tools.messages import Message
from lighting.tools.messages import scripts as messages

OTHER_TOOLKITS = re.compile(
    r"pyglet\.(app|window)|moderngl(_window)?|Py(Qt|Side)\d|wx|sdl2|pyopengltk|OpenGL\.(GLES\d|Tk)"
    r"|kivy|vispy|glumpy|arcade|panda3d|ursina|pyray|raylib"
)
# Where pip's name is not the module's.
_PACKAGES = {"PIL": "Pillow", "glm": "pyglm", "cv2": "opencv-python", "yaml": "PyYAML"}
_READS_ARGUMENTS = re.compile(r"\b(argv|argparse|optparse|import (click|typer))\b")
_TYPO_LIKENESS = 0.8  # as difflib measures it: one wrong letter in five


def outcome_of(
    session: Session, error: BaseException | None, texts: Callable[[], Mapping[str, str]]
) -> Outcome:
    """`error` is what the script has raised, if anything."""
    snapshot, watcher = session.snapshot(), session.watcher
    has_drawn = any(frame.draws for frame in snapshot.frames)
    if isinstance(error, SystemExit) and (has_drawn or not error.code):
        error = None
    if watcher.own_error:
        return Outcome(snapshot, messages.OWN_ERROR, {"error": failure_of(watcher.own_error).text})
    if has_drawn and not error:
        return Outcome(snapshot)
    if watcher.shader_failure:
        return _shaders_outcome(snapshot, *watcher.shader_failure)
    toolkit = next(filter(OTHER_TOOLKITS.fullmatch, list(sys.modules)), None)
    if toolkit and not watcher.programs:
        return Outcome(snapshot, messages.OTHER_TOOLKIT, {"toolkit": toolkit})
    snapshot.failure = failure_of(error) if error else None
    if package := missing_package(error):
        if OTHER_TOOLKITS.fullmatch(package["module"]) or package["module"] == "pyglet":
            return Outcome(snapshot, messages.OTHER_TOOLKIT, {"toolkit": package["module"]})
        return Outcome(snapshot, messages.NO_PACKAGE, package)
    if snapshot.failure and isinstance(error, Exception):
        return Outcome(snapshot, _obstacle(error, snapshot.failure, session.has_had_window))
    if session.is_closing and not session.has_had_window:
        return Outcome(snapshot, messages.NO_GL_WINDOW)
    if not snapshot.frames and any(map(_READS_ARGUMENTS.search, texts().values())):
        return Outcome(snapshot, messages.ENDS_WITHOUT_ARGUMENTS)
    return Outcome(snapshot)


def missing_package(error: BaseException | None) -> dict[str, str]:
    module = (error.name or "").partition(".")[0] if isinstance(error, ModuleNotFoundError) else ""
    if not module or module in sys.modules or module in sys.stdlib_module_names:
        return {}
    return {"module": module, "package": _PACKAGES.get(module, module)}


def _shaders_outcome(snapshot: Snapshot, why: Message, failure: Failure, source: str) -> Outcome:
    snapshot.failure = failure
    is_unsupported = re.search("(not |un)supported", failure.text)
    stated = re.search(r"#\s*version\s+4([0-6])0\b", source)
    if is_unsupported and "extension" in failure.text:
        return Outcome(snapshot, messages.MACHINE)
    if is_unsupported and stated and re.search("GLSL|[Vv]ersion", failure.text):
        return Outcome(snapshot, messages.NO_GLSL_VERSION, {"version": f"4.{stated[1]}"})
    return Outcome(snapshot, why, {"cause": failure.text})


def _obstacle(error: Exception, failure: Failure, has_had_window: bool) -> Message | None:
    """None if the script is to blame."""
    lines = [failure.place, *failure.place.callers] if failure.place else []
    if _is_of_another_version(error):
        return messages.OTHER_VERSION
    if isinstance(error, IndexError | ValueError) and any("argv" in one.text for one in lines):
        return messages.NEEDS_ARGUMENTS
    if isinstance(error, EOFError):
        return messages.WAITS_FOR_INPUT
    if _is_machines(error) or (isinstance(error, NullFunctionError) and has_had_window):
        return messages.MACHINE
    return None


def _is_library(module_name: str) -> bool:
    return not is_own_module(sys.modules.get(module_name.partition(".")[0]))


def _is_of_another_version(error: Exception) -> bool:
    """Whether a library lacks what the script asks of it, and it does not look like a typo."""
    if re.search(r"(was|been|is) removed|deprecated|NumPy \d", str(error)):
        return True
    if isinstance(error, AttributeError):
        owner, name = error.obj, error.name
    elif isinstance(error, ImportError) and error.name and _is_library(error.name):
        quoted = re.search(r"cannot import name '(\w+)'", str(error))
        if not quoted:
            return True  # a part of it is missing, or does not load
        owner, name = sys.modules.get(error.name), quoted[1]
    else:
        return False
    is_library = isinstance(owner, ModuleType) and _is_library(owner.__name__)
    if is_library or isinstance(owner, np.ndarray):
        return not get_close_matches(name or "", dir(owner), 1, _TYPO_LIKENESS)
    return False


def _is_machines(error: Exception) -> bool:
    """Such as a full disk, another default encoding, or no sound card, joystick or display."""
    if isinstance(error, OSError | MemoryError | UnicodeError):
        return not isinstance(error, FileNotFoundError)
    is_sdls = type(error).__module__ == "pygame" and "not initialized" not in str(error)
    return is_sdls or type(error).__name__ == "TclError"
