"""Identifying and describing movies, shows and people."""

from collections.abc import Sequence

from shelflist_enricher import ladder
from shelflist_enricher.findings import Finding, found, known_ids, missed, reason_for, undecided
from shelflist_enricher.ladder import Hit
from shelflist_enricher.languages import with_english
from shelflist_enricher.tmdb.client import Kind, TmdbClient
from shelflist_enricher.tmdb.entries import runtime_of, title_entry
from shelflist_enricher.tmdb.replies import Details, Titled
from shelflist_enricher.tmdb.texts import is_placeholder
from shelflist_events.answers import RENEW_AFTER_DAYS, Entry
from shelflist_events.enrichment import ASK_AGAIN_AFTER_DAYS, Clues
from shelflist_media.dates import year_of

MAX_COMPARED = 20  # More equals than this go to a person without a request for each.

_KINDS: dict[str, Kind] = {"movie": "movie", "show": "tv", "person": "person"}
_FOREIGN_IDS: dict[Kind, tuple[str, ...]] = {
    "movie": ("imdb", "wikidata"),
    "tv": ("imdb", "tvdb", "wikidata"),
}


class TitleInquiry:
    """One item's way down the ladder. Details fetched for a rung are not fetched again."""

    def __init__(self, client: TmdbClient, languages: Sequence[str], clues: Clues) -> None:
        self._client = client
        self._languages = languages
        self._clues = clues
        self._kind = _KINDS[clues.type]
        self._details: dict[str, Details | None] = {}
        self._countries: dict[str, Sequence[str]] = {}

    async def finding(self) -> Finding:
        ids, reason = known_ids(self._clues)
        if "tmdb" in ids:
            return await self._described(ids["tmdb"], reason)
        if self._kind == "person":
            return missed(self._clues, "no TMDB id is known, and a name proves too little")
        foreign = {key: ids[key] for key in _FOREIGN_IDS[self._kind] if key in ids}
        for source, foreign_id in foreign.items():
            results = await self._client.find(self._kind, source, foreign_id)
            if hits := [self._hit(result).noting(f"{source} id", "match") for result in results]:
                return await self._decided(ladder.titled(hits, self._clues.title) or hits)
        finding = await self._decided(await self._searched())
        theirs = finding.match.provider_ids
        if any(theirs.get(source, ours) != ours for source, ours in foreign.items()):
            return missed(self._clues, "the only result with this title has another id")
        return finding

    async def _decided(self, hits: list[Hit]) -> Finding:
        for rung in (self._by_country, self._by_episodes, self._by_runtime, self._by_wording):
            if len(hits) > 1:
                hits = await rung(hits)
        if len(hits) != 1:
            return undecided(self._clues, hits, "tmdb")
        return await self._described(hits[0].id, reason_for(hits[0]))

    async def _searched(self) -> list[Hit]:
        title, year = self._clues.title, self._clues.year
        for years in ([year], [year - 1, year + 1]) if year else ([None],):
            for language in with_english(self._languages):
                results = [
                    result
                    for asked in years
                    for result in await self._client.search(
                        self._kind, ladder.search_text(title), asked, language
                    )
                ]
                if hits := ladder.dated(ladder.titled(map(self._hit, results), title), year):
                    return hits
        return []

    def _hit(self, result: Titled) -> Hit:
        self._countries[str(result.id)] = result.origin_country or ()
        names = (result.title, result.name, result.original_title, result.original_name)
        year = year_of(result.release_date or result.first_air_date or "")
        return Hit(str(result.id), tuple(filter(None, names)), year)

    async def _by_country(self, hits: list[Hit]) -> list[Hit]:
        country = ladder.country_in(self._clues.title)
        return ladder.preferring(hits, "country", lambda hit: country in self._countries[hit.id])

    async def _by_episodes(self, hits: list[Hit]) -> list[Hit]:
        ours = {
            episode.number: episode.title
            for episode in self._clues.episodes
            if episode.number is not None and episode.title and not is_placeholder(episode.title)
        }
        if len(ours) < 2 or self._clues.season is None or len(hits) > MAX_COMPARED:
            return hits
        agreeing = {hit.id for hit in hits if await self._agrees(hit, self._clues.season, ours)}
        return ladder.preferring(hits, "episode titles", lambda hit: hit.id in agreeing)

    async def _agrees(self, hit: Hit, number: int, ours: dict[int, str]) -> bool:
        for language in with_english(self._languages):
            if not (season := await self._client.season(hit.id, number, language)):
                break
            theirs = {episode.episode_number: episode.name or "" for episode in season.episodes}
            if ladder.episodes_agree(ours, theirs):
                return True
        return False

    async def _by_runtime(self, hits: list[Hit]) -> list[Hit]:
        if not self._clues.runtime_minutes or len(hits) > MAX_COMPARED:
            return hits
        details = {hit.id: await self._details_of(hit.id) for hit in hits}
        runtimes = {id_: runtime_of(reply) for id_, reply in details.items() if reply}
        return ladder.by_runtime(hits, self._clues.runtime_minutes, runtimes)

    async def _by_wording(self, hits: list[Hit]) -> list[Hit]:
        # Without a year, a dropped article is likelier than an obscure title that has none.
        return ladder.by_wording(hits, self._clues.title) if self._clues.year else hits

    async def _details_of(self, id_: str) -> Details | None:
        if id_ not in self._details:
            languages = with_english(self._languages)
            self._details[id_] = await self._client.details(self._kind, id_, languages)
        return self._details[id_]

    async def _described(self, id_: str, reason: str) -> Finding:
        if not (details := await self._details_of(id_)):
            return missed(self._clues, f"TMDB has no {self._clues.type} {id_}")
        entry = await self._entry(details)
        is_whole = all(tag in entry.texts and entry.texts[tag].plot for tag in self._languages)
        days = RENEW_AFTER_DAYS if is_whole else ASK_AGAIN_AFTER_DAYS
        return found(f"tmdb.{self._kind}.{details.id}", entry, reason, days)

    async def _entry(self, details: Details) -> Entry:
        first, *others = with_english(self._languages)
        replies = {first: details}
        if details.translations is None:  # A caching proxy may drop what is appended.
            for tag in others:
                is_needed = tag in self._languages or not details.overview
                if is_needed and (
                    reply := await self._client.details(self._kind, str(details.id), [tag])
                ):
                    replies[tag] = reply
        return title_entry(self._kind, replies, self._languages, await self._client.image_host())
