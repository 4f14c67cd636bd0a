"""Names as they are shown, compared and used in keys."""

import re
import unicodedata
from functools import lru_cache
from hashlib import sha256

from shelflist_events.text import clean_name, encode_path, fold_name

SEPARATORS = " ._-–—"
DASH = re.compile(" [-–] ")

# Three parts of this length, in any script, still fit a PostgreSQL index entry.
_LONGEST_KEY_PART = 200
# "+" and "#" are left out: C, C++ and C# are three subjects.
_PUNCTUATION = re.compile(r"""[\s!"'()*,\-./:;<>?\[\\\]^_`{|}~·\u2010-\u2027\u3001\u3002꞉]+""")
_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_WORD = re.compile(r"[^\W_]+|&")
_INITIALS_OR_SEPARATOR = re.compile(
    r"(?P<kept>(?<![^\W_])(?:(?:[^\W\d_]\.){2,}[^\W\d_](?![^\W_])|\d\.\d(?![^\W_])))|[._]"
)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def composed(name: str) -> str:
    """Return a name in the one Unicode form that the rules are written for."""
    return name if name.isascii() else unicodedata.normalize("NFC", name)


def shown(text: str) -> str:
    """Return storable text for a title or a name, never empty."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split()) or "Untitled"
    return clean_name(text) or clean_name(encode_path(text)) or "Untitled"


def folded(text: str) -> str:
    """Return storable text that is the same whatever the case, spacing and Unicode form."""
    if text.isascii() and text.isprintable():
        key = " ".join(text.lower().split())
    else:
        key = clean_name(fold_name(encode_path(text)), limit=len(text) * 20)
    if len(key) <= _LONGEST_KEY_PART:
        return key
    return key[: _LONGEST_KEY_PART - 32] + sha256(key.encode()).hexdigest()[:32]


@lru_cache(maxsize=256)  # The rules compare a folder's few names again and again.
def squashed(text: str) -> str:
    """Return `folded` text without the punctuation that release names and file systems drop."""
    key = folded(text)
    return _PUNCTUATION.sub("", key).replace("&", "and") or key


def unaccented(text: str) -> str:
    """Return `squashed` text without the accents on Latin letters, which release names drop too."""
    key = squashed(text)
    return key if key.isascii() else _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", key))


def spaced(text: str) -> str:
    """Return text with spaces for the dots or underscores that stand in for them."""
    if " " in text:
        return text.replace("_", " ") if text.count("_") > text.count(" ") else text
    if "_" in text and text.count("_") >= text.count("."):
        return text.replace("_", " ")
    if text.count("+") > 1 and "++" not in text:  # As a browser saves a download.
        return text.replace("+", " ").strip()
    if "." not in text or not any(map(str.isalpha, text)):
        return text
    words = text.lstrip(".")
    if all(len(word) <= 1 for word in words.split(".")):
        return text
    dots = text[: len(text) - len(words)]
    return dots + _INITIALS_OR_SEPARATOR.sub(lambda found: found["kept"] or " ", words)


def spaced_if_joined(name: str) -> str:
    """Return a name with spaces if it has none. One dot is its own, as in "Vol.2"."""
    if " " in name:
        return name
    return name.replace("_", " ") if name.count(".") < 2 or "_" in name else spaced(name)


def after_name(text: str, name: str) -> str | None:
    """Return what follows a name at the start of text, however either is punctuated."""
    if name[-1:].isalnum() and text.startswith(name) and not text[len(name) :][:1].isalnum():
        return text[len(name) :]
    wanted, seen = "".join(map(unaccented, _WORD.findall(name))), ""
    for word in _WORD.finditer(text):
        seen += unaccented(word[0])
        if seen == wanted:
            return text[word.end() :]
        if not wanted.startswith(seen):
            break
    return None
