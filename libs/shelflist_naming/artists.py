"""A credit line such as "A feat. B", as the artists that it names."""

import re

from shelflist_events.text import fold_name

# Without its dot, "feat" or "ft" is a word too ("Little Feat Live"), unless a bracket opens it.
_FEATURING = re.compile(
    r"[(\[](?:featuring|feat|ft)(?:\. ?| )(?P<enclosed>[^()\[\]]+)[)\]]?"
    r"| (?:featuring |feat\. ?|ft\. ?|(?<!little )feat |(?<!\d )ft )",
    re.IGNORECASE,
)


def split_artists(text: str) -> list[str]:
    """Return the primary artist, then the guests. "&", "/" and "," are parts of names."""
    names: dict[str, str] = {}
    for part in _FEATURING.split(" ".join(text.split())):
        if name := (part or "").strip(" ,"):
            names.setdefault(fold_name(name), name)
    return list(names.values())


def guests_in_title(title: str) -> list[str]:
    """Return the artists that a title such as "Song (feat. B)" adds."""
    found = _FEATURING.search(title)
    if not found:
        return []
    if found["enclosed"]:
        return split_artists(found["enclosed"])
    is_plain_word = found[0].lower() in (" feat ", " ft ")
    return [] if is_plain_word else split_artists(re.split(r" [(\[-]", title[found.end() :])[0])
