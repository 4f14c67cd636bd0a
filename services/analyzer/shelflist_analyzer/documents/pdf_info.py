"""A PDF's properties, as far as they can be believed over its file name."""

import re

from shelflist_events.items import MAX_LIST_ENTRIES, MAX_PERSON_CHARS, Credit, Description
from shelflist_events.text import clean_name, clean_prose, fold_name

# What word processors, layout programs and scanners fill in when nobody does.
_MADE_UP_TITLE = re.compile(
    r"^(?:untitled|unknown|(?:document|book|layout|scan|print|cover|title)[ _-]?[0-9]*$"
    r"|microsoft \w+ - |[a-z]:\\|/)|_|^[^ ]*[0-9]{5}|^\W*$"
    r"|\.(?:pdf|docx?|odt|rtf|txt|indd|indb|qx[dp]|p65|pmd|fm|dvi|tex|ps|cdr|jpe?g|png|tiff?|cb[zr])$",
    re.IGNORECASE,
)
_ACCOUNTS = frozenset({"", "admin", "administrator", "anonymous", "owner", "unknown", "user"})


def describe_pdf(properties: dict[str, str], stem: str) -> Description:
    """Without a real title nobody has looked at the properties, and the author is an account."""
    title = clean_name(properties.get("Title", ""))
    if _MADE_UP_TITLE.search(title) or fold_name(title) == fold_name(stem):
        return Description()
    names = (clean_name(it, MAX_PERSON_CHARS) for it in properties.get("Author", "").split(";"))
    authors = [name for name in dict.fromkeys(names) if name.casefold() not in _ACCOUNTS]
    return Description(
        title=title,
        plot=clean_prose(properties.get("Subject", "")) or None,
        credits=tuple(Credit(name, "author") for name in authors[:MAX_LIST_ENTRIES]),
    )
