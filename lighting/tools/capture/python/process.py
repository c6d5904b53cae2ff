"""One run of a script, in a process of its own. This loads no OpenGL."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from lighting.tools.capture.python import outcome
from lighting.tools.capture.python.outcome import GRACE_SECONDS, Outcome, Request
from lighting.tools.errors import LightingError
from lighting.tools.messages import scripts as messages

HAS_EGL = sys.platform not in ("darwin", "win32")  # there, a script's window is real, and hidden
_QUIET = {
    "PYTHONIOENCODING": "utf-8",
    "PYOPENGL_ERROR_DEBUG_OUTPUT": "0",  # or errors surface late
    "SDL_AUDIODRIVER": "dummy",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "QT_QPA_PLATFORM": "offscreen",
    "MPLBACKEND": "agg",
}
_HEADLESS = {"PYOPENGL_PLATFORM": "egl", "SDL_VIDEODRIVER": "offscreen"}
_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")
_TAIL_BYTES = 20_000
_START_SECONDS = 2  # that Python and our imports may take, before the script's own time begins


class Process:
    def __init__(self, python: str, request: Request) -> None:
        self.request = request
        self._tail = b""
        with ExitStack() as stack:
            scratch = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            self._scratch = Path(scratch)
            outcome.save(request, self._scratch / outcome.REQUEST)
            try:
                self._process = subprocess.Popen(
                    [python, Path(__file__).with_name("start.py"), scratch],
                    cwd=request.folder,
                    env=_environment(),
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    bufsize=0,
                    start_new_session=True,
                )
            except OSError as error:
                raise LightingError(messages.NO_PYTHON(python=python)) from error
            self._reader = Thread(target=self._keep_tail, daemon=True)
            self._reader.start()
            stack.callback(self._end)
            self.close = stack.pop_all().close

    def wait(self) -> Outcome | None:
        """None if it crashed, or hung where it could not be stopped."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_START_SECONDS + self.request.seconds + GRACE_SECONDS)
        self.exit_code = self._process.poll()
        self._end()
        self._reader.join(1)
        saved = self._scratch / outcome.OUTCOME
        return outcome.load(saved) if saved.exists() else None

    @property
    def output(self) -> str:
        """The end of what it has printed."""
        return self._tail.decode(errors="replace")

    def files(self) -> set[str]:
        """Those that it has read or tried to, and has not written."""
        log = self._scratch / outcome.FILES
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        noted = [json.loads(line) for line in lines]
        written = {file for how, file in noted if how == "written"}
        return {file for _, file in noted if not os.path.isdir(file)} - written  # noqa: PTH112

    def _keep_tail(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while chunk := pipe.read(1 << 16):
                self._tail = (self._tail + chunk)[-_TAIL_BYTES:]

    def _end(self) -> None:
        """Asks first, so that the program can save its work. What it has started goes with it."""
        process = self._process
        try:
            if process.poll() is None:
                with suppress(OSError, subprocess.TimeoutExpired):
                    (self._scratch / outcome.STOP).touch()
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
