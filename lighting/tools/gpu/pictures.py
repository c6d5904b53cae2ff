"""Frames to files: one PNG, numbered PNGs or a GIF, chosen by the file's name."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, PngImagePlugin
lazy from tqdm import tqdm

from lighting.tools.errors import LightingError, warn
from lighting.tools.files import SIGNATURE, refuse_anothers, replacing
from lighting.tools.gpu.framebuffer import Pixels

DEFAULT_FPS = 30
MAX_FRAMES = 20_000
_MAX_GIF_FPS = 50  # browsers slow down any GIF whose frames are shorter than 2/100 s
_EXACT_COLOURS = 192  # the rest of a GIF's 256 go to the rare blends along edges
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
    if as_gif and fps > _MAX_GIF_FPS:
        fps = _MAX_GIF_FPS
        warn(f"a GIF plays at most {fps} frames a second, so that is its rate")
    count = max(round(seconds * fps), 1)
    if count > MAX_FRAMES:
        raise LightingError(f"{count:,} frames is past the limit of {MAX_FRAMES:,}")

    with tqdm(range(count), unit="frame", delay=0.5, leave=False, disable=None) as numbers:
        frames = (picture_at(seconds * number / count) for number in numbers)
        if as_gif:
            with replacing(path) as [draft], draft.open("wb") as file:
                _encode_gif(file, frames, seconds / count)
        else:
            _write_series(path, frames, count)
    return count


def _write_series(pattern: Path, frames: Iterable[Pixels], count: int) -> None:
    """The files that the pattern names already must be ours, and are all replaced."""

    def numbered(number: int) -> Path:
        return pattern.with_name(_NUMBER.sub(lambda found: found[0] % number, pattern.name))

    name = re.compile(r"(\d+)".join(map(re.escape, _NUMBER.split(pattern.name))))
    matches = filter(None, (name.fullmatch(path.name) for path in pattern.parent.glob("*")))
    earlier = sorted(path for found in matches if (path := numbered(int(found[1]))).exists())
    for path in earlier:
        refuse_anothers(path)
    wanted = [numbered(number) for number in range(count)]
    with replacing(*wanted) as drafts:
        _encode_meanwhile(lambda n, frame: encode_png(drafts[n], frame), frames, threads=2)
    if left_over := set(earlier) - set(wanted):
        for path in left_over:
            path.unlink()
        warn(f"removed {len(left_over)} more frames of an earlier render by that name")


def _encode_gif(file: BinaryIO, frames: Iterable[Pixels], frame_seconds: float) -> None:
    """Frame by frame, so that its length costs no memory. Each holds only what has changed."""
    index_of_colour = np.zeros(1 << 24, np.uint8)
    previous: NDArray[np.uint32] = np.zeros(1, np.uint32)  # no opaque pixel is like it

    def add(number: int, frame: Pixels) -> None:
        nonlocal previous
        colours = frame.view("<u4")[..., 0]
        if number == 0:
            blank = Image.new("P", (frame.shape[1], frame.shape[0]))
            header, _ = GifImagePlugin.getheader(blank, info={"loop": 0, "comment": SIGNATURE})
            file.writelines(header)
        left, top, right, bottom = Image.fromarray(colours != previous).getbbox() or (0, 0, 1, 1)
        previous = colours
        # Delays are whole hundredths. Rounding the running total keeps the speed right.
        start, end = (round(100 * frame_seconds * n) for n in (number, number + 1))
        image = _with_palette(colours[top:bottom, left:right], index_of_colour)
        options = {"duration": 10 * max(end - start, 2), "disposal": 1, "include_color_table": True}
        chunks = GifImagePlugin.getdata(image, (left, top), **options)
        file.writelines(chunks)
        chunks.clear()  # Pillow holds this list in a reference cycle

    _encode_meanwhile(add, frames, threads=1)
    file.write(b";")


def _with_palette(colours: NDArray[np.uint32], index_of_colour: NDArray[np.uint8]) -> Image.Image:
    """Give the frame its own palette, with its commonest colours exact, so that nothing bands.

    Pillow would search a palette for every pixel. Here it sees each colour once.
    """
    flat = colours.ravel()
    run_starts = np.flatnonzero(np.concatenate([[True], flat[1:] != flat[:-1]]))
    run_lengths = np.diff(run_starts, append=len(flat))
    run_colours = flat[run_starts] & np.uint32(0xFFFFFF)
    distinct, which = np.unique(run_colours, return_inverse=True)
    distinct = distinct[np.argsort(-np.bincount(which, run_lengths))]
    rgb = distinct.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]

    exact = len(distinct) if len(distinct) <= 256 else _EXACT_COLOURS
    palette = rgb[:exact].tobytes()
    index_of_colour[distinct[:exact]] = np.arange(exact)
    if exact < len(distinct):
        rare = Image.fromarray(rgb[None, exact:]).quantize(256 - exact, Image.Quantize.MAXCOVERAGE)
        index_of_colour[distinct[exact:]] = exact + np.asarray(rare)[0]
        palette += bytes((rare.getpalette() or [])[: 3 * (256 - exact)])

    indices = np.repeat(index_of_colour[run_colours], run_lengths)
    image = Image.fromarray(indices.reshape(colours.shape))
    image.putpalette(palette)
    return image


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
