"""Mistakes in what the shader makes of the cosine, proved by forcing the dot product's result."""

from collections.abc import Iterator

import numpy as np

from lighting.tools.capture.replay import present
from lighting.tools.check.attempt import Attempt, Unchecked
from lighting.tools.check.proofs.cosine import shown_cosines
from lighting.tools.check.roles import looks_like_normals
from lighting.tools.check.verdict import Cause
from lighting.tools.glsl.notes import COLOUR
from lighting.tools.vectors import Array

_VISIBLE = 2 / 255


def response(attempt: Attempt, cosine: float) -> Array:
    """The mean RGBA over the object if its cosine were this everywhere."""
    assert attempt.roles.dot
    forced = (attempt.roles.dot, cosine * attempt.sign)
    colours = attempt.at_corners(attempt.draw, [COLOUR], forced)[0]
    return np.asarray(np.where(present(colours), np.nan_to_num(colours), 1).mean(axis=0))


def diffuse_term(attempt: Attempt) -> Iterator[Cause]:
    roles = attempt.roles
    if roles.dot:
        away, side, facing = (response(attempt, cosine)[:3] for cosine in (-1, 0, 1))
        if (away - side).max() > _VISIBLE >= (facing - side).max():
            attempt.sign = -1
        if attempt.sign < 0 or abs(facing - side).max() > _VISIBLE:
            return
        text = "the dot product of `{}` and `{}` does not reach the colour".format(*roles.names)
        help = "add it to the ambient term, times a colour that is not black"
    elif any(looks_like_normals(attempt.draw, name) for name in roles.colourers):
        raise Unchecked(
            "its colour follows the normal, but through no dot product that we can find"
        )
    elif attempt.has_other_dots():
        raise Unchecked("its shaders take a dot product, but not of a normal from an attribute")
    else:
        text = "the colour depends on no normal"
        help = "add the colour times the dot product of the normal and the way to the light"
    if not attempt.lost:
        yield Cause("terms", f"there is no diffuse light: {text}", help, attempt.shader_place())
    raise Unchecked


def clamp(attempt: Attempt) -> Iterator[Cause]:
    behind, away, side, towards = (response(attempt, cosine)[:3] for cosine in (-1, -0.25, 0, 0.25))
    cosine = "the cosine of `{}` and `{}`".format(*attempt.roles.names)
    if (away - side).max() > max((towards - side).max() / 2, _VISIBLE / 4):
        text = f"{cosine} loses its sign, as with `abs`, so a face turned away is lit"
    elif attempt.has_bulb or (side.clip(0, 1) - away.clip(0, 1)).max() <= _VISIBLE:
        return  # the second article does not clamp
    elif behind.min() > -_VISIBLE:  # as half-Lambert does, on purpose
        attempt.notes.append(
            "Its light wraps round to the back. If that is not meant, use `max(cosine, 0.0)`."
        )
        return
    else:
        text = f"{cosine} stays negative, so a face turned away loses ambient light"
    frames = (np.minimum(*shown_cosines(attempt, number)) for number in range(len(attempt.draws)))
    if any((cosines < -0.03).sum() > 0.005 * len(cosines) for cosines in frames):
        yield Cause("clamp", text, "use `max(cosine, 0.0)`", attempt.shader_place())
    else:
        attempt.note_unseen(text, "no such face is in view")


def multiplied_terms(attempt: Attempt) -> Iterator[Cause]:
    if attempt.lost or response(attempt, 0)[:3].max() > _VISIBLE:
        return
    full = response(attempt, 1)[:3].max()
    if attempt.aim and abs(full - attempt.aim.ambient) < _VISIBLE:
        text = (
            f"ambient and diffuse light are multiplied: a face goes from black to only {full:.2g}"
        )
        yield Cause("terms", text, "add the two terms", attempt.shader_place(last=True))
        attempt.is_multiplied = True
    else:
        attempt.notes.append("It has no ambient light. If some is meant, add it; do not multiply.")


def alpha(attempt: Attempt) -> Iterator[Cause]:
    dark, bright = (min(response(attempt, cosine)[3], 1) for cosine in (0, 1))
    if bright - dark <= _VISIBLE:
        return
    text = f"the lighting scales alpha too, down to {max(dark, 0):.2g}"
    if attempt.snapshot.shows_through or attempt.draw.blends:
        text += ", so what is behind shows through the dark faces"
        help = "light only r, g and b, and leave alpha at 1"
        yield Cause("alpha", text, help, attempt.shader_place(last=True))
    else:
        attempt.note_unseen(text, "a window is opaque")
