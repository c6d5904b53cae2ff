"""Mistakes in what the shader makes of the cosine, proved by forcing the dot product's result."""

from collections.abc import Iterator

import numpy as np

from lighting.capture.replay import present
from lighting.capture.roles import looks_like_normals
from lighting.capture.vectors import Array, dots, unit
from lighting.glsl.notes import COLOUR
from lighting.judge.attempt import Attempt, Unchecked
from lighting.judge.verdict import Cause

_VISIBLE = 2 / 255


def response(attempt: Attempt, cosine: float) -> Array:
    """The mean RGBA over the object if its cosine were this everywhere."""
    assert attempt.roles.dot
    colours = attempt.at_corners(
        attempt.draw, [COLOUR], (attempt.roles.dot, cosine * attempt.sign)
    )[0]
    return np.asarray(np.where(present(colours), np.nan_to_num(colours), 1).mean(axis=0))


def diffuse_term(attempt: Attempt) -> Iterator[Cause]:
    roles, draw = attempt.roles, attempt.draw
    help = "add a diffuse term: the colour times the dot product of the normal and the way to the light"
    if not roles.dot:
        if set(roles.colourers) & {
            name for name in draw.attributes if looks_like_normals(draw, name)
        }:
            raise Unchecked(
                "its colour follows the normal, but through no dot product that we can find"
            )
        if attempt.has_other_dots():
            raise Unchecked("its shaders take a dot product, but not of a normal from an attribute")
        if not attempt.lost:
            yield Cause(
                "terms",
                "there is no diffuse light: the colour depends on no normal",
                help,
                attempt.shader_place(),
            )
        raise Unchecked
    away, side, facing = (response(attempt, cosine)[:3] for cosine in (-1, 0, 1))
    if (away - side).max() > _VISIBLE >= (facing - side).max():
        attempt.sign = -1
    elif abs(facing - side).max() <= _VISIBLE:
        if not attempt.lost:
            normal, light = roles.names
            text = f"there is no diffuse light: the dot product of `{normal}` and `{light}` does not reach the colour"
            yield Cause(
                "terms",
                text,
                "add it to the ambient term, times a colour that is not black",
                attempt.shader_place(),
            )
        raise Unchecked


def clamp(attempt: Attempt) -> Iterator[Cause]:
    behind, away, side, towards = (response(attempt, cosine)[:3] for cosine in (-1, -0.25, 0, 0.25))
    normal, light = attempt.roles.names
    if (away - side).max() > max((towards - side).max() / 2, _VISIBLE / 4):
        text = f"a face turned away is lit as if it faced the light: the sign of the cosine of `{normal}` is lost, as with `abs`"
    elif (side.clip(0, 1) - away.clip(0, 1)).max() > _VISIBLE and not attempt.has_bulb:
        if abs(behind).max() < _VISIBLE:
            attempt.notes.append(
                "Its light wraps round, from none straight behind to full in front."
            )
            return
        text = f"the cosine of `{normal}` and `{light}` stays negative, so a face turned away loses ambient light"
    else:
        return
    if _shows_faces_turned_away(attempt):
        yield Cause("clamp", text, "use `max(cosine, 0.0)`", attempt.shader_place())
    else:
        attempt.notes.append(
            f"{text[0].upper()}{text[1:]}. That does not show here, as no such face is in view."
        )


def multiplied_terms(attempt: Attempt) -> Iterator[Cause]:
    if attempt.lost or response(attempt, 0)[:3].max() > _VISIBLE:
        return
    full = response(attempt, 1)[:3].max()
    if attempt.aim and abs(full - attempt.aim.ambient) < _VISIBLE:
        text = f"ambient and diffuse light are multiplied: a face is black with no diffuse light, and {full:.2g} at most"
        yield Cause("terms", text, "add the two terms", attempt.shader_place(last=True))
        attempt.is_multiplied = True
    else:
        attempt.notes.append(
            "It has no ambient light. If some is meant, add it to the diffuse term; do not multiply."
        )


def alpha(attempt: Attempt) -> Iterator[Cause]:
    dark, bright = (min(response(attempt, cosine)[3], 1) for cosine in (0, 1))
    if bright - dark <= _VISIBLE:
        return
    text = f"the lighting scales alpha too, down to {max(dark, 0):.2g}"
    if attempt.snapshot.shows_through or attempt.draw.blends:
        help = "light only r, g and b, and leave alpha at 1"
        yield Cause(
            "alpha",
            f"{text}, so what is behind shows through the dark faces",
            help,
            attempt.shader_place(last=True),
        )
    else:
        attempt.notes.append(
            f"{text.capitalize()}. That does not show here, but on a web page it would."
        )


def _shows_faces_turned_away(attempt: Attempt) -> bool:
    for number, draw in enumerate(attempt.draws):
        values = attempt.at_pixels(draw, [*attempt.roles.slots, *attempt.input_slots()])
        normal, to_light, positions, normals = values[
            :, present(values[..., 0]).all(axis=0), :3
        ].astype(float)
        cosines = dots(unit(normal), unit(to_light)) * attempt.sign
        if attempt.truth:
            cosines = np.minimum(cosines, attempt.truth.cosines(number, positions, normals))
        if (cosines < -0.03).sum() > 0.005 * len(cosines):
            return True
    return False
