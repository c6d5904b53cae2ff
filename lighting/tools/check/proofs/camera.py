"""Mistakes in the matrices that place a vertex. The proof is that undoing one gives a camera."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations

import numpy as np

from lighting.tools.capture.snapshot import Draw
from lighting.tools.check.attempt import Attempt, Unchecked
from lighting.tools.check.truth import is_perspective, is_projection, lensed, object_eye, turn_angle
from lighting.tools.check.verdict import Cause, listed
from lighting.tools.vectors import Array, lengths, transform

_ORDER = "multiply projection, then view, then model: the matrix on the right acts first"


def matrices(attempt: Attempt) -> Iterator[Cause]:
    if attempt.lost & set(attempt.roles.placers):
        raise Unchecked
    names = attempt.placing_matrices[:4]
    yield from _entry_by_entry(attempt, names)
    is_sound = _is_sound(attempt.draw, names, attempt.cameras)
    if is_sound and _share_in_view(attempt, attempt.cameras) > 0.6:
        return

    def mends_it(mend: Callable[[Draw], Draw]) -> bool:
        for draws in (
            [mend(attempt.draw)],
            list(map(mend, attempt.draws)),
        ):  # one frame rules out most
            cameras = attempt.cameras_of(draws)
            if not (cameras and _is_sound(draws[-1], names, cameras)):
                return False
        if is_in_view := bool(cameras) and _share_in_view(attempt, cameras or []) == 1:
            attempt.mend(mend)
        return is_in_view

    for count in range(len(names)) if not is_sound else ():
        for some in combinations(names, count + 1):
            if mends_it(partial(_transposing, some)):
                yield transposed(attempt, some)
                return
    for order in list(permutations(names))[1:]:
        if mends_it(partial(_swapping, dict(zip(names, order, strict=True)))):
            moved = [name for name, other in zip(names, order, strict=True) if name != other]
            text = f"{listed(moved)} act in the wrong order"
            yield Cause("matrix-order", text, _ORDER, attempt.line_of("gl_Position"))
            return
    if cause := _product_order(attempt, names, is_sound) or _out_of_view(attempt):
        yield cause
        raise Unchecked
    if not is_sound:
        raise Unchecked("its matrices make no perspective or flat camera that we know")


def transposed(attempt: Attempt, names: Sequence[str]) -> Cause:
    verb = "reaches" if len(names) == 1 else "reach"
    text = f"{listed(names)} {verb} the shader transposed, with rows for columns"
    help = "GL reads column by column: send pyglm's `m.to_bytes()`, or numpy's with transpose=True"
    return Cause("matrix-transposed", text, help, attempt.draw.set_at.get(names[0]))


def _entry_by_entry(attempt: Attempt, names: list[str]) -> Iterator[Cause]:
    """Of a turn, only the diagonal is left: it shrinks and flips the object, and never turns it."""
    for name in names:
        series = np.array([draw.uniforms[name] for draw in attempt.draws])
        diagonals = np.diagonal(series, axis1=1, axis2=2)[:, :3]
        is_diagonal = abs(series[:, :3, :3]).sum() - abs(diagonals).sum() < 1e-5
        could_turn = abs(diagonals).max() <= 1 and diagonals.sum(axis=1).min() >= -1.001
        flips = could_turn and ((diagonals.min(axis=0) < 0) & (diagonals.max(axis=0) > 0)).sum() > 1
        has_no_w = not series[:, 3, 3].any() and not (abs(series[:, [2, 3], [3, 2]]) == 1).any()
        if is_diagonal and (flips or has_no_w):
            text = f"`{name}` has only its diagonal, as when `*` multiplies entry by entry"
            yield Cause(
                "matrix-order", text, "use `@` for numpy matrices", attempt.draw.set_at.get(name)
            )
            raise Unchecked


def _product_order(attempt: Attempt, names: list[str], is_sound: bool) -> Cause | None:
    """In a product that was worked out before it was sent."""
    draw, cameras = attempt.draw, attempt.cameras
    for name in names * (not is_sound):
        for one in draw.uniforms[name], draw.uniforms[name].T:
            if np.allclose(one[3], (0, 0, -1, 0)) and not is_projection(one):
                text = f"in `{name}` the projection acts first, and not last"
                return Cause("matrix-order", text, _ORDER, draw.set_at.get(name))
    if names and is_sound and is_perspective(cameras[0]) and turn_angle(cameras) > 0.3:
        eyes = list(map(object_eye, cameras))
        if np.ptp(eyes, axis=0).max() < 1e-3 * lengths(eyes[0]):
            text = f"the object swings round the eye: in {listed(names)} it turns after the view"
            return Cause("matrix-order", text, _ORDER, draw.set_at.get(names[-1]))
    return None


def _out_of_view(attempt: Attempt) -> Cause | None:
    if (
        attempt.picks([replace(one, depth_test=False, culled="") for one in attempt.draws]) >= 0
    ).any():
        return None
    x, y, z, w = transform(attempt.cameras[-1], _centre(attempt))
    places = {
        "behind the eye": w <= 0,
        "off to one side": max(abs(x), abs(y)) > w,
        "nearer than the near plane": z < -w,
        "beyond the far plane": z > w,
        "too small or too flat to see": True,
    }
    text = f"the object is out of view: it is {next(where for where in places if places[where])}"
    help = "check the camera's place, and the projection's near and far planes"
    return Cause("nothing-drawn", text, help, attempt.line_of("gl_Position"))


def _is_sound(draw: Draw, names: list[str], cameras: list[Array]) -> bool:
    # A transposed perspective is still a camera, but with other planes than the ones asked for.
    for matrix in (one for name in names for one in (draw.uniforms[name], draw.uniforms[name].T)):
        if is_projection(matrix) and abs(matrix[3, 2]) == 1 and abs(matrix[2, 3]) not in (0, 1):
            rest = np.linalg.pinv(matrix.astype(float)) @ cameras[-1]
            if not np.allclose(rest[3], (0, 0, 0, 1), atol=0.02):
                return False
    return all(map(_is_camera, cameras))


def _is_camera(matrix: Array) -> bool:
    """Whether it is a perspective or a flat projection of something with three dimensions."""
    if np.linalg.cond(lensed(matrix)[:, :3]) > 1e5:
        return False
    if not is_perspective(matrix):
        return bool(matrix[3, 3] > 1e-6 * abs(matrix).max())
    z, w = matrix[2:, :3]
    return bool(lengths(np.cross(z, w)) <= 1e-4 * lengths(w) * max(lengths(z), lengths(w)))


def _centre(attempt: Attempt) -> Array:
    points = np.nan_to_num(attempt.corners[attempt.roles.position or ""][:, :3])
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2, float)


def _share_in_view(attempt: Attempt, cameras: list[Array]) -> float:
    clip = np.array([transform(camera, _centre(attempt)) for camera in cameras])
    return float((abs(clip[:, :3]) < clip[:, 3:]).all(axis=1).mean())


def _transposing(names: tuple[str, ...], draw: Draw) -> Draw:
    return replace(draw, uniforms=draw.uniforms | {name: draw.uniforms[name].T for name in names})


def _swapping(others: dict[str, str], draw: Draw) -> Draw:
    """The shader then multiplies them in another order."""
    swapped = {name: draw.uniforms[other] for name, other in others.items()}
    return replace(draw, uniforms=draw.uniforms | swapped)
