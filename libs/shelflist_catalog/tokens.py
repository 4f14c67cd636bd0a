"""The tokens that the gateway accepts."""

import hashlib
from datetime import datetime
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.tokens import TokenRole

SQL = load_sql(__file__)


class Token(Record, frozen=True):
    id: UUID
    name: str
    role: TokenRole
    library_ids: frozenset[UUID] | None  # None for every library.
    created_at: datetime
    revoked: bool

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"

    def sees(self, library_id: UUID | None) -> bool:
        return self.library_ids is None or library_id in self.library_ids


def digest_of(secret: str) -> str:
    """A secret is 256 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


async def read_tokens(catalog: Queries) -> list[Token]:
    """Return the tokens that are not revoked, oldest first."""
    return await catalog.rows(Token, SQL["valid"])


async def token_by_id(catalog: Queries, token_id: UUID) -> Token | None:
    return await catalog.row(Token, SQL["by_id"], id=token_id)


async def token_by_secret(catalog: Queries, secret: str) -> Token | None:
    return await catalog.row(Token, SQL["by_digest"], digest=digest_of(secret))
