"""Each format's reader: a library, and what must be mended first for it to read the file truly."""

import io
import json
import logging
import re
import struct
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import numpy as np
import trimesh
from mapbox_earcut import triangulate_float64
from plyfile import PlyData, PlyElementParseError

from lighting.tools.errors import LightingError
from lighting.tools.vectors import Array, dots, transform

_STRIP, _FAN = 5, 6  # glTF's modes
_OBJ_POLYGON = rb"\nf((?: +[^ \n]+){4,})"


class Part(NamedTuple):
    positions: Array  # in the file's world
    normals: Array  # zero where the file gives none
    triangles: Array

    def without_stray_vertices(self) -> Part:
        used = np.zeros(len(self.positions), bool)
        used[self.triangles.astype(np.uint32)] = True  # unsigned, so that a negative index fails
        return Part(self.positions[used], self.normals[used], (used.cumsum() - 1)[self.triangles])


def read_obj(data: bytes) -> Iterator[Part]:
    text = re.sub(rb"#[^\n]*", b"", b"\n" + _plain_text(data))
    # A backslash joins lines, unless it is the second byte of a Chinese character.
    text = re.sub(rb"\n +", b"\n", text.replace(b"?\\\n", b"?\n").replace(b"\\\n", b" "))
    # OBJ states no counts, so a cut shows only in a last line that stops short.
    keyword, *last = text[text.rfind(b"\n") + 1 :].split() or [b""]
    slashes = {word.rstrip(b"/").count(b"/") for word in last}
    if keyword in (b"v", b"vn", b"f") and (len(last) < 3 or len(slashes) > 1):
        raise LightingError("the file is cut off")
    if re.search(rb"\nf[^\n]* 0[ /\n]", text):
        raise LightingError("a face names vertex 0, and OBJ counts from 1")
    lacks_some_normals = b"\nvn " in text and re.search(rb"\nf +\d+(/\d*)?/? ", text)
    if lacks_some_normals or re.search(rb"\nf [^\n-]*-", text):
        text = _with_whole_corners(text)
    return _through_trimesh(_with_triangles(text), "obj")


def _with_whole_corners(text: bytes) -> bytes:
    """trimesh counts a negative index from the file's end, and wants normals for all or none."""
    seen = {b"v": 0, b"vn": 0}
    zero_normal = text.count(b"\nvn ") + 1

    def whole(corner: bytes) -> bytes:
        vertex, _, normal, *_ = (corner + b"//").split(b"/")
        numbers = zip((int(vertex), int(normal or zero_normal)), seen.values(), strict=True)
        return b"%d//%d" % tuple(n if n > 0 else count + 1 + n for n, count in numbers)

    lines = text.split(b"\n")
    for number, line in enumerate(lines):
        keyword, *corners = line.split() or [b""]
        if keyword in seen:
            seen[keyword] += 1
        elif keyword == b"f":
            lines[number] = b" ".join([keyword, *map(whole, corners)])
    return b"\n".join([*lines, b"vn 0 0 0\n"])


def _with_triangles(text: bytes) -> bytes:
    """trimesh makes a fan of every polygon, which would fill in a concave one."""
    if not (polygons := [line.split() for line in re.findall(_OBJ_POLYGON, text)]):
        return text
    positions = np.array(re.findall(rb"\nv +(\S+) +(\S+) +(\S+)", text), float)
    words = np.array([word for polygon in polygons for word in polygon], object)
    corners = positions[[int(word.partition(b"/")[0]) - 1 for word in words]]
    triangles = words[_triangulate(corners, np.array([len(polygon) for polygon in polygons]))]
    faces = b"\nf %s %s %s" * len(triangles) % tuple(triangles.flat)
    return re.sub(_OBJ_POLYGON, b"", text) + faces


def read_stl(data: bytes) -> Iterator[Part]:
    binary_length = 84 + 50 * int.from_bytes(data[80:84], "little")
    if 0 <= len(data) - binary_length < 50:  # some tools pad the end
        return _through_trimesh(bytes(80) + data[80:binary_length], "stl")
    text = _plain_text(data).lower()
    # Even a binary file may start with "solid", so the end is what tells.
    if not re.search(rb"end ?solid", text[text.rfind(b"endfacet") + 1 :]):
        raise LightingError("the file is cut off, or is not STL")
    # One nameless solid: trimesh would take a name such as "vertex_1" for data.
    return _through_trimesh(b"solid\n%s\nendsolid\n" % re.sub(rb"solid[^\n]*", b"", text), "stl")


def read_ply(data: bytes) -> Iterator[Part]:
    if not re.search(rb"format\s+binary", data[:4096]):
        data = re.sub(rb" *\n\s*", b"\n", _plain_text(data))
    header, body = re.split(rb"end_header\r?\n", data, maxsplit=1)
    header = header.replace(b" vertex_index", b" vertex_indices")
    declarations = re.findall(rb"[\r\n]((?:format|element|property) [^\r\n]*)", header)
    with TemporaryFile() as file:  # plyfile is quick only on a real file, of triangles alone
        file.write(b"\n".join([b"ply", *declarations, b"end_header", body]))
        try:
            file.seek(0)
            ply = PlyData.read(file, known_list_len={"face": {"vertex_indices": 3}})
        except PlyElementParseError:
            file.seek(0)
            ply = PlyData.read(file)
    if not any(element.count for element in ply if element.name in ("face", "tristrips")):
        return
    vertices = ply["vertex"]
    positions = np.column_stack([vertices[axis] for axis in "xyz"]).astype(float)
    normals = np.zeros_like(positions)
    if "nx" in vertices:
        normals = np.column_stack([vertices[f"n{axis}"] for axis in "xyz"])
    yield Part(positions, normals, _ply_triangles(ply, positions).astype(int))


def _ply_triangles(ply: Any, positions: Array) -> Array:
    if "tristrips" in ply and ply["tristrips"].count:
        rows = ply["tristrips"]["vertex_indices"]
        strips = [one for row in rows for one in np.split(row, np.flatnonzero(row < 0))]
        strips = [one[one >= 0] for one in strips if (one >= 0).sum() >= 3]  # -1 starts a new one
        return np.asarray(trimesh.util.triangle_strips_to_faces(strips))
    faces: Array = ply["face"]["vertex_indices"]
    if faces.ndim == 2:
        return faces
    indices: Array = np.concatenate(faces)
    return indices[_triangulate(positions[indices], np.array([len(face) for face in faces]))]


def read_glb(data: bytes) -> Iterator[Part]:
    end = 20 + int.from_bytes(data[12:16], "little")
    scene = json.loads(data[20:end])
    if re.search("(draco_mesh|meshopt)_compression", str(scene.get("extensionsRequired"))):
        raise LightingError("its mesh is compressed; export it without Draco or meshopt")
    for primitive in (one for mesh in scene.get("meshes", ()) for one in mesh["primitives"]):
        attributes = primitive["attributes"]
        used = {attributes.get("POSITION"), attributes.get("NORMAL"), primitive.get("indices")}
        if any("sparse" in scene["accessors"][number] for number in used - {None}):
            raise LightingError("its vertices are in sparse accessors; export it without those")
        if primitive.get("mode") == _FAN:  # trimesh skips a fan, so it travels as a marked strip
            primitive["mode"], attributes["_FAN"] = _STRIP, attributes["POSITION"]
    text = json.dumps(scene).encode()
    chunks = struct.pack("<I", len(text)) + b"JSON" + text + data[end:]
    return _through_trimesh(data[:8] + struct.pack("<I", 12 + len(chunks)) + chunks, "glb")


def _through_trimesh(data: bytes, kind: str) -> Iterator[Part]:
    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    scene = trimesh.load_scene(io.BytesIO(data), kind, process=False, skip_materials=True)
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        mesh = scene.geometry[name]
        if not isinstance(mesh, trimesh.Trimesh) or mesh.is_empty:
            continue
        positions, triangles = np.asarray(mesh.vertices), np.array(mesh.faces)
        if "_FAN" in mesh.vertex_attributes:
            triangles[1::2] = triangles[1::2, ::-1]  # a strip turns every other one over
            triangles[:, 0] = triangles[0, 0]
        if np.linalg.det(matrix) < 0:  # a mirror flips the winding
            triangles = triangles[:, ::-1]
        # Asking for vertex_normals would invent some if the file has none.
        normals = mesh._cache.cache.get("vertex_normals", np.zeros_like(positions))
        normals = normals @ np.linalg.pinv(matrix[:3, :3])  # the inverse-transpose, for rows
        yield Part(transform(matrix[:3], positions), normals, triangles)


def _triangulate(corners: Array, sizes: Array) -> Array:
    """Rows of three numbers into `corners`, which holds one face's positions after another's."""
    starts = np.cumsum(sizes) - sizes
    triangles = [np.empty((0, 3), int)]
    for size in np.unique(sizes[sizes >= 3]):
        faces = starts[sizes == size, None] + np.arange(size)
        fans = faces[:, [(0, corner, corner + 1) for corner in range(1, size - 1)]]
        spokes = corners[faces[:, 1:]] - corners[faces[:, :1]]
        areas = np.cross(spokes[:, :-1], spokes[:, 1:])
        normals = areas.sum(axis=1)
        folds_back = (dots(areas, normals[:, None]) < 0).any(axis=1)
        triangles.append(fans[~folds_back].reshape(-1, 3))
        for face, normal in zip(faces[folds_back], normals[folds_back], strict=True):
            triangles.append(face[_clip_ears(corners[face], normal)])
    return np.concatenate(triangles)


def _clip_ears(corners: Array, normal: Array) -> Array:
    """A concave face, seen along the axis nearest to its normal. Earcut winds anticlockwise."""
    axis = abs(normal).argmax()
    outline = corners[:, [(axis + 1) % 3, (axis + 2) % 3]].astype(np.float64, order="C")
    triangles = triangulate_float64(outline, np.array([len(outline)], np.uint32)).reshape(-1, 3)
    return triangles if normal[axis] > 0 else triangles[:, ::-1]


def _plain_text(data: bytes) -> bytes:
    """ASCII with Unix line ends. Only comments and names ever hold anything else."""
    text = data.decode(json.detect_encoding(data), "replace").encode("ascii", "replace")
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\t", b" ")


READERS = {"obj": read_obj, "stl": read_stl, "ply": read_ply, "glb": read_glb}
