"""Writes a lesson, or only the shaders, into a reader's folder. Nothing there is overwritten."""

import re
from pathlib import Path

from lighting.gl.shader_file import BUILT_IN
from lighting.tools.capture.names import COPY, NAMES, path_of
from lighting.tools.errors import LightingError
from lighting.tools.files import replacing

# The shader that does each lesson's sum, and its main before the article's steps are typed.
_DIRECTIONAL = """\
    // TODO: reverse `lightDirection` and normalise it, to get the way to the light.
    // TODO: take `fragNormal` through `normalMatrix`, and normalise it.
    // TODO: take their dot product, and clamp it to 0..1. That is the diffuse light.
    // TODO: add 0.3 of ambient light, and multiply the colour below by the sum.

    gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0);
"""
_BULB = """\
    // TODO: {normal}.
    // TODO: find the way from {position} to `u_LightPosition`, and normalise it.
    // TODO: take their dot product. The diffuse term is that, times `u_LightColor` and the colour.
    // TODO: add the ambient term, which is the colour times `u_AmbientColor`.

    {result};
"""
_BLANKS = {
    "directional.frag": _DIRECTIONAL,
    "point-stale.vert": "    gl_Position = u_MvpMatrix * a_Position;\n\n"
    + _BULB.format(
        normal="normalise `a_Normal`", position="`a_Position`", result="v_Color = a_Color"
    ),
    "point.vert": "    gl_Position = u_MvpMatrix * u_ModelMatrix * a_Position;\n\n"
    + _BULB.format(
        normal="take `a_Normal` through `u_NormalMatrix`, and normalise it",
        position="the turned vertex",
        result="v_Color = a_Color",
    ),
    "point-per-fragment.frag": _BULB.format(
        normal="normalise `v_Normal` again",
        position="`v_Position`",
        result="gl_FragColor = v_Color",
    ),
}
_STEP = re.compile(r"^( *)# From the article: (.*)\n(?:.+\n)+", re.MULTILINE)


def built_in_shaders() -> list[Path]:
    return sorted([*BUILT_IN.glob("*.vert"), *BUILT_IN.glob("*.frag")])


def copy_shaders(folder: Path) -> list[Path]:
    """Copy the built-in shaders that `folder` lacks, and return the new files."""
    missing = [file for file in built_in_shaders() if not (folder / file.name).exists()]
    return _write({folder / file.name: _read(file) for file in missing})


def copy_lesson(name: str, folder: Path, blank: bool) -> list[Path]:
    if name not in NAMES:
        raise LightingError(
            f"copy takes one of {', '.join(NAMES)}; copy a folder of your own by hand"
        )
    text = _program(name)
    text = _STEP.sub(r"\1# TODO: \2\n", text) if blank else text
    texts = {folder / COPY: text}
    for file_name in f"{name}.vert", f"{name}.frag":
        text = _read(BUILT_IN / file_name)
        if blank and file_name in _BLANKS:
            text = f"{text.partition('void main')[0]}void main() {{\n{_BLANKS[file_name]}}}\n"
        texts[folder / file_name] = text
    return _write(texts)


def _program(name: str) -> str:
    if name != "point-per-fragment":
        return _read(path_of(name))
    # Its own file only renames point.py, and a copy must be a whole program.
    _, docstring, _ = _read(path_of(name)).split('"""')
    _, _, code = _read(path_of("point")).split('"""')
    code = code.replace('"point"', f'"{name}"').replace("Point light", "Point light, per fragment")
    return f'"""{docstring}"""{code}'


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _write(texts: dict[Path, str]) -> list[Path]:
    """All of them, or none."""
    for path in texts:
        if path.exists() or path.is_symlink():
            raise LightingError(
                f"{path} is there already, so nothing was written; name a new folder"
            )
    if texts:
        with replacing(*texts) as drafts:
            for draft, text in zip(drafts, texts.values(), strict=True):
                draft.write_text(text, encoding="utf-8")
    return list(texts)
