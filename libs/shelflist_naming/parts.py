"""One work in several pieces: the parts of a video, the discs of an album or an audiobook."""

import re

from shelflist_naming.numerals import SPELLED, number_of
from shelflist_naming.patterns import any_of
from shelflist_naming.words import SEPARATORS, squashed, word_set

_DISC = any_of("cd dvd dis[ck] disque disco(?=[\\s._-]?\\d\\d?$) диск")
_MEDIUM = any_of(r"""
    digital\smedia (?:\d{1,2}"?\s?)?vinyl lp (?:hybrid\s)?sacd (?:enhanced\s|shm-|hd)cd cassette
    tape blu-ray bd medium side
""")
_NUMBER = rf"(?P<number>[0-9]{{1,3}}|(?<=[ ._-])(?:{SPELLED}|[a-h]|i{{1,3}}|iv))"
_OF_TOTAL = r"(?:[ ._]?of[ ._]?[0-9]{1,3})?"
_DISC_FOLDER = re.compile(
    rf"[(\[]?(?:{_DISC}|{_MEDIUM})[ ._#-]*{_NUMBER}{_OF_TOTAL}(?:$|[ ._:)\](\[-])", re.IGNORECASE
)
_SURE_DISC = re.compile(r"[(\[]?(?:cd|dvd|dis[ck](?!o)|digital media|диск)", re.IGNORECASE)
_DISC_SUFFIX = re.compile(
    rf"[ ._(\[-](?:cd|dis[ck])[ ._-]?{_NUMBER}{_OF_TOTAL}(?:[)\]]|[:-] [^()]*\)|$| - .*$)",
    re.IGNORECASE,
)
PART_WORD = any_of("part pt teil deel partie parte cz часть")
_PART_FOLDER = re.compile(rf"(?:{PART_WORD}|act)[ ._-]*{_NUMBER}{_OF_TOTAL}", re.IGNORECASE)
_PART = re.compile(
    rf"(?:^|[ ._(\[-]|(?<=[)\]])|(?=cd[1-9]$))(?:(?:cd|dvd|dis[ck]|side|{PART_WORD})[ ._-]?"
    rf"(?P<number>[0-9]{{1,2}}|(?<=[ ._-])(?:[a-d]|one|two|three|i{{1,3}})|(?<=cd)[a-d]){_OF_TOTAL}"
    r"|(?P<nth>[1-9]) ?(?:of ?[2-9]|серия|часть))"
    r"(?![^\W_])[)\]]?",
    re.IGNORECASE,
)
_SPELLED_PART = re.compile(rf"(?:side|{PART_WORD})[ ._]|[ ._-](?:one|two|three|i)", re.IGNORECASE)
_DISC_STRUCTURES = word_set(
    "video_ts audio_ts bdmv certificate hvdvd_ts aacs any! makemkv jacket_p"
)
_DVD_CAPACITIES = word_set("dvd5 dvd9 dvd-5 dvd-9 bd25 bd50")


def disc_of_folder(name: str) -> int | None:
    """Return the number in "CD2", "Disc 2 - Rarities" or "Digital Media 02"."""
    found = _DISC_FOLDER.match(name)
    return _number(found["number"]) if found and name.lower() not in _DVD_CAPACITIES else None


def is_surely_a_disc(name: str) -> bool:
    """Tell "CD1" from "LP1" and "Disco 2", which may also be albums."""
    return bool(_SURE_DISC.match(name)) and disc_of_folder(name) is not None


def part_of_folder(name: str) -> int | None:
    found = _PART_FOLDER.fullmatch(name)
    return _number(found["number"]) if found else None


def piece_of_folder(name: str) -> int | None:
    """Return the number of a folder that holds one disc or part, however it is named."""
    return disc_of_folder(name) or part_of_folder(name) or split_disc(name)[1]


def split_disc(name: str) -> tuple[str, int | None]:
    """Return the name and the number in "Album (Disc 2)"."""
    found = _DISC_SUFFIX.search(name)
    if not found:
        return name, None
    rest = name[: found.start()].rstrip(SEPARATORS) + name[found.end() :]
    return rest, _number(found["number"])


def repeats_name(disc_folder: str, parent_name: str) -> bool:
    """Tell whether a folder such as "Album CD1" is a disc of the folder above it."""
    name, disc = split_disc(disc_folder)
    return disc is not None and squashed(name) in squashed(parent_name)


def split_part(text: str, *, may_be_title: bool) -> tuple[str, int | None]:
    """Return text without its "cd1" or "part2", and that number.

    Where text may still be a title, as in "Flood Part 2", only the joined forms count.
    """
    for found in _PART.finditer(text):
        is_capacity = found[0].strip(" ._-[]()").lower() in _DVD_CAPACITIES
        if is_capacity or (may_be_title and (found["nth"] or _SPELLED_PART.search(found[0]))):
            continue
        rest = text[: found.start()].rstrip(SEPARATORS) + text[found.end() :]
        return rest, _number(found["number"] or found["nth"])
    return text, None


def are_lettered_parts(stems: list[str]) -> bool:
    """Tell whether two names differ only in a closing "a" and "b"."""
    names = sorted(map(str.lower, stems))
    return len(names) == 2 and names == [names[0][:-1] + letter for letter in "ab"]


def letter_number(letter: str) -> int:
    return ord(letter.lower()) - ord("a") + 1


def is_disc_structure(name: str) -> bool:
    """Tell whether a folder is one of those that a DVD or a Blu-ray disc has at its top."""
    return name.lower() in _DISC_STRUCTURES


def _number(text: str) -> int | None:
    is_letter = len(text) == 1 and text.lower() in "abcdefgh"
    return letter_number(text) if is_letter else number_of(text)
