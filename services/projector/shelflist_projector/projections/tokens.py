from collections.abc import Sequence

from shelflist_catalog.sql import load_sql
from shelflist_events.tokens import TokenCreated, TokenRevoked
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects

SQL = load_sql(__file__)


@projects(TokenCreated)
async def create_tokens(batch: Batch, facts: Sequence[TokenCreated]) -> None:
    await batch.db.execute(SQL["create"], facts=list(facts))


@projects(TokenRevoked)
async def revoke_tokens(batch: Batch, facts: Sequence[TokenRevoked]) -> None:
    await batch.db.execute(SQL["revoke"], ids={fact.token_id for fact in facts})
