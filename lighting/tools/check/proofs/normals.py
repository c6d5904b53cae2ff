"""Mistakes in the normals themselves: each must stand out of the side that is seen."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lighting.tools.capture.snapshot import TRIANGLES, Attribute, Elements
from lighting.tools.check.attempt import Attempt
from lighting.tools.check.solid import corners_of, is_closed
from lighting.tools.check.truth import is_perspective, object_eye
from lighting.tools.check.verdict import Cause, numbers_text
from lighting.tools.vectors import Array, dots, face_normals, lengths, transform, unit


def normals(attempt: Attempt) -> Iterator[Cause]:
    name, draw = attempt.roles.normal or "", attempt.draw
    if name not in draw.attributes:
        return
    triangles, attribute = draw.elements.triangles, draw.attributes[name]
    corners, given = corners_of(attempt.position, triangles), corners_of(attribute, triangles)
    faces = face_normals(corners)
    cosines = dots(unit(given), faces[:, None])
    from_front, from_back = _pixels_seen(attempt, corners, faces)
    seen = from_front + from_back

    # An open surface may be seen from either side.
    inward = from_front * (cosines.max(axis=1) < -0.2) + from_back * (cosines.min(axis=1) > 0.2)
    is_solid = is_closed(attempt.position, draw.elements)
    inward *= is_solid
    to_seen_side = (
        cosines * np.where(from_back > from_front, -1, 1)[:, None] if is_solid else abs(cosines)
    )
    # A smooth normal may lean far. One that all three corners share is the face's own.
    least = np.where(np.ptp(given, axis=1).max(axis=1) < 1e-6, 0.8, 0.15)
    wrong = np.maximum(inward, seen * (to_seen_side.min(axis=1) < least))
    if wrong.sum() <= (0.005 if len(triangles) <= 100 else 0.2) * seen.sum():  # scans have flaws
        return

    worst = int(wrong.argmax())
    corner = to_seen_side[worst].argmin()
    where = f"it is {numbers_text(given[worst, corner])} at {numbers_text(corners[worst, corner])}"
    if inward[worst]:
        text, help = f"`{name}` points into the object: {where}", "make each point out of its face"
    else:
        text = f"`{name}` does not stand out of its own face: {where}"
        help = "list the normals in the same order as the vertices, one for each"
    yield Cause("normals-data", text, help, attribute.place)

    attempt.is_inside_out = inward.sum() > 0.95 * seen.sum()
    outward = faces * np.sign(dots(faces, corners[:, 0] - corners.mean(axis=(0, 1))))[:, None]
    right = -given if attempt.is_inside_out else outward[:, None] * lengths(given).max() + 0 * given
    tables = {
        n: Attribute.of(one.fetch(triangles), one.place) for n, one in draw.attributes.items()
    }
    tables[name] = Attribute.of(right.reshape(-1, 3), attribute.place)
    attempt.mend_fields(attributes=tables, elements=Elements(TRIANGLES, triangles.size))


def _pixels_seen(attempt: Attempt, corners: Array, faces: Array) -> tuple[Array, Array]:
    """How much of each triangle shows over all frames, from the side of `faces` and the other."""
    front, back = np.zeros((2, len(faces)))
    picks = attempt.picks([replace(draw, culled="") for draw in attempt.draws])
    for camera, pick in zip(attempt.cameras, picks, strict=True):
        clip = transform(camera, corners)
        if (clip[..., 2] >= -clip[..., 3]).all():  # else the near plane cuts it open
            flat_way = np.linalg.pinv(camera[:3, :3]) @ (0, 0, -1)
            to_eye = object_eye(camera) - corners[:, 0] if is_perspective(camera) else flat_way
            area, is_front = (
                np.bincount(pick[pick >= 0], minlength=len(faces)),
                dots(faces, to_eye) > 0,
            )
            front += area * is_front
            back += area * ~is_front
    return front, back
