"""Rendered bitmap subtitles: a writer of Blu-ray .sup files, which ffmpeg can mux or convert."""

import shutil
import struct
import tempfile
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.support.videos import H264, ffmpeg, make_video, srt

_PALETTE, _OBJECT, _COMPOSITION, _WINDOW, _END = 0x14, 0x15, 0x16, 0x17, 0x80
_LARGEST_FRAGMENT = 60_000


class Look(NamedTuple):
    screen: tuple[int, int] = (1920, 1080)
    size: int = 52
    font: str | None = None
    fill: str = "white"
    outline: str = "black"
    fade: tuple[float, ...] = (1,)  # The opacity of each 100 ms step, as a cue appears.


def write_sup(path, cues, look=None):
    """Write (start second, end second, text) cues."""
    look = look or Look()
    sets = []
    for start, end, text in cues:
        image = _render(text, look)
        for step, opacity in enumerate(look.fade):
            sets.append(_display_set(start + step / 10, look.screen, image, opacity))
        sets.append(_display_set(end, look.screen))
    path.write_bytes(b"".join(sets))
    return path


def make_film_with_pictures(path, language):
    """Write a film with an English text track, and a PGS track in this language."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        hello = [("eng", srt((0.5, 1, "Hello")))]
        make_video(Path(name, "a.mkv"), options=f"{H264} -c:a flac", subtitles=hello)
        write_sup(Path(name, "a.sup"), [(1, 1.5, "Where were you?")])
        options = (
            f"-copyts -i a.mkv -i a.sup -map 0 -map 1 -c copy -metadata:s:3 language={language}"
        )
        shutil.move(ffmpeg(options, Path(name, "both.mkv")), path)


def _render(text, look):
    font = (
        ImageFont.truetype(look.font, look.size) if look.font else ImageFont.load_default(look.size)
    )
    image = Image.new("RGBA", (look.screen[0], look.size * 5))
    ImageDraw.Draw(image).multiline_text(
        (image.width // 2, look.size),
        text,
        fill=look.fill,
        font=font,
        anchor="ma",
        align="center",
        stroke_width=max(2, look.size // 16),
        stroke_fill=look.outline,
    )
    return image.crop(image.getbbox()).quantize(64)


def _display_set(seconds, screen, image=None, opacity=1):
    composition = struct.pack(">HHBHBBBB", *screen, 0x10, 0, 0x80 * bool(image), 0, 0, bool(image))
    segments = [(_COMPOSITION, composition)]
    if image:
        corner = (screen[0] - image.width) // 2, screen[1] - image.height - 30
        segments = [
            (_COMPOSITION, composition + struct.pack(">HBBHH", 0, 0, 0, *corner)),
            (_WINDOW, struct.pack(">BBHHHH", 1, 0, *corner, *image.size)),
            (_PALETTE, b"\0\0" + _palette(image, opacity)),
            *((_OBJECT, fragment) for fragment in _object(image)),
        ]
    return b"".join(
        struct.pack(">2sIIBH", b"PG", round(seconds * 90_000), 0, kind, len(body)) + body
        for kind, body in (*segments, (_END, b""))
    )


def _palette(image, opacity):
    entries = []
    for index, (*rgb, alpha) in enumerate(np.reshape(image.getpalette("RGBA"), (-1, 4))[:64], 1):
        y, cb, cr = Image.new("RGB", (1, 1), tuple(rgb)).convert("YCbCr").getpixel((0, 0))
        entries.append(bytes([index, 16 + y * 219 // 255, cr, cb, round(alpha * opacity)]))
    return b"".join(entries)


def _object(image):
    runs = bytearray()
    for row in (np.asarray(image) + 1).tolist():
        for index, pixels in groupby(row):
            length = len(list(pixels))
            runs += _run(index, length)
        runs += b"\0\0"
    data = (len(runs) + 4).to_bytes(3) + struct.pack(">HH", *image.size) + runs
    for at in range(0, len(data), _LARGEST_FRAGMENT):
        flags = 0x80 * (at == 0) | 0x40 * (at + _LARGEST_FRAGMENT >= len(data))
        yield bytes([0, 0, 0, flags]) + data[at : at + _LARGEST_FRAGMENT]


def _run(index, length):
    return bytes([index] * length) if length < 4 else struct.pack(">BHB", 0, 0xC000 | length, index)
