"""A reader's own page, served to the browser from disk. ES modules do not load from file:// URLs.

Requests for ORIGIN are answered in this process, so no port is opened to other programs.
"""

import re
import tempfile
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
_DATA = re.compile(r"\.(json|txt|bin)")  # these may be anything, so their folder must say what
_ASSET_FOLDER = re.compile(r"(asset|resource|model|shader|texture|obj(ect)?)s?|meshes|geometries")
_FROM_ROOT = re.compile(r"""(?:src|href)\s*=\s*["']?/([^/"'\s>?#][^"'\s>?#]*)""")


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
    """It may load all of its own folder, its project's assets, and code from further up."""

    def __init__(self, page: str) -> None:
        path = Path(url2pathname(urlsplit(page).path) if page.startswith("file:") else page)
        path = path.expanduser().resolve()
        self.page = (path.is_dir() and page_in(path)) or path
        if not self.page.is_file():
            raise LightingError(messages.NO_PAGE(path=path))
        self.wanted = {self.page}  # served or missing: a save of either changes the page
        self.refused: list[Path] = []
        self._own = _site_root(self.page) or self.page.parent
        self._project = _project_root(self.page)
        above = list(self.page.parents)[: _LEVELS_UP + 1][-1]
        self._root = min(self._own, self._project, above, key=lambda folder: len(folder.parts))
        self.url = f"{ORIGIN}/{quote(self.page.relative_to(self._root).as_posix())}"

    def find(self, url: str) -> Path | None:
        """A path such as /app.js may start in the site's root, or any folder above the page."""
        names = unquote(urlsplit(url).path).replace("\0", "").split("/")
        bases = [folder for folder in self.page.parents if folder.is_relative_to(self._root)]
        for base in self._own, *reversed(bases):
            path = _ignoring_case(base, names).resolve()
            if self._may_serve(path) and not path.is_dir():
                self.wanted.add(path)
                if path.is_file():
                    return path
            elif path.is_file():
                self.refused.append(path)
        return None

    def _may_serve(self, path: Path) -> bool:
        if not path.is_relative_to(self._root):
            return False
        # Hidden folders on the way to the page itself are the reader's own choice.
        shared = next(folder for folder in self.page.parents if path.is_relative_to(folder))
        names, suffix = path.relative_to(shared).parts, path.suffix.lower()
        if any(name.startswith(".") for name in names):
            return path == self.page
        if path.is_relative_to(self._own) or _CODE.fullmatch(suffix):
            return True
        is_with_assets = any(_ASSET_FOLDER.fullmatch(name.lower()) for name in names[:-1])
        is_asset = _ASSET.fullmatch(suffix) or (is_with_assets and _DATA.fullmatch(suffix))
        return bool(is_asset) and path.is_relative_to(self._project)


def _ignoring_case(path: Path, names: list[str]) -> Path:
    """As on Windows and macOS, where the page may have been written."""
    for name in names:
        spellings = path.iterdir() if path.is_dir() and not (path / name).exists() else ()
        path = next((one for one in spellings if one.name.lower() == name.lower()), path / name)
    return path


def _folders_above(page: Path) -> list[Path]:
    """The nearest first, and none that holds all of a person's files."""
    shared = {Path.home(), *Path.home().parents, Path(tempfile.gettempdir()).resolve()}
    return [folder for folder in page.parents if folder not in shared and folder.parent != folder]


def _project_root(page: Path) -> Path:
    """Its repository, or else a few folders up, but not one such as ~/Documents."""
    folders = _folders_above(page)
    repositories = [folder for folder in folders if (folder / ".git").exists()]
    near = [folder for folder in folders[: _LEVELS_UP + 1] if folder.parent != Path.home()]
    return [*repositories, *reversed(near), page.parent][0]


def _site_root(page: Path) -> Path | None:
    """A built site names its scripts from its root, which is where they are found."""
    named = _FROM_ROOT.findall(page.read_text(encoding="utf-8", errors="replace"))
    scripts = [unquote(name) for name in named if name.endswith((".js", ".mjs", ".css"))]
    for folder in _folders_above(page):
        has_index = folder == page.parent or (folder / "index.html").is_file()
        if has_index and any((folder / name).is_file() for name in scripts if ".." not in name):
            return folder
    return None


def page_in(folder: Path) -> Path | None:
    """Its index, or its only page. A report of ours is none."""
    pages = [path for path in folder.iterdir() if is_page(path) and not is_report(path)]
    if len(pages) > 1:
        pages = [path for path in pages if path.stem.lower() == "index"]
    return min(pages, default=None)


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm", ".xhtml") and not path.name.startswith(".")
