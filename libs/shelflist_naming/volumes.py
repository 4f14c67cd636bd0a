"""The series, number and title in the name of a comic's file."""

import re

import msgspec

from shelflist_naming.dated import split_year
from shelflist_naming.downloads import without_download_marks
from shelflist_naming.numerals import SPELLED, fraction_of
from shelflist_naming.patterns import WORD_END, WORD_START, YEAR, any_of, compiled, first_found
from shelflist_naming.words import SEPARATORS, after_name, spaced

_NUMBER = r"(?P<number>[0-9]{1,4}(?:\.[0-9]{1,2}(?![0-9]))?)(?![0-9])"
_NOT_A_YEAR = rf"(?!{YEAR}(?![0-9]))"
_VOLUME_WORD = any_of("volumen? vol tome tomo band bd deel book livre том tom cilt tập เล่ม")
_ISSUE_WORD = any_of(r"""
    issue chapter chapitre cap[ií]tulo kapitel chap ch episode ep prog глава выпуск
    n[uú]m(?:ero)? nr no n[°º] n(?=\.) №
""")
_GAP = r"[ ._-]{0,2}"
_VOLUMES = compiled(
    rf"{WORD_START}(?:{_VOLUME_WORD}{_GAP}|v\.?|t){_NOT_A_YEAR}{_NUMBER}",
    r"第? ?(?P<number>\d{1,4}(?:\.\d)?|(?<=第)[一二三四五六七八九十]{1,3}) ?[巻卷권册冊]",
    rf"[巻卷册]{_NUMBER}",
    rf"{WORD_START}(?:book|volume|vol\.?|tome) (?P<number>{SPELLED}|[ivx]{{1,5}}){WORD_END}",
)
_ISSUES = compiled(
    rf"(?:#|{WORD_START}(?:{_ISSUE_WORD}{_GAP}|c(?!2c))){_NUMBER}",
    r"第? ?(?P<number>\d{1,4}(?:\.\d)?) ?[話话화回]",
    # The first number of a name, or the one before a subtitle
    rf"^{_NOT_A_YEAR}{_NUMBER}(?:[a-z]{{1,2}})?(?=$| - |\. | of [0-9]|(?<=0[0-9]) )",
    rf" {_NOT_A_YEAR}{_NUMBER}(?:[a-z]{{1,2}})?(?= - \D| of [0-9]|[-–][0-9]+$)",
    rf"(?<![0-9.]){_NOT_A_YEAR}{_NUMBER}(?:[a-z]{{1,2}}|\.[a-z]{{1,3}})?$",
    rf"{WORD_START}(?=0){_NUMBER}{WORD_END}",
)
_NUMBERS = _VOLUMES + _ISSUES
_ANY_NUMBER = re.compile(_NUMBER + WORD_END)
_NUMBER_BEFORE_TITLE = re.compile(_NOT_A_YEAR + _NUMBER + WORD_END)
_NUMBER_AFTER_SERIES = re.compile(rf"#?{_NOT_A_YEAR}{_NUMBER}(?=$| - |-[0-9]|(?<=0[0-9]{{2}}) )")
_DECIMAL_COMMA = re.compile(r",(?=5$|5 )(?<=[0-9],)")
_NUMBER_AS_TAG = re.compile(r"[(\[]#?(?P<number>[0-9]{1,3})[)\]]")
_TAG = re.compile(r"[ _]?(?:\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\})")
_SUBTITLE = re.compile(r"(?: [-–] |: |\. )(?P<title>.+)")


class VolumeName(msgspec.Struct, frozen=True, gc=False):
    text: str  # The name without its bracketed tags.
    series: str  # What stands before the number.
    number: float | None
    year: int | None
    subtitle: str | None = None


def read_volume(stem: str, series: str | None) -> VolumeName:
    year = split_year(stem)[1] if "(" in stem else None
    text = (
        spaced(_TAG.sub("", without_download_marks(stem)).strip(" _")).replace("½", "0.5") or stem
    )
    text = _DECIMAL_COMMA.sub(".", text)
    rest = after_name(text, series) if series else None
    own = text if rest is None else rest.lstrip(SEPARATORS)
    found = (rest is not None and _NUMBER_AFTER_SERIES.match(own)) or first_found(_NUMBERS, own)
    if not found and rest is not None:
        # After the series' name, a number stands for itself. With a year beside it, even 2011.
        found = (_ANY_NUMBER if year else _NUMBER_BEFORE_TITLE).match(own)
    if not found:
        tagged = first_found((*_VOLUMES, _NUMBER_AS_TAG), stem)
        return VolumeName(text, text, _number(tagged) if tagged else None, year)
    subtitle = _SUBTITLE.search(own, found.end())
    before = text[: len(text) - len(own) + found.start()].rstrip(SEPARATORS + ",")
    return VolumeName(text, before, _number(found), year, subtitle["title"] if subtitle else None)


def volume_of_folder(name: str) -> float | None:
    """Return the number of a folder such as "Volume 03", which holds that volume's chapters."""
    found = first_found(_VOLUMES, name)
    return _number(found) if found and not found.start() else None


def _number(found: re.Match[str]) -> float | None:
    return fraction_of(found["number"])
