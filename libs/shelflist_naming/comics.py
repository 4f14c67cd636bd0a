"""A comic library: series folders, the publishers that group them, and loose volumes."""

import re

from shelflist_events.items import Description
from shelflist_naming.dated import split_first_year
from shelflist_naming.files import File, files_of, has_file, holds
from shelflist_naming.layout import Layout
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.numerals import number_text
from shelflist_naming.patterns import YEAR, any_of
from shelflist_naming.shelves import is_shelf
from shelflist_naming.sidecars import Neighbours
from shelflist_naming.titles import without_group
from shelflist_naming.volumes import read_volume, volume_of_folder
from shelflist_naming.words import (
    after_name,
    composed,
    folded,
    shown,
    spaced,
    squashed,
    word_set,
)

_SECTIONS = word_set(
    "specials special annuals annual extras volumes chapters issues tpb tpbs variants season"
)
_PUBLISHERS = word_set("""
    marvel marvelcomics dc dccomics image imagecomics darkhorse darkhorsecomics idw vertigo boom
    boomstudios dynamite valiant viz kodansha dargaud dupuis casterman glénat delcourt panini
""")
_PACK = re.compile(
    rf"\b(?:0-day|week of|weekly pack)\b|{YEAR}(?:[.-][0-9]{{2}}){{2}}", re.IGNORECASE
)
_PLAIN_ARCHIVES = word_set("zip rar 7z")
# Mylar writes a series' first year as its volume: "Series v2016".
_YEAR_AS_VOLUME = re.compile(rf"(?:^| )\(?(?:v|vol\.? ?|volume )(?P<year>{YEAR})\)?", re.IGNORECASE)
_CLOSING_TAG = any_of(r"""
    \[[^\[\]]*\] \([0-9]{5,6}\) \((?:digital|complete|ongoing|int[ée]grale|[0-9]+-[0-9]+)[^()]*\).*
    \s[v#0][0-9]+-v?[0-9]+.* \s第[0-9]+-[0-9]+.*
    \s(?:-\s)?(?:tomes?|volumes?|vols?\.?)\s[0-9]+\s?(?:-|à|to)\s?[0-9].* \scomplete
""")
_CLOSING_TAGS = re.compile(rf"(?: ?{_CLOSING_TAG})+$", re.IGNORECASE)


def place(layout: Layout, root: Folder) -> None:
    _place_folder(layout, root, "", None, "")


def _place_folder(
    layout: Layout, folder: Folder, prefix: str, series: Item | None, section: str
) -> None:
    """Place a folder of `series`, or one whose files each name their own."""
    neighbours = Neighbours(layout, series)
    files = files_of(folder, prefix)
    for file in filter(_is_volume, files):
        placement = Placement(
            path=file.path,
            kind="document",
            rule="volume of its folder's series" if series else "volume named by its file",
            role="volume",
            item=_volume_item(layout, file, series, section),
        )
        neighbours.add(file, placement)
    neighbours.place_all(file for file in files if not _is_volume(file))
    for child in folder.folders:
        path, name = f"{prefix}{child.name}/", composed(child.name)
        title, year = _read_series(name, composed(folder.name))
        if series and _is_section(child, series.description.title or ""):
            _place_folder(layout, child, path, series, f"{section}{squashed(name)}/")
        elif _is_series(child, title):
            _place_folder(layout, child, path, _series_item(layout, title, year), "")
        elif series and not holds(child, "document"):
            neighbours.place_folder(child, path)
        else:
            _place_folder(layout, child, path, None, "")


def _is_volume(file: File) -> bool:
    return file.kind == "document" or file.extension in _PLAIN_ARCHIVES


def _is_section(folder: Folder, series: str) -> bool:
    """Tell whether a folder, such as "Specials" or a story arc's, is part of the series above."""
    name = composed(folder.name)
    title, year = split_first_year(name)
    if squashed(name).rstrip("0123456789") in _SECTIONS or (
        volume_of_folder(name) is not None and not year
    ):
        return True
    if year or _YEAR_AS_VOLUME.search(name) or squashed(title) == squashed(series):
        return False
    volumes = [file for file in files_of(folder, "") if _is_volume(file)]
    return bool(volumes) and all(
        squashed(read_volume(file.stem, series).series) == squashed(series) for file in volumes
    )


def _is_series(folder: Folder, title: str) -> bool:
    stems = [file.stem for file in files_of(folder, "") if _is_volume(file)]
    if not has_file(folder, "series.json") and _only_groups(folder.name, title, stems):
        return False
    if stems:
        return True
    return any(_is_section(child, title) for child in folder.folders)


def _only_groups(name: str, title: str, stems: list[str]) -> bool:
    """Tell a shelf, or a folder of issues of other series, such as a publisher's or a week's."""
    if is_shelf(name):
        return True
    if not stems or any(after_name(stem, title) is not None for stem in stems):
        return False
    volumes = [read_volume(stem, None) for stem in stems]
    if not all(volume.series and volume.number is not None for volume in volumes):
        return False
    first_words = {squashed(volume.series.partition(" ")[0]) for volume in volumes}
    return len(first_words) > 1 or squashed(title) in _PUBLISHERS or bool(_PACK.search(name))


def _read_series(name: str, parent_name: str) -> tuple[str, int | None]:
    """Read a series' folder. One called "Volume 2 (2011)" is a run of the series above it."""
    title, year = split_first_year(without_group(name))
    if found := _YEAR_AS_VOLUME.search(title):
        title, year = title[: found.start()], int(found["year"])
    if parent_name and (not title or volume_of_folder(title) is not None):
        title = split_first_year(parent_name)[0]
    return spaced(_CLOSING_TAGS.sub("", title)) or name, year


def _series_item(layout: Layout, title: str, year: int | None) -> Item:
    key = f"comic:{squashed(title)}|{year or ''}"
    return layout.item("comic_series", key, Description(title=shown(title), year=year))


def _volume_item(layout: Layout, file: File, series: Item | None, section: str) -> Item:
    name = read_volume(file.stem, series.description.title if series else None)
    series = series or _series_item(layout, name.series or name.text, None)
    number = "" if name.number is None else number_text(name.number)
    key = f"{series.key}/{folded(section + name.text)}|{number}|{name.year or ''}"
    description = Description(title=shown(name.subtitle or name.text), number=name.number)
    return layout.item("comic_volume", key, description, series)
