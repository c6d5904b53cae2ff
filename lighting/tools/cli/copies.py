"""Writes a lesson, or only the shaders, into a reader's folder. Nothing there is overwritten."""

import ast
import re
from pathlib import Path

from lighting.gl.shader_file import BUILT_IN
from lighting.tools.capture.names import COPY, FOLDER, NAMES, path_of
from lighting.tools.errors import LightingError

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
    return _write({folder / file.name: file.read_text(encoding="utf-8") for file in missing})


def copy_lesson(name: str, folder: Path, blank: bool) -> list[Path]:
    if name not in NAMES:
        raise LightingError(
            f"copy takes one of {', '.join(NAMES)}; copy a folder of your own by hand"
        )
    text = _as_one_file(path_of(name))
    text = _STEP.sub(r"\1# TODO: \2\n", text) if blank else text
    texts = {folder / COPY: text}
    for file_name in f"{name}.vert", f"{name}.frag":
        text = (BUILT_IN / file_name).read_text(encoding="utf-8")
        if blank and file_name in _BLANKS:
            text = f"{text.partition('void main')[0]}void main() {{\n{_BLANKS[file_name]}}}\n"
        texts[folder / file_name] = text
    for path in texts:
        if path.exists() or path.is_symlink():
            raise LightingError(
                f"{path} is there already, so nothing was written; name a new folder"
            )
    return _write(texts)


def _write(texts: dict[Path, str]) -> list[Path]:
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    return list(texts)


def _as_one_file(path: Path) -> str:
    """With what it takes from other lessons written out, so that all of it can be edited."""
    imports, blocks = _parts(path, set())
    docstring = ast.get_docstring(ast.parse(path.read_bytes()))
    groups = [sorted(line for line in imports if _group(line) == group) for group in range(3)]
    heads = [
        "\n".join(sorted(group, key=lambda line: (line[0] == "f", line.lower())))
        for group in groups
    ]
    body = "".join(sorted(blocks, key=lambda block: "if __name__" in block))
    return "\n\n".join([f'"""{docstring}\n"""', *filter(None, heads), body.lstrip("\n")])


def _group(line: str) -> int:
    package = re.split(r"[ .]", line)[1]
    return 2 if package == "lighting" else int(package not in ("math", "pathlib"))


def _parts(path: Path, done: set[Path]) -> tuple[set[str], list[str]]:
    """A file's imports, and its statements with the comments before each."""
    is_included = bool(done)
    done.add(path)
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    docstring, *statements = ast.parse("".join(lines)).body
    imports: set[str] = set()
    blocks: list[str] = []
    start = docstring.end_lineno
    for statement in statements:
        text, start = "".join(lines[start : statement.end_lineno]), statement.end_lineno
        module = getattr(statement, "module", "")
        if module.startswith("lighting.lessons."):
            if (other := FOLDER / f"{module.rpartition('.')[2]}.py") not in done:
                more_imports, more_blocks = _parts(other, done)
                imports, blocks = imports | more_imports, blocks + more_blocks
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            imports.add(text.strip())
        elif not (is_included and text.strip().startswith(("SCENE", "if __name__"))):
            blocks.append("\n" * text.startswith("\nSCENE") + text)
    return imports, blocks
