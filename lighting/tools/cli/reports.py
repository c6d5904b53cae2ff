"""What `check` and `compare` share: where the report goes, and a visit to a page."""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from lighting.tools.capture import FRAME_NUMBERS
from lighting.tools.capture.browser.page_files import without_secrets
from lighting.tools.errors import MissingExtraError
from lighting.tools.files import refuse_anothers
from lighting.tools.shell import command_line

if TYPE_CHECKING:
    from lighting.tools.capture.browser.visit import Visit

DEFAULT_SECONDS = 20
_TITLE = "<title>lighting: "


def fresh_report(output: Path | None, default: Path) -> Path:
    """Its path. An earlier report goes now, so that it cannot outlive a run that fails."""
    folder = output or default
    path = (
        folder
        if folder.suffix.lower() in (".html", ".htm") and not folder.is_dir()
        else folder / "report.html"
    )
    refuse_anothers(path, _TITLE)
    path.resolve().unlink(missing_ok=True)
    return path


def typed_command(words: list[str]) -> str:
    return command_line("lighting", *map(without_secrets, words))


def visit(address: str, canvas: str | None, clicks: list[str], seconds: float | None) -> "Visit":
    try:
        from lighting.tools.capture.browser.visit import Visit
    except ImportError:
        raise MissingExtraError("browser", "playwright") from None
    found = Visit(address, canvas, clicks, seconds or DEFAULT_SECONDS)
    with ThreadPoolExecutor(1) as meanwhile:  # the browser takes longer to start than we to load
        meanwhile.submit(import_module, "lighting.tools.report.report")
        found.run(FRAME_NUMBERS)
    return found
