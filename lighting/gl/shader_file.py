"""Shader files in WebGL 1's dialect, on their way to a desktop driver, and its errors back."""

import json
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).resolve().parent.parent
# A clone has shaders/ at its top. An install has it inside the package.
BUILT_IN = _PACKAGE / "shaders" if (_PACKAGE / "shaders").is_dir() else _PACKAGE.parent / "shaders"
MAX_BYTES = 1_000_000
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
# Mesa writes "0:12(5): error", Apple and AMD "ERROR: 0:12:", and NVIDIA "0(12) : error".
_LOG_LINE = re.compile(r"\b0[:(](\d+)\)?(?:\(\d+\))?\s*:\s*(.*)")


class Source(NamedTuple):
    file_name: str
    text: str


class ShaderError(Exception):
    def __init__(self, cause: str, source: Source | None = None, line: int = 0) -> None:
        self.cause = cause
        self.source = source
        self.line = line
        if source and line:
            lines = source.text.rstrip().split("\n")
            self.line = line = min(max(line, 1), len(lines))  # a driver may count past the end
            cause = f"{source.file_name}:{line}: {cause}\n{line:5} | {lines[line - 1][:200]}"
        elif source:
            cause = f"{source.file_name}: {cause}"
        super().__init__(cause)


def shader_path(file_name: str, folder: Path | None = None) -> Path:
    """A copy's shaders lie in its folder. Those of the lessons in this package lie in shaders/."""
    if folder is None or Path(folder).resolve() == _PACKAGE / "lessons":
        return BUILT_IN / file_name
    return Path(folder, file_name)


def read_shader(file_name: str, folder: Path | None = None) -> Source:
    path = shader_path(file_name, folder)
    if not path.is_file():
        raise ShaderError(f"{path}: no such file")
    if path.stat().st_size > MAX_BYTES:
        raise ShaderError(f"{path}: a shader must be a file of at most {MAX_BYTES:,} bytes")
    data = path.read_bytes()
    # Goes by the BOM. Bytes of any other encoding stand in comments, where they do not matter.
    text = data.decode(json.detect_encoding(data), "replace")
    if not text.strip():
        raise ShaderError(f"{path}: the file is empty")
    return Source(str(path), re.sub(r"\r\n?", "\n", text))


def with_version(source: Source) -> str:
    """A browser assumes `#version 100`, which is GLSL ES 1.00. A desktop driver must be told."""
    # Web pages add no-break spaces, and Chinese keyboards full-width punctuation.
    code = unicodedata.normalize("NFKC", without_comments(source.text))
    if stated := re.match(r"\s*#[ \t]*version[ \t]+(.*\S)", code):
        line = stated[0].count("\n")
        if stated[1] != "100":
            cause = f"#version {stated[1]} is not WebGL 1, whose shaders need no #version line"
            raise ShaderError(cause, source, line + 1)
        code = "\n" * line + code[stated.end() :]
    return f"#version 100\n{code}\n".encode("ascii", "replace").decode()


def without_comments(text: str) -> str:
    """Some drivers refuse anything but ASCII, even in a comment. Lines keep their numbers."""
    return _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)


def first_error(log: str) -> tuple[int, str]:
    """The line's number, or 0, and the cause."""
    for line in log.splitlines():
        if "error" in line.lower() and (found := _LOG_LINE.search(line)):
            return int(found[1]), re.sub(r"^error:\s*|; candidates are:$", "", found[2])
    return 0, " ".join(log.split()).removeprefix("error: ") or "the driver gave no reason"
