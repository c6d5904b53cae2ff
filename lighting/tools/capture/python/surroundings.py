"""Tells what stopped a script through no fault of its own: this Python, driver or machine."""

import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType

import numpy as np
from OpenGL import GL
from OpenGL.error import NullFunctionError

from lighting.tools.capture.python.outcome import Unworded
from lighting.tools.capture.python.places import is_learners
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
_TYPO_LIKENESS = 0.8  # as difflib measures it: one wrong letter in five


def where(place: Place | None) -> str:
    return f"{Path(place.file).name}:{place.line}" if place else "?"


def obstacle(error: BaseException, failure: Failure, has_window: bool) -> Unworded | None:
    """None if the script is to blame."""
    facts = {"error": failure.text, "where": where(failure.place)}
    lines = [failure.place, *failure.place.callers] if failure.place else []
    if isinstance(error, ModuleNotFoundError) and error.name and not _is_own(error.name):
        if OTHER_TOOLKITS.match(error.name) or error.name == "pyglet":
            return Unworded(messages.OTHER_TOOLKIT, {"toolkit": error.name})
        module = error.name.partition(".")[0]
        if module not in sys.modules and module not in sys.stdlib_module_names:
            named = {"module": module, "package": _PACKAGES.get(module, module)}
            return Unworded(messages.NO_PACKAGE, facts | named)
        return Unworded(messages.OTHER_VERSION, facts)
    if _is_of_another_version(error):
        return Unworded(messages.OTHER_VERSION, facts)
    if isinstance(error, IndexError | ValueError) and any("argv" in one.text for one in lines):
        return Unworded(messages.NEEDS_ARGUMENTS, facts)
    if isinstance(error, EOFError):
        return Unworded(messages.WAITS_FOR_INPUT, facts)
    if isinstance(error, NullFunctionError) and has_window and GL.glGetString(GL.GL_VERSION):
        return Unworded(messages.MACHINE, facts)
    if isinstance(error, FileNotFoundError):
        return None
    if isinstance(error, OSError | MemoryError | UnicodeError) or _is_toolkits(error):
        return Unworded(messages.MACHINE, facts)
    return None


def wants_arguments(texts: Iterable[str]) -> bool:
    return any(re.search(r"\b(argv|argparse|optparse|import (click|typer))\b", t) for t in texts)


def driver_lacks(failure: ShaderFailure) -> Unworded | None:
    facts = {"where": where(failure.place), "error": failure.cause}
    stated = re.match(r"\s*#\s*version\s+(4[0-6]0)\b", failure.source or "")
    if stated and re.search(r"(?i)(not |un)supported", failure.cause):
        return Unworded(messages.NO_GLSL_VERSION, facts | {"version": f"4.{stated[1][1]}"})
    if re.search(r"(?i)extension.*(not |un)supported", failure.cause):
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
    elif isinstance(error, ImportError) and error.name:
        quoted = re.search(r"cannot import name '(\w+)'", str(error))
        owner, name = sys.modules.get(error.name), quoted and quoted[1]
    else:
        return False
    is_library = isinstance(owner, ModuleType) and not _is_own(owner.__name__)
    if not (is_library or isinstance(owner, np.ndarray)):
        return isinstance(error, ImportError) and not owner and not _is_own(error.name or "")
    return not get_close_matches(name or "", dir(owner), 1, _TYPO_LIKENESS)


def _is_toolkits(error: BaseException) -> bool:
    """Such as for a sound card, a joystick or a display that is not here."""
    is_tks = type(error).__name__ == "TclError"
    is_sdls = type(error).__module__ == "pygame" and "not initialized" not in str(error)
    return is_tks or is_sdls
