"""Matching items to providers' records. Matches are facts; the records' text is not."""

from collections.abc import Sequence

from shelflist_events.base import Record
from shelflist_events.items import ItemType
from shelflist_events.ledgers import Candidate

ASK_AGAIN_AFTER_DAYS = 30


class Match(Record, frozen=True, kw_only=True):
    """Found if it has records, waiting for a person if it has candidates, and else a miss."""

    reason: str
    provider_ids: dict[str, str] = {}
    records: Sequence[str] = ()  # Its answers, each as "provider.record".
    candidates: Sequence[Candidate] = ()
    ask_again_days: int | None = None
    identity: str = ""  # That of the clues it was made from.


class EpisodeClue(Record, frozen=True):
    number: int | None = None
    title: str | None = None
    date: str | None = None


class Clues(Record, frozen=True, kw_only=True):
    """What is known of an item without its provider."""

    type: ItemType
    title: str
    year: int | None = None
    provider_ids: dict[str, str] = {}  # For a season, its show's.
    runtime_minutes: int | None = None
    creators: Sequence[str] = ()  # An album's artists, or a book's authors.
    works: Sequence[str] = ()  # Some of a person's albums or books.
    track_count: int = 0
    season: int | None = None  # For a show, its earliest regular season.
    episodes: Sequence[EpisodeClue] = ()  # Of that season.
    identity: str = ""  # Changes when the item may have become something else.
    previous: Match | None = None  # What was found for this same identity.
