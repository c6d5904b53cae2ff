"""Writes a lesson, or only the shaders, into a reader's folder. Nothing there is overwritten."""

import re
import textwrap
from pathlib import Path

from lighting.gl.shader_file import BUILT_IN
from lighting.tools.capture.names import COPY, NAMES, path_of
from lighting.tools.compare.steps import SHADER_STEPS, blank_of
from lighting.tools.errors import LightingError
from lighting.tools.files import replacing
from lighting.tools.messages.exercises import GUIDE, MARKER

# The comment, and the lines under it as far as an empty one.
_ARTICLES_STEP = re.compile(r"# From the article: .*\n(?:.+\n)+")


def built_in_shaders() -> list[Path]:
    return sorted([*BUILT_IN.glob("*.vert"), *BUILT_IN.glob("*.frag")])


def copy_shaders(folder: Path) -> list[Path]:
    """Copy the built-in shaders that `folder` lacks, and return the new files."""
    missing = [file for file in built_in_shaders() if not (folder / file.name).exists()]
    return _write(folder, {file.name: _read(file) for file in missing}) if missing else []


def copy_lesson(name: str, folder: Path, blank: bool) -> list[Path]:
    if name not in NAMES:
        raise LightingError(
            f"copy takes one of {', '.join(NAMES)}; copy a folder of your own by hand"
        )
    texts = {COPY: _program(name)}
    for file_name in f"{name}.vert", f"{name}.frag":
        texts[file_name] = _read(BUILT_IN / file_name)
    return _write(folder, _as_exercise(name, texts) if blank else texts)


def _program(name: str) -> str:
    if name != "point-per-fragment":
        return _read(path_of(name))
    # Its own file only renames point.py, and a copy must be a whole program.
    _, docstring, _ = _read(path_of(name)).split('"""')
    _, _, code = _read(path_of("point")).split('"""')
    code = code.replace('"point"', f'"{name}"').replace("Point light", "Point light, per fragment")
    return f'"""{docstring}"""{code}'


def _as_exercise(name: str, texts: dict[str, str]) -> dict[str, str]:
    """With a numbered TODO in place of each of the article's steps."""
    blank = blank_of(name)
    todos = (f"TODO {number}: {step.text}" for number, step in enumerate(blank.steps, 1))
    declarations, _, main = texts[blank.shader].partition("void main")
    comments = "\n".join(f"// {next(todos)}" for _ in range(SHADER_STEPS))
    paragraphs = [*re.findall("gl_Position = .*;", main), comments, blank.unlit]
    body = textwrap.indent("\n\n".join(paragraphs), "    ")
    program = _ARTICLES_STEP.sub(lambda _: f"# {next(todos)}\n", texts[COPY])
    guide = GUIDE(page="directional" if name == "directional" else "point")
    return texts | {
        COPY: f"# Exercise: {name}. {MARKER()}\n# {guide}\n{program}",
        blank.shader: f"{declarations}void main() {{\n{body}\n}}\n",
    }


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _write(folder: Path, texts: dict[str, str]) -> list[Path]:
    """All of them, or none."""
    paths = [folder / name for name in texts]
    for path in paths:
        if path.exists() or path.is_symlink():
            raise LightingError(
                f"{path} is there already, so nothing was written; name a new folder"
            )
    with replacing(*paths) as drafts:
        for draft, text in zip(drafts, texts.values(), strict=True):
            draft.write_text(text, encoding="utf-8")
    return paths
