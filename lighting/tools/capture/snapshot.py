"""What GL held at each draw. A lesson, a script and a page all come down to this."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from lighting.tools.capture.calls import Traced
from lighting.tools.gpu.framebuffer import Pixels, Size
from lighting.tools.vectors import Array

TRIANGLES, STRIP, FAN, QUADS = 4, 5, 6, 7
LESS, LEQUAL, GREATER, GEQUAL = 0x201, 0x203, 0x204, 0x206
# GL's enums for numbers, which WebGL shares.
DTYPES = dict(zip(range(0x1400, 0x1407), ("i1", "u1", "i2", "u2", "i4", "u4", "f4"), strict=True))
DTYPES |= {0x140A: "f8", 0x140B: "f2"}
UNFED = (0, 0, 0, 1)  # what an attribute delivers until it is given something
MAX_DRAWS = 500  # that are read in one frame
# Draws are alike if one line makes them with one program and one mesh, or as instances of one call.
# Of those, this many are read, and from then on the 16th, the 32nd, the 64th and so on.
MAX_ALIKE = 12


class Place(NamedTuple):
    file: str
    line: int
    text: str
    callers: tuple["Place", ...] = ()  # the learner's lines that led here, the innermost first


@dataclass(frozen=True)
class ShaderText:
    """As GL was given it, and the learner's file that holds it, if one does."""

    text: str
    file: str | None = None
    file_lines: tuple[str, ...] = ()
    offset: int = 0  # from a line of the text to the same line of the file, for most lines
    lines: tuple[str, ...] = ()  # of the text, before any repair

    @classmethod
    def find(cls, text: str, files: Mapping[str, str]) -> "ShaderText":
        """Each line of a file that stands in the text votes for the offset that puts it there."""
        votes: Counter[tuple[str, int]] = Counter()
        for name, content in files.items():
            if "main" not in content:
                continue
            for number, code in enumerate(map(_code, content.split("\n"))):
                if len(code) > 3 and (start := text.find(code)) >= 0:
                    votes[name, number - text.count("\n", 0, start)] += len(code)
        for (name, offset), _ in votes.most_common(1):
            return cls(text, name, tuple(files[name].split("\n")), offset, tuple(text.split("\n")))
        return cls(text)

    def place(self, line: int, part: str = "") -> Place | None:
        """`part` is some code on that line, for a shader whose strings are joined into one line."""
        if not (self.file and 0 < line <= len(self.lines)):
            return None
        wanted, usual = _code(self.lines[line - 1]), line - 1 + self.offset
        codes = [_code(text) for text in self.file_lines]
        # Comments between a shader's strings shift its lines, so look for the nearest that fits.
        found = [number for number, code in enumerate(codes) if wanted and wanted in code]
        if part and not found:
            found = [number for number, code in enumerate(codes) if part in code and code in wanted]
        if found:
            number = min(found, key=lambda one: abs(one - usual))
        elif 0 <= usual < len(codes) and SequenceMatcher(None, wanted, codes[usual]).ratio() > 0.6:
            number = usual  # the program fills something in
        else:
            return None
        return Place(self.file, number + 1, self.file_lines[number])


def _code(line: str) -> str:
    """Without a comment, or the quotes of a string that is joined line by line."""
    code = re.sub(r"""['"`]\s*;\s*$""", "", line.partition("//")[0])
    return code.strip(" \t\r'\"`+,\\").removesuffix("\\n").strip()


@dataclass(frozen=True, eq=False)
class Attribute:
    """The bytes, and how GL was told to read them."""

    data: Array = field(default_factory=lambda: np.zeros(0, np.uint8))
    dtype: str = "f4"
    size: int = 4
    stride: int = 0
    offset: int = 0
    normalized: bool = False
    constant: tuple[float, ...] | None = None  # what it delivers, if its array is not enabled
    place: Place | None = None

    @classmethod
    def of(cls, table: Array, place: Place | None = None) -> "Attribute":
        data = np.ascontiguousarray(table, np.float32).ravel().view(np.uint8)
        return cls(data, size=table.shape[1], place=place)

    @property
    def enabled(self) -> bool:
        return self.constant is None

    @property
    def is_unfed(self) -> bool:
        return self.constant == UNFED

    @property
    def width(self) -> int:
        """Of one number, in bytes."""
        return int(self.dtype[1])

    @property
    def step(self) -> int:
        """From one vertex to the next, in bytes. A stride of 0 means that there is no gap."""
        return self.stride or self.width * self.size

    def shares_buffer(self, other: "Attribute") -> bool:
        return self.enabled and self.data is other.data

    @cached_property
    def table(self) -> Array:
        """A view with a row for each vertex that the buffer holds whole."""
        spare = len(self.data) - self.offset - self.width * self.size
        if spare < 0:
            return np.zeros((0, self.size), self.dtype)
        shape = (spare // self.step + 1, self.size)
        buffer: Any = self.data
        return np.ndarray(shape, self.dtype, buffer, self.offset, (self.step, self.width))

    def fetch(self, indices: Array) -> Array:
        """What the vertex shader receives: four numbers a row, and zeros past the buffer's end."""
        rows = np.tile(np.array(self.constant or UNFED, np.float32), (indices.size, 1))
        if self.enabled and len(self.table):
            # numpy copies a strided table whole before a take, so a few rows are indexed.
            within = indices.ravel().astype(np.int64).clip(0, len(self.table) - 1)
            values = (
                self.table[within] if len(within) < len(self.table) else self.table.take(within, 0)
            )
            is_fraction = self.normalized and self.dtype[0] != "f"
            with np.errstate(all="ignore"):
                rows[:, : self.size] = values / np.iinfo(self.dtype).max if is_fraction else values
            rows[indices.ravel() >= len(self.table)] = UNFED
        return rows


@dataclass(frozen=True, eq=False)
class Elements:
    """Which vertices a draw call uses."""

    mode: int
    count: int
    first: int = 0  # a vertex or, with indices, a byte
    data: Array | None = None  # the index buffer
    dtype: str = "u4"

    @cached_property
    def indices(self) -> Array:
        if self.data is None:
            return np.arange(self.first, self.first + min(max(self.count, 0), 1 << 24), dtype="u4")
        width, data = np.dtype(self.dtype).itemsize, self.data[self.first :]
        return data[: len(data) // width * width].view(self.dtype)[: max(self.count, 0)]

    @cached_property
    def triangles(self) -> Array:
        """Three vertices a row. Points and lines have none."""
        indices = self.indices
        if self.mode == TRIANGLES:
            return indices[: len(indices) // 3 * 3].reshape(-1, 3)
        if self.mode == QUADS:
            return (
                indices[: len(indices) // 4 * 4]
                .reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]]
                .reshape(-1, 3)
            )
        n = np.arange(len(indices) - 2 if self.mode in (STRIP, FAN) else 0)
        corners = (n + n % 2, n + 1 - n % 2, n + 2) if self.mode == STRIP else (0 * n, n + 1, n + 2)
        return np.asarray(indices[np.column_stack(corners)])


@dataclass(frozen=True, eq=False)
class Draw:
    """Among its uniforms are a block's members and, for one instance, all that is per instance."""

    vertex: ShaderText
    fragment: ShaderText
    attributes: dict[str, Attribute]  # the active ones
    uniforms: dict[str, Array]  # the active ones; matrices row by row
    elements: Elements
    viewport: tuple[int, ...]
    unset: frozenset[str] = frozenset()  # uniforms that no accepted call has set
    depth_test: bool = True
    depth_function: int = LESS
    depth_writes: bool = True
    has_depth_buffer: bool = True
    depth_cleared_to: float | None = 1  # None if last frame's depth is still there
    culled: str = ""  # "cw", "ccw" or "both"
    blends: bool = False
    has_vertex_array: bool = True
    unsupported: str = ""  # what it uses that a replay cannot
    is_offscreen: bool = False  # drawn into a framebuffer of the program's own
    textures: Mapping[int, tuple[int, int]] = field(default_factory=dict)  # by unit: target, name
    set_at: Mapping[str, Place] = field(default_factory=dict)  # by uniform
    place: Place | None = None

    def with_uniforms(self, values: Mapping[str, Array]) -> "Draw":
        return replace(self, uniforms={**self.uniforms, **values})

    def with_attributes(self, attributes: Mapping[str, Attribute]) -> "Draw":
        return replace(self, attributes={**self.attributes, **attributes})

    def fetch(self, indices: Array) -> dict[str, Array]:
        columns = {name: attribute.fetch(indices) for name, attribute in self.attributes.items()}
        return columns | {"lighting_index": indices.reshape(-1, 1)}


Reason = Literal[
    "no-program",  # is in use
    "other-program",  # the location belongs to one that is not in use
    "wrong-type",  # of call for the uniform
    "transpose",  # is true in WebGL 1
    "no-vertex-array",
    "no-index-buffer",
    "no-attribute",  # its location is -1
    "no-location",  # a uniform's is undefined in JS, so it was never looked up
    "int-offset",  # a plain int for a pointer, which PyOpenGL 3 takes for an array
    "other",
]


class Refusal(NamedTuple):
    """A call that GL would not make."""

    function: str
    subject: str | None  # the uniform or attribute, if known
    reason: Reason
    place: Place | None
    detail: str = ""  # the uniform's GLSL type for "wrong-type", and GL's error for "other"


class Failure(NamedTuple):
    """What stopped a program: an exception, or a shader that does not compile."""

    text: str
    place: Place | None = None
    refusal: Refusal | None = None


@dataclass
class Frame:
    seconds: float
    size: Size
    draws: list[Draw]
    pixels: Pixels | None = None
    calls: list[Traced] = field(default_factory=list)
    background: tuple[float, ...] = (0, 0, 0, 0)
    label: str = ""
    other_seconds: tuple[float, ...] = ()  # by a page's other clocks, such as its count of frames
    alike_unread: int = 0  # draws past MAX_ALIKE
    unread: int = 0  # other draws: those past MAX_DRAWS, or with no shaders of the program's own


@dataclass
class Snapshot:
    frames: list[Frame] = field(default_factory=list)
    failure: Failure | None = None
    gave_up: str = ""  # why it could not be watched, through no fault in its lighting
    refusals: list[Refusal] = field(default_factory=list)
    not_found: dict[str, Place | None] = field(default_factory=dict)  # names looked up in vain
    never_swaps: bool = False
    lesson: str | None = None  # the name in its Scene, if it is a lesson
    shows_through: bool = False  # whether a page lies behind the picture
    setup: list[Traced] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: set[str] = field(default_factory=set)  # of the learner's, that it has read
