"""A looping GIF, written frame by frame so that its length costs no memory."""

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from lighting.tools.files import SIGNATURE
from lighting.tools.gpu.framebuffer import Pixels

MAX_FPS = 50  # browsers slow down any GIF whose frames are shorter than 2/100 s
_EXACT_COLOURS = 192  # the rest of the 256 go to the rare blends along edges


class GifWriter:
    def __init__(self, file: BinaryIO, frame_seconds: float) -> None:
        self._file = file
        self._frame_seconds = frame_seconds
        self._index_of_colour = np.zeros(1 << 24, np.uint8)
        self._previous: NDArray[np.uint32] | None = None

    def add(self, number: int, frame: Pixels) -> None:
        colours = frame.view("<u4")[..., 0]
        if self._previous is None:
            blank = Image.new("P", (frame.shape[1], frame.shape[0]))
            header, _ = GifImagePlugin.getheader(blank, info={"loop": 0, "comment": SIGNATURE})
            self._file.writelines(header)
        rows, columns = _changed_box(colours, self._previous)
        self._previous = colours
        # Delays are whole hundredths. Rounding the running total keeps the speed right.
        start, end = (round(100 * self._frame_seconds * n) for n in (number, number + 1))
        chunks = GifImagePlugin.getdata(
            _with_palette(colours[rows, columns], self._index_of_colour),
            offset=(columns.start, rows.start),
            duration=10 * max(end - start, 2),
            disposal=1,
            include_color_table=True,
        )
        self._file.writelines(chunks)
        chunks.clear()  # Pillow holds this list in a reference cycle

    def close(self) -> None:
        self._file.write(b";")


def _changed_box(
    colours: NDArray[np.uint32], previous: NDArray[np.uint32] | None
) -> tuple[slice, slice]:
    if previous is None:
        return slice(0, None), slice(0, None)
    changed = colours != previous
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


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
