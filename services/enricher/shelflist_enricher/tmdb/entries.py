"""TMDB's replies as entries. Pure."""

import re
from collections.abc import Iterable, Mapping, Sequence

from shelflist_enricher.cleaning import addresses, name, prose, well_formed
from shelflist_enricher.languages import falling_back, in_languages, primary, with_english
from shelflist_enricher.tmdb.client import Kind
from shelflist_enricher.tmdb.replies import (
    Credits,
    Details,
    Episode,
    ExternalIds,
    ImageHost,
    Person,
    Season,
)
from shelflist_enricher.tmdb.texts import episode_text, region_of, text_in
from shelflist_events.answers import Entry, Link, Picture
from shelflist_events.items import MAX_PERSON_CHARS, Credit, Description, Part, Rating, Role
from shelflist_events.text import clean_name
from shelflist_media.dates import read_date
from shelflist_media.descriptions import distinct_labels

MAX_CAST = 50
MAX_GUEST_STARS = 20
MAX_CREW = 20
MAX_PORTRAITS = 10

_SITE = "https://www.themoviedb.org"
_JOBS: dict[str | None, Part] = {
    "Director": "director",
    "Writer": "writer",
    "Screenplay": "writer",
    "Story": "writer",
    "Teleplay": "writer",
    "Producer": "producer",
    "Original Music Composer": "composer",
}
_RASTER_PATH = re.compile(r"/[\w.-]+\.(?:jpe?g|png|webp)", re.ASCII | re.IGNORECASE)


def title_entry(
    kind: Kind, replies: Mapping[str, Details], languages: Sequence[str], host: ImageHost
) -> Entry:
    """Describe a movie, a series or a person. Replies are keyed by the language asked."""
    details = replies[languages[0]]
    texts = {tag: text_in(tag, details, replies.get(tag)) for tag in with_english(languages)}
    cast = _billed((details.aggregate_credits or details.credits or Credits()).cast, MAX_CAST)
    portraits = {
        str(person.id): portrait
        for person in cast[:MAX_PORTRAITS]
        for portrait in _picture(host, "poster", person.profile_path, host.profile_sizes, "h632")
    }
    return Entry(
        description=falling_back(_facts(kind, details, cast, languages), texts.values()),
        texts=in_languages(texts, languages),
        pictures=[
            *_picture(host, "poster", details.poster_path, host.poster_sizes, "w780"),
            *_picture(host, "poster", details.profile_path, host.profile_sizes, "h632"),
            *_picture(host, "fanart", details.backdrop_path, host.backdrop_sizes, "w1280"),
            *_picture(host, "logo", _logo_path(details, languages), host.logo_sizes, "w500"),
        ],
        portraits=portraits,
        links=[Link(f"{_SITE}/{kind}/{details.id}")],
    )


def season_entry(
    path: str, replies: Mapping[str, Season], languages: Sequence[str], host: ImageHost
) -> Entry:
    season = next(iter(replies.values()))
    year, date = read_date(season.air_date or "")
    texts = {
        tag: Description(title=name(reply.name), plot=prose(reply.overview))
        for tag, reply in replies.items()
    }
    return Entry(
        description=falling_back(Description(year=year, date=date), texts.values()),
        texts=in_languages(texts, languages),
        pictures=_picture(host, "poster", season.poster_path, host.poster_sizes, "w780"),
        links=[Link(_SITE + path)],
    )


def episode_entries(
    replies: Mapping[str, Season], languages: Sequence[str], host: ImageHost
) -> list[Entry]:
    by_number: dict[int, dict[str, Episode]] = {}
    for tag, season in replies.items():
        for episode in season.episodes:
            by_number.setdefault(episode.episode_number, {}).setdefault(tag, episode)
    return [_episode_entry(versions, languages, host) for versions in by_number.values()]


def _episode_entry(
    versions: Mapping[str, Episode], languages: Sequence[str], host: ImageHost
) -> Entry:
    episode = next(iter(versions.values()))
    texts = {tag: episode_text(version) for tag, version in versions.items()}
    facts = Description(
        number=episode.episode_number,
        date=read_date(episode.air_date or "")[1],
        runtime_minutes=_minutes(episode.runtime),
        ratings=_ratings(episode),
        credits=_credits(_billed(episode.guest_stars, MAX_GUEST_STARS), episode.crew),
        provider_ids=well_formed(tmdb=episode.id),
    )
    return Entry(
        description=falling_back(facts, texts.values()),
        texts=in_languages(texts, languages),
        pictures=_picture(host, "thumb", episode.still_path, host.still_sizes, "w780"),
    )


def _facts(
    kind: Kind, details: Details, cast: Sequence[Person], languages: Sequence[str]
) -> Description:
    year, date = read_date(details.release_date or details.first_air_date or details.birthday or "")
    ids = details.external_ids or ExternalIds()
    # A series' crew is that of its episodes; its own are those who created it.
    creators = [Person(job="Writer", id=it.id, name=it.name) for it in details.created_by]
    crew = details.credits.crew if kind == "movie" and details.credits else creators
    return Description(
        title=name(details.title or details.name),
        original_title=name(details.original_title or details.original_name),
        year=year,
        date=date,
        runtime_minutes=runtime_of(details),
        certification=_certification(details, languages),
        language=name(details.original_language) if details.original_language != "xx" else None,
        genres=distinct_labels(genre.name or "" for genre in details.genres),
        studios=distinct_labels(
            studio.name or "" for studio in details.networks or details.production_companies
        ),
        ratings=_ratings(details),
        credits=_credits(cast, crew),
        collection=name(
            details.belongs_to_collection.name if details.belongs_to_collection else ""
        ),
        provider_ids=well_formed(
            tmdb=details.id,
            imdb=ids.imdb_id or details.imdb_id,
            tvdb=ids.tvdb_id,
            wikidata=ids.wikidata_id,
        ),
    )


def runtime_of(details: Details) -> int | None:
    return _minutes(details.runtime or next(iter(details.episode_run_time or ()), None))


def _minutes(runtime: int | None) -> int | None:
    return runtime if runtime and 0 < runtime < 100_000 else None


def _ratings(rated: Details | Episode) -> tuple[Rating, ...]:
    if not (rated.vote_average and 0 < rated.vote_average <= 10):
        return ()
    return (Rating("tmdb", rated.vote_average, rated.vote_count),)


def _certification(details: Details, languages: Sequence[str]) -> str | None:
    rated = details.release_dates or details.content_ratings
    ratings = (
        rating
        for region in map(region_of, with_english(languages))
        for country in (rated.results if rated else ())
        if country.iso_3166_1 == region
        for rating in (country.rating, *(it.certification for it in country.release_dates))
    )
    return next(filter(None, map(name, ratings)), None)


def _billed(cast: Sequence[Person], limit: int) -> list[Person]:
    return sorted(cast, key=lambda person: (person.order is None, person.order or 0))[:limit]


def _credits(cast: Iterable[Person], crew: Iterable[Person]) -> tuple[Credit, ...]:
    chief_jobs = list(_JOBS)
    makers = sorted((it for it in crew if it.job in _JOBS), key=lambda it: chief_jobs.index(it.job))
    parts: list[tuple[Person, Part]] = [(person, "actor") for person in cast]
    parts += [(person, _JOBS[person.job]) for person in makers[:MAX_CREW]]
    credits_: dict[tuple[int | None, Part], Credit] = {}
    for person, part in parts:
        ids = well_formed(tmdb=person.id)
        if ids and (called := clean_name(person.name or "", MAX_PERSON_CHARS)):
            role = name(person.roles[0].character if person.roles else person.character)
            credits_.setdefault((person.id, part), Credit(called, part, role, ids))
    return tuple(credits_.values())


def _logo_path(details: Details, languages: Sequence[str]) -> str | None:
    paths = (
        logo.file_path
        for language in (*map(primary, with_english(languages)), None, "xx")
        for logo in (details.images.logos if details.images else ())
        if logo.iso_639_1 == language and _RASTER_PATH.fullmatch(logo.file_path)
    )
    return next(paths, None)


def _picture(
    host: ImageHost, role: Role, path: str | None, sizes: Sequence[str], wanted: str
) -> list[Picture]:
    if not (path and _RASTER_PATH.fullmatch(path)):
        return []
    size = wanted if wanted in sizes else "original"
    urls = addresses([f"{host.secure_base_url.rstrip('/')}/{size}{path}"])
    return [Picture(role, "tmdb", urls)] if urls else []
