"""Holds a lesson's SCENE to the types that the tools count on, converting where it can."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pyglm import glm

Converters = Mapping[str, Callable[[Any], Any]]  # by field; each raises if it cannot


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def _name(value: Any) -> Any:
    _require(isinstance(value, str) and value)
    return value


def _size(value: Any) -> tuple[int, int]:
    width, height = map(int, value)
    _require(min(width, height) > 0)
    return width, height


def _cycle_seconds(value: Any) -> float:
    _require(0 <= value < math.inf)
    return float(value) or 1.0  # a still scene repeats after any time


def _vertices(value: Any) -> Any:
    table = np.asarray(value, np.float32)
    _require(table.ndim == 2)
    return table


def _indices(value: Any) -> Any:
    if value is None:
        return None
    indices = np.asarray(value)
    _require(indices.dtype.kind in "iu" and indices.min(initial=0) >= 0)
    return indices if indices.itemsize <= 4 else indices.astype(np.uint32)


def _matrix(value: Any) -> Any:
    """From pyglm's, from four rows, or from WebGL's sixteen numbers."""
    numbers = np.asarray(value, float).ravel("F")
    _require(numbers.size == 16)
    return glm.mat4(*numbers)


def _projection(function: Any) -> Any:
    if isinstance(function(1.0), glm.mat4):
        return function
    _matrix(function(1.0))
    return lambda aspect: _matrix(function(aspect))


FOR_ANY_HOST: Converters = {
    "name": _name,
    "title": lambda value: str(value or ""),
    "folder": lambda value: value and Path(value),
    "size": _size,
    "light": lambda value: glm.vec3(*map(float, np.reshape(value, 3))),
    "cycle_seconds": _cycle_seconds,
}
FOR_THE_LAB: Converters = {  # which moves the camera and the object, and changes the mesh
    "vertices": _vertices,
    "indices": _indices,
    "placement": _matrix,
    "camera_matrix": _matrix,
    "projection_matrix": _projection,
}
