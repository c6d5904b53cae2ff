"""Mistakes in how GL is told to read the vertex data.

The proof is that the same bytes, read in another way, give a closed surface with fitting normals.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lighting.tools.capture.snapshot import TRIANGLES, Attribute, Elements
from lighting.tools.check import solid
from lighting.tools.check.attempt import Attempt, Unchecked, is_blank
from lighting.tools.check.proofs.running import misspelling
from lighting.tools.check.solid import is_closed, overruns
from lighting.tools.check.truth import eye_normals, lensed
from lighting.tools.check.verdict import Cause
from lighting.tools.vectors import face_normals, lengths

_GL_TYPES = {"u1": "UNSIGNED_BYTE", "u2": "UNSIGNED_SHORT", "u4": "UNSIGNED_INT", "f4": "FLOAT"}


def unfed_attributes(attempt: Attempt) -> Iterator[Cause]:
    roles, attributes = attempt.roles, attempt.draw.attributes
    names = [
        name for name in attributes if name in (roles.position, roles.normal, *roles.colourers)
    ]
    causes = [cause for name in names if (cause := _unfed(attempt, name))]
    yield from {cause.help: cause for cause in causes[::-1]}.values()  # a loop makes one mistake
    if causes:
        raise Unchecked
    if roles.position not in attributes:
        raise Unchecked("no attribute moves its gl_Position")


def surface(attempt: Attempt) -> Iterator[Cause]:
    elements, position, name = attempt.draw.elements, attempt.position, attempt.roles.position or ""
    if elements.mode < TRIANGLES:
        raise Unchecked("it draws points or lines, which have no surface to light")
    if not all(position.shares_buffer(draw.attributes[name]) for draw in attempt.draws):
        raise Unchecked("it moves its vertices in the buffer, and not with a matrix")
    choices = [elements, *solid.other_elements(elements, position)]
    for other in choices:
        if is_closed(position, other) and not overruns(position, other):
            yield from _indices(attempt, other)
            return
    fit = solid.fit(position, attempt.draw.attributes.get(attempt.roles.normal or ""), elements)
    if fit > 0.95 and not overruns(position, elements):
        return  # an open surface
    for other in choices:
        for layout in solid.other_layouts(position, other):
            if is_closed(layout, other):
                yield _layout(attempt, name, layout)
                yield from _indices(attempt, other)
                return
    if overruns(position, elements):
        yield _runs_out(attempt, name)
        raise Unchecked
    if attempt.roles.normal and len(elements.triangles) > 2 and fit < 0.75:
        raise Unchecked("its triangles form no closed surface, and do not fit its normals")


def normal_layout(attempt: Attempt) -> Iterator[Cause]:
    name, elements, position = attempt.roles.normal or "", attempt.draw.elements, attempt.position
    normal = attempt.draw.attributes.get(name)
    if not (normal and normal.enabled) or normal is position:
        return
    if (fit := solid.fit(position, normal, elements)) >= 0.95:
        return
    fits = {
        layout: solid.fit(position, layout, elements)
        for layout in solid.other_layouts(normal, elements)
        if np.allclose(lengths(layout.fetch(elements.indices[:300])[:, :3]), 1, atol=0.02)
    }
    best = max(fits, key=fits.__getitem__, default=None)
    if best and fits[best] > max(fit + 0.1, 0.9):
        is_known = best.dtype != normal.dtype and "attribute" in attempt.named  # from the position
        cause = _layout(attempt, name, best)
        yield from [cause] * (not is_known)
    elif overruns(normal, elements):
        yield _runs_out(attempt, name)
        raise Unchecked


def colour_layout(attempt: Attempt) -> Iterator[Cause]:
    """Any colour may be meant, but not one that is read across a position or a normal."""
    roles, attributes = attempt.roles, attempt.draw.attributes
    known = [attributes[name] for name in (roles.position, roles.normal) if name in attributes]
    for name in sorted(attributes.keys() & set(roles.colourers) - {roles.position, roles.normal}):
        colour, stride, dtype = attributes[name], attempt.position.stride, attempt.position.dtype
        width = int(dtype[1])
        shared = [one for one in known if one.shares_buffer(colour) and one.offset < one.stride]
        taken = {one.offset + part * width for one in shared for part in range(3)}
        starts = range(0, stride - 2 * width, width)
        free = [start for start in starts if not taken & {start, start + 2 * width}]
        is_astray = colour.stride != stride or taken & {colour.offset, colour.offset + 2 * width}
        is_known = "attribute" in attempt.named
        if shared and free and is_astray and colour.size > 2 and colour.offset < stride:
            cause = _layout(
                attempt, name, replace(colour, dtype=dtype, stride=stride, offset=free[0])
            )
            yield from [cause] * (colour.stride == stride or not is_known)
        elif is_known and not (shared and not is_astray):
            _mend(attempt, name, Attribute(constant=(0.6, 0.6, 0.6, 1)))  # it may be misread too
        elif overruns(colour, attempt.draw.elements):
            yield _runs_out(attempt, name)
            raise Unchecked


def _mend(attempt: Attempt, name: str, right: Attribute) -> None:
    attempt.mend(lambda draw: replace(draw, attributes=draw.attributes | {name: right}))


def _unfed(attempt: Attempt, name: str) -> Cause | None:
    attribute = attempt.draw.attributes[name]
    place = attribute.place or attempt.line_of(name)
    if attribute.enabled and not len(attribute.data):
        help = (
            "bind a buffer first, and fill it from a typed array: a plain JS array gives no bytes"
        )
        return Cause("attribute", f"`{name}` reads from an empty buffer, or from none", help, place)
    if not attribute.is_unfed:
        return None
    if typo := misspelling(attempt.snapshot, name):
        text = f"`{name}` gets no data: the program looks up `{typo[0]}`, which the shaders lack"
        return Cause("attribute", text, f"look up `{name}`, spelt as in the shader", typo[1])
    help = "call enableVertexAttribArray" + " and vertexAttribPointer" * (not attribute.place)
    return Cause(
        "attribute", f"`{name}` gets no data: its array is not enabled", f"{help} for it", place
    )


def _layout(attempt: Attempt, name: str, right: Attribute) -> Cause:
    """Says what is wrong with an attribute, and mends it."""
    has = attempt.draw.attributes[name]
    _mend(attempt, name, right)
    if right.dtype != has.dtype:
        told = _GL_TYPES.get(has.dtype, np.dtype(has.dtype).name)
        text = f"`{name}` is read as {told}, and its buffer holds {np.dtype(right.dtype).name}"
        help = (
            "read it as FLOAT"
            if right.dtype == "f4"
            else "make the array np.float32 or Float32Array"
        )
        return Cause("attribute", text, help, has.place)
    parts = [
        ("size", min(has.size, 3), 3),
        ("stride", has.stride or has.size * int(has.dtype[1]), right.stride),
        ("offset", has.offset, right.offset),
    ]
    parts = [part for part in parts if part[1] != part[2]] or [("size", has.size, 3)]
    told, needs = (" and ".join(f"{part[0]} {part[side]}" for part in parts) for side in (1, 2))
    text = f"`{name}` is read with {told}, and its data has {needs}"
    return Cause(
        "attribute", text, "give vertexAttribPointer that; strides and offsets are bytes", has.place
    )


def _runs_out(attempt: Attempt, name: str) -> Cause:
    attribute, elements = attempt.draw.attributes[name], attempt.draw.elements
    help = "give bufferData all the data, in a typed array, and its size in bytes"
    if len(elements.indices) < elements.count and elements.data is not None:
        text = f"it draws {elements.count} indices, and their buffer holds {len(elements.indices)}"
        return Cause("indices", text, help, attempt.draw.place)
    text = (
        f"`{name}` runs out: its buffer's {len(attribute.data)} bytes hold {len(attribute.table)} "
        f"vertices, and the draw uses {int(elements.indices.max(initial=0)) + 1}"
    )
    return Cause("attribute", text, help, attribute.place)


def _indices(attempt: Attempt, right: Elements) -> Iterator[Cause]:
    has, place = attempt.draw.elements, attempt.draw.place
    if right is has:
        return
    if has.dtype != right.dtype:
        stored = np.dtype(right.dtype).name.replace("uint64", "int64")
        text = f"the indices are stored as {stored}, and drawn as {_GL_TYPES.get(has.dtype)}"
        help = (
            f"draw them as {_GL_TYPES[right.dtype]}"
            if right.dtype in _GL_TYPES
            else "use np.uint32"
        )
        yield Cause("indices", text, help, place)
    else:
        what = ("vertices" if has.data is None else "indices") + f" from {has.first}" * bool(
            has.first
        )
        text = f"it draws {has.count} {what}, and the mesh has {right.count}"
        if _count_shows(attempt, has, right):
            yield Cause("indices", text, f"draw {right.count}, from the start", place)
        else:
            attempt.note_unseen(text, "every face that comes into view is drawn")
    attempt.mend_fields(elements=right)


def _count_shows(attempt: Attempt, has: Elements, right: Elements) -> bool:
    shown, whole = (
        attempt.picks([replace(draw, elements=elements, depth_test=True) for draw in attempt.draws])
        for elements in (has, right)
    )
    # A missing face may come round at another moment, unless it lies across the axis of the turn.
    missing = face_normals(
        solid.corners_of(attempt.position, right.triangles[len(has.triangles) :])
    )
    cameras = attempt.cameras_of(attempt.draws) or ()
    ways = np.array([eye_normals(lensed(camera), missing) for camera in cameras])
    comes_round = ways.size and np.ptp(ways, axis=0).max() > 0.1
    return bool(
        is_blank(attempt.frames[-1]) or has.first or comes_round or (shown != whole).mean() > 0.002
    )
