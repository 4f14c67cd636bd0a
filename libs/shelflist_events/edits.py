"""What people change, and what they ask to have done again."""

from collections.abc import Sequence
from uuid import UUID

from shelflist_events.base import Fact, KeptFact
from shelflist_events.items import Description, Role


class ItemEdited(KeptFact, frozen=True, kw_only=True, tag="item_edited.v1"):
    item_id: UUID
    values: Description = Description()
    cleared: Sequence[str] = ()  # Fields that stay empty, whatever other sources say.
    reverted: Sequence[str] = ()  # Fields that go back to the other sources.


class ArtworkChosen(KeptFact, frozen=True, kw_only=True, tag="artwork_chosen.v1"):
    item_id: UUID
    role: Role
    image_id: UUID | None  # None goes back to the default choice.


class RefreshForced(Fact, frozen=True, kw_only=True, tag="refresh_forced.v1"):
    """Redo every job for an item and all beneath it, or for the whole library."""

    reads_items = True

    item_id: UUID | None = None


class GapsRecounted(Fact, frozen=True, kw_only=True, tag="gaps_recounted.v1"):
    """Ask every job again what it owes, parked work included."""
