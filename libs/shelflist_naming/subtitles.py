"""The language and flags in the name of a subtitle or an external audio track."""

import re

import msgspec

from shelflist_naming.languages import language_in_name
from shelflist_naming.words import word_set

_FORCED = word_set("forced foreign forzado forzados forzati forcé forcés erzwungen")
_HEARING_IMPAIRED = word_set("sdh cc hoh hearing impaired")
_NEUTRAL = word_set("default full sub subs subtitle subtitles commentary signs songs utf8 track")
_FIELD = re.compile(r"[^.\[\]]+")
_WORD = re.compile(r"[^\W_]+")


class Tags(msgspec.Struct, frozen=True, gc=False):
    language: str | None = None
    forced: bool = False
    hearing_impaired: bool = False


def read_tags(text: str) -> Tags:
    """Read what a name adds to its video's name, such as ".en.forced"."""
    return _tags_of([word for field in _FIELD.findall(text) for word in _words(field)])


def read_closing_tags(stem: str) -> Tags:
    """Read a name that is not its video's. Only its end counts: a title may hold "It" or "No"."""
    words = [word for field in _FIELD.findall(stem) for word in _words(field)]
    start = len(words)
    while start and (_is_flag(words[start - 1]) or language_in_name(words[start - 1])):
        start -= 1
        if words[start] != "hi" and not _is_flag(words[start]):
            break
    while start and _is_flag(words[start - 1]):
        start -= 1
    tags = _tags_of(words[start:])
    is_title_word = start and tags.language and _looks_like_title_word(stem, words[start])
    return Tags() if is_title_word else tags


def _looks_like_title_word(stem: str, word: str) -> bool:
    return (
        len(word) <= 3 and stem.endswith((f" {word.title()}", f".{word.title()}")) and word != "eng"
    )


def _words(field: str) -> list[str]:
    """Split a field, unless it is one language such as "pt-BR" or "Chinese (Simplified)"."""
    field = field.lower().lstrip(" _-0123456789").rstrip()
    words: list[str] = _WORD.findall(field)
    if len(words) < 2:
        return words
    has_flag = any(word == "hi" or (word.isalpha() and _is_flag(word)) for word in words[1:])
    if not has_flag and not _is_flag(words[0]) and language_in_name(field):
        return [field]
    return words


def _is_flag(word: str) -> bool:
    return word in _FORCED or word in _HEARING_IMPAIRED or word in _NEUTRAL or word.isdigit()


def _tags_of(words: list[str]) -> Tags:
    languages = [tag for word in words if not _is_flag(word) and (tag := language_in_name(word))]
    # "hi" is Hindi only where no other word gives the language.
    others = [tag for tag in languages if tag != "hi"]
    marks_hearing = "hi" in words and len(languages) > 1
    return Tags(
        language=next(iter(others or languages), None),
        forced=not _FORCED.isdisjoint(words),
        hearing_impaired=marks_hearing or not _HEARING_IMPAIRED.isdisjoint(words),
    )
