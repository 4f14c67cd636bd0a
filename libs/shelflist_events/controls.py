"""An operator's hand on running work."""

from collections.abc import Sequence
from uuid import UUID

from shelflist_events.base import Fact, KeptFact
from shelflist_events.work import Stage

HEAVY_STAGE: Stage = "analyzed"
PAUSED = "paused"  # The condition that holds the heavy stage, and what blocks its gaps meanwhile.


class ScansCancelled(Fact, frozen=True, kw_only=True, tag="scans_cancelled.v1"):
    """Ends these runs, so that whatever their walks still say is ignored."""

    run_ids: Sequence[UUID]


class AnalysisSwitched(KeptFact, frozen=True, kw_only=True, tag="analysis_switched.v1"):
    paused: bool


def withdrawal_subject(job: str, scope: str) -> str:
    """Core NATS. The body is the id of an order that its worker should drop."""
    return f"notice.withdrawn.{job}.{scope}"
