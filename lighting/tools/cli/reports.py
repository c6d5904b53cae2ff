"""What `check` and `compare` share: where the report goes, and a visit to a page."""

from contextlib import closing
from importlib import import_module
from pathlib import Path

from lighting.tools.capture.browser.page_files import without_secrets
from lighting.tools.errors import MissingExtraError
from lighting.tools.files import REPORT_SIGNATURE, refuse_anothers
from lighting.tools.shell import command_line
lazy from lighting.tools.capture.browser.chromium import Browser
lazy from lighting.tools.capture.browser.visit import Visit

DEFAULT_SECONDS = 20


def fresh_report(output: Path | None, default: Path) -> Path:
    """Its path. An earlier report goes now, so that it cannot outlive a run that fails."""
    path = output or default
    if path.is_dir() or path.suffix.lower() not in (".html", ".htm"):
        path /= "report.html"
    refuse_anothers(path, REPORT_SIGNATURE)
    path.resolve().unlink(missing_ok=True)
    return path


def typed_command(words: list[str]) -> str:
    return command_line("lighting", *map(without_secrets, words))


def open_browser() -> Browser:
    try:
        return Browser()
    except ImportError:
        raise MissingExtraError("browser", "playwright") from None


def visit(address: str, canvas: str | None, clicks: list[str], seconds: float | None) -> Visit:
    with closing(open_browser()) as browser:
        found = Visit(address, seconds or DEFAULT_SECONDS, clicks, canvas)
        visiting = browser.start(found.run)
        import_module("lighting.tools.report.report")  # while the browser starts
        visiting.result()
    return found
