"""A learner's picture, and the same scene with its mistakes undone."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lighting.tools.capture.replay import Forced, present
from lighting.tools.check.attempt import Attempt
from lighting.tools.glsl.notes import COLOUR
from lighting.tools.gpu.framebuffer import Pixels, over_white
from lighting.tools.vectors import Array, as_bytes

Look = Callable[[list[int], Forced], Array]  # some slots' values, pixel by pixel
_MOST_PIXELS = 2048 * 2048


def pictures(attempt: Attempt, is_wrong: bool) -> tuple[str, Pixels | None, Pixels | None]:
    """The moment at which the two differ most, and both. The second is None if it is not known."""
    frame = attempt.frames[len(attempt.frames) // 2]
    can_mend = attempt.truth and not attempt.lost
    if (
        not (is_wrong and can_mend)
        or frame.pixels is None
        or frame.size[0] * frame.size[1] > _MOST_PIXELS
    ):
        return frame.label, frame.pixels, None

    def gap(number: int) -> float:
        look = partial(attempt.at_pixels, attempt.draws[number])
        right, theirs = _colours(attempt, number, look), look([COLOUR])[0]
        return float(
            abs(np.nan_to_num(right).clip(0, 1) - np.nan_to_num(theirs).clip(0, 1))[..., :3].sum()
        )

    number = max(range(len(attempt.draws))[::-1], key=gap)
    frame, draw = attempt.frames[number], attempt.draws[number]
    assert frame.pixels is not None
    box = (0, 0, *frame.size)
    right = _colours(
        attempt,
        number,
        lambda slots, forced: attempt.replay.at_pixels(draw, slots, box, forced=forced),
    )
    background = as_bytes(np.array(frame.background, float))
    background[3] = background[3] if attempt.snapshot.shows_through else 255
    picture = np.where(present(right[..., :1]), as_bytes(right), background)
    return frame.label, frame.pixels, over_white(picture)


def _colours(attempt: Attempt, number: int, look: Look) -> Array:
    """Their own ambient and diffuse colours, with the true cosine between them."""
    dot, truth = attempt.roles.dot, attempt.truth
    assert dot and truth
    dark, positions, normals = look([COLOUR, *attempt.input_slots()], (dot, 0))
    diffuse = 2 * (look([COLOUR], (dot, 0.5 * attempt.sign))[0] - dark)
    if attempt.is_multiplied and attempt.aim:
        dark, diffuse = np.where(present(dark), diffuse, dark), diffuse / attempt.aim.ambient
    cosines = truth.cosines(number, positions.astype(float), normals.astype(float))
    colours = dark + diffuse * np.nan_to_num(cosines).clip(0)[..., None]
    colours[..., 3] = 1
    return np.asarray(colours)
