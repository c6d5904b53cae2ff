"""The entry point: sets the process up, runs a command, and ends every way of failing well."""

import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

from lighting.tools.cli import commands
from lighting.tools.cli.arguments import parse
from lighting.tools.errors import LightingError, NoOpenGLError, ctrl_c_unwrapped, warn

_GL_OUT_OF_MEMORY = 0x505


def main(argv: list[str] | None = None) -> int:
    """Returns the exit code: 0 done, 1 differs or is not right, 2 bad input or no usable OpenGL."""
    words = sys.argv[1:] if argv is None else argv
    debug = "--debug" in words
    prepare_process()
    try:
        arguments = parse(words)
        if arguments.command not in ("copy", "shaders"):
            _need_opengl()
        with ctrl_c_unwrapped():
            exit_code: int = getattr(commands, arguments.command)(arguments) or 0
    except KeyboardInterrupt:
        warn("interrupted")
        return 130
    except Exception as error:
        if getattr(error, "err", None) == _GL_OUT_OF_MEMORY and not debug:
            error = MemoryError()
        if debug or not isinstance(error, LightingError | OSError | MemoryError):
            raise
        warn(_describe(error))
        return 2
    finally:
        _discard_unwritten_output()
    return exit_code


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


def _need_opengl() -> None:
    from OpenGL.platform import PLATFORM

    if not PLATFORM.GL:
        raise NoOpenGLError("its library is missing")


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


def _describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; try a smaller --size, fewer --samples or a smaller model"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'output'}: {error.strerror}"
    return str(error)


def _discard_unwritten_output() -> None:
    """Python would complain at exit about text that it still cannot write."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
