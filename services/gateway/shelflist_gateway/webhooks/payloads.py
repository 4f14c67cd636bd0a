"""Which folders a webhook's body asks to rescan, as its sender sees them."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import PurePath
from typing import TypeVar

import msgspec

from shelflist_gateway.webhooks.paths import sender_path
from shelflist_runtime.errors import UsageError

MAX_PAYLOAD_BYTES = 16 * 2**20  # Renaming a show lists every episode with its media info.
MAX_FOLDERS = 1_000

_RESCAN_EVENTS = frozenset({
    "download", "rename", "retag", "episodefiledelete", "seriesdelete", "moviefiledelete",
    "moviedelete", "albumdelete", "artistdelete",
})  # fmt: skip

Shape = TypeVar("Shape")


class _Body(msgspec.Struct, rename="camel"):
    """Any part of a body. Keys that are not named are skipped."""


class _Envelope(_Body):
    event_type: str | None = None


class _Located(_Body):
    path: str | None = None
    folder_path: str | None = None  # Radarr's word for a movie's folder.
    previous_path: str | None = None


class _Event(_Body):
    series: _Located | None = None
    movie: _Located | None = None
    artist: _Located | None = None
    renamed_episode_files: list[_Located] | None = None
    renamed_movie_files: list[_Located] | None = None
    renamed_track_files: list[_Located] | None = None
    deleted_files: list[_Located] | bool | None = None  # A list on upgrades only.


def folders_to_rescan(body: bytes) -> list[str]:
    """Return folders of which none lies in another; none for a test or an ignored event.

    Raise `UsageError` if the body is not one of Sonarr, Radarr, Lidarr or `{"path": ...}`.
    """
    if len(body) > MAX_PAYLOAD_BYTES:
        raise _refusal(f"is larger than {MAX_PAYLOAD_BYTES // 2**20} MiB")
    event_type = _decode(body, _Envelope).event_type
    if event_type is None:
        plain = _decode(body, _Located).path
        if not plain:
            raise _refusal('has neither "eventType" nor "path"')
        return [str(sender_path(plain))]
    if event_type.lower() not in _RESCAN_EVENTS:
        return []
    return _outermost(set(_folders(_decode(body, _Event))))


def _decode(body: bytes, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(body.removeprefix(BOM_UTF8), type=shape)
    except RecursionError as error:
        raise _refusal("nests too deeply") from error
    except msgspec.DecodeError as error:
        raise _refusal(f"is not the expected JSON ({error})") from error


def _folders(event: _Event) -> Iterator[PurePath]:
    """Yield the title's folder, then those that its files left or went to."""
    title = event.series or event.movie or event.artist or _Located()
    folder = title.folder_path or title.path
    if not folder:
        raise _refusal("names no series.path, movie.folderPath or artist.path")
    yield sender_path(folder)
    renamed = event.renamed_episode_files or event.renamed_movie_files or event.renamed_track_files
    replaced = event.deleted_files if isinstance(event.deleted_files, list) else []
    for file in [*(renamed or ()), *replaced]:
        for path in filter(None, (file.path, file.previous_path)):
            yield sender_path(path).parent


def _outermost(folders: set[PurePath]) -> list[str]:
    if len(folders) > MAX_FOLDERS:
        raise _refusal(f"names more than {MAX_FOLDERS:,} folders")
    # Sorted, a folder comes just before all that lies in it.
    kept: list[PurePath] = []
    for folder in sorted(folders, key=lambda folder: (type(folder).__name__, folder)):
        if not kept or not folder.is_relative_to(kept[-1]):
            kept.append(folder)
    return [str(folder) for folder in kept]


def _refusal(cause: str) -> UsageError:
    return UsageError(
        f"The webhook's body {cause}. Nothing was scanned. "
        'Send an event from Sonarr, Radarr or Lidarr, or {"path": "/folder/to/rescan"}.'
    )
