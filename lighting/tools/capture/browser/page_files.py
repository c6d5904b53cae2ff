"""A reader's own page, served to the browser from disk. ES modules do not load from file:// URLs.

Requests for ORIGIN are answered in this process, so no port is opened to other programs.
"""

import mimetypes
import re
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

from lighting.tools.errors import LightingError

ORIGIN = "http://page.localhost"
_LEVELS_UP = 3  # tutorials keep their libraries in ../
# All that a page may load from outside its own folder or site.
_CODE = re.compile(r"\.(m?js|css|glsl|vert|frag|[vf]sh?|vertex|fragment|shader)", re.IGNORECASE)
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


class PageFiles:
    def __init__(self, page: str) -> None:
        path = Path(url2pathname(urlsplit(page).path) if page.startswith("file:") else page)
        path = path.expanduser().resolve()
        if path.is_dir():
            pages = sorted(path.glob("*.html"))
            path = pages[0] if len(pages) == 1 else path / "index.html"
        if not path.is_file():
            raise LightingError(f"there is no page at {path}")
        self.served: set[Path] = set()
        self.refused: list[Path] = []
        self._page = path
        site = _site_root(path)
        self._own = site or path.parent
        self._root = site or list(path.parents)[: _LEVELS_UP + 1][-1]
        self.url = f"{ORIGIN}/{quote(path.relative_to(self._root).as_posix())}"

    def find(self, url: str) -> tuple[Path, str] | None:
        """The file and its media type. A path such as /app.js may start in any of the folders."""
        wanted = unquote(urlsplit(url).path).lstrip("/")
        bases = [folder for folder in self._page.parents if folder.is_relative_to(self._root)]
        for base in bases[::-1] * ("\0" not in wanted):
            path = (base / wanted).resolve()
            if path.is_file() and not self._may_serve(path):
                self.refused.append(path)
            elif path.is_file():
                self.served.add(path)
                is_script = path.suffix in (".js", ".mjs")  # Windows may call them text/plain
                kind = "text/javascript" if is_script else mimetypes.guess_type(path)[0]
                return path, kind or "text/plain"
        return None

    def _may_serve(self, path: Path) -> bool:
        # Hidden folders on the way to the page itself are the reader's own choice.
        shared = next(
            folder
            for folder in self._page.parents
            if path.is_relative_to(folder) or folder.parent == folder
        )
        if not path.is_relative_to(self._root) or any(
            n[0] == "." for n in path.relative_to(shared).parts
        ):
            return path == self._page
        return path.is_relative_to(self._own) or bool(_CODE.fullmatch(path.suffix))


def _site_root(page: Path) -> Path | None:
    """A built site names its scripts from its root, which is where they are found."""
    named = _FROM_ROOT.findall(page.read_text(encoding="utf-8", errors="replace"))
    scripts = [unquote(name) for name in named if name.endswith((".js", ".mjs", ".css"))]
    for folder in list(page.parents)[:8]:
        is_home = folder == Path.home() or folder.parent == folder
        has_index = folder == page.parent or (folder / "index.html").is_file()
        if (
            has_index
            and not is_home
            and any((folder / name).is_file() for name in scripts if ".." not in name)
        ):
            return folder
    return None
