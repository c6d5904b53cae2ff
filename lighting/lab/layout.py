"""How large the window opens."""

from dataclasses import replace
from importlib.util import find_spec

from lighting.host.window import Window
from lighting.lab.settings import Settings
from lighting.lessons import LESSONS

HAS_PANEL = find_spec("slimgui") is not None  # it has no build for Intel Macs
PANEL_POINTS = 340 if HAS_PANEL else 0


def sized_for_window(settings: Settings) -> Settings:
    width, height = (2 * side for side in LESSONS[settings.lesson].article.size)
    comfortable = (width * 2 // 3, height) if settings.split else (width, height)
    return replace(settings, size=settings.size or comfortable)


def open_window(settings: Settings) -> Window:
    width, height = sized_for_window(settings).picture_size
    return Window(f"lighting: {settings.lesson}", (width + PANEL_POINTS, height))
