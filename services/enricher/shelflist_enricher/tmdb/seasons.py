"""Describing a season and all its episodes, with one request for each language."""

from collections.abc import Iterator, Sequence

import msgspec

from shelflist_enricher.cleaning import well_formed
from shelflist_enricher.findings import Finding, missed
from shelflist_enricher.languages import with_english
from shelflist_enricher.tmdb.client import TmdbClient
from shelflist_enricher.tmdb.entries import episode_entries, season_entry
from shelflist_enricher.tmdb.replies import Season, SeasonSummary
from shelflist_events.answers import RENEW_AFTER_DAYS, Entry, Sheet, entry_for_episode
from shelflist_events.enrichment import ASK_AGAIN_AFTER_DAYS, Clues, Match

MAX_SHEET_BYTES = 400_000
MAX_DATED_SEASONS = 6


async def find_season(client: TmdbClient, languages: Sequence[str], clues: Clues) -> Finding:
    show_id = well_formed(**clues.provider_ids).get("tmdb")
    sheets: dict[str, Sheet] = {}
    if show_id:
        for number in await _numbers(client, show_id, languages, clues):
            sheets |= await _sheets(client, show_id, number, languages, clues)
    if not sheets:
        return missed(clues, f"TMDB has no season {clues.season} of this show")
    episodes = [entry for sheet in sheets.values() for entry in sheet.episodes]
    is_whole = all(_is_whole(episodes, clues, tag) for tag in languages)
    days = RENEW_AFTER_DAYS if is_whole else ASK_AGAIN_AFTER_DAYS
    return Finding(Match(reason="its show", records=list(sheets), ask_again_days=days), sheets)


async def _numbers(
    client: TmdbClient, show_id: str, languages: Sequence[str], clues: Clues
) -> list[int]:
    """Return which of TMDB's seasons hold the episodes. Dated files have a year for a season."""
    dates = [episode.date for episode in clues.episodes if episode.number is None and episode.date]
    if dates and len(dates) == len(clues.episodes) and clues.season != 0:
        show = await client.details("tv", show_id, languages)
        return _airing(show.seasons if show else (), dates)
    return [] if clues.season is None else [clues.season]


def _airing(seasons: Sequence[SeasonSummary], dates: Sequence[str]) -> list[int]:
    starts = [(it.air_date, it.season_number) for it in seasons if it.air_date and it.season_number]
    latest = (max((start for start in starts if start[0] <= date), default=None) for date in dates)
    return sorted({start[1] for start in latest if start})[:MAX_DATED_SEASONS]


async def _sheets(
    client: TmdbClient, show_id: str, number: int, languages: Sequence[str], clues: Clues
) -> dict[str, Sheet]:
    path, host = f"/tv/{show_id}/season/{number}", await client.image_host()
    replies: dict[str, Season] = {}
    episodes: list[Entry] = []
    for tag in with_english(languages):
        if tag not in languages and _is_whole(episodes, clues):
            break
        if not (reply := await client.season(show_id, number, tag)):
            return {}
        replies[tag] = reply
        episodes = episode_entries(replies, languages, host)
    record = "tmdb" + path.replace("/", ".")
    sheets = {
        f"{record}.episodes.{page}": Sheet(episodes=entries)
        for page, entries in enumerate(_pages(episodes), 1)
    }
    if number == clues.season:
        sheets[record] = Sheet(entry=season_entry(path, replies, languages, host))
    return sheets


def _is_whole(entries: Sequence[Entry], clues: Clues, language: str | None = None) -> bool:
    """Tell whether each episode that is there has a title and a plot, in a language or in any."""
    for episode in clues.episodes:
        entry = entry_for_episode(entries, episode.number, episode.date)
        text = entry and (entry.texts.get(language) if language else entry.description)
        if not (text and text.title and text.plot):
            return False
    return True


def _pages(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Divide a season, which can have a thousand episodes, into parts that fit a message."""
    page: list[Entry] = []
    size = 0
    for entry in entries:
        page.append(entry)
        size += len(msgspec.json.encode(entry))
        if size > MAX_SHEET_BYTES:
            yield page
            page, size = [], 0
    if page:
        yield page
