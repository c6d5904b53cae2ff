"""The mistakes in how a normal, or the way to a bulb, follows the object."""

from collections.abc import Callable, Iterator

import numpy as np

from lighting.tools.capture.replay import variant
from lighting.tools.capture.snapshot import Draw, Place
from lighting.tools.check import edits, places
from lighting.tools.check.edits import Paths, Rewrite
from lighting.tools.check.fault import Fault
from lighting.tools.check.lights import Light
from lighting.tools.check.placement import best_fit
from lighting.tools.check.pose import SAME_WAY, alike, inverse_transpose, is_rigid
from lighting.tools.check.repair import Repair, by_rewrites
from lighting.tools.check.surface_repairs import reordered, transposing
from lighting.tools.check.verdict import Cause, cause_of
from lighting.tools.check.view import View
from lighting.tools.glsl.flow import Step
from lighting.tools.messages import mistakes
from lighting.tools.messages.mistakes import Mistake
from lighting.tools.vectors import Array, lengths

_NORMAL_MEND, _POSITION_MEND = "lighting_normal", "lighting_position"


def normal(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    paths, name = Paths(view.draw, light), light.names[0]
    mistake = _normal_mistake(view, light)
    if mistake is mistakes.NORMALS_STALE:
        yield from reordered(fault)
    sent = _sent_matrix(view, light)
    if sent and mistake is mistakes.NOT_TRANSPOSED:
        if sent in view.makers(light)[1]:
            yield transposing(view, [sent])
        if view.draw.uniforms[sent][3:, :3].any():
            mistake = mistakes.NOT_INVERTED  # a rotation's two are alike, but not a translation's
    yield from _other_side(fault, paths.normal, view.matrices(view.makers(light)[0]))
    if mistake is mistakes.TRANSLATED:
        directions = edits.with_arguments(paths.normal, "vec4", "vec4({0}, 0.0)")
        yield from by_rewrites(fault, directions, mistakes.W_IS_ONE)

    if sent and sent not in view.makers(light)[1]:
        place = places.upload(view.draw, sent)
    else:
        place, sent = _normal_line(view, light, paths.normal), ""
    cause = cause_of(mistakes.SENT[mistake] if sent else mistake, place, normal=name, matrix=sent)
    if view.taken_for_object:
        cause = cause._replace(
            help=mistakes.NAME_DECIDED(help=cause.help, matrix=view.taken_for_object)
        )
    if uses := edits.reading(paths.normal, {light.attribute}):
        body = "(B * vec4(normalize(mat3(A) * v), 1.0)).xyz"
        rewrite = edits.through_matrices(uses, _NORMAL_MEND, body)
        yield _mending(cause, light, rewrite, _NORMAL_MEND, _true_normal)
    yield Repair(cause_of(mistakes.NORMAL_UNEXPLAINED, place, normal=name))


def _normal_mistake(view: View, light: Light) -> Mistake:
    """By what the shader's matrix is of the placement."""
    used, pose = light.normal_map[:, :3], view.pose
    placements = [best_fit(view, light).placement, *(tail[:3, :3] for tail in pose.tails)]

    def is_made_by(form: Callable[[Array], Array]) -> bool:
        return any(alike(used, form(one)) for one in placements)

    cameras = [np.eye(3)]
    if pose.has_model:
        cameras += [one @ np.linalg.pinv(pose.tails[0][:3, :3]) for one in placements]
    if alike(used, np.eye(3)) and not view.matrices(view.makers(light)[0]):
        return mistakes.NORMALS_STALE
    if _is_shifted(light) and (is_made_by(inverse_transpose) or is_made_by(np.asarray)):
        return mistakes.TRANSLATED
    if is_made_by(inverse_transpose):
        return mistakes.TWO_SPACES
    if any(alike(used, camera) for camera in cameras):
        return mistakes.NORMALS_STALE
    if is_made_by(np.linalg.pinv):
        return mistakes.NOT_TRANSPOSED
    if is_made_by(np.transpose):
        return mistakes.NOT_INVERTED
    if is_made_by(np.asarray):
        return mistakes.STRETCHED
    if light.is_bulb and is_rigid(used @ placements[0].T) and not pose.has_model:
        return mistakes.TWO_SPACES
    return mistakes.OTHER_MATRIX


def _is_shifted(light: Light) -> bool:
    return bool(lengths(light.normal_map[:, 3]) > SAME_WAY * abs(light.normal_map[:, :3]).max())


def _sent_matrix(view: View, light: Light) -> str:
    """The uniform that the shader applies to the normal just as it was sent, if there is one."""
    for name in view.matrices(view.makers(light)[0]):
        columns = view.draw.uniforms[name].shape[1] if _is_shifted(light) else 3
        matrix = _as_4x4(view.draw.uniforms[name][:3, :columns])[:3]
        if name not in view.roles.placing and alike(matrix, light.normal_map):
            return name
    return ""


def _normal_line(view: View, light: Light, steps: list[Step]) -> Place | None:
    """Where a matrix meets the normal, or else where one should."""
    matrices = {name.partition(".")[0] for name in view.matrices(view.makers(light)[0])}
    with_matrix = [step for step in steps if step.reads & matrices]
    waiting = [  # in a shader that declares a matrix, and never uses it
        step
        for step in steps
        if any(
            one.type.startswith("mat") and one.name not in step.shader.used
            for one in step.shader.globals_with("uniform")
        )
    ]
    step = (with_matrix[-1:] or waiting or steps)[0]
    return places.in_shader(view.draw, step.shader, step.value)


def way(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    paths, name = Paths(view.draw, light), light.names[1]
    matrices = view.matrices(view.makers(light)[1])
    for sent in set(matrices) - set(view.roles.placing):
        yield transposing(view, [sent])
    yield from _other_side(fault, paths.way, matrices)
    points = edits.with_arguments(paths.way, "vec4", "vec4({0}, 1.0)")
    yield from by_rewrites(fault, [one for one in points if one.new != one.old], mistakes.W_IS_ZERO)

    placing = variant(view.draw).flow.placing
    positions = {step.target for step in placing if step.type in ("vec3", "vec4")}
    place = paths.place
    if uses := edits.reading(paths.way, {view.position, *positions}):
        place = places.in_shader(view.draw, *uses[0])
        cause = cause_of(mistakes.POSITION_STALE, place, way=name)
        rewrite = edits.through_matrices(uses, _POSITION_MEND, "(A * vec4(v, 1.0)).xyz")
        for matrices_of in _model_matrix, _normals_placement:
            yield _mending(cause, light, rewrite, _POSITION_MEND, matrices_of)
    yield Repair(cause_of(mistakes.WAY_UNEXPLAINED, place, way=name))


def _other_side(fault: Fault, steps: list[Step], matrices: list[str]) -> Iterator[Repair]:
    swaps = edits.with_operands(steps, "*", "{1} * {0}")
    from_the_left = [one for one in swaps if one.new.partition(" ")[0] in matrices]
    return by_rewrites(fault, from_the_left, mistakes.WRONG_SIDE)


def _model_matrix(view: View, _: Light) -> tuple[Array, Array]:
    return view.pose.tails[0] if view.pose.tails else np.eye(4), np.eye(4)


def _normals_placement(view: View, light: Light) -> tuple[Array, Array]:
    return _as_4x4(best_fit(view, light).placement), np.eye(4)


def _true_normal(view: View, light: Light) -> tuple[Array, Array]:
    """The inverse-transpose, and then what undoes all that the shader does to a normal."""
    placed = inverse_transpose(best_fit(view, light).placement)
    return _as_4x4(placed), np.linalg.pinv(_as_4x4(light.normal_map))


def riding_light(fault: Fault) -> Iterator[Repair]:
    view, light = fault.view, fault.light
    assert light
    matrices = set(view.matrices(view.makers(light)[1]))
    steps = Paths(view.draw, light).way
    step = next((step for step in steps if step.reads & matrices), steps[-1])
    place = places.in_shader(view.draw, step.shader, step.value)
    yield Repair(cause_of(mistakes.LIGHT_RIDES, place, way=light.names[1]))


def _mending(
    cause: Cause,
    light: Light,
    rewrite: Rewrite,
    function: str,
    matrices: Callable[[View, Light], tuple[Array, Array]],
) -> Repair:
    def apply(view: View) -> Draw:
        same = [one for one in view.lights if one.key == light.key] or view.lights
        first, second = matrices(view, same[0]) if same else (np.eye(4), np.eye(4))
        return rewrite.apply(view).with_uniforms({f"{function}_a": first, f"{function}_b": second})

    return Repair(cause, apply)


def _as_4x4(matrix: Array) -> Array:
    whole = np.eye(4)
    whole[:3, : matrix.shape[1]] = matrix
    return whole
