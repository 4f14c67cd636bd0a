"""What sites, download tools and file managers add to the name of any kind of file."""

import re
from urllib.parse import unquote

from shelflist_naming.patterns import any_of

# Without "www", only endings that are no words: "Hold.On.To.Me" names no site.
_DOMAIN = r"(?:www(?:\.[\w-]+){1,2}?\.[a-z]{2,8}|[a-z0-9-]{4,}\.(?:com|net|org|info|ru|cc|mx))"
_SITE = any_of(rf"{_DOMAIN} libgen(?:\.[a-z]{{2}})? z-?lib[\w.,\s-]* pdfdrive(?:\.com)?")
_OPENING = re.compile(
    any_of(rf"""
        copy\sof\s _[a-z]{{4,}}\.com_ @\w+\s-\s
        [a-z0-9]{{4,}}\.(?:com|net|org|to|ru|cc|mx)\s-\s
        \((?:映画|アニメ|一般小説|一般コミック)\)\s? \[{_DOMAIN}\]\s(?=\w)
        \((?:dvd|bd|hd)rip\)\s
    """),
    re.IGNORECASE,
)
_CLOSING = re.compile(
    any_of(rf"""
        \s?[(\[]\s?{_SITE}\s?[)\]] (?:\s-|(?<=\)))\s{_SITE}
        \s-\s(?:copy|kopie|copie|copia)(?:\s\(?[0-9]+\)?)?
        _(?:converted|nodrm|[0-9]{{3}}kb(?:ps)?)
        (?:-|_b0[0-9a-z]{{8}}_)(?:aax|lc)_[0-9_]+(?:stereo|mono)?
        (?:_|-asin_)b0[0-9a-z]{{8}}(?:-type_.*)?
        (?:_-_)?[\s_][bmp]0[0-9a-z]{{6}}[\s_](?:original|default|editorial|technical|iplayer)
    """)
    + "$",
    re.IGNORECASE,
)
# Eleven characters that mix digits and cases as no word does.
_VIDEO_ID = re.compile(
    r"(?<=\S)(?: \[(?=[^\]]*[a-z0-9][A-Z])[\w-]{11}\]"
    r"|-(?=.*[0-9])(?=(?:.*[a-z0-9][A-Z]){2})(?![A-Z0-9_-]+$)[\w-]{11})$",
    re.ASCII,
)
_MAY_BE_MARKED = re.compile(r"[(\[_@.%-]|^copy", re.IGNORECASE)


def without_download_marks(name: str) -> str:
    """Return a name without a site's signature, a video's id or the mark of a copy."""
    if not _MAY_BE_MARKED.search(name):
        return name
    text = unquote(name) if "%20" in name else name
    opening = _OPENING.match(text)
    text = text[opening.end() :] if opening else text
    return _CLOSING.sub("", _VIDEO_ID.sub("", text)) or name


def without_copy_number(name: str) -> str:
    """Drop the "(1)" that a browser gives a second download. A higher one may be a sequel's."""
    return name.removesuffix(" (1)") or name
