"""What every record, fact and result has in common."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import ClassVar, Generic, Self, TypeVar
from uuid import UUID, uuid4

import msgspec

Value = TypeVar("Value")


class Record(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Part of a message. A field added later needs a default, so that old logs stay readable."""


class Fact(Record, frozen=True, kw_only=True, tag_field="kind"):
    """A decision in the past tense. Each subclass names its own stable tag."""

    id: UUID = msgspec.field(default_factory=uuid4)
    at: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC))
    library_id: UUID | None = None
    closes: UUID | None = None  # The order that this fact ends; the worker loop fills it in.

    # Whether its projection reads the `items` table, which must then be settled first.
    reads_items: ClassVar[bool] = False

    def halves(self) -> Sequence[Self]:
        """Return two facts that say the same together, or none if this one cannot be divided."""
        return ()


class KeptFact(Fact, frozen=True, kw_only=True):
    """A fact that came from a person. No scan can find it again, so the catalog keeps a copy."""


class Answer(Record, frozen=True, kw_only=True):
    """A provider's text for one of its records. A later answer replaces it, unlike a fact."""

    provider: str
    record: str  # Becomes part of a subject: no spaces or wildcards.
    at: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC))
    body: msgspec.Raw


class Outcome(Record, Generic[Value], frozen=True):
    """What a job found for one subject, or why the subject is unreadable."""

    subject_id: UUID
    input_key: str
    value: Value | None = None
    error: str | None = None
    artifacts: Sequence[str] = ()  # What it put in the cache. Losing one reopens the gap.
