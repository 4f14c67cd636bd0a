"""What a movie's own file name says, and whether its folder's name overrules that."""

import re

import msgspec
from msgspec.structs import replace

from shelflist_events.items import Role
from shelflist_naming import release
from shelflist_naming.extras import role_by_word
from shelflist_naming.files import File
from shelflist_naming.parts import split_part
from shelflist_naming.titles import Title, read_title
from shelflist_naming.words import SEPARATORS, after_name, any_of, shown

# What rippers and discs call their output, whatever the movie.
_ANONYMOUS = re.compile(
    any_of(r"""
        (?:.*[_-])?t\d\d title[\s_]?\d* vts_\d\d_\d video_ts \d{5} movie film feature video main
        (?:cd|dvd|dis[ck]|part|pt)[\s._-]?\d\d?
    """),
    re.IGNORECASE,
)
_COPY = re.compile(r"(?:copy|kopie|copie)(?: \(?[0-9]+\)?)?", re.IGNORECASE)
_LABEL = re.compile(r" ?- \[?(?P<label>[^\[\]]+)")


class Feature(msgspec.Struct, frozen=True, gc=False):
    file: File
    title: Title
    part: int | None = None
    edition: str | None = None

    def within(self, movie: Title) -> "Feature":
        """Read "Film Part 1" as a part, now that the folder has said where the title ends."""
        rest = None if self.part or self.title.year else after_name(self.file.stem, movie.text)
        return replace(self, part=split_part(rest, may_be_title=False)[1]) if rest else self

    def role_beside(self, movie: Title) -> Role | None:
        """Tell "Making Of" and "Film Trailer" from another copy of the movie."""
        rest = after_name(self.file.stem, movie.text)
        if role := role_by_word(self.file.stem if rest is None else rest):
            return role
        is_copy = rest is not None or self.part or self.title.year or self.title.rest
        return None if is_copy or release.is_only_details(self.file.stem) else "extra"


def is_anonymous(name: str) -> bool:
    return bool(_ANONYMOUS.fullmatch(name))


def read_feature(file: File) -> Feature:
    title = read_title(file.stem)
    if title.year:
        rest, part = split_part(title.rest, may_be_title=False) if title.rest else ("", None)
        title = replace(title, rest=rest)
    else:
        name, part = split_part(file.stem, may_be_title=True)
        title = read_title(name) if part is not None and name else title
    return Feature(file, title, part, edition_of(title))


def edition_of(title: Title) -> str | None:
    """Return an edition tag, a label after " - ", or a well-known edition among the details."""
    edition = title.edition
    if not edition and title.rest:
        labelled = _LABEL.match(title.rest.lstrip())
        label = labelled["label"].strip(SEPARATORS) if labelled else ""
        edition = (
            release.edition_in(title.rest)
            if not label or release.is_details(label) or _COPY.fullmatch(label)
            else label
        )
    return shown(edition) if edition else None


def is_other_movie(title: Title, folder: Title) -> bool:
    """Tell a second movie from a copy of the folder's, which may go by another name."""
    if not title.year or not folder.year:
        return False
    if title.is_spelled_as(folder):  # A remake, or a year that is one off.
        return abs(title.year - folder.year) > 1
    return title.year != folder.year
