"""Mistakes that keep the dot product from being the cosine: a vector's sign, or its length."""

import re
from collections.abc import Iterator

import numpy as np

from lighting.tools.capture.replay import present, variant
from lighting.tools.check.attempt import Attempt, Unchecked
from lighting.tools.check.truth import SAME_WAY
from lighting.tools.check.vectors import Vectors
from lighting.tools.check.verdict import Cause
from lighting.tools.vectors import Array, dots, lengths, unit


def direction(found: Vectors) -> Iterator[Cause]:
    """Many store the way to the light. Only the article's name or scene tells what is meant."""
    attempt, light, truth = found.attempt, found.light_name, found.attempt.truth
    assert truth
    eye_way, place = truth.lights[-1], attempt.shader_place(light)
    stored = {
        name: value
        for name, value in attempt.draw.uniforms.items()
        if name in attempt.roles.light_makers and value.shape == (3,)
    }
    aimed = attempt.aim.eye_light if attempt.aim and not attempt.aim.has_bulb else np.zeros(3)
    travels = stored.get("lightDirection", np.zeros(3))

    if _same_way(unit(travels), found.maps[-1][:, 3]) and not _same_way(eye_way, aimed):
        text = f"`{light}` is the way that the light travels, and not the way to the light"
        yield Cause("light-reversed", text, "negate `lightDirection`", place)
    elif _same_way(eye_way, -aimed) and "normals-stale" not in attempt.named:
        name = next(iter(stored), light)
        text = f"`{name}` makes the light come from below; the article's comes from above"
        help = "negate it once, in the program or in the shader"
        yield Cause("light-reversed", text, help, attempt.draw.set_at.get(name, place))
    else:
        if side := "below" if eye_way[1] < -0.3 else "behind" * bool(eye_way[2] > 0.3):
            attempt.notes.append(
                f"Its light comes from {side}. If that is not meant, negate `{light}`."
            )
        return
    attempt.truth = truth._replace(lights=[-way for way in truth.lights])


def unit_length(attempt: Attempt) -> Iterator[Cause]:
    roles = attempt.roles
    assert roles.dot
    if (
        attempt.lost & {*roles.normal_makers, *roles.light_makers}
        or "matrix-order" in attempt.named
    ):
        return
    look = attempt.at_corners if roles.dot.in_vertex_shader else attempt.at_pixels
    pairs = np.hstack(
        [look(draw, roles.slots)[..., :3].reshape(2, -1, 3) for draw in attempt.draws]
    )
    pairs = pairs[:, (present(pairs) & np.isfinite(pairs)).all(axis=(0, 2))].astype(float)
    cosines = dots(*unit(pairs)) * attempt.sign
    cosines = abs(cosines) if attempt.named else cosines.clip(0)  # another mistake may darken it
    code = variant(attempt.draw).shaders[not roles.dot.in_vertex_shader].code
    measured = list(zip(roles.names, lengths(pairs), strict=True))
    if "normal-matrix" in attempt.named:  # which may be all that changes the normal's length
        measured = measured[1:]
    for name, sizes in measured:
        if (abs(sizes - 1) * cosines > 0.03).sum() > 0.01 * len(sizes):
            if re.search(r"\b(length|distance|inversesqrt|sqrt)\s*\(", code):
                raise Unchecked(f"`{name}` is not of length 1, which the shader may make up for")
            worst = sizes[abs(sizes - 1).argmax()]
            text = f"`{name}` has a length of {worst:.3g}, so the dot product is not a cosine"
            help = "normalise it just before the dot product"
            yield Cause("not-unit", text, help, attempt.shader_place(name))


def at_each_pixel(attempt: Attempt) -> Iterator[Cause]:
    """The last word: wherever the object shows, the shader's cosine is near the true one."""
    if (
        attempt.named
        or not attempt.truth
        or (attempt.roles.dot and attempt.roles.dot.in_vertex_shader)
    ):
        return
    for number, frame in enumerate(attempt.frames):
        used, true = shown_cosines(attempt, number)
        gaps = np.nan_to_num(abs(used - true), nan=1)
        if (share := (gaps > 0.35).sum() / max(len(gaps), 1)) > 0.1:
            text = (
                f"at {frame.label} the cosine is off by up to {gaps.max():.2f} on {share:.0%} "
                "of the object, and we cannot say why"
            )
            help = "show each of the two vectors as a colour, and look"
            yield Cause("unexplained", text, help, attempt.shader_place())
            return


def shown_cosines(attempt: Attempt, frame: int) -> tuple[Array, Array]:
    """At the pixels of one frame: the shader's, and the true ones if those are known."""
    values = attempt.at_pixels(attempt.draws[frame], [*attempt.roles.slots, *attempt.input_slots()])
    shown = values[:, present(values[..., 0]).all(axis=0), :3].astype(float)
    normal, to_light, positions, normals = shown
    used = dots(unit(normal), unit(to_light)) * attempt.sign
    return used, attempt.truth.cosines(frame, positions, normals) if attempt.truth else used


def _same_way(a: Array, b: Array) -> bool:
    return bool(lengths(a - b) < SAME_WAY)
