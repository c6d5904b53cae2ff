"""Runs a learner's program in the child process of script.py, and writes its snapshot to a file."""

import faulthandler
import os
import pickle
import re
import runpy
import sys
import threading
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import OpenGL.GL.shaders  # now, so that its functions get spies too
from OpenGL import GL
from OpenGL.error import GLError

from lighting.gl.shader_file import MAX_BYTES
from lighting.tools.capture import FRAME_NUMBERS
from lighting.tools.capture.python.lesson import Lesson, LessonError, is_lesson
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.python.spies import Spies, caller, is_learners
from lighting.tools.capture.python.stepped_glfw import SteppedGlfw
from lighting.tools.capture.python.watcher import DRAWS, Watcher, failure_of
from lighting.tools.capture.snapshot import Frame, Refusal, Snapshot
from lighting.tools.errors import LightingError
from lighting.tools.gpu.framebuffer import get_integer
from lighting.tools.gpu.offscreen import offscreen_context
from lighting.tools.shell import command_line

_TOOLKITS = re.compile(
    r"(pygame|pyglet|moderngl|moderngl_window|Py(Qt|Side)\d|wx|tkinter|sdl2|OpenGL\.GL(UT|ES\d))"
)
_IDLE_POLLS = 600  # with no swap between them


class Child:
    def __init__(self, script: Path, result: Path) -> None:
        self._script, self._result = script, result
        self._snapshot = Snapshot(files={str(script)})
        self._watcher = Watcher(self._texts)
        self._glfw = SteppedGlfw(self._on_swap, self._on_events)
        self._frame_number = self._polls = 0
        self._refused: tuple[BaseException, Refusal] | None = None
        self._made_vertex_array = False

    def run(self, seconds_allowed: float) -> NoReturn:
        watchdog = threading.Timer(seconds_allowed, self._give_up_waiting, [seconds_allowed])
        watchdog.daemon = True
        watchdog.start()
        try:
            self._run_lesson() if is_lesson(self._script) else self._run_script()
        except SystemExit as stop:
            if not self._snapshot.frames and stop.code not in (None, 0):
                self._snapshot.failure = failure_of(stop)
        except LessonError as error:
            self._snapshot.failure = error.failure
        except LightingError as error:  # no OpenGL, say: no fault of the script's
            self._write(LightingError(str(error)))
        except BaseException as error:
            self._explain(error)
        self._finish()

    def _run_lesson(self) -> None:
        lesson = Lesson(str(self._script))
        self._snapshot.files |= {str(path) for path in lesson.watched_files()}
        with offscreen_context(), closing(Runner(lesson, lesson.scene, 0)) as runner:
            self._write(replace(runner.snapshot(), files=self._snapshot.files))

    def _run_script(self) -> None:
        sys.addaudithook(self._on_audit)
        self._glfw.install()
        handlers = [
            *self._watcher.handlers(),
            (DRAWS, self._on_draw),
            ("glGenVertexArrays", self._on_vertex_array),
            ("glBindFramebuffer|gl(Draw|Read)Buffer", self._canvas_for_window),
            (r"gl(?!Get|Is)\w+", self._on_any),
        ]
        sys.argv, sys.path[0] = [str(self._script)], str(self._script.parent)
        with Spies(handlers).watching():
            runpy.run_path(str(self._script), run_name="__main__")

    def _on_swap(self) -> None:
        watcher = self._watcher
        if not watcher.skips:
            self._take_frame()
        self._frame_number, self._polls = self._frame_number + 1, 0
        if self._frame_number > FRAME_NUMBERS[-1]:
            self._finish()
        watcher.skips = self._frame_number not in FRAME_NUMBERS
        watcher.depth_cleared_to = None if watcher.depth_is_used else watcher.depth_cleared_to
        self._glfw.clock.next_frame()

    def _on_events(self) -> None:
        self._polls += 1
        if self._polls > 3:  # it waits for its next frame, or for a key
            self._glfw.clock.sleep(0.004)
        if self._polls > _IDLE_POLLS:
            self._snapshot.never_swaps = bool(self._watcher.draws and not self._frame_number)
            self._finish()

    def _take_frame(self) -> None:
        canvas, watcher = self._glfw.canvas, self._watcher
        if canvas:
            bound = get_integer(GL.GL_READ_FRAMEBUFFER_BINDING)
            pixels = canvas.read().copy()
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, bound)
            pixels[..., 3] = 255  # a window is opaque
            draws = [replace(draw, textures={}) for draw in watcher.draws]
            frame = Frame(
                self._glfw.clock.seconds, canvas.size, draws, pixels, [], watcher.background
            )
            self._snapshot.frames.append(replace(frame, label=f"frame {self._frame_number}"))
        watcher.draws = []

    def _on_any(self, name: str, real: Any, *arguments: Any) -> Any:
        try:
            return real(*arguments)
        except GLError as error:
            refusal = self._watcher.refusal(name, arguments)
            if OpenGL.ERROR_CHECKING:
                self._refused = error, refusal
                raise
            self._watcher.refusals[refusal] = None  # the script has switched exceptions off
        return None

    def _on_draw(self, _: str, real: Any, *arguments: Any) -> None:
        draws = self._watcher.draws
        count = len(draws)
        real(*arguments)
        if len(draws) > count and self._made_vertex_array:
            draws[-1] = replace(
                draws[-1], has_vertex_array=bool(get_integer(GL.GL_VERTEX_ARRAY_BINDING))
            )

    def _on_vertex_array(self, _: str, real: Any, *arguments: Any) -> Any:
        self._made_vertex_array = True
        return real(*arguments)

    def _canvas_for_window(self, name: str, real: Any, *arguments: Any) -> None:
        assert self._glfw.canvas
        if name == "glBindFramebuffer":
            real(arguments[0], arguments[1] or self._glfw.canvas.handle)
        else:
            real(
                GL.GL_COLOR_ATTACHMENT0
                if arguments[0] in (GL.GL_BACK, GL.GL_FRONT)
                else arguments[0]
            )

    def _on_audit(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], str | Path) and "r" in str(details[1]):
            if is_learners(file := os.path.abspath(details[0])) and not file.endswith(".pyc"):  # noqa: PTH100
                self._snapshot.files.add(file)
        elif event == "exec" and is_learners(file := getattr(details[0], "co_filename", "")):
            self._snapshot.files.add(file)
        elif event == "import" and _TOOLKITS.fullmatch(details[0]) and not self._mentions_glfw():
            self._snapshot.gave_up = _other_toolkit(details[0])  # before that opens a window
            self._write(self._snapshot)

    def _mentions_glfw(self) -> bool:
        return any("glfw" in text for text in self._texts().values())

    def _texts(self) -> dict[str, str]:
        paths = [Path(file) for file in sorted(self._snapshot.files)]
        small = [path for path in paths if path.is_file() and path.stat().st_size < MAX_BYTES]
        return {str(path): path.read_text(encoding="utf-8-sig", errors="replace") for path in small}

    def _explain(self, error: BaseException) -> None:
        failure = failure_of(error)
        where = f" ({Path(failure.place.file).name}:{failure.place.line})" if failure.place else ""
        if isinstance(error, EOFError):
            self._snapshot.gave_up = (
                f"it waits for input from the terminal{where}, and gets none here"
            )
        elif isinstance(error, ModuleNotFoundError) and error.name:
            install = command_line(sys.executable, "-m", "pip", "install")
            lacks = f"it imports {error.name}{where}, which this Python lacks"
            self._snapshot.gave_up = f"{lacks}; add it with {install} NAME"
        else:
            is_refusal = self._refused and self._refused[0] is error
            self._snapshot.failure = failure._replace(
                refusal=self._refused[1] if self._refused and is_refusal else None
            )

    def _give_up_waiting(self, seconds: float) -> None:
        frame = sys._current_frames().get(threading.main_thread().ident or 0)
        place = caller(frame)
        where = f", and was at {Path(place.file).name}:{place.line}" if place else ""
        done = f"drew only {self._frame_number} frames" if self._frame_number else "showed no frame"
        self._snapshot.gave_up = f"it {done} in {seconds:g} s{where} (--timeout allows more)"
        self._write(self._snapshot)

    def _finish(self) -> NoReturn:
        snapshot, watcher = self._snapshot, self._watcher
        if watcher.draws and not snapshot.failure:
            with suppress(GLError):
                self._take_frame()
        has_drawn = any(frame.draws for frame in snapshot.frames)
        if watcher.shader_failure and (snapshot.failure or not has_drawn):
            snapshot.failure = watcher.shader_failure
        toolkit = next(filter(_TOOLKITS.fullmatch, sys.modules), None)
        is_stand_in = toolkit and (not self._glfw.canvas or toolkit in ("moderngl", "pyglet"))
        if toolkit and is_stand_in and not has_drawn and not watcher.sources:
            snapshot.failure, snapshot.gave_up = None, _other_toolkit(toolkit)
        snapshot.refusals, snapshot.not_found = list(watcher.refusals), watcher.not_found
        self._write(snapshot)

    def _write(self, outcome: object) -> NoReturn:
        self._result.write_bytes(pickle.dumps(outcome))
        os._exit(0)  # the script's own loop and threads need not end


def _other_toolkit(name: str) -> str:
    return f"it uses {name}, and only PyOpenGL in a glfw window can be watched"


def main() -> None:
    faulthandler.enable()
    Child(Path(sys.argv[1]), Path(sys.argv[2])).run(float(sys.argv[3]))
