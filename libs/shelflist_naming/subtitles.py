"""The language and flags in the name of a subtitle or an external audio track."""

import re
from functools import lru_cache

import msgspec

from shelflist_naming.languages import language_in_name, language_tag
from shelflist_naming.release import is_details
from shelflist_naming.words import word_set

_FORCED = word_set("forced foreign forzado forzados forzati forcé forcés erzwungen")
_HEARING_IMPAIRED = word_set("sdh cc hoh hearing impaired")
_NEUTRAL = word_set("default full sub subs subtitle subtitles commentary signs songs utf8 track")
_FIELD = re.compile(r"[^.\[\]]+")
# "Title - English", "Title (English SDH)" and "Title_eng", but not "Let It Be" or "x264-SPA".
_CLOSING_WORDS = re.compile(
    r"(?: - [^-]+|\([^()]+\)|(?:[ _-](?:[a-z]{3}|forced))+|[_-][a-z]{2}|_[A-Z][a-z]{3,}"
    r"|(?<=[0-9])[ -][A-Z][a-z]{3,})$"
)
_JOINED_REGION = re.compile(r"(?<=\.[a-z]{2})(?=[A-Z]{2}$)")  # "enUS"
_NOT_FORCED = re.compile(r"no[nt]?[-_ ]?forced", re.IGNORECASE)
_SITE_SIGNATURE = re.compile(r"(?:\.c)?(?:\.(?:orig|updated))?\.addic7ed\.com$", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")


class Tags(msgspec.Struct, frozen=True, gc=False):
    language: str | None = None
    forced: bool = False
    hearing_impaired: bool = False


@lru_cache(maxsize=256)
def read_tags(text: str) -> Tags:
    """Read what a name adds to its video's name, such as ".en.forced"."""
    text = _JOINED_REGION.sub("-", _NOT_FORCED.sub("", text))
    words = [word for field in _FIELD.findall(text) for word in _words(field)]
    tags = _tags_of(words)
    others = [word for word in words if not _is_flag(word)]
    if tags.language or len(others) != 1 or is_details(others[0]):
        return tags
    # A word that stands alone may also be a rarer language, if that has a two-letter code.
    language = language_tag(others[0]) or ""
    return msgspec.structs.replace(tags, language=language) if len(language) == 2 else tags


def read_closing_tags(stem: str) -> Tags:
    """Read a name that is not its video's. Only its end counts: a title may hold "It" or "No"."""
    *fields, last = _FIELD.findall(_SITE_SIGNATURE.sub("", stem)) or [""]
    if not _holds_only_tags(last, is_whole_name=not fields):
        closing = _CLOSING_WORDS.search(last)
        is_tagged = closing and _holds_only_tags(closing[0], is_whole_name=False)
        return read_tags(closing[0]) if closing and is_tagged else Tags()
    tags = read_tags(last)
    while fields and _holds_only_tags(fields[-1], is_whole_name=len(fields) == 1):
        last = f"{fields.pop()}.{last}"
        wider = read_tags(last)
        if tags.language not in (None, "hi") and not (wider.language or "").startswith(
            tags.language or ""
        ):
            break  # The "English" of "Johnny.English.fr".
        tags = wider
    return tags


def with_language_of_folder(tags: Tags, folder_name: str) -> Tags:
    """Read the folder of "Subs/Spanish/full.srt"."""
    return msgspec.structs.replace(tags, language=language_in_name(folder_name))


def _holds_only_tags(field: str, *, is_whole_name: bool) -> bool:
    if not is_whole_name and len(field) == 2 and field.istitle():
        return False
    return all(_is_flag(word) or language_in_name(word) for word in _words(field))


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
