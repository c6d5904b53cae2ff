"""A shader's text as its compiler sees it, with every line still at its own number."""

import re
from collections import defaultdict
from typing import NamedTuple

lazy from pcpp import Preprocessor

from lighting.gl.shader_file import without_comments

WEBGL_EXTENSIONS = (
    "GL_OES_standard_derivatives",
    "GL_EXT_frag_depth",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_draw_buffers",
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*).*", re.MULTILINE)
_THE_DRIVERS = ("version", "line", "pragma", "error", "warning")


class Preprocessed(NamedTuple):
    code: str
    version: int
    is_es: bool
    extensions: dict[int, str]  # the #extension lines, by number


def preprocess(text: str) -> Preprocessed:
    code = without_comments(text).encode("ascii", "replace").decode()
    stated = re.search(r"#[ \t]*version[ \t]+(\d+)([ \t]+es)?", code)
    version = int(stated[1]) if stated else 110
    is_es = version == 100 or bool(stated and stated[2])
    code = _DIRECTIVE.sub(lambda line: "" if line[1] in _THE_DRIVERS else line[0], code)
    if "#" in code or re.search(r"\b(GL_|__[A-Z]+__)", code):
        names = ["GL_ES", "GL_FRAGMENT_PRECISION_HIGH", *WEBGL_EXTENSIONS] if is_es else []
        code = _expand(code, [f"__VERSION__ {version}", *(f"{name} 1" for name in names)])
    lines = enumerate(code.split("\n"), 1)
    extensions = {number: line for number, line in lines if re.match(r"\s*#\s*extension", line)}
    return Preprocessed(_DIRECTIVE.sub("", code), version, is_es, extensions)


def _expand(code: str, macros: list[str]) -> str:
    expander = Preprocessor()
    expander.on_error = lambda *_: None  # the driver has said, or will
    for macro in macros:
        expander.define(macro)
    # GLSL has no #include, and a shader must not read files.
    expander.parse(code.replace("include", "lighting_Include").replace("__FILE__", "0"))
    lines: dict[int, str] = defaultdict(str)
    for token in iter(expander.token, None):
        lines[token.lineno] += token.value.replace("\n", " ")
    expanded = "\n".join(lines[number] for number in range(1, code.count("\n") + 2))
    return expanded.replace("lighting_Include", "include")
