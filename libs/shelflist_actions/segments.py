"""Correcting intros and outros, and steering the search for them."""

import os
from collections.abc import Sequence
from uuid import UUID

from shelflist_actions.items import find_item, get_item, label
from shelflist_actions.scans import locate
from shelflist_catalog.database import Queries
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.segments import (
    HeldEpisode,
    Search,
    audio_languages,
    episodes_at,
    episodes_under,
)
from shelflist_events.segments import (
    INTRO_WITHIN_SECONDS,
    MAX_INTRO_WITHIN_SECONDS,
    SegmentEdited,
    SegmentSearchSet,
    SegmentType,
    SpanMs,
)
from shelflist_naming.languages import language_tag
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError

_ROUNDING_MS = 1_000  # Players show whole seconds, so an end may be typed a little past the file's.


async def find_episodes(
    catalog: Queries, reference: str, number: float | None = None
) -> list[HeldEpisode]:
    """Return the episodes in a file, or else at or beneath an item; all, or those of one number."""
    places = locate(await read_libraries(catalog), os.path.abspath(reference))
    found = [
        it for _library, home, path in places for it in await episodes_at(catalog, home.id, path)
    ]
    found = found or await episodes_under(catalog, (await find_item(catalog, reference)).id)
    if chosen := [episode for episode in found if number in (None, episode.number)]:
        return chosen
    which = "episodes" if number is None else f"episode {number:g}"
    raise UsageError(f"{reference!r} has no {which}. Only episodes have intros and outros.")


async def set_bounds(
    context: Context, episodes: Sequence[HeldEpisode], kind: SegmentType, span: SpanMs
) -> None:
    """Set one episode's segment, in file time. It outlasts every later search."""
    if len(episodes) != 1:
        raise UsageError(
            f"Bounds belong to one episode in one file, and this names {len(episodes)}. "
            "Name one episode, and its file if it has several."
        )
    (episode,), (start, end) = episodes, span
    if episode.duration_ms is None:
        raise UsageError(f"The length of {episode.path} is not known. Scan it first.")
    if not 0 <= start < min(end, episode.duration_ms) or end > episode.duration_ms + _ROUNDING_MS:
        raise UsageError(
            "A segment must start before it ends, and lie within the file's "
            f"{episode.duration_ms / 1000:.0f} seconds."
        )
    await context.record(_edit(episode, kind, (start, min(end, episode.duration_ms))))


async def clear_bounds(
    context: Context, episodes: Sequence[HeldEpisode], kind: SegmentType
) -> None:
    """Say that the episodes have no such segment, whatever a search finds."""
    await context.record(*(_edit(episode, kind) for episode in episodes))


async def revert_bounds(
    context: Context, episodes: Sequence[HeldEpisode], kind: SegmentType
) -> None:
    await context.record(*(_edit(episode, kind, reverted=True) for episode in episodes))


async def set_search(context: Context, show_id: UUID, search: Search) -> Search:
    """Replace how a show is searched, and return that as it is stored."""
    show = await get_item(context.catalog, show_id)
    if show.type != "show":
        raise UsageError(f"The search is set for a whole show, not for the {label(show)}.")
    within = search.intro_within_seconds
    if within is not None and not INTRO_WITHIN_SECONDS <= within <= MAX_INTRO_WITHIN_SECONDS:
        raise UsageError(
            f"An intro can be looked for in the first {INTRO_WITHIN_SECONDS // 60} to "
            f"{MAX_INTRO_WITHIN_SECONDS // 60} minutes, and {within} seconds is outside that."
        )
    language = await _spoken(context.catalog, show_id, search.language) if search.language else None
    await context.record(
        SegmentSearchSet(
            library_id=show.library_id,
            show_id=show_id,
            intro_within_seconds=within,
            language=language,
        )
    )
    return Search(within, language)


async def _spoken(catalog: Queries, show_id: UUID, text: str) -> str:
    tag, held = language_tag(text), await audio_languages(catalog, show_id)
    if tag and tag.partition("-")[0] in {each.partition("-")[0] for each in held}:
        return tag
    choices = ", ".join(held) or "none, as its tracks name no language"
    raise UsageError(f"The show has no audio in {text!r}. Its languages are: {choices}.")


def _edit(
    episode: HeldEpisode, kind: SegmentType, span: SpanMs | None = None, *, reverted: bool = False
) -> SegmentEdited:
    return SegmentEdited(
        library_id=episode.library_id,
        file_id=episode.file_id,
        ordinal=episode.ordinal,
        type=kind,
        span=span,
        reverted=reverted,
    )
