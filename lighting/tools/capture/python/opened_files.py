"""Lists the learner's files as a program opens them, in a log that outlives a crash."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lighting.gl.shader_file import MAX_BYTES
from lighting.tools.capture.python.places import is_learners

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_real_stat = os.stat


class OpenedFiles:
    def __init__(self, log: Path) -> None:
        self._log = log.open("w", encoding="ascii", buffering=1)
        self._scratch = str(log.parent)
        self._folder = str(Path.cwd())
        self._noted: set[tuple[str, str]] = set()
        self._is_busy = False

    def start(self) -> None:
        sys.addaudithook(self._on_audit)
        os.stat = self._stat  # `exists` asks it, and is not audited

    def note(self, how: str, path: Any) -> None:
        """`how` is "read" or "written". A read may be of a file that is not there."""
        if self._is_busy or not isinstance(path, str | bytes | os.PathLike):
            return
        self._is_busy = True
        try:
            name = os.fsdecode(path)
            file = os.path.abspath(name)  # noqa: PTH100
            is_new = (how, file) not in self._noted and not file.startswith(self._scratch)
            if is_new and "\0" not in name and not name.startswith("<") and is_learners(file):
                self._noted.add((how, file))
                self._log.write(json.dumps([how, file]) + "\n")
        finally:
            self._is_busy = False

    def noting(self, load: Callable[..., Any]) -> Callable[..., Any]:
        """For a library's function that opens its first argument in C."""

        def note_and_load(*arguments: Any, **named: Any) -> Any:
            self.note("read", arguments[0] if arguments else None)
            return load(*arguments, **named)

        return note_and_load

    def texts(self) -> dict[str, str]:
        """Of those read so far that could hold a shader, by name."""
        paths = [Path(file) for how, file in sorted(self._noted) if how == "read"]
        small = [path for path in paths if path.is_file() and path.stat().st_size < MAX_BYTES]
        texts = {str(path): path.read_text("utf-8-sig", errors="replace") for path in small}
        return {name: text for name, text in texts.items() if "\0" not in text}

    def _on_audit(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            self.note("written" if details[2] & _WRITES else "read", details[0])
        elif event == "exec":  # a module may come from its cache, and its source stay shut
            self.note("read", getattr(details[0], "co_filename", None))
        elif event == "os.rename":
            self.note("written", details[1])
        elif event in ("os.listdir", "os.scandir", "os.chdir") and isinstance(details[0], str):
            os.path.exists(details[0])  # noqa: PTH110  # which notes it if it is missing

    def _stat(self, path: Any, **options: Any) -> os.stat_result:
        try:
            return _real_stat(path, **options)
        except FileNotFoundError:
            # Libraries look for much, all over the system.
            if not os.path.isabs(path) or os.fsdecode(path).startswith(self._folder):  # noqa: PTH117
                self.note("read", path)
            raise
