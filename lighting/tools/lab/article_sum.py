"""The articles' arithmetic in numpy, on the inputs that GL holds: what the probe predicts."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lighting.gl.shader_file import read_shader, with_version
from lighting.tools.capture.names import NAMES
from lighting.tools.capture.snapshot import Draw
from lighting.tools.vectors import Array, dots, transform, unit

RED = np.array([1.0, 0, 0])  # as in directional.frag
DIRECTIONAL_AMBIENT = 0.3


class Terms(NamedTuple):
    """Red, green and blue, where 1 is full."""

    ambient: Array
    diffuse: Array
    alpha: float = 1


def article_sum(draw: Draw, triangle: Array, weights: Array) -> Terms | None:
    """At one point of a triangle. None unless the draw has one of our lessons' own shaders."""
    lesson = _lesson_with(draw.vertex.text, draw.fragment.text)
    if lesson == "directional":
        return _directional(draw.uniforms, draw.fetch(triangle), weights)
    if lesson:
        return _point(draw.uniforms, draw.fetch(triangle), weights, lesson == "point-per-fragment")
    return None


def _directional(uniforms: dict[str, Array], corners: dict[str, Array], weights: Array) -> Terms:
    world_normal = unit(transform(uniforms["normalMatrix"], weights @ corners["normal"])[:3])
    cosine = np.clip(world_normal @ unit(-uniforms["lightDirection"]), 0, 1)
    return Terms(RED * DIRECTIONAL_AMBIENT, RED * cosine)


def _point(
    uniforms: dict[str, Array], corners: dict[str, Array], weights: Array, per_fragment: bool
) -> Terms:
    # point-stale has neither matrix.
    positions = transform(uniforms.get("u_ModelMatrix", np.eye(4)), corners["a_Position"])[:, :3]
    normals = unit(transform(uniforms.get("u_NormalMatrix", np.eye(4)), corners["a_Normal"])[:, :3])
    to_light = uniforms["u_LightPosition"] - positions
    colour = weights @ corners["a_Color"]
    if per_fragment:
        lit = colour * (unit(weights @ normals) @ unit(weights @ to_light))
    else:
        lit = (weights * dots(normals, unit(to_light))) @ corners["a_Color"]
    ambient = colour * uniforms["u_AmbientColor"]
    return Terms(ambient[:3], lit[:3] * uniforms["u_LightColor"][:3], colour[3] + ambient[3])


@lru_cache(maxsize=8)
def _lesson_with(vertex_text: str, fragment_text: str) -> str | None:
    """Comments and spacing may differ."""
    for name in NAMES:
        ours = "".join(with_version(read_shader(f"{name}.{end}")) for end in ("vert", "frag"))
        if "".join(ours.split()) == "".join((vertex_text + fragment_text).split()):
            return name
    return None
