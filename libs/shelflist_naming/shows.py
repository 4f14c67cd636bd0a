"""A show library: show folders, their season folders, and loose episodes."""

from shelflist_events.items import Description
from shelflist_naming import art, extras, seasons
from shelflist_naming.episodes import find_marker, is_opening_or_ending, title_and_part
from shelflist_naming.files import File, files_of
from shelflist_naming.layout import Layout
from shelflist_naming.markers import Marker, lettered_marker
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.numerals import number_text
from shelflist_naming.show_folders import holds_another_show, read_show, unpack_numbers
from shelflist_naming.sidecars import Neighbours, is_sidecar_folder
from shelflist_naming.titles import Title, read_title
from shelflist_naming.words import composed, folded, shown


def place(layout: Layout, root: Folder) -> None:
    _ShowFolder(layout, root, "", None, None).place()


class _ShowFolder:
    """One folder: the root, which has no show, or a show's, or any folder inside that."""

    def __init__(
        self, layout: Layout, folder: Folder, prefix: str, show: Item | None, season: int | None
    ) -> None:
        self._layout, self._folder, self._prefix = layout, folder, prefix
        self._show, self._season = show, season
        self._show_title = (show and show.description.title) or ""
        self._seasons: dict[tuple[str, int | None], Item] = {}
        self._by_marker: dict[object, Placement] = {}
        self._neighbours = Neighbours(layout, show, self._recognize)

    def place(self, *, is_show_folder: bool = False) -> None:
        if self._show and self._season is not None and not is_show_folder:
            self._neighbours.owner = self._season_item(self._show, self._season)
        files = files_of(self._folder, self._prefix)
        self._place_videos([file for file in files if file.kind == "video"], is_show_folder)
        for file in files:
            if file.kind != "video" and not self._place_show_sidecar(file):
                self._neighbours.place(file)
        for child in self._folder.folders:
            self._place_child(child, f"{self._prefix}{child.name}/", is_show_folder)

    def _place_videos(self, videos: list[File], is_show_folder: bool) -> None:
        episodes: list[File] = []
        for file in videos:
            role = extras.role_of_video(file.stem, is_episode=True)
            if role or (is_opening_or_ending(file.stem) and not lettered_marker(file.stem)):
                placement = Placement(
                    path=file.path,
                    kind="video",
                    rule="named as an extra",
                    role=role or "extra",
                    item=self._neighbours.owner,
                )
                self._neighbours.add(file, placement)
            else:
                episodes.append(file)
        markers = [find_marker(file.stem, self._show_title) for file in episodes]
        if len(episodes) == 1 and self._prefix:
            markers = [self._better_marker_of_folder(markers[0])]
        markers = unpack_numbers(markers, [file.stem for file in episodes], self._season)
        for file, marker in zip(episodes, markers, strict=True):
            self._place_episode(file, marker, is_show_folder)

    def _better_marker_of_folder(self, marker: Marker | None) -> Marker | None:
        """Let "Show.S01E03.720p/" number the one video in it, whose name may be scrambled."""
        if marker and marker.season is not None:
            return marker
        return lettered_marker(composed(self._folder.name)) or marker

    def _place_episode(self, file: File, marker: Marker | None, is_show_folder: bool) -> None:
        show = self._show or _show_item(self._layout, _show_of_loose_file(file.stem, marker))
        number = self._season
        if marker and (number is None or marker.rule == "special" or is_show_folder):
            number = _season_of(marker, number)
        season = self._season_item(show, number)
        title, part = title_and_part(marker) if marker else (read_title(file.stem).text, None)
        episodes = self._episode_items(season, marker, title, file)
        placement = Placement(
            path=file.path,
            kind="video",
            rule=marker.rule if marker else "video without a number",
            role="episode",
            item=episodes[0],
            further_episodes=tuple(episodes[1:]),
            part=part,
        )
        self._neighbours.add(file, placement)
        if marker:
            self._by_marker.setdefault(self._identity(marker), placement)

    def _episode_items(
        self, season: Item, marker: Marker | None, title: str, file: File
    ) -> list[Item]:
        if marker is None:
            # Discs name their titles alike, so the folder keeps "title_t00" of each apart.
            key = f"{season.key}/{folded(self._folder.name + '/' + file.stem)}"
            return [self._layout.item("episode", key, Description(title=shown(title)), season)]
        if marker.date:
            description = Description(title=shown(title or marker.date), date=marker.date)
            key = f"{season.key}/{marker.date}"
            return [
                self._layout.item("episode", key, description, season, has_stand_in_title=not title)
            ]
        titles = title.split(" + ")
        if len(titles) != len(marker.episodes):
            titles = [title] * len(marker.episodes)
        return [
            self._layout.item(
                "episode",
                f"{season.key}/e{number_text(number)}",
                Description(title=shown(own or f"Episode {number_text(number)}"), number=number),
                season,
                has_stand_in_title=not own,
            )
            for number, own in zip(marker.episodes, titles, strict=True)
        ]

    def _season_item(self, show: Item, number: int | None) -> Item:
        if season := self._seasons.get((show.key, number)):
            return season
        title = "Episodes" if number is None else f"Season {number}" if number else "Specials"
        key = f"{show.key}/s{'' if number is None else number}"
        season = self._layout.item("season", key, Description(title=title, number=number), show)
        self._seasons[show.key, number] = season
        return season

    def _identity(self, marker: Marker) -> object:
        """Return what the names of an episode and of its subtitles share."""
        show = None if self._show else _show_of_loose_file("", marker).key
        season = marker.season if self._season is None else None
        return show, season, marker.episodes[:1], marker.date

    def _recognize(self, stem: str) -> Placement | None:
        marker = find_marker(stem, self._show_title) if self._by_marker else None
        return self._by_marker.get(self._identity(marker)) if marker else None

    def _place_show_sidecar(self, file: File) -> bool:
        """Place "tvshow.nfo" and "season02-poster", which mean the same in any folder."""
        if not self._show:
            return False
        if file.kind == "metadata" and file.stem.lower() == "tvshow":
            rule = "NFO of its folder"
            self._layout.place(
                Placement(path=file.path, kind="metadata", rule=rule, item=self._show)
            )
            return True
        if (
            file.kind == "metadata"
            and file.stem.lower() == "season"
            and self._neighbours.owner is self._show
        ):
            item = None if self._season is None else self._season_item(self._show, self._season)
            rule = "NFO of its folder"
            self._layout.place(Placement(path=file.path, kind="metadata", rule=rule, item=item))
            return True
        if file.kind == "image" and (found := seasons.season_art(file.stem)):
            season, role = self._season_item(self._show, found[0]), art.art_role(found[1])
            self._layout.place(
                Placement(path=file.path, kind="image", rule="season art", role=role, item=season)
            )
            return True
        return False

    def _place_child(self, child: Folder, prefix: str, is_show_folder: bool) -> None:
        name = composed(child.name)
        if is_sidecar_folder(child, "video"):
            self._neighbours.place_folder(child, prefix)
            return
        season = seasons.season_of_folder(name) if self._show else None
        role = extras.role_of_folder(name) if self._show and season is None else None
        if role:
            owner = self._neighbours.owner
            extras.place_folder(self._layout, child, prefix, role, lambda stem: owner)
        elif not self._show or (
            is_show_folder and holds_another_show(self._folder, self._show_title, child)
        ):
            title, season = read_show(name)
            show = _show_item(self._layout, title)
            _ShowFolder(self._layout, child, prefix, show, season).place(is_show_folder=True)
        else:
            inherited = None if is_show_folder else self._season
            # Inside a season, "01" is an episode's own folder.
            season = inherited if season is None or (inherited and name.isdigit()) else season
            _ShowFolder(self._layout, child, prefix, self._show, season).place()


def _show_item(layout: Layout, title: Title) -> Item:
    return layout.item("show", f"show:{title.key}", title.description)


def _show_of_loose_file(stem: str, marker: Marker | None) -> Title:
    name = marker.before.rstrip(" ._-[(") if marker else stem
    return read_show(name)[0] if name else Title("Unknown show")


def _season_of(marker: Marker, folder_season: int | None) -> int | None:
    if marker.season is not None:
        return marker.season
    return int(marker.date[:4]) if marker.date and folder_season is None else folder_season
