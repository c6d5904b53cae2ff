"""What a script's process is asked to do, and what it leaves behind. This loads no OpenGL."""

import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from lighting.tools.messages import Message

if TYPE_CHECKING:
    from lighting.tools.capture.snapshot import Snapshot

# In the folder that the two processes share.
REQUEST, OUTCOME, FILES, STOP = "request", "outcome", "files", "stop"
GRACE_SECONDS = 3  # for a program to end by itself, once its window has closed


class Request(NamedTuple):
    script: Path
    seconds: float
    args: Sequence[str]
    scene_values: Mapping[str, Sequence[float]]
    language: str
    is_lesson: bool
    folder: Path  # to run in
    root: Path | None = None  # to import from, besides the script's own


class Unworded(NamedTuple):
    """A sentence for the first process to put into words. It adds the commands to try."""

    message: Message
    facts: Mapping[str, object] = {}


class Outcome(NamedTuple):
    snapshot: "Snapshot"
    gave_up: Unworded | None = None
    note: Unworded | None = None
    failure_text: Unworded | None = None
    missing_module: str | None = None  # "." for a relative import
    error: str = ""  # a LightingError's, which is about this machine


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Our classes go by name alone. In a script's process, `lighting` may be the learner's."""
        if isinstance(value, type) and value.__module__.startswith("lighting.tools."):
            return resolve_name, (f"{value.__module__}:{value.__qualname__}",)
        return NotImplemented


def save(value: object, path: Path) -> None:
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        _Pickler(file, protocol=4).dump(value)  # in which numpy 2 reads numpy 1's arrays
    draft.replace(path)


def load(path: Path) -> Any:
    return pickle.loads(path.read_bytes())
