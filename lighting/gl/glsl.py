"""Between WebGL 1's shading language and the desktop compiler, in both directions."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from lighting.errors import LightingError
from lighting.gl import api as GL

_PRELUDES = {
    GL.GL_VERTEX_SHADER: "#define attribute in\n#define varying out",
    GL.GL_FRAGMENT_SHADER: "#define varying in\nout vec4 webgl_FragColor;",
}
_COMMENT_OR_VERSION = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)|#[ \t]*version[ \t]+100\b", re.DOTALL)
# Mesa writes "0:12(5): error", Apple and AMD "ERROR: 0:12:", and NVIDIA "0(12) : error".
_LOG_LINE = re.compile(r"\b0[:(](\d+)\)?(?:\(\d+\))?\s*:\s*(.*)")


class Source(NamedTuple):
    file_name: str
    text: str


class Shaders(NamedTuple):
    vertex: Source
    fragment: Source


def to_desktop(kind: int, text: str) -> str:
    """The same shader in GLSL 3.30, with every line at its own number."""
    code = re.sub(r"\bgl_FragColor\b", "webgl_FragColor", _code_only(text))
    return f"#version 330 core\n{_PRELUDES[kind]}\n#line 1\n{code}\n"


def explain_error(source: Source, log: str) -> str:
    """The compiler's first error, with the file, the line's number and the line."""
    complaints = log.strip().splitlines() or ["does not compile"]
    first = next((line for line in complaints if "error" in line.lower()), complaints[0])
    found = _LOG_LINE.search(first)
    return _at_line(source, int(found[1]), found[2]) if found else f"{source.file_name}: {first}"


def check_varyings(shaders: Shaders) -> None:
    """WebGL refuses a varying that the vertex shader lacks. Mesa would draw with zeros."""
    code = _code_only(shaders.fragment.text)
    uses = Counter(re.findall(r"\w+", code))
    known = set(re.findall(r"\w+", _code_only(shaders.vertex.text)))
    for declared in re.finditer(r"\bvarying\s+(?:\w+p\s+)?\w+\s+(\w+(?:\s*,\s*\w+)*)\s*;", code):
        for name in re.findall(r"\w+", declared[1]):
            if name not in known and uses[name] > 1:
                number = code.count("\n", 0, declared.start()) + 1
                cause = f"{shaders.vertex.file_name} has no varying {name}"
                raise LightingError(_at_line(shaders.fragment, number, cause))


def _code_only(text: str) -> str:
    # Some drivers refuse anything but ASCII, even in a comment.
    code = _COMMENT_OR_VERSION.sub(lambda found: " " + "\n" * found[0].count("\n"), text)
    # Web pages add no-break spaces, and Chinese keyboards full-width punctuation.
    return unicodedata.normalize("NFKC", code)


def _at_line(source: Source, number: int, message: str) -> str:
    lines = source.text.rstrip().split("\n")
    number = min(max(number, 1), len(lines))
    return f"{source.file_name}:{number}: {message}\n{number:5} | {lines[number - 1][:200]}"
