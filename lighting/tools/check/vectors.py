"""The shader's normal and its way to the light, frame by frame, beside the object's true pose."""

from functools import cached_property

import numpy as np

from lighting.tools.capture.replay import present
from lighting.tools.capture.snapshot import Draw
from lighting.tools.check import truth
from lighting.tools.check.attempt import Attempt, Unchecked
from lighting.tools.check.roles import made_up_vertices, object_to_clip
from lighting.tools.check.truth import (
    SAME_WAY,
    Truth,
    eye_normals,
    is_rigid,
    nearest_turn,
    turn_between,
)
from lighting.tools.vectors import Array, lengths, transform, unit


class Vectors:
    """A "turn" here takes eye space to the space that the shader lights in."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt, roles = attempt, attempt.roles
        self.normal_name, self.light_name = roles.names
        self.chain = truth.chain_of(attempt)
        given = unit(attempt.corners[roles.normal or ""][:, :3].astype(float))
        self._kept = lengths(given) > 0
        self._given = given[self._kept]
        # What rests on a uniform that never arrived is left out: None, or an empty list.
        self.normals = (
            None if attempt.lost & set(roles.normal_makers) else self.normals_of(attempt.draws)
        )
        self.maps = [] if attempt.lost & set(roles.light_makers) else self.maps_of(attempt.draws)
        self.has_bulb = (
            any(one[:, :3].any() for one in self.maps) if self.maps else attempt.has_bulb
        )
        self._lenses = self._possible_lenses()
        self.poses = self._best_poses()
        self.true_normals = self._true_normals(self.poses)

    def normals_of(self, draws: list[Draw]) -> Array:
        slot = self.attempt.roles.slots[:1]
        used = np.array([self.attempt.at_corners(draw, slot)[0, self._kept, :3] for draw in draws])
        if not (present(used).all() and np.isfinite(used).all() and lengths(used).all()):
            raise Unchecked(f"`{self.normal_name}` has no direction at some vertices")
        return unit(used)

    def maps_of(self, draws: list[Draw]) -> list[Array]:
        """Each takes an object-space point to a vector along the shader's way to the light."""
        attempt, name, maps = self.attempt, self.attempt.roles.position or "", []
        vertices = made_up_vertices(attempt.replay, attempt.draw)
        vertices[name][:, :3] *= 8 * abs(attempt.corners[name][:, :3]).max()
        for draw in draws:
            vectors = attempt.replay.at_vertices(draw, vertices, attempt.roles.slots[1:])[0, :, :3]
            if not present(vectors).all():
                raise Unchecked("its lighting runs only in some places, so it cannot be followed")
            found = truth.direction_map(vertices[name], unit(np.nan_to_num(vectors)) * attempt.sign)
            if found is None:
                raise Unchecked(
                    f"`{self.light_name}` is neither a direction nor the way to a point"
                )
            maps.append(found)
        return maps

    @cached_property
    def normal_turn(self) -> Array | None:
        """If the normal follows the object through all frames."""
        return None if self.normals is None else turn_between(self.true_normals, self.normals)

    def position_turn(self, maps: list[Array]) -> Array | None:
        """If the way to a bulb follows the object through all frames."""
        turns = self._position_turns(maps)
        return turns[-1] if turns and is_steady(turns) else None

    @cached_property
    def eye_lights(self) -> list[Array] | None:
        """If in each frame, taken alone, both vectors are in one space that has the true shape."""
        if self.normals is None or not self.maps:
            return None
        # One frame's few normals may fit several turns, so a turn that fits all frames comes first.
        pairs = zip(self.true_normals, self.normals, strict=True)
        steady = self.normal_turn
        turns = [turn_between(*pair) if steady is None else steady for pair in pairs]
        if len(known := [turn for turn in turns if turn is not None]) < len(turns):
            return None
        if not self.has_bulb:
            return [turn.T @ one[:, 3] for turn, one in zip(known, self.maps, strict=True)]
        others = self._position_turns(self.maps)
        if not (others and all(map(self.are_alike, known, others))):
            return None
        return list(map(transform, self.poses, self.object_lights))

    @cached_property
    def object_lights(self) -> list[Array]:
        if self.has_bulb:
            return [np.linalg.pinv(one[:, :3]) @ -one[:, 3] for one in self.maps]
        pairs = zip(self.poses, self.eye_lights or (), strict=False)
        return [unit(np.linalg.pinv(pose[:, :3]) @ light) for pose, light in pairs]

    def are_alike(self, turn: Array, other: Array) -> bool:
        return bool(lengths(self.true_normals[-1] @ (turn - other).T).max() < 2 * SAME_WAY)

    def as_meant(self) -> Truth | None:
        """The light that the learner had in mind, as far as a vector that is right tells."""
        if not self.maps:
            return None
        rest = self._rest_pose()
        if self.has_bulb:
            poses = (
                self.poses if self.position_turn(self.maps) is not None else [rest] * len(self.maps)
            )
            return Truth(self.poses, list(map(transform, poses, self.object_lights)), True)
        to_eye = nearest_turn(rest[:, :3]) if self.normal_turn is None else self.normal_turn.T
        return Truth(self.poses, [to_eye @ one[:, 3] for one in self.maps], False)

    def _position_turns(self, maps: list[Array]) -> list[Array]:
        pairs = zip(maps, self.poses, strict=True)
        matrices = [-one[:, :3] @ np.linalg.pinv(pose[:, :3]) for one, pose in pairs]
        return list(map(nearest_turn, matrices)) if all(map(is_rigid, matrices)) else []

    def _true_normals(self, poses: list[Array]) -> Array:
        return np.array([eye_normals(pose, self._given) for pose in poses])

    def _possible_lenses(self) -> list[Array]:
        bases = (
            [[np.linalg.pinv(one[:, :3]) for one in self.maps]]
            if self.has_bulb and self.maps
            else []
        )
        for name in self.attempt.matrices(self.attempt.roles.normal_makers):
            series = [draw.uniforms[name][:3, :3].astype(float) for draw in self.attempt.draws]
            bases += [[one.T for one in series], list(map(np.linalg.pinv, series)), series]
        if lenses := truth.lenses(self.attempt, bases):
            return lenses
        raise Unchecked("one matrix both stretches and projects, so the true shape is not known")

    def _best_poses(self) -> list[Array]:
        """Of those that the picture allows, the first that the normal follows."""
        attempt, chain = self.attempt, self.chain
        choices = [
            [truth.lensed(one) / lens[:, None] for one in attempt.cameras] for lens in self._lenses
        ]
        if chain.camera_moves and chain.model:  # it may light in world space
            choices.append([draw.uniforms[chain.model][:3].astype(float) for draw in attempt.draws])
        for poses in choices:
            if (
                self.normals is not None
                and turn_between(self._true_normals(poses), self.normals) is not None
            ):
                return poses
        return choices[-1 if chain.camera_moves else 0]

    def _rest_pose(self) -> Array:
        """The object unturned. A shader that turns nothing has its light in that space."""
        attempt = self.attempt
        if self.chain.model:
            model = attempt.draw.uniforms[self.chain.model].astype(float)
            return np.asarray(self.poses[-1] @ np.linalg.pinv(model))
        camera = object_to_clip(attempt.replay, attempt.first_draw, attempt.roles)
        if camera is None or np.linalg.matrix_rank(camera) < 3:
            return self.poses[0]
        return np.asarray(truth.lensed(camera) / self._lenses[0][:, None])


def is_steady(series: list[Array] | Array) -> bool:
    return bool(np.ptp(series, axis=0).max() <= SAME_WAY * abs(np.array(series)).max())
