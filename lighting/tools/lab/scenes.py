"""From settings to the values that a lesson is handed."""

import math
from dataclasses import replace

from pyglm import glm

from lighting.host.scene import Scene
from lighting.tools.errors import LightingError
from lighting.tools.lab.settings import Settings
from lighting.tools.messages import lab as words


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


def refuse_what_it_lacks(article: Scene, settings: Settings) -> None:
    if not article.has_bulb and settings.light and math.hypot(*settings.light) < 1e-6:
        raise LightingError(words.ZERO_DIRECTION())
    if not article.has_bulb and settings.no_ambient:
        raise LightingError(words.NO_AMBIENT_SWITCH(lesson=article.name))
    width, height = settings.size or article.size
    width *= settings.canvas_count
    x, y = settings.probe or (0, 0)
    if x >= width or y >= height:
        raise LightingError(words.OUTSIDE(x=x, y=y, width=width, height=height))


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
