"""Finding, reading, copying and watching shader files."""

import json
import shutil
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from lighting.errors import LightingError
from lighting.gl.glsl import Shaders, Source, check_varyings

BUILT_IN = Path(str(files("lighting.shaders")))
MAX_BYTES = 1_000_000
_HALF_SAVED_LOOKS = 20  # about a second


def built_in_files() -> list[Path]:
    return sorted([*BUILT_IN.glob("*.vert"), *BUILT_IN.glob("*.frag")])


def check_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise LightingError(f"--shaders: {folder} is not a folder")
    if not any((folder / file.name).exists() for file in built_in_files()):
        raise LightingError(
            f"--shaders: {folder} has no file named after a lesson, such as point.vert; "
            "`lighting shaders DIR` makes copies to edit"
        )


def _paths(lesson_name: str, folder: Path | None) -> list[Path]:
    """The vertex and the fragment shader: the reader's own where there is one, else ours."""
    names = (f"{lesson_name}.vert", f"{lesson_name}.frag")
    return [
        folder / name if folder and (folder / name).exists() else BUILT_IN / name for name in names
    ]


def read_shaders(lesson_name: str, folder: Path | None = None) -> Shaders:
    shaders = Shaders(*map(_read, _paths(lesson_name, folder)))
    check_varyings(shaders)
    return shaders


def _read(path: Path) -> Source:
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise LightingError(f"{path}: a shader must be a file of at most {MAX_BYTES:,} bytes")
    data = path.read_bytes()
    # Goes by the BOM. Bytes of any other encoding stand in comments, where they do not matter.
    text = data.decode(json.detect_encoding(data), "replace")
    if not text.strip():
        raise LightingError(f"{path}: the file is empty")
    return Source(str(path), text.replace("\r\n", "\n").replace("\r", "\n"))


def copy_shaders(folder: Path) -> list[Path]:
    """Copy the built-in shaders that `folder` lacks, and return the new files."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [file for file in built_in_files() if not (folder / file.name).exists()]
    return [shutil.copyfile(file, folder / file.name) for file in missing]


class _Stamp(NamedTuple):
    size: int
    modified: int
    inode: int


class ShaderWatch:
    """Notices saves. It looks files up by name each time, so saving by renaming counts too."""

    def __init__(self, lesson_names: set[str], folder: Path | None) -> None:
        self._paths = [
            place / f"{name}.{suffix}"
            for place in filter(None, (folder, BUILT_IN))
            for name in lesson_names
            for suffix in ("vert", "frag")
        ]
        self._loaded = self._seen = self._look()
        self._steady_looks = 0

    def saved(self) -> bool:
        """True once for each change, when looks in a row agree that the save is over."""
        before, self._seen = self._seen, self._look()
        self._steady_looks = self._steady_looks + 1 if self._seen == before else 0
        changed = [new for new, old in zip(self._seen, self._loaded, strict=True) if new != old]
        # Editors empty or remove a file before they write it, and a slow disk can stall them there.
        half_saved = any(stamp.size == 0 for stamp in changed)
        if not changed or self._steady_looks < (_HALF_SAVED_LOOKS if half_saved else 1):
            return False
        self._loaded = self._seen
        return True

    def _look(self) -> list[_Stamp]:
        return [_stamp(path) for path in self._paths]


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return _Stamp(0, 0, 0)
    return _Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
