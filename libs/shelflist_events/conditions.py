"""What a service wants operators to know, for as long as it holds."""

from shelflist_events.base import Fact


class ConditionChanged(Fact, frozen=True, kw_only=True, tag="condition_changed.v1"):
    topic: str  # With the library, says which condition this replaces: "tmdb", "watch on nas".
    message: str | None  # Cause and remedy, or None once it no longer holds.
