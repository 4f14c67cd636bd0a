"""What asking a provider about one item comes to, and the steps that all providers share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from shelflist_enricher.cleaning import name, well_formed
from shelflist_enricher.ladder import Hit
from shelflist_events.answers import Entry, Sheet
from shelflist_events.enrichment import ASK_AGAIN_AFTER_DAYS, Clues, Match
from shelflist_events.ledgers import Candidate

MAX_CANDIDATES = 20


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
    """Return the finding for any number of survivors but one. Their text goes in an answer."""
    if not hits:
        return missed(clues, "nothing has this title" + (" and year" if clues.year else ""))
    candidates = [
        Candidate(
            {id_name: hit.id},
            name(hit.names[0]),
            hit.year,
            {rung: name(note) or "" for rung, note in hit.receipt.items()},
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
