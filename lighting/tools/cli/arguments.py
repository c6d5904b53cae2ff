"""What can be typed: the commands and their own options. lab/options.py has the scene's."""

from argparse import ArgumentParser, Namespace
from typing import Any, NoReturn

from lighting.tools.capture.names import NAMES
from lighting.tools.errors import LightingError, say
from lighting.tools.lab import values
from lighting.tools.lab.options import PIXEL, add_scene_options, join_values
from lighting.tools.messages import LANGUAGES

_LESSONS = f"{', '.join(NAMES)}, or the path of a copy"
_OVERLAYS = ("show", "split", "beside", "probe", "paint")


class _Parser(ArgumentParser):
    def print_help(self, file: object = None) -> None:
        say(self.format_help().rstrip())

    def error(self, message: str) -> NoReturn:
        raise LightingError(f"{message.removeprefix('argument ')} (see `{self.prog} --help`)")


def parse(words: list[str]) -> Namespace:
    own, script_args = words, []
    if words[:1] == ["check"] and "--" in words[2:]:
        split = words.index("--", 2)
        own, script_args = words[:split], words[split + 1 :]
    given = Namespace(words=words, args=script_args)
    return build_parser().parse_args(join_values(own or ["--help"]), given)


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="lighting",
        description="Two WebGL lighting tutorials in PyOpenGL. Start with: lighting run point",
        epilog=f"LESSON is one of {_LESSONS}.",
    )
    parser.set_defaults(json=False)
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, add_options, summary in (
        ("run", _run, "open a lesson in a window"),
        ("render", _render, "write a PNG, a looping GIF or numbered PNGs"),
        ("trace", _trace, "print one frame's GL calls beside their WebGL spelling"),
        ("compare", _compare, "check calls and pixels against the JS original"),
        ("probe", _probe, "explain why one pixel has its colour"),
        ("check", _check, "say whether your own lighting is right and, if not, why"),
        ("copy", _copy, "write a lesson and its shaders into a folder, to edit them"),
        ("shaders", _shaders, "copy the shaders into a folder, to edit them"),
    ):
        command = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        add_options(command)
        command.add_argument("--lang", choices=LANGUAGES, help="in place of the system's language")
        _add_flag(command, "--debug", "show tracebacks")
    return parser


def _run(command: ArgumentParser) -> None:
    _add_lesson(command)
    _add_flag(command, "--paused", "start with rotation off")
    frames = values.whole(1, 10**9)
    command.add_argument("--frames", metavar="N", type=frames, help="close after N frames")
    add_scene_options(command)


def _render(command: ArgumentParser) -> None:
    _add_lesson(command)
    _add_output(command, "FILE", "name.png, name.gif or name-%%03d.png", required=True)
    seconds, rate = values.number(0.001, 86400), values.number(0.01, 1000)
    summary = "the animation's length (default: one seamless cycle)"
    command.add_argument("--duration", metavar="SECONDS", type=seconds, help=summary)
    command.add_argument("--fps", type=rate, help="its frames a second (default 30)")
    add_scene_options(command)


def _trace(command: ArgumentParser) -> None:
    _add_lesson(command)
    _add_flag(command, "--json", "a list of calls in the recordings' format")
    _add_flag(command, "--setup", "include the calls that set the lesson up")
    add_scene_options(command, without=_OVERLAYS)


def _compare(command: ArgumentParser) -> None:
    _add_lesson(command, nargs="?")
    _add_output(command, "DIR", "for the report (default out/compare)")
    live = command.add_argument_group("a live page, in place of the recordings")
    live.add_argument("--original", metavar="PAGE", help="a file, a folder or a URL")
    live.add_argument("--canvas", metavar="SELECTOR", help="only this canvas")
    _add_click_and_timeout(live)
    add_scene_options(command, without=(*_OVERLAYS, "seconds", "size", "samples"))


def _probe(command: ArgumentParser) -> None:
    _add_lesson(command)
    command.add_argument("x", metavar="X", type=PIXEL, help="pixels from the left")
    command.add_argument("y", metavar="Y", type=PIXEL, help="pixels from the top")
    _add_flag(command, "--json", "print the findings as JSON")
    add_scene_options(command, without=("probe", "paint"))


def _check(command: ArgumentParser) -> None:
    command.usage = "%(prog)s [options] PATH [PATH ...] [-- ARGS ...]"
    command.epilog = "What follows -- is given to the script as its arguments."
    summary = "a script, a copied lesson, a page, a URL or a shader folder; several get a row each"
    command.add_argument("paths", metavar="PATH", nargs="+", help=summary)
    _add_flag(command, "--watch", "check again on each save")
    _add_flag(command, "--json", "print each verdict as a line of JSON")
    _add_output(command, "DIR", "for the report (default out/check)")
    command.add_argument("--python", help="run a script in this interpreter")
    _add_click_and_timeout(command)


def _copy(command: ArgumentParser) -> None:
    command.add_argument("lesson", metavar="LESSON", type=values.word(NAMES), help=", ".join(NAMES))
    command.add_argument("folder", metavar="DIR", type=values.path, help="nothing is overwritten")
    _add_flag(command, "--blank", "leave the article's steps for you to type")


def _shaders(command: ArgumentParser) -> None:
    command.add_argument("folder", metavar="DIR", type=values.path, help="files there are kept")


def _add_lesson(command: ArgumentParser, **more: Any) -> None:
    command.add_argument("lesson", metavar="LESSON", type=values.lesson, help=_LESSONS, **more)


def _add_flag(command: ArgumentParser, flag: str, summary: str) -> None:
    command.add_argument(flag, action="store_true", help=summary)


def _add_output(command: ArgumentParser, metavar: str, summary: str, **more: Any) -> None:
    command.add_argument("-o", "--output", metavar=metavar, type=values.path, help=summary, **more)


def _add_click_and_timeout(group: Any) -> None:
    summary = "on a page, click this first; may be repeated"
    group.add_argument("--click", metavar="SELECTOR", action="append", default=[], help=summary)
    summary = "how long it may take (default 20)"
    group.add_argument("--timeout", metavar="SECONDS", type=values.number(1, 600), help=summary)
