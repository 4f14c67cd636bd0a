"""What `.liken` and `.contributors` folders say about the files of a walk."""

import posixpath
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from shelflist_events.items import Credit, Description
from shelflist_events.ledgers import TITLE_PATH, Contributor, LedgerCredit, LedgerEntry, Ledgers
from shelflist_media.errors import BadMediaError
from shelflist_naming.model import Item
from shelflist_scanner.contents import Contents
from shelflist_scanner.interpreting import Found, Interpreted
from shelflist_scanner.shelves import CONTRIBUTORS, LEDGER_FOLDER, folders_above, join
from shelflist_scanner.sidecars.liken import (
    CONTRIBUTOR_FILES,
    is_ledger,
    read_contributor,
    read_ledgers,
)

_MAX_REDIRECTS = 4


class LikenFolders:
    """Each method raises OSError or BadMediaError if a folder that it needs is unreadable."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._ledgers: dict[str, Ledgers] = {}

    async def fetch(self, files: Sequence[Found]) -> None:
        needed = {folder: found.shelf for found in files for folder in _ledger_folders(found)}
        await self._contents.fetch(
            join(join(folder, LEDGER_FOLDER), name)
            for folder, shelf in needed.items()
            for name in _ledger_names(shelf, folder)
        )
        people = {folder for found in files if (folder := contributor_folder(found))}
        for folder, shelf in needed.items():
            with suppress(OSError, BadMediaError):
                people.update(
                    filter(None, (it.contributor for it in self._read(shelf, folder).credits))
                )
        for _ in range(_MAX_REDIRECTS + 1):
            await self._contents.fetch(
                f"{it}/{name}" for it in people for name in CONTRIBUTOR_FILES
            )
            people = {
                to for it in people if (person := self._try(it)) and (to := person.merged_into)
            }

    def about_video(self, video: Found) -> LedgerEntry:
        path = unicodedata.normalize("NFC", video.placement.path)
        for folder in _ledger_folders(video):
            relative = path.removeprefix(unicodedata.normalize("NFC", f"{folder}/"))
            if entry := self._read(video.shelf, folder).entries.get(relative):
                return entry
        return LedgerEntry()

    def about_items(self, ledger: Found) -> Iterator[tuple[Item, Description, LedgerEntry]]:
        folder = posixpath.dirname(ledger.placement.path)
        ledgers = self._read(ledger.shelf, folder)
        for path, entry in ({TITLE_PATH: LedgerEntry()} | ledgers.entries).items():
            item, credited = ledger.placement.item, ledgers.credits
            if path != TITLE_PATH:
                item, credited = _item_at(ledger.shelf, folder, path), ()
            if item and (entry.decided_ids or entry.candidates or entry.attempts or credited):
                cast = tuple(map(self._credit, credited))
                yield item, Description(provider_ids=entry.decided_ids, credits=cast), entry

    def contributor(self, folder: str) -> Contributor | None:
        return read_contributor(self._contents.of_folder(folder, CONTRIBUTOR_FILES))

    def _read(self, shelf: Interpreted, folder: str) -> Ledgers:
        if folder not in self._ledgers:
            files = self._contents.of_folder(
                join(folder, LEDGER_FOLDER), _ledger_names(shelf, folder)
            )
            self._ledgers[folder] = read_ledgers(files)
        return self._ledgers[folder]

    def _try(self, folder: str) -> Contributor | None:
        with suppress(OSError, BadMediaError):  # The person's own row reports it.
            return self.contributor(folder)
        return None

    def _credit(self, listed: LedgerCredit) -> Credit:
        """Add the ids by which the credit finds its person, following merges."""
        folder = listed.contributor
        for _ in range(_MAX_REDIRECTS + 1):
            if not (folder and (person := self._try(folder))):
                break
            if person.name:
                return replace(listed.credit, name=person.name, provider_ids=person.provider_ids)
            folder = person.merged_into
        return listed.credit


def contributor_folder(found: Found) -> str | None:
    folder = found.placement.path.rpartition("/")[0]
    return folder if folder.startswith(f"{CONTRIBUTORS}/") and not found.is_ledger else None


def _ledger_folders(found: Found) -> list[str]:
    if not found.shelf.ledgers:
        return []
    above = [it for it in folders_above(found.placement.path) if it in found.shelf.ledgers]
    return above[:1] if found.is_ledger else above if found.placement.kind == "video" else []


def _ledger_names(shelf: Interpreted, folder: str) -> list[str]:
    return [entry.name for entry in shelf.ledgers[folder] if is_ledger(entry.name)]


def _item_at(shelf: Interpreted, folder: str, path: str) -> Item | None:
    spellings = (join(folder, unicodedata.normalize(form, path)) for form in ("NFC", "NFD"))
    return next((shelf.placements[it].item for it in spellings if it in shelf.placements), None)
