"""Writing files whole or not at all, and never over someone else's by surprise."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lighting.tools.errors import LightingError

SIGNATURE = "drawn by lighting"  # near the start of each file that we write
REPORT_SIGNATURE = "<title>lighting: "


def is_ours(path: Path, signature: str = SIGNATURE) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return signature.encode() in file.read(2048)


def is_report(path: Path) -> bool:
    return is_ours(path, REPORT_SIGNATURE)


def refuse_anothers(path: Path, signature: str = SIGNATURE) -> None:
    """For a name that we chose, and the user did not spell out."""
    if path.exists() and not is_ours(path, signature):
        raise LightingError(f"cannot write {path}: a file that is not ours is there; move it away")


@contextmanager
def replacing(*targets: Path) -> Iterator[list[Path]]:
    """Yield a draft path for each file of one folder. They replace the files if all goes well."""
    try:
        real_paths = [Path(os.path.realpath(target)) for target in targets]  # links stay links
        for target, real in zip(targets, real_paths, strict=True):
            if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
                raise LightingError(f"cannot write {target}: it is read-only or not a plain file")
        folder = real_paths[0].parent
        folder.mkdir(parents=True, exist_ok=True)
        # Not mkdtemp: on Windows that can spin where it may not write, and its files stay private.
        scratch = folder / f".lighting-{os.urandom(6).hex()}"
        try:
            scratch.mkdir()
            drafts = [Path(scratch, str(number)) for number in range(len(targets))]
            yield drafts
            for draft, real in zip(drafts, real_paths, strict=True):
                if real.exists():
                    shutil.copymode(real, draft)
                draft.replace(real)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise LightingError(f"cannot write {targets[0]}: {error.strerror or error}") from error
