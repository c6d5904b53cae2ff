"""Opens a page, and steps it through some frames."""

import asyncio
import json
import mimetypes
import time
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from playwright.async_api import Browser, Error, Page, Request, Response, Route

from lighting.tools.capture import FRAME_NUMBERS
from lighting.tools.capture.browser.page_files import (
    ORIGIN,
    PageFiles,
    first_line,
    web_address,
    without_secrets,
)
from lighting.tools.errors import LightingError
from lighting.tools.messages import pages as messages
lazy from lighting.tools.capture.snapshot import MAX_ALIKE, MAX_DRAWS

_SCRIPTS = ("page_clock.js", "page_draws.js", "page_recorder.js", "page_driver.js")
_MAX_TEXT_BYTES = 2_000_000
_TEXTS = ("document", "script", "fetch", "xhr")  # the kinds of request that may bring a shader


class Visit:
    """What to do on a page, and what was seen there."""

    def __init__(
        self,
        address: str,
        seconds: float,
        clicks: Sequence[str] = (),
        canvas: str | None = None,
        moves_sliders: bool = False,
        classmates: Sequence[Path] = (),
    ) -> None:
        self.files = None if web_address(address) else PageFiles(address, classmates)
        self._url = self.files.url if self.files else str(web_address(address))
        self._seconds, self._patience = seconds, seconds / 3
        self.clicks, self.canvas, self._moves_sliders = clicks, canvas, moves_sliders
        self._names: dict[str, str] = {}
        self.seen: dict[str, Any] = {}  # as page_driver.js sums it up
        self.gave_up = ""  # why nothing was seen
        self.before_clicks: list[Any] = []  # each canvas's uniforms
        self.script_errors: list[tuple[str, str]] = []  # the message, and the stack
        self.missing: list[str] = []  # addresses
        self.inner_frames: list[str] = []  # addresses
        self.texts: dict[str, str] = {}  # by the name that `name_of` gives

    def name_of(self, url: str) -> str:
        return self._names.get(without_secrets(url)) or unquote(without_secrets(url))

    async def run(self, browser: Browser) -> None:
        page = await self._new_page(browser)
        try:
            await asyncio.wait_for(self._capture(page), self._seconds)
        except TimeoutError:
            self.gave_up = messages.NEVER_FINISHES(seconds=f"{self._seconds:g}")
        except Error as error:  # it crashed, or left for another page
            self.gave_up = messages.LOST(cause=first_line(error.message))
        finally:
            with suppress(Error):
                await page.close()

    async def _capture(self, page: Page) -> None:
        plan: dict[str, Any] = {
            "frames": FRAME_NUMBERS,
            "mayPress": bool(self.files),
            "movesSliders": self._moves_sliders,
            "useless": [],
        }
        while True:  # afresh each time that a control cannot be put back
            root = await self._load(page)
            seen = await page.evaluate("given => lightingCapture.run(...given)", [root, plan])
            self.seen = json.loads(seen)
            if "spoilt" not in self.seen:
                break
            plan["useless"].append(self.seen["spoilt"])
        self.inner_frames = [frame.url for frame in page.frames[1:]]

    async def _load(self, page: Page) -> Any:
        """Returns the element that --canvas names, if any."""
        self.script_errors.clear()
        address = without_secrets(self._url)
        try:
            reply = await page.goto(self._url, wait_until="commit")
        except Error as error:
            raise LightingError(f"{address}: {first_line(error.message)}") from None
        if reply and not reply.ok:
            raise LightingError(messages.SERVER_ANSWERED(address=address, status=reply.status))
        with suppress(Error):  # one slow image or tracker need not hold up the canvas
            await page.wait_for_load_state(timeout=self._patience * 1000)
        root = await self._find(page, "--canvas", self.canvas) if self.canvas else None
        grace_ms = 200 if self.files else 3000  # for a module that is still on its way
        wait = "given => lightingCapture.waitForPictures(...given)"
        self.before_clicks = await page.evaluate(wait, [root, grace_ms])
        for selector in self.clicks:
            control = await self._find(page, "--click", selector)
            await control.evaluate("control => lightingCapture.click(control)")
        if self.clicks:
            await page.evaluate(wait, [root, grace_ms])
        return root

    async def _find(self, page: Page, option: str, selector: str) -> Any:
        deadline = time.monotonic() + self._patience
        try:
            while not (element := await page.query_selector(selector)):
                if time.monotonic() > deadline:
                    raise LightingError(messages.NO_MATCH(option=option, selector=selector))
                await page.evaluate("lightingCapture.tick(false)")  # its timers may make it
                await asyncio.sleep(0.008)
        except Error:
            raise LightingError(messages.NO_SELECTOR(option=option, selector=selector)) from None
        return element

    async def _new_page(self, browser: Browser) -> Page:
        page = await browser.new_page(
            viewport={"width": 800, "height": 600}, service_workers="block"
        )
        page.set_default_timeout(0)  # one limit covers the whole visit
        page.on("requestfailed", self._note_missing)
        page.on("response", self._on_response)
        session = await page.context.new_cdp_session(page)  # only this tells a syntax error's line
        session.on("Runtime.exceptionThrown", self._on_exception)
        await session.send("Runtime.enable")
        limits = f"PATIENCE_MS = {self._patience * 1000}, {MAX_DRAWS = }, {MAX_ALIKE = }"
        code = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in _SCRIPTS)
        await page.add_init_script(f"(() => {{\nconst {limits};\n{code}}})();")
        await page.route(f"{ORIGIN}/**", self._serve)
        return page

    def _on_exception(self, event: dict[str, Any]) -> None:
        details = event["exceptionDetails"]
        thrown = details.get("exception", {})
        stack = str(thrown.get("description") or thrown.get("value") or details["text"])
        text, _, frames = stack.partition("\n    at ")
        where = f"{details.get('url')}:{details['lineNumber'] + 1}:0"
        self.script_errors.append((first_line(text), frames or where))

    def _note_missing(self, request: Request) -> None:
        is_wanted = request.failure != "net::ERR_ABORTED" and "favicon" not in request.url
        if is_wanted and request.resource_type in (*_TEXTS, "image"):
            self.missing.append(without_secrets(request.url))

    async def _on_response(self, reply: Response) -> None:
        if reply.status >= 400:
            self._note_missing(reply.request)
        elif reply.request.resource_type in _TEXTS and not self.files:
            with suppress(Error):
                self._keep_text(reply.url, self.name_of(reply.url), await reply.body())

    async def _serve(self, route: Route) -> None:
        with suppress(Error):  # the page may be gone by now
            try:
                path = self.files.find(route.request.url) if self.files else None
                body = path.read_bytes() if path else b""
            except OSError:
                path = None
            if not path:
                await route.fulfill(status=404)
                return
            if route.request.resource_type in _TEXTS:
                self._keep_text(route.request.url, str(path), body)
            is_script = path.suffix.lower() in (".js", ".mjs")  # Windows may call them text/plain
            kind = "text/javascript" if is_script else mimetypes.guess_type(path)[0]
            await route.fulfill(body=body, content_type=kind or "text/plain")

    def _keep_text(self, url: str, name: str, body: bytes) -> None:
        self._names[without_secrets(url)] = name
        if len(body) < _MAX_TEXT_BYTES:
            self.texts[name] = TextIOWrapper(
                BytesIO(body), json.detect_encoding(body), "replace"
            ).read()
