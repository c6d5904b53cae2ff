"""Runs a learner's file as Python would, with the modules beside it to import."""

import importlib
import linecache
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from lighting.tools.capture.python.places import is_own_module


class OwnModules:
    """Those of one run of one program. No other run sees them, so an edit counts at the next."""

    def __init__(self, path: Path, roots: Sequence[Path] = ()) -> None:
        """Its packages may also lie in `roots`, as if it were run there with -m."""
        self.modules: dict[str, ModuleType] = {}
        self._path = path
        self._roots = roots
        importlib.invalidate_caches()
        linecache.checkcache()

    def enter(self) -> None:
        # They come last, so as to hide no installed package but ours.
        first = [root for root in self._roots if (root / "lighting/__init__.py").exists()]
        sys.path[:] = map(str, [self._path.parent, *first, *sys.path, *self._roots])
        sys.modules.update(self.modules)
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
                    if is_own_module(sys.modules[name]):
                        self.modules[name] = sys.modules.pop(name)

    def run(self, source: bytes, name: str) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(self._path)
        if self._roots and re.search(rb"(?m)^\s*from \.", source):
            root = next(one for one in self._path.parents[1:] if not (one / "__init__.py").exists())
            module.__package__ = ".".join(self._path.parent.relative_to(root).parts)
        exec(compile(source, self._path, "exec", dont_inherit=True), vars(module))
        return module
