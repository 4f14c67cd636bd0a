"""What a movie's own file name says, and whether its folder's name overrules that."""

import re

import msgspec
from msgspec.structs import replace

from shelflist_events.items import Role
from shelflist_naming import release
from shelflist_naming.extras import role_by_word
from shelflist_naming.files import File
from shelflist_naming.lists import with_numbers_set_off
from shelflist_naming.movie_titles import read_movie
from shelflist_naming.parts import are_lettered_parts, letter_number, split_part
from shelflist_naming.patterns import any_of
from shelflist_naming.titles import Title
from shelflist_naming.words import SEPARATORS, after_name, shown, squashed

# What rippers and discs call their output, whatever the movie.
_ANONYMOUS = re.compile(
    any_of(r"""
        (?:.*[_-])?t\d\d title[\s_]?\d* vts_\d\d_\d video_ts \d{5} movie film feature video main
        (?:cd|dvd|dis[ck]|part|pt)[\s._-]?\d\d?
    """),
    re.IGNORECASE,
)
_TITLE_OF_DISC = re.compile(r"(?:-[a-z][0-9])?_t[0-9]{2}$", re.IGNORECASE)
_SEQUELS = (" two", " ii")  # "Part Two" and "Part II" are how they are named.
_NO_EDITION = re.compile(r"[0-9]|full movie", re.IGNORECASE)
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


def read_features(files: list[File], folder: Title) -> list[Feature]:
    """Read a folder's videos. An undated "Film Part 1" is a part only beside "Film Part 2"."""
    stems = with_numbers_set_off([file.stem for file in files])
    features = [_read_feature(file, stem, folder) for file, stem in zip(files, stems, strict=True)]
    stacks: dict[str, list[tuple[int, str, int]]] = {}
    for index, feature in enumerate(features if len(features) > 1 else ()):
        if not feature.title.year and feature.part is None:
            name, part = split_part(feature.file.stem, may_be_title=False)
            if name and part is not None and not feature.file.stem.lower().endswith(_SEQUELS):
                stacks.setdefault(squashed(name), []).append((index, name, part))
    for stack in stacks.values():
        for index, name, part in stack if {1, 2} <= {part for _, _, part in stack} else ():
            features[index] = replace(features[index], title=read_movie(name), part=part)
    if folder.is_identified and are_lettered_parts([file.stem for file in files]):
        return [replace(f, part=f.part or letter_number(f.file.stem[-1])) for f in features]
    return features


def _read_feature(file: File, stem: str, folder: Title) -> Feature:
    ripped = _TITLE_OF_DISC.search(stem, max(1, len(stem) - len("-B1_t00")))
    stem = stem[: ripped.start()] if ripped else stem
    title, part = _own_title(stem, folder), None
    if title.year and title.rest:
        rest, part = split_part(title.rest, may_be_title=False)
        title = replace(title, rest=rest)
    # Before a year, "Part2" and "Disc 2" may belong to the title, but "CD2" does not.
    if part is None and (not title.year or " cd" in title.text.lower()):
        name, part = split_part(stem, may_be_title=not is_anonymous(stem))
        title = _own_title(name, folder) if part is not None and name else title
    return Feature(file, title, part, edition_of(title))


def _own_title(stem: str, folder: Title) -> Title:
    """Read a file's name, whose year may be part of the title: "Outpost 1984 (2020)"."""
    title = read_movie(stem)
    if title.year and folder.year and str(title.year) in folder.text:
        rest = after_name(stem, folder.text)
        if rest is not None and str(title.year) not in rest:
            return replace(title, text=folder.text, year=None, rest=rest)
    return title


def edition_of(title: Title, *, may_be_label: bool = True) -> str | None:
    """Return an edition tag, a file's label after " - ", or a well-known edition's name."""
    if title.edition or not title.rest:
        return shown(title.edition) if title.edition else None
    labelled = _LABEL.match(title.rest.lstrip()) if may_be_label else None
    label = labelled["label"].strip(SEPARATORS) if labelled else ""
    if label and not release.is_details(label) and not _NO_EDITION.fullmatch(label):
        return shown(label)
    return release.edition_in(title.rest)


def is_other_movie(title: Title, folder: Title) -> bool:
    """Tell a second movie from a copy of the folder's, which may go by another name."""
    if not title.year or not folder.year:
        return False
    if title.is_spelled_as(folder):  # A remake, or a year that is one off.
        return abs(title.year - folder.year) > 1
    is_about_it = squashed(f"making of {folder.text}") in squashed(title.text)
    return title.year != folder.year and not is_about_it
