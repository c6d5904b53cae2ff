"""The lit object of a snapshot, frame by frame. Each proof mends it, so the next sees further."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lighting.tools.capture.replay import Forced, Replay, present, variant
from lighting.tools.capture.snapshot import Attribute, Draw, Frame, Place, Snapshot
from lighting.tools.check.roles import Roles, object_to_clip
from lighting.tools.glsl.notes import CLIP, COLOUR, PICK, Dot, Note
from lighting.tools.vectors import Array

if TYPE_CHECKING:
    from lighting.tools.check.aim import Aim
    from lighting.tools.check.truth import Truth

SAMPLE_SIDE = 72  # pixels across the object, where a proof looks at pictures
MOST_CORNERS = 1500  # where it looks at vertices


class Unchecked(Exception):
    """A proof cannot see far enough. With no text, a cause that has been named is the reason."""


@dataclass
class Attempt:
    snapshot: Snapshot
    replay: Replay
    frames: list[Frame]
    draws: list[Draw]  # the object's, in each of those frames
    roles: Roles
    first_draw: Draw  # at rest, perhaps
    aim: "Aim | None" = None

    def __post_init__(self) -> None:
        self.notes: list[str] = []
        self.named: set[str] = set()  # the kinds so far
        self.lost: set[str] = set()  # uniforms whose intended values are not known
        self.truth: Truth | None = None
        self.has_bulb = self.aim.has_bulb if self.aim else False
        self.turns = False
        self.sign = 1  # -1 if the shader negates the dot product afterwards
        self.is_inside_out = self.is_multiplied = False

    @property
    def draw(self) -> Draw:
        return self.draws[-1]

    @property
    def position(self) -> Attribute:
        return self.draw.attributes[self.roles.position or ""]

    def mend(self, change: Callable[[Draw], Draw]) -> None:
        self.draws, self.first_draw = [change(draw) for draw in self.draws], change(self.first_draw)
        for derived in "cameras", "corners", "_window":
            vars(self).pop(derived, None)

    def mend_fields(self, **fields: Any) -> None:
        self.mend(lambda draw: replace(draw, **fields))

    def cameras_of(self, draws: Sequence[Draw]) -> list[Array] | None:
        """Object space to clip space, in each frame."""
        matrices = [object_to_clip(self.replay, draw, self.roles) for draw in draws]
        return (
            None
            if any(matrix is None for matrix in matrices)
            else [m for m in matrices if m is not None]
        )

    @cached_property
    def cameras(self) -> list[Array]:
        if cameras := self.cameras_of(self.draws):
            return cameras
        raise Unchecked("its vertex shader does more to a position than multiply it by matrices")

    @cached_property
    def corners(self) -> dict[str, Array]:
        """What the vertex shader receives at each corner of the triangles, or of some of many."""
        triangles = self.draw.elements.triangles
        return self.draw.fetch(triangles[:: triangles.size // MOST_CORNERS + 1])

    def at_corners(self, draw: Draw, slots: Sequence[int], forced: Forced = None) -> Array:
        return self.replay.at_vertices(draw, self.corners, slots, forced)

    def at_pixels(self, draw: Draw, slots: Sequence[int], forced: Forced = None) -> Array:
        """A small picture of the part of the canvas that the object covers."""
        box = (0, 0, SAMPLE_SIDE, SAMPLE_SIDE)
        return self.replay.at_pixels(
            replace(draw, viewport=self._window), slots, box, forced=forced
        )

    def picks(self, draws: Sequence[Draw]) -> Array:
        """Which triangle shows at each pixel of each frame, or -1."""
        picks = np.array([self.at_pixels(draw, [PICK])[0, ..., 0] for draw in draws])
        return np.where(present(picks), picks, -1).astype(int)

    def matrices(self, names: Sequence[str]) -> list[str]:
        """Those of the uniforms that are 3×3 or 4×4."""
        return [n for n in names if np.shape(self.draw.uniforms.get(n, ())) in ((3, 3), (4, 4))]

    @property
    def placing_matrices(self) -> list[str]:
        return [
            name for name in self.matrices(self.roles.placers) if len(self.draw.uniforms[name]) == 4
        ]

    def changing(self, names: Sequence[str]) -> list[str]:
        """Those of the uniforms that change from frame to frame."""
        return [
            name for name in names if any(differs(self.draws[0], d, [name]) for d in self.draws)
        ]

    def note_unseen(self, text: str, why: str) -> None:
        """A mistake with no symptom cannot be told from a choice."""
        self.notes.append(f"{text[0].upper()}{text[1:]}. That does not show here, as {why}.")

    def shader_place(self, name: str | None = None, last: bool = False) -> Place | None:
        """The line that last gives that name a value before the cosine, or else the cosine's.

        With `last`, or if there is no cosine, it is the line that puts the colour together.
        """
        dot = self.roles.dot
        notes = [note for note in variant(self.draw).notes if not note.is_input]
        if last or not dot:
            per_vertex = dot.in_vertex_shader if dot else bool(self.roles.colourers)
            own = [n for n in notes if n.in_vertex_shader == per_vertex and n.name != "gl_Position"]
            return self._place(own[-1]) if own else None
        before = (not dot.in_vertex_shader, dot.line)
        assigned = [
            n for n in notes if n.name == name and (not n.in_vertex_shader, n.line) <= before
        ]
        return self._place(assigned[-1] if assigned else dot)

    def line_of(self, name: str) -> Place | None:
        """Where the shaders declare that input, or assign that output."""
        return next(
            (self._place(note) for note in variant(self.draw).notes if note.name == name), None
        )

    def input_slots(self) -> list[int]:
        """Of the position and the normal, as they lie in the buffer."""
        notes = {n.name: n for n in variant(self.draw).notes if n.is_input and n.in_vertex_shader}
        return [notes[name or ""].slots[0] for name in (self.roles.position, self.roles.normal)]

    def has_other_dots(self) -> bool:
        """Whether any call of dot bears on the colour."""
        plain = self.at_corners(self.draw, [COLOUR])
        forced = (
            self.at_corners(self.draw, [COLOUR], (dot, 0.37)) for dot in variant(self.draw).dots
        )
        return any(not np.allclose(colours, plain) for colours in forced)

    def _place(self, where: Note | Dot) -> Place | None:
        return (self.draw.vertex if where.in_vertex_shader else self.draw.fragment).place(
            where.line
        )

    @cached_property
    def _window(self) -> tuple[int, ...]:
        clip = np.concatenate([self.at_corners(draw, [CLIP])[0] for draw in self.draws])
        low, high = np.array([-1.0, -1]), np.array([1.0, 1])
        if len(clip) and np.isfinite(clip).all() and (clip[:, 3] > 0).all():
            ndc = (clip[:, :2] / clip[:, 3:]).clip(-1, 1)
            low, high = ndc.min(axis=0), ndc.max(axis=0)
        size = 2 * SAMPLE_SIDE / np.maximum(high - low, 0.03)
        return tuple(np.rint([*(-(low + 1) / 2 * size), *size]).astype(int).tolist())


def differs(a: Draw, b: Draw, names: Sequence[str]) -> list[str]:
    """Those of the uniforms that have other values."""
    return [
        name
        for name in names
        if name in a.uniforms and name in b.uniforms
        if not np.allclose(a.uniforms[name], b.uniforms[name], 1e-5, 1e-6, equal_nan=True)
    ]


def with_uniform(draw: Draw, name: str, value: Array) -> Draw:
    return replace(draw, uniforms=draw.uniforms | {name: value})


def is_blank(frame: Frame) -> bool:
    return frame.pixels is not None and bool((frame.pixels == frame.pixels[0, 0]).all())
