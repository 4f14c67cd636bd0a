"""How a library leaves the catalog."""

from collections.abc import Sequence
from uuid import UUID

from shelflist_events.base import Fact, KeptFact

DEPARTING = "Departing"  # The condition that names a departure's step.


class LibraryRemoved(KeptFact, frozen=True, kw_only=True, tag="library_removed.v1"):
    """Starts a departure. The library gets no further run or order."""


class OrderWithdrawn(Fact, frozen=True, kw_only=True, tag="order_withdrawn.v1"):
    """Closes an order that nobody will answer."""


class RowsSwept(Fact, frozen=True, kw_only=True, tag="rows_swept.v1"):
    """Some of a departing library's files, items and runs, with all that refers to them."""

    reads_items = True

    ids: Sequence[UUID]


class LibraryDeparted(KeptFact, frozen=True, kw_only=True, tag="library_departed.v1"):
    """Ends a departure. It is kept, because the same folder may have been added again since."""

    reads_items = True
