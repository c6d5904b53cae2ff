"""Whether vertex data describes a solid, and the other ways in which its bytes could be read."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lighting.tools.capture.snapshot import Attribute, Elements
from lighting.tools.vectors import Array, dots, face_normals, lengths, unit


def is_closed(position: Attribute, elements: Elements) -> bool:
    """Whether each edge belongs to two triangles, as on the surface of a solid."""
    corners = position.fetch(elements.triangles)[:, :3].astype(float)
    if len(corners) < 12 or not np.isfinite(corners).all():
        return False
    extent = np.ptp(corners, axis=0)
    if extent.min() <= 1e-3 * extent.max() or not 1e-6 < extent.max() < 1e6:
        return False
    cells = np.rint((corners - corners.min(axis=0)) / extent.max() * 1e5).astype(np.int64)
    ids = np.unique(cells @ (1, 1 << 20, 1 << 40), return_inverse=True)[1].reshape(-1, 3)
    whole = ids[(ids != np.roll(ids, 1, axis=1)).all(axis=1)]
    edges = np.sort(np.stack([whole, np.roll(whole, 1, axis=1)]), axis=0)
    counts = np.unique(edges[0] << 32 | edges[1], return_counts=True)[1]
    return len(whole) >= max(4, len(ids) * 0.4) and bool((counts == 2).mean() > 0.99)


def overruns(attribute: Attribute, elements: Elements) -> bool:
    is_past_end = attribute.enabled and elements.indices.max(initial=0) >= len(attribute.table)
    return bool(is_past_end or len(elements.indices) < elements.count)


def fit(position: Attribute, normal: Attribute | None, elements: Elements) -> float:
    """1 if the normals stand square to the triangles, and under a half if many lie along them."""
    triangles = elements.triangles[:: len(elements.triangles) // 500 + 1]
    faces = face_normals(corners_of(position, triangles))
    has_area = lengths(faces) > 0.5
    if not normal or has_area.sum() <= len(triangles) * 0.4:
        return 0
    cosines = abs(dots(unit(corners_of(normal, triangles)), faces[:, None]))[has_area]
    return float(cosines.mean() * (1 if (cosines > 0.15).mean() > 0.9 else 0.5))


def corners_of(attribute: Attribute, triangles: Array) -> Array:
    """Triangles × corners × x, y and z."""
    return np.nan_to_num(attribute.fetch(triangles)[:, :3]).astype(float).reshape(-1, 3, 3)


def other_elements(elements: Elements, position: Attribute) -> list[Elements]:
    """All that the buffer holds, as each type of index."""
    if elements.data is None:
        return [replace(elements, count=len(position.table), first=0)]
    dtypes = dict.fromkeys((elements.dtype, "u1", "u2", "u4", "u8"))
    size = len(elements.data)
    return [replace(elements, dtype=one, first=0, count=size // int(one[1])) for one in dtypes]


def other_layouts(attribute: Attribute, elements: Elements) -> Iterator[Attribute]:
    """Those in which the buffer holds the vertices that are drawn, and not many more."""
    if not 0 < len(elements.indices) <= 30_000:
        return
    needed = int(elements.indices.max()) + 1
    for dtype in dict.fromkeys((attribute.dtype, "f4", "f8", "i8", "i4")):
        plain, width = replace(attribute, dtype=dtype, size=3, normalized=False), int(dtype[1])
        for start in 0, *range(3 * needed, 12 * needed, needed):  # one kind of data after another
            layout = replace(plain, stride=3 * width, offset=start * width)
            if len(layout.table) >= needed:
                yield layout
        for numbers in range(4, 17):  # interleaved
            for start in range(numbers - 2):
                layout = replace(plain, stride=numbers * width, offset=start * width)
                if needed <= len(layout.table) < 2 * needed:
                    yield layout
