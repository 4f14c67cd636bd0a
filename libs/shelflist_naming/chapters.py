"""Where in an audiobook a file belongs."""

from shelflist_naming.numerals import SPELLED, number_of
from shelflist_naming.parts import PART_WORD
from shelflist_naming.patterns import WORD_END, WORD_START, YEAR, any_of, compiled, first_found
from shelflist_naming.words import SEPARATORS, after_name

_NUMBER = r"(?P<number>[0-9]{1,4})(?![0-9])"
_ANY_NUMBER = rf"(?P<number>[0-9]{{1,4}}(?![0-9])|(?:{SPELLED}|(?<= )[ivx]{{1,5}}){WORD_END})"
_CHAPTER_WORD = any_of(
    "chapter chap ch track kapitel hoofdstuk chapitre cap[ií]tulo capitolo глава"
)
_PART_WORD = f"(?:{PART_WORD}|section)"
_PLACES = compiled(
    # "Disc 2 - 05", "CD2 Track 5", "D02T05"
    rf"{WORD_START}(?:cd|dis[ck]|d)[ _-]?(?P<disc>[0-9]{{1,2}})(?![0-9])"
    rf"[ ._-]{{0,3}}(?:track ?|t)?{_NUMBER}",
    # "2-05 Title"
    r"^(?P<disc>[0-9]{1,2})-(?P<number>[0-9]{2,3})(?=$|[ ._])",
    rf"^(?!{YEAR}){_NUMBER}{WORD_END}",
    # "Title - 03 - Chapter 1": the credits before it are files too.
    rf" - (?=0){_NUMBER} - {_CHAPTER_WORD}{WORD_END}",
    rf"{WORD_START}{_CHAPTER_WORD}[ ._-]{{0,3}}{_ANY_NUMBER}",
    r"第(?P<number>[0-9]{1,4}|[一二三四五六七八九十]{1,3})[章集回話话]",
    rf"{WORD_START}{_PART_WORD}[ ._-]{{0,3}}{_ANY_NUMBER}",
    rf"(?<![0-9]){_NUMBER}[ _]?(?:of|von)[ _]?[0-9]",
    rf" - (?!{YEAR}){_NUMBER} - ",
    # The last number, as in "Title (07)"
    rf"(?<![0-9])(?!{YEAR}){_NUMBER}[)\]]?$",
    r"(?<![0-9])(?=0)(?P<number>[0-9]{2,4})(?![0-9])",
)


def disc_and_chapter(stem: str, book_title: str) -> tuple[int | None, int | None]:
    rest = after_name(stem, book_title)
    text = stem if rest is None else rest.lstrip(SEPARATORS)
    if not (found := first_found(_PLACES, text)):
        return None, None
    disc = found.groupdict().get("disc")
    return int(disc) if disc else None, number_of(found["number"])


def work_of(stem: str) -> str:
    """Return what the files of one recording have in common: the name before their number."""
    found = first_found(_PLACES, stem)
    return stem[: found.start()].rstrip(SEPARATORS + "([,") if found else stem
