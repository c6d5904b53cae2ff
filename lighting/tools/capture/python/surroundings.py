"""Tells whose doing it is when a script stops: its own, or that of this Python or machine."""

import re
import sys
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType

import numpy as np
from OpenGL.error import NullFunctionError

from lighting.tools.capture.python.outcome import Outcome, Unworded
from lighting.tools.capture.python.places import failure_of, is_learners
from lighting.tools.capture.python.session import Session
from lighting.tools.capture.python.spies import is_own_error
from lighting.tools.capture.python.watcher import ShaderFailure
from lighting.tools.capture.snapshot import Failure, Place
from lighting.tools.messages import scripts as messages

OTHER_TOOLKITS = re.compile(
    r"pyglet\.(app|window)|moderngl(_window)?|Py(Qt|Side)\d|wx|sdl2|pyopengltk|OpenGL\.(GLES\d|Tk)"
    r"|kivy|vispy|glumpy|arcade|panda3d|ursina|pyray|raylib"
)
_PACKAGES = {  # where pip's name is not the module's
    "OpenGL": "PyOpenGL",
    "PIL": "Pillow",
    "glm": "pyglm",
    "cv2": "opencv-python",
    "yaml": "PyYAML",
    "dotenv": "python-dotenv",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "stl": "numpy-stl",
}
_READS_ARGUMENTS = re.compile(r"\b(argv|argparse|optparse|import (click|typer))\b")
_TYPO_LIKENESS = 0.8  # as difflib measures it: one wrong letter in five


def where(place: Place | None) -> str:
    return f"{Path(place.file).name}:{place.line}" if place else "?"


def outcome_of(
    session: Session, error: BaseException | None, texts: Callable[[], Mapping[str, str]]
) -> Outcome:
    """`error` is what the script has raised, if anything."""
    snapshot, watcher = session.snapshot(), session.watcher
    has_drawn = any(frame.draws for frame in snapshot.frames)
    if isinstance(error, SystemExit) and (has_drawn or not error.code):
        error = None
    if own_error := (error if error and is_own_error(error) else watcher.own_error):
        facts = {"error": failure_of(own_error).text}
        return Outcome(snapshot, Unworded(messages.OWN_ERROR, facts))
    if has_drawn and not error:
        return Outcome(snapshot)
    if shader := watcher.shader_failure:
        snapshot.failure = Failure(shader.cause, shader.place)
        message = messages.NO_LINK if shader.source is None else messages.NO_COMPILE
        text = Unworded(message, {"cause": shader.cause})
        return Outcome(snapshot, _driver_lacks(shader), failure_text=text)
    toolkit = next(filter(OTHER_TOOLKITS.fullmatch, list(sys.modules)), None)
    if toolkit and not watcher.programs:
        return Outcome(snapshot, Unworded(messages.OTHER_TOOLKIT, {"toolkit": toolkit}))
    if error:
        snapshot.failure = failure = failure_of(error)
        if not isinstance(error, SystemExit):
            missing = (error.name or ".") if isinstance(error, ImportError) else None
            return Outcome(snapshot, _obstacle(error, failure, session), missing_module=missing)
    if session.is_closing and not session.has_had_window:
        return Outcome(snapshot, Unworded(messages.NO_GL_WINDOW))
    if not snapshot.frames and any(map(_READS_ARGUMENTS.search, texts().values())):
        return Outcome(snapshot, Unworded(messages.ENDS_WITHOUT_ARGUMENTS))
    return Outcome(snapshot)


def lessons_obstacle(error: BaseException | None, failure: Failure) -> Unworded | None:
    if facts := _missing_package(error):
        return Unworded(messages.LESSON_LACKS_PACKAGE, facts | {"where": where(failure.place)})
    return None


def _obstacle(error: BaseException, failure: Failure, session: Session) -> Unworded | None:
    """None if the script is to blame."""
    facts = {"error": failure.text, "where": where(failure.place)}
    lines = [failure.place, *failure.place.callers] if failure.place else []
    if package := _missing_package(error):
        if OTHER_TOOLKITS.fullmatch(package["module"]) or package["module"] == "pyglet":
            return Unworded(messages.OTHER_TOOLKIT, {"toolkit": package["module"]})
        return Unworded(messages.NO_PACKAGE, facts | package)
    if _is_of_another_version(error):
        return Unworded(messages.OTHER_VERSION, facts)
    if isinstance(error, IndexError | ValueError) and any("argv" in one.text for one in lines):
        return Unworded(messages.NEEDS_ARGUMENTS, facts)
    if isinstance(error, EOFError):
        return Unworded(messages.WAITS_FOR_INPUT, facts)
    if isinstance(error, NullFunctionError) and session.has_had_window:
        return Unworded(messages.MACHINE, facts)
    return Unworded(messages.MACHINE, facts) if _is_machines(error) else None


def _missing_package(error: BaseException | None) -> dict[str, str]:
    if not isinstance(error, ModuleNotFoundError):
        return {}
    module = (error.name or "").partition(".")[0]
    if not module or module in sys.modules or module in sys.stdlib_module_names:
        return {}
    return {"module": module, "package": _PACKAGES.get(module, module)}


def _driver_lacks(failure: ShaderFailure) -> Unworded | None:
    facts = {"where": where(failure.place), "error": failure.cause}
    stated = re.search(r"#\s*version\s+4([0-6])0\b", failure.source or "")
    if stated and re.search(r"(?i)(GLSL|version).*(not |un)supported", failure.cause):
        return Unworded(messages.NO_GLSL_VERSION, facts | {"version": f"4.{stated[1]}"})
    if re.search(r"(?i)extension.*(not |un)supported|(not |un)supported extension", failure.cause):
        return Unworded(messages.MACHINE, facts)
    return None


def _is_own(module_name: str) -> bool:
    module = sys.modules.get(module_name.partition(".")[0])
    paths = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
    return any(map(is_learners, paths))


def _is_of_another_version(error: BaseException) -> bool:
    """Whether a library lacks what the script asks of it, and it does not look like a typo."""
    if re.search(r"(was|been|is) removed|deprecated|NumPy \d", str(error)):
        return True
    if isinstance(error, AttributeError):
        owner, name = error.obj, error.name
    elif isinstance(error, ImportError) and error.name and not _is_own(error.name):
        quoted = re.search(r"cannot import name '(\w+)'", str(error))
        if not quoted:
            return True  # a part of it is missing, or does not load
        owner, name = sys.modules.get(error.name), quoted[1]
    else:
        return False
    is_library = isinstance(owner, ModuleType) and not _is_own(owner.__name__)
    if is_library or isinstance(owner, np.ndarray):
        return not get_close_matches(name or "", dir(owner), 1, _TYPO_LIKENESS)
    return False


def _is_machines(error: BaseException) -> bool:
    """Such as a full disk, another default encoding, or no sound card, joystick or display."""
    if isinstance(error, OSError | MemoryError | UnicodeError):
        return not isinstance(error, FileNotFoundError)
    is_sdls = type(error).__module__ == "pygame" and "not initialized" not in str(error)
    return is_sdls or type(error).__name__ == "TclError"
