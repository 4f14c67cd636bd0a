"""The order in which titles are listed."""

import re
import unicodedata
from functools import lru_cache

_ARTICLES = ("the ", "a ", "an ")
_IGNORED = re.compile(r"[\u0300-\u036f'’]")
_WORD = re.compile(r"[^\W_]+")
_DIGIT = re.compile(r"[0-9]")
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
    words = plain_words(title) or title
    if words.startswith(_ARTICLES):
        words = words.partition(" ")[2]
    return (_NUMBER.sub(_with_length, words) if _DIGIT.search(words) else words)[:_MAX_KEY_CHARS]


def _with_length(number: re.Match[str]) -> str:
    return f"{len(number[1]):02}{number[1]}"
