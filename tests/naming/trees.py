"""Place files given as paths, and flatten each placement into a row that is easy to compare."""

from collections import defaultdict

from shelflist_naming.library import place_files
from shelflist_naming.model import Folder
from shelflist_naming.skipping import skip_reason


def tree(paths, name="", depth=1):
    """Return the folder that a walk would report."""
    files, below = [], defaultdict(list)
    for path in paths:
        first, slash, rest = path.partition("/")
        if skip_reason(first, bool(slash), depth):
            continue
        if slash:
            below[first].append(rest)
        else:
            files.append(first)
    folders = [tree(below[child], child, depth + 1) for child in sorted(below)]
    return Folder(name, sorted(files), folders)


def rows(library_type, paths):
    return {placed.path: _row(placed) for placed in place_files(library_type, tree(paths))}


def _row(placed):
    fields = ("kind", "role", "part", "edition", "disc", "track", "accompanies", "language")
    row = {name: getattr(placed, name) for name in (*fields, "forced", "hearing_impaired")}
    item = placed.item
    row |= {"key": item and item.key, "item_type": item and item.type}
    if item:
        own = item.description
        row |= {"title": own.title, "provider_ids": own.provider_ids, "air_date": own.date}
        if item.type == "episode" and own.number is not None:
            row["episodes"] = [e.description.number for e in (item, *placed.further_episodes)]
    while item:
        row |= _fields_from(item)
        item = item.parent
    return row


def _fields_from(item):
    own = item.description

    def credited(*parts):
        return [credit.name for credit in own.credits if credit.part in parts]

    match item.type:
        case "season":
            fields = {"season": own.number}
        case "show" | "book_series" | "comic_series":
            fields = {"series": own.title}
        case "track":
            fields = {"track": own.number, "disc": own.disc, "artists": credited("artist", "guest")}
        case "album":
            fields = {
                "album": own.title,
                "album_artist": ", ".join(credited("album_artist")) or None,
            }
        case "book":
            fields = {"volume": own.number, "author": ", ".join(credited("author")) or None}
        case "comic_volume":
            fields = {"volume": own.number}
        case _:
            fields = {}
    return fields | ({"year": own.year} if own.year else {})
