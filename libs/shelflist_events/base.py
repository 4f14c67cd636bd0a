"""What every record, fact and result has in common."""

from datetime import UTC, datetime
from typing import Generic, TypeVar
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


class Outcome(Record, Generic[Value], frozen=True):
    """What a job found for one subject, or why the subject is unreadable."""

    subject_id: UUID
    input_key: str
    value: Value | None = None
    error: str | None = None
