"""Whether a folder of a movie library stands for one movie, and which."""

import re

from msgspec.structs import replace

from shelflist_naming import extras, parts, release
from shelflist_naming.features import Feature, is_anonymous, is_other_movie
from shelflist_naming.files import files_below, has_file, holds, holds_itself
from shelflist_naming.model import Folder
from shelflist_naming.movie_titles import read_movie
from shelflist_naming.patterns import YEAR
from shelflist_naming.people import LIKELY, likeness
from shelflist_naming.shelves import is_shelf
from shelflist_naming.titles import Title
from shelflist_naming.words import after_name, composed, squashed

# Sure enough to overrule files that have no year: "Reed Trilogy", "Reed (1979-1997)".
_BOX_SET = re.compile(
    r"(?<!^the) (?:collection|(?:duo|tri|quadri)logy|box.?set|movies|films)$"
    rf"|[(\[]{YEAR} ?[-–] ?{YEAR}",
    re.IGNORECASE,
)
_COLLECTION = re.compile(
    r"\b(?:best.of|collection|trilogy|saga|anthology|box.?set|movies|films)\b"
    rf"|{YEAR} ?[-–] ?{YEAR}"  # "Reed (1979-1997)"
    rf"| {YEAR}$",  # "Oscars 2020"
    re.IGNORECASE,
)
_WORDS = re.compile(
    r"(?=.{4})(?=.*[aeiouy])(?:[0-9]{1,2} )?[^\W\d_]+(?:[ ,'’]+[^\W\d_]+)*(?: [2-9])?",
    re.IGNORECASE,
)
_SAYS_NOTHING = re.compile(
    r"\b(?:clip|video|movie|film|file|untitled|output|download|recording|tape|final|test)\b",
    re.IGNORECASE,
)


def movie_of_folder(folder: Folder, name: Title, features: list[Feature]) -> Title | None:
    """Return the one movie that a folder stands for, or None if each file names its own."""
    is_marked = has_file(folder, "movie.nfo") or any(is_inner(c, name) for c in folder.folders)
    if not features and not is_marked:
        return None
    named = [feature.title for feature in features if not is_anonymous(feature.file.stem)]
    dated = list(
        {(squashed(title.text), title.year): title for title in named if title.year}.values()
    )
    if not is_marked and _is_box_set(folder.name, name, named):
        title = None
    elif name.is_identified:
        title = _unless_a_collection(name, dated, folder.name)
    elif len(dated) > 1 or (not is_marked and _groups_titles(folder)):
        title = None
    elif dated:
        title = _dated_by_its_file(name, dated[0], named, is_marked)
    else:
        title = name if is_marked or _are_one_movie(folder, name, named) else None
    return _with_ids_of_files(title, named) if title else None


def is_inner(child: Folder, name: Title) -> bool:
    """Tell whether a folder holds a disc, a part or a version of the movie called `name`."""
    own_name = composed(child.name)
    if parts.is_disc_structure(own_name):
        return True
    is_piece = parts.piece_of_folder(own_name) is not None
    if name.is_identified:
        return is_piece or _is_version(child, name)
    videos = (file for file in files_below(child, "") if file.kind == "video")
    return is_piece and not any(read_movie(video.stem).year for video in videos)


def holds_only_extras(child: Folder) -> bool:
    """Tell whether a folder beside a dated movie names no movie of its own, in any language."""
    videos = [file.stem for file in files_below(child, "") if file.kind == "video"]
    titles = map(read_movie, [composed(child.name), *videos])
    is_titled = has_file(child, "movie.nfo") or any(title.is_identified for title in titles)
    is_own_folder = any(squashed(stem) == squashed(child.name) for stem in videos)
    return bool(videos) and not (is_titled or is_own_folder or child.folders)


def _is_version(folder: Folder, movie: Title) -> bool:
    name = composed(folder.name)
    title = read_movie(name)
    if title.is_spelled_as(movie):
        return title.year in (None, movie.year) and title.provider_ids in ({}, movie.provider_ids)
    holds_disc = any(parts.is_disc_structure(child.name) for child in folder.folders)
    if holds_disc and not title.is_identified and after_name(name, movie.text):
        return True  # A disc's own label, as in "FILM_D1".
    return release.is_only_details(name) or release.is_edition(name) or is_anonymous(name)


def _is_box_set(folder_name: str, name: Title, named: list[Title]) -> bool:
    if not named or name.provider_ids or any(title.is_spelled_as(name) for title in named):
        return False
    return bool(_BOX_SET.search(folder_name))


def _groups_titles(folder: Folder) -> bool:
    return any(not extras.role_of_folder(c.name) and holds(c, "video") for c in folder.folders)


def _unless_a_collection(name: Title, dated: list[Title], folder_name: str) -> Title | None:
    """Return a folder's title, unless its year only dates a collection.

    A lone video does not overrule it: renaming the folder is how people correct a title.
    """
    if not name.year:
        return replace(name, year=dated[0].year) if len(dated) == 1 else name
    if not dated or name.provider_ids or any(title.is_spelled_as(name) for title in dated):
        return name
    is_collection = len(dated) > 1 or is_shelf(name.text) or _COLLECTION.search(folder_name)
    return None if is_collection else name


def _dated_by_its_file(
    name: Title, dated: Title, named: list[Title], is_marked: bool
) -> Title | None:
    initials = squashed("".join(word[0] for word in name.text.split()))
    if len(initials) > 1 and squashed(dated.text.rpartition("-")[2]) == initials:
        return replace(dated, text=name.text)
    if dated.is_spelled_as(name):
        # "Film 2" beside "Film (1990)" is a sequel, where "Making Of" is not.
        has_sequel = any(after_name(title.text, name.text) for title in named)
        return replace(dated, text=name.text) if is_marked or not has_sequel else None
    return dated if is_marked or all(title.is_spelled_as(dated) for title in named) else None


def _are_one_movie(folder: Folder, name: Title, named: list[Title]) -> bool:
    titles = {squashed(title.text) for title in named}
    if titles <= {squashed(name.text)}:
        return True
    if len(titles) > 1 or is_shelf(name.text):
        return False
    has_sidecar = holds_itself(folder, "image") or holds_itself(folder, "metadata")
    return has_sidecar or not _is_filed_under(name, named[0])


def _is_filed_under(folder: Title, file: Title) -> bool:
    """Tell "Hitchcock/Psycho" from "Day at the Lake/MVI_0042" and "Heat/grp-heat"."""
    if folder.rest or not _WORDS.fullmatch(file.text) or _SAYS_NOTHING.search(file.text):
        return False
    if any(squashed(word)[:4] in squashed(file.text) for word in folder.text.split() if word[3:]):
        return False
    is_label = " " not in folder.text or likeness(folder.text) >= LIKELY
    is_release = bool(file.rest) and " " in file.text
    return (is_label or is_release) and squashed(folder.text) not in squashed(file.text)


def _with_ids_of_files(movie: Title, named: list[Title]) -> Title:
    for title in named:
        if title.provider_ids and not is_other_movie(title, movie):
            movie = replace(movie, provider_ids=title.provider_ids | movie.provider_ids)
    return movie
