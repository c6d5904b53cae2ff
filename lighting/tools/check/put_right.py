"""A learner's picture beside the same scene with the repairs made, and a pixel that proves it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lighting.tools.capture.replay import Replay, ReplayError, present, variant
from lighting.tools.capture.snapshot import Draw, Frame
from lighting.tools.check.fault import Fault
from lighting.tools.check.verdict import numbers_text
from lighting.tools.gpu.framebuffer import Pixels, over_white
from lighting.tools.messages import mistakes
from lighting.tools.vectors import Array, as_bytes

_MOST_PIXELS = 2048 * 2048


class PutRight(NamedTuple):
    pixels: Pixels
    witness: str


def put_right(
    replay: Replay, frame: Frame, repaired: Mapping[Draw, Draw], shows_through: bool
) -> PutRight | None:
    """Where a replay cannot draw what the program drew, such as its lines, its own pixels stay."""
    draws = [draw for draw in frame.draws if not draw.is_offscreen and len(draw.elements.triangles)]
    if (
        frame.pixels is None
        or frame.pixels.size > 4 * _MOST_PIXELS
        or not draws
        or frame.alike_unread
    ):
        return None
    try:
        before = replay.picture(draws, frame.size)
        after = replay.picture([repaired.get(draw, draw) for draw in draws], frame.size)
    except ReplayError:
        return None
    was_covered, is_covered = present(before[..., :1]), present(after[..., :1])
    if any(variant(draw).is_textured and not draw.textures for draw in draws):
        # The replay's textures are white, so take their colours from the picture.
        plain = np.nan_to_num(before[..., :3]).clip(0, 1) * 255
        after[..., :3] *= np.where(
            was_covered & (plain > 8), frame.pixels[..., :3] / plain, 1
        ).clip(0, 1)
    elsewhere = np.where(was_covered, as_bytes(np.array(frame.background, float)), frame.pixels)
    pixels = np.where(is_covered, as_bytes(after), elsewhere)
    if not shows_through:
        pixels[..., 3] = 255
    shown, right = over_white(frame.pixels)[..., :3], over_white(pixels)
    gaps = abs(shown.astype(int) - right[..., :3]).sum(axis=2)
    # An edge may fall on either side of a pixel, so take one whose neighbours differ too.
    neighbours = [np.roll(gaps, step, axis) for step in (-1, 1) for axis in (0, 1)]
    y, x = np.unravel_index(np.min([gaps, *neighbours], axis=0).argmax(), gaps.shape)
    if not gaps[y, x]:
        return None
    colours = {"drawn": numbers_text(shown[y, x]), "right": numbers_text(right[y, x, :3])}
    return PutRight(right, mistakes.WITNESS(x=x, y=y, moment=frame.label, **colours))


def measured_witness(fault: Fault) -> str:
    """For a fault that no repair mends."""
    view, light, true = fault.view, fault.light, fault.true_cosines
    if not light or true is None:
        return ""
    sample = np.nan_to_num(abs(light.products.clip(0) - true.clip(0))).argmax()
    ndc: Array = view.pose.to_ndc(view.object_points[sample])[:2]
    x, y = ((ndc + 1) / 2 * view.draw.viewport[2:] + view.draw.viewport[:2]).astype(int)
    cosines = {"used": f"{light.products[sample]:.2f}", "right": f"{true[sample]:.2f}"}
    return mistakes.COSINE_WITNESS(
        x=x, y=view.frame.size[1] - 1 - y, moment=view.frame.label, **cosines
    )
