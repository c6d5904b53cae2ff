"""The lit object of a snapshot, frame by frame. Each proof mends it, so the next can see further."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lighting.capture.replay import Forced, Replay, ReplayError, present, variant
from lighting.capture.roles import Roles, find_roles, object_to_clip
from lighting.capture.snapshot import (
    GREATER,
    LESS,
    TRIANGLES,
    Attribute,
    Draw,
    Elements,
    Frame,
    Place,
    Snapshot,
)
from lighting.capture.vectors import Array
from lighting.glsl.notes import CLIP, COLOUR, PICK, Dot, Note

if TYPE_CHECKING:
    from lighting.judge.aim import Aim
    from lighting.judge.truth import Truth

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
        self.is_mended = self.is_inside_out = self.is_multiplied = False

    @property
    def draw(self) -> Draw:
        return self.draws[-1]

    @property
    def position(self) -> Attribute:
        return self.draw.attributes[self.roles.position or ""]

    def mend(self, change: Callable[[Draw], Draw]) -> None:
        self.draws, self.first_draw = [change(draw) for draw in self.draws], change(self.first_draw)
        self.is_mended = True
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

    def with_right_depth(self, draw: Draw) -> Draw:
        """Nearer hides farther, whichever way its projection counts depth."""
        _, _, z, w = self.cameras[-1]
        is_flat = np.allclose(w[:3], 0)
        nearer_is_more = (
            draw.depth_cleared_to == 0
            if is_flat
            else z[3] - z[:3] @ w[:3] / (w[:3] @ w[:3]) * w[3] > 0
        )
        function, cleared = (GREATER, 0) if nearer_is_more else (LESS, 1)
        tested = replace(draw, depth_test=True, depth_writes=True, has_depth_buffer=True)
        return replace(tested, depth_function=function, depth_cleared_to=cleared)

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


def find_attempt(snapshot: Snapshot, replay: Replay, aim: "Aim | None") -> Attempt:
    """Of several objects, the one that is lit, turns, and has the most triangles."""
    objects = [_objects(frame.draws) for frame in snapshot.frames]
    count = len(next(found for found in objects[::-1] if found))
    kept = [number for number, found in enumerate(objects) if len(found) == count]
    candidates, failure = [], None
    for index in range(min(count, 12)):
        draws = [objects[number][index] for number in kept]
        try:
            roles = find_roles(replay, draws[-1])
        except ReplayError as error:
            failure = error
            continue
        moves = any(differs(draws[0], draw, roles.placers) for draw in draws)
        is_lit = bool(roles.dot) and is_reached(replay, draws[-1], roles)
        camera = object_to_clip(replay, draws[-1], roles)
        bulk = (
            0
            if camera is None
            else abs(np.linalg.det(camera[[0, 1, 3], :3])) / max(abs(camera[3, 3]), 1e-6) ** 3
        )
        candidates.append(((is_lit, moves, bulk), roles, draws))
    if failure and not any(rank[0] for rank, *_ in candidates):
        raise Unchecked(str(failure))
    _, roles, draws = max(candidates, key=lambda candidate: candidate[0])
    # A first frame may be drawn before all is set, and nobody sees it.
    start = len(kept) > 3
    frames = [snapshot.frames[number] for number in kept]
    attempt = Attempt(snapshot, replay, frames[start:], draws[start:], roles, draws[0], aim)
    if sum(rank[0] for rank, *_ in candidates) > 1:
        attempt.notes.append("It lights several objects. The largest one that turns was checked.")
    return attempt


def is_reached(replay: Replay, draw: Draw, roles: Roles) -> bool:
    """A lamp's marker may share the program, and skip the lighting."""
    vertices = draw.fetch(draw.elements.triangles[:40])
    return bool(present(replay.at_vertices(draw, vertices, roles.slots)).any())


def differs(a: Draw, b: Draw, names: Sequence[str]) -> list[str]:
    """Those of the uniforms that have other values."""
    return [
        name
        for name in names
        if name in a.uniforms and name in b.uniforms
        if not np.allclose(a.uniforms[name], b.uniforms[name], 1e-5, 1e-6, equal_nan=True)
    ]


def _objects(draws: list[Draw]) -> list[Draw]:
    """Draws in a row with the same shaders and matrices, such as one for each face, become one."""
    groups: list[list[Draw]] = []
    for draw in draws:
        last = groups[-1][-1] if groups else None
        matrices = [name for name, value in draw.uniforms.items() if value.ndim == 2]
        is_same = (
            last
            and last.vertex.text == draw.vertex.text
            and last.fragment.text == draw.fragment.text
        )
        is_new_part = last and (last.elements.first != draw.elements.first or not np.array_equal(
            *(next(iter(one.fetch(one.elements.indices[:6]).values())) for one in (last, draw))
        ))  # fmt: skip
        if last and is_same and is_new_part and not differs(last, draw, matrices):
            groups[-1].append(draw)
        elif len(draw.elements.triangles) or draw.elements.mode >= TRIANGLES or len(draws) == 1:
            groups.append([draw])
    return [_joined(group) if len(group) > 1 else group[0] for group in groups]


def _joined(parts: list[Draw]) -> Draw:
    first, fetched = parts[0], [part.fetch(part.elements.triangles) for part in parts]
    attributes = {
        name: attribute
        if attribute.data is None and len({part.attributes[name].constant for part in parts}) == 1
        else Attribute.of(np.concatenate([one[name] for one in fetched]), attribute.place)
        for name, attribute in first.attributes.items()
    }
    count = sum(part.elements.triangles.size for part in parts)
    return replace(first, attributes=attributes, elements=Elements(TRIANGLES, count))
