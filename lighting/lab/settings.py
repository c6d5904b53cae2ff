"""Everything that decides a picture. The defaults give the article's own."""

import math
from dataclasses import dataclass
from pathlib import Path

from lighting.errors import LightingError
from lighting.lessons import LESSONS

Vector = tuple[float, float, float]

SHAPES = ("cube", "sphere", "torus")
NORMALS = ("flat", "smooth")
NORMAL_MATRICES = ("inverse-transpose", "model", "none")
OVERLAYS = ("normals", "light")
ZOOM_RANGE = (0.1, 10)
MAX_PIXELS = 40_000_000


@dataclass(frozen=True)
class Settings:
    lesson: str
    seconds: float = 0
    size: tuple[int, int] | None = None  # of one canvas; None for the article's
    samples: int | None = None
    shaders: Path | None = None
    light: Vector | None = None  # None for the article's
    no_ambient: bool = False
    shape: str = "cube"  # or a file
    normals: str | None = None  # None for the shape's own
    normal_matrix: str | None = None  # None for the lesson's own
    stretch: Vector = (1, 1, 1)
    move: Vector = (0, 0, 0)
    orbit: tuple[float, float] = (0, 0)  # degrees around, and degrees up
    zoom: float = 1
    show: tuple[str, ...] = ()
    split: bool = False
    probe: tuple[int, int] | None = None  # a pixel of the whole picture, from the top left

    def __post_init__(self) -> None:
        lesson = LESSONS[self.lesson]
        if not lesson.has_bulb and self.light and math.hypot(*self.light) < 1e-6:
            raise LightingError("--light: a direction cannot be zero")
        if not lesson.has_bulb and self.no_ambient:
            raise LightingError(
                f"--no-ambient: {lesson.name} has no such switch; its ambient light is the "
                f"constant 0.3 in {lesson.name}.frag, which `lighting shaders DIR` lets you edit"
            )
        if not (lesson.has_normal_matrix or self.split or self.normal_matrix in (None, "none")):
            raise LightingError(f"--normal-matrix: {lesson.name} has none; use the lesson point")
        if self.size and math.prod(self.size) * self.canvas_count > MAX_PIXELS:
            raise LightingError(f"--size: the picture is past the limit of {MAX_PIXELS:,} pixels")

    @property
    def canvas_count(self) -> int:
        return 2 if self.split else 1

    @property
    def canvas_size(self) -> tuple[int, int]:
        return self.size or LESSONS[self.lesson].article.size

    @property
    def picture_size(self) -> tuple[int, int]:
        width, height = self.canvas_size
        return width * self.canvas_count, height

    @property
    def light_vector(self) -> Vector:
        x, y, z = self.light or (round(axis, 6) for axis in LESSONS[self.lesson].article.light)
        return x, y, z
