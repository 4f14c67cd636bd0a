"""How a handler says that its work may succeed later."""

from collections.abc import Mapping
from uuid import UUID


class PassingFaultError(Exception):
    """Ends a handler whose unanswered tasks may succeed later. The message says why."""

    def __init__(
        self, reason: str, *, reasons: Mapping[UUID, str] | None = None, retry: bool = True
    ) -> None:
        super().__init__(reason)
        self.reasons = reasons or {}
        self.retry = retry
