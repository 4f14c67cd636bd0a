"""Albums from tracks' tags. A comic's `Series` is read as a track's album tag is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from uuid import UUID, uuid5

from shelflist_events.items import MAX_LIST_ENTRIES, Credit, Description, Part, item_key_id
from shelflist_naming.albums import is_various
from shelflist_naming.words import squashed
from shelflist_projector.items.shelves import Described, Group, Home, Member, commonest

_ALBUM_IDS = ("musicbrainz_release", "musicbrainz_release_group")
_MAJORITY = 0.5
# Past this share of a folder the other tags are strays, and the folder's art is this album's.
_NEARLY_ALL = 0.75


def album_shelf(member: Member) -> UUID | None:
    """Return the folder's album or, for a loose track, the album that its tags name."""
    if member.home:
        return member.home.id
    if not (tag := member.description.collection):
        return None
    owner = next(iter(member.credited("album_artist")), member.folder)
    return item_key_id(member.library_id, f"tagged:{owner}/{squashed(tag)}")


def group_albums(shelf_id: UUID, members: Sequence[Member]) -> list[Group]:
    by_tag: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        by_tag[squashed(member.description.collection or "")].append(member)
    if not (home := members[0].home):
        return [_derived(shelf_id, members)]
    untagged = by_tag.pop("", [])
    at_home = by_tag.pop(_tag_of_folder(home, by_tag), []) + untagged
    groups = [_derived(uuid5(home.id, tag), strays) for tag, strays in by_tag.items()]
    if at_home:
        groups.append(Group(home.id, at_home, tags=_describe(at_home, home.name)))
    return groups


def _tag_of_folder(home: Home, by_tag: dict[str, list[Member]]) -> str:
    if (name := squashed(home.name.title or "")) in by_tag:
        return name
    return commonest((tag for tag, members in by_tag.items() for _ in members), _NEARLY_ALL) or ""


def _derived(group_id: UUID, members: Sequence[Member]) -> Group:
    tags = _describe(members, Description())
    return Group(group_id, members, Described(Description(title=tags.description.title)), tags)


def _describe(members: Sequence[Member], folder: Description) -> Described:
    """Say what the members' tags agree on. Where they do not, the folder's name shows through."""
    tags = [member.description for member in members]
    year, date = _released(tags, folder) if members[0].type == "track" else (None, None)
    artists = _album_artists(members, folder)
    ids = {
        key: commonest((it.provider_ids.get(key) for it in tags), _MAJORITY) for key in _ALBUM_IDS
    }
    genres = Counter(genre for it in tags for genre in it.genres)
    description = Description(
        title=commonest(it.collection for it in tags),
        year=year,
        date=date,
        genres=tuple(genre for genre, _count in genres.most_common(MAX_LIST_ENTRIES)),
        studios=commonest((it.studios for it in tags), _MAJORITY) or (),
        credits=tuple(
            Credit(it.name, "album_artist", None, it.provider_ids) for it in artists.values()
        ),
        provider_ids={key: value for key, value in ids.items() if value},
    )
    return Described(description, list(artists))


def _released(tags: Sequence[Description], folder: Description) -> tuple[int | None, str | None]:
    """A compilation's tracks each have their own year, and it came out after the last."""
    year = commonest((it.year for it in tags), _MAJORITY)
    if not year and not folder.year:
        year = max((it.year for it in tags if it.year), default=None)
    return year, commonest((it.date for it in tags if it.year == year), _MAJORITY)


def _album_artists(members: Sequence[Member], folder: Description) -> dict[UUID, Credit]:
    if tagged := _usual(members, "album_artist", 0):
        return tagged
    is_compilation = any(is_various(credit.name) for credit in folder.credits)
    return {} if is_compilation else _usual(members, "artist", _MAJORITY)


def _usual(members: Sequence[Member], part: Part, share: float) -> dict[UUID, Credit]:
    credited = [member.credited(part) for member in members]
    people = commonest(map(tuple, credited), share)
    return next((it for it in credited if tuple(it) == people), {})
