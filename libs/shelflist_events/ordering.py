"""The order in which titles are listed."""

import re
import unicodedata
from functools import lru_cache

_ARTICLE = re.compile(r"^(?:the|an?) (?=\w)")
_IGNORED = re.compile(r"[\u0300-\u036f'’]")
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"0*([0-9]+)")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_MAX_KEY_CHARS = 200


@lru_cache(maxsize=64)  # A title is folded for its order, and at once again for search.
def plain_words(text: str) -> str:
    """Return the words without case, accents or punctuation."""
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).translate(_PLAIN_LETTERS)
        text = unicodedata.normalize("NFC", _IGNORED.sub("", text))
    return " ".join(_WORD.findall(text.replace("'", "")))


def sort_key(title: str) -> str:
    """Return text that sorts bytewise in natural order, without a leading English article."""
    words = _ARTICLE.sub("", plain_words(title)) or title
    return _NUMBER.sub(lambda found: f"{len(found[1]):02}{found[1]}", words)[:_MAX_KEY_CHARS]
