"""A subtitle's coloured bitmaps, as a page of dark letters on white."""

from collections.abc import Iterator
from typing import Any

import av
import numpy as np
from av.subtitles.subtitle import BitmapSubtitle, SubtitleSet
from numpy.typing import NDArray
from PIL import Image, ImageOps

Shades = NDArray[np.floating[Any]]

_DVB_COLOUR_TABLE = 0x12
_MARGIN_PX = 12
_FAINTEST = 0.2
_INVERTED_BY = 0.3
_SMALLEST_LINE_PX = 32  # Tesseract misreads smaller lines, such as a DVD's.


class PageMaker:
    def __init__(self) -> None:
        # PyAV gives a bitmap no palette, but FFmpeg's DVB encoder writes any subtitle's out.
        self._encoder = av.CodecContext.create("dvbsub", "w")

    def page(self, shown: SubtitleSet) -> Image.Image | None:
        """Return the page, or None if nothing can be seen."""
        bitmaps = bitmaps_of(shown)
        if not bitmaps or not all(each.width and each.height for each in bitmaps):
            return None
        palettes = _palettes(bytes(self._encoder.encode_subtitle(shown)))
        placed = sorted(zip(bitmaps, palettes, strict=True), key=lambda pair: pair[0].y)
        inks = [ink for pair in placed if (ink := _ink(*pair)) is not None]
        return _lay_out(inks) if inks else None


def bitmaps_of(shown: SubtitleSet) -> list[BitmapSubtitle]:
    return [each for each in shown if isinstance(each, BitmapSubtitle)]


def indices_of(bitmap: BitmapSubtitle) -> NDArray[np.uint8]:
    plane: Any = bitmap.planes[0] if bitmap.planes else b""
    return np.frombuffer(plane, np.uint8).reshape(bitmap.height, bitmap.width)


def _palettes(segments: bytes) -> Iterator[tuple[Shades, Shades]]:
    """Yield brightness and opacity by index for each bitmap (ETSI EN 300 743, CLUT segments)."""
    at = 0
    while at < len(segments):
        end = at + 6 + int.from_bytes(segments[at + 4 : at + 6])
        if segments[at + 1] == _DVB_COLOUR_TABLE:
            entries = np.frombuffer(segments[at + 8 : end], np.uint8).reshape(-1, 6)
            _, _, luma, red, blue, transparency = entries.T.astype(np.float32)
            # The strongest channel, so that blue letters count as much as white ones.
            tint = np.maximum(1.6 * (red - 128), 2.0 * (blue - 128)).clip(min=0)
            yield ((1.16 * (luma - 16) + tint) / 255).clip(0, 1), 1 - transparency / 255
        at = end


def _ink(bitmap: BitmapSubtitle, palette: tuple[Shades, Shades]) -> Shades | None:
    """Return how much each pixel is letter, rather than outline, box or background."""
    indices = indices_of(bitmap)
    brightness, opacity = (shades.take(indices, mode="clip") for shades in palette)
    if not opacity.any():
        return None
    opacity /= opacity.max()  # A fade begins almost transparent.
    if _is_dark_on_light(brightness, opacity > 0.5):
        brightness = 1 - brightness
    ink: Shades = brightness * opacity
    if ink.max() < _FAINTEST:
        ink = opacity  # Dark letters with no outline.
    return np.asarray(ink / ink.max())


def _is_dark_on_light(brightness: Shades, solid: NDArray[np.bool_]) -> bool:
    """Tell whether the outline or box is the bright part, and what it encloses the dark."""
    around = np.pad(solid, 1)
    inner = solid & around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    if not inner.any():
        return False
    rim = brightness[solid & ~inner].mean()
    return bool(rim > 0.5 and np.percentile(brightness[inner], 2) < rim - _INVERTED_BY)


def _lay_out(inks: list[Shades]) -> Image.Image:
    width = max(ink.shape[1] for ink in inks)
    stacked = np.vstack([np.pad(ink, ((0, _MARGIN_PX), (0, width - ink.shape[1]))) for ink in inks])
    page = Image.fromarray((stacked * 255).astype(np.uint8))
    page = page.crop(page.getbbox())
    if _tallest_line(stacked) < _SMALLEST_LINE_PX:
        page = page.resize((page.width * 2, page.height * 2), Image.Resampling.BICUBIC)
    return ImageOps.invert(ImageOps.expand(page, _MARGIN_PX))


def _tallest_line(ink: Shades) -> int:
    blank_rows = np.flatnonzero(np.pad(ink.max(axis=1) < 0.5, 1, constant_values=True))
    return int(np.diff(blank_rows).max()) - 1
