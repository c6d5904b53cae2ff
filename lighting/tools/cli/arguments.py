"""What can be typed: the commands and their own options. lab/options.py has the scene's."""

from argparse import ArgumentParser, Namespace
from typing import Any, NoReturn

from lighting.tools.capture.names import NAMES
from lighting.tools.errors import LightingError, say
from lighting.tools.lab import values
from lighting.tools.lab.options import PIXEL, add_scene_options, join_values

_OVERLAYS = ("show", "split", "beside", "probe", "paint")


class _Parser(ArgumentParser):
    def print_help(self, file: object = None) -> None:
        say(self.format_help().rstrip())

    def error(self, message: str) -> NoReturn:
        raise LightingError(f"{message.removeprefix('argument ')} (see `{self.prog} --help`)")


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="lighting",
        description="Two WebGL lighting tutorials in PyOpenGL. Start with: lighting run point",
        epilog=f"LESSON is one of {', '.join(NAMES)}, or the path of a copy.",
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def add(name: str, summary: str, lesson: str | None = None) -> ArgumentParser:
        command = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.add_argument(
            "lesson",
            metavar="LESSON",
            nargs=lesson,
            type=values.lesson,
            help=f"{', '.join(NAMES)}, or the path of a copy",
        )
        command.add_argument("--debug", action="store_true", help="show tracebacks")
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
    live.add_argument("--canvas", metavar="SELECTOR", help="only this canvas")
    live.add_argument(
        "--click",
        metavar="SELECTOR",
        action="append",
        default=[],
        help="click this first; may be repeated",
    )
    _add_timeout(live)
    add_scene_options(compare, without=(*_OVERLAYS, "seconds", "size", "samples"))

    probe = add("probe", "explain why one pixel has its colour")
    probe.add_argument("x", metavar="X", type=PIXEL, help="pixels from the left")
    probe.add_argument("y", metavar="Y", type=PIXEL, help="pixels from the top")
    probe.add_argument("--json", action="store_true", help="print the findings as JSON")
    add_scene_options(probe, without=("probe", "paint"))

    summary = "say whether your own lighting is right and, if not, why"
    check = subparsers.add_parser("check", help=summary, description=summary, allow_abbrev=False)
    check.add_argument(
        "path",
        metavar="PATH",
        help="a Python script, a copied lesson, a page, a URL or a shader folder",
    )
    check.add_argument("--watch", action="store_true", help="check again on each save")
    check.add_argument("--json", action="store_true", help="print the verdict as JSON")
    check.add_argument(
        "-o", "--output", metavar="DIR", type=values.path, help="for the report (default out/check)"
    )
    _add_timeout(check)
    check.add_argument("--debug", action="store_true", help="show tracebacks")

    copy = add("copy", "write a lesson and its shaders into a folder, to edit them")
    copy.add_argument(
        "folder", metavar="DIR", type=values.path, help="nothing there is overwritten"
    )
    copy.add_argument(
        "--blank", action="store_true", help="leave the article's steps for you to type"
    )

    shaders = subparsers.add_parser("shaders", help="copy the shaders into a folder, to edit them")
    shaders.add_argument("folder", metavar="DIR", type=values.path, help="files there are kept")
    return parser


def _add_timeout(parser: Any) -> None:
    summary = "how long it may take (default 20)"
    parser.add_argument("--timeout", metavar="SECONDS", type=values.number(1, 600), help=summary)


def parse(words: list[str]) -> Namespace:
    return build_parser().parse_args(join_values(words or ["--help"]), Namespace(words=words))
