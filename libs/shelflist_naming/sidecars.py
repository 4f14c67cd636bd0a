"""Art, subtitles, NFOs and the rest: each follows a media file by name, or else its folder."""

import re
from collections.abc import Callable, Iterable

from shelflist_events.items import FileKind, Role
from shelflist_naming import art, subtitles
from shelflist_naming.files import File, files_of, holds
from shelflist_naming.layout import Layout
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.words import composed, word_set

_SUBTITLE_FOLDERS = word_set("subs sub subtitles subtitle vobsub vobsubs untertitel")
_LANGUAGE_FOLDER = re.compile(
    rf"(?:^|/)(?:{'|'.join(sorted(_SUBTITLE_FOLDERS))})/([^/]+)/[^/]+$", re.IGNORECASE
)
_SOUND_FOLDERS = word_set("theme-music lyrics fonts")
_TRICKPLAY = ".trickplay"
_BOUNDARIES = frozenset(".-_ [(")
_EXTRA_ROLES = ("extra", "trailer", "sample")
_OWN_NFO_NAMES = word_set("movie tvshow season artist author album book metadata")


class Neighbours:
    """The media of one folder, as the files beside them see it."""

    def __init__(
        self,
        layout: Layout,
        owner: Item | None = None,
        recognize: Callable[[str], Placement | None] = lambda stem: None,
    ) -> None:
        self.layout = layout
        self.owner = owner  # The item that the folder as a whole stands for.
        self._recognize = recognize  # Finds the media that a differently spelled name means.
        self._by_stem: dict[str, Placement] = {}
        self._main: list[Placement] = []

    def add(self, file: File, placement: Placement) -> None:
        """Place a media file, and let the other files find it."""
        self.layout.place(placement)
        self._by_stem.setdefault(file.stem.casefold(), placement)
        if placement.role not in _EXTRA_ROLES:
            self._main.append(placement)

    def add_extra(self, file: File, rule: str, role: Role, item: Item | None) -> None:
        self.add(file, Placement(path=file.path, kind="video", rule=rule, role=role, item=item))

    def find(self, stem: str) -> tuple[Placement | None, str]:
        """Return the media with the longest name that starts a stem, and the stem's rest."""
        name = stem.casefold()
        if media := self._by_stem.get(name):
            return media, ""
        for end in range(len(name) - 1 if self._by_stem else 0, 0, -1):
            if name[end] in _BOUNDARIES and (media := self._by_stem.get(name[:end])):
                return media, stem[end - len(name) :]
        return None, stem

    def place(self, file: File, within: Placement | None = None) -> None:
        """Place a file that is no media itself. `within` is the media its folder is named for."""
        if file.kind == "image":
            placement = self._image(file)
        elif file.kind == "metadata":
            placement = self._metadata(file)
        elif file.kind in ("subtitle", "audio"):
            placement = self._track(file, within)
        else:
            placement = self._other(file)
        self.layout.place(placement)

    def place_all(self, files: Iterable[File]) -> None:
        for file in files:
            self.place(file)

    def place_folder(self, folder: Folder, prefix: str) -> None:
        """Place all that is in a folder for which `is_sidecar_folder` holds."""
        name = composed(folder.name)
        if name.lower().endswith(_TRICKPLAY):
            video = self.find(name[: -len(_TRICKPLAY)])[0] or self._only_media()
            self._place_trickplay(folder, prefix, video)
        else:
            self._place_inside(folder, prefix, art.ART_FOLDERS.get(name.lower()), None)

    def _place_inside(
        self, folder: Folder, prefix: str, role: Role | None, within: Placement | None
    ) -> None:
        for file in files_of(folder, prefix):
            if role and file.kind == "image":
                rule = "art folder"
                self.layout.place(
                    Placement(path=file.path, kind="image", rule=rule, role=role, item=self.owner)
                )
            else:
                self.place(file, within)
        for child in folder.folders:
            name = composed(child.name)
            media = self.find(name)[0] or self._recognize(name) or within
            self._place_inside(child, f"{prefix}{child.name}/", role, media)

    def _place_trickplay(self, folder: Folder, prefix: str, video: Placement | None) -> None:
        item, path = (video.item, video.path) if video else (self.owner, None)
        rule = "trickplay folder"
        for name in folder.files:
            self.layout.place(
                Placement(
                    path=prefix + name, kind="trickplay", rule=rule, item=item, accompanies=path
                )
            )
        for child in folder.folders:
            self._place_trickplay(child, f"{prefix}{child.name}/", video)

    def _only_media(self) -> Placement | None:
        return self._main[0] if len(self._main) == 1 else None

    def _image(self, file: File) -> Placement:
        role = art.art_role(file.stem)
        if role and self.owner:
            return Placement(
                path=file.path, kind="image", rule="art name", role=role, item=self.owner
            )
        name, role = art.split_art_suffix(file.stem)
        media = self._by_stem.get(file.stem.casefold())
        if media:
            role = "thumb" if media.role == "episode" else "poster"
        else:
            media = self._by_stem.get(name.casefold()) or self._recognize(name)
        if media:
            role = None if media.role in _EXTRA_ROLES else role
            rule = "art named as its media"
            return Placement(path=file.path, kind="image", rule=rule, role=role, item=media.item)
        if role == "thumb" and self.owner and self.owner.type in ("show", "season"):
            role = None  # The still of an episode that is gone.
        rule = "art name after a title" if role else "other image"
        return Placement(path=file.path, kind="image", rule=rule, role=role, item=self.owner)

    def _metadata(self, file: File) -> Placement:
        name = file.stem.casefold()
        if name in _OWN_NFO_NAMES and self.owner:
            return Placement(
                path=file.path, kind="metadata", rule="NFO of its folder", item=self.owner
            )
        media = self._by_stem.get(name) or self._recognize(file.stem)
        if media and media.role not in _EXTRA_ROLES:
            return Placement(
                path=file.path,
                kind="metadata",
                rule="NFO named as its media",
                item=media.item,
                further_episodes=media.further_episodes,
            )
        # In a show's folder, it is more likely about an episode that is gone than about the show.
        if media or not self.owner or self.owner.type not in ("movie", "album", "book"):
            return Placement(path=file.path, kind="metadata", rule="NFO of nothing catalogued")
        return Placement(path=file.path, kind="metadata", rule="NFO in its folder", item=self.owner)

    def _track(self, file: File, within: Placement | None) -> Placement:
        media, rest = self.find(file.stem)
        if media:
            read = subtitles.read_closing_tags if rest.startswith(" ") else subtitles.read_tags
            rule, tags = "named as its media", read(rest)
        elif file.stem.lower().startswith("theme") and file.kind == "audio":
            return Placement(path=file.path, kind="audio", rule="theme music", item=self.owner)
        else:
            media = within or self._recognize(file.stem) or self._only_media_of_title()
            rule, tags = "found with its media", subtitles.read_closing_tags(file.stem)
        if not tags.language and (found := _LANGUAGE_FOLDER.search(file.path)):
            tags = subtitles.with_language_of_folder(tags, found[1])
        return Placement(
            path=file.path,
            kind=file.kind,
            rule=rule if media else "found without its media",
            item=media.item if media else self.owner,
            accompanies=media.path if media else None,
            language=tags.language,
            forced=tags.forced,
            hearing_impaired=tags.hearing_impaired,
        )

    def _only_media_of_title(self) -> Placement | None:
        """Return a lone video, unless other episodes' subtitles may lie beside it."""
        media = self._only_media()
        return media if media and media.item == self.owner else None

    def _other(self, file: File) -> Placement:
        media = self.find(file.stem)[0]
        return Placement(
            path=file.path,
            # A booklet is no book, and must not be read as one.
            kind="other" if file.kind == "document" else file.kind,
            rule="named as its media" if media else "other file",
            role="extra" if file.kind == "video" else None,
            item=media.item if media else self.owner,
            accompanies=media.path if media and file.kind == "trickplay" else None,
        )


def is_sidecar_folder_name(name: str) -> bool:
    name = name.lower()
    return (
        name in _SUBTITLE_FOLDERS
        or name in _SOUND_FOLDERS
        or name in art.ART_FOLDERS
        or name.endswith(_TRICKPLAY)
    )


def is_sidecar_folder(folder: Folder, *media_kinds: FileKind) -> bool:
    """Tell whether a folder only serves the media beside it. An album may be called "Covers"."""
    return is_sidecar_folder_name(folder.name) and not any(
        holds(folder, kind) for kind in media_kinds
    )
