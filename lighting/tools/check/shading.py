"""The measures of a light: its two vectors, their cosine, and what the colour makes of it."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lighting.tools.capture.replay import variant
from lighting.tools.check.edits import Paths
from lighting.tools.check.fault import Fault
from lighting.tools.check.lights import COSINES, VISIBLE, Light
from lighting.tools.check.motion import by_program, is_steady, object_light
from lighting.tools.check.placement import best_fit
from lighting.tools.check.pose import SAME_WAY, alike
from lighting.tools.check.surface import is_inside_out, is_seen_from_behind
from lighting.tools.check.view import View
from lighting.tools.glsl.notes import TEXEL
from lighting.tools.vectors import Array, dots, lengths, unit

_SHADE_ERROR = 0.05  # in cosine: 13 of 255 steps at full strength, and more than SAME_WAY can cause
_SHARE_TO_SHOW = 0.02  # of an object's samples
_NEARLY_UNLIT = 0.15  # of the light that the reversed direction would give
_FROM_BELOW = -0.5  # the y of a way in eye space: 30° under the horizon
ARTICLES_DIRECTION = "lightDirection"


def each_light(views: list[View]) -> Iterator[tuple[View, Light]]:
    return ((view, light) for view in views for light in view.lights)


def something_is_lit(views: list[View]) -> Iterator[Fault]:
    if not any(view.lights for view in views):
        yield Fault(max(views, key=lambda view: (bool(view.normal_dots), len(view.samples))))


def normal_follows_the_object(views: list[View]) -> Iterator[Fault]:
    for view, light in each_light(views):
        fit = best_fit(view, light)
        if fit.normal_error > SAME_WAY:
            yield _cosine_fault(view, light, dots(fit.true_normals, unit(light.ways)))


def way_leads_to_one_place(views: list[View]) -> Iterator[Fault]:
    for view, light in each_light(views):
        fit = best_fit(view, light)
        if fit.way_error > SAME_WAY:
            yield _cosine_fault(view, light, dots(unit(light.normals), fit.true_ways))


def light_stays_behind(views: list[View]) -> Iterator[Fault]:
    """A direction that goes through the model matrix turns with the object."""
    for group in by_program([view for view in views if view.pose.has_model]):
        first = group[0]
        for light in first.lights:
            pairs = [(view, one) for view, one in each_light(group) if one.key == light.key]
            if any(one.is_bulb for _, one in pairs):
                continue
            swings = not is_steady([unit(one.direction) for _, one in pairs])
            rides = swings and is_steady([object_light(*pair) for pair in pairs])
            if rides and first.matrices(first.makers(light)[1]):
                yield Fault(first, light)


def bulb_lights_the_side_towards_it(views: list[View]) -> Iterator[Fault]:
    for view, light in each_light(views):
        if light.is_bulb and normal_sign(view, light) * best_fit(view, light).way_sign < 0:
            yield _cosine_fault(view, light, -light.cosines)


def normal_sign(view: View, light: Light) -> int:
    """-1 if the normal that meets the light points into the object."""
    if light.is_two_sided:
        return 1
    return best_fit(view, light).normal_sign * (-1 if is_inside_out(view, light.attribute) else 1)


def cosine_is_taken(views: list[View]) -> Iterator[Fault]:
    for view, light in each_light(views):
        shown = abs(light.products.clip(0) - light.cosines.clip(0))
        if _shows(shown) and not _is_divided_later(view, light):
            yield Fault(view, light, true_cosines=light.cosines)


def interpolation_keeps_the_cosine(views: list[View]) -> Iterator[Fault]:
    for view, light in each_light(views):
        if light.dot.in_vertex_shader or _shows(abs(light.products - light.cosines)):
            continue
        normals, ways = view.interpolated(light)
        cosines = dots(unit(normals), unit(ways)) * (-1 if light.is_negated else 1)
        lost = cosines.clip(0) * (1 - lengths(normals) * lengths(ways))
        if _shows(lost) and not Paths(view.draw, light).is_divided:
            yield Fault(view, light)


def _is_divided_later(view: View, light: Light) -> bool:
    """Whether some number in the shaders is the cosine all the same."""
    notes = [
        note for note in variant(view.draw).notes if note.type == "float" and not note.is_input
    ]
    values = view.replay.at_vertices(view.draw, view.vertices, [note.slots[0] for note in notes])
    lit = light.cosines > _SHADE_ERROR
    return bool((abs(values[:, lit, 0] - light.cosines[lit]) < 1e-3).all(axis=1).any())


def colour_rises_with_the_cosine(views: list[View]) -> Iterator[Fault]:
    for view, light in each_light(views):
        turned_away = _shows(-light.cosines)
        side, away = (light.strongest[cosine][:3].clip(0, 1) for cosine in (0, -0.25))
        if light.rise(1) < -VISIBLE:
            yield Fault(view, light, "falls")
        elif light.rise(-1) > max(light.rise(1) / 2, VISIBLE):
            yield Fault(view, light, "mirrored", turned_away)
        elif light.lacks_ambient and any(Paths(view.draw, light).products_of_two_terms()):
            yield Fault(view, light, "multiplied")
        elif not (light.is_bulb or light.wraps) and (side - away).max() > VISIBLE:
            yield Fault(view, light, "negative", turned_away)  # the second article's bulb may be


def rise_shows(views: list[View]) -> Iterator[Fault]:
    def is_saturated(view: View, light: Light) -> bool:
        low, high = (light.response[COSINES.index(cosine), :, :3] for cosine in (0.25, 1))
        is_hidden = (high.clip(0, 1) - low.clip(0, 1)).max() <= VISIBLE
        return is_hidden and light.is_gradual and not view.draw.is_offscreen

    lit = [view for view in views if view.lights]
    if lit and all(is_saturated(*pair) for pair in each_light(lit)):
        dark = [view.repaired(view.draw.with_uniforms({TEXEL: np.full(4, 0.2)})) for view in lit]
        if all(is_saturated(*pair) for pair in each_light(dark)):
            yield Fault(lit[-1], lit[-1].lights[0])


def light_reaches_what_shows(views: list[View]) -> Iterator[Fault]:
    """Many store the way to a light, and many the way that it travels. Only darkness can tell."""
    pairs = [pair for pair in each_light(views) if not pair[1].wraps] or list(each_light(views))
    lit: dict[object, float] = defaultdict(float)
    reversed_lit: dict[object, float] = defaultdict(float)
    for _, light in pairs:
        cosines = np.nan_to_num(light.cosines)
        lit[light.key] += cosines.clip(0).mean() * light.rise(1)
        reversed_lit[light.key] += (-cosines).clip(0).mean() * light.rise(1)
    for view, light in {light.key: (view, light) for view, light in pairs}.values():
        is_dark = sum(lit.values()) < _NEARLY_UNLIT * reversed_lit[light.key]
        same = [pair for pair in pairs if pair[1].key == light.key]
        if is_dark and all(is_seen_from_behind(one, light.attribute) for one, _ in same):
            yield Fault(view, light, "behind", true_cosines=-light.cosines)
        elif light.is_bulb:
            if is_dark and view.draw.unset & set(view.makers(light)[1]):
                yield Fault(view, light, "unset")
        elif is_articles(view, light) and all(_eye_way(*one)[1] < _FROM_BELOW for one in same):
            yield Fault(view, light, "below", true_cosines=-light.cosines)
        elif is_dark and not (is_articles(view, light) and _is_from_above(view, light)):
            yield Fault(view, light, "dark", true_cosines=-light.cosines)


def _is_from_above(view: View, light: Light) -> bool:
    """As the article has it: light that travels down, and is negated once."""
    travel = unit(view.draw.uniforms[ARTICLES_DIRECTION][:3])
    return bool(
        travel[1] < _FROM_BELOW and alike(light.direction * normal_sign(view, light), -travel)
    )


def is_articles(view: View, light: Light) -> bool:
    return ARTICLES_DIRECTION in view.draw.uniforms and ARTICLES_DIRECTION in view.makers(light)[1]


def _eye_way(view: View, light: Light) -> Array:
    """Where a directional light seems to be."""
    placement = best_fit(view, light).placement
    object_way = np.linalg.pinv(placement) @ light.direction * normal_sign(view, light)
    return next((unit(eye @ object_way) for eye in view.pose.shapes([placement])), np.zeros(3))


def alpha_is_left_alone(views: list[View]) -> Iterator[Fault]:
    for view, light in each_light(views):
        dark, bright = (min(light.strongest[cosine][3], 1) for cosine in (0, 1))
        if bright - dark > VISIBLE:
            yield Fault(
                view, light, shows=view.draw.blends or view.inspector.snapshot.shows_through
            )


def _cosine_fault(view: View, light: Light, true_cosines: Array) -> Fault:
    floor = -1 if light.rise(-1) < -VISIBLE else 0
    errors = abs(light.cosines.clip(floor) - true_cosines.clip(floor))
    return Fault(view, light, shows=_shows(errors), true_cosines=true_cosines)


def _shows(errors: Array) -> bool:
    return bool((errors > _SHADE_ERROR).sum() > _SHARE_TO_SHOW * np.isfinite(errors).sum())
