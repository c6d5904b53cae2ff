"""What trimesh would misread in silence, format by format: mended, or refused before it loads."""

import codecs
import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from lighting.tools.errors import LightingError
from lighting.tools.lab.meshes.winding import refuse_concave

MAX_TRIANGLES = 4_000_000
_CUT_OFF = "the file is cut off"
_TRIANGULATE = "export it with its faces as plain triangles"
_FAN = 6
_PLY_BYTES = {b"char": 1, b"int8": 1, b"short": 2, b"int16": 2, b"int": 4, b"int32": 4}
_PLY_BYTES |= {b"float": 4, b"float32": 4, b"double": 8, b"float64": 8}


def check_triangle_count(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise LightingError(f"{count:,} triangles is past the limit of {MAX_TRIANGLES:,}")


def _plain_text(data: bytes) -> bytes:
    """ASCII with Unix line ends. Only comments and names ever hold anything else."""
    text = data.decode(json.detect_encoding(data), "replace").encode("ascii", "replace")
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\t", b" ")


def _obj(data: bytes) -> bytes:
    text = re.sub(rb"#[^\n]*", b"", b"\n" + _plain_text(data))
    # A backslash joins lines, unless it is the second byte of a Chinese character.
    text = text.replace(b"?\\\n", b"?\n").replace(b"\\\n", b" ")
    text = re.sub(rb"\n +", b"\n", text)
    check_triangle_count(text.count(b"\nf "))
    # OBJ states no counts, so a cut shows only in a last line that stops short.
    keyword, *last = text[text.rfind(b"\n") + 1 :].split() or [b""]
    if keyword in (b"v", b"vn", b"f") and (
        len(last) < 3 or len({word.rstrip(b"/").count(b"/") for word in last}) > 1
    ):
        raise LightingError(_CUT_OFF)
    faces = text[text.find(b"\nf ") :]
    if re.search(rb" 0[ /\n]", faces) and re.search(rb"\nf[^\n]* 0[ /\n]", faces):
        raise LightingError("a face names vertex 0, and OBJ counts from 1")
    if b"-" in faces and re.search(rb"\nf [^\n-]*-", faces):
        text = _with_absolute_indices(text)
    if polygons := re.findall(rb"\nf((?: +[^ \n]+){4,})", text):
        with suppress(ValueError):  # trimesh will say that it is damaged
            positions = np.array(re.findall(rb"\nv +([^ \n]+) +([^ \n]+) +([^ \n]+)", text), float)
            corners = re.sub(rb"/[^ \n]*", b"", b"\n".join(polygons)).split(b"\n")
            refuse_concave(positions, [[int(n) - 1 for n in line.split()] for line in corners])
    if b"\nvn " in text and re.search(rb"\nf +\d+(/\d*)?/? ", text):
        text = _with_a_normal_for_every_face(text)
    return text


def _with_a_normal_for_every_face(text: bytes) -> bytes:
    """trimesh drops all normals if one face lacks them. A zero normal is filled in later."""
    zero = b"%d" % (text.count(b"\nvn ") + 1)

    def corner(found: re.Match[bytes]) -> bytes:
        return b" " + found[1] + b"//" + (found[2] or zero)

    def face(line: re.Match[bytes]) -> bytes:
        return re.sub(rb" (\d+)(?:/\d*(?:/(\d*))?)?", corner, line[0])

    return re.sub(rb"\nf [^\n]*", face, text) + b"\nvn 0 0 0\n"


def _with_absolute_indices(text: bytes) -> bytes:
    """A negative index counts back from its own line. trimesh counts from the end of the file."""
    seen = {b"v": 0, b"vt": 0, b"vn": 0}
    lines = text.split(b"\n")
    for number, line in enumerate(lines):
        keyword, *corners = line.split() or [b""]
        if keyword in seen:
            seen[keyword] += 1
        elif keyword == b"f":
            lines[number] = b"f " + b" ".join(
                b"/".join(
                    b"%d" % (count + 1 + int(index)) if re.fullmatch(rb"-\d{1,9}", index) else index
                    for index, count in zip(corner.split(b"/"), seen.values(), strict=False)
                )
                for corner in corners
            )
    return b"\n".join(lines)


def _stl(data: bytes) -> bytes:
    count = int.from_bytes(data[80:84], "little")
    binary_length = 84 + 50 * count
    if 0 <= len(data) - binary_length < 50:  # some tools pad the end
        check_triangle_count(count)
        return bytes(80) + data[80:binary_length]
    text = _plain_text(data).lower()
    # Even a binary file may start with "solid", so the end is what tells.
    if not re.search(rb"end ?solid", text[text.rfind(b"endfacet") + 1 :]):
        raise LightingError(f"{_CUT_OFF}, or is not STL")
    check_triangle_count(text.count(b"endfacet"))
    # One nameless solid: trimesh would take a name such as "vertex_1" for data.
    return b"solid\n" + re.sub(rb"solid[^\n]*", b"", text) + b"\nendsolid\n"


def _ply(data: bytes) -> bytes:
    binary = re.search(rb"format\s+binary", data[:4096])
    data = data.removeprefix(codecs.BOM_UTF8) if binary else _plain_text(data)
    end = data.find(b"end_header")
    if end < 0:
        raise LightingError(f"{_CUT_OFF}, or is not PLY")
    header = re.sub(rb"\n\s*(comment|obj_info)[^\n]*|\n\s*(?=\n)", b"", data[:end].lstrip())
    counts = {name: int(n) for name, n in re.findall(rb"element +(\w+) +(\d{1,18})", header)}
    check_triangle_count(counts.get(b"face", 0))
    if counts.get(b"tristrips"):
        raise LightingError(f"it holds triangle strips; {_TRIANGULATE}")
    if binary and _mixes_polygons(header, len(data) - data.find(b"\n", end) - 1):
        raise LightingError(f"its faces have different numbers of corners; {_TRIANGULATE}")
    body: bytes | memoryview = memoryview(data)[end:]
    if not binary:
        body = re.sub(rb"\n\s+", b"\n", data[end:].rstrip()) + b"\n"
        last = body[body.rfind(b"\n", 0, -1) :].split()
        ends_in_face = list(counts)[-1:] == [b"face"] and counts[b"face"] and last
        if body.count(b"\n") <= sum(counts.values()) or (
            ends_in_face and last[0].isdigit() and len(last) <= int(last[0][:9])
        ):
            raise LightingError(_CUT_OFF)
    return header + body


def _mixes_polygons(header: bytes, body_bytes: int) -> bool:
    """Whether a binary body is longer than triangles would make it, and fits no one other size."""
    fixed = per_corner = 0
    for count, properties in re.findall(
        rb"element +\w+ +(\d{1,18})((?:\s+property[^\n]*)*)", header
    ):
        for words in (line.split() for line in properties.strip().split(b"\n")):
            sizes = [_PLY_BYTES.get(word.lstrip(b"u"), 0) for word in words[1:-1]]
            fixed += int(count) * sum(sizes[:2])
            per_corner += int(count) * sum(sizes[2:]) * (2 if words[-1:] == [b"texcoord"] else 1)
    corners = (body_bytes - fixed) / (per_corner or 1)
    return bool(per_corner) and corners > 3 and not corners.is_integer()


def refuse_concave_ply(elements: Any) -> None:
    """`elements` is what trimesh has read, before it made triangles of it."""
    if elements and "face" in elements:
        vertices, faces = elements["vertex"]["data"], elements["face"]["data"]
        names = faces.keys() if isinstance(faces, dict) else faces.dtype.names
        polygons = faces[next(name for name in names if name.startswith("vertex_ind"))]
        polygons = polygons["f1"] if polygons.dtype.names else polygons
        if polygons.shape[1:] != (3,):
            refuse_concave(np.column_stack([vertices[axis] for axis in "xyz"]), list(polygons))


def _glb(data: bytes) -> bytes:
    if data[:4] == b"glTF" and len(data) < int.from_bytes(data[8:12], "little"):
        raise LightingError(_CUT_OFF)
    description = data[20 : 20 + int.from_bytes(data[12:16], "little")]
    if re.search(rb'"extensionsRequired"[^\]]*(draco_mesh|meshopt)_compression', description):
        raise LightingError("its mesh is compressed; export it without Draco or meshopt")
    with suppress(
        ValueError, LookupError, TypeError, AttributeError
    ):  # trimesh will say it is damaged
        scene = json.loads(description)
        for part in (part for mesh in scene.get("meshes", ()) for part in mesh["primitives"]):
            if part.get("mode") == _FAN:
                raise LightingError(f"it holds triangle fans; {_TRIANGULATE}")
            used = [
                part["attributes"].get("POSITION"),
                part["attributes"].get("NORMAL"),
                part.get("indices"),
            ]
            if any("sparse" in scene["accessors"][number] for number in used if number is not None):
                raise LightingError("its vertices are in sparse accessors; export it without those")
    return data


FORMATS: dict[str, Callable[[bytes], bytes]] = {"obj": _obj, "stl": _stl, "ply": _ply, "glb": _glb}
