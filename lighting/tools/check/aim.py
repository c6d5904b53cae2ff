"""An article's own scene, where that is what an attempt is meant to draw."""

import math
from typing import NamedTuple

import numpy as np

from lighting.lessons.point import AMBIENT_ON, DEGREES_PER_SECOND
from lighting.tools.capture.names import NAMES
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.lab.article_sum import DIRECTIONAL_AMBIENT
from lighting.tools.vectors import Array


class Aim(NamedTuple):
    has_bulb: bool
    field_of_view: float  # radians
    eye_light: Array  # the way to the light, or the bulb, in an eye space that looks along +z
    ambient: float

    def angle(self, seconds: float) -> float:
        if self.has_bulb:
            return math.radians(DEGREES_PER_SECOND * seconds)
        return (math.sin(seconds) + 1) * math.pi


def aim_of(name: str | None) -> Aim | None:
    if name not in NAMES:
        return None
    scene = Lesson(name).scene
    light = np.append(np.array(scene.light, float) * (1 if scene.has_bulb else -1), scene.has_bulb)
    eye_light = (np.array(scene.camera_matrix, float) @ light)[:3] * (1, 1, -1)
    field_of_view = 2 * math.atan(1 / scene.projection_matrix(1)[1][1])
    return Aim(
        scene.has_bulb,
        field_of_view,
        eye_light,
        AMBIENT_ON.x if scene.has_bulb else DIRECTIONAL_AMBIENT,
    )
