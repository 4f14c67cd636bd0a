"""Finding items by their titles, whatever the case, accents, spacing and slips of the finger."""

from collections.abc import Collection, Sequence, Set
from difflib import get_close_matches
from typing import get_args
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sight import VISIBLE, Sight
from shelflist_catalog.sql import load_sql
from shelflist_catalog.words import cuts, one_slip_from, words_of
from shelflist_events.items import ItemType
from shelflist_events.ordering import sort_key
from shelflist_events.text import clean_name

SQL = load_sql(__file__)
_FOUND = SQL["found"].format(visible=VISIBLE)
_MATCHES = SQL["matches"].format(found=_FOUND, visible=VISIBLE)
_CORRECTIONS = SQL["corrections"].format(found=_FOUND)

MAX_WORDS = 16  # Later ones are ignored.

_SEARCHED = frozenset(get_args(ItemType)) - {"season"}
_WEIGHED = 300  # Of a word that many items have, only this many matches are ranked.
_STEM_CHARS = 3  # A shorter word is neither completed nor corrected.
_DOUBTED_CHARS = 5  # From this length, even a word that exists may be a slip.
_TWO_SLIPS_CHARS = 7


async def search(
    catalog: Queries, sight: Sight, text: str, limit: int, types: Collection[ItemType] = ()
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
    found = await catalog.value(
        list[UUID], _MATCHES, whole=" & ".join(words), query=_typed(words), **terms
    )
    if len(found) < limit and (query := await _corrected(catalog, words)):
        found += await catalog.value(list[UUID], _CORRECTIONS, query=query, **terms)
    return list(dict.fromkeys(found))[:limit]


def _typed(words: Sequence[str]) -> str:
    """The last word may be unfinished."""
    return " & ".join(words) + (":*" if words and len(words[-1]) >= _STEM_CHARS else "")


async def _corrected(catalog: Queries, words: Sequence[str]) -> str | None:
    """Return a query for what the words may have meant, if they may have meant anything else."""
    doubted = {word for word in words if len(word) >= _STEM_CHARS and not word.isdigit()}
    joined = "".join(words)
    guesses = {joined, *doubted}.union(*map(one_slip_from, doubted))
    guesses.update(half for word in doubted for cut in cuts(word) for half in cut)
    known = await catalog.value(set[str], SQL["known"], words=list(guesses))
    others = {word: _meanings(word, known) for word in doubted}
    for word in doubted - known:
        if len(word) >= _TWO_SLIPS_CHARS:
            others[word] += await _resembling(catalog, word)
    choices = [[word, *others.get(word, ())] for word in words]
    for last in choices[-1:]:
        last[0] = _typed(last[:1])
    readings = [" & ".join(f"({' | '.join(it)})" for it in choices)] if any(others.values()) else []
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
