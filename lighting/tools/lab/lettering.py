"""Words as pixels, for the labels on a picture."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lighting.tools.gpu.framebuffer import Pixels
from lighting.tools.lab.fonts import chinese_font, needs_wider_font
from lighting.tools.lab.sketch import OUTLINE, Colour


@lru_cache(maxsize=32)
def lettering(
    text: str, height: int, colour: Colour = (255, 255, 255), boxed: bool = True
) -> Pixels:
    """On a dark tag or with a dark rim, either of which shows on any background."""
    plain = text.replace("θ", "0")
    font = _font(height, needs_wider_font(plain))
    margin = height // 2
    size = (round(font.getlength(plain)) + 2 * margin, height + margin + 1)
    tag = Image.new("RGBA", size, (*OUTLINE, 0))
    draw = ImageDraw.Draw(tag)
    middle = size[1] / 2
    if boxed:
        draw.rounded_rectangle((0, 0, size[0] - 1, size[1] - 1), margin // 2, (*OUTLINE, 225))
    rim = 0 if boxed else max(height // 9, 1)
    draw.text((margin, middle), plain, colour, font, "lm", stroke_width=rim, stroke_fill=OUTLINE)
    for place, letter in enumerate(text):
        if letter == "θ":  # Pillow's own font has no Greek, so it is a zero with a bar
            zero = font.getlength("0")
            left = margin + font.getlength(plain[:place]) + 0.2 * zero
            bar = (left, middle - 0.5, left + 0.6 * zero - 1, middle - 0.5)
            draw.line(bar, colour, max(round(height / 14), 1))
    return np.asarray(tag)


@lru_cache(maxsize=4)
def _font(height: int, is_wide: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    path = is_wide and chinese_font()
    return ImageFont.truetype(path, height) if path else ImageFont.load_default(height)
