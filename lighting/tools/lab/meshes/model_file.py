"""A reader's own model, through trimesh: centred, scaled to fit, and with its own normals."""

import io
import logging
from pathlib import Path
from typing import Any

import numpy as np

from lighting.tools.errors import LightingError, MissingExtraError
from lighting.tools.lab.meshes import normals
from lighting.tools.lab.meshes.model_formats import (
    FORMATS,
    check_triangle_count,
    refuse_concave_ply,
)
from lighting.tools.lab.meshes.normals import Mesh
from lighting.tools.vectors import lengths, unit

MAX_BYTES = 1 << 30


def load_model(path: Path) -> Mesh:
    try:
        with np.errstate(all="ignore"):  # numbers that are not finite get their own message
            return _fit(_read_parts(path))
    except LightingError as error:
        raise LightingError(f"{path}: {error}") from error


def _read_parts(path: Path) -> list[tuple[Any, Any]]:
    """Each trimesh mesh in the file, with the matrix that places it."""
    kind = path.suffix.lower()[1:]
    if kind == "gltf":
        raise LightingError("export it as one binary .glb file, which holds the same model")
    if kind not in FORMATS:
        raise LightingError("--shape takes cube, sphere, torus, or an OBJ, STL, PLY or GLB file")
    if not path.is_file():
        raise LightingError("no such file")
    if path.stat().st_size == 0:
        raise LightingError("the file is empty")
    if path.stat().st_size > MAX_BYTES:
        raise LightingError("the file is past the limit of 1 GiB")
    try:
        import trimesh
    except ImportError:
        raise MissingExtraError("mesh", "trimesh charset-normalizer") from None

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    data = FORMATS[kind](path.read_bytes())
    try:
        scene = trimesh.load_scene(io.BytesIO(data), kind, process=False, skip_materials=True)
        placed = [scene.graph[node] for node in scene.graph.nodes_geometry]
    except MemoryError:
        raise
    except Exception as error:  # trimesh's parsers raise whatever they trip over
        raise LightingError(f"damaged or cut off, or not {kind.upper()} at all") from error
    parts = [(scene.geometry[name], matrix) for matrix, name in placed]
    parts = [(part, matrix) for part, matrix in parts if len(getattr(part, "faces", ()))]
    if not parts:
        raise LightingError("it has no faces")
    for part, _ in parts:
        refuse_concave_ply(part.metadata.get("_ply_raw"))
    check_triangle_count(sum(len(part.faces) for part, _ in parts))
    return parts


def _fit(parts: list[tuple[Any, Any]]) -> Mesh:
    placed = [_place(part, matrix) for part, matrix in parts]
    # Axis by axis: numpy is slow across the rows of a narrow table.
    low = np.min([[axis.min() for axis in positions.T] for positions, *_ in placed], axis=0)
    high = np.max([[axis.max() for axis in positions.T] for positions, *_ in placed], axis=0)
    extent = (high - low).max()
    if not np.isfinite(extent):
        raise LightingError("it has coordinates that are not finite")

    meshes = []
    for positions, own_normals, indices in placed:
        vertices = np.zeros((len(positions), 6), np.float32)
        # In float64, as a survey's coordinates are too large for float32 until they are centred.
        vertices[:, :3] = (positions - (low + high) / 2) / (extent or 1)
        if own_normals is not None:
            vertices[:, 3:] = own_normals
        meshes.append(Mesh(vertices, indices.astype(np.uint32)))
    mesh = _fill_missing_normals(_join(meshes))
    if not mesh.normals.any():
        raise LightingError("it has no faces with any area")
    return mesh


def _place(part: Any, matrix: Any) -> tuple[Any, Any, Any]:
    """Positions, normals or None, and indices, in the file's world and without stray vertices."""
    positions, faces = np.asarray(part.vertices), np.asarray(part.faces)
    # Asking for vertex_normals would invent some if the file has none.
    own_normals = part._cache.cache.get("vertex_normals")
    if faces.ndim != 2 or positions.shape[1:] != (3,):
        raise LightingError("damaged or cut off: a face or a vertex is incomplete")
    if faces.min() < 0 or faces.max() >= len(positions):
        raise LightingError("damaged or cut off: a face names a vertex that is not there")

    used = np.zeros(len(positions), bool)
    used[faces] = True
    if not used.all():
        positions, faces = positions[used], (np.cumsum(used) - 1)[faces]
        own_normals = None if own_normals is None else own_normals[used]
    if own_normals is not None and not np.isfinite(own_normals).all():
        raise LightingError("it has normals that are not finite")

    if not np.array_equal(matrix, np.eye(4)):
        if not np.isfinite(matrix).all():
            raise LightingError("it has coordinates that are not finite")
        linear = matrix[:3, :3]
        positions = positions @ linear.T + matrix[:3, 3]
        faces = faces[:, ::-1] if np.linalg.det(linear) < 0 else faces  # a mirror flips the winding
        # The lesson's inverse-transpose, for normals that are rows.
        own_normals = None if own_normals is None else own_normals @ np.linalg.pinv(linear)
    return positions, None if own_normals is None else unit(own_normals), faces.ravel()


def _fill_missing_normals(mesh: Mesh) -> Mesh:
    missing = lengths(mesh.normals) == 0
    if not missing.any():
        return mesh
    mesh = normals.wound_outward(mesh)
    filled = normals.flat(mesh)
    if not missing.all():
        has_own = ~missing[mesh.indices]
        filled.vertices[has_own] = mesh.vertices[mesh.indices[has_own]]
    return filled


def _join(meshes: list[Mesh]) -> Mesh:
    if len(meshes) == 1:
        return meshes[0]
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)], dtype=np.uint32)
    indices = [mesh.indices + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(np.vstack([mesh.vertices for mesh in meshes]), np.concatenate(indices))
