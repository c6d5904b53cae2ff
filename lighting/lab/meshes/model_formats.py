"""What trimesh would misread in silence, format by format: mended, or refused before it loads."""

import codecs
import json
import re
from collections.abc import Callable

from lighting.errors import LightingError

MAX_TRIANGLES = 4_000_000
_CUT_OFF = "the file is cut off"


def check_triangle_count(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise LightingError(f"{count:,} triangles is past the limit of {MAX_TRIANGLES:,}")


def _plain_text(data: bytes) -> bytes:
    """ASCII with Unix line ends. Only comments and names ever hold anything else."""
    text = data.decode(json.detect_encoding(data), "replace").encode("ascii", "replace")
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\t", b" ")


def _obj(data: bytes) -> bytes:
    text = re.sub(rb"#[^\n]*", b"", b"\n" + _plain_text(data)).replace(b"\\\n", b" ")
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
    return text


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


def _glb(data: bytes) -> bytes:
    if data[:4] == b"glTF" and len(data) < int.from_bytes(data[8:12], "little"):
        raise LightingError(_CUT_OFF)
    description = data[20 : 20 + int.from_bytes(data[12:16], "little")]
    if re.search(rb'"extensionsRequired"[^\]]*(draco_mesh|meshopt)_compression', description):
        raise LightingError("its mesh is compressed; export it without Draco or meshopt")
    return data


FORMATS: dict[str, Callable[[bytes], bytes]] = {"obj": _obj, "stl": _stl, "ply": _ply, "glb": _glb}
