"""Which of a provider's records each item is."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from msgspec.structs import replace

from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.enrichment import (
    MATCHING_JOBS,
    EpisodeClue,
    Match,
    Matched,
)
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects
from shelflist_projector.provided.deriving import derive
from shelflist_projector.provided.renewals import set_renewals

SQL = load_sql(__file__)

_JOB_OF_RESULT: dict[type, str] = {job.result: job.name for job in MATCHING_JOBS}


class _MatchRow(Record, frozen=True):
    item_id: UUID
    matched_at: datetime
    records: Sequence[str]
    match: Match
    episode: EpisodeClue | None = None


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
    await set_renewals(batch, job, due)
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
