"""The pictures and the search that the stand-ins share."""

import io
import re
import zlib
from functools import cache

from PIL import Image


@cache
def picture(name):
    """Return a small JPEG whose colour follows from a name."""
    colour = tuple(zlib.crc32(name.encode()).to_bytes(4)[:3])
    Image.new("RGB", (40, 60), colour).save(contents := io.BytesIO(), "JPEG", comment=name)
    return contents.getvalue()


def shares_a_word(query, *names):
    """Search loosely, as the real services do."""
    return bool(
        set(re.findall(r"\w+", query.lower())) & set(re.findall(r"\w+", " ".join(names).lower()))
    )
