"""Replacing the layers and pictures that providers give items.

All of it is worked out anew from the matches and the answers that are there, so it does not matter
which of the two came first.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from uuid import UUID

from msgspec.structs import replace

from shelflist_catalog.sql import load_sql
from shelflist_events.answers import Entry, Picture, Sheet, entry_for_episode
from shelflist_events.base import Record
from shelflist_events.enrichment import PROVIDERS, EpisodeClue, Match
from shelflist_events.items import Description
from shelflist_projector.batch import Batch
from shelflist_projector.items.layers import ArtworkRow, LayerRow, replace_artwork, replace_layers
from shelflist_projector.provided.adoption import (
    Keys,
    adopters,
    crediting,
    keys_of,
    own_id,
    store_credits,
)

SQL = load_sql(__file__)

_SOURCES = frozenset(PROVIDERS)


class _MatchRow(Record, frozen=True):
    item_id: UUID
    library_id: UUID | None
    match: Match
    episode: EpisodeClue | None


@dataclass
class _Provided:
    library_id: UUID | None = None
    entries: dict[str, Entry] = field(default_factory=dict)  # By provider.

    def credit_keys(self) -> set[Keys]:
        credited = (it for entry in self.entries.values() for it in entry.description.credits)
        return {keys_of(self.library_id, credit) for credit in credited}


async def derive(batch: Batch, item_ids: Set[UUID]) -> None:
    """Besides these items, take those whose cast a newly introduced person may adopt."""
    if people := batch.introduced:
        batch.introduced = set()
        item_ids = item_ids | await crediting(batch, people)
    if not item_ids:
        return
    items = await _load(batch, item_ids)
    keys = {item_id: item.credit_keys() for item_id, item in items.items()}
    if contested := await store_credits(batch, keys):
        items |= await _load(batch, contested)
        keys |= {item_id: items[item_id].credit_keys() for item_id in contested}
    adopted = await adopters(batch, set[Keys]().union(*keys.values()))

    rows = _Rows(adopted)
    for item_id, item in items.items():
        for source, entry in _without_outranked_text(item.entries).items():
            rows.add(item_id, item.library_id, source, entry)
    await batch.db.execute(SQL["add_people"], people=rows.unadopted)
    await replace_layers(batch, set(items), _SOURCES, rows.layers)
    pictured = await batch.db.value(set[UUID], SQL["drop_pictures"], ids=set(items))
    pictured |= await batch.db.value(set[UUID], SQL["add_pictures"], pictures=rows.pictures)
    await show_downloads(batch, pictured)


async def show_downloads(batch: Batch, item_ids: Set[UUID]) -> None:
    """Show a download for as long as an answer offers a picture in its role."""
    if item_ids:
        artwork = await batch.db.rows(ArtworkRow, SQL["offered_downloads"], ids=item_ids)
        await replace_artwork(batch, item_ids, _SOURCES, artwork)
        batch.changed_items |= item_ids
        batch.subjects["expiry"] |= item_ids


async def read_sheets(batch: Batch, records: Set[str]) -> dict[str, Sheet]:
    return await batch.db.value(dict[str, Sheet], SQL["sheets"], records=records)


async def _load(batch: Batch, item_ids: Set[UUID]) -> dict[UUID, _Provided]:
    rows = await batch.db.rows(_MatchRow, SQL["matches"], ids=item_ids)
    sheets = await read_sheets(batch, {record for row in rows for record in row.match.records})
    items = {item_id: _Provided() for item_id in item_ids}
    for row in rows:
        items[row.item_id].library_id = row.library_id
        items[row.item_id].entries.update(_entries(row, sheets))
    return items


def _entries(row: _MatchRow, sheets: Mapping[str, Sheet]) -> Iterator[tuple[str, Entry]]:
    if not row.match.records:
        return
    source = _provider_of(row.match.records[0])
    answered = {record: sheets[record] for record in row.match.records if record in sheets}
    if row.episode:
        episodes = [entry for sheet in answered.values() for entry in sheet.episodes]
        if entry := entry_for_episode(episodes, row.episode.number, row.episode.date):
            # The library numbers its episodes; the provider's number only finds them.
            yield source, replace(entry, description=replace(entry.description, number=None))
        return
    if row.match.provider_ids:  # They are a fact, and outlast the text.
        yield source, Entry(description=Description(provider_ids=row.match.provider_ids))
    yield from ((_provider_of(record), it.entry) for record, it in answered.items() if it.entry)


def _provider_of(record: str) -> str:
    return record.partition(".")[0]


def _without_outranked_text(entries: Mapping[str, Entry]) -> Mapping[str, Entry]:
    """Prefer Wikipedia's biography, which comes in the wanted language, to Open Library's."""
    if "wikipedia" not in entries or not (other := entries.get("openlibrary")):
        return entries
    unwritten = replace(other, description=replace(other.description, plot=None))
    return {**entries, "openlibrary": unwritten}


class _Rows:
    def __init__(self, adopted: Mapping[Keys, UUID]) -> None:
        self._adopted = adopted
        self.layers: list[LayerRow] = []
        self.pictures: list[dict[str, object]] = []
        self.unadopted: dict[UUID, Description] = {}

    def add(self, item_id: UUID, library_id: UUID | None, source: str, entry: Entry) -> None:
        people: list[UUID] = []
        for credit in entry.description.credits:
            person_id = self._adopted.get(keys_of(library_id, credit)) or own_id(credit)
            if person_id == own_id(credit):
                self.unadopted[person_id] = Description(provider_ids=credit.provider_ids)
            if person_id not in people:
                # A name is the provider's text too, so it is a layer that goes with the answer.
                named = Description(title=credit.name, provider_ids=credit.provider_ids)
                self.layers.append(LayerRow(person_id, item_id, source, named, ()))
                portrait = entry.portraits.get(credit.provider_ids[source])
                self._offer(person_id, item_id, [portrait] if portrait else [])
            people.append(person_id)
        self.layers.append(LayerRow(item_id, item_id, source, entry.description, people))
        self.layers += [
            LayerRow(item_id, item_id, source, text, (), language)
            for language, text in entry.texts.items()
        ]
        self._offer(item_id, item_id, entry.pictures)

    def _offer(self, item_id: UUID, origin_id: UUID, pictures: Sequence[Picture]) -> None:
        place = {"item_id": item_id, "origin_id": origin_id}
        self.pictures += [
            {**place, "source": it.provider, "role": it.role, "urls": it.urls} for it in pictures
        ]
