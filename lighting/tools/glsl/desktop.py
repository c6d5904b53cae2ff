"""Any dialect that a learner meets, as GLSL 3.30 core, which every driver of ours takes."""

import re

from lighting.gl.shader_file import without_comments
from lighting.tools.glsl.tree import Shader

RENAMED = "_lighting"  # ends a name that 3.30 has since taken for itself
_LATER_KEYWORDS = (
    "flat smooth noperspective layout centroid case uint uvec2 uvec3 uvec4 common partition "
    "active filter sample patch buffer shared precise"
)
_LATER_FUNCTIONS = (
    "inverse transpose determinant outerProduct round roundEven trunc modf isnan isinf sinh cosh "
    "tanh asinh acosh atanh texture dFdx dFdy fwidth noise1 noise2 noise3 noise4"
)
_OLD_LOOK_UP = re.compile(r"\btexture(?:[123]D|Cube)(Proj)?(Lod)?(?:EXT)?(?=\s*\()")
_BLOCK = re.compile(r"(?:layout\s*\([^)]*\)\s*)?\buniform\s+(\w+)\s*\{([^}]*)\}\s*(\w*)\s*;")


def without_blocks(text: str) -> str:
    """Each uniform block as plain uniforms, under the names that GL gives its members."""
    text = without_comments(text)
    while block := _BLOCK.search(text):
        name, members, instance = block.groups()
        if instance:
            plain = f"struct {name}{RENAMED} {{{members}}}; uniform {name}{RENAMED} {name};"
        else:
            plain = re.sub(r"(\w[^;]*;)", r"uniform \1", members)
        line_breaks = "\n" * text.count("\n", block.start(), block.start(2))
        rest = "\n" * text.count("\n", block.end(2), block.end()) + text[block.end() :]
        if instance:
            rest = re.sub(rf"(?<![\w.]){instance}(?=\s*\.)", name, rest)
        text = text[: block.start()] + line_breaks + plain + rest
    return text


def header(shader: Shader) -> str:
    if shader.is_es:
        return "#version 330 core\n"
    return "\n".join([f"#version {max(shader.version, 330)} core", *shader.extensions.values(), ""])


def respelt(shader: Shader, code: str) -> str:
    """`code` is the shader's, perhaps edited."""
    taken = [name for name in _LATER_FUNCTIONS.split() if name in shader.functions]
    if shader.version < 130:
        taken += _LATER_KEYWORDS.split()
    words = {name: name + RENAMED for name in taken} | {
        "attribute": "in",
        "varying": "out" if shader.is_vertex else "in",
        "gl_FragDepthEXT": "gl_FragDepth",
        **dict.fromkeys(("lowp", "mediump", "highp", "invariant"), ""),
    }
    code = re.sub(r"\bprecision\s[^;]*;|\binvariant\s+\w+(\s*,\s*\w+)*\s*;", "", code)
    code = re.sub(r"\w+", lambda word: words.get(word[0], word[0]), code)
    # Many a shader has a uniform called `texture`, which would hide the function.
    code = re.sub(r"\btexture\b(?!\s*\()", f"texture{RENAMED}", code)
    return _OLD_LOOK_UP.sub(r"texture\1\2", code)
