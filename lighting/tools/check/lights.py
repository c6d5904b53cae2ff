"""Which calls of `dot` are lights: one argument follows a normal, and one leads to a light."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from lighting.tools.capture.replay import Forced, Replay, present, variant
from lighting.tools.capture.snapshot import Draw
from lighting.tools.check.roles import TRIALS, differ, made_up_vertices
from lighting.tools.glsl.notes import COLOUR, Dot, Variant
from lighting.tools.vectors import Array, dots, lengths, transform, unit

VISIBLE = 2 / 255  # a change of colour that rounding cannot explain
COSINES = (-1, -0.5, -0.25, 0, 0.25, 0.5, 1)  # at which the response is taken
MOST_CALLS = 32  # of one `dot`
_FITS = 1e-3  # between unit vectors; a half-vector strays much further from any matrix


@dataclass(frozen=True, eq=False)
class Light:
    """Its vectors are in the space that the shader lights in, with a row for each sample."""

    dot: Dot
    call: int
    side: int  # which argument is the normal
    attribute: str  # that the normal follows
    normal_map: Array  # 3×4, from that attribute to the normal, but for a scale
    way_map: Array | None  # from the position to the way to the light, if a matrix does that
    is_two_sided: bool
    feeds_a_dot: bool
    normals: Array  # NaN where this call does not run
    ways: Array
    products: Array  # what the call gives
    response: Array  # the colour if it gave each of COSINES: cosines × samples × 4
    is_negated: bool = False  # by the shader, after the call. All of the above allows for it

    @property
    def key(self) -> tuple[int, int]:
        """The same in each draw, and after a repair."""
        return self.dot.number, self.call

    @property
    def slots(self) -> tuple[int, int]:
        """Of the normal, and of the way to the light."""
        slots = self.dot.slots_in(self.call)
        return slots[self.side], slots[1 - self.side]

    @property
    def names(self) -> tuple[str, str]:
        """The same two, as the shader writes them."""
        return self.dot.names[self.side], self.dot.names[1 - self.side]

    @property
    def is_bulb(self) -> bool:
        return self.way_map is not None and bool(self.way_map[:, :3].any())

    @property
    def direction(self) -> Array:
        """The way to a directional light."""
        return np.zeros(3) if self.way_map is None else self.way_map[:, 3]

    @cached_property
    def cosines(self) -> Array:
        return dots(unit(np.nan_to_num(self.normals)), unit(self.ways))  # no normal, no light

    @cached_property
    def strongest(self) -> dict[float, Array]:
        """The response at the sample where this light counts most, by cosine."""
        sample = np.ptp(self.response[..., :3].sum(axis=2), axis=0).argmax()
        return dict(zip(COSINES, self.response[:, sample], strict=True))

    def rise(self, cosine: float, since: float = 0) -> float:
        """Of red, green and blue together."""
        return float((self.strongest[cosine] - self.strongest[since])[:3].sum())

    @property
    def is_idle(self) -> bool:
        return all(abs(self.rise(cosine)) <= VISIBLE for cosine in COSINES)

    @property
    def is_gradual(self) -> bool:
        """As diffuse light is. A highlight comes late, and a test of the sign comes all at once."""
        return self.rise(1, 0.25) > VISIBLE / 2 and self.rise(0.5) > self.rise(1) / 3

    def repeats(self, other: Light) -> bool:
        """It takes the same cosine again to make a vector, as a written-out `reflect` does."""
        if not self.feeds_a_dot or other.feeds_a_dot:
            return False
        return np.allclose(abs(self.cosines), abs(other.cosines), atol=_FITS, equal_nan=True)

    @property
    def lacks_ambient(self) -> bool:
        """At most samples, as a highlight may lie on some."""
        return bool(np.median(self.response[COSINES.index(0), :, :3].max(axis=1)) <= VISIBLE)

    @property
    def wraps(self) -> bool:
        """Round to the back, as a sky's light and half-Lambert do."""
        return self.rise(-1) < -VISIBLE and self.strongest[-1][:3].min() > -VISIBLE


def find_lights(
    replay: Replay, draw: Draw, position: str, samples: dict[str, Array], object_reach: float
) -> list[Light]:
    """Each call with a normal for one argument, whatever comes of it."""
    far = made_up_vertices(replay, draw, 0)
    far[position][:, :3] *= object_reach  # these tell a light from a half-vector
    count = len(samples[position])
    vertices = _joined([samples, far])
    listed = variant(draw).dots
    runs = replay.at_vertices(draw, vertices, [dot.count_slot for dot in listed])[..., 0].clip(0)
    calls = [
        (dot, call)
        for dot, counts in zip(listed, runs, strict=True)
        for call in range(min(round(counts.max()), MOST_CALLS + 1))
    ]
    # A spot's `dot` may run only on a small part of the surface, so try around there too.
    busiest = {tuple(np.flatnonzero(counts == counts.max())[:TRIALS]) for counts in runs}
    near = [vertices[position][np.resize(rows, TRIALS)] for rows in sorted(busiest)]
    trials = _trials(replay, draw, position, np.concatenate([far[position], *near]), object_reach)

    slots = [slot for dot, call in calls for slot in dot.slots_in(call)]
    values = replay.at_vertices(draw, _joined([samples, *trials.values()]), slots)
    values = np.where(present(values), values, np.nan)
    found = []
    for number, (dot, call) in enumerate(calls):
        arguments = values[2 * number : 2 * number + 2]
        tried = np.split(arguments[:, count:, :3], len(trials), axis=1)
        for side, attribute in _normal_arguments(dict(zip(trials, tried, strict=True)), position):
            inputs, normals, ways = trials[""], tried[0][side], tried[0][1 - side]
            normal_map = direction_map(inputs[attribute], normals)
            if normal_map is None or (attribute == position and _has_offset(normal_map)):
                continue
            signs = dots(transform(normal_map, inputs[attribute]), normals)
            light = Light(
                dot,
                call,
                side,
                attribute,
                normal_map,
                way_map=direction_map(inputs[position], ways),
                is_two_sided=bool(
                    (signs < 0).any() and np.linalg.cond(normal_map[:, :3]) < 1 / _FITS
                ),
                feeds_a_dot=_feeds_a_dot(variant(draw), dot),
                normals=arguments[side, :count, :3],
                ways=arguments[1 - side, :count, :3],
                products=np.nansum(arguments[0, :count] * arguments[1, :count], axis=1),
                response=_response(replay, draw, samples if count else far, dot, call),
            )
            found.append(_as_used(light))
            break
    # A ball's position can stand for its normal. Beside a real normal, that is a spot's cone.
    return [light for light in found if light.attribute != position] or found


@lru_cache(maxsize=256)
def _feeds_a_dot(shaders: Variant, dot: Dot) -> bool:
    shader = shaders.shader_of(dot)
    others = [one for one in shaders.dots if one.in_vertex_shader == dot.in_vertex_shader]
    return any(shaders.flow.reaches(shader, dot.node, one.node) for one in others if one != dot)


def _response(replay: Replay, draw: Draw, vertices: dict[str, Array], dot: Dot, call: int) -> Array:
    colours = replay.at_vertices(
        draw, vertices, [COLOUR] * len(COSINES), Forced(dot, call, COSINES)
    )
    return np.where(present(colours), np.nan_to_num(colours, posinf=1, neginf=0), 1)


def direction_map(inputs: Array, vectors: Array) -> Array | None:
    """The 3×4 matrix that takes each input to a multiple of its vector, if there is one."""
    known = np.isfinite(vectors).all(axis=1) & (lengths(vectors) > 0)
    points, directions = inputs[known, :3], unit(vectors[known])
    if len(points) < TRIALS / 2:
        return None
    if np.ptp(directions, axis=0).max() < _FITS / 100:
        return np.column_stack([np.zeros((3, 3)), vectors[known][0]])
    centre, scale = points.mean(axis=0), np.ptp(points, axis=0).max()
    rows = np.column_stack([(points - centre) / scale, np.ones(len(points))])
    # Least squares on the part of each result that lies across its direction.
    across = np.eye(3) - directions[:, :, None] * directions[:, None]
    squares = across.reshape(-1, 9).T @ (rows[:, :, None] * rows[:, None]).reshape(-1, 16)
    system = squares.reshape(3, 3, 4, 4).transpose(0, 2, 1, 3).reshape(12, 12)
    matrix = np.linalg.eigh(system)[1][:, 0].reshape(3, 4)
    matrix[:, :3] /= scale
    matrix[:, 3] -= matrix[:, :3] @ centre
    fitted = transform(matrix, points)
    cosines = dots(unit(fitted), directions)
    if (1 - cosines**2).max() > _FITS**2:
        return None
    sign = 1 if cosines.sum() > 0 else -1
    return np.asarray(matrix * sign * lengths(vectors[known]).sum() / lengths(fitted).sum())


def _trials(
    replay: Replay, draw: Draw, position: str, object_points: Array, object_reach: float
) -> dict[str, dict[str, Array]]:
    """Made-up vertices near those points: under "", and under each attribute with that changed."""
    base, other = (made_up_vertices(replay, draw, seed, len(object_points)) for seed in (1, 2))
    for vertices in base, other:
        vertices[position][:, :3] *= object_reach / 200
        vertices[position][:, :3] += object_points[:, :3]
    changed = {name: base | {name: other[name]} for name in base if name != "lighting_index"}
    return {"": base, **changed}


def _joined(parts: list[dict[str, Array]]) -> dict[str, Array]:
    """The last has every attribute. The samples lack those that the real program has dropped."""
    joined = {}
    for name, table in parts[-1].items():
        tables = [
            part.get(name, np.zeros((len(part["lighting_index"]), table.shape[1])))
            for part in parts
        ]
        joined[name] = np.concatenate(tables)
    return joined


def _normal_arguments(tried: dict[str, Array], position: str) -> Iterator[tuple[int, str]]:
    """An argument, and an attribute that moves it and not the other."""
    movers = [
        {name for name in tried if differ(tried[""][side], tried[name][side])} for side in (0, 1)
    ]
    for side in 0, 1:
        for name in sorted(movers[side] - movers[1 - side] - {position}):
            yield side, name
    for side in 0, 1:
        if movers[side] == movers[0] | movers[1] == {position}:
            yield side, position


def _has_offset(matrix: Array) -> bool:
    return bool(lengths(matrix[:, 3]) > _FITS * abs(matrix[:, :3]).max())


def _as_used(light: Light) -> Light:
    """`-dot(n, l)` is `dot(n, -l)`."""
    if not light.rise(-1) > VISIBLE >= light.rise(1):
        return light
    return replace(
        light,
        way_map=None if light.way_map is None else -light.way_map,
        ways=-light.ways,
        products=-light.products,
        response=light.response[::-1],
        is_negated=True,
    )
