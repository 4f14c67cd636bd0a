"""From a folder as a webhook's sender sees it to the same folder on this machine."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

from shelflist_runtime.errors import UsageError

MAX_PATH_CHARS = 4_096

_WINDOWS = re.compile(r"[A-Za-z]:(?:[\\/]|$)|\\\\|//[^/]")
_UNUSABLE = re.compile("[\x00\ud800-\udfff]")


def sender_path(text: str) -> PurePath:
    """Return an absolute path without `..`, in the style of the sender's system."""
    if len(text) > MAX_PATH_CHARS:
        raise _refusal(text, f"is longer than {MAX_PATH_CHARS:,} characters")
    if _UNUSABLE.search(text):
        raise _refusal(text, "holds a character that no file name can")
    pure = PureWindowsPath(text + "\\") if _WINDOWS.match(text) else PurePosixPath(text)
    if not pure.is_absolute():
        raise _refusal(text, "is not absolute")
    if ".." in re.split(r"[\\/]", text):
        raise _refusal(text, 'holds ".."')
    return pure


def local_folder(folder: str, mappings: Mapping[str, str | Path]) -> Path:
    """Return the local path for a sender's folder, given sender's prefixes with local folders.

    The longest prefix of whole components wins; Windows paths match in any case. A POSIX path
    that no prefix matches is taken as local. The caller checks that the result is in a library.
    """
    path = sender_path(folder)
    prefixes = {sender_path(prefix): local for prefix, local in mappings.items()}
    for prefix in (path, *path.parents):
        if prefix in prefixes:
            return Path(prefixes[prefix], *path.parts[len(prefix.parts) :])
    if isinstance(path, PureWindowsPath):
        raise UsageError(
            f"No path mapping covers {folder[:200]!r}. Nothing was scanned. "
            "Map the sender's root folder to the library's folder on this machine."
        )
    return Path(path)


def _refusal(text: str, cause: str) -> UsageError:
    return UsageError(
        f"The path {text[:200]!r} {cause}. Nothing was scanned. "
        "Give the folder's full path, from the root of the sender's disk."
    )
