"""The words that an item is found by, and what a mistyped word may have meant."""

import re
import string
from collections.abc import Mapping
from typing import Any

from shelflist_events.ordering import plain_words

_MAX_WORD_CHARS = 40
_MAX_WORDS = 100
# Chinese, Japanese and Thai put no spaces between words, so each character counts as one.
_WORD = re.compile(
    r"[{0}]|[^ {0}]+".format(r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff")
)
_ALPHABETS = (
    string.ascii_lowercase,
    "абвгдеєжзиіјклмнопрстуфхцчшщъыьэюя",
    "αβγδεζηθικλμνξοπρστυφχψω",
)


def words_of(text: str) -> list[str]:
    plain = plain_words(text)
    words = plain.split() if plain.isascii() else _WORD.findall(plain)
    if len(plain) <= _MAX_WORD_CHARS:
        return words
    return [word[:_MAX_WORD_CHARS] for word in words[:_MAX_WORDS]]


def searchable(description: Mapping[str, Any], translations: Mapping[str, Any]) -> str:
    """Return the words of all of an item's titles, as text that reads as a `tsvector`."""
    titles = description.get("title", "")
    if original := description.get("original_title"):
        titles += f" {original}"
    for text in translations.values():
        if "title" in text:
            titles += f" {text['title']['value']}"
    return " ".join(words_of(titles))


def one_slip_from(word: str) -> set[str]:
    """Return each word that differs by one letter dropped, added, changed or swapped."""
    letters = set(word).union(*(it for it in _ALPHABETS if not set(it).isdisjoint(word)))
    near = set()
    for head, tail in cuts(word):
        near |= {head + tail[1:], head + tail[:2][::-1] + tail[2:]}
        near.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
    return near - {word, ""}


def cuts(word: str) -> list[tuple[str, str]]:
    return [(word[:at], word[at:]) for at in range(len(word) + 1)]
