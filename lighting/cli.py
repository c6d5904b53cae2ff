"""The command line: what can be typed, and how every way of failing ends."""

import atexit
import gc
import os
import signal
import sys
from argparse import ArgumentParser
from typing import NoReturn

from lighting.errors import LightingError, warn
from lighting.lab import values
from lighting.lab.options import PIXEL, add_scene_options, join_values
from lighting.lessons import LESSONS

_OVERLAYS = ("show", "split", "probe")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LightingError(f"{message.removeprefix('argument ')} (see `{self.prog} --help`)")


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="lighting",
        description="Two WebGL lighting tutorials in PyOpenGL. Start with: lighting run point",
        epilog=f"LESSON is one of {', '.join(LESSONS)}.",
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def add(name: str, summary: str, lesson: str | None = None) -> ArgumentParser:
        command = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.add_argument(
            "lesson",
            metavar="LESSON",
            nargs=lesson,
            type=values.word(LESSONS),
            help=", ".join(LESSONS),
        )
        command.add_argument(
            "--debug", action="store_true", help="check each GL call; show tracebacks"
        )
        return command

    run = add("run", "open a lesson in a window")
    run.add_argument("--paused", action="store_true", help="start with rotation off")
    run.add_argument(
        "--frames", metavar="N", type=values.whole(1, 10**9), help="close after N frames"
    )
    add_scene_options(run)

    render = add("render", "write a PNG, a looping GIF or numbered PNGs")
    render.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=values.path,
        required=True,
        help="name.png, name.gif or name-%%03d.png",
    )
    render.add_argument(
        "--duration",
        metavar="SECONDS",
        type=values.number(0.001, 86400),
        help="the animation's length (default: one seamless cycle)",
    )
    render.add_argument(
        "--fps", type=values.number(0.01, 1000), help="its frames a second (default 30)"
    )
    add_scene_options(render)

    trace = add("trace", "print one frame's GL calls beside their WebGL spelling")
    trace.add_argument(
        "--json", action="store_true", help="a list of calls in the recordings' format"
    )
    trace.add_argument(
        "--setup", action="store_true", help="include the calls that set the lesson up"
    )
    add_scene_options(trace, without=_OVERLAYS)

    compare = add("compare", "check calls and pixels against the JS original", lesson="?")
    compare.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        type=values.path,
        help="for the report (default out/compare)",
    )
    live = compare.add_argument_group("a live page, in place of the recordings")
    live.add_argument("--original", metavar="PAGE", help="a file, a folder or a URL")
    live.add_argument("--canvas", metavar="SELECTOR", help="which canvas, if the page has several")
    live.add_argument(
        "--click",
        metavar="SELECTOR",
        action="append",
        default=[],
        help="click this first; may be repeated",
    )
    live.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=values.number(1, 600),
        help="how long the page may take (default 20)",
    )
    add_scene_options(compare, without=(*_OVERLAYS, "seconds", "size", "samples"))

    probe = add("probe", "explain why one pixel has its colour")
    probe.add_argument("x", metavar="X", type=PIXEL, help="pixels from the left")
    probe.add_argument("y", metavar="Y", type=PIXEL, help="pixels from the top")
    probe.add_argument("--json", action="store_true", help="print the findings as JSON")
    add_scene_options(probe, without=("probe",))

    shaders = subparsers.add_parser("shaders", help="copy the shaders into a folder, to edit them")
    shaders.add_argument("folder", metavar="DIR", type=values.path, help="files there are kept")
    return parser


def main(argv: list[str] | None = None) -> int:
    """Returns the exit code: 0 done, 1 a comparison differs, 2 bad input or no usable OpenGL."""
    words = sys.argv[1:] if argv is None else argv
    debug = "--debug" in words
    prepare_process(debug)
    try:
        arguments = build_parser().parse_args(join_values(words or ["--help"]))
        from lighting import commands

        exit_code: int = getattr(commands, arguments.command)(arguments) or 0
    except KeyboardInterrupt:
        warn("interrupted")
        return 130
    except (LightingError, OSError, MemoryError) as error:
        if debug:
            raise
        warn(_describe(error))
        return 2
    finally:
        _discard_unwritten_output()
    return exit_code


def prepare_process(debug: bool) -> None:
    """Settings that count only before their library is imported, and so belong to the command."""
    os.environ.setdefault("PYOPENGL_ERROR_CHECKING", str(debug))  # else checked once a frame
    os.environ.setdefault("PYOPENGL_ERROR_DEBUG_OUTPUT", "0")  # or errors surface late
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads spin, and our sums are small
    if os.environ.get("WAYLAND_DISPLAY") and not os.environ.get("DISPLAY"):
        # pyGLFW goes by XDG_SESSION_TYPE, which containers and ssh leave unset.
        os.environ.setdefault("PYGLFW_LIBRARY_VARIANT", "wayland")
    gc.set_threshold(20_000)  # imports make many objects and little garbage
    atexit.register(gc.freeze)  # so that Python does not search them all once more at exit
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as on Ctrl-C
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")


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
