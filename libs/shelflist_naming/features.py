"""What a movie's own file name says, and whether its folder's name overrules that."""

import re

import msgspec
from msgspec.structs import replace

from shelflist_naming import release
from shelflist_naming.files import File
from shelflist_naming.parts import split_part
from shelflist_naming.shelves import is_shelf
from shelflist_naming.titles import Title, read_title
from shelflist_naming.words import SEPARATORS, after_name, any_of, shown, squashed

# What rippers and discs call their output, whatever the movie.
_ANONYMOUS = re.compile(
    any_of(r"""
        (?:.*[_-])?t\d\d title[\s_]?\d* vts_\d\d_\d video_ts \d{5} movie film feature video main
        (?:cd|dvd|dis[ck]|part|pt)[\s._-]?\d\d?
    """),
    re.IGNORECASE,
)
_LABEL = re.compile(r" ?- \[?(?P<label>[^\[\]]+)")


class Feature(msgspec.Struct, frozen=True, gc=False):
    file: File
    title: Title
    part: int | None = None
    edition: str | None = None

    @property
    def is_anonymous(self) -> bool:
        return bool(_ANONYMOUS.fullmatch(self.file.stem))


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
            release.edition_in(title.rest) if not label or release.is_details(label) else label
        )
    return shown(edition) if edition else None


def title_of_folder(name: Title, features: list[Feature], *, has_movie_nfo: bool) -> Title | None:
    """Return the one movie that a folder stands for, or None if each file names its own."""
    named = [feature.title for feature in features if not feature.is_anonymous]
    dated = {(squashed(title.text), title.year): title for title in named if title.year}
    if name.is_identified:
        return _checked_against_files(name, list(dated.values()))
    if len(dated) > 1:
        return None
    if dated:
        (title,) = dated.values()
        if has_movie_nfo or all(_is_version(other, title, name) for other in named):
            return replace(title, text=name.text) if _same_words(name, title) else title
        return None
    if has_movie_nfo or not named:
        return name
    if len({squashed(title.text) for title in named}) > 1:
        return None
    return None if is_shelf(name.text) and not _same_words(name, named[0]) else name


def is_other_movie(title: Title, folder: Title) -> bool:
    """Tell a second movie from a copy of the folder's, which may go by another name."""
    if not title.year or not folder.year or _same_words(title, folder):
        return False
    return title.year != folder.year


def _checked_against_files(name: Title, dated: list[Title]) -> Title | None:
    """Return a folder's title, unless its year only dates a collection: "Best of (2010)"."""
    if not name.year:
        return replace(name, year=dated[0].year) if len(dated) == 1 else name
    if not dated or any(_same_words(name, title) for title in dated):
        return name
    if len(dated) > 1:
        return None
    # Countries release a movie under other titles, and up to a year apart.
    (title,) = dated
    is_same_release = abs((title.year or 0) - name.year) <= 1 and not is_shelf(name.text)
    return name if is_same_release or name.provider_ids else None


def _is_version(title: Title, movie: Title, folder: Title) -> bool:
    """Tell whether a video belongs with the one dated movie of a folder."""
    return _same_words(title, movie) or (
        _same_words(folder, movie) and after_name(title.text, movie.text) is None
    )


def _same_words(first: Title, second: Title) -> bool:
    return first.text == second.text or squashed(first.text) == squashed(second.text)
