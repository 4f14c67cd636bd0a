"""A music library: artist folders, album folders, their discs, and loose tracks."""

from shelflist_events.items import Credit, Description
from shelflist_naming import parts
from shelflist_naming.albums import AlbumName, is_various, read_album
from shelflist_naming.artists import guests_in_title, split_artists
from shelflist_naming.dated import is_format, person_name
from shelflist_naming.files import File, files_of, has_file, holds
from shelflist_naming.layout import Layout, credit
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.sidecars import Neighbours, is_sidecar_folder
from shelflist_naming.tracks import TrackName, read_tracks
from shelflist_naming.words import composed, folded, shown, squashed, word_set

# Folders that sort an artist's albums, or a library's artists.
_SORTING_FOLDERS = word_set("""
    albums album studioalbums studio singles single eps ep singlesandeps epsandsingles live
    livealbums compilations compilation bootlegs demos remixes discography other
""")
_COLLECTIONS = word_set("music flac mp3 lossless unsorted incoming downloads soundtracks artists")


def place(layout: Layout, root: Folder) -> None:
    _place_group(layout, root, "", None)


def _place_folder(layout: Layout, folder: Folder, prefix: str, artist: str | None) -> None:
    """Place a folder whose parent, if that is an artist's, names `artist`."""
    files = files_of(folder, prefix)
    has_tracks = any(file.kind == "audio" for file in files)
    is_artist = has_file(folder, "artist.nfo") or (
        artist is None and any(_is_album(child) for child in folder.folders)
    )
    has_discs = any(_is_inner(child) for child in folder.folders)
    if has_discs or has_file(folder, "album.nfo") or (has_tracks and not is_artist):
        _place_album(layout, folder, prefix, files, artist)
    else:
        _place_group(layout, folder, prefix, artist)


def _place_group(layout: Layout, folder: Folder, prefix: str, outer_artist: str | None) -> None:
    """Place the root, an artist's folder, or a folder that only groups."""
    artist = _artist_of(composed(folder.name), outer_artist) if prefix else None
    files = files_of(folder, prefix)
    is_own = artist != outer_artist and (
        any(file.stem.lower() == "artist" for file in files)
        or any(
            _is_album(child) or squashed(child.name) in _SORTING_FOLDERS for child in folder.folders
        )
    )
    neighbours = Neighbours(layout, layout.person("artist", artist) if artist and is_own else None)
    _place_files(neighbours, files, AlbumName("", None, artist), f"track:{folded(prefix)}", None)
    for child in folder.folders:
        if is_sidecar_folder(child, "audio"):
            neighbours.place_folder(child, f"{prefix}{child.name}/")
        else:
            _place_folder(layout, child, f"{prefix}{child.name}/", artist)


def _artist_of(name: str, outer_artist: str | None) -> str | None:
    """Return the artist of the albums in a folder."""
    key = squashed(name)
    if outer_artist and (
        key in _SORTING_FOLDERS or key.startswith(squashed(outer_artist) + "disco")
    ):
        return outer_artist
    if key in _COLLECTIONS:
        return outer_artist
    return person_name(name)


def _place_album(
    layout: Layout, folder: Folder, prefix: str, files: list[File], artist: str | None
) -> None:
    # "Album (Disc 1)" and "Album (Disc 2)", side by side, are one album.
    name, disc = parts.split_disc(composed(folder.name))
    stems = [file.stem for file in files if file.kind == "audio"]
    album = read_album(name or folder.name, artist, stems)
    people = (credit(album.artist, "album_artist"),) if album.artist else ()
    key = f"album:{folded(prefix[: -len(folder.name) - 1] + name)}"
    description = Description(title=shown(album.title), year=album.year, credits=people)
    _place_disc(layout, folder, prefix, layout.item("album", key, description), album, disc)


def _place_disc(
    layout: Layout, folder: Folder, prefix: str, item: Item, album: AlbumName, disc: int | None
) -> None:
    neighbours = Neighbours(layout, item)
    _place_files(neighbours, files_of(folder, prefix), album, item.key, disc)
    for child in folder.folders:
        path = f"{prefix}{child.name}/"
        if _is_inner(child):
            _place_disc(layout, child, path, item, album, _disc_of(child.name) or disc)
        elif holds(child, "audio"):
            _place_folder(layout, child, path, album.artist)
        else:
            neighbours.place_folder(child, path)


def _place_files(
    neighbours: Neighbours, files: list[File], album: AlbumName, key: str, disc: int | None
) -> None:
    audio = [file for file in files if file.kind == "audio"]
    owner = neighbours.owner
    parent = owner if owner and owner.type == "album" else None
    names = read_tracks([file.stem for file in audio], album.artist, album.title or None)
    usual_credits = _credits(album.artist) if album.artist and not is_various(album.artist) else ()
    for file, name in zip(audio, names, strict=True):
        description = _described(name, usual_credits, disc)
        track_key = f"{key}/{description.disc or ''}/{folded(file.stem)}"
        item = neighbours.layout.item("track", track_key, description, parent)
        rule = "track of its folder's album" if parent else "loose track"
        neighbours.add(
            file, Placement(path=file.path, kind="audio", rule=rule, role="track", item=item)
        )
    for file in files:
        if file.kind != "audio":
            neighbours.place(file)


def _described(name: TrackName, usual_credits: tuple[Credit, ...], disc: int | None) -> Description:
    people = _credits(name.artist) if name.artist else usual_credits
    if guests := guests_in_title(name.title):
        credited = {folded(known.name) for known in people}
        people += tuple(credit(g, "guest") for g in guests if folded(g) not in credited)
    return Description(
        title=shown(name.title), number=name.number, disc=disc or name.disc, credits=people
    )


def _credits(text: str) -> tuple[Credit, ...]:
    names = split_artists(text)
    return tuple(credit(name, "guest" if index else "artist") for index, name in enumerate(names))


def _disc_of(name: str) -> int | None:
    return parts.disc_of_folder(composed(name)) or parts.split_disc(name)[1]


def _is_inner(child: Folder) -> bool:
    """Tell whether a folder holds one disc, or one format, of the album above it."""
    return parts.disc_of_folder(composed(child.name)) is not None or _is_format_folder(child)


def _is_format_folder(folder: Folder) -> bool:
    return is_format(folder.name) and not folder.folders


def _is_album(folder: Folder) -> bool:
    if _is_inner(folder):
        return False
    has_tracks = any(file.kind == "audio" for file in files_of(folder, ""))
    return has_tracks or any(map(_is_inner, folder.folders))
