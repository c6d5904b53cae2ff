"""A font of the system's that has Chinese, for paths, titles and quoted lines."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

_WINDOWS = ("msyh.ttc", "msjh.ttc", "simsun.ttc")
_MACOS = ("Hiragino Sans GB.ttc", "STHeiti Light.ttc", "Supplemental/Arial Unicode.ttf")


def needs_wider_font(text: str) -> bool:
    return max(text, default="") > "\xff"


@cache
def chinese_font() -> Path | None:
    paths = [Path(os.environ.get("WINDIR", ""), "Fonts", name) for name in _WINDOWS]
    paths += [Path("/System/Library/Fonts", name) for name in _MACOS]
    if shutil.which("fc-list"):
        listed = subprocess.run(["fc-list", "-f", "%{file}\n", ":lang=zh-cn"], capture_output=True)
        found = sorted(
            os.fsdecode(listed.stdout).splitlines(), key=lambda n: ("Bold" in n, "Serif" in n, n)
        )
        paths += [Path(name) for name in found if name.endswith((".ttf", ".ttc", ".otf"))]
    return next((path for path in paths if path.is_file()), None)
