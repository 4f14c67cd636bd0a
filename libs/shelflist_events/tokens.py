"""Who may use the gateway. The log holds a token's digest, never the token."""

from collections.abc import Sequence
from typing import Literal
from uuid import UUID

from shelflist_events.base import KeptFact

TokenRole = Literal["admin", "viewer"]


class TokenCreated(KeptFact, frozen=True, kw_only=True, tag="token_created.v1"):
    """The fact's id is the token's."""

    name: str
    role: TokenRole
    library_ids: Sequence[UUID] | None  # None for every library, later ones included.
    digest: str


class TokenRevoked(KeptFact, frozen=True, kw_only=True, tag="token_revoked.v1"):
    token_id: UUID
