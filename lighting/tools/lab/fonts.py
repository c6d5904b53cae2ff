"""A font of the system's that has Chinese, for the panel and the labels."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from lighting.tools.messages import language, use_language

_WINDOWS = ("msyh.ttc", "msjh.ttc", "simsun.ttc")
_MACOS = ("Hiragino Sans GB.ttc", "STHeiti Light.ttc", "Supplemental/Arial Unicode.ttf")


def use_a_drawable_language() -> None:
    if language() == "zh" and not chinese_font():
        use_language("en")


def font_for(text: str) -> Path | None:
    """None where the built-in font will do, or must."""
    return chinese_font() if max(text, default="") > "\xff" else None


@cache
def chinese_font() -> Path | None:
    paths = [Path(os.environ.get("WINDIR", ""), "Fonts", name) for name in _WINDOWS]
    paths += [Path("/System/Library/Fonts", name) for name in _MACOS]
    if shutil.which("fc-list"):
        listed = subprocess.run(["fc-list", "-f", "%{file}\n", ":lang=zh-cn"], capture_output=True)
        found = os.fsdecode(listed.stdout).splitlines()
        found.sort(key=lambda name: ("Bold" in name, "Serif" in name, name))
        paths += [Path(name) for name in found if name.endswith((".ttf", ".ttc", ".otf"))]
    return next((path for path in paths if path.is_file()), None)
