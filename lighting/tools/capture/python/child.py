"""Runs a learner's program in the process that script.py starts, and saves its outcome."""

import _thread
import faulthandler
import math
import os
import re
import sys
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import monotonic, sleep  # the real ones, whatever the program gets
from typing import Any, NoReturn

import OpenGL.GL.shaders  # noqa: F401  # now, so that its functions get spies too

from lighting.tools.capture.python import outcome, surroundings
from lighting.tools.capture.python.modules import OwnModules
from lighting.tools.capture.python.opened_files import OpenedFiles
from lighting.tools.capture.python.outcome import Outcome, Request, Unworded
from lighting.tools.capture.python.places import failure_of, learners_stack, place_of
from lighting.tools.capture.python.session import Session
from lighting.tools.capture.python.spies import install, is_own_error
from lighting.tools.capture.python.surroundings import OTHER_TOOLKITS, where
from lighting.tools.capture.python.toolkits import OnImport, watch_toolkits
from lighting.tools.capture.snapshot import Failure, Snapshot
from lighting.tools.errors import LightingError
from lighting.tools.messages import scripts as messages
from lighting.tools.messages import use_language

_LOOK_SECONDS = 0.1


class Child:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._request: Request = outcome.load(scratch / outcome.REQUEST)
        self._files = OpenedFiles(scratch / outcome.FILES)
        self._session: Session | None = None
        self._first_to_save = threading.Lock()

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
            lesson = Lesson(str(request.script), patience_seconds=math.inf)
            for path in lesson.watched_files():
                self._files.note("read", path)
            scene = lesson.scene_with(request.scene_values)
            with offscreen_context(), closing(Runner(lesson, scene, 0)) as runner:
                self._save(Outcome(runner.snapshot(both_sides=not request.scene_values)))
        except LessonError as error:
            cause = error.__cause__ or error
            gave_up = surroundings.obstacle(cause, error.failure, has_window=False)
            self._save(Outcome(Snapshot(failure=error.failure), gave_up))
        except LightingError as error:  # no OpenGL, say
            self._save(Outcome(Snapshot(), error=str(error)))

    def _run_script(self) -> None:
        request = self._request
        session = self._session = Session(self._files.texts, lambda: self._conclude(None))
        watch_toolkits(session, self._no_context, lambda: self._other_toolkit("GLUT"))
        sys.meta_path.insert(0, OnImport({"pygame.image": self._note_images}))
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
            self._conclude(None)

    def _note_images(self, image: Any) -> None:
        install({image: {"load": self._files.noting(image.load)}})

    def _conclude(self, error: BaseException | None) -> None:
        assert self._session
        if self._first_to_save.locked():
            return
        session, watcher = self._session, self._session.watcher
        is_exit = error is None or isinstance(error, SystemExit)
        if is_exit:
            session.close()
        snapshot = self._snapshot()
        has_drawn = any(frame.draws for frame in snapshot.frames)
        is_clean = error is None or getattr(error, "code", 1) in (None, 0)
        if error and not (is_clean or (is_exit and has_drawn)):
            snapshot.failure = failure_of(error)
        if isinstance(error, FileNotFoundError) and not error.filename:  # a library's, from C
            self._files.note("read", next(iter(re.findall("'(.+?)'", str(error))), None))
        toolkit = next(filter(OTHER_TOOLKITS.fullmatch, list(sys.modules)), None)
        if own_error := (error if error and is_own_error(error) else watcher.own_error):
            text = failure_of(own_error).text
            self._save(Outcome(snapshot, Unworded(messages.OWN_ERROR, {"error": text})))
        elif has_drawn and not snapshot.failure:
            self._save(Outcome(snapshot))
        elif failure := watcher.shader_failure:
            snapshot.failure = Failure(failure.cause, failure.place)
            message = messages.NO_LINK if failure.source is None else messages.NO_COMPILE
            wording = Unworded(message, {"cause": failure.cause})
            self._save(Outcome(snapshot, surroundings.driver_lacks(failure), wording))
        elif toolkit and not watcher.programs:
            self._save(Outcome(snapshot, Unworded(messages.OTHER_TOOLKIT, {"toolkit": toolkit})))
        else:
            missing = (error.name or ".") if isinstance(error, ImportError) else None
            self._save(Outcome(snapshot, self._obstacle(error, snapshot), None, missing))

    def _obstacle(self, error: BaseException | None, snapshot: Snapshot) -> Unworded | None:
        assert self._session
        has_window = self._session.has_had_window
        if error and snapshot.failure and not isinstance(error, SystemExit):
            return surroundings.obstacle(error, snapshot.failure, has_window)
        if not self._session.is_closing:
            if not snapshot.frames and surroundings.wants_arguments(self._files.texts().values()):
                return Unworded(messages.ENDS_WITHOUT_ARGUMENTS)
        elif not has_window:
            return Unworded(messages.NO_GL_WINDOW)
        return None

    def _snapshot(self) -> Snapshot:
        if not self._session:
            return Snapshot()
        snapshot, refusals = self._session.snapshot, self._session.watcher.refusals
        return replace(
            snapshot,
            frames=list(snapshot.frames),
            refusals=list(refusals.found),
            not_found=dict(refusals.not_found),
        )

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
        while not self._first_to_save.locked():
            sleep(_LOOK_SECONDS)
            if monotonic() > deadline or os.access(self._scratch / outcome.STOP, os.F_OK):
                self._time_is_up(seconds)
        sleep(outcome.GRACE_SECONDS if self._session and self._session.has_had_window else 0.5)
        _thread.interrupt_main()

    def _time_is_up(self, seconds: float) -> None:
        snapshot = self._snapshot()
        frame = sys._current_frames().get(threading.main_thread().ident or 0)
        facts = {"seconds": f"{seconds:g}", "where": where(place_of(learners_stack(frame)))}
        has_drawn = any(frame.draws for frame in snapshot.frames)
        self._save(Outcome(snapshot, None if has_drawn else Unworded(messages.NO_FRAME, facts)))
        if self._session:
            self._session.stop()

    def _save(self, result: Outcome) -> None:
        if self._first_to_save.acquire(blocking=False):
            try:
                outcome.save(result, self._scratch / outcome.OUTCOME)
            except OSError as error:  # the disk is full, which the program must not be blamed for
                print(f"\n{error}", file=sys.__stderr__, flush=True)


def main() -> None:
    faulthandler.enable()
    Child(Path(sys.argv[1])).run()
