"""Decoding a PNG a few rows at a time. Pillow alone needs the whole picture in memory."""

import os
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from PIL import Image
from PIL.PngImagePlugin import PngImageFile

_SIGNATURE_BYTES = 8
_CHECKSUM_BYTES = 4
_READ_BYTES = 1 << 16
_UNFILTERED = b"\0"


def has_bands(image: Image.Image) -> bool:
    """Tell whether a PNG's rows come in order, in the very bytes that Pillow would give back."""
    return (
        isinstance(image, PngImageFile)
        and not image.info.get("interlace")
        and image.mode in ("RGB", "RGBA", "LA")
        and image.tile[0].args == image.mode
    )


def png_bands(file: BinaryIO, png: Image.Image, rows: int) -> Iterator[Image.Image]:
    row_bytes = png.width * len(png.mode)
    inflater, pieces = zlib.decompressobj(), _image_data(file)
    above = bytes(row_bytes)
    for top in range(0, png.height, rows):
        height = min(rows, png.height - top)
        # A row is stored as its difference from the one above, so each band starts with that.
        filtered = bytearray(_UNFILTERED + above)
        while missing := (1 + height) * (1 + row_bytes) - len(filtered):
            piece = inflater.unconsumed_tail or next(pieces, b"")
            if not ((more := inflater.decompress(piece, missing)) or piece):
                raise EOFError
            filtered += more
        size, stored = (png.width, 1 + height), zlib.compress(filtered, 0)
        band = Image.frombytes(png.mode, size, stored, "zip", png.mode)
        band.info = png.info  # Names a transparent colour, if there is one.
        above = band.crop((0, height, *size)).tobytes()
        yield band.crop((0, 1, *size))


def _image_data(file: BinaryIO) -> Iterator[bytes]:
    file.seek(_SIGNATURE_BYTES)
    while True:
        length, name = struct.unpack(">I4s", file.read(8))
        if name == b"IEND":
            return
        while name == b"IDAT" and (piece := file.read(min(length, _READ_BYTES))):
            length -= len(piece)
            yield piece
        file.seek(length + _CHECKSUM_BYTES, os.SEEK_CUR)
