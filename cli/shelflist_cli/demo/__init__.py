"""A small invented library of every type. All its pictures and sounds are computed."""

import shutil
from collections.abc import Callable
from pathlib import Path

from shelflist_cli.demo import music, printed, screen
from shelflist_events.items import LibraryType

_MAKERS: dict[LibraryType, Callable[[Path], None]] = {
    "movies": screen.make_movies,
    "shows": screen.make_shows,
    "music": music.make_music,
    "books": printed.make_books,
    "comics": printed.make_comics,
}


def make_demo(folder: Path) -> dict[LibraryType, Path]:
    """Return each library's root, after making those that are not there yet."""
    roots = {kind: folder / f"Demo {kind}" for kind in _MAKERS}
    for kind, root in roots.items():
        if not root.exists():
            draft = folder / ".draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            _MAKERS[kind](draft)
            draft.rename(root)
    return roots
