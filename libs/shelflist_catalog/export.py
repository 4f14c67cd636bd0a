"""The catalog as one flat row per file."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any
from uuid import UUID

import msgspec

from shelflist_catalog.database import Database
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import Description, ItemType, Part
from shelflist_events.slices import episode_slices
from shelflist_events.video import VideoProbe
from shelflist_events.work import MISSING_PATH

SQL = load_sql(__file__)

Row = dict[str, object]


class _Item(Record, frozen=True):
    id: UUID
    type: ItemType
    description: Description
    people: list[UUID]


class _File(Record, frozen=True):
    library: str
    path: str
    id: UUID
    kind: str
    role: str | None
    part: int | None
    edition: str | None
    disc: int | None
    track: int | None
    language: str | None
    forced: bool
    hearing_impaired: bool
    error: str | None
    lineage: list[_Item]  # Its item, then that item's parents.
    further_episodes: list[float | None]
    results: dict[str, Any]  # By job.
    segments: list[Row] | None


async def export_rows(db: Database, file_id: UUID | None = None) -> AsyncGenerator[list[Row], None]:
    """Yield the rows in chunks, sorted by library and path, all from one snapshot."""
    async with db.connection.transaction():
        await db.execute(SQL["one_snapshot"])
        names = await db.value(dict[UUID, str], SQL["names"])
        chunks = db.stream(_File, SQL["files"], file_id=file_id, missing=MISSING_PATH)
        async with aclosing(chunks):
            async for files in chunks:
                yield [_row(file, names) for file in files]


def _row(file: _File, names: Mapping[UUID, str]) -> Row:
    row: Row = {
        "library": file.library,
        "path": file.path,
        "file_id": file.id,
        "kind": file.kind,
        "role": file.role,
        **(_item_fields(file, names) if file.lineage and file.lineage[0].type != "person" else {}),
        "part": file.part,
        "edition": file.edition,
        "language": _language(file),
        **_analysis_fields(file),
        "error": file.error,
    }
    if file.kind == "subtitle":
        row |= {"forced": file.forced, "hearing_impaired": file.hearing_impaired}
    return {name: value for name, value in row.items() if value or value in (0, "")}


def _language(file: _File) -> str | None:
    is_reading = file.role in ("book", "chapter", "volume") and file.lineage
    return file.lineage[0].description.language if is_reading else file.language


def _item_fields(file: _File, names: Mapping[UUID, str]) -> Row:
    item = file.lineage[0]
    about = {it.type: it.description for it in file.lineage}
    own, top, none = item.description, file.lineage[-1].description, Description()
    series = about.get("show") or about.get("book_series") or about.get("comic_series") or none

    def credited(*parts: Part) -> list[str]:
        return _credited(item, parts, names)

    album = next((it for it in file.lineage if it.type == "album"), item)
    chapter = file.results.get("tags", {}).get("part", {})
    number = _whole(about.get("track", none).number)
    years = (top.year,) if item.type == "episode" else (own.year, top.year)
    return {
        "item_id": item.id,
        "item_type": item.type,
        "title": own.title,
        "year": next(filter(None, reversed(years) if item.type == "comic_volume" else years), None),
        "plot": own.plot,
        "genres": own.genres,
        "people": list(dict.fromkeys(names[person] for person in item.people)),
        "provider_ids": own.provider_ids,
        "series": series.title,
        "season": _whole(about.get("season", none).number),
        "episodes": _episodes(file),
        "air_date": about.get("episode", none).date,
        "album": about.get("album", none).title,
        "album_artist": next(
            iter(_credited(album, ("album_artist",), names) or credited("album_artist")), None
        ),
        "artists": credited("artist", "guest") if item.type == "track" else None,
        "disc": chapter.get("disc", own.disc if file.disc is None else file.disc),
        "track": chapter.get("track", number if file.track is None else file.track),
        "author": next(iter(credited("author")), None),
        "volume": _whole(own.number) if item.type in ("book", "comic_volume") else None,
    }


def _analysis_fields(file: _File) -> Row:
    def found(name: str) -> Any:
        return next((it[name] for it in file.results.values() if it and name in it), None)

    tracks = file.results.get("subtitles", {}).get("tracks", ())
    return {
        "pages": found("pages"),
        "duration_ms": found("duration_ms"),
        "crop": found("crop"),
        "blurhash": found("blurhash"),
        "slices": _slices(file),
        "subtitles": [
            {"language": track.get("language"), "file": f"cache/artifacts/{name[:2]}/{name}"}
            for track in tracks
            if (name := track.get("artifact"))
        ],
        "segments": file.segments,
    }


def _credited(item: _Item, parts: tuple[Part, ...], names: Mapping[UUID, str]) -> list[str]:
    credited = list(zip(item.description.credits, item.people, strict=True))
    return [names[person] for part in parts for credit, person in credited if credit.part == part]


def _episodes(file: _File) -> list[int]:
    if not file.lineage or file.lineage[0].type != "episode":
        return []
    numbers = (file.lineage[0].description.number, *file.further_episodes)
    return [_whole(number) for number in numbers if number is not None]  # type: ignore[misc]


def _slices(file: _File) -> object:
    if not (file.further_episodes and file.results.get("probe")):
        return None
    probe = msgspec.convert(file.results["probe"], VideoProbe)
    return probe.duration_ms and episode_slices(probe.duration_ms, probe.chapters, _episodes(file))


def _whole(number: float | None) -> float | None:
    return int(number) if number is not None and number.is_integer() else number
