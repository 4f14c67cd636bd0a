"""Opening an image by its contents, in bounded memory."""

import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import ExifTags, Image, UnidentifiedImageError

from shelflist_media.blame import blaming_contents
from shelflist_media.errors import BadMediaError
from shelflist_media.png_bands import banded_size, has_bands, png_bands

MAX_PIXELS = 250_000_000
MAX_SIDE = 100_000
MAX_DECODING_BYTES = 200_000_000
MAX_PROGRESSIVE_BYTES = 315_000_000  # For 100 megapixels. libjpeg frees it before any is copied.

# Only these decoders see a file: some of Pillow's others run outside programs.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "AVIF", "TIFF")
# Peak bytes per pixel, for the decoders that keep canvases beside Pillow's own.
_DECODING_COST = {"WEBP": 17, "AVIF": 18, "TIFF": 12, "GIF": 5}
_ROOMY_PIXELS = 40_000_000  # Past this, a progressive JPEG leaves room for its smallest draft only.
_BAND_PIXELS = 1_000_000
_MAX_REDUCTION = 64  # A band is at least this many rows.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)
_TOO_MANY_PIXELS = (
    f"The image claims over {MAX_PIXELS // 10**6} megapixels, or a side of over {MAX_SIDE:,}. "
    "Save a smaller copy."
)

# Pillow warns at its limit and refuses at twice that. It also warns of damaged EXIF, harmlessly.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
warnings.filterwarnings("ignore", module=r"PIL\.")


class Picture(NamedTuple):
    image: Image.Image  # Upright, RGB or RGBA, and shrunk.
    width: int  # Of the original, upright.
    height: int
    format: str  # Of the original, as Pillow names it.


def open_picture(source: Path | bytes, longest_side: int) -> Picture:
    """Decode an image, or its first frame, to fit in a square. It is never enlarged.

    Colour profiles are not applied, so a wrong one does no harm.
    """
    with (
        io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file,
        blaming_contents("The image is damaged or cut short. Replace it."),
    ):
        original = _identify(file)
        width, height = original.size
        image, orientation = _decode(file, original, longest_side)
    if orientation in _TURNS:
        image = image.transpose(_TURNS[orientation])
    if orientation in _SIDEWAYS:
        width, height = height, width
    return Picture(image, width, height, original.format or "")


def flatten(image: Image.Image, background: str) -> Image.Image:
    """Return the image as RGB, with the background showing through where it is transparent."""
    if image.mode == "RGB":
        return image
    flat = Image.new("RGB", image.size, background)
    flat.paste(image, mask=image)
    return flat


def encode_jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    flatten(image, "white").save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


def _identify(file: BinaryIO) -> Image.Image:
    try:
        image = Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError:
        raise BadMediaError(
            "The file is not a JPEG, PNG, WebP, GIF, AVIF, BMP or TIFF image. Replace it."
        ) from None
    except Image.DecompressionBombError:
        raise BadMediaError(_TOO_MANY_PIXELS) from None
    if max(image.size) > MAX_SIDE:
        raise BadMediaError(_TOO_MANY_PIXELS)
    return image


def _decode(file: BinaryIO, original: Image.Image, longest_side: int) -> tuple[Image.Image, object]:
    """Return the shrunk picture, and its EXIF orientation."""
    width, height = original.size
    is_progressive = bool(original.info.get("progressive"))
    is_tight = is_progressive and width * height > _ROOMY_PIXELS
    original.draft(None, (1, 1) if is_tight else _fit(original.size, longest_side))
    limit = MAX_PROGRESSIVE_BYTES if is_progressive else MAX_DECODING_BYTES
    if _decoding_bytes(original, width * height) <= limit:
        original.load()
        orientation, bands = _orientation(original), partial(_cropped_bands, original)
        return _shrink(original, original.size, bands, longest_side), orientation
    if has_bands(original):  # Asking for its EXIF would load all of it.
        bands = partial(png_bands, file, original)
        return _shrink(original, banded_size(original), bands, longest_side), None
    raise BadMediaError(
        f"The image is too large to decode: {width}×{height} pixels of {original.format} "
        f"need over {limit // 10**6} MB. Save a smaller copy."
    )


def _fit(size: tuple[int, int], longest_side: int) -> tuple[int, int]:
    scale = min(1, longest_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _decoding_bytes(drafted: Image.Image, full_pixels: int) -> float:
    per_pixel = _DECODING_COST.get(
        drafted.format or "", 1 if drafted.mode in ("1", "L", "P") else 4
    )
    canvas = drafted.width * drafted.height * per_pixel
    if not drafted.info.get("progressive"):
        return canvas
    # However small the draft, libjpeg holds two bytes for each sample of a progressive image.
    samples: list[int] = [across * down for _, across, down, _ in getattr(drafted, "layer", ())]
    return canvas + 2 * full_pixels * sum(samples) / max(samples)


def _cropped_bands(image: Image.Image, rows: int) -> Iterator[Image.Image]:
    for top in range(0, image.height, rows):
        yield image.crop((0, top, image.width, min(top + rows, image.height)))


def _shrink(
    original: Image.Image,
    size: tuple[int, int],
    bands: Callable[[int], Iterator[Image.Image]],
    longest_side: int,
) -> Image.Image:
    """Convert and reduce band by band, so that there is no second full-size copy. Closes it."""
    width, height = size
    mode = "RGBA" if original.has_transparency_data else "RGB"
    factor = min(_MAX_REDUCTION, max(1, max(width, height) // longest_side))
    rows = factor * max(1, _BAND_PIXELS // (width * factor))
    reduced = Image.new(mode, (-(-width // factor), -(-height // factor)))
    for top, band in zip(range(0, height, rows), bands(rows), strict=True):
        reduced.paste(_to_eight_bits(band).convert(mode).reduce(factor), (0, top // factor))
    original.close()
    whole = (0, 0, width / factor, height / factor)  # The last row and column cover less.
    return reduced.resize(_fit((width, height), longest_side), Image.Resampling.BICUBIC, whole)


def _to_eight_bits(band: Image.Image) -> Image.Image:
    """Scale 16-bit grey, which `convert` would clip to white."""
    if not band.mode.startswith("I"):
        return band
    return band.convert("I").point(lambda level: level / 257).convert("L")


def _orientation(original: Image.Image) -> object:
    try:
        return original.getexif().get(ExifTags.Base.Orientation)
    except Exception:  # Damaged EXIF leaves the picture as good as it was.
        return None
