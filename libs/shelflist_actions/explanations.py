"""What became of a file or folder, or why nothing did."""

import asyncio
import os
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from shelflist_actions.scans import locate
from shelflist_catalog.database import Queries
from shelflist_catalog.explanations import (
    ExplainedFile,
    ExplainedItem,
    FolderContents,
    file_at,
    folder_at,
    lineage,
    skips_near,
)
from shelflist_catalog.libraries import Directory, Library, read_libraries
from shelflist_catalog.subjects import items_at
from shelflist_events.base import Record
from shelflist_events.text import decode_path, encode_path
from shelflist_events.walks import Skip
from shelflist_naming.skipping import skip_reason
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError

MAX_ITEMS = 20
MAX_SKIPS = 100

Verdict = Literal["catalogued", "skipped", "swept", "unscanned", "missing", "outside"]

_LEDGERS = (".liken", ".contributors")


class Finding(Record, frozen=True, kw_only=True, omit_defaults=False):
    """What one library made of a path."""

    verdict: Verdict
    reason: str | None = None
    library: str | None = None
    path: str | None = None  # From the library's root.
    file: ExplainedFile | None = None
    folder: FolderContents | None = None
    items: Sequence[ExplainedItem] = ()  # Its own first, then those that hold them.
    skipped: Sequence[Skip] = ()  # Beneath a folder.


class Explanation(Record, frozen=True):
    path: str
    findings: list[Finding]  # Several where libraries of different types share a folder.


async def explain(context: Context, path: str) -> Explanation:
    if not os.path.isabs(path) or "\0" in path:
        raise UsageError(f"{path!r} is not an absolute path. Give a file's or folder's full path.")
    libraries = await read_libraries(context.catalog)
    places = locate(libraries, path) or await asyncio.to_thread(
        _through_links, libraries, context.node, path
    )
    findings = [
        replace(await _examine(context, home, relative), library=library.name, path=relative)
        for library, home, relative in places
    ]
    outside = Finding(verdict="outside", reason="No library holds it. Add its folder as a library.")
    return Explanation(encode_path(path), findings or [outside])


def _through_links(
    libraries: Sequence[Library], node: str, path: str
) -> list[tuple[Library, Directory, str]]:
    """Find a path that reaches a root by another way than the one on record."""

    def real(home: Directory) -> Directory:
        return replace(home, root=encode_path(os.path.realpath(decode_path(home.root))))

    resolved = [
        replace(library, directories=[real(it) for it in library.directories if it.node == node])
        for library in libraries
    ]
    return locate(resolved, os.path.realpath(path))


async def _examine(context: Context, home: Directory, path: str) -> Finding:
    catalog = context.catalog
    skips = await skips_near(catalog, home.id, path)
    known = await _known_file(catalog, home, path) or await _known_folder(catalog, home, path)
    if known and known.verdict == "catalogued":
        return replace(known, skipped=skips[:MAX_SKIPS] if known.folder else ())
    location = decode_path(f"{home.root}/{path}")
    is_folder = await asyncio.to_thread(os.path.isdir, location)
    if reason := _why_skipped(path, is_folder, skips):
        return Finding(verdict="skipped", reason=reason)
    if known:
        return known
    if home.node == context.node and not await asyncio.to_thread(os.path.lexists, location):
        return Finding(verdict="missing", reason="It is neither on the volume nor in the catalog.")
    return Finding(verdict="unscanned", reason=_why_unscanned(home), skipped=skips[:MAX_SKIPS])


async def _known_file(catalog: Queries, home: Directory, path: str) -> Finding | None:
    if not (file := await file_at(catalog, home.id, path)):
        return None
    items = await lineage(catalog, {file.id})
    if file.missing_since is None:
        return Finding(verdict="catalogued", file=file, items=items)
    reason = (
        f"A walk found it gone on {file.missing_since:%Y-%m-%d at %H:%M} UTC. "
        "If it comes back, it has its id and results again."
    )
    return Finding(verdict="swept", reason=reason, file=file, items=items)


async def _known_folder(catalog: Queries, home: Directory, path: str) -> Finding | None:
    folder = await folder_at(catalog, home.id, path)
    if folder.files:
        held = await items_at(catalog, home.id, path) if path else []
        items = await lineage(catalog, {item.id for item in held[:MAX_ITEMS]})
        return Finding(verdict="catalogued", folder=folder, items=items)
    if folder.swept:
        return Finding(verdict="swept", reason="A walk found all its files gone.", folder=folder)
    return None


def _why_skipped(path: str, is_folder: bool, recorded: Sequence[Skip]) -> str | None:
    """Ask the record and then the rule, which also knows what no walk has seen yet."""
    reasons = {skip.path: skip.reason for skip in recorded}
    if "" in reasons:
        return f"The library's root {reasons['']}."
    names = path.split("/") if path else []
    for depth, name in enumerate(names, 1):
        place = "/".join(names[:depth])
        if name in _LEDGERS:
            return f"{place}: read as liken's notes on titles and people, and not listed as files"
        rule = skip_reason(decode_path(name), is_folder or depth < len(names), depth)
        if reason := reasons.get(place) or rule:
            return f"{place}: {reason}"
    return None


def _why_unscanned(home: Directory) -> str:
    if home.walking:
        return "A scan is running, and has not listed it yet."
    if (run := home.last_full_run) and run.report and run.report.problem:
        return f"The last scan was incomplete. {run.report.problem}"
    return "No scan has found a file there yet. Scan its library."
