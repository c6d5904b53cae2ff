"""Opens a page in the reader's own Chrome or Chromium, and steps it through some frames."""

import asyncio
import os
import shutil
import time
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from playwright.async_api import (
    Browser,
    ConsoleMessage,
    Error,
    Page,
    Playwright,
    Response,
    Route,
    async_playwright,
)

from lighting.compare.page_files import ORIGIN, PageFiles, web_address
from lighting.errors import LightingError

_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_QUIET = ["--disable-quic", "--disable-sync", "--enable-unsafe-swiftshader"]


@dataclass
class Visit:
    """What to do on a page, and what was seen there."""

    address: str
    canvas: str | None
    clicks: list[str]
    seconds_allowed: float
    takes: list[str] = field(default_factory=list)  # JSON: before any click, then each frame
    script_errors: list[str] = field(default_factory=list)
    missing_files: list[str] = field(default_factory=list)
    webgl_warnings: list[str] = field(default_factory=list)

    def run(self, frames: tuple[int, ...]) -> None:
        self._url = web_address(self.address)
        self._files = None if self._url else PageFiles(self.address)
        asyncio.run(self._run(frames))

    async def _run(self, frames: tuple[int, ...]) -> None:
        async with AsyncExitStack() as stack:
            try:
                playwright = await stack.enter_async_context(async_playwright())
            except Exception:  # it has no narrower kind, and its Node has printed the cause
                raise LightingError(
                    "Playwright did not start (Debian: sudo apt install libatomic1)"
                ) from None
            browser = await _launch(playwright)
            try:
                await asyncio.wait_for(self._capture(browser, frames), self.seconds_allowed)
            except asyncio.TimeoutError:
                raise LightingError(
                    f"the page did not finish in {self.seconds_allowed:g} s: a script never stops, "
                    "or something is slow to load (--timeout allows more)"
                ) from None
            except Error as error:
                raise LightingError(f"{self.address}: {first_line(error.message)}") from None
            finally:
                with suppress(Error):  # it may have crashed
                    await browser.close()

    async def _capture(self, browser: Browser, frames: tuple[int, ...]) -> None:
        page = await self._open(browser)
        patience = self.seconds_allowed / 3
        root = None
        if self.canvas:
            root = await _find(page, "--canvas", self.canvas, patience)
        # A page may well draw nothing until it is clicked.
        drew = await self._wait_for_draw(page, root, patience / 2 if self.clicks else patience)
        if drew and self.clicks:
            self.takes.append(await page.evaluate("root => lightingCapture.take(root)", root))
        for number, selector in enumerate(self.clicks):
            target = await _find(page, "--click", selector, patience)
            if await target.is_visible():
                await target.click(timeout=patience * 1000)
            else:  # a styled switch hides its checkbox
                await target.dispatch_event("click")
            drew = await self._wait_for_draw(
                page, root, patience if number == len(self.clicks) - 1 else 0
            )
        if not drew:
            raise LightingError(await self._why_nothing_is_drawn(page, root))
        for frame in frames:
            step = "([root, frame]) => lightingCapture.runTo(root, frame)"
            self.takes.append(await page.evaluate(step, [root, frame]))
        await self._draw_counts(page, root)

    async def _open(self, browser: Browser) -> Page:
        page = await browser.new_page(
            viewport={"width": 800, "height": 600}, service_workers="block"
        )
        page.set_default_timeout(0)  # one limit covers the whole visit
        self._listen(page)
        await page.add_init_script(path=Path(__file__).with_name("capture.js"))
        if self._files:
            await page.route(f"{ORIGIN}/**", self._serve)
        reply = await page.goto(
            self._files.url if self._files else str(self._url), wait_until="commit"
        )
        if reply and not reply.ok:
            raise LightingError(f"{self.address}: the server answered {reply.status}")
        with suppress(Error):  # one slow image or tracker need not hold up the canvas
            await page.wait_for_load_state(timeout=self.seconds_allowed / 3 * 1000)
        return page

    def _listen(self, page: Page) -> None:
        def on_error(error: Error) -> None:
            self.script_errors.append(first_line(f"{error.name}: {error.message}"))

        def on_response(reply: Response) -> None:
            if reply.status >= 400:
                self.missing_files.append(reply.url)

        def on_console(note: ConsoleMessage) -> None:
            if "INVALID_" in note.text:
                self.webgl_warnings.append(note.text)

        page.on("pageerror", on_error)
        page.on("requestfailed", lambda request: self.missing_files.append(request.url))
        page.on("response", on_response)
        page.on("console", on_console)

    async def _serve(self, route: Route) -> None:
        found = self._files and self._files.find(route.request.url)
        with suppress(Error):  # the page may be gone by now
            if found:
                await route.fulfill(body=found[0].read_bytes(), content_type=found[1])
            else:
                await route.fulfill(status=404)

    async def _wait_for_draw(self, page: Page, root: Any, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not any(await self._draw_counts(page, root)):
            if self.script_errors:  # it is unlikely to recover
                deadline = min(deadline, time.monotonic() + 1.5)
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(0.03)
        return True

    async def _draw_counts(self, page: Page, root: Any) -> list[int]:
        status = await page.evaluate("root => lightingCapture.status(root)", root)
        if status["failure"]:
            raise LightingError(first_line(status["failure"]))
        if len(status["draws"]) > 1:
            raise LightingError(
                f"the page has {len(status['draws'])} WebGL canvases; choose one, such as "
                'the second with --canvas "canvas >> nth=1"'
            )
        return list(status["draws"])

    async def _why_nothing_is_drawn(self, page: Page, root: Any) -> str:
        if self.script_errors:
            reason = f"the page has a script error: {self.script_errors[0]}"
        elif await self._draw_counts(page, root):
            reason = "the page never draws; if it waits for a switch, use --click SELECTOR"
        elif len(page.frames) > 1:
            reason = f"the page has no WebGL canvas; try its frame, {page.frames[1].url}"
        else:
            reason = f"{self.canvas or 'the page'} has no WebGL canvas"
        missing = [url for url in self.missing_files if not url.endswith("favicon.ico")]
        names = [f"; it could not load {unquote(url).removeprefix(ORIGIN)}" for url in missing[:1]]
        return first_line(reason + "".join(names))


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0][:300]


async def _launch(playwright: Playwright) -> Browser:
    found = os.environ.get("LIGHTING_BROWSER") or next(
        filter(None, map(shutil.which, _BROWSER_NAMES)), None
    )
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    try:
        return await playwright.chromium.launch(
            executable_path=found,
            channel=None if found else "chrome",  # Playwright knows where macOS and Windows keep it
            chromium_sandbox=not is_root,  # Chromium refuses it to root
            args=_QUIET,
            handle_sigint=False,  # we close it, and so its temporary profile goes too
            timeout=30_000,
        )
    except Error as error:
        reason = (
            f"{found} did not start: {first_line(error.message)}" if found else "no browser found"
        )
        raise LightingError(
            f"{reason}\nInstall Chrome or Chromium (Debian: sudo apt install chromium), "
            "or set LIGHTING_BROWSER to its path."
        ) from None


async def _find(page: Page, option: str, selector: str, seconds: float) -> Any:
    try:
        return await page.wait_for_selector(selector, state="attached", timeout=seconds * 1000)
    except Error as error:
        problem = (
            "matches nothing on the page" if error.name == "TimeoutError" else "is not a selector"
        )
        raise LightingError(f"{option}: {selector!r} {problem}") from None
