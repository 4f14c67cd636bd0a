"""The series, number and title in the name of a comic's file."""

import re

import msgspec

from shelflist_naming.dated import split_year
from shelflist_naming.release import WORD_END, WORD_START, YEAR
from shelflist_naming.words import SEPARATORS, after_name, any_of, spaced

_NUMBER = r"(?P<number>[0-9]{1,4}(?:\.[0-9]{1,2}(?![0-9]))?)(?![0-9])"
_NOT_A_YEAR = rf"(?!{YEAR}(?![0-9]))"
_VOLUME_WORD = any_of("volumen? vol tome tomo band bd deel book livre том tom cilt tập เล่ม")
_ISSUE_WORD = any_of(
    "issue chapter chapitre cap[ií]tulo kapitel chap ch episode ep prog nr no n° глава"
)
_GAP = r"[ ._-]{0,2}"
_VOLUME_FORMS = (
    rf"{WORD_START}(?:{_VOLUME_WORD}{_GAP}|v\.?|t){_NOT_A_YEAR}{_NUMBER}",
    rf"第? ?{_NUMBER} ?[巻卷권册冊]",
    rf"[巻卷册]{_NUMBER}",
)
_ISSUE_FORMS = (
    rf"(?:#|{WORD_START}(?:{_ISSUE_WORD}{_GAP}|c)){_NUMBER}",
    rf"第? ?{_NUMBER} ?[話话화回]",
    # The first number of a name, or the one before a subtitle
    rf"^{_NOT_A_YEAR}{_NUMBER}(?:[a-z]{{1,2}})?(?=$| - |\. |(?<=0[0-9]) )",
    rf" {_NOT_A_YEAR}{_NUMBER}(?:[a-z]{{1,2}})?(?= - \D| of [0-9]|[-–][0-9]+$)",
    rf"(?<![0-9.]){_NOT_A_YEAR}{_NUMBER}(?:[a-z]{{1,2}}|\.[a-z]{{1,3}})?$",
    rf"{WORD_START}(?=0){_NUMBER}{WORD_END}",
)
_VOLUMES = tuple(re.compile(form, re.IGNORECASE) for form in _VOLUME_FORMS)
_NUMBERS = _VOLUMES + tuple(re.compile(form, re.IGNORECASE) for form in _ISSUE_FORMS)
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
    text = spaced(_TAG.sub("", stem).strip(" _")) or stem
    rest = after_name(text, series) if series else None
    found = _number_in(text if rest is None else rest.lstrip(SEPARATORS))
    if not found and (tagged := next(filter(None, (form.search(stem) for form in _VOLUMES)), None)):
        return VolumeName(text, text, float(tagged["number"]), year)
    if not found:
        return VolumeName(text, text, None, year)
    subtitle = _SUBTITLE.search(found.string, found.end())
    before = text[: len(text) - len(found.string) + found.start()].rstrip(SEPARATORS + ",")
    return VolumeName(text, before, float(found["number"]), year, subtitle and subtitle["title"])


def volume_of_folder(name: str) -> float | None:
    """Return the number of a folder such as "Volume 03", which holds that volume's chapters."""
    text = _TAG.sub("", name)
    found = next(filter(None, (form.match(text) for form in _VOLUMES)), None)
    return float(found["number"]) if found else None


def _number_in(text: str) -> re.Match[str] | None:
    for form in _NUMBERS:
        if found := form.search(text):
            return found
    return None
