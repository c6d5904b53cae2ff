"""Mistakes in the vertex data, or in how GL is told to read it.

The proof is that the same bytes, read in another way, give a closed surface with fitting normals.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lighting.capture.snapshot import TRIANGLES, Attribute, Elements
from lighting.capture.vectors import Array, dots, face_normals, lengths, transform, unit
from lighting.judge.attempt import Attempt, Unchecked
from lighting.judge.proofs.running import misspelling
from lighting.judge.verdict import Cause

_TYPE_NAMES = {"u1": "UNSIGNED_BYTE", "u2": "UNSIGNED_SHORT", "u4": "UNSIGNED_INT", "f4": "FLOAT"}
_STORED = {
    "f4": "float32",
    "f8": "float64",
    "i8": "int64",
    "i4": "int32",
    "i2": "int16",
    "i1": "int8",
}
_STORED |= {"u1": "uint8", "u2": "uint16", "u4": "uint32", "u8": "int64"}


def unfed_attributes(attempt: Attempt) -> Iterator[Cause]:
    roles, causes = attempt.roles, []
    for name, attribute in attempt.draw.attributes.items():
        if name not in (roles.position, roles.normal, *roles.colourers):
            continue
        if attribute.data is None and attribute.constant == (0, 0, 0, 1):
            typo = misspelling(attempt.snapshot, name)
            text, help = (
                f"`{name}` gets no data: its array is not enabled",
                "call enableVertexAttribArray for it",
            )
            if typo:
                text = f"`{name}` gets no data: the program looks up `{typo[0]}`, which the shaders do not have"
                help = f"look up `{name}`, spelt as in the shader"
            elif not attribute.place:
                help = "point it at its data with vertexAttribPointer, and call enableVertexAttribArray"
            place = typo[1] if typo else attribute.place or attempt.line_of(name)
            causes.append(Cause("attribute", text, help, place))
        elif attribute.data is not None and not len(attribute.data):
            text = f"`{name}` reads from an empty buffer, or from none"
            help = "bind a buffer before vertexAttribPointer, and fill it from a typed array; a plain JS array gives no bytes"
            causes.append(Cause("attribute", text, help, attribute.place or attempt.line_of(name)))
    yield from {cause.help: cause for cause in causes[::-1]}.values()
    if causes:
        raise Unchecked
    if roles.position not in attempt.draw.attributes:
        raise Unchecked("no attribute moves its gl_Position")


def surface(attempt: Attempt) -> Iterator[Cause]:
    elements, position = attempt.draw.elements, attempt.position
    if elements.mode < TRIANGLES:
        raise Unchecked("it draws points or lines, which have no surface to light")
    if any(
        not np.array_equal(draw.attributes[attempt.roles.position or ""].data, position.data)
        for draw in attempt.draws
    ):  # type: ignore[arg-type]
        raise Unchecked("it moves its vertices in the buffer, and not with a matrix")
    if is_closed(position, elements) and not _overruns(position, elements):
        return
    for other in _other_elements(elements, position):
        if is_closed(position, other) and not _overruns(position, other):
            yield from _indices(attempt, elements, other)
            attempt.mend_fields(elements=other)
            return
    if (
        not _overruns(position, elements)
        and _fit(attempt, attempt.draw.attributes.get(attempt.roles.normal or "")) > 0.5
    ):
        return  # an open surface
    for other in elements, *_other_elements(elements, position):
        for layout in _other_layouts(position, other):
            if is_closed(layout, other):
                yield _layout(attempt, attempt.roles.position or "", layout)
                yield from _indices(attempt, elements, other) if other is not elements else ()
                attempt.mend_fields(elements=other)
                return
    if len(elements.indices) < elements.count and elements.data is not None:
        text = f"it draws {elements.count} indices, and their buffer holds only {len(elements.indices)}"
        help = "give bufferData the size in bytes, from a typed array, with the index buffer bound"
        yield Cause("indices", text, help, attempt.draw.place)
        raise Unchecked
    if _overruns(position, elements):
        yield _too_short(attempt.roles.position or "", position, elements)
        raise Unchecked
    if attempt.roles.normal and len(elements.triangles) > 2:
        raise Unchecked("its triangles form no closed surface, and do not fit its normals")


def other_attributes(attempt: Attempt) -> Iterator[Cause]:
    roles, elements, position = attempt.roles, attempt.draw.elements, attempt.position
    name = roles.normal or ""
    if (
        (normal := attempt.draw.attributes.get(name))
        and normal.data is not None
        and name != roles.position
    ):
        fit = _fit(attempt, normal)
        if fit < 0.95:
            layouts = [one for one in _other_layouts(normal, elements) if _is_unit(one, elements)]
            best = max(layouts, key=lambda one: _fit(attempt, one), default=None)
            if best and _fit(attempt, best) > max(fit + 0.1, 0.9):
                cause = _layout(attempt, name, best)
                if not (best.dtype != normal.dtype and "attribute" in attempt.named):
                    yield cause
            elif _overruns(normal, elements):
                yield _too_short(name, normal, elements)
                raise Unchecked
    for name in set(roles.colourers) & attempt.draw.attributes.keys() - {
        roles.position,
        roles.normal,
    }:
        yield from _colour(attempt, name)


def normals(attempt: Attempt) -> Iterator[Cause]:
    """On each triangle that shows, the normal must stand out of the side that is seen."""
    name, triangles = attempt.roles.normal, attempt.draw.elements.triangles
    if not name or name not in attempt.draw.attributes:
        return
    corners = attempt.position.fetch(triangles)[:, :3].reshape(-1, 3, 3).astype(float)
    given = unit(attempt.draw.attributes[name].fetch(triangles)[:, :3].reshape(-1, 3, 3))
    faces, closed = face_normals(corners), is_closed(attempt.position, attempt.draw.elements)
    picks = attempt.picks(
        [replace(attempt.with_right_depth(draw), culled="") for draw in attempt.draws]
    )
    inward, astray, seen = (np.zeros(len(triangles)) for _ in range(3))
    for camera, pick in zip(attempt.cameras, picks, strict=True):
        clip = transform(camera, corners)
        if (clip[..., 2] < -clip[..., 3]).any():
            continue  # the near plane cuts it open
        area = np.bincount(pick[pick >= 0], minlength=len(triangles))
        cosines = dots(given, (faces * _facing(camera, corners, faces)[:, None])[:, None])
        seen += area
        inward += area * (cosines.max(axis=1) < -0.2) * closed
        astray += area * (abs(cosines).min(axis=1) < 0.15)
    wrong = np.maximum(inward, astray)
    if wrong.sum() <= (0.005 if len(triangles) <= 100 else 0.2) * seen.sum():
        return
    worst = int(wrong.argmax())
    corner = int(abs(dots(given[worst], faces[worst][None])).argmin())
    where = f"({_text(given[worst, corner])}) at the vertex ({_text(corners[worst, corner])})"
    attribute, is_inside_out = attempt.draw.attributes[name], inward.sum() > 0.95 * seen.sum()
    if inward[worst]:
        text, help = (
            f"`{name}` points into the object: it is {where}",
            "make each normal point out of its face",
        )
    else:
        text = f"`{name}` does not stand out of its own face: it is {where}"
        help = "list the normals in the same order as the vertices, one for each"
    yield Cause("normals-data", text, help, attribute.place)
    attempt.is_inside_out = is_inside_out
    outward = faces * np.sign(dots(faces, corners[:, 0] - corners.mean(axis=(0, 1))))[:, None]
    right = -given if is_inside_out else np.repeat(outward[:, None], 3, axis=1)
    tables = {
        n: Attribute.of(one.fetch(triangles), one.place)
        for n, one in attempt.draw.attributes.items()
    }
    tables[name] = Attribute.of(
        right.reshape(-1, 3) * lengths(attribute.fetch(triangles)[:, :3]).max(), attribute.place
    )
    attempt.mend_fields(attributes=tables, elements=Elements(TRIANGLES, triangles.size))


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
    return len(whole) >= max(4, len(ids) * 0.4) and (counts == 2).mean() > 0.99


def _facing(camera: Array, corners: Array, faces: Array) -> Array:
    """1 where a face's normal is on the side of the eye, and else -1."""
    if np.allclose(camera[3, :3], 0):
        return np.sign(faces @ np.linalg.pinv(camera[:3, :3]) @ (0, 0, -1))
    eye = np.linalg.pinv(camera[[0, 1, 3], :3]) @ -camera[[0, 1, 3], 3]
    return np.sign(dots(faces, eye - corners[:, 0]))


def _fit(attempt: Attempt, normal: Attribute | None) -> float:
    """1 if the normals stand square to the triangles, and under a half if many lie along them."""
    triangles = attempt.draw.elements.triangles
    triangles = triangles[:: len(triangles) // 500 + 1]
    faces = face_normals(
        np.nan_to_num(attempt.position.fetch(triangles)).reshape(-1, 3, 4).astype(float)
    )
    has_area = lengths(faces) > 0.5
    if not normal or has_area.sum() <= len(triangles) * 0.4:
        return 0
    given = unit(np.nan_to_num(normal.fetch(triangles)[:, :3]).astype(float)).reshape(-1, 3, 3)
    cosines = abs(dots(given, faces[:, None]))[has_area]
    return float(cosines.mean() * (1 if (cosines > 0.15).mean() > 0.9 else 0.5))


def _is_unit(normal: Attribute, elements: Elements) -> bool:
    with np.errstate(all="ignore"):
        return np.allclose(lengths(normal.fetch(elements.indices[:300])[:, :3]), 1, atol=0.02)


def _overruns(attribute: Attribute, elements: Elements) -> bool:
    past_vertices = attribute.data is not None and elements.indices.max(initial=0) >= len(
        attribute.table
    )
    return bool(past_vertices or len(elements.indices) < elements.count)


def _other_elements(elements: Elements, position: Attribute) -> list[Elements]:
    if elements.data is None:
        return [replace(elements, count=len(position.table), first=0)]
    dtypes = dict.fromkeys((elements.dtype, "u1", "u2", "u4", "u8"))
    return [
        replace(elements, dtype=d, first=0, count=len(elements.data) // int(d[1])) for d in dtypes
    ]


def _other_layouts(attribute: Attribute, elements: Elements) -> Iterator[Attribute]:
    """Those in which the buffer holds the vertices that are drawn, and not many more."""
    if len(elements.indices) > 30_000 or not len(elements.indices):
        return
    needed = int(elements.indices.max()) + 1
    for dtype in dict.fromkeys((attribute.dtype, "f4", "f8", "i8", "i4")):
        width = int(dtype[1])
        for floats in range(3, 17):
            # Interleaved, or one kind of data after another.
            starts = {*range(floats - 2), *(needed * n for n in range(3, 12) if floats == 3)}
            for start in sorted(starts):
                layout = replace(
                    attribute,
                    dtype=dtype,
                    size=3,
                    stride=floats * width,
                    offset=start * width,
                    normalized=False,
                )
                if needed <= len(layout.table) and (floats == 3 or len(layout.table) < 2 * needed):
                    yield layout


def _layout(attempt: Attempt, name: str, right: Attribute) -> Cause:
    """Says what is wrong with an attribute, and mends it."""
    has = attempt.draw.attributes[name]
    attempt.mend(lambda draw: replace(draw, attributes=draw.attributes | {name: right}))
    if right.dtype != has.dtype:
        told = _TYPE_NAMES.get(has.dtype, _STORED.get(has.dtype, has.dtype))
        text = f"`{name}` is read as {told}, and its buffer holds {_STORED.get(right.dtype)}"
        help = (
            "read it as FLOAT"
            if right.dtype == "f4"
            else "make the array float32, with `dtype=np.float32` or `Float32Array`"
        )
        return Cause("attribute", text, help, has.place)
    stride = has.stride or has.size * int(has.dtype[1])
    parts = [
        ("size", min(has.size, 3), 3),
        ("stride", stride, right.stride),
        ("offset", has.offset, right.offset),
    ]
    parts = [part for part in parts if part[1] != part[2]] or [("size", has.size, 3)]
    told, needs = (" and ".join(f"{part[0]} {part[n]}" for part in parts) for n in (1, 2))
    help = "give vertexAttribPointer those; stride and offset count bytes"
    if has.offset > 1 << 20:
        told, help = (
            "an address for its offset",
            f"write the offset as `ctypes.c_void_p({right.offset})`",
        )
    return Cause(
        "attribute", f"`{name}` is read with {told}, and its data has {needs}", help, has.place
    )


def _too_short(name: str, attribute: Attribute, elements: Elements) -> Cause:
    size, needed = np.size(attribute.data), int(elements.indices.max(initial=0)) + 1  # type: ignore[arg-type]
    text = f"`{name}` runs out: its buffer's {size} bytes hold {len(attribute.table)} vertices, and the draw uses {needed}"
    return Cause(
        "attribute", text, "give bufferData all the data, and its size in bytes", attribute.place
    )


def _colour(attempt: Attempt, name: str) -> Iterator[Cause]:
    """Any colour may be meant, but not one that is read across a position or a normal."""
    colour, elements = attempt.draw.attributes[name], attempt.draw.elements
    others = [
        attempt.draw.attributes[n]
        for n in (attempt.roles.position, attempt.roles.normal)
        if n in attempt.draw.attributes
    ]
    shared = [
        one for one in others if colour.data is not None and np.array_equal(one.data, colour.data)
    ]  # type: ignore[arg-type]
    if (
        shared
        and shared[0].stride > 12
        and shared[0].dtype == "f4"
        and shared[0].offset < shared[0].stride
    ):
        stride = shared[0].stride
        taken = {byte for one in shared for byte in range(one.offset, one.offset + 12)}
        free = [
            start for start in range(0, stride - 11, 4) if not taken & set(range(start, start + 12))
        ]
        is_astray = colour.stride != stride or taken & set(
            range(colour.offset, colour.offset + min(colour.size, 3) * int(colour.dtype[1]))
        )
        if free and is_astray and colour.size > 2 and colour.offset < stride:
            right = replace(colour, dtype="f4", stride=stride, offset=free[0])
            cause = _layout(attempt, name, right)
            if "attribute" not in attempt.named or colour.stride == stride:
                yield cause
    elif _overruns(colour, elements) and "attribute" not in attempt.named:
        yield _too_short(name, colour, elements)
        raise Unchecked


def _indices(attempt: Attempt, has: Elements, right: Elements) -> Iterator[Cause]:
    draws, place = attempt.draws, attempt.draw.place
    if has.dtype != right.dtype:
        text = f"the indices are stored as {_STORED[right.dtype]}, and drawn as {_TYPE_NAMES.get(has.dtype)}"
        help = (
            f"draw them as {_TYPE_NAMES[right.dtype]}"
            if right.dtype != "u8"
            else "make the array uint32"
        )
        yield Cause("indices", text, help, place)
        return
    what = "vertices" if has.data is None else "indices"
    text = f"it draws {has.count} {what}{f' from {has.first}' * bool(has.first)}, and the mesh has {right.count}"
    pixels = attempt.frames[-1].pixels
    is_blank = pixels is not None and (pixels == pixels[0, 0]).all()
    shown, whole = (
        attempt.picks([replace(d, elements=e, depth_test=True) for d in draws])
        for e in (has, right)
    )
    if is_blank or has.first or (shown != whole).mean() > 0.002:
        yield Cause("indices", text, f"draw {right.count}, from the start", place)
    else:
        attempt.notes.append(f"{text.capitalize()}. That does not show here.")


def _text(vector: Array) -> str:
    return ", ".join(f"{round(number, 2) + 0.0:g}" for number in vector.tolist())
