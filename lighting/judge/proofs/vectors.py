"""Mistakes in the two vectors of the cosine, proved against the object's own geometry."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from lighting.capture.replay import present, variant
from lighting.capture.roles import made_up_vertices, object_to_clip
from lighting.capture.snapshot import Draw
from lighting.capture.vectors import Array, dots, lengths, transform, unit
from lighting.judge import truth
from lighting.judge.attempt import Attempt, Unchecked, differs
from lighting.judge.proofs.camera import transposed
from lighting.judge.truth import SAME_WAY, Truth, eye_normals, is_rigid, nearest_turn, turn_between
from lighting.judge.verdict import Cause

_INVERT = "send the transpose of the inverse of the model matrix"


class Vectors:
    """The shader's normal and way to the light in each frame, beside the object's true pose."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt, roles = attempt, attempt.roles
        assert roles.normal and roles.position
        self.normal_name, self.light_name = roles.names
        self.given = unit(attempt.corners[roles.normal][:, :3].astype(float))
        self.kept = lengths(self.given) > 0
        self.chain = truth.chain_of(attempt)
        self.is_light_known = not attempt.lost & set(roles.light_makers)
        self.is_normal_known = not attempt.lost & set(roles.normal_makers)
        self.normals = self.normals_of(attempt.draws) if self.is_normal_known else None
        self.maps = [self._light_map(draw) for draw in attempt.draws] if self.is_light_known else []
        self.has_bulb = (
            any(one[:, :3].any() for one in self.maps) if self.maps else attempt.has_bulb
        )
        self.poses = self._poses()
        self.true = np.array([eye_normals(pose, self.given[self.kept]) for pose in self.poses])

    def normals_of(self, draws: list[Draw]) -> Array:
        used = np.array(
            [
                self.attempt.at_corners(d, self.attempt.roles.slots[:1])[0, self.kept, :3]
                for d in draws
            ]
        )
        if not (present(used).all() and np.isfinite(used).all() and lengths(used).all()):
            raise Unchecked(
                f"`{self.normal_name}` has no direction at some vertices, so it cannot be followed"
            )
        return unit(used)

    def _light_map(self, draw: Draw) -> Array:
        """Takes an object-space point to a vector along the shader's way to the light."""
        attempt, name = self.attempt, self.attempt.roles.position or ""
        vertices = made_up_vertices(attempt.replay, draw)
        vertices[name][:, :3] *= 8 * abs(attempt.corners[name][:, :3]).max()
        vectors = (
            attempt.replay.at_vertices(draw, vertices, attempt.roles.slots[1:])[0, :, :3]
            * attempt.sign
        )
        if not present(vectors).all():
            raise Unchecked("its lighting runs only for some places, so it cannot be followed")
        ways = unit(np.nan_to_num(vectors))
        if np.ptp(ways, axis=0).max() < 1e-5:
            return np.column_stack([np.zeros((3, 3)), ways[0]])
        if (found := truth.direction_map(vertices[name], ways)) is None:
            raise Unchecked(f"`{self.light_name}` is neither a direction nor the way to a point")
        return found

    def _poses(self) -> list[Array]:
        attempt, cameras = self.attempt, self.attempt.cameras
        bases = [[np.linalg.pinv(one[:, :3]) for one in self.maps]] * (
            self.has_bulb and bool(self.maps)
        )
        for name in attempt.roles.normal_makers:
            if (
                min(np.shape(attempt.draw.uniforms.get(name, 0)), default=0) >= 3
                and attempt.draw.uniforms[name].ndim == 2
            ):
                series = [draw.uniforms[name][:3, :3].astype(float) for draw in attempt.draws]
                bases += [[m.T for m in series], [np.linalg.pinv(m) for m in series], series]
        lenses = truth.lenses(attempt, bases)
        if not lenses:
            raise Unchecked(
                "its one matrix both stretches and projects, so the object's true shape is not known"
            )
        choices = [[truth.lensed(camera) / lens[:, None] for camera in cameras] for lens in lenses]
        self.lens = lenses[0]
        if self.chain.camera_moves and self.chain.model:  # it may light in world space
            choices.append(
                [draw.uniforms[self.chain.model][:3].astype(float) for draw in attempt.draws]
            )

        def fits(poses: list[Array]) -> bool:
            true = np.array([eye_normals(pose, self.given[self.kept]) for pose in poses])
            return self.normals is not None and turn_between(true, self.normals) is not None

        return next(filter(fits, choices), choices[-1 if self.chain.camera_moves else 0])

    def position_turn(self, frame: int) -> Array | None:
        """From eye space to the space in which the way to the bulb is taken."""
        matrix = -self.maps[frame][:, :3] @ np.linalg.pinv(self.poses[frame][:, :3])
        return nearest_turn(matrix) if is_rigid(matrix) else None

    def transposed_for_the_light(self) -> str | None:
        """A matrix whose transpose would make the way to the bulb follow the object."""
        draws = self.attempt.draws
        for name in self.attempt.roles.light_makers:
            if np.ndim(draws[-1].uniforms.get(name, 0)) == 2:
                mended = [
                    replace(d, uniforms=d.uniforms | {name: d.uniforms[name].T}) for d in draws
                ]
                maps = zip(map(self._light_map, mended), self.poses, strict=True)
                turns = [unit(one[:, :3] @ np.linalg.pinv(pose[:, :3])) for one, pose in maps]
                if is_rigid(turns[0]) and _is_steady(turns):
                    return name
        return None

    def object_bulb(self, frame: int) -> Array:
        return np.asarray(np.linalg.pinv(self.maps[frame][:, :3]) @ -self.maps[frame][:, 3])

    def rest_pose(self) -> Array:
        """The object unturned. A shader that turns nothing has its light in that space."""
        draw, model = self.attempt.draw, self.chain.model
        if model:
            return np.asarray(self.poses[-1] @ np.linalg.pinv(draw.uniforms[model].astype(float)))
        camera = object_to_clip(self.attempt.replay, self.attempt.first_draw, self.attempt.roles)
        is_usable = camera is not None and np.linalg.matrix_rank(camera) > 2
        return (
            truth.lensed(camera) / self.lens[:, None]
            if camera is not None and is_usable
            else self.poses[0]
        )


def vectors(attempt: Attempt) -> Iterator[Cause]:
    if not attempt.roles.dot or ("matrix-order" in attempt.named):
        return
    found = Vectors(attempt)
    attempt.has_bulb, chain = found.has_bulb, found.chain
    attempt.turns = truth.turn_angle(attempt.cameras) > math.radians(2) and chain.model_moves
    if found.maps and not all(one.any() for one in found.maps):
        text = f"`{found.light_name}` has length zero, and so no direction"
        yield Cause(
            "unexplained",
            text,
            "give the light a direction",
            attempt.shader_place(found.light_name),
        )
        raise Unchecked
    frames = range(len(attempt.draws))
    turns = [
        None if found.normals is None else turn_between(found.true[n], found.normals[n])
        for n in frames
    ]
    lights = _lights(found, turns)
    if lights is not None and (_is_steady(lights) or not attempt.turns):
        attempt.truth = Truth(found.poses, lights, found.has_bulb)
        if (
            attempt.turns
            and found.normals is not None
            and turn_between(found.true, found.normals) is None
        ):
            if not any(
                differs(attempt.draws[0], draw, attempt.roles.light_makers)
                for draw in attempt.draws
            ):
                attempt.notes.append(
                    f"{found.normal_name} does not turn as the object does. That does not show here, "
                    "as the light lies along the axis of the turn."
                )
    else:
        yield from _normal_and_position(found, lights)
    if found.maps and not found.has_bulb:
        yield from _direction(found)


def _lights(found: Vectors, turns: list[Array | None]) -> list[Array] | None:
    """In eye space, if in each frame both vectors are in one space, with the object's true shape."""
    lights = []
    for frame, turn in enumerate(turns):
        if turn is None or not found.maps:
            return None
        if not found.has_bulb:
            lights.append(turn.T @ found.maps[frame][:, 3])
            continue
        other = found.position_turn(frame)
        if other is None or lengths(found.true[frame] @ (other - turn).T).max() > 2 * SAME_WAY:
            return None
        lights.append(transform(found.poses[frame], found.object_bulb(frame)))
    return lights


def _is_steady(series: list[Array]) -> bool:
    return bool(np.ptp(series, axis=0).max() <= SAME_WAY * abs(np.array(series)).max())


def _normal_and_position(found: Vectors, lights: list[Array] | None) -> Iterator[Cause]:
    attempt, roles = found.attempt, found.attempt.roles
    normal, light, frames = found.normal_name, found.light_name, range(len(found.poses))
    normal_turn = None if found.normals is None else turn_between(found.true, found.normals)
    position_turns = [found.position_turn(n) for n in frames if found.maps and found.has_bulb]
    positions_follow = all(one is not None for one in position_turns) and (
        not position_turns or _is_steady(position_turns)
    )  # type: ignore[arg-type]
    light_changes = any(
        differs(attempt.draws[0], draw, roles.light_makers) for draw in attempt.draws
    )
    is_still = found.normals is not None and _is_steady(list(found.normals))

    if lights is not None:  # both are in one space, and the light moves in it or with it
        object_lights = [
            found.object_bulb(n)
            if found.has_bulb
            else unit(np.linalg.pinv(found.poses[n][:, :3]) @ lights[n])
            for n in frames
        ]
        if normal_turn is not None and not _is_steady(object_lights):
            attempt.truth = Truth(found.poses, lights, found.has_bulb)
            attempt.notes.append("Its light moves too.")
            return
        if normal_turn is not None:
            text = f"the light turns with the object, so no face changes its shade: `{light}` follows the turn"
            yield Cause(
                "unexplained",
                text,
                "keep the model matrix away from the light",
                attempt.shader_place(light),
            )
            raise Unchecked
        if is_still and light_changes:
            raise Unchecked(
                "it lights in object space with a light that moves, so a stale normal cannot be told"
            )

    # At rest, a vector that meets no matrix is as stale as one that never changes.
    is_unturned = (
        not attempt.turns and bool(position_turns) and normal_turn is not None and lights is None
    )
    has_matrix = [
        any(np.ndim(attempt.draw.uniforms.get(n, 0)) == 2 for n in makers)
        for makers in (roles.normal_makers, roles.light_makers)
    ]
    if (normal_turn is None and is_still and attempt.turns) or (
        is_unturned and has_matrix == [False, True]
    ):
        matrices = roles.normal_matrices(attempt.draw)
        text = f"`{normal}` never turns with the object, so each face keeps the shade that it started with"
        help = (
            f"in each frame, {_INVERT} to `{matrices[0]}`"
            if matrices
            else "take the normal through the inverse-transpose of the model matrix"
        )
        place = attempt.draw.set_at.get(matrices[0]) if matrices else None
        yield Cause("normals-stale", text, help, place or attempt.shader_place(normal))
    elif normal_turn is None and found.normals is not None:
        yield from _normal_matrix(found, lights is not None)
        if "matrix-transposed" in attempt.named and not positions_follow:
            raise Unchecked

    if position_turns:
        is_reversed = np.linalg.det(found.maps[-1][:, :3]) > 0
        still = _is_steady([one[:, :3] / abs(one[:, :3]).max() for one in found.maps])
        if (not positions_follow and still and attempt.turns) or (
            is_unturned and has_matrix == [True, False]
        ):
            text = f"`{light}` is taken from where the vertex was before the turn"
            help = (
                "take the position through the model matrix before you subtract it from the bulb's"
            )
            yield Cause("position-stale", text, help, attempt.shader_place(light))
        elif not positions_follow and (name := found.transposed_for_the_light()):
            if "matrix-transposed" not in attempt.named:
                yield transposed(attempt, (name,))
            raise Unchecked
        elif not positions_follow:
            text = f"`{light}` is not the way from the vertex to any one point of the scene"
            help = "subtract the world position from the bulb's; gl_Position is in another space"
            yield Cause("unexplained", text, help, attempt.shader_place(light))
            raise Unchecked
        elif normal_turn is not None and "normals-stale" not in attempt.named:
            sign = -1 if is_reversed else 1
            gaps = [
                lengths(found.true[-1] @ (s * position_turns[-1] - normal_turn).T).max()
                for s in (sign, -sign)
            ]  # type: ignore[operator]
            if gaps[1] < 2 * SAME_WAY < gaps[0]:
                text = f"the shader turns `{normal}` inside out"
                yield Cause(
                    "normals-data",
                    text,
                    "leave the normal's sign alone",
                    attempt.shader_place(normal),
                )
            elif gaps[0] > 2 * SAME_WAY:
                text = f"`{normal}` and `{light}` are in different spaces, as when only one has been through the view matrix"
                help = "make the normal matrix from the same matrix that moves the position"
                yield Cause("normal-matrix", text, help, attempt.shader_place(normal))
        if is_reversed:
            text = f"`{light}` points from the bulb to the surface, and not to the bulb"
            yield Cause(
                "light-reversed",
                text,
                "subtract the other way round: the bulb's place minus the vertex's",
                attempt.shader_place(light),
            )
    attempt.truth = _meant(found, normal_turn, positions_follow)


def _meant(found: Vectors, normal_turn: Array | None, positions_follow: bool) -> Truth | None:
    """The light that the learner had in mind, as far as the vector that is right tells."""
    if not found.maps:
        return None
    rest, lights = found.rest_pose(), []
    for frame, pose in enumerate(found.poses):
        if found.has_bulb:
            lights.append(transform(pose if positions_follow else rest, found.object_bulb(frame)))
        else:
            turn = nearest_turn(rest[:, :3]) if normal_turn is None else normal_turn.T
            lights.append(turn @ found.maps[frame][:, 3])
    return Truth(found.poses, lights, found.has_bulb)


def _normal_matrix(found: Vectors, may_be_camera: bool) -> Iterator[Cause]:
    """Undo each well-known form in the uniforms, and see whether the normal then follows."""
    attempt, normal = found.attempt, found.normal_name
    names = [
        n for n in attempt.roles.normal_makers if np.ndim(attempt.draw.uniforms.get(n, 0)) == 2
    ]

    def without_move(matrix: Array) -> Array:
        return np.where(np.arange(len(matrix)) == 3, np.eye(len(matrix)), matrix)

    forms: list[tuple[Callable[[Array], Array], str, str]] = [
        (
            without_move,
            "`{name}` adds its translation to `{normal}`",
            f"{_INVERT}, or give the normal w = 0",
        ),
        (
            np.transpose,
            "`{name}` is the transpose of what `{normal}` needs, as an inverse alone would be",
            _INVERT,
        ),
        (
            lambda m: np.linalg.pinv(m).T,
            "`{name}` stretches `{normal}` along with the object, so it leans",
            _INVERT,
        ),
        (
            np.linalg.pinv,
            "`{name}` is the inverse of what `{normal}` needs, as a transpose alone would be",
            _INVERT,
        ),
    ]
    for undo, text, help in forms:
        for name in names:
            mended = [
                replace(d, uniforms=d.uniforms | {name: undo(d.uniforms[name])})
                for d in attempt.draws
            ]
            try:
                if turn_between(found.true, found.normals_of(mended)) is None:
                    continue
            except Unchecked:
                continue
            place = attempt.draw.set_at.get(name) or attempt.shader_place(normal)
            if undo is np.transpose and "matrix-transposed" in attempt.named:
                return  # the same mistake again
            if undo is np.transpose and name in attempt.roles.light_makers:
                yield transposed(attempt, (name,))
            else:
                yield Cause("normal-matrix", text.format(name=name, normal=normal), help, place)
            return
    if may_be_camera and not found.chain.camera_is_apart:
        raise Unchecked(
            f"`{normal}` turns, but not as the picture does, which a moving camera would explain too"
        )
    if "matrix-transposed" not in attempt.named:
        place = attempt.draw.set_at.get(names[0]) if names else None
        text = f"`{normal}` does not stay square to the surface as the object is placed"
        yield Cause("normal-matrix", text, _INVERT, place or attempt.shader_place(normal))


def _direction(found: Vectors) -> Iterator[Cause]:
    """Many store the way to the light. Only the article's name, or its scene, tells which is meant."""
    attempt, way = found.attempt, found.maps[-1][:, 3]
    stored = (
        attempt.draw.uniforms.get("lightDirection")
        if "lightDirection" in attempt.roles.light_makers
        else None
    )
    eye_way = attempt.truth.lights[-1] if attempt.truth else None
    is_opposite = (
        attempt.aim
        and eye_way is not None
        and not attempt.aim.has_bulb
        and lengths(eye_way + attempt.aim.eye_light) < SAME_WAY
    )
    is_as_article = (
        attempt.aim and eye_way is not None and lengths(eye_way - attempt.aim.eye_light) < SAME_WAY
    )
    is_unreversed = (
        stored is not None and stored.shape == (3,) and lengths(unit(stored) - way) < SAME_WAY
    )
    if is_unreversed and not is_as_article:
        text = f"`{found.light_name}` is the way that the light travels, and the cosine needs the way to the light"
        yield Cause(
            "light-reversed",
            text,
            "negate `lightDirection`",
            attempt.shader_place(found.light_name),
        )
    elif is_opposite and "normals-stale" not in attempt.named:
        names = [n for n in attempt.roles.light_makers if attempt.draw.uniforms[n].ndim == 1]
        text = f"`{(names or [found.light_name])[0]}` makes the light come from below; the article's comes from above"
        place = attempt.draw.set_at.get(names[0]) if names else None
        yield Cause(
            "light-reversed",
            text,
            "negate it once, in the program or in the shader",
            place or attempt.shader_place(found.light_name),
        )
    else:
        if eye_way is not None and (eye_way[1] < -0.3 or eye_way[2] > 0.3):
            side = "below" if eye_way[1] < -0.3 else "behind"
            attempt.notes.append(
                f"Its light comes from {side}. If that is not meant, negate {found.light_name}."
            )
        return
    if attempt.truth:
        attempt.truth = attempt.truth._replace(lights=[-light for light in attempt.truth.lights])


def unit_length(attempt: Attempt) -> Iterator[Cause]:
    roles = attempt.roles
    if (
        not roles.dot
        or attempt.lost & {*roles.normal_makers, *roles.light_makers}
        or "matrix-order" in attempt.named
    ):
        return
    look = attempt.at_corners if roles.dot.in_vertex_shader else attempt.at_pixels
    pairs = np.concatenate(
        [look(draw, roles.slots)[..., :3].reshape(2, -1, 3) for draw in attempt.draws], axis=1
    )
    pairs = pairs[:, (present(pairs) & np.isfinite(pairs)).all(axis=(0, 2))].astype(float)
    cosines = dots(*unit(pairs)) * attempt.sign
    cosines = abs(cosines) if attempt.named else cosines.clip(0)  # another mistake may darken it
    for name, sizes in zip(roles.names, lengths(pairs), strict=True):
        if len(sizes) and (abs(sizes - 1) * cosines > 0.03).mean() > 0.01:
            code = variant(attempt.draw).shaders[not roles.dot.in_vertex_shader].code
            if re.search(r"\b(length|distance|inversesqrt|sqrt)\s*\(", code):
                raise Unchecked(
                    f"`{name}` is not of length 1, and the shader may make up for that later"
                )
            worst = sizes[abs(sizes - 1).argmax()]
            text = f"`{name}` has a length of {worst:.3g}, so the dot product is not a cosine"
            yield Cause(
                "not-unit",
                text,
                "normalise it just before the dot product",
                attempt.shader_place(name),
            )


def cosines(attempt: Attempt) -> Iterator[Cause]:
    """The last word: at each pixel that shows, the shader's cosine is the true one."""
    roles, known = attempt.roles, attempt.truth
    if attempt.named or not known or not roles.dot or roles.dot.in_vertex_shader:
        return
    for number, (frame, draw) in enumerate(zip(attempt.frames, attempt.draws, strict=True)):
        values = attempt.at_pixels(draw, [*roles.slots, *attempt.input_slots()])
        normal, to_light, positions, normals = values[
            :, present(values[..., 0]).all(axis=0), :3
        ].astype(float)
        gaps = abs(
            dots(unit(normal), unit(to_light)) * attempt.sign
            - known.cosines(number, positions, normals)
        )
        if (share := (np.nan_to_num(gaps, nan=1) > 0.35).sum() / max(len(gaps), 1)) > 0.1:
            text = f"in {frame.label}, the cosine is off by up to {np.nanmax(gaps):.2f} on {share:.0%} of the object, and we cannot say why"
            yield Cause(
                "unexplained",
                text,
                "paint each of the two vectors on the object, and look",
                attempt.shader_place(),
            )
            return
