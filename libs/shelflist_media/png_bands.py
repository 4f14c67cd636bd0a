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
_FIRST_PASS_STEP = 8  # An interlaced file begins with every eighth pixel of every eighth row.
# Pillow's names for how samples are stored: the mode of their high bytes, and bytes per sample.
_SAMPLES = {
    "RGB": ("RGB", 1), "RGBA": ("RGBA", 1), "LA": ("LA", 1), "RGB;16B": ("RGB", 2),
    "RGBA;16B": ("RGBA", 2), "LA;16B": ("LA", 2), "I;16B": ("L", 2),
}  # fmt: skip


def has_bands(image: Image.Image) -> bool:
    return isinstance(image, PngImageFile) and image.tile[0].args in _SAMPLES


def banded_size(png: Image.Image) -> tuple[int, int]:
    """Return the size of the picture that the bands make up."""
    step = _FIRST_PASS_STEP if png.info.get("interlace") else 1
    return -(-png.width // step), -(-png.height // step)


def png_bands(file: BinaryIO, png: Image.Image, rows: int) -> Iterator[Image.Image]:
    assert isinstance(png, PngImageFile)
    mode, depth = _SAMPLES[str(png.tile[0].args)]
    width, height = banded_size(png)
    stored = _stored_rows(file, 1 + width * len(mode) * depth)
    above = bytes(width * len(mode))
    for top in range(0, height, rows):
        count = min(rows, height - top)
        # A row is stored as its difference from the one above, so each band starts with that.
        filtered = bytearray(_UNFILTERED + above)
        for _ in range(count):
            row = next(stored)
            filtered += row[:1] + row[1::depth]  # Filters never mix high and low bytes.
        size = width, 1 + count
        band = Image.frombytes(mode, size, zlib.compress(filtered, 0), "zip", mode)
        if depth == 1:
            band.info = png.info  # Names a transparent colour, if there is one.
        above = band.crop((0, count, *size)).tobytes()
        yield band.crop((0, 1, *size))
    for _ in _image_data(file):  # A cut may lie in the passes that were not needed.
        pass


def _stored_rows(file: BinaryIO, row_bytes: int) -> Iterator[bytes]:
    inflater, row = zlib.decompressobj(), b""
    for piece in _image_data(file):
        unread = piece
        while more := inflater.decompress(unread, row_bytes - len(row)):
            row, unread = row + more, inflater.unconsumed_tail
            if len(row) == row_bytes:
                yield row
                row = b""
    raise EOFError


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
