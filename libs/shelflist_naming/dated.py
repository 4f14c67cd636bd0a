"""The year and the format tags in the name of an album, a book or a comic series."""

import re

from shelflist_naming.patterns import WORD_END, WORD_START, YEAR, any_of

# Books are older than films.
_ANY_YEAR = rf"(?:1[5-8][0-9]{{2}}|{YEAR})"
_MONTH_AND_DAY = r"(?:[-.][0-9]{2}){0,2}"
_BRACKETED_YEAR = re.compile(
    # Also "(2007-03-01)", "(2001, Label)", "[2001 FLAC]" and "(Publisher, 1990)".
    rf" ?[(\[](?:[^()\[\],0-9]+, )?(?P<year>{_ANY_YEAR})"
    rf"(?:{_MONTH_AND_DAY}|(?:, |(?: -)? (?=(?i:flac|mp3|web|cd|vinyl)\b))[^()\[\]]*)[)\]]"
)
_SPAN_OF_YEARS = re.compile(rf"(?<=[(\[]{_ANY_YEAR}) ?[-–] ?(?:{YEAR}|present)?(?=[)\]])")
_LEADING_YEAR = re.compile(
    rf"(?P<year>{YEAR}){_MONTH_AND_DAY}(?: [-–] |\. |[-_](?=[^\W\d_])|(?<=[-.][0-9]{{2}}) )"
)
_YEAR_BETWEEN_DASHES = re.compile(rf"(?: [-–]|(?<![0-9]),) (?P<year>{YEAR})(?= [-–] |$)")
_BRACKETS = re.compile(r" ?(?:\((?P<round>[^()]*)\)|\[(?P<square>[^\[\]]*)\]|\{[^{}]*\})")
_FORMAT = any_of(r"""
    flac mp3 aac alac ape wav ogg opus dsd\d* m4[ab] lossless hi-?res v[02] [cv]br 320k? 256k? 192k?
    \d{2,3}\s?k(?:bps)? (?:16|24|32)[\s-]?b(?:its?)? (?:16|24)[-_.]\d{2,3}(?:\.\d)? [\d.]+\s?khz
    explicit web lp cd \dcd vinyl sacd epub mobi azw3? pdf retail [rv]\d\.\d (?:un)?abridged
    audiobook ebook karaoke read-?aloud b0[0-9a-z]{8} isbn[\s:]*[\dx-]{10,17} (?:un)?gekürzt hörbuch
    (?:kindle|english|german|french|spanish|italian|portuguese|dutch|japanese)\sedition
""")
_ONLY_FORMATS = re.compile(rf"{_FORMAT}(?:[ ,+/@_-]{{1,3}}{_FORMAT}){{0,6}}", re.IGNORECASE)
_ANY_FORMAT = re.compile(rf"{WORD_START}{_FORMAT}{WORD_END}|[0-9]{{4}}", re.IGNORECASE)
_BARE_FORMAT = any_of(r"""
    flac mp3 320 v0 (?:32|64|96|128|192|256|320)\s?k(?:bps)? (?:16|24)-?bit \dcd
    unabridged audiobook
""")
# What follows a format that stands outside brackets is more of the same, or a signature.
_CLOSING_FORMAT = re.compile(
    rf" (?:- |@)?(?:(?:web|cd)[ -])?{_BARE_FORMAT}(?:[ -]{_BARE_FORMAT}){{0,3}}(?:$| \[.*)",
    re.IGNORECASE,
)
_YEAR_BEFORE_FORMAT = re.compile(rf"(?<=[^-–]) ({YEAR})$")


def split_year(name: str) -> tuple[str, int | None]:
    """Return a name without its year, which may stand first, last or between dashes."""
    found = _BRACKETED_YEAR.search(name)
    if found and found.start() and name[: found.start()].strip():
        after = _BRACKETS.sub(lambda tag: tag[0] if tag["round"] else "", name[found.end() :])
        after = f" -{after}" if after[1:2].isalnum() and after[0] == " " else after
        return name[: found.start()].removesuffix(" -") + after, int(found["year"])
    found = found or _LEADING_YEAR.match(name) or _YEAR_BETWEEN_DASHES.search(name)
    if not found:
        return name, None
    rest = (name[: found.start()] + name[found.end() :]).lstrip(" -–")
    return (rest, int(found["year"])) if rest else (name, None)


def split_first_year(name: str) -> tuple[str, int | None]:
    """Return a series' or a person's name without the year, or the years, in brackets."""
    name = _SPAN_OF_YEARS.sub("", name)
    return split_year(name) if _BRACKETED_YEAR.search(name) else (name, None)


def without_formats(name: str) -> str:
    """Return a name without "[FLAC]", "(Unabridged)", "{catalog number}" and the like."""
    if found := _CLOSING_FORMAT.search(name):
        name = _YEAR_BEFORE_FORMAT.sub(r" (\1)", name[: found.start()])
    return _BRACKETS.sub(_unless_format, name).strip() or name


def is_format(name: str) -> bool:
    return bool(_ONLY_FORMATS.fullmatch(name))


def _unless_format(tag: re.Match[str]) -> str:
    if _BRACKETED_YEAR.fullmatch(_SPAN_OF_YEARS.sub("", tag[0])):
        return tag[0]
    if tag["round"] is not None:
        return "" if is_format(tag["round"]) else tag[0]
    return "" if tag["square"] is None or _ANY_FORMAT.search(tag["square"]) else tag[0]


def person_name(folder_name: str) -> str:
    """Return the name of an artist's or author's folder, without years and formats."""
    name = split_first_year(without_formats(folder_name))[0]
    return name if " " in name or name.isupper() else name.replace("_", " ").strip() or name
