"""Opens a page in the reader's own Chrome, Chromium or Edge, and steps it through some frames."""

import asyncio
import json
import os
import shutil
import time
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.async_api import Browser, Error, Page, Playwright, Response, Route, async_playwright

from lighting.tools.capture.browser.page_files import (
    ORIGIN,
    PageFiles,
    web_address,
    without_secrets,
)
from lighting.tools.errors import LightingError, PageError, shown_path

_BROWSER_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
)
_CHANNELS = ("chrome", "msedge")  # Playwright knows where macOS and Windows keep these
_QUIET = ["--disable-quic", "--disable-sync", "--enable-unsafe-swiftshader"]
_SCRIPTS = ("page_clock.js", "page_recorder.js", "page_driver.js")
_MAX_TEXT_BYTES = 2_000_000


@dataclass
class Visit:
    """What to do on a page, and what was seen there."""

    address: str
    canvas: str | None
    clicks: list[str]
    seconds_allowed: float
    canvases: list[Any] = field(default_factory=list)  # as page_recorder.js sums them up
    before_clicks: list[Any] = field(default_factory=list)  # each canvas's uniforms
    script_errors: list[tuple[str, str]] = field(default_factory=list)  # the message, and the stack
    missing_files: list[str] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # by the name that `name_of` gives
    files: PageFiles | None = None

    def run(self, frames: tuple[int, ...]) -> None:
        self._url = web_address(self.address)
        self.files = None if self._url else PageFiles(self.address)
        self._names: dict[str, str] = {}
        asyncio.run(self._run(frames))

    def name_of(self, url: str) -> str:
        return self._names.get(without_secrets(url)) or unquote(without_secrets(url))

    def what_is_missing(self) -> str:
        """To end a sentence with."""
        if self.files and self.files.refused:
            return (
                f"; it asked for {shown_path(self.files.refused[0])}, which lighting does not "
                "serve: it is hidden, or is not code and lies outside the page's folder"
            )
        missing = [url for url in self.missing_files if not url.endswith("favicon.ico")]
        names = [unquote(without_secrets(url)).removeprefix(ORIGIN) for url in missing[:1]]
        return "".join(f"; it could not load {name}" for name in names)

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
                raise PageError(
                    f"the page did not finish in {self.seconds_allowed:g} s: a script never stops, "
                    "or something is slow to load (--timeout allows more)"
                ) from None
            except Error as error:
                raise LightingError(
                    f"{without_secrets(self.address)}: {first_line(error.message)}"
                ) from None
            finally:
                with suppress(Error):  # it may have crashed
                    await browser.close()

    async def _capture(self, browser: Browser, frames: tuple[int, ...]) -> None:
        page = await self._new_page(browser)
        spoilers: list[int] = []
        while True:  # afresh each time that a control cannot be put back
            root = await self._load(page)
            call = "given => lightingCapture.run(...given)"
            outcome = json.loads(
                await page.evaluate(call, [root, frames, bool(self.files), spoilers])
            )
            if "canvases" in outcome:
                break
            spoilers = outcome["spoilers"]
        if outcome["gaveUp"]:
            raise PageError(outcome["gaveUp"])
        self.canvases = outcome["canvases"]
        if not self.canvases and not self.script_errors:
            reason = f"{self.canvas or 'the page'} has no WebGL canvas"
            reason += "".join(f"; try its frame, {frame.url}" for frame in page.frames[1:2])
            raise PageError(first_line(reason + self.what_is_missing()))

    async def _load(self, page: Page) -> Any:
        """Returns the element that --canvas names, if any."""
        self.script_errors.clear()
        reply = await page.goto(
            self.files.url if self.files else str(self._url), wait_until="commit"
        )
        if reply and not reply.ok:
            raise LightingError(
                f"{without_secrets(self.address)}: the server answered {reply.status}"
            )
        patience = self.seconds_allowed / 3
        with suppress(Error):  # one slow image or tracker need not hold up the canvas
            await page.wait_for_load_state(timeout=patience * 1000)
        root = self.canvas and await _find(page, "--canvas", self.canvas, patience)
        await self._wait_for_pictures(page, root or None, patience)
        self.before_clicks = await page.evaluate(
            "root => lightingCapture.uniforms(root)", root or None
        )
        for selector in self.clicks:
            await (await _find(page, "--click", selector, patience)).dispatch_event("click")
        return root or None

    async def _new_page(self, browser: Browser) -> Page:
        address = urlsplit(self._url or "")
        login: Any = address.username and {
            "username": unquote(address.username),
            "password": unquote(address.password or ""),
            "origin": f"{address.scheme}://{address.netloc.rpartition('@')[2]}",
        }
        page = await browser.new_page(
            viewport={"width": 800, "height": 600},
            service_workers="block",
            http_credentials=login or None,
        )
        page.set_default_timeout(0)  # one limit covers the whole visit

        def on_error(error: Error) -> None:
            self.script_errors.append(
                (first_line(f"{error.name}: {error.message}"), error.stack or "")
            )

        page.on("pageerror", on_error)
        page.on("requestfailed", lambda request: self.missing_files.append(request.url))
        page.on("response", self._on_response)
        code = "\n".join(
            Path(__file__).with_name(name).read_text(encoding="utf-8") for name in _SCRIPTS
        )
        await page.add_init_script(f"(() => {{\n{code}\n}})();")
        if self.files:
            await page.route(f"{ORIGIN}/**", self._serve)
        return page

    async def _on_response(self, reply: Response) -> None:
        if reply.status >= 400:
            self.missing_files.append(reply.url)
        elif (
            reply.request.resource_type in ("document", "script", "fetch", "xhr") and not self.files
        ):
            with suppress(Error):
                self._keep_text(reply.url, self.name_of(reply.url), await reply.body())

    async def _serve(self, route: Route) -> None:
        found = self.files and self.files.find(route.request.url)
        with suppress(Error):  # the page may be gone by now
            if found:
                body = found[0].read_bytes()
                self._keep_text(route.request.url, str(found[0]), body)
                await route.fulfill(body=body, content_type=found[1])
            else:
                await route.fulfill(status=404)

    def _keep_text(self, url: str, name: str, body: bytes) -> None:
        self._names[without_secrets(url)] = name
        if len(body) < _MAX_TEXT_BYTES:
            self.texts[name] = body.decode("utf-8-sig", "replace").replace("\r\n", "\n")

    async def _wait_for_pictures(self, page: Page, root: Any, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while True:
            status = await page.evaluate("root => lightingCapture.status(root)", root)
            if status["gaveUp"]:
                raise PageError(status["gaveUp"])
            # It is unlikely to recover from an error, and a canvas may be waiting for a switch.
            if self.script_errors or status["canvases"]:
                deadline = min(deadline, time.monotonic() + (0.5 if self.files else 3))
            if status["ready"] or time.monotonic() > deadline:
                return
            await asyncio.sleep(0.008)


def first_line(text: str) -> str:
    return without_secrets(text.strip().partition("\n")[0])[:400]


async def _launch(playwright: Playwright) -> Browser:
    found = os.environ.get("LIGHTING_BROWSER") or next(
        filter(None, map(shutil.which, _BROWSER_NAMES)), None
    )
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    reason = "no browser found"
    for channel in (None,) if found else _CHANNELS:
        try:
            return await playwright.chromium.launch(
                executable_path=found,
                channel=channel,
                chromium_sandbox=not is_root,  # Chromium refuses it to root
                args=_QUIET,
                handle_sigint=False,  # we close it, and so its temporary profile goes too
                timeout=30_000,
            )
        except Error as error:
            if found or "is not found" not in error.message:
                reason = f"{found or channel} did not start: {first_line(error.message)}"
    raise LightingError(
        f"{reason}\nInstall Chrome, Edge or Chromium (Debian: sudo apt install chromium), "
        "or set LIGHTING_BROWSER to its path."
    )


async def _find(page: Page, option: str, selector: str, seconds: float) -> Any:
    deadline = time.monotonic() + seconds
    try:
        while not (element := await page.query_selector(selector)):
            if time.monotonic() > deadline:
                raise LightingError(f"{option}: {selector!r} matches nothing on the page")
            await page.evaluate("lightingCapture.status(document.head)")  # its timers may make it
            await asyncio.sleep(0.008)
    except Error:
        raise LightingError(f"{option}: {selector!r} is not a selector") from None
    return element
