"""Text and paths in the forms that JSON and PostgreSQL accept."""

import os
import re
import unicodedata

MAX_NAME_CHARS = 1_000
MAX_PROSE_CHARS = 20_000

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NEEDS_ESCAPE = re.compile(r"[\udc80-\udcff]|\\(?=x(?:[89a-f][0-9a-f]|5c))")
_ESCAPE = re.compile(rb"\\x([89a-f][0-9a-f]|5c)")


def clean_prose(text: str, limit: int = MAX_PROSE_CHARS) -> str:
    """Return storable NFC text, with its line breaks."""
    lines = text[: limit * 2].replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _UNSTORABLE.sub("", lines)).strip()[:limit]


def clean_name(text: str, limit: int = MAX_NAME_CHARS) -> str:
    """Return storable NFC text on one line."""
    is_plain = text.isascii() and text.isprintable() and len(text) <= limit
    return " ".join((text if is_plain else clean_prose(text, limit)).split())


def fold_name(name: str) -> str:
    """Return what two spellings of one name share: case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def encode_path(path: str) -> str:
    r"""Return a filesystem path as valid Unicode, losing nothing.

    A byte that is not UTF-8 becomes `\xNN`, and so does a backslash that would read as one.
    """
    if path.isascii() and "\\" not in path:
        return path
    return _NEEDS_ESCAPE.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", path)


def decode_path(encoded: str) -> str:
    """Return the filesystem path that `encode_path` was given."""
    if "\\" not in encoded:
        return encoded
    return os.fsdecode(_ESCAPE.sub(lambda found: bytes([int(found[1], 16)]), encoded.encode()))
