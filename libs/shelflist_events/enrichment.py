"""Matching items to providers' records. Matches are facts; the records' text is not."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from shelflist_events.answers import Picture
from shelflist_events.base import Fact, Outcome, Record
from shelflist_events.items import ItemType, Role
from shelflist_events.ledgers import Candidate
from shelflist_events.work import Job, Results

ASK_AGAIN_AFTER_DAYS = 30


class EpisodeClue(Record, frozen=True):
    number: int | None = None
    title: str | None = None
    date: str | None = None
    item_id: UUID | None = None


class Match(Record, frozen=True, kw_only=True):
    """Found if it has records, waiting for a person if it has candidates, and else a miss."""

    reason: str
    provider_ids: dict[str, str] = {}
    records: Sequence[str] = ()  # Its answers, each as "provider.record".
    candidates: Sequence[Candidate] = ()  # Only their ids.
    shortlist: str | None = None  # The answer that describes them.
    ask_again_days: int | None = None
    # These three are those of the clues that it was made from.
    identity: str = ""
    evidence: str = ""
    episodes: Sequence[EpisodeClue] = ()  # Only a season's.


class Clues(Record, frozen=True, kw_only=True):
    """What is known of an item without its provider."""

    type: ItemType
    title: str
    year: int | None = None
    provider_ids: dict[str, str] = {}  # For a season, its show's.
    runtime_minutes: int | None = None
    creators: Sequence[str] = ()  # An album's artists, or a book's authors.
    works: Sequence[str] = ()  # Some of a person's albums or books.
    track_count: int = 0
    season: int | None = None  # For a show, its earliest regular season.
    episodes: Sequence[EpisodeClue] = ()  # Of that season.
    identity: str = ""  # Changes when the item may have become something else.
    evidence: str = ""  # Changes when there is more to tell equals apart by.
    previous: Match | None = None  # What was found for this same identity.


class Wanted(Record, frozen=True):
    pictures: Sequence[Picture]


class Download(Record, frozen=True):
    role: Role
    source: str
    digest: str  # Of the addresses, which are the provider's text.
    artifact: str | None = None
    problem: str | None = None  # Why there is no artifact.


class Expiry(Record, frozen=True):
    """An answer that is too old to keep, or an item's pictures that no answer offers."""

    record: str | None = None
    answered_at: datetime | None = None
    roles: Sequence[Role] | None = None


class Matched(Results, frozen=True, kw_only=True):
    """An outcome without a value hands its task back, because the provider is off or paused."""

    outcomes: Sequence[Outcome[Match]]


class Downloaded(Results, frozen=True, kw_only=True):
    outcomes: Sequence[Outcome[Sequence[Download]]]


class TmdbMatched(Matched, frozen=True, kw_only=True, tag="tmdb_matched.v1"):
    pass


class MusicBrainzMatched(Matched, frozen=True, kw_only=True, tag="musicbrainz_matched.v1"):
    pass


class OpenLibraryMatched(Matched, frozen=True, kw_only=True, tag="openlibrary_matched.v1"):
    pass


class WikimediaMatched(Matched, frozen=True, kw_only=True, tag="wikimedia_matched.v1"):
    pass


class TmdbArtDownloaded(Downloaded, frozen=True, kw_only=True, tag="tmdb_art_downloaded.v1"):
    pass


class CoverArtDownloaded(Downloaded, frozen=True, kw_only=True, tag="cover_art_downloaded.v1"):
    pass


class OpenLibraryArtDownloaded(
    Downloaded, frozen=True, kw_only=True, tag="openlibrary_art_downloaded.v1"
):
    pass


class WikipediaArtDownloaded(
    Downloaded, frozen=True, kw_only=True, tag="wikipedia_art_downloaded.v1"
):
    pass


class Expired(Results, frozen=True, kw_only=True, tag="expired.v1"):
    outcomes: Sequence[Outcome[Sequence[Role]]]  # Whose pictures go. No value means every role.


class ProvidersOffered(Fact, frozen=True, kw_only=True, tag="providers_offered.v1"):
    """The jobs that a node's settings turn on. Any others that it offered before are now off."""

    node: str
    jobs: Sequence[str] = ()
    languages: Sequence[str] = ()


class ProviderPaused(Fact, frozen=True, kw_only=True, tag="provider_paused.v1"):
    """Order no more of a job until the next scan, retry or offer."""

    job: str
    reason: str


def _matching(name: str, result: type[Matched], tasks: int, *about: ItemType) -> Job[Clues]:
    return Job(
        name=name,
        version=1,
        stage="enriched",
        spec=Clues,
        result=result,
        about=about,
        scope="any",
        tasks_per_order=tasks,
    )


def _downloading(name: str, result: type[Downloaded], *about: ItemType) -> Job[Wanted]:
    return Job(
        name=name,
        version=1,
        stage="enriched",
        spec=Wanted,
        result=result,
        about=about,
        scope="any",
        tasks_per_order=40,
    )


# Each host has a job of its own, so that its outage holds up no other.
TMDB = _matching("tmdb", TmdbMatched, 50, "movie", "show", "season", "person")
MUSICBRAINZ = _matching("musicbrainz", MusicBrainzMatched, 10, "album", "artist")
OPENLIBRARY = _matching("openlibrary", OpenLibraryMatched, 10, "book", "author")
WIKIMEDIA = _matching("wikimedia", WikimediaMatched, 10, "comic_series", "artist", "author")
TMDB_ART = _downloading(
    "tmdb_art", TmdbArtDownloaded, "movie", "show", "season", "episode", "person"
)
COVER_ART = _downloading("cover_art", CoverArtDownloaded, "album")
OPENLIBRARY_ART = _downloading("openlibrary_art", OpenLibraryArtDownloaded, "book", "author")
WIKIPEDIA_ART = _downloading(
    "wikipedia_art", WikipediaArtDownloaded, "comic_series", "artist", "author"
)
EXPIRY = Job(
    name="expiry",
    version=1,
    stage="enriched",
    spec=Expiry,
    result=Expired,
    about=("expiry",),
    scope="any",
    tasks_per_order=500,
    open_orders=1,
)

MATCHING_JOBS = (TMDB, MUSICBRAINZ, OPENLIBRARY, WIKIMEDIA)
DOWNLOADING_JOBS = (TMDB_ART, COVER_ART, OPENLIBRARY_ART, WIKIPEDIA_ART)


class Provider(Record, frozen=True):
    name: str
    jobs: tuple[str, ...]
    needs: str  # The setting that turns it on.
    notice: str  # What must be shown wherever its data is.
    url: str
    logo_url: str | None = None  # If its terms ask for a logo too.


PROVIDERS = {
    "tmdb": Provider(
        "TMDB",
        (TMDB.name, TMDB_ART.name),
        "tmdb_key",
        "This product uses TMDB and the TMDB APIs but is not endorsed, certified, or otherwise "
        "approved by TMDB.",
        "https://www.themoviedb.org",
        "https://www.themoviedb.org/assets/2/v4/logos/v2/"
        "blue_short-8e7b30f73a4020692ccca9c88bafe5dcb6f8a62a4c6bc55cd9ba82bb2cd95f6c.svg",
    ),
    "musicbrainz": Provider(
        "MusicBrainz",
        (MUSICBRAINZ.name,),
        "contact",
        "Data from MusicBrainz, under CC0. Genres are under CC BY-NC-SA 3.0.",
        "https://musicbrainz.org",
    ),
    "coverart": Provider(
        "Cover Art Archive",
        (COVER_ART.name,),
        "contact",
        "Cover from the Cover Art Archive. Its copyright stays with its owner.",
        "https://coverartarchive.org",
    ),
    "openlibrary": Provider(
        "Open Library",
        (OPENLIBRARY.name, OPENLIBRARY_ART.name),
        "contact",
        "Data from Open Library.",
        "https://openlibrary.org",
    ),
    "wikidata": Provider(
        "Wikidata",
        (WIKIMEDIA.name,),
        "contact",
        "Data from Wikidata, under CC0.",
        "https://www.wikidata.org",
    ),
    "wikipedia": Provider(
        "Wikipedia",
        (WIKIMEDIA.name, WIKIPEDIA_ART.name),
        "contact",
        "Text from Wikipedia, under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)."
        " Each picture has its own licence, which the article links to.",
        "https://www.wikipedia.org",
    ),
}
