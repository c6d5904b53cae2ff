"""Why GL has just refused a call, as far as its state and the program's look-ups tell."""

import re
from collections.abc import Callable, Mapping
from os import fsdecode
from typing import Any

import OpenGL
from OpenGL import GL
from OpenGL.error import GLError

from lighting.tools.capture.python.places import caller, gl_error_name
from lighting.tools.capture.python.program import Program
from lighting.tools.capture.python.readback import ask
from lighting.tools.capture.snapshot import Frame, Place, Reason, Refusal, Snapshot

UNIFORMS = r"glUniform(Matrix)?\d\w+"


class Refusals:
    def __init__(self, programs: Mapping[int, Program], forgives: Callable[[str], object]) -> None:
        """A function that it `forgives` is refused in silence. Others raise, as in PyOpenGL."""
        self.found: dict[Refusal, None] = {}  # in order, and each once
        self.not_found: dict[str, Place | None] = {}
        self._programs = programs
        self._forgives = forgives
        self._uniform_names: dict[int, dict[int, str]] = {}  # by location, then by program
        self._missing_attribute: str | None = None

    def snapshot(self, frames: list[Frame]) -> Snapshot:
        return Snapshot(list(frames), refusals=list(self.found), not_found=dict(self.not_found))

    def on_call(self, function: str, real: Any, *arguments: Any) -> Any:
        try:
            return real(*arguments)
        except GLError as error:
            subject, reason, detail = self._explain(function, arguments[0] if arguments else None)
            if reason == "other":
                detail = gl_error_name(error)
            refusal = Refusal(function, subject, reason, caller(), detail)
            if self._forgives(function):
                self.found[refusal] = None
                return None
            error.refusal = refusal  # type: ignore[attr-defined]  # for failure_of
            raise

    def on_look_up(self, function: str, location: int, program: int, name: Any) -> None:
        if location == -1:
            if "Attrib" in function:
                self._missing_attribute = fsdecode(name)
            if fsdecode(name) not in self.not_found:
                self.not_found[fsdecode(name)] = caller()
        elif "Uniform" in function:
            self._uniform_names.setdefault(location, {})[int(program)] = fsdecode(name)

    def note_int_offset(self, function: str, pointer: Any) -> None:
        """PyOpenGL 3 takes it for an array of one number, and passes that array's address."""
        if isinstance(pointer, int):
            self.found[Refusal(function, None, "int-offset", caller(), OpenGL.__version__)] = None

    def would_crash(self, function: str, pointer: Any) -> bool:
        """Whether a draw would have the driver read its indices from nowhere."""
        if not (hasattr(pointer, "__len__") or ask(GL.GL_ELEMENT_ARRAY_BUFFER_BINDING)):
            self.found[Refusal(function, None, "no-index-buffer", caller())] = None
            return True
        self.note_int_offset(function, pointer)
        return isinstance(pointer, int) and OpenGL.__version__.startswith("3.")

    def _explain(self, function: str, first: Any) -> tuple[str | None, Reason, str]:
        if re.fullmatch(UNIFORMS, function):
            return self._explain_uniform(first)
        is_about_vertices = re.search("VertexAttrib|glDraw.*(Arrays|Elements)", function)
        is_core = ask(GL.GL_CONTEXT_PROFILE_MASK) & GL.GL_CONTEXT_CORE_PROFILE_BIT
        if "VertexAttrib" in function and first == -1:
            return self._missing_attribute, "no-attribute", ""
        if is_about_vertices and is_core and not ask(GL.GL_VERTEX_ARRAY_BINDING):
            return None, "no-vertex-array", ""
        if is_about_vertices and "Draw" in function and not ask(GL.GL_CURRENT_PROGRAM):
            return None, "no-program", ""
        return None, "other", ""

    def _explain_uniform(self, location: int) -> tuple[str | None, Reason, str]:
        handle = ask(GL.GL_CURRENT_PROGRAM)
        names = self._uniform_names.get(location, {})
        only_name = next(iter(names.values())) if len(set(names.values())) == 1 else None
        if not handle:
            return only_name, "no-program", ""
        if names and handle not in names:
            return only_name, "other-program", ""
        uniforms = self._programs[handle].uniforms if handle in self._programs else {}
        for name, uniform in uniforms.items():
            if uniform.location == location:
                return name, "wrong-type", uniform.type
        return None, "other", ""
