"""Frames to files: one PNG, numbered PNGs or a GIF, chosen by the file's name."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, PngImagePlugin

from lighting.tools.errors import LightingError, warn
from lighting.tools.files import SIGNATURE, refuse_anothers, replacing
from lighting.tools.gpu import gif
from lighting.tools.gpu.framebuffer import Pixels

DEFAULT_FPS = 30
MAX_FRAMES = 20_000
_NUMBER = re.compile(r"%0\dd|%d(?![A-Za-z])")  # not the one in "100%done"

PictureAt = Callable[[float], Pixels]  # from seconds since the start


def is_animation(path: Path) -> bool:
    if path.suffix.lower() not in (".png", ".gif"):
        raise LightingError(f"cannot write {path}: name a .png, a .gif or name-%03d.png")
    if path.suffix.lower() == ".png" and re.search(r"%[1-9]\d*d(?![A-Za-z])", path.name):
        raise LightingError(f"cannot write {path}: number the frames with %d or %03d")
    return path.suffix.lower() == ".gif" or bool(_NUMBER.search(path.name))


def encode_png(file: Path | BinaryIO, pixels: Pixels) -> None:
    """Write the RGB of pixels that are opaque already."""
    size = (pixels.shape[1], pixels.shape[0])
    image = Image.frombytes("RGB", size, np.ascontiguousarray(pixels).data, "raw", "RGBX")
    signed = PngImagePlugin.PngInfo()
    signed.add_text("Software", SIGNATURE)
    image.save(file, "PNG", compress_level=3, pnginfo=signed)


def write_png(path: Path, pixels: Pixels) -> None:
    with replacing(path) as [draft]:
        encode_png(draft, pixels)


def write_animation(path: Path, picture_at: PictureAt, seconds: float, fps: float) -> int:
    """Write frames evenly over `seconds`, so that a whole cycle loops. Returns how many."""
    as_gif = path.suffix.lower() == ".gif"
    if as_gif and fps > gif.MAX_FPS:
        fps = gif.MAX_FPS
        warn(f"a GIF plays at most {fps} frames a second, so that is its rate")
    count = max(round(seconds * fps), 1)
    if count > MAX_FRAMES:
        raise LightingError(f"{count:,} frames is past the limit of {MAX_FRAMES:,}")

    from tqdm import tqdm

    with tqdm(range(count), unit="frame", delay=0.5, leave=False, disable=None) as numbers:
        frames = (picture_at(seconds * number / count) for number in numbers)
        if as_gif:
            with replacing(path) as [draft], draft.open("wb") as file:
                writer = gif.GifWriter(file, seconds / count)
                _encode_meanwhile(writer.add, frames, threads=1)
                writer.close()
        else:
            earlier = _series(path)
            wanted = [_numbered(path, number) for number in range(count)]
            with replacing(*wanted) as drafts:
                _encode_meanwhile(lambda n, frame: encode_png(drafts[n], frame), frames, threads=2)
            if left_over := earlier - set(wanted):
                for old in left_over:
                    old.unlink()
                warn(f"removed {len(left_over)} more frames of an earlier render by that name")
    return count


def _series(pattern: Path) -> set[Path]:
    """The files that the pattern names already. New frames must not mix with someone else's."""
    name = re.compile(r"(\d+)".join(map(re.escape, _NUMBER.split(pattern.name))))
    beside = sorted(pattern.parent.iterdir()) if pattern.parent.is_dir() else []
    named = [
        path
        for path in beside
        if (n := name.fullmatch(path.name)) and _numbered(pattern, int(n[1])) == path
    ]
    for path in named:
        refuse_anothers(path)
    return set(named)


def _numbered(pattern: Path, number: int) -> Path:
    return pattern.with_name(_NUMBER.sub(lambda found: found[0] % number, pattern.name))


def _encode_meanwhile(
    encode: Callable[[int, Pixels], None], frames: Iterable[Pixels], threads: int
) -> None:
    """Encode on other threads while the next frame is drawn, with only a few in memory."""
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[None]] = deque()
        for number, frame in enumerate(frames):
            pending.append(pool.submit(encode, number, frame))
            if len(pending) > threads:
                pending.popleft().result()
        for job in pending:
            job.result()
