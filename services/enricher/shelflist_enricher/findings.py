"""What asking a provider about one item comes to, and the steps that all providers share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from shelflist_enricher.ladder import Hit
from shelflist_events.answers import Entry, Sheet
from shelflist_events.enrichment import ASK_AGAIN_AFTER_DAYS, Clues, Match
from shelflist_events.items import Description
from shelflist_events.ledgers import Candidate
from shelflist_events.text import clean_name, clean_prose
from shelflist_media.provider_ids import valid_ids

MAX_CANDIDATES = 20
MAX_TEXT_CHARS = 8_000
MAX_TITLE_CHARS = 300
MAX_URL_CHARS = 2_000


@dataclass(frozen=True)
class Finding:
    match: Match
    sheets: Mapping[str, Sheet] = field(default_factory=dict)  # By "provider.record".


def found(record: str, entry: Entry, reason: str, ask_again_days: int | None = None) -> Finding:
    match = Match(
        reason=reason,
        provider_ids=entry.description.provider_ids,
        records=(record,),
        ask_again_days=ask_again_days,
    )
    return Finding(match, {record: Sheet(entry=entry)})


def missed(clues: Clues, reason: str) -> Finding:
    """Nothing was found this time. What was found before stays."""
    match = clues.previous or Match(reason=reason)
    return Finding(replace(match, ask_again_days=ASK_AGAIN_AFTER_DAYS))


def undecided(clues: Clues, hits: Sequence[Hit], id_name: str) -> Finding:
    """Return the finding for any number of survivors but one."""
    if not hits:
        return missed(clues, "nothing has this title" + (" and year" if clues.year else ""))
    candidates = [
        Candidate(
            {id_name: hit.id},
            name(hit.names[0]),
            hit.year,
            {rung: clean_name(note, MAX_TITLE_CHARS) for rung, note in hit.receipt.items()},
        )
        for hit in hits[:MAX_CANDIDATES]
    ]
    digest = sha256(msgspec.json.encode(candidates)).hexdigest()[:32]
    shortlist = f"{id_name.partition('_')[0]}.shortlist.{digest}"
    match = Match(
        reason=f"{len(hits)} results are equally good",
        candidates=[Candidate(it.provider_ids) for it in candidates],
        shortlist=shortlist,
    )
    return Finding(match, {shortlist: Sheet(candidates=candidates)})


def known_ids(clues: Clues) -> tuple[dict[str, str], str]:
    """Return the ids to try before any search, and the reason to give if one of them serves."""
    if clues.previous:
        return well_formed(**clues.previous.provider_ids), clues.previous.reason
    return well_formed(**clues.provider_ids), "known id"


def reason_for(hit: Hit) -> str:
    return ", ".join(rung for rung in hit.receipt if rung != "note")


def well_formed(**ids: object) -> dict[str, str]:
    return valid_ids((label, str(value)) for label, value in ids.items() if value)


def name(text: str | None) -> str | None:
    return clean_name(text or "", MAX_TITLE_CHARS) or None


def prose(text: str | None) -> str | None:
    return clean_prose(text or "", MAX_TEXT_CHARS) or None


def addresses(urls: Iterable[str | None]) -> tuple[str, ...]:
    """Keep the web addresses, so that nothing else is stored or ever shown as a link."""
    return tuple(
        url
        for url in dict.fromkeys(urls)
        if url and url.startswith(("https://", "http://")) and url == clean_name(url, MAX_URL_CHARS)
    )


def with_english(languages: Sequence[str]) -> tuple[str, ...]:
    """Return the languages to fall back through. Providers know most in English."""
    has_english = any(primary(language) == "en" for language in languages)
    return tuple(languages) if has_english else (*languages, "en")


def primary(language: str) -> str:
    return language.partition("-")[0]


def falling_back(base: Description, texts: Iterable[Description]) -> Description:
    """Fill each text field from the first of the texts that has it."""
    ordered = [*texts, base]
    return replace(
        base,
        title=next((text.title for text in ordered if text.title), None),
        tagline=next((text.tagline for text in ordered if text.tagline), None),
        plot=next((text.plot for text in ordered if text.plot), None),
    )


def in_languages(texts: Mapping[str, Description], wanted: Sequence[str]) -> dict[str, Description]:
    return {tag: text for tag, text in texts.items() if tag in wanted and text != Description()}
