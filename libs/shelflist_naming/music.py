"""A music library: artist folders, album folders, their discs, and loose tracks."""

import re
from collections.abc import Iterator
from operator import attrgetter

import msgspec

from shelflist_events.items import Credit, Description
from shelflist_naming import parts
from shelflist_naming.albums import (
    AlbumName,
    is_more_than_an_initial,
    is_various,
    read_album,
    read_artist,
    sorts_albums,
)
from shelflist_naming.artists import guests_in_title, split_artists
from shelflist_naming.dated import is_format, split_year
from shelflist_naming.files import File, files_of, has_file, holds, holds_itself
from shelflist_naming.layout import Layout, credit
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.sidecars import Neighbours, is_sidecar_folder
from shelflist_naming.track_names import TrackName
from shelflist_naming.tracks import name_albums_of, read_tracks
from shelflist_naming.words import composed, folded, shown, squashed, word_set

_BONUS_DISCS = word_set("bonus bonusdisc bonuscd bonustracks")
_VOLUME = re.compile(r"(?:d|vol(?:ume|\.)? ?)?([0-9])", re.IGNORECASE)  # Inside a dated album.


class _Disc(msgspec.Struct, frozen=True):
    """What the tracks of one folder share."""

    key: str  # Of their album, or of their folder if they are loose.
    artist: str | None
    album: Item | None = None
    number: int | None = None


def place(layout: Layout, root: Folder) -> None:
    _place_group(layout, root, "", None)


def _place_folder(layout: Layout, folder: Folder, prefix: str, artist: str | None) -> None:
    """Place a folder of `artist`, as far as the folders above can tell."""
    if _is_album(folder, artist):
        _place_album(layout, folder, prefix, artist)
    else:
        _place_group(layout, folder, prefix, artist)


def _is_album(folder: Folder, artist: str | None) -> bool:
    if has_file(folder, "artist.nfo"):
        return False
    if has_file(folder, "album.nfo"):
        return True
    with_audio = [child for child in folder.folders if holds(child, "audio")]
    if not with_audio:
        is_flat = artist is None and name_albums_of(folder.name, _audio_stems(folder))
        return not is_flat and holds_itself(folder, "audio")
    inner = [child for child in with_audio if _is_inner(child, folder, artist)]
    if split_year(folder.name)[1]:
        return bool(inner) or holds_itself(folder, "audio")
    # Tracks beside albums are an artist's loose ones, and so is a "CD1" beside albums.
    return bool(inner) and (is_more_than_an_initial(artist) or len(inner) == len(with_audio))


def _audio_stems(folder: Folder) -> Iterator[str]:
    yield from (file.stem for file in files_of(folder, "") if file.kind == "audio")


def _is_inner(child: Folder, folder: Folder, artist: str | None) -> bool:
    """Tell whether a folder holds one disc, or one format, of the album above it."""
    name = composed(child.name)
    if parts.is_surely_a_disc(name) or squashed(name) in _BONUS_DISCS:
        return True
    is_dated = split_year(folder.name)[1] is not None
    if is_dated or is_more_than_an_initial(artist):
        is_disc = parts.disc_of_folder(name) or parts.repeats_name(name, folder.name)
        is_part = is_dated and (parts.part_of_folder(name) or _VOLUME.fullmatch(name))
        return bool(is_disc or is_part) or (is_format(name) and not child.folders)
    is_self_titled = squashed(parts.split_disc(name)[0]) == squashed(folder.name)
    return parts.repeats_name(name, folder.name) and not is_self_titled


def _place_group(layout: Layout, folder: Folder, prefix: str, outer_artist: str | None) -> None:
    """Place the root, an artist's folder, or a folder that only groups."""
    artist = read_artist(composed(folder.name), outer_artist) if prefix else None
    files = files_of(folder, prefix)
    is_artists_own = artist != outer_artist and files and _shows_an_artist(folder, files, artist)
    person = layout.person("artist", artist) if artist and is_artists_own else None
    neighbours = Neighbours(layout, person)
    _place_files(neighbours, files, _Disc(f"track:{folded(prefix)}", artist))
    for child in folder.folders:
        if is_sidecar_folder(child, "audio"):
            neighbours.place_folder(child, f"{prefix}{child.name}/")
        else:
            _place_folder(layout, child, f"{prefix}{child.name}/", artist)


def _shows_an_artist(folder: Folder, files: list[File], artist: str | None) -> bool:
    return any(file.stem.lower() == "artist" for file in files) or any(
        sorts_albums(child.name) or _is_album(child, artist) for child in folder.folders
    )


def _place_album(layout: Layout, folder: Folder, prefix: str, artist: str | None) -> None:
    # "Album (Disc 1)" and "Album (Disc 2)", side by side, are one album.
    name, number = parts.split_disc(composed(folder.name))
    named = read_album(name or folder.name, artist, _audio_stems(folder))
    disc = _disc_of_album(layout, named, prefix[: -len(folder.name) - 1] + name, number)
    _place_disc(layout, folder, prefix, disc)


def _disc_of_album(layout: Layout, named: AlbumName, path: str, number: int | None) -> _Disc:
    description = Description(
        title=shown(named.title),
        year=named.year,
        credits=(credit(named.artist, "album_artist"),) if named.artist else (),
    )
    key = f"album:{folded(path)}"
    return _Disc(key, named.artist, layout.item("album", key, description), number)


def _disc_of_loose_track(layout: Layout, file: File, name: TrackName, loose: _Disc) -> _Disc:
    """Return the album in "Artist - Album - 05 - Title", as if it had a folder."""
    if not name.album:
        return loose
    path = f"{file.path.rpartition('/')[0]}//{name.album}"
    return _disc_of_album(layout, read_album(name.album, loose.artist, []), path, None)


def _place_disc(layout: Layout, folder: Folder, prefix: str, disc: _Disc) -> None:
    neighbours = Neighbours(layout, disc.album)
    _place_files(neighbours, files_of(folder, prefix), disc)
    for child in folder.folders:
        path = f"{prefix}{child.name}/"
        if _is_inner(child, folder, disc.artist):
            _place_disc(layout, child, path, _inner_disc(disc, composed(child.name)))
        elif holds(child, "audio"):
            _place_folder(layout, child, path, disc.artist)
        else:
            neighbours.place_folder(child, path)


def _inner_disc(outer: _Disc, name: str) -> _Disc:
    if squashed(name) in _BONUS_DISCS:
        return msgspec.structs.replace(outer, key=f"{outer.key}/bonus")
    volume = _VOLUME.fullmatch(name)
    number = int(volume[1]) if volume else parts.piece_of_folder(name)
    return msgspec.structs.replace(outer, number=number or outer.number)


def _place_files(neighbours: Neighbours, files: list[File], disc: _Disc) -> None:
    audio = sorted((file for file in files if file.kind == "audio"), key=attrgetter("path"))
    album_title = disc.album.description.title if disc.album else None
    names = read_tracks([file.stem for file in audio], disc.artist, album_title)
    usual_credits = _credits(disc.artist) if disc.artist and not is_various(disc.artist) else ()
    rule = "track of its folder's album" if disc.album else "loose track"
    taken: set[str] = set()
    for file, name in zip(audio, names, strict=True):
        own = disc if disc.album else _disc_of_loose_track(neighbours.layout, file, name, disc)
        description = _described(name, usual_credits, disc.number)
        key = f"{own.key}/{description.disc or ''}/{folded(file.stem)}"
        # Two formats of one name may hold different songs, and only their tags can tell.
        key = f"{key}/{file.extension}" if key in taken else key
        taken.add(key)
        item = neighbours.layout.item("track", key, description, own.album)
        placement = Placement(path=file.path, kind="audio", rule=rule, role="track", item=item)
        neighbours.add(file, placement)
    neighbours.place_all(file for file in files if file.kind != "audio")


def _described(name: TrackName, usual_credits: tuple[Credit, ...], disc: int | None) -> Description:
    people = _credits(name.artist) if name.artist else usual_credits
    if guests := guests_in_title(name.title):
        credited = {folded(person.name) for person in people}
        people += tuple(credit(guest, "guest") for guest in guests if folded(guest) not in credited)
    return Description(
        title=shown(name.title), number=name.number, disc=disc or name.disc, credits=people
    )


def _credits(text: str) -> tuple[Credit, ...]:
    names = split_artists(text)
    return tuple(credit(name, "guest" if index else "artist") for index, name in enumerate(names))
