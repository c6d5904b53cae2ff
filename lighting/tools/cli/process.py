"""Sets up a process that runs a command, or a part of one."""

import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path


def prepare_process() -> None:
    """Settings that count only before their library is imported, and so belong to the command."""
    os.environ.setdefault("PYOPENGL_ERROR_DEBUG_OUTPUT", "0")  # or errors surface late
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads spin, and our sums are small
    # We need no PyOpenGL-accelerate, and one built for another numpy raises as it is imported.
    sys.modules.setdefault("OpenGL_accelerate", None)  # type: ignore[arg-type]
    _choose_glfw()
    for name in "SIGTERM", "SIGHUP":  # clean up as on Ctrl-C, unless under nohup
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")


def _choose_glfw() -> None:
    """Name the wheel's library, or pyGLFW starts another Python to try each one that it finds."""
    setting = os.environ.get
    # Containers and ssh leave XDG_SESSION_TYPE unset.
    only_wayland = setting("WAYLAND_DISPLAY") and not setting("DISPLAY")
    session = "wayland" if only_wayland or setting("XDG_SESSION_TYPE") == "wayland" else "x11"
    variant = os.environ.setdefault("PYGLFW_LIBRARY_VARIANT", session)
    if (package := find_spec("glfw")) and package.origin:
        library = Path(package.origin).parent / variant.lower() / "libglfw.so"
        if library.is_file():  # on Linux
            os.environ.setdefault("PYGLFW_LIBRARY", str(library))
