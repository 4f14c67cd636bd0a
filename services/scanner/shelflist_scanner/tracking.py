"""Following files and items through renames and moves, so that they keep their ids."""

import os
import posixpath
from collections.abc import AsyncIterator, Mapping, Sequence
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_events.text import decode_path
from shelflist_events.walks import ItemsRenamed, WalkSpec
from shelflist_scanner import known, moves
from shelflist_scanner.comparing import Difference
from shelflist_scanner.crew import Crew
from shelflist_scanner.interpreting import Found
from shelflist_scanner.known import PRIMARY_KINDS, Candidate, KnownFile
from shelflist_scanner.shelves import is_within

_RENAMES_PER_FACT = 100


class Tracker:
    def __init__(
        self,
        catalog: Queries,
        crew: Crew,
        node: str,
        library_id: UUID | None,
        run_id: UUID,
        spec: WalkSpec,
    ) -> None:
        self._catalog = catalog
        self._crew = crew
        self._node = node
        self._library_id = library_id
        self._run_id = run_id
        self._spec = spec
        self._marks: set[int] | None = None

    async def may_involve_a_move(self, difference: Difference) -> bool:
        if difference.absent or self._spec.folder:  # One folder is little enough to wait.
            return True
        if any(
            it.displaced or moves.changes_item(it, self._library_id) for it in difference.changed
        ):
            return True
        new = [
            it for it in difference.changed if not it.known and it.placement.kind in PRIMARY_KINDS
        ]
        if new and self._marks is None:
            self._marks = await known.primary_marks(self._catalog, self._library_id)
        marks = self._marks
        return bool(marks) and any(
            mark in (marks or ()) for it in new for mark in known.marks_of(*_looks(it))
        )

    async def follow_moves(self, differences: Sequence[Difference]) -> AsyncIterator[ItemsRenamed]:
        """Give moved files their rows, take those out of `absent`, and rename their items."""
        changed = [found for difference in differences for found in difference.changed]
        absent = {row.id: row for difference in differences for row in difference.absent}
        await self._pair(changed, absent)
        taken = moves.row_ids(changed)
        for difference in differences:
            difference.absent = [row for row in difference.absent if row.id not in taken]
        keys = list((await self._new_keys(changed, set(absent))).items())
        for start in range(0, len(keys), _RENAMES_PER_FACT):
            yield ItemsRenamed(
                run_id=self._run_id, keys=dict(keys[start : start + _RENAMES_PER_FACT])
            )

    async def _pair(self, changed: Sequence[Found], absent: Mapping[UUID, KnownFile]) -> None:
        if not (arrivals := [found for found in changed if found.displaced or not found.known]):
            return
        seen = moves.row_ids(changed) | absent.keys()
        others = await known.lookalikes(self._catalog, self._library_id, map(_looks, arrivals))
        gone = [*absent.values(), *await self._gone([row for row in others if row.id not in seen])]
        moves.pair_displaced(changed, gone)
        taken = moves.row_ids(changed)
        moves.pair_moves(
            [found for found in changed if not found.known],
            [row for row in gone if row.id not in taken],
            self._library_id,
            self._spec.directory_id,
        )

    async def _new_keys(self, changed: Sequence[Found], absent_ids: set[UUID]) -> dict[UUID, str]:
        if not (movers := [it for it in changed if moves.changes_item(it, self._library_id)]):
            return {}
        ancestors = await known.ancestors_of(self._catalog, moves.row_ids(movers))
        proposed = moves.proposed_keys(movers, ancestors, self._library_id)
        beneath = await known.files_beneath(self._catalog, {old.id for old in proposed})
        return moves.renamed_items(proposed, beneath, changed, absent_ids, self._library_id)

    async def _gone(self, rows: Sequence[Candidate]) -> list[KnownFile]:
        """Return the files that were swept before, or that are missing from a mounted volume."""
        spec = self._spec
        unwalked = {
            decode_path(f"{row.root}/{row.path}"): row
            for row in rows
            if row.live
            and row.node == self._node
            and not (row.directory_id == spec.directory_id and is_within(row.path, spec.folder))
        }
        roots = {decode_path(row.root) for row in unwalked.values()}
        mounted = await self._crew.map(_holds_anything, sorted(roots))
        paths = [path for path, row in unwalked.items() if mounted[decode_path(row.root)]]
        missing = await self._crew.map(_is_missing, paths)
        return [
            *(row for row in rows if not row.live),
            *(unwalked[it] for it in paths if missing[it]),
        ]


def _looks(found: Found) -> tuple[int, int, str]:
    return found.entry.size, found.entry.mtime_ns, posixpath.basename(found.path)


def _holds_anything(folder: str) -> bool:
    try:
        with os.scandir(folder) as entries:
            return any(not entry.name.startswith(".") for entry in entries)
    except OSError:
        return False


def _is_missing(path: str) -> bool:
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
