"""Which inputs place a vertex, and in what order. Found by changing one, and seeing what moves."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from lighting.tools.capture.replay import Replay, present, variant
from lighting.tools.capture.snapshot import Draw
from lighting.tools.glsl.notes import CLIP
from lighting.tools.vectors import Array

TRIALS = 16  # made-up vertices: enough to fit a 3×4 matrix, and to notice that none fits
_FLOAT_NOISE = 1e-4  # relative; what a few products of 32-bit floats lose


class Link(NamedTuple):
    """One matrix of the chain that takes a position to gl_Position."""

    name: str
    is_transposed: bool  # as in `position * matrix`

    def matrix(self, draw: Draw) -> Array:
        value = draw.uniforms[self.name].astype(float)
        return value.T if self.is_transposed else value


class Roles(NamedTuple):
    position: str | None  # the attribute that moves gl_Position
    placing: tuple[str, ...]  # the uniforms that do
    chain: tuple[Link, ...]  # the last to act comes first, as it is written


def find_roles(replay: Replay, draw: Draw) -> Roles:
    random = np.random.default_rng(0)
    vertex_words = variant(draw).shaders[0].used
    floats = {
        name: value
        for name, value in draw.uniforms.items()
        if value.dtype.kind == "f" and base_name(name) in vertex_words
    }
    # A matrix that is zero would hide what the others do, and the identity would hide their order.
    generic = {
        name: random.uniform(-1, 1, one.shape) for name, one in floats.items() if one.ndim == 2
    }
    draw = draw.with_uniforms(generic)
    vertices, others = made_up_vertices(replay, draw, 0), made_up_vertices(replay, draw, 1)

    def clip(uniforms: Mapping[str, Array], attribute: str = "") -> Array:
        changed = {name: others[name] if name == attribute else vertices[name] for name in vertices}
        return np.asarray(replay.at_vertices(draw.with_uniforms(uniforms), changed, [CLIP])[0])

    base = clip({})
    movers = [name for name in draw.attributes if differ(base, clip({}, name))]
    placing = [name for name in floats if differ(base, clip({name: nudged(draw.uniforms[name])}))]
    matrices = [name for name in placing if floats[name].shape == (4, 4)]
    return Roles(movers[0] if movers else None, tuple(placing), _chain(clip, matrices))


def _chain(clip: Callable[[Mapping[str, Array]], Array], names: list[str]) -> tuple[Link, ...]:
    """A matrix acts last if what is put in its place comes out in front of all the rest."""
    trial = np.eye(4)
    trial[:3] = np.random.default_rng(1).uniform(-1, 1, (3, 4))
    chain: list[Link] = []

    def acts_last(link: Link) -> bool:
        outer = {one.name: np.eye(4) for one in chain}
        without = clip(outer | {link.name: np.eye(4)})
        given = trial.T if link.is_transposed else trial
        return not differ(clip(outer | {link.name: given}), without @ trial.T)

    links = [Link(name, is_transposed) for is_transposed in (False, True) for name in names]
    while last := next(filter(acts_last, links), None):
        chain.append(last)
        links = [link for link in links if link.name != last.name]
    return tuple(chain)


def object_to_clip(replay: Replay, draw: Draw, position: str) -> Array | None:
    """The one matrix that does what the vertex shader does to a position, if one does."""
    vertices = made_up_vertices(replay, draw, 0)
    points, clip = vertices[position], replay.at_vertices(draw, vertices, [CLIP])[0]
    if not np.isfinite(clip).all():
        return np.full((4, 4), np.nan)
    matrix: Array = np.linalg.lstsq(points, clip, rcond=None)[0].T
    return None if differ(points @ matrix.T, clip) else matrix


def made_up_vertices(
    replay: Replay, draw: Draw, seed: int, count: int = TRIALS
) -> dict[str, Array]:
    random = np.random.default_rng(seed)
    vertices = {"lighting_index": np.zeros((count, 1))}
    for name in sorted(replay.attributes(draw)):
        vertices[name] = np.column_stack([random.uniform(-1, 1, (count, 3)), np.ones(count)])
    return vertices


def nudged(value: Array) -> Array:
    step = np.random.default_rng(2).uniform(0.1, 0.4, value.shape)
    return np.asarray(np.nan_to_num(value) * (1 + step) + step)


def differ(values: Array, others: Array) -> bool:
    """Whether two replays disagree, where both have a number."""
    both = present(values) & present(others) & np.isfinite(values + others)
    gap, size = abs(values - others)[both], abs(values)[both]
    return bool(gap.max(initial=0) > _FLOAT_NOISE * size.max(initial=0))


def base_name(uniform: str) -> str:
    """The `lights` of `lights[0].colour`."""
    return uniform.partition("[")[0].partition(".")[0]
