"""The measures of a surface: its triangles are finite and in view, and the nearest one shows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lighting.tools.capture.replay import present
from lighting.tools.capture.snapshot import LESS, TRIANGLES, Draw
from lighting.tools.check import mesh
from lighting.tools.check.fault import Fault
from lighting.tools.check.motion import swings_round_the_eye
from lighting.tools.check.pose import SAME_WAY, Pose, is_affine, is_projection
from lighting.tools.check.roles import differ, made_up_vertices
from lighting.tools.check.samples import samples_at
from lighting.tools.check.view import View
from lighting.tools.glsl.notes import CLIP, COLOUR, PICK
from lighting.tools.vectors import Array, dots, unit

# Shares of what shows of an object. Scanned meshes have a few bad faces, and edges flicker.
_FLAWS_ALLOWED = 0.1
_HIDDEN_ALLOWED = 0.03
_SAME_DEPTH = 1e-6  # a few steps of a 24-bit depth buffer
# Cosines between a normal and its face. One that three corners share is the face's own.
_FLAT_LEANS_TO, _SMOOTH_LEANS_TO = 0.7, 0.1


def matrices_are_filled(views: list[View]) -> Iterator[Fault]:
    for view in views:
        for name in view.matrices(list(view.draw.uniforms)):
            value = view.draw.uniforms[name]
            is_empty = not (value.any() and np.isfinite(value).all())
            if is_empty and "[" not in name and (name in view.roles.placing or matters(view, name)):
                yield Fault(view, subject=name)


def matters(view: View, uniform: str) -> bool:
    """Whether another value would change the picture."""
    shape = view.draw.uniforms[uniform].shape
    vertices = made_up_vertices(view.replay, view.draw, 0)
    before, after = (
        np.nan_to_num(view.replay.at_vertices(draw, vertices, [CLIP, COLOUR]))
        for draw in (view.draw, view.draw.with_uniforms({uniform: stand_in(shape)}))
    )
    return differ(np.where(present(after), after, 0), np.where(present(before), before, 0))


def stand_in(shape: tuple[int, ...]) -> Array:
    """A value for a uniform that has none."""
    return np.eye(*shape) if len(shape) == 2 else np.linspace(0.5, 0.8, shape[0])


def attributes_are_fed(views: list[View]) -> Iterator[Fault]:
    for view in views:
        attributes = view.draw.attributes
        for name, attribute in attributes.items():
            is_empty = attribute.enabled and not len(attribute.data)
            if not (is_empty or attribute.is_unfed):
                continue
            lights = (one for one in view.normal_dots if one.attribute == name)
            if is_empty or name == view.position or any(not one.is_idle for one in lights):
                yield Fault(view, subject=name)


def viewport_is_on_the_canvas(views: list[View]) -> Iterator[Fault]:
    def is_off(view: View) -> bool:
        (x, y, width, height), size = view.draw.viewport, view.frame.size
        return min(width, height, x + width, y + height) <= 1 or x >= size[0] or y >= size[1]

    if all(map(is_off, views)):
        yield Fault(views[-1])


def camera_is_sound(views: list[View]) -> Iterator[Fault]:
    are_all_flat = all(view.pose.is_flat for view in views)
    for view in views:
        if are_all_flat or not (view.pose.is_flat or is_sound(view.pose)):
            yield Fault(view)


def is_sound(pose: Pose) -> bool:
    if pose.chain and is_projection(first := pose.chain[0]) and not is_affine(first):
        # A transposed perspective is still a camera, but not the one that was asked for.
        w_from_z, z_from_w = abs(first[3, 2]), abs(first[2, 3])
        if z_from_w == 1 and abs(w_from_z - 1) > SAME_WAY:
            return False
    return pose.is_camera and not pose.is_flat and all(map(is_affine, pose.chain[1:]))


def buffers_are_read_rightly(views: list[View]) -> Iterator[Fault]:
    for view in {view.mesh_key: view for view in views}.values():
        if view.better_mesh:
            yield Fault(view)
            continue
        position, drawn = view.draw.attributes[view.position], view.draw.elements
        for name, attribute in view.draw.attributes.items():
            if mesh.overruns(attribute, drawn):
                # Vertices past the end of a whole mesh make no triangles.
                held = mesh.whole_buffer(position, drawn)
                is_spare = held.count < drawn.count and not mesh.overruns(attribute, held)
                counts_numbers = drawn.count * position.width == len(position.data)
                is_whole = counts_numbers or mesh.is_closed(position, held)
                yield Fault(view, subject=name, shows=not (is_spare and is_whole))
        for name, other in mesh.straddling(view.draw):
            is_known = view.mesh and view.draw.attributes[name] in view.mesh[:2]
            yield Fault(view, subject=other if is_known else name)


def nearest_shows(views: list[View]) -> Iterator[Fault]:
    for view in views:
        draw = view.draw
        if view.pose.is_flat or (draw.blends and not (draw.depth_test and draw.depth_writes)):
            continue  # what is see-through is meant to show its far side
        if not draw.depth_writes and any(other.depth_writes for other in _sharing_its_buffer(view)):
            continue  # another pass has laid its depth down
        is_tested = draw.depth_test and draw.has_depth_buffer and draw.depth_writes
        if is_tested and _has_no_near_plane(view.pose):
            yield Fault(view, subject="near plane")
        elif is_tested and draw.depth_cleared_to is None:
            moves = any(differ(view.pose.object_to_clip, one.pose.object_to_clip) for one in views)
            yield Fault(view, subject="not cleared", shows=moves or draw.depth_function == LESS)
        elif _depth_state(draw) != _depth_state(view.nearest_in_front):
            hidden = _differ(view.picks(draw), view.nearest_picks)
            if hidden.sum() > _HIDDEN_ALLOWED * np.isfinite(view.nearest_picks[:, 0]).sum():
                yield Fault(view, subject="test")
    # Each face may have a draw of its own. Beside tested draws, one that is not is an overlay.
    last = [view for view in views if view.frame is views[-1].frame and not view.draw.is_offscreen]
    if len(last) > 1 and not any(view.draw.depth_test or view.draw.blends for view in last):
        drawn, nearest = (
            last[0].replay.picture(draws, last[0].frame.size, PICK)[..., 1]
            for draws in ([view.draw for view in last], [view.nearest_in_front for view in last])
        )
        if (abs(drawn - nearest) > _SAME_DEPTH).sum() > _HIDDEN_ALLOWED * present(nearest).sum():
            yield Fault(last[-1], subject="test")


def _has_no_near_plane(pose: Pose) -> bool:
    """Then z and w are the same, to the last bit."""
    matrix = pose.chain[0] if pose.chain else pose.object_to_clip
    return pose.is_perspective and np.allclose(matrix[2], matrix[3], rtol=1e-7, atol=0)


def front_is_not_culled(views: list[View]) -> Iterator[Fault]:
    for view in views:
        if not view.draw.culled or all(one.is_idle for one in view.normal_dots):
            continue
        if view.pose.is_flat or view.draw.is_offscreen:  # a shadow map may want the far side
            continue
        whole = view.picks(replace(view.nearest_in_front, culled=""))
        lost = _differ(whole, view.nearest_picks) & np.isfinite(whole[:, 0])
        share = lost.sum() / max(int(np.isfinite(whole[:, 0]).sum()), 1)
        normal = view.normal_dots[0].attribute
        if share > _FLAWS_ALLOWED and normal in view.draw.attributes:
            samples = samples_at(view.draw, whole[lost])
            to_eye = view.to_eye(samples.blend(view.position)[:, :3])
            facing = dots(unit(samples.blend(normal)[:, :3]), to_eye) > 0
            if share * facing.mean() > _FLAWS_ALLOWED:
                yield Fault(view)


def something_is_in_view(views: list[View]) -> Iterator[Fault]:
    frames = {id(view.frame) for view in views}
    seen = {id(view.frame) for view in views if len(view.samples)}
    if not seen or (len(seen) <= len(frames) / 2 and swings_round_the_eye(views)):
        yield Fault(views[-1])


def all_faces_are_drawn(views: list[View]) -> Iterator[Fault]:
    for view in views:
        position, drawn = view.draw.attributes[view.position], view.draw.elements
        whole = mesh.whole_buffer(position, drawn)
        if drawn.mode != TRIANGLES or whole.count <= drawn.count:
            continue
        if len({(one.elements.first, one.elements.count) for one in _sharing_its_buffer(view)}) > 1:
            continue  # the rest has draws of its own
        if mesh.is_closed(position, whole) and not mesh.is_closed(position, drawn):
            complete = view.repaired(replace(view.draw, elements=whole))
            missing = _differ(complete.nearest_picks, complete.picks(view.nearest_in_front))
            yield Fault(view, shows=bool(missing.mean() > _HIDDEN_ALLOWED))


def normals_fit_their_faces(views: list[View]) -> Iterator[Fault]:
    for view in views:
        for name in {light.attribute for light in view.lights}:
            bad = bad_normals(view, name)
            if bad.mean() > _FLAWS_ALLOWED:
                yield Fault(view, next(one for one in view.lights if one.attribute == name))


def bad_normals(view: View, attribute: str) -> Array:
    """Samples whose normal lies along its face, or points into the object while others do not."""
    corners = unit(np.nan_to_num(view.samples.corners[attribute][..., :3]))
    cosines = dots(corners, view.object_faces[:, None])
    is_flat = np.ptp(corners, axis=1).max(axis=1) < SAME_WAY
    least = (cosines * np.sign(cosines.sum(axis=1, keepdims=True))).min(axis=1)
    leans = least < np.where(is_flat, _FLAT_LEANS_TO, _SMOOTH_LEANS_TO)
    if leans.mean() > _FLAWS_ALLOWED and view.mesh:
        # On rough ground, a vertex that is shared may follow another of its faces.
        indices = view.samples.corners["lighting_index"][..., 0].astype(int)
        is_stray = view.mesh.best_cosines()[indices].min(axis=1) < _FLAT_LEANS_TO
        leans &= is_stray | (least < -_FLAT_LEANS_TO)
    inward = _inward(view, attribute)
    is_partly_inward = inward.mean() > _FLAWS_ALLOWED and not is_inside_out(view, attribute)
    # A sheet may be seen from either side.
    if is_partly_inward and mesh.is_closed(view.draw.attributes[view.position], view.draw.elements):
        return np.asarray(leans | inward)
    return np.asarray(leans)


def is_seen_from_behind(view: View, attribute: str) -> bool:
    faces_away = dots(view.vertices[attribute][:, :3], view.object_faces) < 0
    return bool(faces_away.mean() > 1 - _FLAWS_ALLOWED)


def is_inside_out(view: View, attribute: str) -> bool:
    return is_seen_from_behind(view, attribute) and bool(_inward(view, attribute).mean() > 0.5)


def _inward(view: View, attribute: str) -> Array:
    """The outside is seen, and the normal points the other way."""
    from_centre = view.object_points - view.object_box.mean(axis=0)
    is_outside = dots(view.object_faces, unit(from_centre)) > _SMOOTH_LEANS_TO
    return np.asarray(is_outside & (dots(view.vertices[attribute][:, :3], view.object_faces) < 0))


def _sharing_its_buffer(view: View) -> list[Draw]:
    position = view.draw.attributes[view.position]
    return [
        one for one in view.frame.draws if any(map(position.shares_buffer, one.attributes.values()))
    ]


def _depth_state(draw: Draw) -> tuple[object, ...]:
    is_tested = draw.depth_test and draw.has_depth_buffer and draw.depth_writes
    return is_tested, draw.depth_function, draw.depth_cleared_to


def _differ(picks: Array, others: Array) -> Array:
    """By depth, as two triangles may lie in one place."""
    depths, other_depths = (np.nan_to_num(one[:, 1], nan=2) for one in (picks, others))
    return np.asarray(abs(depths - other_depths) > _SAME_DEPTH)
