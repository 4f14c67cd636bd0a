"""Posters, covers and title cards: a landscape with lettering."""

import textwrap

from PIL import Image, ImageDraw, ImageFont

from shelflist_cli.demo.scenery import paint
from shelflist_cli.demo.titles import Title

POSTER, SLEEVE, BACKDROP = (480, 720), (480, 480), (1280, 720)

_INK = (255, 250, 240)
_TRACKING = 0.16  # Between letters, in ems.


def cover(title: Title, size: tuple[int, int] = POSTER, caption: str = "") -> Image.Image:
    image = paint(title.look, size, title.dice(caption))
    lines = textwrap.wrap(title.title.upper(), 14 if size == POSTER else 20)
    em = min(size[0] * 1.0 / max(map(len, lines)), size[1] * 0.075)
    foot = size[1] * 0.87
    for rise, line in enumerate(reversed(lines)):
        letter(image, line, foot - rise * em * 1.2, em)
    letter(image, (caption or title.by or title.tagline).upper(), size[1] * 0.935, size[0] / 36)
    return image


def backdrop(title: Title) -> Image.Image:
    return paint(title.look, BACKDROP, title.dice())


def letter(image: Image.Image, text: str, baseline: float, em: float) -> None:
    """Write one centred line, in the font that comes with Pillow."""
    font, pen = ImageFont.load_default(em), ImageDraw.Draw(image)
    advances = [font.getlength(character) + em * _TRACKING for character in text]
    x = (image.width - sum(advances) + em * _TRACKING) / 2
    for character, advance in zip(text, advances, strict=True):
        pen.text((x, baseline), character, _INK, font, "ls", stroke_width=em / 60)
        x += advance
