"""Writing files whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from lighting.errors import LightingError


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
        with TemporaryDirectory(prefix=".lighting-", dir=folder) as scratch:
            drafts = [Path(scratch, str(number)) for number in range(len(targets))]
            yield drafts
            for draft, real in zip(drafts, real_paths, strict=True):
                if real.exists():
                    shutil.copymode(real, draft)
                draft.replace(real)
    except OSError as error:
        raise LightingError(f"cannot write {targets[0]}: {error.strerror or error}") from error
