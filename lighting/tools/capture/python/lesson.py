"""A lesson's file: one of ours by name, or a reader's by path."""

import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from lighting.gl.shader_file import MAX_BYTES, Source, read_shader
from lighting.host.loop import Page
from lighting.host.scene import Scene
from lighting.tools.capture.names import FOLDER, NAMES, path_of
from lighting.tools.capture.python.watcher import failure_of
from lighting.tools.capture.snapshot import Failure
from lighting.tools.errors import LightingError, shown_path


class LessonError(LightingError):
    def __init__(self, failure: Failure) -> None:
        self.failure, text, place = failure, failure.text, failure.place
        if place:
            where = f"{shown_path(place.file)}:{place.line}"
            text = f"{where}: {text}\n{place.line:5} | {place.text[:200]}"
        super().__init__(text)


@contextmanager
def lessons_own_code() -> Iterator[None]:
    """What it prints spoils no JSON, and what it raises comes with its file and line."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (LightingError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        if "KeyboardInterrupt" in str(error):  # ctypes disguises one that lands in a GL call
            raise KeyboardInterrupt from None
        raise LessonError(failure_of(error)) from error


def is_lesson(path: Path) -> bool:
    text = path.read_bytes()
    return b"lighting.host" in text and b"SCENE" in text


class Lesson:
    """The file as it was when this was made, whatever is saved over it later."""

    def __init__(self, name: str) -> None:
        self.name, self.is_built_in = name, name in NAMES
        self.path = path_of(name).absolute()
        if not self.path.is_file() or self.path.stat().st_size > 16 * MAX_BYTES:
            raise LightingError(f"{path_of(name)}: a lesson must be a Python file of at most 16 MB")
        linecache.checkcache()
        self.files = {self.path}  # with the modules beside it that it imports
        source = self.path.read_bytes()
        self.text = source.decode(errors="replace")
        with lessons_own_code():
            self._code = compile(source, self.path, "exec", dont_inherit=True)
            if not {"SCENE", "main"} <= set(self._code.co_names):
                raise LightingError(
                    f"{path_of(name)} is not a lesson: it has no SCENE or no main(scene, page). "
                    "`lighting copy` writes one, and `lighting check` takes any script"
                )
            self.scene: Scene = self._run_file().SCENE

    def shaders(self, folder: Path | None = None) -> tuple[Source, Source]:
        """Its own, but for those that `folder` has by the same name."""
        names = f"{self.scene.name}.vert", f"{self.scene.name}.frag"
        with lessons_own_code():
            vertex, fragment = (
                read_shader(
                    name, folder if folder and (folder / name).exists() else self.scene.folder
                )
                for name in names
            )
        return vertex, fragment

    def watched_files(self, folder: Path | None = None) -> set[Path]:
        """Those whose saving should show, even if they are not there yet."""
        own = self.scene.shader_paths
        return self.files | {*own, *(folder / path.name for path in own if folder)}

    def fresh_main(self) -> Callable[[Scene, Page], None]:
        """From a new run of the file, as when a page is reloaded."""
        main: Callable[[Scene, Page], None] = self._run_file().main
        return main

    def _run_file(self) -> ModuleType:
        module = sys.modules["lighting_lesson"] = ModuleType("lighting_lesson")
        module.__file__ = str(self.path)
        known, folder = set(sys.modules), self.path.parent
        sys.path.insert(0, str(folder))
        try:
            exec(self._code, vars(module))
        finally:
            sys.path.remove(str(folder))
            for name in set(sys.modules) - known:  # forget its own modules, so that edits count
                file = Path(getattr(sys.modules[name], "__file__", None) or "")
                if file.parent in (folder, FOLDER):
                    self.files.add(file)
                    del sys.modules[name]
        return module
