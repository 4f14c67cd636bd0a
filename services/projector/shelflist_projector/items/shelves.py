"""What the regrouping rules are given, and what they answer.

A shelf holds the items whose grouping can depend on each other. A rule sees one whole shelf and
nothing else, so its answer does not depend on the order in which the files were read.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar
from uuid import UUID

import msgspec

from shelflist_events.items import Credit, Description, ItemType, Part

Value = TypeVar("Value", bound=Hashable)


class Described(msgspec.Struct, frozen=True, gc=False):
    description: Description
    people: Sequence[UUID] = ()  # One for each credit.

    def credited(self, part: Part) -> dict[UUID, Credit]:
        pairs = zip(self.people, self.description.credits, strict=True)
        return {person: credit for person, credit in pairs if credit.part == part}


class Home(msgspec.Struct, frozen=True, gc=False):
    """The parent that an item's path gives it."""

    id: UUID
    name: Description


class Member(Described, frozen=True, kw_only=True):
    id: UUID
    library_id: UUID
    type: ItemType
    home: Home | None = None
    folder: str = ""  # Of an item without a home.


class Group(NamedTuple):
    """An album or a series, and the members of a shelf that belong to it."""

    id: UUID
    members: Sequence[Member]
    name: Described | None = None  # Given to a group that no folder names.
    tags: Described | None = None
    numbers: dict[UUID, float] = {}  # The places that members' titles give them.


def commonest(values: Iterable[Value | None], share: float = 0) -> Value | None:
    """Return the value given most often, if by over that share of those that give one.

    Of equals, the first wins.
    """
    counts = Counter(value for value in values if value)
    value, count = max(counts.items(), key=lambda counted: counted[1], default=(None, 0))
    return value if count > share * counts.total() else None
