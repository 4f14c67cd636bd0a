"""The title, year, volume and people in the name of a book's file or folder."""

import re

import msgspec

from shelflist_naming.authors import split_author, without_author
from shelflist_naming.dated import split_year, without_formats
from shelflist_naming.downloads import without_copy_number, without_download_marks
from shelflist_naming.numerals import SPELLED, fraction_of, number_text
from shelflist_naming.patterns import YEAR, any_of, compiled
from shelflist_naming.people import in_spoken_order
from shelflist_naming.words import DASH, spaced, spaced_if_joined, squashed

_VOLUME_WORD = any_of(
    r"book bk\.? volume vol\.? band bd\.? tome? tomo deel libro livre livro del книга том"
)
_NUMBER = r"(?P<number>[0-9]{1,3}(?:\.[0-9]{1,2})?)"
_SPELLED_NUMBER = rf"(?P<number>[0-9]{{1,3}}(?:\.[0-9]{{1,2}})?|{SPELLED}|(?<= )[ivx]{{1,4}})"
# Not the number in "Apollo 13 - The Full Story" or "Fahrenheit 451 - Title".
_BARE_VOLUME = r"(?=0|[1-9] |[1-9][0-9] . (?!an? |the .*story$))"
_NUMBERED = compiled(
    # "Book 2 - Title", "Vol. 2 Title"
    rf"{_VOLUME_WORD} ?{_SPELLED_NUMBER}(?: [-–] |[.:] | )(?P<title>.+)",
    rf"t{_NUMBER} [-–] (?P<title>.+)",
    # "[Series 02] - Title", "(Series #2) Title"
    rf"[(\[](?P<series>[^()\[\]]+?),? (?:#|{_VOLUME_WORD} )?{_NUMBER}[)\]](?: [-–])? (?P<title>.+)",
    # "Title (Series #2)", "Title (Series, Book 2)", "Title (Book 2)"
    rf"(?P<title>.+) [(\[](?:(?P<series>[^()\[\]]+?),? )?"
    rf"(?:#|{_VOLUME_WORD} ){_SPELLED_NUMBER}[)\]]",
    # "Title (Series 2)"
    r"(?P<title>.+) [(\[](?!(?:part|pt|teil|dis[ck]|cd|edition|version)\b)"
    rf"(?P<series>[^()\[\]0-9]{{3,}}) {_NUMBER}[)\]]",
    # "Series - 02 - Title", "Series #2 - Title", "Series Book 2 - Title", "Series 02 - Title"
    rf"(?P<series>[^0-9].*?),? (?:[-–] (?:#|{_VOLUME_WORD} )?|#|{_VOLUME_WORD} |{_BARE_VOLUME})"
    rf"{_NUMBER} [-–] (?P<title>.+)",
    # "02 - Title", "2. Title", "02 Title", "[02] Title"
    rf"#?{_NUMBER}(?: [-–] |\. |_|(?<=0[0-9])[ -])(?P<title>.+)",
    # "Series 02 Title", "Series02 - Title", "Series T02 - Title"
    rf"(?P<series>[^0-9]+?)(?: t(?=.{{1,2}} - )| #| ?(?=0[1-9] ))"
    rf"{_NUMBER} (?:[-–] )?(?P<title>[^\W\d].*)",
    rf"\[{_NUMBER}\] (?:[-–] )?(?P<title>.+)",
    # "Title - Series, Book 2"
    rf"(?P<title>.+)(?: [-–]|[:_]) (?P<series>[^,]+), {_VOLUME_WORD} {_SPELLED_NUMBER}",
    # "Title - Book 2"
    rf"(?P<title>.+) [-–] {_VOLUME_WORD} {_SPELLED_NUMBER}",
)
_CLOSING_VOLUME = re.compile(
    rf"(?:^|[ ,])(?:{_VOLUME_WORD} ?|v|#|(?=0[1-9]$)){_NUMBER}(?: \[[^\[\]]*\])*$", re.IGNORECASE
)
_READ_BY = any_of(r"read\sby narrated\sby gelesen\svon lu\spar narrado\spor читает чит\.")
# "Title -- Author -- Year -- Publisher -- checksum", as one archive names its files
_ARCHIVE_FIELDS = re.compile(
    rf"(?P<title>.+?) -- (?P<author>.+?) -- (?:.*?\b(?P<year>{YEAR})\b)?.*"
)
_NARRATOR = re.compile(
    rf" ?(?:\{{(?P<braced>[^{{}}]+)\}}|[(\[]{_READ_BY} (?P<spelled>[^()\[\]]+)[)\]]"
    rf"|- {_READ_BY} (?P<dashed>[^()\[\]]+)$)",
    re.IGNORECASE,
)
_PLAIN = re.compile(
    r"(?!.* (?:by |unabridged|audiobook))[^\W\d_]+(?: [^\W\d_]+)*(?: \([0-9]{4}\))?", re.IGNORECASE
)
_PUBLISHER = re.compile(
    rf"(?<=\S)-[^\s-][^-]* (?:press|media|books|publishing|publications|verlag)(?= \({YEAR}\)$)",
    re.IGNORECASE,
)
_SCENE_RECORDING = re.compile(
    r"(?P<author>[^ -]+)(?:_-_|-)(?P<title>[^ -]+)(?:-[^ -]+)*-(?:audiobook|abook|ebook)"
    rf"(?:-[^ -]+)*?-(?P<year>{YEAR})-[^ ]+",
    re.IGNORECASE,
)
_SCENE_ENDING = re.compile(
    rf"\.({YEAR})\.(?:retail|epub|ebook|mobi|pdf|audiobook).*", re.IGNORECASE
)
_NUMERAL = re.compile(rf"{_NUMBER}|[ivx]{{1,5}}", re.IGNORECASE)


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
    if fields := _ARCHIVE_FIELDS.fullmatch(name):
        year = int(fields["year"]) if fields["year"] else None
        return BookName(
            fields["title"], year, None, series, author or in_spoken_order(fields["author"])
        )
    name = without_download_marks(without_copy_number(name))
    narrated = _NARRATOR.search(name)
    narrator = narrated and (narrated["braced"] or narrated["spelled"] or narrated["dashed"])
    text = _NARRATOR.sub("", _with_spaces(name)) or name
    text = without_formats(_PUBLISHER.sub("", text))
    # In "1984 - Author", the year is all that the title has.
    is_titled_by_year = (
        without_author(text, author) if author else split_author(text)[1]
    ).isdecimal()
    text, year = (text, None) if is_titled_by_year else split_year(text)
    author, text = (author, without_author(text, author)) if author else split_author(text)
    title, number, named_series = _split_number(text, series)
    if year is None:
        title, year = split_year(title)
    series = series or named_series
    may_share_title = not series or squashed(title) == squashed(series) or text.startswith(title)
    return BookName(
        with_colons(title),
        year,
        number,
        series,
        author,
        narrator,
        may_share_title and not named_series,
    )


def with_colons(title: str) -> str:
    """Restore the colon that Calibre and Kindle replace, as a file system may refuse it."""
    return title.replace("_ ", ": ")


def _with_spaces(name: str) -> str:
    if " " not in name and (scene := _SCENE_ENDING.search(name)):
        return f"{spaced(name[: scene.start()])} ({scene[1]})"
    if scene := _SCENE_RECORDING.fullmatch(name):
        return f"{spaced(scene['author'])} - {spaced(scene['title'])} ({scene['year']})"
    return spaced_if_joined(name).replace(" — ", " - ")


def _split_number(text: str, series: str | None) -> tuple[str, float | None, str | None]:
    for form in _NUMBERED:
        if found := form.fullmatch(text):
            return found["title"], fraction_of(found["number"]), found.groupdict().get("series")
    first, *rest = DASH.split(text, maxsplit=1)
    if series and rest and rest[0]:
        name, _, number = first.rpartition(" ")
        if squashed(first) == squashed(series):
            return rest[0], None, None
        if squashed(name) == squashed(series) and _NUMERAL.fullmatch(number):
            return rest[0], fraction_of(number), None
    closing = _CLOSING_VOLUME.search(text)
    return text, float(closing["number"]) if closing else None, None
