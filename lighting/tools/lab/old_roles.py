"""Which input is the position, and which two values are the normal and the way to the light.

Found by behaviour, never by name: change one input, and see what moves.
"""

from dataclasses import dataclass, replace

import numpy as np

from lighting.tools.capture.replay import Forced, Replay, present, variant
from lighting.tools.capture.snapshot import Draw
from lighting.tools.glsl.notes import CLIP, COLOUR, Dot
from lighting.tools.vectors import Array, lengths

TRIALS = 16  # made-up vertices


@dataclass(frozen=True)
class Roles:
    position: str | None  # the attribute that moves gl_Position
    placers: tuple[str, ...]  # the uniforms that do
    dot: Dot | None = None  # the call that takes the cosine
    normal_first: bool = True
    normal: str | None = None  # the attribute that one of its arguments follows
    normal_makers: tuple[str, ...] = ()  # the uniforms behind that argument
    light_makers: tuple[str, ...] = ()  # and behind the other
    colourers: tuple[str, ...] = ()  # the attributes that the colour depends on

    @property
    def slots(self) -> tuple[int, ...]:
        """Of the normal, and of the way to the light."""
        return self.dot.slots[:: 1 if self.normal_first else -1] if self.dot else ()

    @property
    def names(self) -> tuple[str, ...]:
        """The same two, as the shader writes them."""
        return self.dot.names[:: 1 if self.normal_first else -1] if self.dot else ()

    def normal_matrices(self, draw: Draw) -> list[str]:
        own = set(self.normal_makers) - set(self.placers)
        return [name for name, value in draw.uniforms.items() if name in own and value.ndim == 2]


def made_up_vertices(replay: Replay, draw: Draw, seed: int = 0) -> dict[str, Array]:
    random = np.random.default_rng(seed)
    return {
        name: np.column_stack([random.uniform(-1, 1, (TRIALS, 3)), np.ones(TRIALS)])
        for name in sorted(replay.attributes(draw))
    } or {"": np.zeros((TRIALS, 4))}


def find_roles(replay: Replay, draw: Draw) -> Roles:
    random = np.random.default_rng(1)
    # A uniform left at zero would hide what the others do.
    floats = {n: one.shape for n, one in replay.uniforms(draw).items() if one.suffix == "f"}
    filled = {
        name: random.uniform(0.3, 1, shape)
        for name, shape in floats.items()
        if not np.nan_to_num(draw.uniforms.get(name, 0)).any() and shape != (1,)
    }
    draw = replace(draw, uniforms=draw.uniforms | filled)
    dots = variant(draw).dots
    slots = [CLIP, COLOUR, *(slot for dot in dots for slot in dot.slots)]
    vertices, others = (made_up_vertices(replay, draw, seed) for seed in (0, 1))
    base = replay.at_vertices(draw, vertices, slots)

    causes: dict[int, list[str]] = {slot: [] for slot in slots}
    for name in [*vertices, *list(floats)[:48]]:
        if name in vertices:
            values = replay.at_vertices(draw, vertices | {name: others[name]}, slots)
        else:
            nudged = draw.uniforms.get(name, 0) + random.uniform(0.1, 0.4, floats[name])
            trial = replace(draw, uniforms=draw.uniforms | {name: nudged})
            values = replay.at_vertices(trial, vertices, slots)
        moved = (
            ~np.isclose(values, base, 1e-4, 1e-5, equal_nan=True) & present(values) & present(base)
        )
        for slot in np.compress(moved.any(axis=(1, 2)), slots):
            causes[slot].append(name)

    def attributes(slot: int) -> list[str]:
        return [name for name in causes[slot] if name in vertices]

    def uniforms(slot: int) -> tuple[str, ...]:
        return tuple(name for name in causes[slot] if name in floats)

    movers = sorted(attributes(CLIP), key=lambda name: looks_like_normals(draw, name))
    position = movers[0] if movers else None
    plain = Roles(position, uniforms(CLIP), colourers=tuple(attributes(COLOUR)))
    found = []
    for dot in dots:
        for ours, other in dot.slots, dot.slots[::-1]:
            own = [name for name in attributes(ours) if name not in (position, *attributes(other))]
            # A ball may take its position for its normal. A light's vector follows a vector.
            is_ball = attributes(ours) == [position] and set(attributes(other)) <= {position}
            is_ball &= all(
                len(floats[name]) == 2 or floats[name] == (1,) for name in uniforms(ours)
            )
            is_vector = present(base[slots.index(ours), :, 2]).any()
            if (own or is_ball) and is_vector:
                normal = max(own, key=lambda name: looks_like_normals(draw, name), default=position)
                roles = replace(
                    plain,
                    dot=dot,
                    normal_first=ours == dot.slots[0],
                    normal=normal,
                    normal_makers=uniforms(ours),
                    light_makers=uniforms(other),
                )
                found.append((_effect(replay, draw, vertices, dot), roles))
                break
    # Specular light comes later, and does little until its cosine is near 1.
    enough = max((effect for effect, _ in found), default=0) / 4
    telling = [roles for effect, roles in found if effect >= enough]
    return max(telling, key=lambda roles: looks_like_normals(draw, roles.normal), default=plain)


def _effect(replay: Replay, draw: Draw, vertices: dict[str, Array], dot: Dot) -> float:
    colours = [
        replay.at_vertices(draw, vertices, [COLOUR], Forced(dot, 0, [c]))[..., :3]
        for c in (-0.3, 0, 0.3)
    ]
    return float(np.nan_to_num(abs(np.diff(colours, axis=0))).clip(max=1).mean())


def looks_like_normals(draw: Draw, name: str | None) -> bool:
    """Of length 1, and not all of one sign as colours are."""
    if name not in draw.attributes:
        return False
    rows = draw.attributes[name].fetch(draw.elements.indices[:: draw.elements.count // 300 + 1])
    with np.errstate(all="ignore"):
        is_unit = np.allclose(lengths(rows[:, :3]), 1, atol=0.02)
    return bool(is_unit and (rows[:, :3] < 0).any())


def object_to_clip(replay: Replay, draw: Draw, roles: Roles) -> Array | None:
    """The one matrix that does what the vertex shader does to a position, if one does."""
    if not roles.position:
        return None
    vertices = made_up_vertices(replay, draw)
    points, clip = vertices[roles.position], replay.at_vertices(draw, vertices, [CLIP])[0]
    if not np.isfinite(clip).all():
        return None
    matrix: Array = np.linalg.lstsq(points, clip, rcond=None)[0].T
    return matrix if abs(points @ matrix.T - clip).max() <= 1e-4 * abs(clip).max() else None
