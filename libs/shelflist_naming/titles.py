"""The title, year, provider ids and edition in the name of a movie or a show."""

import re

import msgspec

from shelflist_events.items import Description
from shelflist_naming import release
from shelflist_naming.downloads import without_download_marks
from shelflist_naming.id_tags import PROVIDERS_BY_RANK, without_id_tags
from shelflist_naming.patterns import WORD_END, WORD_START, YEAR
from shelflist_naming.words import SEPARATORS, shown, spaced, squashed, unaccented, word_set

_EDITION_TAG = re.compile(r"[\[{]edition[-=]([^\]}]+)[\]}]", re.IGNORECASE)
_SITE = re.compile(
    r"www(?:\.[\w-]+){1,2}?\.[a-z]{2,8}[ _.]*-[ _.]*|[({](?:www\.)?[\w-]+\.[a-z]{2,4}[)}][ ._-]*",
    re.IGNORECASE,
)
_GROUP = re.compile(r"[\[【](?![0-9]{1,3}\])[^\]】]*[\]】](?:★[^★]*★)?[ ._-]*")
_OPENING_BRACKETS = re.compile(r"^[\[【]([^\]】]*[^\W\d_][^\]】]*)[\]】](?=[\[【])")
_SLUG = re.compile(r"[^\W_]+(?:-[^\W_]+){2,}")
_QUOTED = re.compile("[《「『«]([^》」』»]+)[》」』»]")
_LETTER = re.compile(r"[^\W\d_]")
_BRACKETED_YEAR = re.compile(
    # Also "(2005-2013)", "(1999, Director)", "(Director, 1999)" and "(2019 1080p)".
    rf"[(\[{{（【](?:[^()\[\],]{{1,60}}(?:,? |(?<=[^\W\d])\.))?(?P<year>{YEAR})[гГ年년]?"
    rf"(?:[-–, /.][^()\[\]]{{0,60}})?[)\]}}）】]"
)
_YEAR_AND_DASH = re.compile(rf"(?P<year>{YEAR})(?: -|\.) (?=[^\W\d]|[1-9][0-9]{{0,2}}(?:$| \w))")
_SET_OFF_ENDING = re.compile(
    r" - |\)$|(?:director'?s|extended|theatrical) (?:cut|edition)$", re.IGNORECASE
)
_BARE_YEAR = re.compile(rf"{WORD_START}{YEAR}(?=[年년г]?{WORD_END})")
_LEADS_TO_A_DATE = re.compile(r"[ ._](?:of|in|since|year|anno)[ ._]$", re.IGNORECASE)
# No rule tells "Space 1999" from "Doctor Who 2005", so the best known of its kind are listed.
_ENDING_IN_A_YEAR = word_set("""
    airport1975 argentina1985 beyond2000 bluesbrothers2000 cherry2000 deathrace2000 dracula2000
    fantasia2000 galactica1980 godzilla2000 knightrider2000 madrid1987 reply1988 reply1994 reply1997
    scam1992 scam2003 sealab2020 sealab2021 space1999 wonderwoman1984
""")
_PLAIN = re.compile(
    r"(?!(?i:copy of ))(?P<title>[^\W_][^()\[\]{}._%0-9-]*)(?<!(?i: cut))(?<!(?i: edition))"
    rf" \((?P<year>{YEAR})\)"
)


class Title(msgspec.Struct, frozen=True, gc=False):
    text: str
    year: int | None = None
    provider_ids: dict[str, str] = {}
    edition: str | None = None  # Only from an edition tag.
    rest: str = ""  # What follows the title and the year.

    @property
    def is_identified(self) -> bool:
        return bool(self.year or self.provider_ids)

    def is_spelled_as(self, other: "Title") -> bool:
        return self.text == other.text or unaccented(self.text) == unaccented(other.text)

    @property
    def key(self) -> str:
        """Return what all spellings of this title share, and no namesake does."""
        key = f"{squashed(self.text)}|{self.year or ''}"
        for provider in PROVIDERS_BY_RANK if self.provider_ids else ():
            if provider in self.provider_ids:
                return f"{key}|{provider}-{self.provider_ids[provider]}"
        return key

    @property
    def description(self) -> Description:
        return Description(title=shown(self.text), year=self.year, provider_ids=self.provider_ids)


def plain_title(name: str) -> Title | None:
    """Read "Title (Year)", as most names are, without the cost of the other rules."""
    plain = _PLAIN.fullmatch(name)
    if not plain or "Rip" in name:
        return None
    return Title(plain["title"], int(plain["year"]))


def read_title(name: str) -> Title:
    """Read a folder's name or a file's stem."""
    if plain := plain_title(name):
        return plain
    text, provider_ids = without_id_tags(without_download_marks(name))
    edition = _EDITION_TAG.search(text)
    signed = _EDITION_TAG.sub("", text).strip()
    text = without_group(signed)
    if text != signed:  # "[Group][Title][1080p]"
        text = _OPENING_BRACKETS.sub(r"\1 ", text)
    title, year, rest = _at_bracketed_year(text) or _at_bare_year(text) or _at_details(text)
    title = _as_words(title.strip().rstrip(" _-–—,"), text).strip() or text or name
    return Title(title, year, provider_ids, edition[1] if edition else None, rest)


def _as_words(title: str, name: str) -> str:
    """Return a title with spaces for whatever separates the words of the name that it starts."""
    if quoted := _QUOTED.fullmatch(title):
        return quoted[1]
    after = name[len(title) :]
    if after.startswith("-") and _SLUG.fullmatch(title):
        return title.replace("-", " ")
    is_dotted = after.startswith(".") and " " not in after and ". " not in title
    return spaced(title.replace(" ", ".") if is_dotted and "." in title else title)


def without_group(name: str) -> str:
    """Return a name without the site or group that signs it, but keep "[REC] 2 (2009)" whole."""
    while signature := _SITE.match(name) or _GROUP.match(name):
        rest = name[signature.end() :]
        if _BRACKETED_YEAR.match(name) or not _names_something(rest, signature[0]):
            break
        name = rest
    return name


def _names_something(rest: str, signature: str) -> bool:
    words = _BARE_YEAR.split(release.without_details(rest, start=0))[0]
    return bool(_LETTER.search(words) or (rest and "." in signature.rstrip(SEPARATORS)))


def _at_bracketed_year(text: str) -> tuple[str, int, str] | None:
    if found := _BRACKETED_YEAR.search(text, 1):
        title = text[: found.start()]
        if title.endswith(".") and " " not in title:
            title = title[:-1]
        title = release.without_tags(title.rstrip(" _-"))
        if release.ends_in_details(title):
            title = release.without_details(title)
        title = release.without_edition(title) if _SET_OFF_ENDING.search(title) else title
        return title, int(found["year"]), text[found.end() :] + text[len(title) : found.start()]
    found = _BRACKETED_YEAR.match(text) or _YEAR_AND_DASH.match(text)
    if (
        found
        and not _BARE_YEAR.search(text, found.end())
        and (rest := text[found.end() :].lstrip(SEPARATORS))
    ):
        title, _, rest = _at_details(rest)
        return title, int(found["year"]), rest
    return None


def _at_bare_year(text: str) -> tuple[str, int, str] | None:
    """Cut at the last year before the release details, or else at the first among them."""
    years = list(_BARE_YEAR.finditer(text, 1))
    if not years:
        return None
    cut = release.details_start(text, 1)
    before = [year for year in years if cut is None or year.start() < cut]
    found = before[-1] if before else years[0]
    if len(before) > 1 and release.is_edition(
        text[before[-2].end() : found.start()].strip(SEPARATORS)
    ):
        found = before[-2]  # The later year is the remaster's.
    title, rest = text[: found.start()], text[found.end() :]
    is_known = squashed(title + found[0]) in _ENDING_IN_A_YEAR
    if is_known or (cut is None and _year_is_in_title(title, rest)):
        return None
    title = title.rstrip(SEPARATORS + "([")
    title = release.without_tags(title) if before else release.without_details(title)
    plain = release.without_closing_tags(release.without_edition(title))
    return plain, int(found[0]), title[len(plain) :] + rest


def _year_is_in_title(before: str, after: str) -> bool:
    """Tell "Class of 1999" and "The 1990 Bronx Warriors" from "Film 1999"."""
    is_span = bool(_BARE_YEAR.search(before[-5:]) and before.endswith("-"))
    follows_article = before.rstrip(SEPARATORS).lower() in ("the", "a")
    return (
        is_span
        or follows_article
        or after[:1] in ("'", "’")
        or bool(_LEADS_TO_A_DATE.search(before) and " " in before)
    )


def _at_details(text: str) -> tuple[str, None, str]:
    title = release.without_edition(release.without_details(text))
    return title, None, text[len(title) :]
