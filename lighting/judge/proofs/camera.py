"""Mistakes on the way from a vertex to a pixel: the matrices, and depth."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise, permutations

import numpy as np

from lighting.capture.replay import present
from lighting.capture.snapshot import GEQUAL, GREATER, LEQUAL, LESS, Draw
from lighting.capture.vectors import Array, lengths, transform
from lighting.glsl.notes import PICK
from lighting.judge.attempt import Attempt, Unchecked
from lighting.judge.proofs.mesh import is_closed
from lighting.judge.truth import is_perspective, is_projection, turn_angle
from lighting.judge.verdict import Cause

Mend = Callable[[Draw], Draw]
_ORDER = "multiply projection, then view, then model: the matrix on the right acts first"


def matrices(attempt: Attempt) -> Iterator[Cause]:
    if attempt.lost & set(attempt.roles.placers):
        raise Unchecked
    draw = attempt.draw
    names = [
        name for name in attempt.roles.placers if np.shape(draw.uniforms.get(name, ())) == (4, 4)
    ][:4]
    cameras = attempt.cameras
    is_sound = all(map(_is_camera, cameras)) and not _misuses_projection(draw, names, cameras[-1])
    if is_sound and _share_in_view(attempt, cameras) > 0.6:
        return

    def mends_it(mend: Mend) -> bool:
        mended = [mend(one) for one in attempt.draws]
        last = attempt.cameras_of(mended[-1:])
        if not last or not _is_camera(last[0]) or _misuses_projection(mended[-1], names, last[0]):
            return False
        found = attempt.cameras_of(mended)
        return (
            found is not None
            and all(map(_is_camera, found))
            and _share_in_view(attempt, found) == 1
        )

    subsets = [some for count in range(len(names)) for some in combinations(names, count + 1)]
    for some in subsets * (not is_sound):
        if mends_it(mend := _transposing(some)):
            yield transposed(attempt, some)
            attempt.mend(mend)
            return
    for order in list(permutations(names))[1:]:
        if mends_it(mend := _swapping(names, order)):
            moved = [name for name, other in zip(names, order, strict=True) if name != other]
            text = f"{_listed(moved)} act in the wrong order"
            yield Cause("matrix-order", text, _ORDER, attempt.line_of("gl_Position"))
            attempt.mend(mend)
            return
    yield from _product(attempt, names, is_sound)


def transposed(attempt: Attempt, names: tuple[str, ...]) -> Cause:
    verb = "reaches" if len(names) == 1 else "reach"
    text = f"{_listed(names)} {verb} the shader transposed, with rows for columns"
    help = "GL reads column by column: send pyglm's `m.to_bytes()`, or numpy's with transpose=True"
    return Cause("matrix-transposed", text, help, attempt.draw.set_at.get(names[0]))


def _product(attempt: Attempt, names: list[str], is_sound: bool) -> Iterator[Cause]:
    """Mistakes in a product that was worked out before it was sent."""
    draw, cameras = attempt.draw, attempt.cameras
    for name in names:
        matrix, place = draw.uniforms[name], draw.set_at.get(name)
        if _is_entrywise([one.uniforms[name] for one in attempt.draws]) and not is_sound:
            yield Cause("matrix-order", _entrywise(name), "use `@` for numpy matrices", place)
            raise Unchecked
        for one in matrix, matrix.T:
            if np.allclose(one[3], (0, 0, -1, 0)) and not is_projection(one) and not is_sound:
                yield Cause(
                    "matrix-order",
                    f"in `{name}` the projection acts first, not last",
                    _ORDER,
                    place,
                )
                raise Unchecked
    if is_sound and is_perspective(cameras[0]) and turn_angle(cameras) > 0.3:
        eyes = [np.linalg.solve(one[[0, 1, 3], :3], -one[[0, 1, 3], 3]) for one in cameras]
        if np.ptp(eyes, axis=0).max() < 1e-3 * lengths(eyes[0]):
            text = f"the object swings round the eye and out of view: in {_listed(names)} the turn acts after the view"
            yield Cause("matrix-order", text, _ORDER, draw.set_at.get(names[-1]) if names else None)
            raise Unchecked
    if (
        attempt.picks([replace(one, depth_test=False, culled="") for one in attempt.draws]) < 0
    ).all():
        x, y, z, w = transform(cameras[-1], _centre(attempt))
        where = "behind the eye" if w <= 0 else "off to one side" if max(abs(x), abs(y)) > w else ""
        where = where or (
            "nearer than the near plane" if z < -w else "beyond the far plane" if z > w else "flat"
        )
        if is_sound or not names or np.linalg.matrix_rank(cameras[-1]) < 3 or where != "flat":
            help = "check the camera's place, and the projection's near and far planes"
            yield Cause(
                "nothing-drawn",
                f"the object is out of view: it is {where}",
                help,
                attempt.line_of("gl_Position"),
            )
            raise Unchecked
    if not is_sound:
        raise Unchecked("its matrices make no perspective or flat camera that we know")


def squashing(attempt: Attempt) -> Iterator[Cause]:
    for name in attempt.roles.placers:
        series = [draw.uniforms.get(name, np.zeros(1)) for draw in attempt.draws]
        if series[0].shape == (4, 4) and _is_entrywise(series):
            yield Cause(
                "matrix-order",
                _entrywise(name),
                "use `@` for numpy matrices",
                attempt.draw.set_at.get(name),
            )
            raise Unchecked


def angle_units(attempt: Attempt) -> Iterator[Cause]:
    aim, cameras = attempt.aim, attempt.cameras
    if not is_perspective(cameras[-1]):
        return
    focal = float(lengths(cameras[-1][1, :3]) / lengths(cameras[-1][3, :3]))
    degrees = math.degrees(2 * math.atan(1 / focal))
    places = [attempt.draw.set_at.get(name) for name in attempt.roles.placers]
    if not aim:
        if not 5 < degrees < 140:
            attempt.notes.append(
                f"Its field of view is {degrees:.0f}°. If that is not meant, check degrees against radians."
            )
        return
    units = {
        180 / math.pi: "in degrees where radians are expected",
        math.pi / 180: "in radians where degrees are expected",
    }
    for factor, words in units.items():
        if math.isclose(focal, abs(1 / math.tan(aim.field_of_view * factor / 2)), rel_tol=0.005):
            text = f"the field of view of {math.degrees(aim.field_of_view):.0f}° is given {words}"
            lens = [
                name
                for name in attempt.roles.placers
                if abs(attempt.draw.uniforms[name][-1]).ravel()[:3].any()
            ]
            place = attempt.draw.set_at.get(lens[0]) if lens else None
            yield Cause(
                "angle-units",
                text,
                "convert it: pyglm and gl-matrix take radians, cuon-matrix degrees",
                place,
            )
        steps = [aim.angle(b.seconds) - aim.angle(a.seconds) for a, b in pairwise(attempt.frames)]
        turned = [turn_angle(list(pair)) for pair in pairwise(cameras)]
        meant = [abs(math.remainder(step * factor, math.tau)) for step in steps]
        if (
            len(steps) > 2
            and np.allclose(turned, meant, rtol=0.02, atol=0.003 * min(factor, 8))
            and max(turned) > 0
        ):
            moving = [
                n
                for n in attempt.roles.placers
                if not np.allclose(attempt.draws[0].uniforms[n], attempt.draw.uniforms[n])
            ]
            text = f"the angle of the turn in {_listed(moving)} is given {words}"
            place = attempt.draw.set_at.get(moving[0]) if moving else places[-1]
            yield Cause(
                "angle-units",
                text,
                "convert it: pyglm and gl-matrix take radians, cuon-matrix degrees",
                place,
            )


def depth(attempt: Attempt) -> Iterator[Cause]:
    draw = attempt.draw
    right = [attempt.with_right_depth(one) for one in attempt.draws]
    _, _, z, w = attempt.cameras[-1]
    if (
        is_perspective(attempt.cameras[-1])
        and np.linalg.matrix_rank([z, w], 1e-6 * abs(w).max()) < 2
        and not draw.culled
    ):
        yield Cause(
            "depth",
            "every point gets the same depth",
            "give the projection a near plane above 0",
            draw.place,
        )
        raise Unchecked
    should = attempt.picks(right)
    if (
        draw.depth_test
        and draw.has_depth_buffer
        and draw.depth_writes
        and draw.depth_cleared_to is None
    ):
        depths = np.array([attempt.at_pixels(one, [PICK])[0, ..., 1] for one in right])
        depths = np.where(present(depths), depths, np.nan)
        if (np.nan_to_num(np.diff(depths, axis=0)) > 1e-6).any():
            text = "depth is never cleared, so each frame is hidden behind the ones before"
            yield Cause(
                "depth",
                text,
                "add GL_DEPTH_BUFFER_BIT to glClear; only a browser clears it for you",
                draw.place,
            )
    elif _differ(attempt.picks(attempt.draws), should):
        is_backwards = draw.depth_function in (
            (LESS, LEQUAL) if right[0].depth_function == GREATER else (GREATER, GEQUAL)
        )
        reasons = {
            ("the depth test is off", "enable DEPTH_TEST"): not draw.depth_test,
            (
                "there is no depth buffer",
                "ask for one when you make the context",
            ): not draw.has_depth_buffer,
            ("depth is never written", "leave depthMask true"): not draw.depth_writes,
            (
                "the depth test keeps what is farther",
                "leave depthFunc at LESS, with near before far",
            ): is_backwards,
            (
                "the depth test is set up wrongly",
                "leave depthFunc at LESS and clearDepth at 1",
            ): True,
        }
        text, help = next(words for words, holds in reasons.items() if holds)
        if draw.blends and not draw.depth_test:
            raise Unchecked(
                "it blends with the depth test off, so far faces show through, which may be meant"
            )
        yield Cause(
            "depth", f"{text}, so the nearest faces are not the ones that show", help, draw.place
        )
    was_mended = attempt.is_mended
    attempt.mend(attempt.with_right_depth)
    attempt.is_mended = was_mended or "depth" in attempt.named
    if draw.culled and is_closed(attempt.position, draw.elements):
        if _differ(should, attempt.picks([replace(one, culled="") for one in right])):
            text = "face culling removes faces that should show"
            help = "switch CULL_FACE off, or list each triangle anticlockwise as seen from outside"
            yield Cause(
                "nothing-drawn" if (should < 0).all() else "unexplained", text, help, draw.place
            )
            attempt.mend_fields(culled="")


def _differ(picks: Array, others: Array) -> bool:
    return bool((picks != others).sum() > 0.03 * (np.maximum(picks, others) >= 0).sum())


def _is_camera(matrix: Array) -> bool:
    """Whether it is a perspective or a flat projection of something with three dimensions."""
    if not is_perspective(matrix):
        return bool(
            matrix[3, 3] > 1e-6 * abs(matrix).max() and np.linalg.cond(matrix[:3, :3]) < 1e5
        )
    z, w = matrix[2, :3], matrix[3, :3]
    is_along = lengths(np.cross(z, w)) <= 1e-4 * lengths(w) * max(lengths(z), lengths(w))
    return bool(is_along and np.linalg.cond(matrix[[0, 1, 3], :3]) < 1e4)


def _misuses_projection(draw: Draw, names: list[str], camera: Array) -> bool:
    """A transposed perspective is still a camera, with other planes than the ones asked for."""
    for name in names:
        for matrix in draw.uniforms[name], draw.uniforms[name].T:
            if is_projection(matrix) and abs(matrix[3, 2]) == 1 and abs(matrix[2, 3]) not in (0, 1):
                return not np.allclose(
                    (np.linalg.pinv(matrix.astype(float)) @ camera)[3], (0, 0, 0, 1), atol=0.02
                )
    return False


def _is_entrywise(series: list[Array]) -> bool:
    """Of a turn, only the diagonal is left: it shrinks and flips the object, and never turns it."""
    linear = np.array(series)[:, :3, :3]
    diagonals = np.diagonal(linear, axis1=1, axis2=2)
    if abs(linear).sum() - abs(diagonals).sum() > 1e-6:
        return False
    has_no_w = not np.array(series)[:, 3].any()
    return bool(has_no_w or ((diagonals.min(axis=0) < 0) & (diagonals.max(axis=0) > 0)).any())


def _entrywise(name: str) -> str:
    return f"`{name}` has lost all but its diagonal, as when matrices are multiplied entry by entry with `*`"


def _centre(attempt: Attempt) -> Array:
    points = np.nan_to_num(attempt.corners[attempt.roles.position or ""][:, :3])
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2, float)


def _share_in_view(attempt: Attempt, cameras: list[Array]) -> float:
    clip = np.array([transform(camera, _centre(attempt)) for camera in cameras])
    return float((abs(clip[:, :3]) < clip[:, 3:]).all(axis=1).mean())


def _transposing(names: tuple[str, ...]) -> Mend:
    return lambda draw: replace(
        draw, uniforms=draw.uniforms | {n: draw.uniforms[n].T for n in names}
    )


def _swapping(names: list[str], order: tuple[str, ...]) -> Mend:
    """The shader then multiplies them in another order. What else it does with them is not known."""
    pairs = list(zip(names, order, strict=True))
    return lambda draw: replace(
        draw, uniforms=draw.uniforms | {a: draw.uniforms[b] for a, b in pairs}
    )


def _listed(names: list[str] | tuple[str, ...]) -> str:
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, (", ".join(quoted[:-1]), *quoted[-1:])))
