"""Finding items by their titles, whatever the case, accents, spacing and slips of the finger."""

from collections.abc import Collection, Iterable, Sequence, Set
from difflib import get_close_matches
from functools import cache
from typing import get_args
from uuid import UUID

from shelflist_catalog.database import Catalog, Queries
from shelflist_catalog.sight import IN_SIGHT, VISIBLE, Sight
from shelflist_catalog.sql import load_sql
from shelflist_catalog.words import cuts, one_slip_from, words_of
from shelflist_events.items import ItemType
from shelflist_events.ordering import sort_key
from shelflist_events.text import clean_name

SQL = load_sql(__file__)

MAX_WORDS = 16  # Later ones are ignored.

_SEARCHED = frozenset(get_args(ItemType)) - {"season"}
_WEIGHED = 300  # Of a word that many items have, only this many matches are ranked.
_STEM_CHARS = 3  # A shorter word is neither completed nor corrected.
_DOUBTED_CHARS = 5  # From this length, even a word that exists may be a slip.
_TWO_SLIPS_CHARS = 7


async def search(
    catalog: Catalog, sight: Sight, text: str, limit: int, types: Collection[ItemType] = ()
) -> list[UUID]:
    """Return the best first: whole titles, their beginnings, their words, then corrections."""
    text = clean_name(text)
    words = words_of(text)[:MAX_WORDS]
    if not text:
        return []
    terms = {
        "sight": sight,
        "types": _SEARCHED.intersection(types or _SEARCHED),
        "key": sort_key(text),
        "limit": limit,
        "weighed": max(limit, _WEIGHED),
    }
    lookups = catalog.lookups
    typed = [*words[:-1], await _completed(lookups, words[-1])] if words else []
    matches, corrections = _statements(is_limited=sight is not None)
    found = await lookups.value(
        list[UUID], matches, whole=" & ".join(words), query=" & ".join(typed), **terms
    )
    if len(found) < limit and (query := await _corrected(lookups, words, typed)):
        found += await lookups.value(list[UUID], corrections, query=query, **terms)
    return list(dict.fromkeys(found))[:limit]


@cache
def _statements(*, is_limited: bool) -> tuple[str, str]:
    found = SQL["found"].format(visible=VISIBLE, held=SQL["held"] if is_limited else "true")
    parts = {"found": found, "visible": VISIBLE, "in_sight": IN_SIGHT}
    return SQL["matches"].format(**parts), SQL["corrections"].format(**parts)


async def _completed(catalog: Queries, word: str) -> str:
    """Return a query for a word that may be unfinished.

    The index can skip along a whole word's items, but reads all of a prefix's: so not `the:*`.
    """
    if len(word) < _STEM_CHARS:
        return word
    longer = await catalog.value(list[str], SQL["longer"], stem=word)
    return _any_of([word, *(f"{it}:*" for it in longer)])


def _any_of(queries: Iterable[str]) -> str:
    return f"({' | '.join(queries)})"


async def _corrected(catalog: Queries, words: Sequence[str], typed: Sequence[str]) -> str | None:
    """Return a query for what the words may have meant, if they may have meant anything else."""
    doubted = {word for word in words if len(word) >= _STEM_CHARS and not word.isdigit()}
    joined = "".join(words)
    guesses = {joined, *doubted}.union(*map(one_slip_from, doubted))
    guesses.update(half for word in doubted for cut in cuts(word) for half in cut)
    known = await catalog.value(set[str], SQL["known"], words=list(guesses))
    others = {word: _meanings(word, known) for word in doubted}
    for word in doubted - known:
        if word != words[-1]:
            others[word].append(f"{word}:*")
        if len(word) >= _TWO_SLIPS_CHARS:
            others[word] += await _resembling(catalog, word)
    choices = [[it, *others.get(word, ())] for word, it in zip(words, typed, strict=True)]
    readings = [" & ".join(map(_any_of, choices))] if any(others.values()) else []
    readings += [joined] if len(words) > 1 and joined in known else []
    return " | ".join(readings) or None


def _meanings(word: str, known: Set[str]) -> list[str]:
    if word in known and len(word) < _DOUBTED_CHARS:
        return []
    halves = [f"{a} & {b}" for a, b in cuts(word) if {a, b} <= known and min(len(a), len(b)) > 1]
    return sorted(one_slip_from(word) & known) + halves


async def _resembling(catalog: Queries, word: str) -> list[str]:
    """Among the words that begin alike, which is where people err least."""
    alike = await catalog.value(list[str], SQL["alike"], stem=word[:_STEM_CHARS], length=len(word))
    return get_close_matches(word, alike, cutoff=0.75)
