from collections.abc import Sequence

from shelflist_catalog.sql import load_sql
from shelflist_events.conditions import ConditionChanged
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects

SQL = load_sql(__file__)


@projects(ConditionChanged)
async def change_conditions(batch: Batch, facts: Sequence[ConditionChanged]) -> None:
    for fact in facts:
        statement = SQL["set" if fact.message else "clear"]
        await batch.db.execute(statement, id=fact.library_id, topic=fact.topic, text=fact.message)
