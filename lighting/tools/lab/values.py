"""Option values, as people type them. Each parser suits argparse's `type=`."""

import re
import unicodedata
from argparse import ArgumentTypeError
from collections.abc import Callable, Collection
from pathlib import Path

from lighting.tools.capture.names import COPY, NAMES, path_of

_LOOKALIKES = str.maketrans("−–—、。×*", "---,.xx")


def tidy(text: str) -> str:
    """Full-width characters, typographic signs and capitals, as their plain selves."""
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).strip().lower()


def split_list(text: str) -> list[str]:
    return re.split(r"\s*[,;]\s*|\s+", tidy(text).strip("()[] "))


def number(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            value = float(tidy(text))
        except ValueError:
            raise ArgumentTypeError(f"{text!r} is not a number") from None
        if not low <= value <= high:  # also true of NaN
            raise ArgumentTypeError(f"{text} is not between {low:,.12g} and {high:,.12g}")
        return value

    return parse


def whole(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        value = number(low, high)(text)
        if not value.is_integer():
            raise ArgumentTypeError(f"{text} is not a whole number")
        return int(value)

    return parse


def several(count: int, parse_one: Callable[[str], float]) -> Callable[[str], tuple[float, ...]]:
    def parse(text: str) -> tuple[float, ...]:
        parts = split_list(text)
        if len(parts) != count:
            raise ArgumentTypeError(f"{text!r} is not {count} numbers with commas between them")
        return tuple(map(parse_one, parts))

    return parse


def word(choices: Collection[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        choice = re.sub(r"[_\s]+", "-", tidy(text))
        if choice not in choices:
            raise ArgumentTypeError(f"{text!r} is not one of {', '.join(choices)}")
        return choice

    return parse


def size(text: str) -> tuple[int, int]:
    sides = re.split(r"\s*[x,\s]\s*", tidy(text))
    if len(sides) != 2:
        raise ArgumentTypeError(f"{text!r} is not a size such as 400x300")
    width, height = map(whole(1, 16384), sides)
    return width, height


def stretch_factor(text: str) -> float:
    factor = number(-100, 100)(text)
    if abs(factor) < 0.01:
        raise ArgumentTypeError(
            f"{text} flattens the object, and a singular matrix has no inverse; use 0.01 or more"
        )
    return factor


def assignment(text: str) -> tuple[str, tuple[float, ...]]:
    name, equals, numbers = unicodedata.normalize("NFKC", text).partition("=")
    if not (equals and re.fullmatch(r"[A-Za-z_][\w.\[\]]*", name.strip())):
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUES, such as u_LightColor=1,0.8,0.5,1")
    words = [{"true": "1", "false": "0"}.get(word, word) for word in split_list(numbers)]
    return name.strip(), tuple(map(number(-1e9, 1e9), words))


def shader_line(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:.*\.)?(vert|frag) ?: ?(\d{1,7})", tidy(text))
    if not found:
        raise ArgumentTypeError(
            f"{text!r} is not a shader's line, such as frag:12 or point.vert:19"
        )
    return found[1], int(found[2])


def lesson(text: str) -> str:
    """A copy's folder, or else one of ours however it is typed, or else a file."""
    if (path(text) / COPY).is_file():
        return str(path(text).absolute())
    try:
        return word(NAMES)(text)
    except ArgumentTypeError as error:
        if not path_of(str(path(text))).is_file():
            raise ArgumentTypeError(f"{error}, nor a lesson's file or folder") from None
    return str(path(text).absolute())


def path(text: str) -> Path:
    if not text:
        raise ArgumentTypeError("the path is empty")
    try:
        return Path(text).expanduser()  # no shell does this for --option=~/file
    except RuntimeError:  # a file that only starts with a tilde
        return Path(text)
