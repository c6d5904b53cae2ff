"""One run of a script in a process of its own, and what passes between us. This loads no OpenGL."""

import json
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING, Any, NamedTuple

from lighting.tools.errors import LightingError
from lighting.tools.messages import Message
from lighting.tools.messages import scripts as messages

if TYPE_CHECKING:
    from lighting.tools.capture.snapshot import Snapshot

REQUEST, OUTCOME, FILES, STOP = "request", "outcome", "files", "stop"  # in the scratch folder
GRACE_SECONDS = 3  # for a program to end by itself, once its window has closed
HAS_EGL = sys.platform not in ("darwin", "win32")  # there, a script's window is real, and hidden
_HEADLESS = {"PYOPENGL_PLATFORM": "egl", "SDL_VIDEODRIVER": "offscreen"}
_QUIET = {
    "PYTHONIOENCODING": "utf-8",
    "PYOPENGL_ERROR_DEBUG_OUTPUT": "0",  # or errors surface late
    "SDL_AUDIODRIVER": "dummy",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "QT_QPA_PLATFORM": "offscreen",
    "MPLBACKEND": "agg",
}
_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")
_TAIL_BYTES = 20_000
_START_SECONDS = 2  # that Python and our imports may take, before the script's own time begins


class Request(NamedTuple):
    script: Path
    seconds: float
    args: Sequence[str]
    folders: list[Path]  # where its author may run it, the likeliest first
    scene_values: Mapping[str, Sequence[float]] | None  # None unless it is a lesson
    language: str


class Outcome(NamedTuple):
    """The learner's Python cannot translate, so `why` is put into words by ours."""

    snapshot: "Snapshot"
    why: Message | None = None  # it was not watched to the end
    facts: Mapping[str, object] = {}  # besides those of the snapshot's failure
    error: LightingError | None = None


class Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Our classes go by name alone. In a script's process, `lighting` may be the learner's."""
        if isinstance(value, type) and value.__module__.startswith("lighting.tools."):
            return resolve_name, (f"{value.__module__}:{value.__qualname__}",)
        return NotImplemented


class Process(ExitStack):
    def __init__(self, python: str, request: Request, folder: Path) -> None:
        super().__init__()
        self.python = python
        self.request = request
        self.output = ""  # the end of what it has printed
        self._scratch = Path(self.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        (self._scratch / REQUEST).write_bytes(pickle.dumps(request, protocol=4))
        (self._scratch / FILES).touch()
        try:
            self._process = subprocess.Popen(
                [python, Path(__file__).with_name("start.py"), self._scratch],
                cwd=folder,
                env=_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                start_new_session=True,
            )
        except OSError as error:
            self.close()
            raise LightingError(messages.NO_PYTHON(python=python)) from error
        self._reader = Thread(target=self._keep_tail, daemon=True)
        self._reader.start()
        self.callback(self._end)

    def wait(self) -> Outcome | None:
        """None if it crashed, or hung where it could not be stopped."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_START_SECONDS + self.request.seconds + GRACE_SECONDS)
        self.exit_code = self._process.poll()
        self._end()
        self._reader.join(1)
        saved = self._scratch / OUTCOME
        return pickle.loads(saved.read_bytes()) if saved.exists() else None

    def files(self) -> set[str]:
        """Those that it has read or tried to, and has not written."""
        noted = [json.loads(line) for line in (self._scratch / FILES).read_text().split("\n")[:-1]]
        written = {file for file, is_written in noted if is_written}
        return {file for file, _ in noted if not os.path.isdir(file)} - written  # noqa: PTH112

    def _keep_tail(self) -> None:
        assert self._process.stdout
        tail = b""
        with self._process.stdout as pipe:
            while chunk := pipe.read(1 << 16):
                tail = (tail + chunk)[-_TAIL_BYTES:]
                self.output = tail.decode(errors="replace")

    def _end(self) -> None:
        """Asks first, so that the program can save its work. What it has started goes with it."""
        process = self._process
        try:
            with suppress(OSError, subprocess.TimeoutExpired):
                (self._scratch / STOP).touch()
                process.wait(GRACE_SECONDS + 1)
        finally:
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            elif process.poll() is None:
                command = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
                subprocess.run(command, capture_output=True)
            process.wait()


def _environment() -> dict[str, str]:
    if not HAS_EGL:
        return os.environ | _QUIET
    kept = {name: value for name, value in os.environ.items() if name not in _DISPLAYS}
    return kept | _QUIET | _HEADLESS
