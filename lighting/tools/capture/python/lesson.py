"""A lesson's file: one of ours by name, or a reader's by path."""

import re
import reprlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pyglm import glm

from lighting.gl.shader_file import MAX_BYTES, Source, read_shader
from lighting.host.loop import Page
from lighting.host.scene import Scene
from lighting.tools.capture.names import NAMES, path_of
from lighting.tools.capture.python import scene_fields
from lighting.tools.capture.python.modules import OwnModules
from lighting.tools.capture.python.places import failure_of
from lighting.tools.capture.python.watchdog import Overdue, Watchdog
from lighting.tools.capture.snapshot import Failure, Place
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.messages import scripts as messages

_MODULE_NAME = "lighting_lesson"


class LessonError(LightingError):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure
        text, place = failure.text, failure.place
        if place:
            where = f"{shown_path(place.file)}:{place.line}"
            text = f"{where}: {text}\n{place.line:5} | {place.text[:200]}"
        super().__init__(text)


class Lesson:
    """The file as it was when this was made, whatever is saved over it later."""

    def __init__(self, name: str, patience_seconds: float | None = 20) -> None:
        """With no `patience_seconds`, whoever hosts it must stop an endless loop."""
        self.name = name
        self.is_built_in = name in NAMES
        self.path = path_of(name).absolute()
        if not self.path.is_file() or self.path.stat().st_size > 16 * MAX_BYTES:
            raise LightingError(messages.NO_LESSON_FILE(path=path_of(name)))
        self.watchdog = Watchdog(None if self.is_built_in else patience_seconds)
        self._files = {self.path}  # with the modules of its own that it has imported
        self._source = self.path.read_bytes()
        self.text = self._source.decode(errors="replace")
        modules = OwnModules(self.path)
        with self.running(modules):
            names = compile(self._source, self.path, "exec", dont_inherit=True).co_names
            if not {"SCENE", "main"} <= set(names):
                raise LightingError(messages.NOT_A_LESSON(path=path_of(name)))
            scene = getattr(modules.run(self._source, _MODULE_NAME), "SCENE", None)
        if not isinstance(scene, Scene):
            raise self._error_at("SCENE", messages.NO_SCENE(found=reprlib.repr(scene)))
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
        with errors_located():
            vertex, fragment = (
                read_shader(
                    path.name, folder if folder and (folder / path.name).exists() else path.parent
                )
                for path in self._own_scene.shader_paths
            )
        return vertex, fragment

    def watched_files(self, folder: Path | None = None) -> set[Path]:
        """Those whose saving should show, even if they are not there yet."""
        own = self._own_scene.shader_paths
        return self._files | {*own, *(folder / path.name for path in own if folder)}

    def fresh_main(self, modules: OwnModules) -> Callable[[Scene, Page], None]:
        """From a new run of the file, as when a page is reloaded. Call it while `running`."""
        main: Callable[[Scene, Page], None] | None = getattr(
            modules.run(self._source, _MODULE_NAME), "main", None
        )
        if not callable(main):
            raise self._error_at("main", messages.NO_MAIN(found=reprlib.repr(main)))
        return main

    @contextmanager
    def running(self, modules: OwnModules) -> Iterator[None]:
        """Its modules import, what it prints spoils no JSON, and what it raises has its line."""
        guard = self.watchdog.watching(list(self._files))
        try:
            with errors_located(), redirect_stdout(sys.stderr), modules.entered(), guard:
                yield
        finally:
            self._files |= modules.files

    def _converted(self, scene: Scene, converters: scene_fields.Converters) -> Scene:
        values = {}
        for field, convert in converters.items():
            value = getattr(scene, field)
            try:
                values[field] = convert(value)
            except (TypeError, ValueError, OverflowError):
                found = " ".join(reprlib.repr(value).split())
                text = messages.BAD_FIELD[field](found=found)
                raise self._error_at(field, text) from None
        return replace(scene, **values)

    def _error_at(self, name: str, text: str) -> LessonError:
        """At the last line that gives that name a value, or else at SCENE's."""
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
    except (LightingError, MemoryError):
        raise
    except (Exception, SystemExit, Overdue) as error:
        # ctypes disguises an interruption that lands in a GL call.
        if "KeyboardInterrupt" in str(error):
            raise KeyboardInterrupt from None
        failure = failure_of(error)
        if Overdue.__name__ in failure.text:
            failure = failure._replace(text=messages.ENDLESS())
        raise LessonError(failure) from error
