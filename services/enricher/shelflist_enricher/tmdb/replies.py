"""The parts of TMDB's replies that are used. Movies and series name the same things apart."""

from msgspec import Struct


class Named(Struct):
    name: str | None = None


class Titled(Struct, kw_only=True):
    id: int
    title: str | None = None
    name: str | None = None
    original_title: str | None = None
    original_name: str | None = None
    release_date: str | None = None
    first_air_date: str | None = None
    origin_country: list[str] | None = None


class Page(Struct):
    results: list[Titled]
    total_pages: int = 1


class Found(Struct):
    movie_results: list[Titled] = []
    tv_results: list[Titled] = []


class Part(Struct):
    character: str | None = None


class Person(Part):
    id: int | None = None
    job: str | None = None
    name: str | None = None
    profile_path: str | None = None
    order: int | None = None
    roles: list[Part] = []  # In a series' credits, instead of `character`.


class Credits(Struct):
    cast: list[Person] = []
    crew: list[Person] = []


class Image(Struct):
    file_path: str
    iso_639_1: str | None = None


class Images(Struct):
    logos: list[Image] = []


class ExternalIds(Struct):
    imdb_id: str | None = None
    tvdb_id: int | str | None = None
    wikidata_id: str | None = None


class Text(Struct):
    title: str | None = None
    name: str | None = None
    tagline: str | None = None
    overview: str | None = None
    biography: str | None = None


class Translation(Struct):
    iso_639_1: str | None = None
    iso_3166_1: str | None = None
    data: Text | None = None


class Translations(Struct):
    translations: list[Translation] = []


class Release(Struct):
    certification: str | None = None


class CountryRating(Struct):
    iso_3166_1: str | None = None
    rating: str | None = None
    release_dates: list[Release] = []


class CountryRatings(Struct):
    results: list[CountryRating] = []


class SeasonSummary(Struct):
    season_number: int
    air_date: str | None = None


class Details(Titled, kw_only=True):
    """Of a movie, a series or a person, with all that is appended."""

    original_language: str | None = None
    tagline: str | None = None
    overview: str | None = None
    biography: str | None = None
    birthday: str | None = None
    runtime: int | None = None
    episode_run_time: list[int] | None = None
    genres: list[Named] = []
    networks: list[Named] = []
    production_companies: list[Named] = []
    belongs_to_collection: Named | None = None
    vote_average: float | None = None
    vote_count: int | None = None
    poster_path: str | None = None
    backdrop_path: str | None = None
    profile_path: str | None = None
    imdb_id: str | None = None
    created_by: list[Person] = []
    seasons: list[SeasonSummary] = []
    credits: Credits | None = None
    aggregate_credits: Credits | None = None
    images: Images | None = None
    external_ids: ExternalIds | None = None
    translations: Translations | None = None
    release_dates: CountryRatings | None = None
    content_ratings: CountryRatings | None = None


class Episode(Struct):
    episode_number: int
    id: int | None = None
    name: str | None = None
    overview: str | None = None
    air_date: str | None = None
    runtime: int | None = None
    still_path: str | None = None
    vote_average: float | None = None
    vote_count: int | None = None
    crew: list[Person] = []
    guest_stars: list[Person] = []


class Season(Struct):
    episodes: list[Episode]
    name: str | None = None
    overview: str | None = None
    air_date: str | None = None
    poster_path: str | None = None


class ImageHost(Struct):
    secure_base_url: str
    poster_sizes: list[str] = []
    backdrop_sizes: list[str] = []
    logo_sizes: list[str] = []
    profile_sizes: list[str] = []
    still_sizes: list[str] = []


class Configuration(Struct):
    images: ImageHost
