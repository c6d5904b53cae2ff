"""Runs a learner's file as Python would, with the modules beside it to import."""

import importlib
import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from lighting.tools.capture.python.places import is_learners


class OwnModules:
    """Those of one run of one program. No other run sees them, so an edit counts at the next."""

    def __init__(self, path: Path, root: Path | None = None) -> None:
        """`root` is a further folder to import from, as if the program were run there with -m."""
        self._path = path
        self._root = root
        self._modules: dict[str, ModuleType] = {}
        importlib.invalidate_caches()
        linecache.checkcache()

    @property
    def files(self) -> set[Path]:
        return {Path(module.__file__) for module in self._modules.values() if module.__file__}

    def enter(self) -> None:
        sys.path[:0] = [str(folder) for folder in (self._path.parent, self._root) if folder]
        sys.modules.update(self._modules)
        sys.dont_write_bytecode = True  # the folder is the learner's

    @contextmanager
    def entered(self) -> Iterator[None]:
        known = sys.modules.copy()
        path = sys.path.copy()
        writes_no_bytecode = sys.dont_write_bytecode
        self.enter()
        try:
            yield
        finally:
            sys.path[:] = path
            sys.dont_write_bytecode = writes_no_bytecode
            if len(sys.modules) > len(known):
                for name in sys.modules.keys() - known.keys():
                    if _is_own(sys.modules[name]):
                        self._modules[name] = sys.modules.pop(name)

    def run(self, source: bytes, name: str) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(self._path)
        if self._root and self._path.is_relative_to(self._root):
            module.__package__ = ".".join(self._path.parent.relative_to(self._root).parts)
        exec(compile(source, self._path, "exec", dont_inherit=True), vars(module))
        return module


def _is_own(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None)
    if file:
        return file.endswith(".py") and is_learners(file)
    folders = getattr(module, "__path__", ())  # of a package with no __init__.py
    return hasattr(module, "__file__") and any(map(is_learners, folders))
