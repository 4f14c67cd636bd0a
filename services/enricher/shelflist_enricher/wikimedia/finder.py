"""Reading about those whose Wikidata id is known, and identifying comic series."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import quote

from shelflist_enricher import ladder
from shelflist_enricher.findings import Finding, known_ids, missed, reason_for, undecided
from shelflist_enricher.ladder import Hit
from shelflist_enricher.languages import primary, with_english
from shelflist_enricher.web.site import Site
from shelflist_enricher.wikimedia.entries import (
    article_entry,
    beginning,
    entity_entry,
    is_about,
    is_comic,
)
from shelflist_enricher.wikimedia.replies import Entities, Entity, Results, Summary
from shelflist_events.answers import Sheet
from shelflist_events.enrichment import ASK_AGAIN_AFTER_DAYS, Clues, Match

MAX_INSPECTED = 10

_MAY_BE_A_COMIC = re.compile(
    r"^$|comic|manga|manhwa|manhua|graphic|strip|webtoon|series", re.IGNORECASE
)
_EDITIONS = {"nb": "no"}  # Where Wikipedia's code is not the language's.


class Wikimedia:
    def __init__(
        self, wikidata: Site, wikipedia: Callable[[str], Site], languages: Sequence[str]
    ) -> None:
        self._wikidata = wikidata
        self._wikipedia = wikipedia
        self._languages = languages

    async def find(self, clues: Clues) -> Finding:
        ids, reason = known_ids(clues)
        if "wikidata" in ids:
            if entity := await self._entity(ids["wikidata"]):
                return await self._described(clues, entity, reason)
            return missed(clues, "Wikidata has no item with this id")
        if clues.type != "comic_series":
            return missed(clues, "no Wikidata id is known, and a name proves too little")
        hits, entities = await self._comics_named(clues.title)
        hits = ladder.dated(hits, clues.year) or [hit for hit in hits if hit.year is None]
        if len(hits) != 1:
            return undecided(clues, hits, "wikidata")
        return await self._described(clues, entities[hits[0].id], reason_for(hits[0]))

    async def _comics_named(self, title: str) -> tuple[list[Hit], dict[str, Entity]]:
        inspected: set[str] = set()
        for language in with_english(self._languages):
            hits: list[Hit] = []
            entities: dict[str, Entity] = {}
            for hit in await self._search(title, primary(language)):
                entity = None if hit.id in inspected else await self._entity(hit.id)
                inspected.add(hit.id)
                if entity and is_comic(entity) and entity.id not in entities:
                    entities[entity.id] = entity
                    hits.append(replace(hit, id=entity.id, year=beginning(entity)[0]))
            if hits:
                return hits, entities
        return [], {}

    async def _search(self, title: str, language: str) -> list[Hit]:
        """Return the results with that name, those described as comics first."""
        reply = await self._wikidata.ask(
            "/w/api.php",
            Results,
            action="wbsearchentities",
            search=ladder.search_text(title),
            language=language,
            uselang="en",
            type="item",
            limit=50,
            format="json",
        )
        results = sorted(
            reply.search, key=lambda it: not _MAY_BE_A_COMIC.search(it.description or "")
        )
        hits = (
            Hit(
                it.id,
                tuple(filter(None, (it.label, it.match.text if it.match else None))),
                receipt={"note": it.description} if it.description else {},
            )
            for it in results
        )
        return ladder.titled(hits, title)[:MAX_INSPECTED]

    async def _entity(self, id_: str) -> Entity | None:
        reply = await self._wikidata.look_up(f"/wiki/Special:EntityData/{id_}.json", Entities)
        # A merged item comes under the id that it was merged into.
        return next(iter(reply.entities.values()), None) if reply else None

    async def _described(self, clues: Clues, entity: Entity, reason: str) -> Finding:
        summaries: dict[str, Summary] = {}
        for tag in with_english(self._languages):
            is_needed = tag in self._languages or not summaries
            if is_needed and (summary := await self._summary(entity, tag)):
                summaries[tag] = summary
        sheets = {f"wikidata.{entity.id}": Sheet(entry=entity_entry(entity, self._languages))}
        if summaries:
            sheets[f"wikipedia.{entity.id}"] = Sheet(
                entry=article_entry(summaries, self._languages)
            )
        is_whole = all(tag in summaries for tag in self._languages)
        match = Match(
            reason=reason,
            provider_ids={"wikidata": entity.id},
            records=list(sheets) if summaries or not clues.previous else clues.previous.records,
            ask_again_days=None if is_whole else ASK_AGAIN_AFTER_DAYS,
        )
        return Finding(match, sheets)

    async def _summary(self, entity: Entity, language: str) -> Summary | None:
        edition = _EDITIONS.get(primary(language), primary(language))
        if not (title := entity.article(edition)):
            return None
        path = f"/api/rest_v1/page/summary/{quote(title.replace(' ', '_'), safe='')}"
        summary = await self._wikipedia(edition).look_up(path, Summary)
        return summary if summary and is_about(summary, entity) else None
