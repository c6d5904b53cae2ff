"""The articles' JS, statement for statement. This file lists the lessons; each has its own."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lighting.gl.glsl import Shaders
    from lighting.lessons.scene import Demo, Scene


class Lesson(NamedTuple):
    name: str  # also the name of its two shader files
    module: str  # imported on first use, so that --help needs no OpenGL
    title: str
    has_bulb: bool = True  # else the light is a direction
    per_fragment: bool = False
    has_normal_matrix: bool = True

    @property
    def article(self) -> "Scene":
        scene: Scene = import_module(f"{__name__}.{self.module}").ARTICLE
        return scene

    def set_up(self, shaders: "Shaders", scene: "Scene") -> "Demo":
        demo: Demo = import_module(f"{__name__}.{self.module}").Demo(shaders, scene)
        return demo


LESSONS = {
    lesson.name: lesson
    for lesson in (
        Lesson(
            "directional",
            "directional",
            "Directional light",
            has_bulb=False,
            per_fragment=True,
        ),
        Lesson("point", "point", "Point light"),
        Lesson("point-stale", "point_stale", "Point light, stale normals", has_normal_matrix=False),
        Lesson("point-per-fragment", "point", "Point light, per fragment", per_fragment=True),
    )
}
