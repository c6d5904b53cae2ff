"""A lesson's file: one of ours by name, or a reader's by path."""

import ctypes
import re
import reprlib
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from time import time  # the real one, whatever the lesson gets
from typing import Any

from pyglm import glm

from lighting.gl.shader_file import MAX_BYTES, Source, read_shader
from lighting.host.scene import Scene
from lighting.tools.capture.names import NAMES, path_of
from lighting.tools.capture.python import scene_fields
from lighting.tools.capture.python.modules import OwnModules
from lighting.tools.capture.python.places import failure_of
from lighting.tools.capture.snapshot import Failure, Place
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.messages import scripts as messages

_LOOK_SECONDS = 1  # between two looks at a lesson that has not returned


class LessonError(LightingError):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure
        text, place = failure.text, failure.place
        if place:
            where = f"{shown_path(place.file)}:{place.line}"
            text = f"{where}: {text}\n{place.line:5} | {place.text[:200]}"
        super().__init__(text)


class Overdue(BaseException):
    """Breaks into an endless loop, which might catch an Exception."""


class Lesson:
    """The file as it was when this was made, whatever is saved over it later."""

    def __init__(self, name: str, patience_seconds: float | None = 20) -> None:
        """With no `patience_seconds`, whoever hosts it must stop an endless loop."""
        self.name = name
        self.is_built_in = name in NAMES
        self.path = path_of(name).absolute()
        if not self.path.is_file() or self.path.stat().st_size > 16 * MAX_BYTES:
            raise LightingError(messages.NO_LESSON_FILE(path=path_of(name)))
        self.busy_since = 0.0  # when its code was last called
        self._patience_seconds = None if self.is_built_in else patience_seconds
        self._files = {self.path}  # with the modules of its own that it has imported
        self._source = self.path.read_bytes()
        self.text = self._source.decode(errors="replace")
        modules = OwnModules(self.path)
        with self.running(modules):
            names = compile(self._source, self.path, "exec", dont_inherit=True).co_names
            if not {"SCENE", "main"} <= set(names):
                raise LightingError(messages.NOT_A_LESSON(path=path_of(name)))
            module = self.run(modules)
        scene, main = getattr(module, "SCENE", None), getattr(module, "main", None)
        if not isinstance(scene, Scene):
            raise self._error_at("SCENE", messages.NO_SCENE, scene)
        if not callable(main):
            raise self._error_at("main", messages.NO_MAIN, main)
        self._own_scene = self._converted(scene, scene_fields.FOR_ANY_HOST)

    @cached_property
    def scene(self) -> Scene:
        """Its SCENE, with every field of the type that Scene declares."""
        with self.running(OwnModules(self.path)):
            return self._converted(self._own_scene, scene_fields.FOR_THE_LAB)

    def scene_with(self, values: Mapping[str, Sequence[float]]) -> Scene:
        """Its SCENE as it wrote it, but for some vectors, and matrices column by column."""
        scene = copy(self._own_scene)
        for field, numbers in values.items():
            setattr(scene, field, glm.vec3(*numbers) if len(numbers) == 3 else glm.mat4(*numbers))
        return scene

    def shaders(self, folder: Path | None = None) -> tuple[Source, Source]:
        """Its own, but for those that `folder` has by the same name."""

        def read(own: Path) -> Source:
            is_replaced = folder and (folder / own.name).exists()
            return read_shader(own.name, folder if is_replaced else own.parent)

        with errors_located():
            vertex, fragment = map(read, self._own_scene.shader_paths)
        return vertex, fragment

    def watched_files(self, folder: Path | None = None) -> set[Path]:
        """Those whose saving should show, even if they are not there yet."""
        own = self._own_scene.shader_paths
        return self._files | {*own, *(folder / path.name for path in own if folder)}

    def run(self, modules: OwnModules) -> Any:
        """A new module from the file, as when a page is reloaded. Call it while `running`."""
        return modules.run(self._source, "lighting_lesson")

    @contextmanager
    def running(self, modules: OwnModules) -> Iterator[None]:
        """Its modules import, what it prints spoils no JSON, and what it raises has its line."""
        self.busy_since = time()
        is_done = threading.Event()
        if self._patience_seconds:
            arguments = threading.get_ident(), is_done, self._patience_seconds
            threading.Thread(target=self._guard, args=arguments, daemon=True).start()
        try:
            with errors_located(), redirect_stdout(sys.stderr), modules.entered():
                yield
        finally:
            is_done.set()
            self._files |= {Path(one.__file__) for one in modules.modules.values() if one.__file__}

    def _guard(self, thread: int, is_done: threading.Event, patience_seconds: float) -> None:
        """Raises Overdue in that thread when patience runs out, or sooner if a file is saved."""
        while not is_done.wait(_LOOK_SECONDS):
            is_overdue = time() > self.busy_since + patience_seconds
            with suppress(OSError):
                saves = [file.stat().st_mtime for file in list(self._files)]
                is_overdue |= any(self.busy_since < saved < time() for saved in saves)
            if is_overdue:
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(thread), ctypes.py_object(Overdue))

    def _converted(self, scene: Scene, converters: scene_fields.Converters) -> Scene:
        values = {}
        for field, convert in converters.items():
            try:
                values[field] = convert(getattr(scene, field))
            except TypeError, ValueError, OverflowError:
                message = messages.BAD_FIELD[field]
                raise self._error_at(field, message, getattr(scene, field)) from None
        return replace(scene, **values)

    def _error_at(self, name: str, message: Callable[..., str], found: object) -> LessonError:
        """At the last line that gives that name a value, or else at SCENE's."""
        text = message(found=" ".join(reprlib.repr(found).split()))
        lines = list(enumerate(self.text.splitlines(), 1))
        for pattern in rf"[^#]*\b{name} ?=[^=]", r"SCENE\b":
            for number, line in reversed(lines):
                if re.match(pattern, line):
                    return LessonError(Failure(text, Place(str(self.path), number, line)))
        return LessonError(Failure(text))


@contextmanager
def errors_located() -> Iterator[None]:
    try:
        yield
    except LightingError, MemoryError:
        raise
    except (Exception, SystemExit, Overdue) as error:
        # ctypes disguises an interruption that lands in a GL call.
        if "KeyboardInterrupt" in str(error):
            raise KeyboardInterrupt from None
        failure = failure_of(error)
        if Overdue.__name__ in failure.text:
            failure = failure._replace(text=messages.ENDLESS())
        raise LessonError(failure) from error
