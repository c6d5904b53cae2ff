"""Everything that decides a picture. The defaults give the article's own."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path

from lighting.tools.errors import LightingError

Vector = tuple[float, float, float]

SHAPES = ("cube", "sphere", "torus")
NORMALS = ("flat", "smooth")
NORMAL_MATRICES = ("inverse-transpose", "model", "none")
OVERLAYS = ("normals", "light")
ZOOM_RANGE = (0.1, 10)
MAX_PIXELS = 40_000_000


@dataclass(frozen=True)
class Settings:
    lesson: str  # a name, or a path
    seconds: float = 0
    moment_is_given: bool = field(default=True, compare=False)  # else two canvases pick their own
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
    uniforms: tuple[tuple[str, tuple[float, ...]], ...] = ()
    show: tuple[str, ...] = ()
    split: bool = False
    beside: str | None = None  # a second lesson
    probe: tuple[int, int] | None = None  # a pixel of the whole picture, from the top left
    paint: tuple[str, int] | None = None  # "vert" or "frag", and a line of that file

    def __post_init__(self) -> None:
        if self.split and self.beside:
            raise LightingError("--split and --beside both want the second canvas; choose one")
        if self.size and math.prod(self.size) * self.canvas_count > MAX_PIXELS:
            raise LightingError(f"--size: the picture is past the limit of {MAX_PIXELS:,} pixels")

    @property
    def canvas_count(self) -> int:
        return 2 if self.split or self.beside else 1

    @property
    def has_other_mesh(self) -> bool:
        return self.shape != "cube" or self.normals is not None

    def unmarked(self) -> Settings:
        """Without what is only drawn over the lesson's picture."""
        return replace(self, show=(), probe=None, paint=None)
