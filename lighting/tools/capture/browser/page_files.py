"""A reader's own page, served to the browser from disk. ES modules do not load from file:// URLs.

Requests for ORIGIN are answered in this process, so no port is opened to other programs.
"""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

from lighting.tools.errors import LightingError
from lighting.tools.files import is_report
from lighting.tools.messages import pages as messages

ORIGIN = "http://page.localhost"
_LEVELS_UP = 3  # tutorials keep their libraries in ../
_CODE = re.compile(r"\.(m?js|css|wasm|glsl[vf]?|vert|frag|[vf]sh?|vertex|fragment|v?f?shader)")
_ASSET = re.compile(r"\.(png|jpe?g|gif|webp|bmp|tga|hdr|ktx2?|dds|obj|mtl|gl(tf|b)|ply|stl|dae)")
_DATA = (".json", ".txt", ".bin")  # these may be anything, so their folder must say what
_LIBRARY = re.compile(
    r"(asset|resource|model|shader|texture|image|img|obj(ect)?|lib|script|util)s?"
    r"|meshes|geometries|js|css|common|shared|static"
)
_PERSONAL = ("Desktop", "Documents", "Downloads", "OneDrive", "桌面", "文档", "下载")


def web_address(page: str) -> str | None:
    """The URL, if the reader gave one; None for a place on disk."""
    if re.match(r"https?://", page, re.IGNORECASE):
        return page
    return f"http://{page}" if re.match(r"(localhost|127\.0\.0\.1):\d+", page) else None


def without_secrets(text: str) -> str:
    """Each address in the text, less its password, its query and its fragment."""
    text = re.sub(r"(?i)(https?://)[^\s/?#]*@", r"\1", text)
    return re.sub(
        r"""(?i)((?:https?://|localhost:|127\.0\.0\.1:)[^?#\n"'<>]*)[?#][^\s"'<>]*""", r"\1", text
    )


def first_line(text: str) -> str:
    return without_secrets(text.strip().partition("\n")[0])[:400]


class PageFiles:
    """The page may be a stranger's, and can send whatever it reads over the network."""

    def __init__(self, page: str, classmates: Sequence[Path] = ()) -> None:
        """`classmates` are the files of the submissions that are checked with it."""
        path = Path(url2pathname(urlsplit(page).path) if page.startswith("file:") else page)
        self.page = path.expanduser().resolve()
        if self.page.is_dir():
            self.page = page_in(self.page) or self.page
        if not self.page.is_file():
            raise LightingError(messages.NO_PAGE(path=self.page))
        self.wanted = {self.page}  # served or missing: a save of either changes the page
        self.refused: list[Path] = []
        self._others = {other.parent for other in classmates if other != self.page}
        self._folders = _folders_in_reach(self.page)
        self.url = f"{ORIGIN}/{quote(self.page.relative_to(self._folders[-1]).as_posix())}"

    def find(self, url: str) -> Path | None:
        """A built site's /app.js starts in its root, which may be any folder above the page."""
        names = re.split(r"[/\\\0]", unquote(urlsplit(url).path))
        for folder in self._folders:
            path = _ignoring_case(folder, names).resolve()
            if self._may_serve(path) and not path.is_dir():
                self.wanted.add(path)
                if path.is_file():
                    return path
            elif path.is_file():
                self.refused.append(path)
        return None

    def _may_serve(self, path: Path) -> bool:
        shared = next((one for one in self._folders if one in path.parents), None)
        if not shared or path == self.page:
            return path == self.page
        names, suffix = path.relative_to(shared).parts, path.suffix.lower()
        is_anothers = any(shared in one.parents and one in path.parents for one in self._others)
        if is_anothers or any(name.startswith(".") for name in names):
            return False

        is_code, is_asset = bool(_CODE.fullmatch(suffix)), bool(_ASSET.fullmatch(suffix))
        is_loose, is_own = len(names) == 1, shared == self.page.parent
        is_in_library = not is_loose and bool(_LIBRARY.fullmatch(names[0].lower()))
        if _is_personal(shared) and not is_own:
            return is_code and (is_loose or is_in_library)
        if is_in_library and (is_code or is_asset or suffix in _DATA):
            return True
        if _is_personal(shared):
            return is_loose and (is_code or is_asset)
        if is_own and shared in self._others:  # a class's folder, where marks may be kept
            return is_loose and (is_code or is_asset or suffix == ".json")
        return is_own or is_code


def _is_personal(folder: Path) -> bool:
    """Whether it holds all sorts of a person's files, and so is no project."""
    home, temporary = Path.home().resolve(), Path(tempfile.gettempdir()).resolve()
    return folder.name in (*_PERSONAL, "") or folder == temporary or home.is_relative_to(folder)


def _folders_in_reach(page: Path) -> list[Path]:
    """From its own upwards: a few, or as far as the root of its repository or its site."""
    folders, top = list(page.parents), _LEVELS_UP
    for level, folder in enumerate(folders):
        if _is_personal(folder):
            break
        if (folder / ".git").exists() or (folder / "index.html").exists():
            top = max(top, level)
    return folders[: top + 1]


def _ignoring_case(path: Path, names: list[str]) -> Path:
    """As on Windows and macOS, where the page may have been written."""
    for name in names:
        spellings = path.iterdir() if path.is_dir() and not (path / name).exists() else ()
        path = next((one for one in spellings if one.name.lower() == name.lower()), path / name)
    return path


def page_in(folder: Path) -> Path | None:
    """Its index, or its only page. A report of ours is none."""
    pages = [path for path in folder.iterdir() if is_page(path) and not is_report(path)]
    if len(pages) > 1:
        pages = [path for path in pages if path.stem.lower() == "index"]
    return min(pages, default=None)


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm", ".xhtml") and not path.name.startswith(".")
