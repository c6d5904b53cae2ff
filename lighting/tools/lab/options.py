"""The scene options, declared once: from a command line to Settings, and back."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.lab import values
from lighting.tools.lab.settings import (
    NORMAL_MATRICES,
    NORMALS,
    OVERLAYS,
    SHAPES,
    ZOOM_RANGE,
    Settings,
)
from lighting.tools.lab.values import number, several, whole, word
from lighting.tools.shell import command_line


class Option(NamedTuple):
    flag: str
    metavar: str | None  # None for a switch
    parse: Callable[[str], object] | None
    help: str

    @property
    def field(self) -> str:
        name = self.flag[2:].replace("-", "_")
        return {"time": "seconds", "frame": "seconds", "set": "uniforms"}.get(name, name)


def _shape(text: str) -> str:
    name = values.tidy(text)
    return name if name in SHAPES else str(values.path(text))


def _overlays(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(word(OVERLAYS), values.split_list(text))))


def _frame(text: str) -> float:
    return whole(-(10**10), 10**10)(text) / FRAMES_A_SECOND


PIXEL = whole(0, 32767)
OPTIONS = (
    Option("--time", "SECONDS", number(-1e9, 1e9), "the moment (default 0, or where two differ)"),
    Option("--frame", "N", _frame, "the same, as N/60 seconds"),
    Option("--size", "WxH", values.size, "the canvas, in pixels"),
    Option("--samples", "N", whole(0, 64), "samples a pixel (default 4; 0 for no antialiasing)"),
    Option("--shaders", "DIR", values.path, "its files replace built-in shaders of the same name"),
    Option("--light", "X,Y,Z", several(3, number(-1e6, 1e6)), "the direction, or the bulb's place"),
    Option("--no-ambient", None, None, "switch the point lessons' ambient light off"),
    Option("--shape", "SHAPE", _shape, "cube, sphere, torus, or an OBJ, STL, PLY or GLB file"),
    Option("--normals", "KIND", word(NORMALS), "flat: one for each face; smooth: their sum"),
    Option("--normal-matrix", "KIND", word(NORMAL_MATRICES), "inverse-transpose, model or none"),
    Option("--stretch", "X,Y,Z", several(3, values.stretch_factor), "along the world's axes"),
    Option("--move", "X,Y,Z", several(3, number(-100, 100)), "translate the object"),
    Option("--orbit", "AROUND,UP", several(2, number(-360, 360)), "swing the camera, in degrees"),
    Option("--zoom", "FACTOR", number(*ZOOM_RANGE), "above 1 is closer"),
    Option("--set", "NAME=V[,V...]", values.assignment, "give a uniform a value; may be repeated"),
    Option("--show", "LIST", _overlays, "draw normals, light, or normals,light"),
    Option("--split", None, None, "the mistake on the left, the fix on the right"),
    Option("--beside", "LESSON", values.lesson, "another lesson, or a copy, on the right"),
    Option("--probe", "X,Y", several(2, PIXEL), "draw the vectors behind one pixel"),
    Option("--paint", "FILE:LINE", values.shader_line, "cover the object with that line's value"),
)
_REPEATABLE = ("show", "uniforms")
_SEPARATORS = {"size": "x", "paint": ":"}


def add_scene_options(parser: ArgumentParser, without: Collection[str] = ()) -> None:
    group = parser.add_argument_group("scene")
    moment = group if "seconds" in without else group.add_mutually_exclusive_group()
    for option in OPTIONS:
        if option.field in without:
            continue
        how: dict[str, Any] = {"action": "store_true"}
        if option.parse:
            action = "append" if option.field in _REPEATABLE else "store"
            how = {"action": action, "type": option.parse, "metavar": option.metavar}
        owner = moment if option.field == "seconds" else group
        owner.add_argument(
            option.flag, dest=option.field, default=SUPPRESS, help=option.help, **how
        )


def join_values(arguments: list[str]) -> list[str]:
    """Write `--light -1, 0, 1` as `--light=-1, 0, 1`: argparse would see three stray words."""
    metavars = {option.flag: option.metavar for option in OPTIONS if option.metavar}
    joined: list[str] = []
    for argument in arguments:
        flag, equals, value = joined[-1].partition("=") if joined else ("", "", "")
        if flag not in metavars or argument.startswith("--") or argument == "-o":
            joined.append(argument)
        elif not equals:
            joined[-1] += f"={argument}"
        elif _goes_on(metavars[flag], values.tidy(value), values.tidy(argument)):
            joined[-1] += f" {argument}"
        else:
            joined.append(argument)
    return joined


def _goes_on(metavar: str, value: str, next_word: str) -> bool:
    if metavar == "WxH":
        return value.endswith("x") or next_word.startswith("x")
    if "," not in metavar and metavar != "LIST":
        return False
    if value.endswith(",") or next_word.startswith(","):
        return True
    has_fixed_count = "=" not in metavar
    too_few = len(values.split_list(value)) <= metavar.count(",")
    return has_fixed_count and too_few and next_word[-1:].isdigit()


def settings_from(arguments: Namespace, **overrides: object) -> Settings:
    given = {**vars(arguments), **overrides}
    given["moment_is_given"] = "seconds" in given
    given["show"] = tuple(dict.fromkeys(name for names in given.get("show", ()) for name in names))
    given["uniforms"] = tuple(dict(given.get("uniforms", ())).items())
    return Settings(
        **{field.name: given[field.name] for field in fields(Settings) if field.name in given}
    )


def render_command(settings: Settings, output: Path) -> str:
    """The shell command that draws exactly this picture."""
    words = ["lighting", "render", settings.lesson]
    for option in OPTIONS:
        value = getattr(settings, option.field)
        is_default = value == getattr(Settings, option.field)
        if option.flag == "--time" and settings.canvas_count > 1:
            is_default = False
        if option.flag == "--frame" or is_default:
            continue
        if option.field == "uniforms":
            for name, numbers in value:
                words += ["--set", f"{name}={_text(numbers)}"]
        elif option.field == "shaders" or (option.field == "shape" and value not in SHAPES):
            words += [option.flag, str(Path(value).absolute())]
        elif option.parse:
            words += [option.flag, _text(value, option.field)]
        else:
            words.append(option.flag)
    return command_line(*words, "-o", str(output))


def _text(value: object, field: str = "") -> str:
    parts = value if isinstance(value, tuple) else (value,)
    return _SEPARATORS.get(field, ",").join(
        part if isinstance(part, str) else str(part).removesuffix(".0") for part in parts
    )
