"""Matches, the answers that they name, and the pictures that those offer."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from msgspec.structs import replace

from shelflist_catalog.sql import load_sql
from shelflist_events.answers import Sheet
from shelflist_events.base import Answer, Fact, Record
from shelflist_events.edits import ItemEdited
from shelflist_events.enrichment import (
    ASK_AGAIN_AFTER_DAYS,
    DOWNLOADING_JOBS,
    MATCHING_JOBS,
    Downloaded,
    EpisodeClue,
    Expired,
    Match,
    Matched,
)
from shelflist_events.walks import FilesListed
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects
from shelflist_projector.provided.adoption import crediting
from shelflist_projector.provided.deriving import derive, show_downloads

SQL = load_sql(__file__)

_JOB_OF_RESULT: dict[type, str] = {it.result: it.name for it in (*MATCHING_JOBS, *DOWNLOADING_JOBS)}


class _MatchRow(Record, frozen=True):
    item_id: UUID
    matched_at: datetime
    records: Sequence[str]
    match: Match
    episode: EpisodeClue | None = None


@projects(Answer)
async def store_answers(batch: Batch, answers: Sequence[Answer]) -> None:
    rows = {}
    for answer in answers:
        record, sheet = (
            f"{answer.provider}.{answer.record}",
            msgspec.json.decode(answer.body, type=Sheet),
        )
        rows[record] = {
            "record": record,
            "answered_at": answer.at,
            "sheet": None if sheet == Sheet() else sheet,
        }
    batch.subjects["expiry"] |= await batch.db.value(
        set[UUID], SQL["upsert_answers"], answers=[*rows.values()]
    )
    await derive(batch, await batch.db.value(set[UUID], SQL["matched_to"], records=set(rows)))


@projects(Matched)
async def store_matches(batch: Batch, facts: Sequence[Matched]) -> None:
    job = _JOB_OF_RESULT[type(facts[0])]
    rows: dict[UUID, _MatchRow] = {}
    due: dict[UUID, datetime | None] = {}
    for fact in facts:
        for outcome in fact.outcomes:
            if match := outcome.value:
                rows.update((row.item_id, row) for row in _rows(outcome.subject_id, match, fact.at))
                days = match.ask_again_days
                due[outcome.subject_id] = fact.at + timedelta(days) if days else None
    await batch.db.execute(SQL["upsert_matches"], job=job, matches=[*rows.values()])
    await batch.db.execute(SQL["set_renewals"], job=job, due=due)
    await derive(batch, set(rows))
    batch.subjects["season"] |= await batch.db.value(set[UUID], SQL["seasons"], ids=set(due))


def _rows(item_id: UUID, match: Match, at: datetime) -> list[_MatchRow]:
    """A season's match is also that of each episode it was asked for."""
    of_episode = Match(reason="its season", records=match.records)
    return [
        _MatchRow(item_id, at, match.records, replace(match, episodes=())),
        *(
            _MatchRow(it.item_id, at, match.records, of_episode, it)
            for it in match.episodes
            if it.item_id
        ),
    ]


@projects(Downloaded)
async def store_downloads(batch: Batch, facts: Sequence[Downloaded]) -> None:
    job = _JOB_OF_RESULT[type(facts[0])]
    for fact in facts:
        done = {it.subject_id: it.value for it in fact.outcomes if it.value is not None}
        again = fact.at + timedelta(ASK_AGAIN_AFTER_DAYS)
        due = {id_: None if all(it.artifact for it in got) else again for id_, got in done.items()}
        await batch.db.execute(SQL["store_downloads"], done=done, node=fact.node, at=fact.at)
        await batch.db.execute(SQL["set_renewals"], job=job, due=due)
        await show_downloads(batch, set(done))


@projects(Expired)
async def forget_downloads(batch: Batch, facts: Sequence[Expired]) -> None:
    ids = {outcome.subject_id for fact in facts for outcome in fact.outcomes}
    await show_downloads(batch, await batch.db.value(set[UUID], SQL["forget_downloads"], ids=ids))


async def adopt_cast(batch: Batch, _facts: Sequence[Fact]) -> None:
    """Projections run in their modules' order, so those facts' new people are there by now."""
    await derive(batch, await crediting(batch, batch.redescribed))


for _names_people in (FilesListed, ItemEdited):
    projects(_names_people)(adopt_cast)
