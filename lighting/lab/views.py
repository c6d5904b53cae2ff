"""From settings to what each canvas runs: a lesson, and the values that it is handed."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pyglm import glm

from lighting.errors import LightingError
from lighting.lab.settings import Settings
from lighting.lab.shapes import mesh_for
from lighting.lessons import LESSONS, Lesson
from lighting.lessons.scene import Scene

_MISTAKES: dict[str | None, tuple[str, Callable[[glm.mat4], glm.mat4]]] = {
    "model": ("Mistake: model matrix", lambda model: model),
    "none": ("Mistake: no normal matrix", lambda _: glm.mat4()),
}


class View(NamedTuple):
    lesson: Lesson
    scene: Scene
    label: str = ""


def views_for(settings: Settings) -> list[View]:
    """One view, or with `split` the mistake and then the fix."""
    lesson = LESSONS[settings.lesson]
    if not settings.split:
        return [View(lesson, scene_for(settings))]
    chosen = settings.normal_matrix if settings.normal_matrix in _MISTAKES else None
    fix = lesson if lesson.has_normal_matrix else LESSONS["point"]
    # The second article has a demo of its own for the mistake.
    mistake = LESSONS["point-stale"] if fix.name == "point" and not chosen else fix
    chosen = chosen or "none"
    return [
        View(mistake, scene_for(replace(settings, normal_matrix=chosen)), _MISTAKES[chosen][0]),
        View(fix, scene_for(replace(settings, normal_matrix=None)), "Fix: inverse-transpose"),
    ]


def lesson_names(settings: Settings) -> set[str]:
    """The lessons that a window on this one may come to show."""
    second_article = settings.lesson in ("point", "point-stale")
    return {"point", "point-stale"} if second_article else {settings.lesson}


def scene_for(settings: Settings) -> Scene:
    article = LESSONS[settings.lesson].article
    mistake = _MISTAKES.get(settings.normal_matrix)
    return replace(
        article,
        size=settings.canvas_size,
        mesh=mesh_for(article.mesh, settings.shape, settings.normals),
        light=glm.vec3(*settings.light_vector),
        ambient_on=not settings.no_ambient,
        camera_matrix=_camera_matrix(article, settings),
        model_matrix=_model_matrix(article, settings),
        normal_matrix=mistake[1] if mistake else article.normal_matrix,
    )


def check_bulb(view: View, seconds: float) -> None:
    """A vertex has no direction to a bulb in the same place, and GL would draw garbage."""
    if view.lesson.per_fragment:
        return
    lit_as = view.scene.model_matrix(seconds) if view.lesson.has_normal_matrix else glm.mat4()
    object_bulb = np.array(glm.inverse(lit_as) * view.scene.light)
    in_reach = abs(object_bulb).max() < 0.501  # every mesh fits the unit cube
    if in_reach and (abs(view.scene.mesh.positions - object_bulb) < 1e-6).all(axis=1).any():
        raise LightingError(
            "--light: the bulb is exactly on a vertex, which then has no direction to it"
        )


def _world_centre(article: Scene) -> glm.vec3:
    return glm.vec3(article.model_matrix(0)[3])


def _model_matrix(article: Scene, settings: Settings) -> Callable[[float], glm.mat4]:
    if (settings.stretch, settings.move) == (Settings.stretch, Settings.move):
        return article.model_matrix
    centre = _world_centre(article)
    placement = (
        glm.translate(centre + glm.vec3(*settings.move))
        * glm.scale(glm.vec3(*settings.stretch))
        * glm.translate(-centre)
    )
    return lambda seconds: placement * article.model_matrix(seconds)


def _camera_matrix(article: Scene, settings: Settings) -> glm.mat4:
    camera, centre = article.camera_matrix, _world_centre(article)
    if settings.orbit != Settings.orbit:
        around, up = map(glm.radians, settings.orbit)
        world_right = glm.vec3(glm.row(camera, 0))
        swing = glm.rotate(up, world_right) * glm.rotate(-around, glm.vec3(0, 1, 0))
        camera = camera * glm.translate(centre) * swing * glm.translate(-centre)
    # Zooming out steps back. Zooming in changes the lens, so as not to cross the near plane.
    step_back = (camera * glm.vec4(centre, 1)).z * (1 / min(settings.zoom, 1) - 1)
    width, height = settings.canvas_size
    fit_in_half = min(width / height, 1) if settings.split else 1
    lens = max(settings.zoom, 1) * fit_in_half
    return glm.scale(glm.vec3(lens, lens, 1)) * glm.translate(glm.vec3(0, 0, step_back)) * camera
