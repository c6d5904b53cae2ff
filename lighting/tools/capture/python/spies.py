"""Stands between a program and the modules that it calls, however it imported their functions."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import partial
from types import ModuleType
from typing import Any

Handler = Callable[..., Any]  # takes the function's name, the function, and its arguments
StandIns = Mapping[ModuleType, Mapping[str, Any]]  # what takes the place of each name
USUAL_MODULES = r"OpenGL\.GL(\.shaders)?"  # the second has functions of its own
ALL_MODULES = rf"{USUAL_MODULES}|OpenGL(\.raw)?\.GL\.VERSION\.\w+"  # as an editor may import them


def install(stand_ins: StandIns) -> None:
    for module, names in stand_ins.items():
        module.__dict__.update(names)


def _in_order(function: Any, named: Mapping[str, Any]) -> list[Any]:
    order = list(getattr(getattr(function, "baseFunction", function), "argNames", ()))
    names = sorted(named, key=order.index) if named.keys() <= set(order) else named
    return [named[name] for name in names]


class Spies:
    def __init__(self, handlers: list[tuple[str, Handler]], modules: str = USUAL_MODULES) -> None:
        """Each handler gets the calls whose name fits its pattern. The first is the innermost."""
        self._handlers = handlers
        self._is_in_handler = False
        is_wanted = re.compile("|".join(pattern for pattern, _ in handlers)).fullmatch
        self.stand_ins: StandIns = {
            module: {
                name: self._spy(name, function)
                for name, function in vars(module).items()
                if name.startswith("gl") and is_wanted(name) and callable(function)
            }
            for module_name, module in list(sys.modules.items())
            if module_name.startswith("OpenGL") and re.fullmatch(modules, module_name)
        }

    def unwatched(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The GL calls that this function makes are our own."""
        self._is_in_handler = True
        try:
            return function(*arguments)
        finally:
            self._is_in_handler = False

    def _chain(self, name: str, function: Any) -> Any:
        for pattern, handler in self._handlers:
            if re.fullmatch(pattern, name):
                function = partial(handler, name, function)
        return function

    def _spy(self, name: str, real: Any) -> Any:
        chain = None  # made at the first call, as most functions are never called

        def spy(*arguments: Any, **named: Any) -> Any:
            nonlocal chain
            if self._is_in_handler:
                return real(*arguments, **named)
            if named:  # handlers take them by position
                as_given = self._chain(name, lambda *_: real(*arguments, **named))
                return self.unwatched(as_given, *arguments, *_in_order(real, named))
            chain = chain or self._chain(name, real)
            return self.unwatched(chain, *arguments)

        spy.__name__ = name
        return spy
