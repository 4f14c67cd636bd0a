"""The episode's own title, in what follows a marker."""

import re

from shelflist_naming import release
from shelflist_naming.downloads import without_download_marks
from shelflist_naming.markers import Marker
from shelflist_naming.parts import split_part
from shelflist_naming.words import spaced

_BEFORE_TITLE = re.compile(
    r"(?:v[0-9]|(?P<segment>[a-d])(?![^ ._-]))?[)\]]?"  # The marker's own ending: "v2", "a"
    r"(?: - [0-9]{3,4}(?:-[0-9]{3,4})*(?= - | \[)"  # Sonarr's absolute numbers
    r"| - [0-9]{4}-[0-9]{2}-[0-9]{2}(?= - |$))?"  # An air date
    r"(?:[ _][0-2][0-9](?:[ _.-][0-5][0-9]){2}(?= - |$))?"  # A recorder's time of day
    r"[ ._:–—-]*"
)
_QUOTED = re.compile(r"\s*[「『]([^」』]+)[」』]")
_GROUP_SUFFIX = re.compile(r"-[^\W_]+")


def split_episodes(markers: list[Marker | None]) -> set[Marker]:
    """Return the markers in whose names "Part 2" is no title: one episode has several parts."""
    copies: dict[object, list[Marker]] = {}
    for marker in filter(None, markers):
        copies.setdefault((marker.season, marker.episodes, marker.date), []).append(marker)
    return {
        marker
        for same in copies.values()
        if len(same) > 1 and {1, 2} <= {split_part(m.after, may_be_title=False)[1] for m in same}
        for marker in same
    }


def title_and_part(marker: Marker, *, is_split: bool) -> tuple[str, int | None]:
    """Return the episode's own title, which may be empty, and which part of it the file is."""
    if not marker.after or (_GROUP_SUFFIX.fullmatch(marker.after) and marker.before.endswith(".")):
        return "", None
    if quoted := _QUOTED.match(marker.after):
        return quoted[1], None
    lead = _BEFORE_TITLE.match(marker.after)
    text = without_download_marks(marker.after[lead.end() if lead else 0 :])
    title, part = split_part(text, may_be_title=not is_split)
    if lead and lead["segment"]:
        part = " abcd".index(lead["segment"])
    if title.startswith(("[", "{")):
        return "", part
    title = release.without_details(title, start=0)
    is_detail = title.startswith("(") and release.is_details(title.strip("()"))
    return "" if is_detail else spaced(title).strip(" _-"), part
