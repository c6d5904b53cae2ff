"""From settings to the values that a lesson is handed, and from its world to its pixels."""

from dataclasses import replace

import numpy as np
from pyglm import glm

from lighting.host.scene import Scene
from lighting.tools.lab.settings import Settings
from lighting.tools.vectors import Array, transform

BULB_RADIUS = 6  # pixels, at a stroke scale of 1


def scene_for(article: Scene, settings: Settings) -> Scene:
    """`article` is the lesson's own, perhaps with another mesh already."""
    size = settings.size or article.size
    centre = glm.vec3(article.placement[3])
    stretch = glm.scale(glm.vec3(*settings.stretch))
    placement = glm.translate(centre + glm.vec3(*settings.move)) * stretch * glm.translate(-centre)
    return replace(
        article,
        size=size,
        light=glm.vec3(*settings.light) if settings.light else article.light,
        ambient_on=article.ambient_on and not settings.no_ambient,
        placement=placement * article.placement,
        camera_matrix=_camera_matrix(article.camera_matrix, centre, size, settings),
    )


def swing(camera: glm.mat4, world_centre: glm.vec3, around: float, up: float) -> glm.mat4:
    """Turns the world about a centre, as it seems to when the camera orbits by those degrees."""
    tilt = glm.rotate(glm.radians(up), glm.vec3(glm.row(camera, 0)))
    turn = glm.rotate(glm.radians(-around), glm.vec3(0, 1, 0))
    return glm.translate(world_centre) * tilt * turn * glm.translate(-world_centre)


def _camera_matrix(
    camera: glm.mat4, world_centre: glm.vec3, size: tuple[int, int], settings: Settings
) -> glm.mat4:
    if settings.orbit != Settings.orbit:
        camera = camera * swing(camera, world_centre, *settings.orbit)
    # Zooming out steps back. Zooming in changes the lens, so as not to cross the near plane.
    step_back = (camera * glm.vec4(world_centre, 1)).z * (1 / min(settings.zoom, 1) - 1)
    fit_in_half = min(size[0] / size[1], 1) if settings.canvas_count > 1 else 1
    lens = max(settings.zoom, 1) * fit_in_half
    return glm.scale(glm.vec3(lens, lens, 1)) * glm.translate(glm.vec3(0, 0, step_back)) * camera


class Camera:
    def __init__(self, scene: Scene) -> None:
        """A matrix that is not finite counts as zero, which puts nothing in view."""
        self.size = scene.size
        self.stroke_scale = float(max(min(scene.size) / 300, 0.7) ** 0.75)
        self.world_to_eye = _finite(scene.camera_matrix)
        projection = _finite(scene.projection_matrix(scene.aspect))
        self.world_to_clip = projection @ self.world_to_eye
        # Depth has few digits, and for a perspective x, y and w say it all.
        self._rows = [0, 1, 3] if projection[3, 2] else [0, 1, 2]

    def from_clip(self, clip: Array) -> Array:
        """World positions, from the vertex shader's own gl_Position."""
        matrix = self.world_to_clip[self._rows]
        world: Array = (clip[..., self._rows] - matrix[:, 3]) @ np.linalg.pinv(matrix[:, :3]).T
        return world

    def to_canvas(self, world_points: Array) -> Array:
        """Pixels from the top left, and depth from 0 to 1 within view; NaN behind the eye."""
        clip = transform(self.world_to_clip, world_points)
        ndc = clip[..., :3] / np.where(clip[..., 3:] > 1e-3, clip[..., 3:], np.nan)
        canvas: Array = (ndc * (1, -1, 1) + 1) / 2 * (*self.size, 1)
        return canvas

    def ends(self, world_tails: Array, vectors: Array) -> tuple[Array, Array]:
        return self.to_canvas(world_tails), self.to_canvas(world_tails + vectors)

    def pixel_of(self, world_point: Array) -> tuple[int, int] | None:
        x, y, _ = self.to_canvas(world_point)
        return (int(x), int(y)) if 0 <= x < self.size[0] and 0 <= y < self.size[1] else None

    def bulb_mark(self, world_bulb: Array) -> tuple[Array, bool]:
        """Its place on the canvas, kept within the rim, and whether that is where it really is."""
        x, y, z, w = transform(self.world_to_clip, _finite(world_bulb))
        half = np.array(self.size) / 2
        reach = np.maximum(half - 2.6 * BULB_RADIUS * self.stroke_scale, 1)
        offset = np.array([x, -y]) * half  # from the canvas's centre, times w
        overshoot = max(*abs(offset) / reach, 1e-9)
        if w < overshoot:
            return np.append(half + offset / overshoot, 0), False
        return np.append(half + offset / w, (z / w + 1) / 2), True


def _finite(numbers: object) -> Array:
    array = np.array(numbers, float)
    return array if np.isfinite(array).all() else np.zeros_like(array)
