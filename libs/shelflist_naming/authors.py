"""The author's name before or after a book's title."""

import re

from shelflist_naming.patterns import compiled
from shelflist_naming.people import LIKELY, POSSIBLE, in_spoken_order, likeness
from shelflist_naming.words import DASH, folded

_SORT_NAME = r"(?: \[[^\[\]]+\])?"
_BRACKETED_FIRST = re.compile(r"\[(?P<author>[^\[\]0-9]+)\] ?(?P<title>[^ -].*)")
_JOINED = compiled(
    rf"(?P<title>.+) by (?P<author>.+?){_SORT_NAME}",
    rf"(?P<title>.+) \((?P<author>[^()]+?){_SORT_NAME}\)",
    r"(?P<title>.+), (?P<author>.+)",
    _BRACKETED_FIRST.pattern,
    r"(?P<author>[^ _-]+ [^_-]*?[^\W\d_]{3})(?:[-_]|\. )(?P<title>[^ ].*)",
)
_QUOTED_TITLE = re.compile(r"(?P<before>\w{2,4})?《(?P<title>[^《》]+)》 ?(?P<after>\w{2,4})?")
_OPENING_SERIES = re.compile(r"[(\[][^()\[\]]+ #?[0-9.]{1,5}[)\]] (?=\w)")
_MAY_LEAD = re.compile(r"(?!the )[^0-9# ]+(?: [^0-9# ]+){1,4}", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(" & |, |; | and ", re.IGNORECASE)
_NAME_WORD = re.compile(r"[^\W_]+")


def split_author(text: str) -> tuple[str | None, str]:
    """Return the author and the rest of a name, where no folder says who that is."""
    series = found[0] if (found := _OPENING_SERIES.match(text)) else ""
    own = text[len(series) :]
    if quoted := _QUOTED_TITLE.fullmatch(own):
        return quoted["before"] or quoted["after"] or None, quoted["title"]
    author, rest = _between_dashes(own) or _marked(own) or (None, own)
    return author and in_spoken_order(author), series + rest


def _between_dashes(text: str) -> tuple[str, str] | None:
    """Read "Author - Title", unless the other end looks more like a person."""
    first, *others = DASH.split(text)
    if not others or not all(others) or (" by " in first.lower() and _marked(first)):
        return None
    # One word may be a surname, but "The Kite Runner" is surely no name.
    is_phrase = len(first.split()) > 1 and not any(map(str.isdecimal, first))
    if likeness(others[-1]) > (likeness(first) if is_phrase else POSSIBLE):
        return others[-1], " - ".join([first, *others[:-1]])
    return (first, " - ".join(others)) if _MAY_LEAD.fullmatch(first) else None


def _marked(text: str) -> tuple[str, str] | None:
    """Read the other ways to join the two, which count only for a likely name."""
    for form in _JOINED:
        if (found := form.fullmatch(text)) and likeness(found["author"]) >= LIKELY:
            return found["author"], found["title"]
    found = _BRACKETED_FIRST.fullmatch(text)
    return (found["author"], found["title"]) if found and not found["author"].isascii() else None


def without_author(text: str, author: str) -> str:
    """Return text without its author's name, in either order, at its start or its end."""
    fields = DASH.split(text)
    if len(fields) > 1:
        return " - ".join(field for field in fields if not _credits(field, author)) or fields[-1]
    if text.casefold().startswith(f"{author.casefold()}-"):
        return text[len(author) + 1 :] or text
    matches = filter(None, (form.fullmatch(text) for form in _JOINED))
    return next((found["title"] for found in matches if _credits(found["author"], author)), text)


def _credits(field: str, author: str) -> bool:
    """Tell whether a field is an author's name, in any order, or the first of several names."""
    words = _NAME_WORD.findall(folded(author))
    surname = words[0 if "," in author else -1] if words else ""
    spellings = {*words, *(word[0] for word in words)}
    for name in (field, _BETWEEN_NAMES.split(field)[0]):
        written = _NAME_WORD.findall(folded(name))
        if surname in written and spellings.issuperset(written):
            return True
    return False
