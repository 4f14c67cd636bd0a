"""Putting a list's statement together. Each gives rows as their sort keys, the id last.

A statement either walks an index that has the order, or gathers the whole list and sorts it.
The planner is not left to choose: it cannot know where in an order a filter's matches lie.
"""

from collections.abc import Mapping, Set
from datetime import datetime
from typing import Any, NamedTuple, get_args
from uuid import UUID

import msgspec

from shelflist_catalog.cursors import BadCursorError, Integer, Words, read_cursor
from shelflist_catalog.listings import TITLE_TYPES, Listing, Relation, Sort, Window
from shelflist_catalog.sight import IN_SIGHT, VISIBLE
from shelflist_catalog.sql import load_sql
from shelflist_events.items import PERSON_TYPES, ItemType
from shelflist_events.text import clean_name

SQL = load_sql(__file__)


class _Key(NamedTuple):
    expression: str
    sql_type: str
    cursor_type: Any


_TITLE = _Key("sort_key", "text", Words)
_ID = _Key("id", "uuid", UUID)
_KEYS: Mapping[Sort, tuple[_Key, ...]] = {
    "title": (_TITLE, _ID),
    "year": (_Key("coalesce(year, 0)", "integer", Integer), _TITLE, _ID),
    "added": (_Key("coalesce(added_at, 'epoch')", "timestamptz", datetime), _ID),
    "number": (
        _Key(SQL["disc_or_season"], "float8", float),
        _Key("coalesce(number, 1e9)", "float8", float),
        _Key("coalesce(description ->> 'date', '')", "text", Words),
        _TITLE,
        _ID,
    ),
}
# The types that have an index in each order, as in schema/90_reader_indexes.sql.
_INDEXED: Mapping[Sort, Set[ItemType]] = {
    "title": set(get_args(ItemType)),
    "year": set(TITLE_TYPES),
    "added": {*TITLE_TYPES, "episode"},
    "number": set(),
}
_FOUND_WHOLE = ("waiting", "failed")  # These cost as much to test on one item as to find in all.
_INDEX_STEPS_PER_ROW = 10  # A step that the index alone decides is this much cheaper.


def walk(listing: Listing, window: Window, steps_per_match: int) -> str | None:
    """None if the list is better gathered. Where matches prove too rare, it gives up with null.

    Limits are spelled out, or a plan made for any values would expect to read much of the list.
    """
    if not set(listing.types) <= _INDEXED[window.sort] or listing.state in _FOUND_WHOLE:
        return None
    visible = IN_SIGHT if PERSON_TYPES.isdisjoint(listing.types) else VISIBLE
    reads_rows = _filters(listing) or _rests_on_credits(listing)
    limit = window.first + 1
    steps = limit * steps_per_match * (1 if reads_rows else _INDEX_STEPS_PER_ROW)
    rows = _merged(listing, window, " AND ".join([visible, *_filters(listing)]), steps)
    return SQL["walk"].format(
        rows=rows, names=_names(window), order=_order(window), limit=limit, steps=steps
    )


def gather(listing: Listing, window: Window) -> str:
    """Gives the total as well."""
    return _gathered(_condition(listing), window)


def gather_related(relation: Relation, listing: Listing, window: Window) -> str:
    """The same for each of `owners`."""
    condition = "\nAND ".join(
        [SQL[relation], _of_types(*listing.types), VISIBLE, *_filters(listing)]
    )
    return SQL["related"].format(gather=_gathered(condition, window))


def total(listing: Listing) -> str:
    return SQL["total"].format(where=_condition(listing))


def genres(listing: Listing) -> str:
    return SQL["genres"].format(where=_condition(listing))


def values(listing: Listing, window: Window | None = None) -> dict[str, object]:
    """Return the parameters that these statements share."""
    named = msgspec.structs.asdict(listing) | {"genre": clean_name(listing.genre or "")}
    if window:
        named["limit"] = window.first + 1
    if window and window.after:
        kinds = tuple(key.cursor_type for key in _KEYS[window.sort])
        sort, position = read_cursor(window.after, tuple[str, tuple[kinds]])  # type: ignore[valid-type]
        if sort != window.sort:
            raise BadCursorError
        named |= {f"key{n}": value for n, value in enumerate(position)}
    return named


def _filters(listing: Listing) -> list[str]:
    names = [it for it in ("genre", "year", "person_id") if getattr(listing, it) is not None]
    return [SQL[name] for name in (*names, listing.state) if name]


def _rests_on_credits(listing: Listing) -> bool:
    return listing.sight is not None and "person" in listing.types


def _condition(listing: Listing) -> str:
    """For finding the whole list, in no order."""
    in_sight = f"live AND {IN_SIGHT} AND {SQL['hint_of_sight']}"
    if _rests_on_credits(listing):
        seen = SQL["visible_at_once"].format(in_sight=in_sight)
    else:
        seen = in_sight if PERSON_TYPES.isdisjoint(listing.types) else VISIBLE
    return "\nAND ".join([_of_types(*listing.types), seen, *_filters(listing)])


def _of_types(*types: ItemType) -> str:
    """Types are spelled out, or the planner could not use the indexes that cover only some."""
    names = ", ".join(f"'{kind}'" for kind in get_args(ItemType) if kind in types)
    return f"type IN ({names})"


def _merged(listing: Listing, window: Window, matches: str, limit: int) -> str:
    """Each type has its own stretch of the index."""
    columns = f"{_columns(window)}, {matches} AS matches"
    branches = [
        _sorted(window, f"SELECT {columns} FROM items WHERE {_of_types(it)} AND live", limit)
        for it in listing.types
    ]
    merged = "\nUNION ALL\n".join(f"({it})" for it in branches)
    return f"{merged} ORDER BY {_order(window)} LIMIT {limit}" if branches[1:] else branches[0]


def _gathered(condition: str, window: Window) -> str:
    return SQL["gather"].format(
        columns=_columns(window),
        where=condition,
        names=_names(window),
        rows=_sorted(window, "TABLE gathered", "%(limit)s"),
        order=_order(window),
    )


def _sorted(window: Window, rows: str, limit: int | str) -> str:
    marks = ", ".join(f"%(key{n})s::{key.sql_type}" for n, key in enumerate(_KEYS[window.sort]))
    past = f"({_names(window)}) {'<' if window.descending else '>'} ({marks})"
    return SQL["sorted"].format(
        rows=rows, past=past if window.after else "true", order=_order(window), limit=limit
    )


def _columns(window: Window) -> str:
    return ", ".join(f"{key.expression} AS key{n}" for n, key in enumerate(_KEYS[window.sort]))


def _names(window: Window, suffix: str = "") -> str:
    return ", ".join(f"key{n}{suffix}" for n in range(len(_KEYS[window.sort])))


def _order(window: Window) -> str:
    return _names(window, " DESC" if window.descending else "")
