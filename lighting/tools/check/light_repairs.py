"""The mistakes in a light's sign and length, and in what the colour makes of its cosine."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np

from lighting.tools.capture.replay import variant
from lighting.tools.capture.snapshot import Attribute, Draw
from lighting.tools.check import edits, places, shading, surface
from lighting.tools.check.edits import Paths, rewrite
from lighting.tools.check.fault import Fault
from lighting.tools.check.mesh import GOOD_FIT
from lighting.tools.check.repair import Repair, by_rewrite, on_its_mesh
from lighting.tools.check.running import never_fed, never_set
from lighting.tools.check.surface_repairs import with_face_normals
from lighting.tools.check.verdict import cause_of
from lighting.tools.check.view import View
from lighting.tools.glsl.flow import name_of
from lighting.tools.glsl.notes import Dot
from lighting.tools.glsl.tree import child, descendants, instead
from lighting.tools.messages import mistakes
from lighting.tools.vectors import lengths


def unlit(fault: Fault) -> Iterator[Repair]:
    view, draw = fault.view, fault.view.draw
    yield from _missing_values(view)
    dots, colouring = variant(draw).dots, places.colouring(draw)
    unused = [dot for dot in dots if not _reaches_the_colour(draw, dot)]
    lights = {light.dot for light in view.normal_dots if light.way_map is not None}
    for dot in unused:
        if dot in lights or (unused == dots and not view.has_unread_light):
            place = places.sum_line(draw, dot.in_vertex_shader)
            yield Repair(cause_of(mistakes.DOT_UNUSED, place, one=dot.names[0], other=dot.names[1]))
    if not (dots or view.has_unread_light):
        is_per_vertex = any(step.shader.is_vertex for step in colouring)
        yield Repair(cause_of(mistakes.NO_DIFFUSE, places.sum_line(draw, is_per_vertex)))


def _reaches_the_colour(draw: Draw, dot: Dot) -> bool:
    """By a sum, or perhaps by a condition, as in toon shading."""
    shader = variant(draw).shaders[0 if dot.in_vertex_shader else 1]
    after = variant(draw).flow.out_of(shader, dot.node)
    conditions = {
        name_of(one, node)
        for one in variant(draw).shaders
        for choice in descendants(one.root, "if_statement")
        for node in descendants(child(choice, "condition"), "identifier")
    }
    colouring = places.colouring(draw)
    return not after or any(step in colouring or step.target in conditions for step in after)


def _missing_values(view: View) -> Iterator[Repair]:
    draw = view.draw
    for name, attribute in draw.attributes.items():
        if attribute.is_unfed:
            yield Repair(never_fed(view, name), partial(_with_grey, name), is_guess=True)
    missing = [
        name
        for name, value in draw.uniforms.items()
        if value.dtype.kind == "f" and (name in draw.unset or not np.isfinite(value).all())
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
        name = min(view.draw.unset & set(view.makers(light)[1]))
        yield Repair(never_set(view, name))
    paths, (normal, way) = Paths(view.draw, light), light.names
    if shading.normal_sign(view, light) < 0:
        for edit in edits.without_minus(paths.normal):
            yield by_rewrite(view, edit, mistakes.NORMAL_NEGATED, normal=normal)
        name = light.attribute
        cause = cause_of(mistakes.NORMALS_INWARD, places.upload(view.draw, name), name=name)
        yield Repair(cause, on_its_mesh(view, lambda one: _negated(one, name)))
    if light.is_negated:
        for edit in chain(
            edits.without_minus(paths.after), edits.with_operands(paths.after, "-", "{0} + {1}")
        ):
            yield by_rewrite(view, edit, mistakes.COSINE_NEGATED, normal=normal, way=way)

    defining = next((step for step in paths.way[::-1] if not step.is_argument), paths.way[-1])
    negation = rewrite(defining.shader, defining.value, "-({})")
    if light.is_bulb:
        for edit in chain(
            edits.without_minus(paths.way),
            edits.with_operands(paths.way, "-", "{1} - {0}"),
            edits.with_operands(paths.way, "+", "{0} - {1}"),
            [negation],
        ):
            yield by_rewrite(view, edit, mistakes.FROM_THE_BULB, way=way)
        yield Repair(cause_of(mistakes.WAY_UNEXPLAINED, negation.place(view.draw), way=way))
        return

    name, minuses = shading.ARTICLES_DIRECTION, list(edits.without_minus(paths.way))
    if shading.is_articles(view, light) and minuses and view.draw.uniforms[name][1] > 0:
        cause = cause_of(mistakes.SENT_UPWARD, places.upload(view.draw, name), name=name)
        yield Repair(cause, lambda one: one.draw.with_uniforms({name: -one.draw.uniforms[name]}))
    mistake = mistakes.FROM_BELOW if fault.subject == "below" else mistakes.FROM_BEHIND
    for edit in [*minuses, negation, rewrite(paths.shader, paths.way[-1].value, "-({})")]:
        yield by_rewrite(view, edit, mistake, way=way)


def _negated(view: View, name: str) -> Draw:
    attribute = view.draw.attributes[name]
    table = -attribute.fetch(np.arange(len(attribute.table)))[:, :3]
    return view.draw.with_attributes({name: Attribute.of(table, attribute.place)})


def not_unit(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    paths, name = Paths(view.draw, light), light.attribute
    if (
        "/"
        in paths.shader.text(paths.after[0].value if paths.after else paths.call).partition("dot")[
            2
        ]
    ):
        return  # it may divide by the lengths, and keep no number that we could read
    is_position = np.array_equal(view.samples.corners[name], view.samples.corners[view.position])
    if is_position and name != view.position and view.mesh and view.mesh.fit() < GOOD_FIT:
        cause = cause_of(mistakes.POSITIONS_FOR_NORMALS, places.upload(view.draw, name), name=name)
        yield Repair(cause, on_its_mesh(view, lambda one: with_face_normals(one, name)))

    found = []
    for vector, vectors, steps in zip(
        light.names, (light.normals, light.ways), (paths.normal, paths.way), strict=True
    ):
        errors = np.nan_to_num(abs(lengths(vectors) - 1))
        found.append((errors.max(), vector, f"{lengths(vectors)[errors.argmax()]:.3g}", steps))
    found.sort(key=lambda one: -one[0])
    (_, vector, length, steps), (_, _, _, other_steps) = found
    own = [step for step in steps[::-1] if step.shader is paths.shader and not step.is_argument]
    for step in [*own[:3], steps[-1]]:
        if step.type == "vec3":
            edit = rewrite(step.shader, step.value, "normalize({})")
            yield by_rewrite(view, edit, mistakes.NOT_UNIT, vector=vector, length=length)
    both = [
        instead(one[-1].value, f"normalize({paths.shader.text(one[-1].value)})")
        for one in (steps, other_steps)
    ]
    yield by_rewrite(
        view,
        edits.Rewrite(paths.shader, paths.call, tuple(both)),
        mistakes.NEITHER_UNIT,
        vector=vector,
        length=length,
    )
    yield Repair(
        cause_of(
            mistakes.NOT_A_COSINE,
            places.in_shader(view.draw, paths.shader, paths.call),
            normal=light.names[0],
            way=light.names[1],
        )
    )


def response(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    paths = Paths(view.draw, light)
    facts = dict(zip(("normal", "way"), light.names, strict=True))
    if fault.subject == "falls":
        mistake, candidates = (
            mistakes.FALLS,
            [
                *edits.with_operands(paths.after, "-", "{0} + {1}"),
                *edits.with_operands(paths.after, "-", "{1}"),
                *edits.with_argument(paths.after, "cos", "{0}"),
                *edits.without_minus(paths.after),
            ],
        )
    elif fault.subject == "mirrored":
        mistake, candidates = (
            mistakes.LOSES_SIGN,
            list(edits.with_argument(paths.after, "abs", "max({0}, 0.0)")),
        )
    else:
        mistake, candidates = mistakes.STAYS_NEGATIVE, []
    candidates.sort(key=lambda edit: edit.old.startswith("1.0 -") and "+" in edit.new)
    if fault.subject != "falls":
        candidates.append(rewrite(paths.shader, paths.call, "max({}, 0.0)"))
    for edit in candidates:
        yield by_rewrite(view, edit, mistake, **facts)
    yield Repair(
        cause_of(
            mistakes.RESPONSE_UNEXPLAINED,
            places.sum_line(view.draw, light.dot.in_vertex_shader),
            **facts,
        )
    )


def saturated(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    level = f"{light.strongest[0.25][:3].max():.3g}"
    yield Repair(
        cause_of(
            mistakes.SATURATED, places.sum_line(view.draw, light.dot.in_vertex_shader), level=level
        )
    )


def alpha(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    level = f"{max(light.strongest[0][3], 0):.2g}"
    for step in Paths(view.draw, light).after:
        if step.type == "vec4" and not step.is_argument:
            yield by_rewrite(
                view,
                rewrite(step.shader, step.value, "vec4(({}).rgb, 1.0)"),
                mistakes.ALPHA,
                level=level,
            )
    yield Repair(cause_of(mistakes.ALPHA, places.sum_line(view.draw, False), level=level))
