"""When absence is evidence. Each answer says why not, and what to do."""

from collections.abc import Sequence

from shelflist_events.text import clean_name, encode_path

_KEPT = "Nothing was removed from the catalog."


def offline(root: str, cause: str) -> str:
    return (
        f"Cannot read {root}: {cause}. {_KEPT} "
        "Check that the volume is mounted and readable, then scan again."
    )


def objection(
    root: str, *, unreadable: Sequence[tuple[str, str]], held: int, left: int, accepted: bool
) -> str | None:
    """Return why a walk may not prune, given the files held before it and those left after."""
    if unreadable:
        (path, cause), more = unreadable[0], len({path for path, _cause in unreadable}) - 1
        others = f" (and {more} more)" if more else ""
        return offline(f"{root}/{encode_path(path)}{others}", clean_name(cause).rstrip("."))
    if held and left <= 0:
        return offline(root, "it holds no files")
    if left * 2 < held and not accepted:
        return (
            f"Found only {left} files in {root}, which held {held}. {_KEPT} Check that all of the "
            "volume is mounted; if they were really deleted, scan with --accept-removals."
        )
    return None
