"""A snapshot of a learner's Python program, which runs unchanged in a process of its own."""

import os
import pickle
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from lighting.tools.errors import LightingError

if TYPE_CHECKING:
    from lighting.tools.capture.snapshot import Snapshot

_NO_WINDOWS = {"SDL_VIDEODRIVER": "dummy", "QT_QPA_PLATFORM": "offscreen", "MPLBACKEND": "agg"}


@contextmanager
def watching_script(script: Path, seconds: float) -> Iterator[Callable[[], "Snapshot"]]:
    """Starts it at once, so that it loads while we do. What is yielded waits for the snapshot."""
    script = script.absolute()

    def result() -> "Snapshot":
        snapshot = wait()
        lacks_file = snapshot.failure and snapshot.failure.text.startswith("FileNotFoundError")
        if lacks_file and Path.cwd() != script.parent:  # its paths may start from here
            with _child(script, Path.cwd(), seconds) as wait_again:
                again = wait_again()
            return snapshot if again.failure == snapshot.failure else again
        return snapshot

    with _child(script, script.parent, seconds) as wait:
        yield result


@contextmanager
def _child(script: Path, folder: Path, seconds: float) -> Iterator[Callable[[], "Snapshot"]]:
    hidden = ("DISPLAY", "WAYLAND_DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    # Not with -m, which would let a learner's own lighting.py or glfw.py stand in for ours.
    start = (
        "import sys; sys.path[0] = sys.argv.pop(1); sys.modules['OpenGL_accelerate'] = None;"
        "from lighting.tools.capture.python.script_child import main; main()"
    )
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        Path(scratch, "log").open("w+b") as log,
    ):
        outcome = Path(scratch, "snapshot")
        process = subprocess.Popen(
            [
                sys.executable,
                "-B",
                "-c",
                start,
                Path(__file__).parents[4],
                script,
                outcome,
                str(seconds),
            ],
            cwd=folder,
            env=environment | _NO_WINDOWS | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,
        )

        def wait() -> "Snapshot":
            from lighting.tools.capture.python.spies import place_of
            from lighting.tools.capture.snapshot import Failure, Snapshot

            try:
                process.wait(seconds + 5)
            except subprocess.TimeoutExpired:
                return Snapshot(
                    gave_up=f"it hung for {seconds:g} s (--timeout allows more)",
                    files={str(script)},
                )
            if not outcome.exists():
                log.seek(max(log.seek(0, os.SEEK_END) - 20_000, 0))
                trace = log.read().decode(errors="replace")
                line = re.search(rf'File "{re.escape(str(script))}", line (\d+)', trace)
                text = f"Python itself stopped, with code {process.returncode}"
                if not (line and "fatal" in trace.lower()):  # so the script may not be to blame
                    last_words = trace.strip().rpartition("\n")[2][:200]
                    reason = f"{text}: {last_words}".removesuffix(": ")
                    return Snapshot(gave_up=reason, files={str(script)})
                failure = Failure(text, place_of(str(script), int(line[1])))
                return Snapshot(failure=failure, files={str(script)})
            found: Snapshot | LightingError = pickle.loads(outcome.read_bytes())
            if isinstance(found, LightingError):
                raise found
            return found

        try:
            yield wait
        finally:
            _kill_with_children(process)


def _kill_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
