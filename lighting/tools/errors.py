"""Errors that a user can put right, and the terminal that they and all else are printed on."""

import errno
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import ArgumentError
from pathlib import Path

from lighting.tools.shell import command_line


class LightingError(Exception):
    """Bad input or no usable OpenGL. The command prints the message and exits 2."""


class NoOpenGLError(LightingError):
    def __init__(self, cause: object) -> None:
        super().__init__(
            f"no usable OpenGL 3.3: {cause}.\n"
            "Debian or Ubuntu: sudo apt install libgl1 libegl1 libgl1-mesa-dri. "
            "Elsewhere: install Mesa or your graphics card's driver."
        )


class MissingExtraError(LightingError):
    def __init__(self, extra: str, packages: str) -> None:
        install = command_line(sys.executable, "-m", "pip", "install", *packages.split())
        super().__init__(f"this needs the [{extra}] extra: {install}")


def describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; try a smaller --size, fewer --samples or a smaller model"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'output'}: {error.strerror}"
    return str(error)


def shown_path(path: str | Path) -> str:
    """From the current folder, if it lies below that."""
    full = Path(path).absolute()
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else path)


@contextmanager
def ctrl_c_unwrapped() -> Iterator[None]:
    """ctypes disguises a Ctrl-C that arrives while PyOpenGL is converting an argument."""
    try:
        yield
    except ArgumentError as error:
        if "KeyboardInterrupt" in str(error):
            raise KeyboardInterrupt from None
        raise


def printable(text: str) -> str:
    """Replace control characters, so that text from a file or a page cannot drive the terminal."""
    return re.sub(
        r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "?", text
    )


def say(text: str) -> None:
    try:
        print(printable(text), flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # a closed pipe, on Unix and on Windows
            raise


def warn(message: object) -> None:
    print(printable(f"lighting: {message}"), file=sys.stderr)
