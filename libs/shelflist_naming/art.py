"""What an image shows, by the names that Kodi, Jellyfin, Plex and music players give art."""

import re

from shelflist_events.items import Role
from shelflist_naming.patterns import any_of

_NAMES: dict[Role, str] = {
    "poster": "poster folder cover front keyart",
    "fanart": "fanart backdrop background",
    "logo": "clearlogo logo",
    "clearart": "clearart",
    "banner": "banner",
    "landscape": "landscape",
    "disc": "discart disc cdart",
    "thumb": "thumb thumbnail",
}
# These are too plain to count at the end of a longer name.
_WHOLE_NAMES: dict[Role, str] = {
    "poster": "default movie show series artist author album albumart albumartsmall jacket",
    "fanart": "art",
    "disc": "cd",
}
_ROLES = {
    name: role
    for table in (_NAMES, _WHOLE_NAMES)
    for role, names in table.items()
    for name in names.split()
}
_NUMBER = r"(?:[-_ ]?\(?\d{1,3}\)?)?"
_ART_NAME = re.compile(rf"(?:(?:cd|disc) ?\d+ )?([a-z]+){_NUMBER}")
_ART_SUFFIX = re.compile(rf"[-._ (\[]({any_of(' '.join(_NAMES.values()))}){_NUMBER}[)\]]?$")
ART_FOLDERS: dict[str, Role | None] = {
    "extrafanart": "fanart",
    "extrathumbs": "thumb",
    **dict.fromkeys(("art", "artwork", "booklet", "cover", "covers", "images", "metadata")),
    **dict.fromkeys(("proof", "scan", "scans", "screens", "screenshots")),
}


def art_role(stem: str) -> Role | None:
    """Return the role of "poster" or "fanart2"."""
    stem = stem.lower()
    if role := _ROLES.get(stem):
        return role
    if stem.startswith("albumart_{"):  # Windows Media Player
        return "poster"
    found = _ART_NAME.fullmatch(stem)
    return _ROLES.get(found[1]) if found else None


def split_art_suffix(stem: str) -> tuple[str, Role | None]:
    """Return the name and the role in "Name-poster"."""
    found = _ART_SUFFIX.search(stem.lower())
    if not found or stem[: found.start()].lower().endswith("back"):
        return stem, None
    return stem[: found.start()], _ROLES[found[1]]
