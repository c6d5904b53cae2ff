"""Replays calls to learn the state at each draw. The original and the port go through it alike."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lighting.compare.calls import Call

Numbers = NDArray[np.float64]
_INDEX_BYTES = {"UNSIGNED_BYTE": 1, "UNSIGNED_SHORT": 2, "UNSIGNED_INT": 4}


@dataclass(frozen=True)
class Attribute:
    size: int
    type: str
    stride: int
    offset: int
    buffer: str | None
    data: Any = None  # that buffer's contents at the draw

    def fetch(self, indices: NDArray[np.int64]) -> Numbers | None:
        """What the vertex shader receives, or None if that is not floats within the buffer."""
        stride = self.stride or 4 * self.size
        if self.type != "FLOAT" or self.data is None or stride % 4 or self.offset % 4:
            return None
        places = (self.offset + stride * indices[:, None]) // 4 + np.arange(self.size)
        floats = np.ravel(self.data)
        if places.max(initial=0) >= len(floats):
            return None
        values = np.tile([0.0, 0, 0, 1], (len(indices), 1))
        values[:, : self.size] = floats[places]
        return values


@dataclass
class State:
    viewport: list[int]
    uniforms: dict[str, Numbers] = field(default_factory=dict)  # matrices column by column
    attributes: dict[str, Attribute] = field(default_factory=dict)
    enabled: frozenset[str] = frozenset()  # attributes, and switches such as DEPTH_TEST
    clear_colour: list[float] = field(default_factory=lambda: [0, 0, 0, 0])
    mode: str = ""
    index_type: str = ""  # empty for drawArrays
    indices: NDArray[np.int64] = field(default_factory=lambda: np.arange(0))


class Replay:
    def __init__(self, size: Iterable[int]) -> None:
        self._state = State(viewport=[0, 0, *size])
        self._bound: dict[str, str] = {}
        self._buffers: dict[str | None, Any] = {}

    def run(self, calls: Iterable[Call]) -> list[State]:
        """The state at each draw among these calls."""
        draws = []
        for name, *arguments in calls:
            with suppress(TypeError, ValueError, KeyError):  # WebGL also ignores a malformed call
                if name in ("drawArrays", "drawElements"):
                    draws.append(self._draw(name, arguments))
                else:
                    self._apply(name, arguments)
        return draws

    def _apply(self, name: str, arguments: list[Any]) -> None:
        state = self._state
        call: Call = [name, *arguments]
        match call:
            case ["enable" | "enableVertexAttribArray", str(what)]:
                state.enabled |= {what}
            case ["disable" | "disableVertexAttribArray", str(what)]:
                state.enabled -= {what}
            case ["viewport", *box]:
                state.viewport = [int(edge) for edge in box]
            case ["clearColor", *colour]:
                state.clear_colour = [float(channel) for channel in colour]
            case ["bindBuffer", target, buffer]:
                self._bound[target] = buffer
            case ["bufferData", target, data, _]:
                self._buffers[self._bound[target]] = data
            case ["bufferSubData", target, offset, data]:
                patched = np.array(self._buffers[self._bound[target]])
                patched[offset // data.itemsize :][: len(data)] = data
                self._buffers[self._bound[target]] = patched
            case ["vertexAttribPointer", str(attribute), size, kind, _, stride, offset]:
                if 1 <= size <= 4 and min(stride, offset) >= 0:
                    buffer = self._bound.get("ARRAY_BUFFER")
                    layout = Attribute(int(size), kind, int(stride), int(offset), buffer)
                    state.attributes[attribute] = layout
            case ["uniformMatrix4fv", str(uniform), transpose, values]:
                matrix = np.array(values, float).reshape(4, 4)
                state.uniforms[uniform] = (matrix.T if transpose else matrix).ravel()
            case [_, str(uniform), *values] if re.match(r"uniform\w+[fi]v?$", name):
                state.uniforms[uniform] = np.array(values[-1] if name[-1] == "v" else values, float)

    def _draw(self, name: str, arguments: list[Any]) -> State:
        indices: NDArray[np.int64]
        if name == "drawArrays":
            (mode, first, count), index_type = arguments, ""
            indices = np.arange(max(int(first), 0), min(first + count, 1 << 24))
        else:
            mode, count, index_type, offset = arguments
            data = self._buffers.get(self._bound.get("ELEMENT_ARRAY_BUFFER"), [])
            width = _INDEX_BYTES[index_type]
            if isinstance(data, np.ndarray):  # GL reads the bytes as it is told to
                data = np.frombuffer(data.tobytes(), f"u{width}", data.nbytes // width)
            indices = np.array(data, np.int64)[offset // width :][:count]
        attributes = {
            attribute: replace(layout, data=self._buffers.get(layout.buffer))
            for attribute, layout in self._state.attributes.items()
        }
        return replace(
            self._state,
            uniforms=dict(self._state.uniforms),
            attributes=attributes,
            mode=mode,
            index_type=index_type,
            indices=indices.astype(np.int64),
        )
