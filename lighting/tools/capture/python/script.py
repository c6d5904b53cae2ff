"""A snapshot of a learner's Python program, which runs unchanged in a process of its own."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from lighting.tools.capture.python import project
from lighting.tools.capture.python.outcome import Outcome, Request, Unworded
from lighting.tools.capture.python.process import Process
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.messages import Message, language
from lighting.tools.messages import scripts as messages
from lighting.tools.messages.comparing import FRAME
from lighting.tools.shell import command_line

if TYPE_CHECKING:
    from lighting.tools.capture.snapshot import Draw, Snapshot

_MAX_RUNS = 4


@contextmanager
def watching_script(
    script: Path,
    seconds: float,
    python: str | None = None,
    args: Sequence[str] = (),
    scene_values: Mapping[str, Sequence[float]] | None = None,
) -> Iterator[Callable[[], "Snapshot"]]:
    """Starts it at once, so that it loads while we do. What is yielded waits for the snapshot.

    A lesson runs in our own Python, with `scene_values` in place of those in its SCENE.
    """
    script = script.absolute()
    source = script.read_bytes()
    is_lesson = b"lighting.host" in source and b"SCENE" in source
    values = dict(scene_values or {})
    request = Request(script, seconds, list(args), values, language(), is_lesson, script.parent)
    python = None if is_lesson else python
    interpreter = project.interpreter_for(python)

    def wait() -> "Snapshot":
        process, files = first, {str(script)}
        for _ in range(_MAX_RUNS):
            outcome = process.wait() or _crash(process)
            files |= process.files() | project.module_files(outcome, script)
            better = project.better_request(process, outcome)
            if not better:
                break
            process = stack.enter_context(closing(Process(interpreter, better)))
        return replace(_in_words(outcome, process, python), files=files)

    with ExitStack() as stack:
        first = stack.enter_context(closing(Process(interpreter, request)))
        yield wait


def _crash(process: Process) -> Outcome:
    """The script is to blame only if Python's fault handler shows that it made the last call."""
    from lighting.tools.capture.python.places import place_of
    from lighting.tools.capture.snapshot import Failure, Snapshot

    if process.exit_code is None:
        facts = {"seconds": f"{process.request.seconds:g}"}
        return Outcome(Snapshot(), Unworded(messages.HUNG, facts))
    if lacking := re.search(r"No module named '(OpenGL|numpy)'\s*$", process.output):
        return Outcome(Snapshot(), Unworded(messages.BARE_PYTHON, {"module": lacking[1]}))
    trace = re.search(r"Current thread.*\n((  File .*\n)+)", process.output.replace("\r", ""))
    lines = re.findall(r'File "(.*)", line (\d+) in (\S+)', trace[1]) if trace else []
    place = place_of((file, int(line)) for file, line, _ in lines)
    inner = takewhile(lambda line: not place or line[0] != place.file, lines)
    ours = [function for file, _, function in inner if file.startswith(str(Path(__file__).parent))]
    if not place or ours[:1] not in ([], ["_call_for_the_program"]):
        return Outcome(Snapshot(), Unworded(messages.STOPPED, {"code": process.exit_code}))
    return Outcome(Snapshot(failure=Failure(messages.CRASHED(code=process.exit_code), place)))


def _in_words(outcome: Outcome, process: Process, python: str | None) -> "Snapshot":
    if outcome.error:
        raise LightingError(outcome.error)
    snapshot, why = outcome.snapshot, outcome.gave_up
    failure = snapshot.failure
    lacks_file = failure and failure.text.startswith(("FileNotFoundError", "SystemExit"))
    if lacks_file or not (failure or why or snapshot.frames):
        why = project.misplaced_file(process) or why
    if why:
        facts = {**_advice(process, python, why.facts), **why.facts}
        return replace(snapshot, frames=[], failure=None, gave_up=why.message(**facts))
    if outcome.note:
        snapshot.notes.append(outcome.note.message(**outcome.note.facts))
    if failure and (wording := outcome.failure_text):
        snapshot.failure = failure._replace(text=wording.message(**wording.facts))
    for frame in snapshot.frames:
        frame.draws = [_brought_over(draw) for draw in frame.draws]
        if not snapshot.lesson:
            frame.label = FRAME(number=frame.label)
    return snapshot


def _brought_over(draw: "Draw") -> "Draw":
    """Its textures stayed in the other process, which speaks only English."""
    unsupported = Message(draw.unsupported)() if draw.unsupported else ""
    return replace(draw, textures={}, unsupported=unsupported)


def _advice(process: Process, python: str | None, facts: Mapping[str, object]) -> dict[str, str]:
    """The commands that a message may offer, and the script's last words."""
    request, interpreter = process.request, shown_path(project.interpreter_for(python))

    def check(
        *options: str, python: str | None = python, args: Sequence[str] = request.args
    ) -> str:
        words = ["lighting", "check", shown_path(request.script), *options]
        if python:
            words += ["--python", python]
        return command_line(*words, *(["--", *args] if args else []))

    def install(*packages: str) -> str:
        return command_line(interpreter, "-m", "pip", "install", *packages)

    version = str(facts.get("version", "4.6"))
    return {
        "check": check(),
        "check_longer": check("--timeout", f"{request.seconds * 3:g}"),
        "check_with_python": check(
            python=project.learners_python(request.script, python) or "PYTHON"
        ),
        "check_with_arguments": check(args=["ARGUMENTS"]),
        "check_on_mesa": f"MESA_GL_VERSION_OVERRIDE={version} "
        f"MESA_GLSL_VERSION_OVERRIDE={version.replace('.', '')}0 {check()}",
        "install": install(str(facts.get("package"))),
        "install_ours": install("PyOpenGL", "numpy"),
        "run": command_line(interpreter, shown_path(request.script), *request.args),
        "last_words": process.output.strip().rpartition("\n")[2].strip()[:200] or "-",
    }
