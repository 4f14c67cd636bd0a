"""Posters, fanart and covers."""

import io
import random
import re
from itertools import count, pairwise

from PIL import Image, ImageChops


class Artwork:
    """Full-size JPEGs with distinct pixels, made without encoding each one.

    A few base pictures are encoded with a restart marker after every row of blocks.
    That makes the rows independent, so bands of different bases can be joined as bytes.
    """

    BASES, BANDS = 8, 8

    def __init__(self, rng: random.Random, size: tuple[int, int]) -> None:
        coarse = (size[0] // 3, size[1] // 3)
        grain = Image.frombytes("L", coarse, rng.randbytes(coarse[0] * coarse[1]))
        grain = grain.point(lambda v: v // 7).resize(size, Image.Resampling.BILINEAR).convert("RGB")
        self.bases: list[list[bytes]] = []
        for _ in range(self.BASES):
            wash = Image.frombytes("RGB", (4, 4), rng.randbytes(48))
            picture = ImageChops.add(wash.resize(size, Image.Resampling.BICUBIC), grain, offset=-18)
            buffer = io.BytesIO()
            picture.save(buffer, "JPEG", quality=80, restart_marker_rows=1)
            data = buffer.getvalue()
            scan = data.index(b"\xff\xda")
            rows = re.split(rb"(?=\xff[\xd0-\xd7])", data[scan:])
            self.header = data[:scan]
            edges = [len(rows) * band // self.BANDS for band in range(self.BANDS + 1)]
            self.bases.append([b"".join(rows[a:b]) for a, b in pairwise(edges)])
        # An odd step visits all 8**8 combinations before it repeats one.
        self.codes = count(rng.getrandbits(24), 10_368_889)

    def next(self) -> bytes:
        code = next(self.codes)
        bands = (self.bases[code // self.BASES**b % self.BASES][b] for b in range(self.BANDS))
        return self.header + b"".join(bands)
