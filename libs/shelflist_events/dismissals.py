"""Giving up on parked work."""

from collections.abc import Sequence
from uuid import UUID

from shelflist_events.base import KeptFact


class WorkDismissed(KeptFact, frozen=True, kw_only=True, tag="work_dismissed.v1"):
    """These parked tasks count as failed, so they are not tried again until their input changes."""

    job: str
    subject_ids: Sequence[UUID]
