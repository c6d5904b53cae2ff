"""Between WebGL 1's shading language and the desktop compiler, in both directions."""

import re
import unicodedata
from typing import NamedTuple

from lighting.gl import api as GL

_PRELUDES = {
    GL.GL_VERTEX_SHADER: "#define attribute in\n#define varying out",
    GL.GL_FRAGMENT_SHADER: "#define varying in\nout vec4 webgl_FragColor;",
}
_COMMENT_OR_VERSION = re.compile(r"//[^\n]*|/\*.*?\*/|#[ \t]*version[ \t]+100\b", re.DOTALL)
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
    # Some drivers refuse anything but ASCII, even in a comment.
    code = _COMMENT_OR_VERSION.sub(lambda found: " " + "\n" * found[0].count("\n"), text)
    # Web pages add no-break spaces, and Chinese keyboards full-width punctuation.
    code = unicodedata.normalize("NFKC", code)
    code = re.sub(r"\bgl_FragColor\b", "webgl_FragColor", code)
    return f"#version 330 core\n{_PRELUDES[kind]}\n#line 1\n{code}\n"


def explain_error(source: Source, log: str) -> str:
    """The compiler's first error, with the file, the line's number and the line."""
    complaints = log.strip().splitlines() or ["does not compile"]
    first = next((line for line in complaints if "error" in line.lower()), complaints[0])
    found = _LOG_LINE.search(first)
    if not found:
        return f"{source.file_name}: {first}"
    lines = source.text.rstrip().split("\n")
    number = min(max(int(found[1]), 1), len(lines))
    return f"{source.file_name}:{number}: {found[2]}\n{number:5} | {lines[number - 1][:200]}"
