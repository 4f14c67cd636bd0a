"""The difference between a shelf and the catalog."""

from collections.abc import Sequence
from dataclasses import dataclass

from shelflist_events.items import LibraryType
from shelflist_events.text import encode_path
from shelflist_events.walks import Skip, Tree
from shelflist_scanner.interpreting import Found, Interpreted
from shelflist_scanner.known import KnownFile
from shelflist_scanner.shelves import IGNORED, Shelf, folders_above, is_within

_MAX_SKIP_BYTES = 200_000


@dataclass
class Difference:
    shelf: Shelf
    digest: str | None  # None if the shelf must be compared again next time.
    changed: list[Found]  # New ones too.
    absent: list[KnownFile]  # Looked for, and not there.
    ignored: int  # How many of those are still there, in a folder that is now ignored.

    def trees(self, *, whole: bool) -> list[Tree]:
        """Return the shelf's records. After a scan of a part, its recorded skips stay."""
        first, *others = map(encode_path, self.shelf.trees)
        skipped = _skips(self.shelf) if whole else None
        return [
            Tree(first, self.digest, skipped),
            *(Tree(name, self.digest, ()) for name in others),
        ]


def compare(
    shelf: Shelf,
    digest: str | None,
    library_type: LibraryType,
    rows: Sequence[KnownFile],
    scope: str,
) -> Difference:
    """Compare the part within `scope`. Files above it are reported only if they are new."""
    unseen = {row.path: row for row in rows}
    changed = []
    for found in Interpreted(shelf, library_type).files():
        found.known = unseen.pop(found.path, None)
        if _is_news(found, is_within(found.path, scope), whole=not shelf.unreadable):
            changed.append(found)
    unreadable = {encode_path(path) for path, _reason in shelf.unreadable}
    ignored = {encode_path(path) for path, reason in shelf.skipped if reason == IGNORED}
    absent = [
        row
        for row in unseen.values()
        if row.live and is_within(row.path, scope) and not _is_beneath(row.path, unreadable)
    ]
    ignored_count = sum(_is_beneath(row.path, ignored) for row in absent)
    return Difference(shelf, None if unreadable else digest, changed, absent, ignored_count)


def _is_news(found: Found, in_scope: bool, *, whole: bool) -> bool:
    known = found.known
    if known is None or not known.live:
        return True
    if not in_scope:
        return False
    # With a folder unread, the names around a file are no reason to understand it differently.
    reread = whole and known.reading != found.reading
    return reread or found.displaced is not None


def _is_beneath(path: str, places: set[str]) -> bool:
    return bool(places) and (path in places or not places.isdisjoint(folders_above(path)))


def _skips(shelf: Shelf) -> list[Skip]:
    """Return as many as fit, those that a person asked for first."""
    skips, room = [], _MAX_SKIP_BYTES
    for path, reason in sorted(shelf.skipped, key=lambda skip: (skip[1] != IGNORED, skip)):
        skips.append(Skip(encode_path(path), reason))
        if (room := room - len(ascii(path)) - len(reason) - 30) < 0:
            break
    return skips
