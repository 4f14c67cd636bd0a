"""What a provider says about one of its records. It is kept in ANSWERS, where it can be erased."""

from collections.abc import Sequence

import msgspec

from shelflist_events.base import Answer, Record
from shelflist_events.items import Description, Role
from shelflist_events.ledgers import Candidate

# TMDB allows six months. Renewal starts early enough to sit out a long outage.
RENEW_AFTER_DAYS = 150
DROP_AFTER_DAYS = 175


class Picture(Record, frozen=True):
    role: Role
    provider: str
    urls: Sequence[str]  # The first that exists is used.


class Link(Record, frozen=True):
    """The page that an entry was taken from, which its licence may require to be shown."""

    url: str
    language: str | None = None


class Entry(Record, frozen=True, kw_only=True):
    description: Description = Description()  # Each text in the first language that has it.
    texts: dict[str, Description] = {}  # By language, with only what exists in that language.
    pictures: Sequence[Picture] = ()
    portraits: dict[str, Picture] = {}  # Of those it credits, by the provider's id for them.
    links: Sequence[Link] = ()


class Sheet(Record, frozen=True, kw_only=True):
    """The body of an answer. An empty one takes the place of text that may not be kept."""

    entry: Entry | None = None
    episodes: Sequence[Entry] = ()
    candidates: Sequence[Candidate] = ()


def answer_for(record: str, sheet: Sheet) -> Answer:
    provider, _dot, name = record.partition(".")
    return Answer(provider=provider, record=name, body=msgspec.Raw(msgspec.json.encode(sheet)))


def entry_for_episode(
    entries: Sequence[Entry], number: float | None, date: str | None
) -> Entry | None:
    """Find an episode by its number or, if it has none, by a day on which it alone aired."""
    if number is not None:
        fitting = [entry for entry in entries if entry.description.number == number]
    else:
        fitting = [entry for entry in entries if date and entry.description.date == date]
    return fitting[0] if len(fitting) == 1 else None
