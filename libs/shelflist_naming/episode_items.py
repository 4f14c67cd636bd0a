"""The keys and descriptions of shows, seasons and episodes."""

from shelflist_events.items import Description
from shelflist_naming.files import File
from shelflist_naming.layout import Layout
from shelflist_naming.markers import Marker
from shelflist_naming.model import Item
from shelflist_naming.numerals import number_text
from shelflist_naming.release import without_details
from shelflist_naming.titles import Title, without_group
from shelflist_naming.words import folded, shown, spaced


def show_item(layout: Layout, title: Title) -> Item:
    return layout.item("show", f"show:{title.key}", title.description)


def season_item(layout: Layout, show: Item, number: int | None) -> Item:
    title = "Episodes" if number is None else f"Season {number}" if number else "Specials"
    key = f"{show.key}/s{'' if number is None else number}"
    return layout.item("season", key, Description(title=title, number=number), show)


def episode_items(
    layout: Layout, season: Item, marker: Marker | None, title: str, file: File
) -> list[Item]:
    """Return the episodes that a file holds, in order."""
    if marker is None or not (marker.episodes or marker.date):
        return [_unnumbered(layout, season, file)]
    if marker.date:
        description = Description(title=shown(title or marker.date), date=marker.date)
        key = f"{season.key}/{marker.date}"
        return [layout.item("episode", key, description, season, has_stand_in_title=not title)]
    titles = title.split(" + ")
    if len(titles) != len(marker.episodes):
        titles = [title] * len(marker.episodes)
    return [
        _numbered(layout, season, number, own)
        for number, own in zip(marker.episodes, titles, strict=True)
    ]


def _numbered(layout: Layout, season: Item, number: float, title: str) -> Item:
    text = number_text(number)
    description = Description(title=shown(title) if title else f"Episode {text}", number=number)
    key = f"{season.key}/e{text}"
    return layout.item("episode", key, description, season, has_stand_in_title=not title)


def _unnumbered(layout: Layout, season: Item, file: File) -> Item:
    # Each disc has a "title_t00", so the folder is part of the key.
    key = f"{season.key}/{folded(file.path.rpartition('.')[0])}"
    title = spaced(without_details(without_group(file.stem)))
    return layout.item("episode", key, Description(title=shown(title or file.stem)), season)
