"""The placement that a light's two vectors fit best, and what geometry says that they should be.

A placement is the 3×3 map from object space to the space that the shader lights in.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lighting.tools.check.lights import Light
from lighting.tools.check.pose import SAME_WAY, alike, inverse_transpose, is_rigid, rotation_of
from lighting.tools.check.view import Unchecked, View
from lighting.tools.messages import mistakes
from lighting.tools.vectors import Array, dots, lengths, transform, unit


@dataclass(frozen=True, eq=False)
class Fit:
    view: View
    light: Light
    placement: Array
    left_out: Array | None  # what a position lacks, before it meets the bulb

    @cached_property
    def _placed_normals(self) -> Array:
        object_normals = self.view.vertices[self.light.attribute][:, :3]
        return unit(object_normals @ np.linalg.pinv(self.placement))

    @cached_property
    def normal_sign(self) -> int:
        """-1 if the shader negates the normal."""
        negated = _gap(self.light.normals, -self._placed_normals) < SAME_WAY
        return -1 if negated and not self.light.is_two_sided else 1

    @cached_property
    def true_normals(self) -> Array:
        """With the shader's own sign, which is judged by itself."""
        placed = self._placed_normals
        if self.light.is_two_sided:
            return np.asarray(placed * np.sign(dots(placed, self.light.normals))[:, None])
        return placed * self.normal_sign

    @cached_property
    def way_sign(self) -> int:
        """-1 if it leads away from a bulb. The way to one shrinks as a point nears it."""
        way_map = self.light.way_map
        return -1 if way_map is not None and alike(way_map[:, :3], self.placement) else 1

    @cached_property
    def true_ways(self) -> Array:
        way_map, points = self.light.way_map, self.view.object_points
        if way_map is None or not self.light.is_bulb:
            return unit(self.light.ways)
        if self.left_out is not None:
            return unit(transform(way_map, transform(self.left_out, points)))
        centre = self.view.object_box.mean(axis=0)
        scale = np.linalg.norm(way_map[:, :3]) / np.linalg.norm(self.placement)
        offsets = (points - centre) @ self.placement.T * scale * self.way_sign
        return unit(transform(way_map, centre) - offsets)

    @cached_property
    def normal_error(self) -> float:
        runs = np.isfinite(self.light.ways[:, :1])
        return _gap(np.where(runs, np.nan_to_num(self.light.normals), np.nan), self.true_normals)

    @cached_property
    def way_error(self) -> float:
        return _gap(self.light.ways, self.true_ways)


def best_fit(view: View, light: Light) -> Fit:
    if light not in view.fits:
        left_out = _left_out(view, light)
        fits = [Fit(view, light, placement, left_out) for placement in _placements(view, light)]
        holding = (fit for fit in fits if max(fit.normal_error, fit.way_error) <= SAME_WAY)
        view.fits[light] = next(holding, None) or min(fits, key=_unlikelihood)
    best: Fit = view.fits[light]
    return best


def _unlikelihood(fit: Fit) -> tuple[bool, ...]:
    """If the two vectors fit two placements, the one that has not been left unturned is meant."""
    fits_neither = min(fit.normal_error, fit.way_error) > SAME_WAY
    is_unturned = not fit.view.pose.has_model and alike(rotation_of(fit.placement), np.eye(3))
    return fits_neither, is_unturned, not is_rigid(fit.placement), fit.way_error > SAME_WAY


def _left_out(view: View, light: Light) -> Array | None:
    """The model matrix, or its translation, if the way to a bulb takes no notice of it."""
    if not (light.is_bulb and view.pose.has_model) or view.lights_in_object_space:
        return None
    link, makers = view.roles.chain[-1], view.matrices(view.makers(light)[1])
    if set(makers) - set(view.roles.placing):  # another matrix may stand in for it
        return None
    model = link.matrix(view.draw)
    if link.name not in makers:
        return None if np.allclose(model, np.eye(4)) else model
    if not model[:3, 3].any():
        return None
    shift = np.eye(4)
    shift[:3, 3] = np.linalg.pinv(model[:3, :3]) @ model[:3, 3]
    known, key = view.inspector.known, ("follows a shift", view.program, light.key)
    if key not in known:
        moved = (model @ shift).T if link.is_transposed else model @ shift
        ways = (view.vectors(light, uniforms)[1] for uniforms in ({}, {link.name: moved}))
        known[key] = not np.array_equal(*ways)
    return None if known[key] else shift


def _placements(view: View, light: Light) -> list[Array]:
    assert light.way_map is not None
    pose, normal_matrix = view.pose, light.normal_map[:, :3]
    if view.lights_in_object_space:
        return [np.eye(3)]
    if view.light_to_view is not None:
        return [np.linalg.pinv(view.light_to_view) @ pose.object_to_view[:, :3]]
    tails = [tail[:3, :3] for tail in pose.tails]
    if pose.has_model:
        return tails + pose.shapes()

    makers = view.matrices(view.makers(light)[0])
    if not makers:  # then all its matrices may be the camera's
        tails.append(np.eye(3) if pose.inner is None else pose.inner[:3, :3])
    used = [-light.way_map[:, :3]] if light.is_bulb else []
    others = sorted(set(view.matrices(list(view.draw.uniforms))) - set(view.roles.placing))
    given = [view.draw.uniforms[name][:3, :3] for name in others]
    guesses = [*used, *filter(_is_regular, given), np.eye(3)]
    # A normal that goes through the projection tells nothing of the object's shape.
    if not (pose.is_perspective and pose.chain and view.roles.chain[0].name in makers):
        guesses = [inverse_transpose(normal_matrix), normal_matrix, *guesses]
        used.insert(0, inverse_transpose(normal_matrix))
    shapes = pose.shapes(guesses)
    if not (shapes or tails):
        raise Unchecked(mistakes.SHAPE_UNKNOWN())
    # Any turn of eye space will do, but one that undoes the model-view's own is no accident.
    turned = [
        rotation_of(one @ np.linalg.pinv(eye)) @ eye for eye in shapes for one in used or [eye]
    ]
    turned = [one * np.sign(np.linalg.det(one)) for one in turned]
    return tails + [one for one in turned if not any(alike(one, tail.T) for tail in tails)]


def _is_regular(matrix: Array) -> bool:
    return bool(np.isfinite(matrix).all() and np.linalg.det(matrix))


def _gap(vectors: Array, true_vectors: Array) -> float:
    """The largest, over the samples at which both have a direction."""
    gaps = lengths(unit(vectors) - true_vectors)
    return float(gaps[np.isfinite(gaps) & (lengths(true_vectors) > 0)].max(initial=0))
