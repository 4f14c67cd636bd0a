"""A show library: show folders, their season folders, and loose episodes."""

from shelflist_naming import art, extras, seasons
from shelflist_naming.episode_items import episode_items, season_item, show_item
from shelflist_naming.episode_numbers import SPECIAL
from shelflist_naming.episode_titles import split_episodes, title_and_part
from shelflist_naming.episodes import find_marker, role_as_extra
from shelflist_naming.files import File, files_of, holds
from shelflist_naming.layout import Layout
from shelflist_naming.markers import Marker
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.numbering import read_markers
from shelflist_naming.shelves import is_shelf
from shelflist_naming.show_folders import (
    is_another_show,
    may_group_shows,
    names_no_show,
    read_show,
    season_of_subfolder,
    show_of_file,
)
from shelflist_naming.sidecars import Neighbours, is_sidecar_folder
from shelflist_naming.titles import Title
from shelflist_naming.words import after_name, composed


def place(layout: Layout, root: Folder) -> None:
    _Folder(layout, root, "").place()


class _Folder:
    """The root, which has no show; a show's own folder; or any folder inside that."""

    def __init__(
        self,
        layout: Layout,
        folder: Folder,
        prefix: str,
        show: Item | None = None,
        season: int | None = None,
        *,
        is_shows_own: bool = False,
    ) -> None:
        self._layout, self._folder, self._prefix = layout, folder, prefix
        self._show, self._season, self._is_shows_own = show, season, is_shows_own
        self._show_title = (show and show.description.title) or ""
        self._own_season = (
            season_item(layout, show, season) if show and season is not None else None
        )
        self._may_group = bool(show and is_shows_own and may_group_shows(folder, show.description))
        self._is_shelf = self._may_group and is_shelf(self._show_title)
        self.by_marker: dict[object, Placement] = {}
        owner = show if is_shows_own else self._own_season or show
        self._neighbours = Neighbours(layout, owner, self._recognize)

    def place(self) -> None:
        files = files_of(self._folder, self._prefix)
        self._place_videos([file for file in files if file.kind == "video"])
        for file in files:
            if file.kind == "video":
                continue
            if placement := self._show_sidecar(file):
                self._layout.place(placement)
            else:
                self._neighbours.place(file)
        sidecar_folders = []
        for child in self._folder.folders:
            if self._only_serves(child):
                sidecar_folders.append(child)
            else:
                self._place_child(child, f"{self._prefix}{child.name}/")
        for child in sidecar_folders:  # Last, as one "Subs" may serve all seasons.
            self._neighbours.place_folder(child, f"{self._prefix}{child.name}/")

    def _only_serves(self, child: Folder) -> bool:
        """Tell whether a folder holds no episodes, but their subtitles, dubs or art."""
        if is_sidecar_folder(child, "video"):
            return True
        is_season = seasons.season_of_folder(composed(child.name)) is not None
        if not self._show or is_season or extras.role_of_folder(child.name):
            return False
        return not holds(child, "video") and not holds(child, "metadata")

    def _place_videos(self, videos: list[File]) -> None:
        episodes: list[File] = []
        for file in videos:
            if role := role_as_extra(file.stem, self._show_title):
                self._neighbours.add_extra(file, "named as an extra", role, self._neighbours.owner)
            else:
                episodes.append(file)
        stems, name = [file.stem for file in episodes], composed(self._folder.name)
        markers = read_markers(stems, name, self._show_title, self._season)
        split = split_episodes(markers)
        for file, marker in zip(episodes, markers, strict=True):
            self._place_episode(file, marker, is_split=marker in split)

    def _place_episode(self, file: File, marker: Marker | None, *, is_split: bool) -> None:
        show = self._show_of(file.stem, marker)
        number = self._season_of(marker) if marker else self._season
        season = self._own_season
        if season is None or number != self._season or show is not self._show:
            season = season_item(self._layout, show, number)
        title, part = title_and_part(marker, is_split=is_split) if marker else ("", None)
        first, *further = episode_items(self._layout, season, marker, title, file)
        placement = Placement(
            path=file.path,
            kind="video",
            rule=marker.rule if marker else "video without a number",
            role="episode",
            item=first,
            further_episodes=tuple(further),
            part=part,
        )
        self._neighbours.add(file, placement)
        if marker and (marker.episodes or marker.date):
            self.by_marker.setdefault(self._identity(show, marker), placement)

    def _show_of(self, stem: str, marker: Marker | None) -> Item:
        """Return the folder's show, unless it has none or is a shelf such as "Recordings"."""
        if self._show and not (self._is_shelf and marker):
            return self._show
        if self._show and after_name(stem, self._show_title) is not None:
            return self._show
        if title := show_of_file(stem, marker):
            return show_item(self._layout, title)
        return self._show or show_item(self._layout, Title("Unknown show"))

    def _season_of(self, marker: Marker) -> int | None:
        """Return a season folder's season, else the marker's, else a pack's, else the air year."""
        if self._season is not None and not self._is_shows_own and marker.rule != SPECIAL:
            return self._season
        if marker.season is not None:
            return marker.season
        return int(marker.date[:4]) if marker.date and self._season is None else self._season

    def _identity(self, show: Item, marker: Marker) -> object:
        """Return what the names of an episode and of its sidecars share."""
        return show.key, self._season_of(marker), marker.episodes[:1], marker.date

    def _recognize(self, stem: str) -> Placement | None:
        marker = find_marker(stem, self._show_title) if self.by_marker else None
        if marker is None:
            return None
        return self.by_marker.get(self._identity(self._show_of(stem, marker), marker))

    def _show_sidecar(self, file: File) -> Placement | None:
        """Read "tvshow.nfo", "season.nfo" and "season02-poster", wherever in a show they are."""
        if file.kind == "metadata" and (name := file.stem.lower()) in ("tvshow", "season"):
            item = self._show if name == "tvshow" else self._own_season
            return Placement(path=file.path, kind="metadata", rule="NFO of its folder", item=item)
        if file.kind == "image" and self._show and (found := seasons.season_art(file.stem)):
            season, role = season_item(self._layout, self._show, found[0]), art.art_role(found[1])
            return Placement(
                path=file.path, kind="image", rule="season art", role=role, item=season
            )
        return None

    def _place_child(self, child: Folder, prefix: str) -> None:
        name = composed(child.name)
        if not self._prefix and names_no_show(name):
            _Folder(self._layout, child, prefix, None, seasons.season_of_folder(name)).place()
        elif self._show and not (self._may_group and is_another_show(child, self._show_title)):
            self._place_subfolder(child, prefix, self._show)
        else:
            title, season = read_show(name)
            show = show_item(self._layout, title)
            _Folder(self._layout, child, prefix, show, season, is_shows_own=True).place()

    def _place_subfolder(self, child: Folder, prefix: str, show: Item) -> None:
        name = composed(child.name)
        season = season_of_subfolder(name, self._show_title)
        if season is None:
            role = extras.role_of_inner_folder(name, self._show_title)
            owner = self._neighbours.owner
        else:
            role, owner = (
                extras.role_of_seasons_folder(name, self._show_title),
                season_item(self._layout, show, season),
            )
        if role:
            extras.place_folder(self._layout, child, prefix, role, lambda stem: owner)
            return
        outer = None if self._is_shows_own else self._season
        # Inside a season, "01" or "Volume 2" is no other season.
        if season is None or (outer and season and not seasons.find_season(name)):
            season = outer
        inner = _Folder(self._layout, child, prefix, show, season)
        inner.place()
        self.by_marker.update(inner.by_marker)
