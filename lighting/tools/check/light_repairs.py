"""The mistakes in a light's sign and length, and in what the colour makes of its cosine."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from lighting.tools.capture.replay import variant
from lighting.tools.capture.snapshot import Attribute, Draw
from lighting.tools.check import edits, places, shading, surface
from lighting.tools.check.edits import Paths
from lighting.tools.check.fault import Fault
from lighting.tools.check.mesh import GOOD_FIT
from lighting.tools.check.repair import Repair, by_rewrites, on_its_mesh
from lighting.tools.check.running import never_fed, never_set
from lighting.tools.check.surface_repairs import with_face_normals
from lighting.tools.check.verdict import cause_of
from lighting.tools.check.view import View
from lighting.tools.glsl.flow import name_of
from lighting.tools.glsl.notes import Dot
from lighting.tools.glsl.tree import child, descendants
from lighting.tools.messages import mistakes
from lighting.tools.vectors import lengths

_BOTH_NORMALISED = "dot(normalize({0}), normalize({1}))"


def unlit(fault: Fault) -> Iterator[Repair]:
    view, draw = fault.view, fault.view.draw
    yield from _missing_values(view)
    dots, colouring = variant(draw).dots, variant(draw).flow.colouring
    unused = [dot for dot in dots if not _reaches_the_colour(draw, dot)]
    lights = {light.dot for light in view.normal_dots if light.way_map is not None}
    for dot in unused:
        if dot in lights or (unused == dots and not view.has_unread_light):
            place = places.sum_line(draw, dot.in_vertex_shader)
            yield Repair(cause_of(mistakes.DOT_UNUSED, place, one=dot.names[0], other=dot.names[1]))
    if not (view.has_unread_light or any(variant(one).dots for one in view.frame.draws)):
        is_per_vertex = any(step.shader.is_vertex for step in colouring)
        yield Repair(cause_of(mistakes.NO_DIFFUSE, places.sum_line(draw, is_per_vertex)))


def _reaches_the_colour(draw: Draw, dot: Dot) -> bool:
    """By a sum, or perhaps by a condition, as in toon shading."""
    after = variant(draw).flow.out_of(variant(draw).shader_of(dot), dot.node)
    conditions = {
        name_of(one, node)
        for one in variant(draw).shaders
        for choice in descendants(one.root, "if_statement")
        for node in descendants(child(choice, "condition"), "identifier")
    }
    colouring = variant(draw).flow.colouring
    return not after or any(step in colouring or step.target in conditions for step in after)


def _missing_values(view: View) -> Iterator[Repair]:
    draw = view.draw
    for name, attribute in draw.attributes.items():
        if attribute.is_unfed:
            yield Repair(never_fed(view, name), partial(_with_grey, name), is_guess=True)
    aimless = [one for one in view.normal_dots if one.way_map is None]
    ways = {name for one in aimless for step in Paths(draw, one).way for name in step.reads}
    missing = [
        name
        for name, value in draw.uniforms.items()
        if value.dtype.kind == "f"
        if name in draw.unset or not np.isfinite(value).all() or (name in ways and not value.any())
    ]
    for names in [[name] for name in missing[:12]] + ([missing] if len(missing) > 1 else []):
        yield Repair(never_set(view, names[0]), partial(_with_stand_ins, names), is_guess=True)


def _with_grey(attribute: str, view: View) -> Draw:
    return view.draw.with_attributes({attribute: Attribute(constant=(0.6, 0.6, 0.6, 1))})


def _with_stand_ins(uniforms: list[str], view: View) -> Draw:
    shapes = {name: view.draw.uniforms[name].shape for name in uniforms}
    return view.draw.with_uniforms({name: surface.stand_in(shapes[name]) for name in shapes})


def reversed_light(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    if fault.subject == "unset":
        yield Repair(never_set(view, min(view.draw.unset & set(view.makers(light)[1]))))
    paths = Paths(view.draw, light)
    if shading.normal_sign(view, light) < 0 or fault.subject == "behind":
        yield from by_rewrites(fault, edits.without_minus(paths.normal), mistakes.NORMAL_NEGATED)
        name = light.attribute
        cause = cause_of(mistakes.NORMALS_INWARD, places.upload(view.draw, name), name=name)
        yield Repair(cause, partial(_negated, name))
    if light.is_negated:
        sums = edits.with_operands(paths.after, "-", "{0} + {1}")
        yield from by_rewrites(
            fault, [*edits.without_minus(paths.after), *sums], mistakes.COSINE_NEGATED
        )

    minuses = list(edits.without_minus(paths.way))
    negations = edits.wrapped(paths.last_steps(paths.way), "-({})")
    if light.is_bulb:
        swaps = edits.with_operands(paths.way, "-", "{1} - {0}")
        differences = edits.with_operands(paths.way, "+", "{0} - {1}")
        yield from by_rewrites(
            fault, [*minuses, *swaps, *differences, *negations], mistakes.FROM_THE_BULB
        )
        yield Repair(cause_of(mistakes.WAY_UNEXPLAINED, paths.place, way=light.names[1]))
        return

    name = shading.ARTICLES_DIRECTION
    if minuses and shading.is_articles(view, light) and view.draw.uniforms[name][1] > 0:
        cause = cause_of(mistakes.SENT_UPWARD, places.upload(view.draw, name), name=name)
        yield Repair(cause, lambda one: one.draw.with_uniforms({name: -one.draw.uniforms[name]}))
    mistake = mistakes.FROM_BELOW if fault.subject == "below" else mistakes.FROM_BEHIND
    yield from by_rewrites(fault, [*minuses, *negations], mistake)


def _negated(name: str, view: View) -> Draw:
    if not (len(view.samples) and surface.is_seen_from_behind(view, name)):
        return view.draw
    attribute = view.draw.attributes[name]
    table = -attribute.fetch(np.arange(len(attribute.table)))[:, :3]
    return view.draw.with_attributes({name: Attribute.of(table, attribute.place)})


def not_unit(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    paths, name, corners = Paths(view.draw, light), light.attribute, view.samples.corners
    if paths.is_divided:
        return  # perhaps by the lengths, with no number kept that we could read
    is_position = name != view.position and np.array_equal(corners[name], corners[view.position])
    if is_position and view.mesh and view.mesh.fit() < GOOD_FIT:
        cause = cause_of(mistakes.POSITIONS_FOR_NORMALS, places.upload(view.draw, name), name=name)
        yield Repair(cause, on_its_mesh(view, partial(with_face_normals, name)))

    all_lengths = lengths(np.array([light.normals, light.ways]))
    side, sample = np.unravel_index(np.nanargmax(abs(all_lengths - 1)), all_lengths.shape)
    facts = {"vector": light.names[side], "length": f"{all_lengths[side, sample]:.3g}"}
    steps = paths.last_steps(paths.way if side else paths.normal)
    yield from by_rewrites(fault, edits.wrapped(steps, "normalize({})"), mistakes.NOT_UNIT, **facts)
    both = edits.with_arguments([paths.dot], "dot", _BOTH_NORMALISED)
    yield from by_rewrites(fault, both, mistakes.NOT_UNIT, **facts)
    normal, way = light.names
    yield Repair(cause_of(mistakes.NOT_A_COSINE, paths.place, normal=normal, way=way))


def shortened(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    shortest = lengths(view.interpolated(light)).min(axis=1)
    facts = {"vector": light.names[shortest.argmin()], "length": f"{shortest.min():.2g}"}
    both = edits.with_arguments([Paths(view.draw, light).dot], "dot", _BOTH_NORMALISED)
    yield from by_rewrites(fault, both, mistakes.SHORTENED, **facts)


def response(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    paths = Paths(view.draw, light)
    clamped = edits.wrapped([paths.dot], "max({}, 0.0)")
    if fault.subject == "negative":
        yield from by_rewrites(fault, clamped, mistakes.STAYS_NEGATIVE)
    elif fault.subject == "multiplied":
        yield from by_rewrites(fault, paths.products_of_two_terms(), mistakes.MULTIPLIED)
    elif fault.subject == "mirrored":
        for_abs = edits.with_arguments(paths.after, "abs", "max({0}, 0.0)")
        yield from by_rewrites(fault, [*for_abs, *clamped], mistakes.LOSES_SIGN)
    else:
        candidates = [
            *edits.with_operands(paths.after, "-", "{0} + {1}"),
            *edits.with_operands(paths.after, "-", "{1}"),
            *edits.with_arguments(paths.after, "cos", "{0}"),
            *edits.without_minus(paths.after),
        ]
        yield from by_rewrites(fault, candidates, mistakes.FALLS)
    normal, way = light.names
    place = places.sum_line(view.draw, light.dot.in_vertex_shader)
    yield Repair(cause_of(mistakes.RESPONSE_UNEXPLAINED, place, normal=normal, way=way))


def saturated(fault: Fault) -> Iterator[Repair]:
    assert fault.light
    place = places.sum_line(fault.view.draw, fault.light.dot.in_vertex_shader)
    level = f"{fault.light.strongest[0.25][:3].max():.3g}"
    yield Repair(cause_of(mistakes.SATURATED, place, level=level))


def alpha(fault: Fault) -> Iterator[Repair]:
    assert fault.light
    draw, level = fault.view.draw, f"{max(fault.light.strongest[0][3], 0):.2g}"
    steps = [step for step in Paths(draw, fault.light).after if step.type == "vec4"]
    opaque = edits.wrapped(steps, "vec4(({}).rgb, 1.0)")
    yield from by_rewrites(fault, opaque, mistakes.ALPHA, level=level)
    yield Repair(cause_of(mistakes.ALPHA, places.sum_line(draw, False), level=level))
