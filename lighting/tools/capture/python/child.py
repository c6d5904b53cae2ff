"""Runs a learner's program in the process that script.py starts, and saves its outcome."""

import _thread
import faulthandler
import os
import re
import signal
import sys
import threading
from contextlib import closing
from pathlib import Path
from time import monotonic, sleep  # the real ones, whatever the program gets
from typing import Any, NoReturn

import OpenGL.GL.shaders  # noqa: F401  # now, so that its functions get spies too

from lighting.tools.capture.python import outcome
from lighting.tools.capture.python.modules import OwnModules
from lighting.tools.capture.python.opened_files import OpenedFiles
from lighting.tools.capture.python.outcome import Outcome, Request, Unworded
from lighting.tools.capture.python.places import learners_stack, place_of
from lighting.tools.capture.python.session import Session
from lighting.tools.capture.python.spies import install
from lighting.tools.capture.python.surroundings import (
    OTHER_TOOLKITS,
    lessons_obstacle,
    outcome_of,
    where,
)
from lighting.tools.capture.python.toolkits import OnImport, watch_toolkits
from lighting.tools.capture.snapshot import Snapshot
from lighting.tools.errors import LightingError
from lighting.tools.messages import scripts as messages
from lighting.tools.messages import use_language

_LOOK_SECONDS = 0.1


class Child:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._request: Request = outcome.load(scratch / outcome.REQUEST)
        self._files = OpenedFiles(scratch / outcome.FILES)
        self._saving = threading.Lock()
        self._is_saved = False
        self._session = Session(self._files.texts, self._conclude)

    def run(self) -> None:
        threading.Thread(target=self._keep_time, daemon=True).start()
        self._files.start()
        if self._request.is_lesson:
            self._run_lesson()
        else:
            self._run_script()

    def _run_lesson(self) -> None:
        """A lesson runs in our own Python, so all of `lighting` is there."""
        from lighting.tools.capture.python.lesson import Lesson, LessonError
        from lighting.tools.capture.python.runner import Runner
        from lighting.tools.gpu.offscreen import offscreen_context

        request = self._request
        use_language(request.language)
        try:
            lesson = Lesson(str(request.script), patience_seconds=None)
            for path in lesson.watched_files():
                self._files.note("read", path)
            scene = lesson.scene_with(request.scene_values)
            with offscreen_context(), closing(Runner(lesson, scene, 0)) as runner:
                self._save(Outcome(runner.snapshot()))
        except LessonError as error:
            gave_up = lessons_obstacle(error.__cause__, error.failure)
            self._save(Outcome(Snapshot(failure=error.failure), gave_up))
        except LightingError as error:  # no OpenGL, say
            self._save(Outcome(Snapshot(), error=str(error)))

    def _run_script(self) -> None:
        request, session = self._request, self._session
        watch_toolkits(session, self._no_context, lambda: self._other_toolkit("GLUT"))
        sys.meta_path.insert(0, OnImport(session, {"pygame.image": self._note_images}))
        sys.addaudithook(self._on_audit)
        install({**session.spies.stand_ins, **session.clock.stand_ins()})
        for name in [name for name in sys.modules if name.partition(".")[0] == "lighting"]:
            del sys.modules[name]  # the learner may have a module of that name
        sys.argv = [str(request.script), *request.args]
        modules = OwnModules(request.script, request.root)
        modules.enter()
        try:
            modules.run(request.script.read_bytes(), "__main__")
        except BaseException as error:
            self._conclude(error)
        else:
            self._conclude()

    def _note_images(self, image: Any) -> None:
        install({image: {"load": self._files.noting(image.load)}})

    def _conclude(self, error: BaseException | None = None) -> None:
        if self._is_saved:
            return
        if isinstance(error, SystemExit):
            error = error.__context__ or error  # it may have caught the cause, and printed it
        if error is None or isinstance(error, SystemExit):
            self._session.close()
        if isinstance(error, FileNotFoundError) and not error.filename:  # a library's, from C
            self._files.note("read", next(iter(re.findall("'(.+?)'", str(error))), None))
        self._save(outcome_of(self._session, error, self._files.texts))

    def _on_audit(self, event: str, details: tuple[Any, ...]) -> None:
        """Stops another toolkit before it opens a window, unless it may have another use."""
        if event == "import" and OTHER_TOOLKITS.fullmatch(details[0]):
            code = "".join(self._files.texts().values())
            if details[0] == "moderngl" or not re.search("glfw|pygame", code):
                self._other_toolkit(details[0])

    def _other_toolkit(self, name: str) -> NoReturn:
        self._give_up(Unworded(messages.OTHER_TOOLKIT, {"toolkit": name}))

    def _no_context(self, version: tuple[int, int], cause: str) -> NoReturn:
        if version > (3, 3):  # which the tools themselves have
            self._give_up(Unworded(messages.NO_GL_VERSION, {"version": "{}.{}".format(*version)}))
        self._give_up(Unworded(messages.NO_CONTEXT, {"error": cause}))

    def _give_up(self, why: Unworded) -> NoReturn:
        self._save(Outcome(Snapshot(), why))
        raise SystemExit

    def _keep_time(self) -> None:
        """In a thread: ends the watching when time is up, and then a program that does not end."""
        seconds = self._request.seconds
        deadline = monotonic() + seconds
        while monotonic() < deadline and not os.access(self._scratch / outcome.STOP, os.F_OK):
            sleep(_LOOK_SECONDS)
        main_thread = threading.main_thread().ident or 0
        place = place_of(learners_stack(sys._current_frames().get(main_thread)))
        facts = {"seconds": f"{seconds:g}", "where": where(place)}
        snapshot = self._session.snapshot()
        if any(frame.draws for frame in snapshot.frames):
            self._save(Outcome(snapshot, note=Unworded(messages.FEWER_FRAMES, facts)))
        else:
            self._save(Outcome(snapshot, Unworded(messages.NO_FRAME, facts)))
        self._session.stop()
        if self._session.has_had_window:
            sleep(outcome.GRACE_SECONDS)
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # this also ends a wait
            signal.pthread_kill(main_thread, signal.SIGINT)

    def _save(self, result: Outcome) -> None:
        """The first outcome stands."""
        with self._saving:
            if not self._is_saved:
                self._is_saved = True
                try:
                    outcome.save(result, self._scratch / outcome.OUTCOME)
                except OSError as error:  # such as a full disk, which is not the program's to catch
                    print(f"\n{error}", file=sys.__stderr__, flush=True)


def main() -> None:
    faulthandler.enable()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
    Child(Path(sys.argv[1])).run()
