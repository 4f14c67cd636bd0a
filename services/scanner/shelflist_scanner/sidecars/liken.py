"""What liken keeps beside a title in `.liken/`, and about people in `.contributors/`."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import islice
from typing import Any, get_args

from shelflist_events.items import MAX_CREDITS, MAX_LIST_ENTRIES, MAX_PERSON_CHARS, Credit, Part
from shelflist_events.ledgers import (
    Attempt,
    Candidate,
    Contributor,
    LedgerCredit,
    LedgerEntry,
    Ledgers,
    Mark,
    MarkKind,
)
from shelflist_events.text import clean_name, clean_prose
from shelflist_media.dates import read_date, year_of
from shelflist_media.provider_ids import valid_ids
from shelflist_media.text import decode_text
from shelflist_scanner.sidecars import liken_shapes as shapes
from shelflist_scanner.sidecars.ledger_yaml import (
    MAX_LEDGER_BYTES,
    check_size,
    load_yaml,
    malformed,
)

__all__ = ["CONTRIBUTOR_FILES", "MAX_LEDGER_BYTES", "is_ledger", "read_contributor", "read_ledgers"]

CONTRIBUTOR_FILES = ("contributor.yaml", "biography.txt")

_MAX_WORD_CHARS = 60
_MAX_DETAILS = 8  # Lines of a receipt, providers of an attempt.
_MAX_CANDIDATES = 20
_PARTS: dict[str, Part] = {part: part for part in get_args(Part)}
_MARK_KINDS: dict[str, MarkKind] = {kind: kind for kind in get_args(MarkKind)}
_CONTRIBUTOR_FOLDER = re.compile(r"\.contributors/[a-z0-9-]{1,2}/[a-z0-9-]{1,255}")
_SHAPES: dict[str, type[shapes.Ledger | shapes.IdentityLedger]] = {
    "identity": shapes.IdentityLedger,
    "arrival": shapes.ArrivalLedger,
    "credits": shapes.CreditsLedger,
    "marks": shapes.MarksLedger,
}


def is_ledger(name: str) -> bool:
    """Tell a ledger from the temporary files and AppleDouble twins that lie beside it."""
    return name.lower().endswith(".yaml") and not name.startswith(".")


def read_ledgers(files: Mapping[str, bytes]) -> Ledgers:
    """Return what the files of one `.liken/` folder say, given their contents by name."""
    found: defaultdict[str, dict[str, Any]] = defaultdict(lambda: {"attempts": [], "marks": []})
    credited: tuple[LedgerCredit, ...] = ()
    for name in sorted(filter(is_ledger, files)):
        ledger = load_yaml(name, files[name], _SHAPES.get(_fact(name), shapes.Ledger))
        for path, attempt in _latest_attempts(name, ledger).items():
            found[path]["attempts"].append(attempt)
        match ledger:
            case shapes.IdentityLedger():
                for item in ledger.items or ():
                    ids = _ids(item.id)
                    candidates = () if ids else _candidates(item)
                    found[_path(item.path)].update(decided_ids=ids, candidates=candidates)
            case shapes.ArrivalLedger():
                for arrival in ledger.files or ():
                    found[_path(arrival.path)].setdefault("arrived_at", _moment(name, arrival.at))
            case shapes.MarksLedger():
                for path, mark in _marks(ledger):
                    found[path]["marks"].append(mark)
            case shapes.CreditsLedger():
                credited = tuple(islice(_credits(ledger), MAX_CREDITS))
    entries = {path: _entry(**fields) for path, fields in found.items() if _stays_inside(path)}
    return Ledgers(entries, credited)


def read_contributor(files: Mapping[str, bytes]) -> Contributor | None:
    """Return the person or the redirect in one contributor's folder, or None if it has neither."""
    facts_file, biography_file = CONTRIBUTOR_FILES
    facts = load_yaml(facts_file, files.get(facts_file, b""), shapes.Contributor)
    if facts.merged_into:
        if target := _contributor_folder(facts.merged_into):
            return Contributor(merged_into=target)
        raise malformed(facts_file, "mergedInto names no folder under .contributors")
    name = _text(facts.name, MAX_PERSON_CHARS)
    if name is None:
        return None
    biography = files.get(biography_file, b"")
    check_size(biography_file, biography)
    return Contributor(
        name=name,
        provider_ids=_ids(facts.ids),
        born=read_date(facts.born or "")[1],
        died=read_date(facts.died or "")[1],
        biography=clean_prose(decode_text(biography)) or None,
    )


def _entry(attempts: list[Attempt], marks: list[Mark], **fields: Any) -> LedgerEntry:
    return LedgerEntry(
        attempts=tuple(attempts[:MAX_LIST_ENTRIES]), marks=tuple(marks[:MAX_LIST_ENTRIES]), **fields
    )


def _latest_attempts(
    name: str, ledger: shapes.Ledger | shapes.IdentityLedger
) -> dict[str, Attempt]:
    answered_by = {_path(item.path): item.provider for item in ledger.items or ()}
    latest: dict[str, Attempt] = {}
    for entry in ledger.attempts or ():
        path, at = _path(entry.path), _moment(name, entry.at)
        if path not in latest or at >= latest[path].at:
            result = clean_name(entry.result, _MAX_WORD_CHARS).lower()
            provider = entry.provider or (answered_by.get(path) if result == "found" else None)
            latest[path] = Attempt(_fact(name), at, result, _providers(provider))
    return latest


def _providers(provider: str | list[str] | None) -> tuple[str, ...]:
    names = [provider] if isinstance(provider, str) else provider or []
    return tuple(filter(None, map(_text, names[:_MAX_DETAILS])))


def _candidates(item: shapes.IdentityItem) -> tuple[Candidate, ...]:
    return tuple(
        Candidate(ids, _text(entry.title, 300), year_of(entry.year or ""), _receipt(entry))
        for entry in (item.candidates or [])[:_MAX_CANDIDATES]
        if (ids := _ids(entry.id))
    )


def _receipt(candidate: shapes.Candidate) -> dict[str, str]:
    return {
        clean_name(check, _MAX_WORD_CHARS): clean_name(verdict, _MAX_WORD_CHARS)
        for check, verdict in islice((candidate.receipt or {}).items(), _MAX_DETAILS)
        if isinstance(verdict, str)
    }


def _marks(ledger: shapes.MarksLedger) -> Iterator[tuple[str, Mark]]:
    """Yield the spans of known kinds that end after they start."""
    for entry in ledger.marks or ():
        kind = _MARK_KINDS.get(entry.kind.lower())
        start, end = (None if edge is None else int(edge) for edge in (entry.start, entry.end))
        if kind and (end is None or end > (start or 0)):
            yield _path(entry.path), Mark(kind, start, end, _text(entry.source))


def _credits(ledger: shapes.CreditsLedger) -> Iterator[LedgerCredit]:
    """Yield the crew, then the cast in billing order, as an NFO's credits are."""

    def rank(entry: shapes.Credit) -> tuple[bool, bool, int]:
        return (entry.part or "").lower() == "actor", entry.order is None, entry.order or 0

    for entry in sorted(ledger.credits or (), key=rank):
        name, part = _text(entry.name, MAX_PERSON_CHARS), _PARTS.get((entry.part or "").lower())
        if name and part:
            credit = Credit(name, part, _text(entry.role, MAX_PERSON_CHARS))
            yield LedgerCredit(credit, _contributor_folder(entry.contributor or ""))


def _fact(name: str) -> str:
    return clean_name(name.lower().removesuffix(".yaml"), _MAX_WORD_CHARS)


def _text(text: str | None, limit: int = _MAX_WORD_CHARS) -> str | None:
    return clean_name(text or "", limit) or None


def _ids(ids: shapes.Ids) -> dict[str, str]:
    return valid_ids((label, value or "") for label, value in (ids or {}).items())


def _path(text: str) -> str:
    return posixpath.normpath(clean_prose(text, 4096))


def _stays_inside(path: str) -> bool:
    return path.partition("/")[0] not in ("", "..")


def _contributor_folder(text: str) -> str | None:
    path = _path(text)
    return path if _CONTRIBUTOR_FOLDER.fullmatch(path) else None


def _moment(name: str, text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise malformed(name, f"{text[:40]!r} is not a time like 2026-09-02T14:00:00Z") from error
