"""A reader's own model: centred, scaled to fit, and with its own normals."""

from pathlib import Path

import numpy as np

from lighting.tools.errors import LightingError, MissingExtraError
from lighting.tools.lab.meshes.normals import Mesh, flat, wound_outward
from lighting.tools.vectors import Array, lengths, unit

MAX_BYTES = 1 << 30
MAX_TRIANGLES = 4_000_000


def load_model(path: Path) -> Mesh:
    try:
        with np.errstate(all="ignore"):  # numbers that are not finite get their own message
            return _fit(*_read(path))
    except LightingError as error:
        raise LightingError(f"{path}: {error}") from error


def _read(path: Path) -> tuple[Array, Array, Array]:
    """The positions, normals and triangles of all the file's parts together."""
    kind = path.suffix.lower()[1:]
    if kind == "gltf":
        raise LightingError("export it as one binary .glb file, which holds the same model")
    if kind not in ("obj", "stl", "ply", "glb"):
        raise LightingError("--shape takes cube, sphere, torus, or an OBJ, STL, PLY or GLB file")
    if not path.is_file():
        raise LightingError("no such file")
    if path.stat().st_size > MAX_BYTES:
        raise LightingError("the file is past the limit of 1 GiB")
    if not (data := path.read_bytes()):
        raise LightingError("the file is empty")
    try:
        from lighting.tools.lab.meshes.model_formats import READERS
    except ImportError:
        raise MissingExtraError("mesh", "trimesh plyfile mapbox-earcut") from None
    try:
        parts = [part.without_stray_vertices() for part in READERS[kind](data)]
    except LightingError, MemoryError, OSError:
        raise
    except Exception as error:  # the parsers raise whatever they trip over
        raise LightingError(f"damaged or cut off, or not {kind.upper()} at all") from error
    if not any(len(part.triangles) for part in parts):
        raise LightingError("it has no faces")
    positions, normals, triangles = zip(*parts, strict=True)
    starts = np.cumsum([0, *map(len, positions[:-1])])
    renumbered = [rows + start for rows, start in zip(triangles, starts, strict=True)]
    return np.vstack(positions), np.vstack(normals), np.vstack(renumbered)


def _fit(positions: Array, normals: Array, triangles: Array) -> Mesh:
    if (count := len(triangles)) > MAX_TRIANGLES:
        raise LightingError(f"{count:,} triangles is past the limit of {MAX_TRIANGLES:,}")
    if not (np.isfinite(positions).all() and np.isfinite(normals).all()):
        raise LightingError("it has coordinates or normals that are not finite")
    low, high = positions.min(axis=0), positions.max(axis=0)
    # In float64, as a survey's coordinates are too large for float32 until they are centred.
    fitted = (positions - (low + high) / 2) / ((high - low).max() or 1)
    vertices = np.hstack([fitted, unit(normals)], dtype=np.float32)
    mesh = Mesh(vertices, triangles.ravel().astype(np.uint32))
    if (missing := lengths(mesh.normals) == 0).any():
        wound = wound_outward(mesh)
        mesh, has_own = flat(wound), ~missing[wound.indices]
        mesh.vertices[has_own] = vertices[wound.indices[has_own]]
    if not mesh.normals.any():
        raise LightingError("it has no faces with any area")
    return mesh
