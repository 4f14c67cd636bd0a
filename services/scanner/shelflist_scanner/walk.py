"""One run: list a directory, and report only what differs from the catalog."""

import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from functools import partial
from pathlib import Path
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_events.base import Fact
from shelflist_events.text import decode_path, encode_path
from shelflist_events.walks import FilesListed, FilesSwept, Tree, WalkReport, WalkSpec, tree_of
from shelflist_scanner import guards
from shelflist_scanner.comparing import Difference, compare
from shelflist_scanner.contents import Contents
from shelflist_scanner.crew import Crew, StalledError
from shelflist_scanner.describing import Describer
from shelflist_scanner.floor import compute
from shelflist_scanner.interpreting import VERSION, Found
from shelflist_scanner.known import Holdings, KnownFile, files_in
from shelflist_scanner.listing import EMPTY, NO_ANSWER, Lister
from shelflist_scanner.moves import row_ids
from shelflist_scanner.shelves import Shelf
from shelflist_scanner.tracking import Tracker

FILES_PER_FACT = 600
SWEEP_BATCH = 500

_FIRST_FACT_FILES = 100  # So that the first titles show at once.
_REPORT_EVERY_S = 0.5
_GONE = ""  # The digest of a tree that is no longer there.


class Walk:
    def __init__(
        self,
        catalog: Queries,
        crew: Crew,
        tracker: Tracker,
        run_id: UUID,
        spec: WalkSpec,
        held: Holdings,
    ) -> None:
        self._catalog = catalog
        self._crew = crew
        self._tracker = tracker
        self._run_id = run_id
        self._spec = spec
        self._held = held
        self._root = decode_path(spec.root)
        self._whole_trees = "/" not in spec.folder
        self._unseen_trees = {name for name, digest in held.digests.items() if digest != _GONE}
        self._postponed: list[Difference] = []
        self._unreadable: list[tuple[str, str]] = []
        self._folders = self._files = self._changed = self._added = self._overwritten = 0
        self.report = WalkReport()

    async def facts(self, own_data: Path) -> AsyncIterator[Fact]:
        """Yield what changed outside `own_data`. Afterwards, `report` says how it went."""
        spec = self._spec
        lister = Lister(
            self._crew, self._root, spec.library_type, decode_path(spec.folder), own_data
        )
        try:
            async for wave in self._waves(lister):
                async for fact in self._compare(wave):
                    yield fact
            if lister.root_problem and (self._held.files or lister.root_problem != EMPTY):
                self._finish(guards.offline(spec.root, lister.root_problem), offline=True)
                return
            async for fact in self._conclude():
                yield fact
        except StalledError as stall:
            self._finish(guards.offline(f"{spec.root}/{encode_path(stall.path)}", NO_ANSWER))

    async def _waves(self, lister: Lister) -> AsyncIterator[list[tuple[Shelf, str]]]:
        """Yield the shelves whose digest differs, a fact's worth at a time."""
        wave: list[tuple[Shelf, str]] = []
        room, due = _FIRST_FACT_FILES, time.monotonic() + _REPORT_EVERY_S
        async for shelf in lister.shelves():
            if "" in shelf.trees and (lister.root_problem or self._spec.folder):
                continue
            names = list(map(encode_path, shelf.trees))
            self._unseen_trees.difference_update(names)
            self._unreadable += shelf.unreadable
            self._folders += len(shelf.folders)
            self._files += (files := shelf.file_count)
            digest = shelf.digest(VERSION)
            if shelf.unreadable or any(self._held.digests.get(name) != digest for name in names):
                wave.append((shelf, digest))
                room -= files
            if wave and (room <= 0 or time.monotonic() > due):
                yield wave
                wave, room, due = [], FILES_PER_FACT, time.monotonic() + _REPORT_EVERY_S
        if wave:
            yield wave

    async def _compare(self, wave: Sequence[tuple[Shelf, str]]) -> AsyncIterator[Fact]:
        """Report the plain changes now. Those that may be part of a move wait for the end."""
        plain = []
        for difference in await self._differences(wave):
            if await self._tracker.may_involve_a_move(difference):
                self._postponed.append(difference)
            else:
                plain.append(difference)
        async for fact in self._list(plain, with_trees=True):
            yield fact

    async def _differences(self, wave: Sequence[tuple[Shelf, str]]) -> list[Difference]:
        names = {encode_path(name) for shelf, _digest in wave for name in shelf.trees}
        rows = defaultdict[str, list[KnownFile]](list)
        for row in await files_in(
            self._catalog, self._spec.directory_id, names & self._held.digests.keys()
        ):
            rows[tree_of(row.path)].append(row)

        def compare_one(shelf: Shelf, digest: str) -> Difference:
            known = [row for name in shelf.trees for row in rows[encode_path(name)]]
            lasting = digest if self._whole_trees else None
            return compare(shelf, lasting, self._spec.library_type, known, self._spec.folder)

        return await compute(lambda: [compare_one(*shelf) for shelf in wave])

    async def _conclude(self) -> AsyncIterator[Fact]:
        """Pair the moves, then prune if the guards allow it."""
        top = self._spec.folder.partition("/")[0]
        gone = [name for name in sorted(self._unseen_trees) if name == top or not top]
        differences = self._postponed + await self._differences(
            [(Shelf([decode_path(name)]), _GONE) for name in gone]
        )
        async for fact in self._follow_moves(differences):
            yield fact
        async for fact in self._list(differences, with_trees=False):
            yield fact

        absent = [row for difference in differences for row in difference.absent]
        missed = sum(row.kind != "ledger" for row in absent)
        left = self._held.files + self._added - self._overwritten - missed
        problem = guards.objection(
            self._spec.root,
            unreadable=self._unreadable,
            held=self._held.files,
            left=left and left + sum(difference.ignored for difference in differences),
            accepted=self._spec.accept_removals,
        )
        for fact in self._sweep(() if problem else absent):
            yield fact
        if trees := self._trees([it for it in differences if not (problem and it.absent)]):
            yield FilesListed(run_id=self._run_id, trees=trees)
        self._finish(problem, missed, offline=bool(problem) and not left)

    async def _follow_moves(self, differences: Sequence[Difference]) -> AsyncIterator[Fact]:
        """A file that another was moved over is gone whatever the guards say, and goes first."""
        changed = [found for difference in differences for found in difference.changed]
        displaced = [found.displaced for found in changed if found.displaced]
        async for renamed in self._tracker.follow_moves(differences):
            yield renamed
        taken = row_ids(changed)
        overwritten = [row for row in displaced if row.live and row.id not in taken]
        self._overwritten = sum(row.kind != "ledger" for row in overwritten)
        for swept in self._sweep(overwritten):
            yield swept

    def _sweep(self, rows: Sequence[KnownFile]) -> Iterator[FilesSwept]:
        for start in range(0, len(rows), SWEEP_BATCH):
            batch = rows[start : start + SWEEP_BATCH]
            yield FilesSwept(run_id=self._run_id, file_ids=[row.id for row in batch])

    async def _list(
        self, differences: Sequence[Difference], *, with_trees: bool
    ) -> AsyncIterator[FilesListed]:
        changed = [found for difference in differences for found in difference.changed]
        starts = range(0, len(changed), 2 * FILES_PER_FACT) or range(
            bool(with_trees and differences)
        )
        for start in starts:
            some = changed[start : start + 2 * FILES_PER_FACT]
            describer = Describer(self._run_id, Contents(self._crew, self._root))
            await describer.fetch(some)
            files = await compute(partial(describer.describe_all, some))
            self._count(some, describer, differences)
            trees = self._trees(differences) if with_trees and start == starts[-1] else []
            items = list(describer.items.values())
            yield FilesListed(run_id=self._run_id, items=items, files=files, trees=trees)

    def _count(
        self, files: Sequence[Found], describer: Describer, differences: Sequence[Difference]
    ) -> None:
        shown = [found.known for found in files if not found.is_ledger]
        self._changed += len(shown)
        self._added += sum(
            not (known and known.live and known.directory_id == self._spec.directory_id)
            for known in shown
        )
        self._unreadable += describer.unreadable_ledgers
        unread = {found.shelf.shelf for found in describer.unread}
        for difference in differences if unread else ():
            if difference.shelf in unread:
                difference.digest = None

    def _trees(self, differences: Sequence[Difference]) -> list[Tree]:
        return [tree for it in differences for tree in it.trees(whole=self._whole_trees)]

    def _finish(self, problem: str | None, missed: int = 0, *, offline: bool = False) -> None:
        self.report = WalkReport(
            folders=self._folders,
            files=self._files,
            changed=self._changed,
            removed=self._overwritten + (0 if problem else missed),
            held_back=missed if problem else 0,
            offline=offline,
            problem=problem,
        )
