"""What a PATH given to `check` is."""

from pathlib import Path
from typing import Literal, NamedTuple

from lighting.tools.capture.browser.page_files import is_page, page_in, web_address
from lighting.tools.capture.names import COPY, NAMES, path_of, shaded_in
from lighting.tools.errors import LightingError
from lighting.tools.messages import commands as messages

_SCRIPTS, _SHADERS = (".py", ".pyw"), (".vert", ".frag")


class Submission(NamedTuple):
    kind: Literal["script", "page", "shaders"]
    target: str  # a path, or a page's address


def find_submission(text: str) -> Submission:
    if web_address(text) or text.startswith("file:"):
        return Submission("page", text)
    path = Path(text).expanduser()
    if not path.exists() and text in NAMES:
        return Submission("script", str(path_of(text)))
    if not path.exists():
        raise LightingError(messages.NO_SUCH_PATH(path=text))
    if path.is_dir():
        return _in_folder(path)
    if is_page(path):
        return Submission("page", str(path))
    if path.suffix.lower() in _SCRIPTS:
        return Submission("script", str(path))
    if path.suffix.lower() in _SHADERS and (path.parent / COPY).exists():
        return Submission("script", str(path.parent / COPY))
    if path.suffix.lower() in _SHADERS and path.stem in NAMES:
        return Submission("shaders", str(path))
    raise LightingError(messages.NOT_CHECKABLE(path=text))


def _in_folder(folder: Path) -> Submission:
    if (folder / COPY).exists():
        return Submission("script", str(folder / COPY))
    if page := page_in(folder):
        return Submission("page", str(page))
    entries = [path for path in folder.iterdir() if not path.name.startswith((".", "__"))]
    scripts = [path for path in entries if path.suffix.lower() in _SCRIPTS]
    if len(scripts) > 1:
        scripts = [path for path in scripts if path.stem.lower() == "main"]
    if scripts:
        return Submission("script", str(min(scripts)))
    if shaded_in(folder):
        return Submission("shaders", str(folder))
    if len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink():
        return _in_folder(entries[0])  # as unpacking an archive leaves it
    raise LightingError(messages.NOTHING_IN_FOLDER(path=folder))
