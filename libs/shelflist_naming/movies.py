"""A movie library: title folders, the folders that group them, and loose files."""

import msgspec

from shelflist_events.items import Role
from shelflist_naming import extras, parts, release
from shelflist_naming.features import Feature, edition_of, is_other_movie, read_features
from shelflist_naming.files import files_below, files_of, has_file, holds
from shelflist_naming.layout import Layout
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.movie_folders import holds_only_extras, is_inner, movie_of_folder
from shelflist_naming.movie_titles import read_movie
from shelflist_naming.sidecars import Neighbours, is_sidecar_folder
from shelflist_naming.titles import Title
from shelflist_naming.words import composed, folded, squashed


class _Movie(msgspec.Struct, frozen=True):
    """The movie that a folder stands for, and which part and edition of it the folder holds."""

    title: Title
    item: Item
    edition: str | None
    part: int | None = None

    def inside(self, name: str) -> "_Movie":
        edition = release.edition_in(name) or self.edition
        return _Movie(self.title, self.item, edition, parts.piece_of_folder(name) or self.part)


def place(layout: Layout, root: Folder) -> None:
    _MovieFolder(layout, root, "").place()


def _role_in(folder: Folder, stem: str) -> Role | None:
    role = extras.role_of_video(stem)
    is_a_title = role == "extra" and folded(stem) == folded(folder.name)  # "Each-other"
    return None if is_a_title else role


class _MovieFolder:
    def __init__(
        self, layout: Layout, folder: Folder, prefix: str, movie: _Movie | None = None
    ) -> None:
        self._layout, self._folder, self._prefix = layout, folder, prefix
        self._name = read_movie(composed(folder.name)) if prefix else Title("")
        self._files = files_of(folder, prefix)
        videos = [(f, _role_in(folder, f.stem)) for f in self._files if f.kind == "video"]
        self._extras = [(file, role) for file, role in videos if role]
        self._features = read_features([file for file, role in videos if not role], self._name)
        self._movie = movie or (self._own_movie() if prefix else None)
        self._by_title: dict[tuple[str, int | None], Placement] = {}
        owner = self._movie.item if self._movie else None
        self._neighbours = Neighbours(layout, owner, self._recognize)

    def place(self) -> None:
        self._place_features()
        for file, role in self._extras:
            item = self._item_of_extra(file.stem)
            self._neighbours.add_extra(file, "named as an extra", role, item)
        self._neighbours.place_all(file for file in self._files if file.kind != "video")
        for child in self._folder.folders:
            self._place_child(child, f"{self._prefix}{child.name}/")

    def _own_movie(self) -> _Movie | None:
        title = movie_of_folder(self._folder, self._name, self._features)
        return (
            _Movie(title, self._item(title), edition_of(self._name, may_be_label=False))
            if title
            else None
        )

    def _item(self, title: Title) -> Item:
        # Nothing but the folder keeps two undated "Holiday" apart.
        where = "" if title.is_identified else f"|{folded(self._prefix)}"
        return self._layout.item("movie", f"movie:{title.key}{where}", title.description)

    def _place_features(self) -> None:
        movie, is_alone = self._movie, len(self._features) == 1
        has_namesake = (
            movie is not None
            and not is_alone
            and any(feature.title.is_spelled_as(movie.title) for feature in self._features)
        )
        for feature in self._features:
            if movie is None or (not is_alone and is_other_movie(feature.title, movie.title)):
                own = _Movie(feature.title, self._item(feature.title), None)
                self._add(feature, own, "movie named by its file")
            elif has_namesake and (role := feature.role_beside(movie.title)):
                self._neighbours.add_extra(feature.file, "video beside a movie", role, movie.item)
            else:
                self._add(feature.within(movie.title), movie, "movie of its folder")

    def _add(self, feature: Feature, movie: _Movie, rule: str) -> None:
        placement = Placement(
            path=feature.file.path,
            kind="video",
            rule=rule,
            role="feature",
            item=movie.item,
            part=movie.part if feature.part is None else feature.part,
            edition=feature.edition or movie.edition,
        )
        self._neighbours.add(feature.file, placement)
        if len(self._features) > 1 or not self._movie:
            self._by_title.setdefault((squashed(feature.title.text), feature.title.year), placement)

    def _recognize(self, stem: str) -> Placement | None:
        if not self._by_title:
            return None
        title = read_movie(stem)
        return self._by_title.get((squashed(title.text), title.year))

    def _item_of_extra(self, stem: str) -> Item | None:
        feature = self._neighbours.find(stem)[0] or self._recognize(stem)
        return feature.item if feature else self._neighbours.owner

    def _place_child(self, child: Folder, prefix: str) -> None:
        name, movie = composed(child.name), self._movie
        role = extras.role_of_folder(name)
        if movie and not role and not read_movie(name).is_identified:
            role = extras.role_of_inner_folder(name, movie.title.text)
        if is_sidecar_folder(child, "video"):
            self._neighbours.place_folder(child, prefix)
        elif role and (movie or not (child.folders or extras.may_group_titles(name))):
            extras.place_folder(self._layout, child, prefix, role, self._item_of_extra)
        elif movie and parts.is_disc_structure(name):
            self._place_disc(child, prefix, movie)
        elif movie and is_inner(child, self._name):
            _MovieFolder(self._layout, child, prefix, movie.inside(name)).place()
        elif movie and movie.title.is_identified and holds_only_extras(child):
            extras.place_folder(self._layout, child, prefix, "extra", self._item_of_extra)
        elif movie and not holds(child, "video") and not has_file(child, "movie.nfo"):
            self._neighbours.place_folder(child, prefix)
        else:
            _MovieFolder(self._layout, child, prefix).place()

    def _place_disc(self, folder: Folder, prefix: str, movie: _Movie) -> None:
        for file in files_below(folder, prefix):
            is_video = file.kind == "video"
            placement = Placement(
                path=file.path,
                kind=file.kind if is_video or file.kind == "image" else "other",
                rule="disc folder",
                role="feature" if is_video else None,
                item=movie.item,
                part=movie.part if is_video else None,
                edition=movie.edition if is_video else None,
            )
            self._layout.place(placement)
