"""Runs a learner's program in the process that script.py starts, and saves its outcome."""

import _thread
import faulthandler
import json
import os
import pickle
import re
import signal
import sys
import threading
from contextlib import closing
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path
from time import monotonic, sleep  # the real ones, whatever the program gets
from types import ModuleType
from typing import Any, NoReturn

import OpenGL.GL.shaders  # noqa: F401  # now, so that its functions get spies too

from lighting.gl.shader_file import MAX_BYTES
from lighting.tools.capture.python import process, surroundings
from lighting.tools.capture.python.modules import OwnModules
from lighting.tools.capture.python.places import failure_of, is_learners, learners_stack, place_of
from lighting.tools.capture.python.process import Outcome, Request
from lighting.tools.capture.python.session import Session
from lighting.tools.capture.python.spies import install
from lighting.tools.capture.python.toolkits import GlfwAdapter, adapt_pygame
from lighting.tools.capture.snapshot import Failure, Snapshot
from lighting.tools.errors import LightingError
from lighting.tools.messages import Message, use_language
from lighting.tools.messages import scripts as messages

_LOOK_SECONDS = 0.1
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_real_stat = os.stat


class Child:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._request: Request = pickle.loads((scratch / process.REQUEST).read_bytes())
        self._log = (scratch / process.FILES).open("w", buffering=1)  # which outlives a crash
        self._files: set[tuple[str, bool]] = set()  # the learner's, and whether each was written
        self._saving = threading.Lock()
        self._is_saved = False
        self._session = Session(self._texts, self._conclude)
        self._adapters: dict[str, Any] = {
            "glfw": partial(GlfwAdapter, self._session, self._no_context),
            "pygame": partial(adapt_pygame, self._session, self._no_context),
            "OpenGL.GLUT": self._adapt_glut,
        }

    def run(self) -> None:
        faulthandler.enable()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
        threading.Thread(target=self._keep_time, daemon=True).start()
        sys.addaudithook(self._on_audit)
        if self._request.scene_values is None:
            self._run_script()
        else:
            self._run_lesson()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """An import hook, so that only the toolkit that the program uses is loaded."""
        if surroundings.OTHER_TOOLKITS.fullmatch(name):  # before it opens a window
            code = "".join(self._texts().values())
            if name == "moderngl" or not re.search("glfw|pygame", code):
                self._give_up(messages.OTHER_TOOLKIT, toolkit=name)
        spec: Any = PathFinder.find_spec(name, path) if name in self._adapters else None
        if not (spec and spec.origin):
            return None
        load = spec.loader.exec_module

        def load_and_adapt(module: ModuleType) -> None:
            load(module)
            self._session.watcher.guarded(self._adapters[name], module)

        spec.loader.exec_module = load_and_adapt
        return spec

    def _run_lesson(self) -> None:
        """A lesson runs in our own Python, so all of `lighting` is there."""
        from lighting.tools.capture.python.lesson import Lesson, LessonError
        from lighting.tools.capture.python.runner import Runner
        from lighting.tools.gpu.offscreen import offscreen_context

        use_language(self._request.language)
        try:
            lesson = Lesson(str(self._request.script), patience_seconds=None)
            for path in lesson.watched_files():
                self._note(path)
            scene = lesson.scene_with(self._request.scene_values or {})
            with offscreen_context(), closing(Runner(lesson, scene, 0)) as runner:
                self._save(Outcome(runner.snapshot()))
        except LessonError as error:
            facts = surroundings.missing_package(error.__cause__)
            why = messages.LESSON_LACKS_PACKAGE if facts else None
            self._save(Outcome(Snapshot(failure=error.failure), why, facts))
        except LightingError as error:  # no OpenGL, say
            self._save(Outcome(Snapshot(), error=LightingError(str(error))))

    def _run_script(self) -> None:
        request, session = self._request, self._session
        install({**session.spies.stand_ins, **session.clock.stand_ins()})
        for name in [name for name in sys.modules if name.partition(".")[0] == "lighting"]:
            del sys.modules[name]  # the learner may have a module of that name
        sys.meta_path.insert(0, self)
        sys.argv = [str(request.script), *request.args]
        modules = OwnModules(request.script, request.folders)
        modules.enter()
        os.stat = self._stat  # `exists` asks it, and is not audited
        try:
            modules.run(request.script.read_bytes(), "__main__")
        except BaseException as error:
            self._conclude(error)
        else:
            self._conclude()

    def _adapt_glut(self, glut: Any) -> None:
        """Many programs import GLUT and never use it, so only its window counts."""
        glut.glutInit = lambda *_: None
        for name in "glutInitDisplayMode", "glutInitWindowSize", "glutCreateWindow":
            setattr(glut, name, lambda *_: self._give_up(messages.OTHER_TOOLKIT, toolkit="GLUT"))

    def _on_audit(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            self._note(details[0], is_written=bool(details[2] & _WRITES))
        elif event == "exec":  # a module may come from its cache, and its source stay shut
            self._note(getattr(details[0], "co_filename", None))
        elif event == "os.rename":
            self._note(details[1], is_written=True)

    def _stat(self, path: Any, **options: Any) -> os.stat_result:
        try:
            return _real_stat(path, **options)
        except FileNotFoundError:
            name = Path(os.fsdecode(path))  # libraries look for much, all over the system
            if not name.is_absolute() or name.is_relative_to(self._request.script.parent):
                self._note(path)
            raise

    def _note(self, path: Any, is_written: bool = False) -> None:
        """A read may be of a file that is not there."""
        name = os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else ""
        if name and "\0" not in name and not name.startswith(("<", str(self._scratch))):
            entry = os.path.abspath(name), is_written  # noqa: PTH100
            if entry not in self._files and is_learners(entry[0]):
                self._files.add(entry)
                self._log.write(json.dumps(entry) + "\n")

    def _texts(self) -> dict[str, str]:
        """Of the files read so far that could hold a shader, by name."""
        paths = [Path(file) for file, is_written in sorted(self._files) if not is_written]
        small = [path for path in paths if path.is_file() and path.stat().st_size < MAX_BYTES]
        texts = {str(path): path.read_text("utf-8-sig", errors="replace") for path in small}
        return {name: text for name, text in texts.items() if "\0" not in text}

    def _conclude(self, error: BaseException | None = None) -> None:
        if self._is_saved:
            return
        caught = error.__context__ if isinstance(error, SystemExit) else None
        # What it caught before it exited is the cause, unless that never left a library.
        if caught and failure_of(caught).place:
            error = caught
        if error is None or isinstance(error, SystemExit):
            self._session.close()
        if isinstance(error, ModuleNotFoundError) and error.name:  # where it may yet be written
            self._note(f"{self._request.script.parent / error.name.replace('.', '/')}.py")
        self._save(surroundings.outcome_of(self._session, error, self._texts))

    def _no_context(self, version: tuple[int, int], cause: str) -> NoReturn:
        if version > (3, 3):  # which the tools themselves have
            self._give_up(messages.NO_GL_VERSION, version="{}.{}".format(*version))
        self._give_up(messages.NO_CONTEXT, error=cause)

    def _give_up(self, why: Message, **facts: object) -> NoReturn:
        self._save(Outcome(Snapshot(), why, facts))
        raise SystemExit

    def _keep_time(self) -> None:
        """In a thread: ends the watching when time is up, and then a program that does not end."""
        deadline = monotonic() + self._request.seconds
        while monotonic() < deadline and not (self._scratch / process.STOP).exists():
            sleep(_LOOK_SECONDS)
        main_thread = threading.main_thread().ident or 0
        snapshot = self._session.snapshot()
        stack = learners_stack(sys._current_frames().get(main_thread))
        snapshot.failure = Failure("", place_of(stack))
        has_drawn = any(frame.draws for frame in snapshot.frames)
        self._save(Outcome(snapshot, messages.FEWER_FRAMES if has_drawn else messages.NO_FRAME))
        self._session.stop()
        if self._session.has_had_window:
            sleep(process.GRACE_SECONDS)
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # this also ends a wait
            signal.pthread_kill(main_thread, signal.SIGINT)

    def _save(self, outcome: Outcome) -> None:
        """The first outcome stands."""
        draft = self._scratch / "draft"
        with self._saving:
            if self._is_saved:
                return
            self._is_saved = True
            try:
                with draft.open("wb") as file:
                    process.Pickler(file, protocol=4).dump(outcome)  # numpy 2 reads numpy 1's
                draft.replace(self._scratch / process.OUTCOME)
            except OSError as error:  # such as a full disk, which is not the program's to catch
                print(f"\n{error}", file=sys.__stderr__, flush=True)
