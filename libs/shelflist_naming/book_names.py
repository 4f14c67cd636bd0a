"""The title, year, volume and people in the name of a book's file or folder."""

import re

import msgspec

from shelflist_naming.dated import split_year, without_formats
from shelflist_naming.numerals import SPELLED, fraction_of, number_text
from shelflist_naming.release import YEAR
from shelflist_naming.words import any_of, folded, spaced, spaced_if_joined, squashed

_VOLUME_WORD = any_of(r"book bk\.? volume vol\.? band bd\.? tome deel libro livre")
_NUMBER = r"(?P<number>[0-9]{1,3}(?:\.[0-9]{1,2})?)"
_SPELLED_NUMBER = rf"(?P<number>[0-9]{{1,3}}(?:\.[0-9]{{1,2}})?|{SPELLED})"
_NUMBERED_FORMS = (
    # "Book 2 - Title", "Vol. 2 Title"
    rf"{_VOLUME_WORD} ?{_SPELLED_NUMBER}(?: [-–] |[.:] | )(?P<title>.+)",
    # "[Series 02] - Title", "(Series #2) Title"
    rf"[(\[](?P<series>[^()\[\]]+?),? (?:#|{_VOLUME_WORD} )?{_NUMBER}[)\]](?: [-–])? (?P<title>.+)",
    # "Title (Series #2)", "Title (Series, Book 2)", "Title (Book 2)"
    rf"(?P<title>.+) [(\[](?:(?P<series>[^()\[\]]+?),? )?"
    rf"(?:#|{_VOLUME_WORD} ){_SPELLED_NUMBER}[)\]]",
    # "Title (Series 2)"
    r"(?P<title>.+) [(\[](?!(?:part|pt|teil|dis[ck]|cd|edition|version)\b)"
    rf"(?P<series>[^()\[\]0-9]{{3,}}) {_NUMBER}[)\]]",
    # "Series - 02 - Title", "Series #2 - Title", "Series Book 2 - Title", "Series 02 - Title"
    rf"(?P<series>[^0-9].*?),? (?:[-–] (?:#|{_VOLUME_WORD} )?|#|{_VOLUME_WORD} |(?=0|[1-9] ))"
    rf"{_NUMBER} [-–] (?P<title>.+)",
    # "02 - Title", "2. Title", "02 Title", "[02] Title"
    rf"#?{_NUMBER}(?: [-–] |\. |(?<=0[0-9])[ -])(?P<title>.+)",
    rf"\[{_NUMBER}\] (?:[-–] )?(?P<title>.+)",
    # "Title - Series, Book 2"
    rf"(?P<title>.+)(?: [-–]|[:_]) (?P<series>[^,]+), {_VOLUME_WORD} {_SPELLED_NUMBER}",
    # "Title - Book 2"
    rf"(?P<title>.+) [-–] {_VOLUME_WORD} {_SPELLED_NUMBER}",
)
_NUMBERED = tuple(re.compile(form, re.IGNORECASE) for form in _NUMBERED_FORMS)
_CLOSING_VOLUME = re.compile(rf"(?:^|[ ,])(?:{_VOLUME_WORD} ?|v|#){_NUMBER}$", re.IGNORECASE)
_NARRATOR = re.compile(
    r" ?(?:\{(?P<braced>[^{}]+)\}|[(\[](?:read|narrated) by (?P<spelled>[^()\[\]]+)[)\]]"
    r"|- (?:read|narrated) by (?P<dashed>[^()\[\]]+)$)",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"(?!.* by )[^\W\d_]+(?: [^\W\d_]+)*(?: \([0-9]{4}\))?", re.IGNORECASE)
_SCENE_ENDING = re.compile(
    rf"\.({YEAR})\.(?:retail|epub|ebook|mobi|pdf|audiobook).*", re.IGNORECASE
)
_SIGNED = re.compile(
    r"(?P<title>.+)(?: by (?P<after_by>.+)| \((?P<bracketed>[^()]+)\))", re.IGNORECASE
)
_NUMERAL = re.compile(rf"{_NUMBER}|[ivx]{{1,5}}", re.IGNORECASE)
# Initials tell a name from a subtitle.
_CLOSING_AUTHOR = re.compile(
    r"(?P<title>.+) (?:[-–]|by) (?P<author>(?:[^\W\d_]+ )?(?:[^\W\d_]\. ?){1,3}[^\W\d_]{2,})",
    re.IGNORECASE,
)
_DASH = re.compile(" [-–] ")
_BETWEEN_NAMES = re.compile(" & |, |; | and ", re.IGNORECASE)
_NAME_WORD = re.compile(r"[^\W_]+")


class BookName(msgspec.Struct, frozen=True, gc=False):
    title: str
    year: int | None = None
    number: float | None = None
    series: str | None = None
    author: str | None = None
    narrator: str | None = None
    may_share_title: bool = False  # As "Title - Book 1" and "Title - Book 2" do.

    @property
    def key(self) -> str:
        """Return what a book's formats share, and two volumes of one name do not."""
        if self.may_share_title and self.number is not None:
            return f"{squashed(self.title)}|{number_text(self.number)}"
        return squashed(self.title)


def read_book(name: str, author: str | None, series: str | None) -> BookName:
    """Read a name, given the author and series that the folders above it name."""
    if author and not series and _PLAIN.fullmatch(name):
        title, year = split_year(name)
        return BookName(title, year, author=author)
    narrated = _NARRATOR.search(name)
    narrator = narrated and (narrated["braced"] or narrated["spelled"] or narrated["dashed"])
    text = without_formats(_NARRATOR.sub("", _with_spaces(name)) or name)
    # In "1984 - Author", the year is all that the title has.
    is_titled_by_year = author and without_author(text, author).isdecimal()
    text, year = (text, None) if is_titled_by_year else split_year(text)
    author, text = (author, without_author(text, author)) if author else _split_author(text)
    title, number, named_series = _split_number(text, series)
    if year is None:
        title, year = split_year(title)
    series = series or named_series
    may_share_title = not series or squashed(title) == squashed(series) or text.startswith(title)
    return BookName(
        title, year, number, series, author, narrator, may_share_title and not named_series
    )


def _with_spaces(name: str) -> str:
    if " " not in name and (scene := _SCENE_ENDING.search(name)):
        return f"{spaced(name[: scene.start()])} ({scene[1]})"
    return spaced_if_joined(name)


def without_author(text: str, author: str) -> str:
    """Return text without its author's name, in either order, at its start or its end."""
    fields = _DASH.split(text)
    if len(fields) > 1:
        return " - ".join(field for field in fields if not _credits(field, author)) or fields[-1]
    if text.casefold().startswith(f"{author.casefold()}-"):
        return text[len(author) + 1 :] or text
    signed = _SIGNED.fullmatch(text)
    is_signed = signed and _credits(signed["after_by"] or signed["bracketed"], author)
    return signed["title"] if signed and is_signed else text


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


def _split_author(text: str) -> tuple[str | None, str]:
    """Read "Author - Title", where no folder names the author."""
    first, *rest = _DASH.split(text, maxsplit=1)
    if "." not in first.lower().partition(" by ")[0] and (
        signed := _CLOSING_AUTHOR.fullmatch(text)
    ):
        return signed["author"], signed["title"]
    is_name = (
        rest
        and rest[0]
        and 1 < len(first.split()) <= 5
        and not re.search(r"[0-9#]|^the ", first.lower())
    )
    return (first, rest[0]) if is_name else (None, text)


def _split_number(text: str, series: str | None) -> tuple[str, float | None, str | None]:
    for form in _NUMBERED:
        if found := form.fullmatch(text):
            return found["title"], fraction_of(found["number"]), found.groupdict().get("series")
    first, *rest = _DASH.split(text, maxsplit=1)
    if series and rest and rest[0]:
        name, _, number = first.rpartition(" ")
        if squashed(first) == squashed(series):
            return rest[0], None, None
        if squashed(name) == squashed(series) and _NUMERAL.fullmatch(number):
            return rest[0], fraction_of(number), None
    closing = _CLOSING_VOLUME.search(text)
    return text, float(closing["number"]) if closing else None, None
