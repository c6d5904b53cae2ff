"""A reader's own page, served to the browser from disk. ES modules do not load from file:// URLs.

Requests for ORIGIN are answered in this process, so no port is opened to other programs.
"""

import mimetypes
import re
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

from lighting.errors import LightingError

ORIGIN = "http://page.localhost"
_LEVELS_UP = 3  # tutorials keep their libraries in ../
# All that a page may load from outside its own folder, or from a hidden one.
_CODE_SUFFIXES = {".js", ".mjs", ".css", ".glsl", ".vert", ".frag", ".vs", ".fs"}


def web_address(page: str) -> str | None:
    """The URL, if the reader gave one; None for a place on disk."""
    if re.match(r"https?://", page, re.IGNORECASE):
        return page
    return f"http://{page}" if re.match(r"(localhost|127\.0\.0\.1):\d+", page) else None


class PageFiles:
    def __init__(self, page: str) -> None:
        path = Path(url2pathname(urlsplit(page).path) if page.startswith("file:") else page)
        path = path.expanduser().resolve()
        if path.is_dir():
            pages = sorted(path.glob("*.html"))
            path = pages[0] if len(pages) == 1 else path / "index.html"
        if not path.is_file():
            raise LightingError(f"--original: there is no page at {path}")
        self._page, self._folder = path, path.parent
        self._bases = list(path.parents)[: _LEVELS_UP + 1][::-1]
        self.url = f"{ORIGIN}/{quote(path.relative_to(self._bases[0]).as_posix())}"

    def find(self, url: str) -> tuple[Path, str] | None:
        """The file and its media type. A path such as /app.js may start in any of the folders."""
        wanted = Path(unquote(urlsplit(url).path).lstrip("/"))
        if "\0" in str(wanted):
            return None
        for base in self._bases:
            path = (base / wanted).resolve()
            if path.is_file() and self._may_serve(path):
                is_script = path.suffix in (".js", ".mjs")  # Windows may call them text/plain
                kind = "text/javascript" if is_script else mimetypes.guess_type(path)[0]
                return path, kind or "text/plain"
        return None

    def _may_serve(self, path: Path) -> bool:
        if path == self._page or path.suffix in _CODE_SUFFIXES:
            return path.is_relative_to(self._bases[0])
        inside = path.is_relative_to(self._folder)
        return inside and not any(name[0] == "." for name in path.relative_to(self._folder).parts)
