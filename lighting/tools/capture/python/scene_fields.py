"""Holds a lesson's SCENE to the types that the tools count on, converting where it can."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pyglm import glm

Converters = Mapping[str, Callable[[Any], Any]]  # by field; each raises if it cannot


def _valid_if(holds: object, value: Any) -> Any:
    if not holds:
        raise ValueError
    return value


def _size(value: Any) -> Any:
    width, height = map(int, value)
    return _valid_if(min(width, height) > 0, (width, height))


def _indices(value: Any) -> Any:
    if value is None:
        return None
    indices = np.asarray(value)
    are_whole = indices.dtype.kind in "iu" and indices.min(initial=0) >= 0
    return _valid_if(are_whole, indices if indices.itemsize <= 4 else indices.astype(np.uint32))


def _matrix(value: Any) -> Any:
    """From pyglm's, from four rows, or from WebGL's sixteen numbers."""
    return glm.mat4(*np.asarray(value, float).reshape(16, order="F"))


def _projection(function: Any) -> Any:
    if isinstance(function(1.0), glm.mat4):
        return function
    _matrix(function(1.0))
    return lambda aspect: _matrix(function(aspect))


FOR_ANY_HOST: Converters = {
    "name": lambda value: _valid_if(isinstance(value, str) and value, value),
    "title": lambda value: str(value or ""),
    "folder": lambda value: value and Path(value),
    "size": _size,
    "light": lambda value: glm.vec3(*map(float, np.reshape(value, 3))),
    # A still scene repeats after any time.
    "cycle_seconds": lambda value: _valid_if(0 <= value < math.inf, float(value) or 1.0),
}
FOR_THE_LAB: Converters = {  # which moves the camera and the object, and changes the mesh
    "vertices": lambda value: _valid_if(np.ndim(value) == 2, np.asarray(value, np.float32)),
    "indices": _indices,
    "placement": _matrix,
    "camera_matrix": _matrix,
    "projection_matrix": _projection,
}
