"""Notices when files are saved."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

LOOK_SECONDS = 0.05
_HALF_SAVED_LOOKS = 20  # about a second


class _Stamp(NamedTuple):
    size: int
    modified: int
    inode: int


_MISSING = _Stamp(0, 0, 0)


class Watch:
    """It looks files up by name each time, so saving by renaming counts too."""

    def __init__(self, paths: Iterable[Path], read_at_ns: int | None = None) -> None:
        """`read_at_ns` is when the files were read, if a save may have come since."""
        self.paths = frozenset(paths)
        self._seen = self._look()
        late = range(read_at_ns, time.time_ns()) if read_at_ns else ()
        self._loaded = [_MISSING if stamp.modified in late else stamp for stamp in self._seen]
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
        return [_stamp(path) for path in self.paths]


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return _MISSING
    return _Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
