"""The entry point: runs a command, and ends every way of failing well."""

import os
import sys
from argparse import Namespace

lazy from OpenGL.platform import PLATFORM

from lighting.tools.cli import commands
from lighting.tools.cli.arguments import parse
from lighting.tools.cli.process import prepare_process
from lighting.tools.errors import LightingError, NoOpenGLError, ctrl_c_unwrapped, describe, warn
from lighting.tools.messages import use_language
lazy from lighting.tools.cli.checking import check
lazy from lighting.tools.cli.comparing import compare

_GL_OUT_OF_MEMORY = 0x505


def main(argv: list[str] | None = None) -> int:
    """Returns the exit code: 0 done, 1 differs or is not right, 2 bad input or no usable OpenGL."""
    prepare_process()
    debug = False
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        debug = arguments.debug
        use_language("en" if arguments.json else arguments.lang)
        with ctrl_c_unwrapped():
            return _run(arguments)
    except KeyboardInterrupt:
        warn("interrupted")
        return 130
    except Exception as error:
        if getattr(error, "err", None) == _GL_OUT_OF_MEMORY and not debug:
            error = MemoryError()
        if debug or not isinstance(error, LightingError | OSError | MemoryError):
            raise
        warn(describe(error))
        return 2
    finally:
        _discard_unwritten_output()


def _run(arguments: Namespace) -> int:
    if arguments.command not in ("copy", "shaders"):
        _need_opengl()
        commands.warn_of_copies_here(arguments)
    if arguments.command == "check":
        return check(arguments)
    if arguments.command == "compare":
        return compare(arguments)
    getattr(commands, arguments.command)(arguments)
    return 0


def _need_opengl() -> None:
    if not PLATFORM.GL:
        raise NoOpenGLError("its library is missing")


def _discard_unwritten_output() -> None:
    """Python would complain at exit about text that it still cannot write."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
