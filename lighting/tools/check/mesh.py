"""How well a draw's buffers describe a surface, and the other ways to read the same bytes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lighting.tools.capture.snapshot import Attribute, Draw, Elements
from lighting.tools.vectors import Array, dots, face_normals, lengths, unit

GOOD_FIT = 0.95  # the mean cosine between normals and faces; a ball of 12 × 6 faces has this
_CLEARLY_BETTER = 0.2  # another reading must gain this much
_FEWEST_TRIANGLES = 4  # a solid's; with fewer, some reading will fit by chance
_STRAYS_ALLOWED = 0.1  # the share of a draw's vertices that may lie past the end of a buffer
_MOST_TRIANGLES = 120  # that a fit looks at


class Mesh(NamedTuple):
    position: Attribute
    normal: Attribute
    elements: Elements

    def fit(self) -> float:
        """1 if the normals stand square to the triangles, and 0 if it is no surface at all."""
        if overruns(self.position, self.elements) or overruns(self.normal, self.elements):
            return 0
        triangles = self.elements.triangles
        triangles = triangles[:: len(triangles) // _MOST_TRIANGLES | 1]
        faces = face_normals(corners_of(self.position, triangles))
        has_area = lengths(faces) > 0.5
        if has_area.sum() <= len(triangles) * 0.4:  # a strip's joins have none
            return 0
        normals = unit(corners_of(self.normal, triangles))
        return float(abs(dots(normals, faces[:, None]))[has_area].mean())

    def best_cosines(self) -> Array:
        """For each vertex, between its normal and the face that this fits best."""
        triangles = self.elements.triangles
        faces = face_normals(corners_of(self.position, triangles))
        cosines = abs(dots(unit(corners_of(self.normal, triangles)), faces[:, None]))
        best = np.zeros(int(triangles.max()) + 1)
        np.maximum.at(best, triangles, cosines)
        return best

    def read_rightly(self) -> Mesh | None:
        """The reading that changes least, of those that fit clearly better than this one."""
        if len(self.elements.triangles) < _FEWEST_TRIANGLES or (fit := self.fit()) >= GOOD_FIT:
            return None
        fits = [(other.fit(), other) for other in self._other_readings()]
        best = max((score for score, _ in fits), default=0)
        if best < max(fit + _CLEARLY_BETTER, GOOD_FIT - _CLEARLY_BETTER):
            return None
        return next(other for score, other in fits if score > best - 1e-3)

    def _other_readings(self) -> Iterator[Mesh]:
        position, normal, elements = self
        if elements.data is not None:
            for dtype in "u1", "u2", "u4", "u8":
                count = min(elements.count, len(elements.data) // int(dtype[1]))
                yield self._replace(elements=replace(elements, dtype=dtype, count=count))
        if position is normal:
            return
        needed = int(elements.indices.max(initial=0)) + 1
        others = [self._replace(normal=one) for one in layouts(normal, needed)]
        for one in layouts(position, needed):
            others.append(self._replace(position=one))
            # One mistake may be in both calls: the stride, the type, or floats counted for bytes.
            for offset in dict.fromkeys((normal.offset, normal.offset * 2, normal.offset * 4)):
                twin = replace(normal, dtype=one.dtype, size=3, stride=one.stride, offset=offset)
                if one.offset == position.offset:
                    others.append(Mesh(one, twin, elements))
        yield from (other for other in others if not overlap(other.position, other.normal))


def layouts(attribute: Attribute, needed: int) -> Iterator[Attribute]:
    """Those in which its buffer holds that many vertices."""
    for dtype in dict.fromkeys((attribute.dtype, "f4", "f8")):
        width = int(dtype[1])
        plain = replace(attribute, dtype=dtype, size=3, normalized=False)
        strides_and_offsets = [(3, start) for start in (0, *range(3 * needed, 12 * needed, needed))]
        strides_and_offsets += [(n, start) for n in range(4, 17) for start in range(n - 2)]
        for stride, offset in strides_and_offsets:
            count, spare = divmod(len(attribute.data), stride * width)
            if count >= needed and (stride == 3 or not spare):
                yield replace(plain, stride=stride * width, offset=offset * width)


def overruns(attribute: Attribute, elements: Elements) -> bool:
    """By more than the odd vertex, which a loop that is off by one adds, to no effect."""
    past_end = (
        np.count_nonzero(elements.indices >= len(attribute.table)) if attribute.enabled else 0
    )
    return (
        int(past_end) > _STRAYS_ALLOWED * elements.count or len(elements.indices) < elements.count
    )


def overlap(one: Attribute, other: Attribute) -> bool:
    """Whether the first few vertices of two attributes take some of the same bytes."""

    def starts(attribute: Attribute) -> set[int]:
        parts = range(0, min(attribute.size, 3) * attribute.width, attribute.width)
        return {attribute.offset + n * attribute.step + part for n in range(3) for part in parts}

    return one.shares_buffer(other) and bool(starts(one) & starts(other))


def straddling(draw: Draw) -> Iterator[tuple[str, str]]:
    """Two attributes of which one is read partly from the other's numbers."""
    for (name, one), (other_name, other) in combinations(draw.attributes.items(), 2):
        if (one.offset, one.step) != (other.offset, other.step) and overlap(one, other):
            yield name, other_name


def whole_buffer(position: Attribute, elements: Elements) -> Elements:
    if elements.data is None:
        return replace(elements, first=0, count=len(position.table))
    return replace(elements, first=0, count=len(elements.data) // int(elements.dtype[1]))


def is_closed(position: Attribute, elements: Elements) -> bool:
    """Whether each edge belongs to two triangles, as on the surface of a solid."""
    corners = corners_of(position, elements.triangles).reshape(-1, 3)
    if len(corners) < 12 or not np.ptp(corners, axis=0).all():
        return False
    cells = np.rint((corners - corners.min(axis=0)) / np.ptp(corners) * 1e5).astype(np.int64)
    places = np.unique(cells @ (1, 1 << 20, 1 << 40), return_inverse=True)[1].reshape(-1, 3)
    whole = places[(places != np.roll(places, 1, axis=1)).all(axis=1)]
    edges = np.sort(np.stack([whole, np.roll(whole, 1, axis=1)]), axis=0)
    counts = np.unique(edges[0] << 32 | edges[1], return_counts=True)[1]
    return len(whole) >= 4 and bool((counts % 2 == 0).all())


def corners_of(attribute: Attribute, triangles: Array) -> Array:
    """Triangles × corners × x, y and z."""
    return np.nan_to_num(attribute.fetch(triangles)[:, :3]).astype(float).reshape(-1, 3, 3)
