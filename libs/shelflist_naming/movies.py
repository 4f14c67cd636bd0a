"""A movie library: title folders, the folders that group them, and loose files."""

from msgspec.structs import replace

from shelflist_events.items import Role
from shelflist_naming import extras, parts, release
from shelflist_naming.features import (
    Feature,
    edition_of,
    is_other_movie,
    read_feature,
    title_of_folder,
)
from shelflist_naming.files import File, files_below, files_of, has_file, holds
from shelflist_naming.layout import Layout
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.sidecars import Neighbours, is_sidecar_folder
from shelflist_naming.titles import Title, read_title
from shelflist_naming.words import after_name, composed, folded, shown, squashed


def place(layout: Layout, root: Folder) -> None:
    _MovieFolder(layout, root, "").place()


class _MovieFolder:
    """One folder. With `outer`, it holds a disc, a part or a version of that folder's movie."""

    def __init__(
        self, layout: Layout, folder: Folder, prefix: str, outer: "_MovieFolder | None" = None
    ) -> None:
        self._layout, self._folder, self._prefix = layout, folder, prefix
        self._files = files_of(folder, prefix)
        self._extras: list[tuple[File, Role]] = []
        self._features: list[Feature] = []
        for file in self._files:
            if file.kind == "video" and (role := extras.role_of_video(file.stem)):
                self._extras.append((file, role))
            elif file.kind == "video":
                self._features.append(read_feature(file))
        self._by_title: dict[tuple[str, int | None], Placement] = {}
        self._name = read_title(composed(folder.name))
        self._inner = {child.name for child in folder.folders if self._is_inner(child)}
        self._part: int | None = None
        self._edition = edition_of(self._name)
        if outer:
            self._title: Title | None = outer._title
            self._movie: Item | None = outer._movie
            self._part = _part_of(composed(folder.name)) or outer._part
            self._edition = release.edition_in(composed(folder.name)) or outer._edition
        else:
            self._title = self._own_title()
            self._movie = self._item(self._title, prefix) if self._title else None
        self._neighbours = Neighbours(layout, self._movie, self._recognize)

    def place(self) -> None:
        names_itself = (
            self._title
            and any(
                squashed(feature.title.text) == squashed(self._title.text)
                for feature in self._features
            )
            if len(self._features) > 1
            else False
        )
        for feature in self._features:
            self._place_feature(feature, bool(names_itself))
        for file, role in self._extras:
            self._place_extra(file, role, "named as an extra")
        for file in self._files:
            if file.kind != "video":
                self._neighbours.place(file)
        for child in self._folder.folders:
            self._place_child(child, f"{self._prefix}{child.name}/")

    def _own_title(self) -> Title | None:
        has_movie_nfo = has_file(self._folder, "movie.nfo")
        if not self._prefix or not (self._features or self._inner or has_movie_nfo):
            return None
        if not (self._name.is_identified or has_movie_nfo or self._inner) and self._groups_titles():
            return None
        title = title_of_folder(self._name, self._features, has_movie_nfo=has_movie_nfo)
        if title is None:
            return None
        provider_ids = title.provider_ids
        for feature in self._features:
            if feature.title.provider_ids and not is_other_movie(feature.title, title):
                provider_ids = feature.title.provider_ids | provider_ids
        return replace(title, provider_ids=provider_ids)

    def _groups_titles(self) -> bool:
        return any(
            not extras.role_of_folder(child.name) and holds(child, "video")
            for child in self._folder.folders
        )

    def _is_inner(self, child: Folder) -> bool:
        name = composed(child.name)
        if not self._prefix:
            return False
        if parts.is_disc_structure(name):
            return True
        if self._name.is_identified:
            is_version = release.is_only_details(name) or release.edition_in(name) == name
            return is_version or _part_of(name) is not None
        videos = (file for file in files_below(child, "") if file.kind == "video")
        return _part_of(name) is not None and not any(read_title(v.stem).year for v in videos)

    def _item(self, title: Title, where: str) -> Item:
        key = f"movie:{title.key}" if title.is_identified else f"movie:{title.key}|{folded(where)}"
        return self._layout.item("movie", key, title.description)

    def _place_feature(self, feature: Feature, folder_has_named_feature: bool) -> None:
        title = feature.title
        if self._title is None or (len(self._features) > 1 and is_other_movie(title, self._title)):
            rule, item = "movie named by its file", self._item(title, self._prefix)
            edition = feature.edition
        elif folder_has_named_feature and self._is_stray(feature, self._title):
            self._place_extra(feature.file, "extra", "other video beside a movie")
            return
        else:
            rule, item = "movie of its folder", self._movie or self._item(title, self._prefix)
            edition = feature.edition or self._edition
        placement = Placement(
            path=feature.file.path,
            kind="video",
            rule=rule,
            role="feature",
            item=item,
            part=self._part if feature.part is None else feature.part,
            edition=edition and shown(edition),
        )
        self._neighbours.add(feature.file, placement)
        self._by_title.setdefault((squashed(title.text), title.year), placement)

    @staticmethod
    def _is_stray(feature: Feature, movie: Title) -> bool:
        """Tell "Making Of.mkv" from another copy of the movie."""
        return (
            feature.part is None
            and not feature.title.year
            and not feature.title.rest
            and not release.is_only_details(feature.file.stem)
            and after_name(feature.title.text, movie.text) is None
        )

    def _recognize(self, stem: str) -> Placement | None:
        if self._movie and len(self._by_title) <= 1:
            return None
        title = read_title(stem)
        return self._by_title.get((squashed(title.text), title.year))

    def _place_extra(self, file: File, role: Role, rule: str) -> None:
        item = self._item_of_extra(file.stem)
        placement = Placement(path=file.path, kind="video", rule=rule, role=role, item=item)
        self._neighbours.add(file, placement)

    def _place_child(self, child: Folder, prefix: str) -> None:
        role = extras.role_of_folder(child.name)
        if is_sidecar_folder(child, "video"):
            self._neighbours.place_folder(child, prefix)
        elif role and (self._movie or self._holds_only_extras(child)):
            extras.place_folder(self._layout, child, prefix, role, self._item_of_extra)
        elif child.name in self._inner and parts.is_disc_structure(child.name):
            self._place_disc(child, prefix)
        elif self._movie and (child.name in self._inner or not holds(child, "video")):
            _MovieFolder(self._layout, child, prefix, self).place()
        else:
            _MovieFolder(self._layout, child, prefix).place()

    @staticmethod
    def _holds_only_extras(child: Folder) -> bool:
        return not extras.may_group_titles(child.name) and not child.folders

    def _item_of_extra(self, stem: str) -> Item | None:
        feature = self._neighbours.find(stem)[0] or self._recognize(stem)
        return feature.item if feature else self._movie

    def _place_disc(self, folder: Folder, prefix: str) -> None:
        for file in files_below(folder, prefix):
            is_video = file.kind == "video"
            self._layout.place(
                Placement(
                    path=file.path,
                    kind=file.kind if is_video or file.kind == "image" else "other",
                    rule="disc folder",
                    role="feature" if is_video else None,
                    item=self._movie,
                    part=self._part if is_video else None,
                    edition=self._edition if is_video else None,
                )
            )


def _part_of(name: str) -> int | None:
    return parts.disc_of_folder(name) or parts.part_of_folder(name) or parts.split_disc(name)[1]
