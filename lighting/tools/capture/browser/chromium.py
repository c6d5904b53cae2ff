"""The reader's own Chrome, Chromium or Edge, kept open for any number of visits."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from threading import Thread

from playwright import async_api as playwright

from lighting.tools.capture.browser.page_files import first_line
from lighting.tools.errors import LightingError
from lighting.tools.messages import pages as messages

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
_CHANNELS = ("chrome", "msedge")  # Playwright knows where macOS and Windows keep these
_FLAGS = ["--disable-quic", "--disable-sync", "--enable-unsafe-swiftshader"]

Work = Callable[[playwright.Browser], Awaitable[None]]


class Browser:
    """It works on a thread of its own, so its caller can load or judge meanwhile."""

    def __init__(self) -> None:
        self._driver: playwright.Playwright | None = None
        self._browser: playwright.Browser | None = None
        self._opening = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        Thread(target=self._loop.run_forever, daemon=True).start()

    def start(self, work: Work) -> Future[None]:
        return asyncio.run_coroutine_threadsafe(self._do(work), self._loop)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()

    async def _do(self, work: Work) -> None:
        async with self._opening:
            if not self._driver:
                try:
                    self._driver = await playwright.async_playwright().start()
                except Exception:  # it has no narrower kind, and its Node has printed the cause
                    raise LightingError(messages.NO_PLAYWRIGHT()) from None
            if not (self._browser and self._browser.is_connected()):
                self._browser = await launch(self._driver)
        await work(self._browser)

    async def _close(self) -> None:
        async with self._opening:
            if self._driver:
                await self._driver.stop()  # which closes the browser, and removes its profile


async def launch(driver: playwright.Playwright) -> playwright.Browser:
    found = os.environ.get("LIGHTING_BROWSER") or next(filter(None, map(shutil.which, _NAMES)), "")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    reason = messages.NO_BROWSER()
    for channel in [None] if found else _CHANNELS:
        try:
            return await driver.chromium.launch(
                executable_path=found or None,
                channel=channel,
                chromium_sandbox=not is_root,  # Chromium refuses it to root
                args=_FLAGS,
                handle_sigint=False,  # we close it, and so its temporary profile goes too
                timeout=30_000,
            )
        except playwright.Error as error:
            if found or "is not found" not in error.message:
                cause = first_line(error.message)
                reason = messages.BROWSER_FAILED(name=found or channel, cause=cause)
    raise LightingError(f"{reason}\n{messages.INSTALL_BROWSER()}")
