"""What LESSON may be. This loads no OpenGL, so that --help needs none."""

from pathlib import Path

from lighting import lessons

FOLDER = Path(lessons.__file__).parent
NAMES = ("directional", "point", "point-stale", "point-per-fragment")
COPY = "lesson.py"


def shaded_in(folder: Path) -> list[str]:
    """The lessons for which it has a shader."""
    ends = "vert", "frag"
    return [name for name in NAMES if any((folder / f"{name}.{end}").exists() for end in ends)]


def path_of(lesson: str) -> Path:
    if lesson in NAMES:
        return FOLDER / f"{lesson.replace('-', '_')}.py"
    return Path(lesson, COPY) if Path(lesson).is_dir() else Path(lesson)
