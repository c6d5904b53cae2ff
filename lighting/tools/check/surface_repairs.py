"""The mistakes that spoil a surface, each with the repair that would prove it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations, permutations

import numpy as np

from lighting.tools.capture.replay import variant
from lighting.tools.capture.snapshot import GEQUAL, GREATER, TRIANGLES, Attribute, Draw, Elements
from lighting.tools.check import mesh, places, surface
from lighting.tools.check.edits import Rewrite, reading
from lighting.tools.check.fault import Fault
from lighting.tools.check.motion import swings_round_the_eye
from lighting.tools.check.pose import Pose, is_projection
from lighting.tools.check.repair import Repair, by_rewrites, on_its_mesh
from lighting.tools.check.roles import Link
from lighting.tools.check.running import never_fed, never_set
from lighting.tools.check.verdict import cause_of, listed, numbers_text
from lighting.tools.check.view import View
from lighting.tools.glsl.tree import instead
from lighting.tools.messages import mistakes
from lighting.tools.vectors import Array, dots, face_normals, transform

_NOWHERE = 3.0  # how far off the middle an object counts that cannot be seen at all
_GL_TYPES = {"u1": "UNSIGNED_BYTE", "u2": "UNSIGNED_SHORT", "u4": "UNSIGNED_INT", "f4": "FLOAT"}


def empty_matrix(fault: Fault) -> Iterator[Repair]:
    yield Repair(never_set(fault.view, fault.subject))


def unfed(fault: Fault) -> Iterator[Repair]:
    yield Repair(never_fed(fault.view, fault.subject))


def viewport(fault: Fault) -> Iterator[Repair]:
    draw, size = fault.view.draw, fault.view.frame.size
    facts = {"viewport": numbers_text(draw.viewport), "width": size[0], "height": size[1]}
    cause = cause_of(mistakes.VIEWPORT, places.upload(draw), **facts)
    yield Repair(cause, lambda view: replace(view.draw, viewport=(0, 0, *size)))


def camera(fault: Fault) -> Iterator[Repair]:
    view = fault.view
    yield from _transposed(view)
    yield from reordered(fault)
    for link, matrix in zip(view.roles.chain, view.pose.chain, strict=False):
        place = places.upload(view.draw, link.name)
        if np.count_nonzero(matrix) == np.count_nonzero(matrix.diagonal()) and not matrix[3, 3]:
            yield Repair(cause_of(mistakes.ENTRY_BY_ENTRY, place, matrix=link.name))
        for one in matrix, matrix.T:
            if np.allclose(one[3], (0, 0, -1, 0)) and not is_projection(one):
                yield Repair(cause_of(mistakes.PROJECTION_FIRST, place, matrix=link.name))
    if not len(view.samples):
        yield _out_of_view(view)


def out_of_view(fault: Fault) -> Iterator[Repair]:
    view = fault.view
    yield from reordered(fault)
    if len(view.roles.chain) == 1 and swings_round_the_eye(view.inspector.fellows(view)):
        name = view.roles.chain[0].name
        yield Repair(cause_of(mistakes.SWINGS, places.upload(view.draw, name), matrix=name))
    yield from camera(fault)


def _out_of_view(view: View) -> Repair:
    x, y, z, w = transform(view.pose.object_to_clip, view.object_box.mean(axis=0))
    mistake = mistakes.TOO_SMALL
    if w <= 0:
        mistake = mistakes.BEHIND_THE_EYE
    elif max(abs(x), abs(y)) > w:
        mistake = mistakes.TO_ONE_SIDE
    elif abs(z) > w:
        mistake = mistakes.PAST_A_PLANE
    return Repair(cause_of(mistake, None))


def _transposed(view: View) -> Iterator[Repair]:
    draw, chain = view.draw, dict(zip(view.roles.chain, view.pose.chain, strict=False))
    sent_at = {name: place[:2] for name, place in draw.set_at.items()}
    for count in range(1, min(len(chain), 4) + 1):
        for links in combinations(chain, count):
            if not surface.is_sound(_pose_of([m.T if n in links else m for n, m in chain.items()])):
                continue
            names = [link.name for link in links]
            # If one line sends the whole chain transposed, it sends every matrix so.
            lines = {sent_at.get(name) for name in names}
            if count == len(chain) > 1 and len(lines) == 1:
                others = [name for name in view.matrices(list(draw.uniforms)) if name not in names]
                names += [name for name in others if sent_at.get(name) in lines]
            yield transposing(view, names)


def transposing(view: View, names: list[str]) -> Repair:
    def apply(one: View) -> Draw:
        if any(one.draw.set_at.get(name) != view.draw.set_at.get(name) for name in names):
            return one.draw  # other lines send its matrices
        return one.draw.with_uniforms({name: one.draw.uniforms[name].T for name in names})

    if all(Link(name, is_transposed=True) in view.roles.chain for name in names):
        place = places.in_shader(view.draw, *reading(variant(view.draw).flow.placing, names)[0])
        cause = cause_of(mistakes.FROM_THE_RIGHT, place, matrices=listed(names))
        return Repair(cause, apply, is_guess=True)  # it transposes them for the normals too
    place = places.upload(view.draw, *names)
    return Repair(cause_of(mistakes.TRANSPOSED, place, matrices=listed(names)), apply)


def reordered(fault: Fault) -> Iterator[Repair]:
    """The same matrices in another order, if that brings the object much nearer the middle."""
    view = fault.view
    names = tuple(link.name for link in view.roles.chain)
    uses = reading(variant(view.draw).flow.placing, set(names))
    if not uses or len(view.pose.chain) != len(names) or len(names) > 4:
        return
    fellows = [one for one in view.inspector.fellows(view) if one.pose.chain] or [view]

    def off_centre(order: tuple[str, ...]) -> float:
        chains = ([one.pose.chain[names.index(name)] for name in order] for one in fellows)
        return sum(map(_off_centre, fellows, map(_pose_of, chains), strict=True))

    for order in sorted(permutations(names), key=off_centre):
        if off_centre(order) < off_centre(names) / 2:
            others = dict(zip(names, order, strict=True))
            edits = tuple(instead(node, others[shader.text(node)]) for shader, node in uses)
            moved = listed([name for name in names if others[name] != name])
            yield from by_rewrites(
                fault, [Rewrite(*uses[-1], edits)], mistakes.ORDER, matrices=moved
            )


def _pose_of(chain: list[Array]) -> Pose:
    return Pose(reduce(np.matmul, chain), tuple(chain))


def _off_centre(view: View, pose: Pose) -> float:
    """0 in the middle of the canvas, 1 at its rim, and more for no picture at all."""
    x, y, z = np.nan_to_num(pose.to_ndc(view.object_box.mean(axis=0)), nan=_NOWHERE)
    return min(max(abs(x), abs(y)), _NOWHERE) if abs(z) < 1 and surface.is_sound(pose) else _NOWHERE


def misread(fault: Fault) -> Iterator[Repair]:
    view, draw, name = fault.view, fault.view.draw, fault.subject
    if (has := view.mesh) and (right := view.better_mesh):
        readings = {has.position: right.position, has.normal: right.normal}
        changes = {
            n: new
            for n, one in draw.attributes.items()
            if (new := readings.get(one, one)) is not one
        }
        yield _layout(view, changes) if changes else _index_type(view, right.elements)
        return

    attribute, elements = draw.attributes[name], draw.elements
    if len(elements.indices) < elements.count:
        facts = {"count": elements.count, "held": len(elements.indices)}
        yield Repair(cause_of(mistakes.INDICES_RUN_OUT, places.upload(draw), **facts))
    position = draw.attributes[view.position]
    if attribute.shares_buffer(position) and attribute is not position:
        for offset in range(0, position.step - attribute.width * 2, position.width):
            moved = replace(attribute, dtype=position.dtype, stride=position.step, offset=offset)
            others = [one for one in draw.attributes.values() if one is not attribute]
            if not any(mesh.overlap(moved, other) for other in others):
                yield _layout(view, {name: moved})
        if view.mesh and attribute is view.mesh.normal and mesh.overlap(attribute, position):
            place = places.upload(draw, name)
            yield Repair(
                cause_of(mistakes.IN_THE_POSITIONS, place, name=name, position=view.position)
            )
    if mesh.overruns(attribute, elements):
        needed = int(elements.indices.max(initial=0)) + 1
        facts = {"held": len(attribute.table), "needed": needed}
        yield Repair(cause_of(mistakes.RUNS_OUT, places.upload(draw, name), name=name, **facts))


def _index_type(view: View, right: Elements) -> Repair:
    has = view.draw.elements
    facts = {"stored": np.dtype(right.dtype).name, "drawn": _GL_TYPES.get(has.dtype)}
    if right.dtype in _GL_TYPES:
        facts["needed"] = _GL_TYPES[right.dtype]
    mistake = mistakes.INDEX_TYPE if right.dtype in _GL_TYPES else mistakes.INDICES_TOO_WIDE
    cause = cause_of(mistake, places.upload(view.draw), **facts)
    return Repair(cause, on_its_mesh(view, lambda one: replace(one.draw, elements=right)))


def _layout(view: View, changes: dict[str, Attribute]) -> Repair:
    name = view.position if view.position in changes else next(iter(changes))
    has, right = view.draw.attributes[name], changes[name]
    place = places.upload(view.draw, name, *changes)
    if has.dtype != right.dtype:
        told = _GL_TYPES.get(has.dtype, np.dtype(has.dtype).name)
        mistake = mistakes.ATTRIBUTE_TYPE if right.dtype == "f4" else mistakes.FLOAT64
        cause = cause_of(mistake, place, name=name, told=told)
    else:
        parts = {
            "size": (min(has.size, 3), min(right.size, 3)),
            "stride": (has.step, right.step),
            "offset": (has.offset, right.offset),
        }
        told, needed = (
            ", ".join(f"{part}={pair[side]}" for part, pair in parts.items() if pair[0] != pair[1])
            for side in (0, 1)
        )
        cause = cause_of(mistakes.LAYOUT, place, name=name, told=told, needed=needed)

    # Its other attributes are read as the position is, if they were before.
    old, new = view.draw.attributes[view.position], changes.get(view.position)
    for other, one in view.draw.attributes.items():
        if new and len(changes) > 1 and other not in changes and one.shares_buffer(old):
            changes[other] = replace(
                one, dtype=new.dtype, stride=new.stride, offset=one.offset * new.width // old.width
            )
    return Repair(cause, on_its_mesh(view, lambda one: one.draw.with_attributes(changes)))


def depth(fault: Fault) -> Iterator[Repair]:
    draw = fault.view.draw
    if fault.subject == "near plane":
        name = next((link.name for link in fault.view.roles.chain), "")
        yield Repair(cause_of(mistakes.NEAR_PLANE, places.upload(draw, name)))
    mistake = mistakes.DEPTH_SETTINGS
    if fault.subject == "not cleared":
        mistake = mistakes.DEPTH_NOT_CLEARED
    elif not draw.depth_test:
        mistake = mistakes.DEPTH_OFF
    elif not draw.has_depth_buffer:
        mistake = mistakes.NO_DEPTH_BUFFER
    elif draw.depth_function in (GREATER, GEQUAL):
        mistake = mistakes.DEPTH_REVERSED
    yield Repair(cause_of(mistake, places.upload(draw)), lambda view: view.nearest_in_front)


def culling(fault: Fault) -> Iterator[Repair]:
    mistake = mistakes.CULLED if len(fault.view.samples) else mistakes.ALL_CULLED
    yield Repair(
        cause_of(mistake, places.upload(fault.view.draw)),
        lambda view: replace(view.draw, culled=""),
    )


def missing_faces(fault: Fault) -> Iterator[Repair]:
    view, has = fault.view, fault.view.draw.elements
    whole = mesh.whole_buffer(view.draw.attributes[view.position], has)
    cause = cause_of(mistakes.COUNT, places.upload(view.draw), count=has.count, whole=whole.count)
    yield Repair(cause, on_its_mesh(view, lambda one: replace(one.draw, elements=whole)))


def normals_data(fault: Fault) -> Iterator[Repair]:
    assert fault.light
    view, name = fault.view, fault.light.attribute
    sample = surface.bad_normals(view, name).argmax()
    cosines = dots(view.samples.corners[name][sample, :, :3], view.object_faces[sample])
    normal, point = (
        view.samples.corners[one][sample, cosines.argmin(), :3] for one in (name, view.position)
    )
    facts = {"name": name, "normal": numbers_text(normal), "point": numbers_text(point)}
    cause = cause_of(mistakes.NORMAL_OFF_ITS_FACE, places.upload(view.draw, name), **facts)
    if name != view.position:
        yield Repair(cause, on_its_mesh(view, partial(with_face_normals, name)))
    yield Repair(cause)


def with_face_normals(name: str, view: View) -> Draw:
    draw, triangles = view.draw, view.draw.elements.triangles
    corners = mesh.corners_of(draw.attributes[view.position], triangles)
    faces = face_normals(corners)
    is_inward = dots(faces, corners[:, 0] - view.object_box.mean(axis=0)) < 0
    outward = np.where(is_inward[:, None], -faces, faces)
    tables = {other: one.fetch(triangles) for other, one in draw.attributes.items()}
    tables[name] = np.repeat(outward, 3, axis=0)
    attributes = {
        other: Attribute.of(tables[other], one.place) for other, one in draw.attributes.items()
    }
    return replace(draw, attributes=attributes, elements=Elements(TRIANGLES, triangles.size))
