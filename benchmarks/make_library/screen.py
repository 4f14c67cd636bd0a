"""Movies and shows."""

from collections.abc import Iterator
from itertools import count, islice

from benchmarks.make_library.maker import GIVEN, Maker, Row
from benchmarks.make_library.markup import elements, nfo
from benchmarks.make_library.templates import STAMP, VIDEO_RECIPES, Template

FILM_GENRES = "Action Adventure Animation Comedy Crime Drama Fantasy Horror Thriller".split()


def details(maker: Maker, providers: list[str], actors: int) -> tuple[str, Row]:
    """Return the NFO elements that every video item has, and the row fields they imply."""
    number = next(maker.ids)
    ids = {name: f"tt9{number}" if name == "imdb" else str(number) for name in providers}
    director, *cast = maker.people(actors + 1)
    xml = elements(plot=maker.prose(8), director=director)
    for name, value in ids.items():
        default = str(name == providers[0]).lower()
        xml += f'  <uniqueid type="{name}" default="{default}">{value}</uniqueid>\n'
    score = elements(value=maker.rng.randint(30, 95) / 10, votes=maker.rng.randint(9, 9999))
    xml += f'  <ratings><rating name="default" max="10">\n{score}  </rating></ratings>\n'
    for order, name in enumerate(cast):
        actor = elements(name=name, role=maker.rng.choice(GIVEN), order=order)
        xml += f"  <actor>\n{actor}  </actor>\n"
    return xml, {"provider_ids": ids}


def write_video(maker: Maker, library: str, stem: str, templates: list[Template]) -> Row:
    template = maker.rng.choice(templates)
    path = f"{stem}.{template.extension}"
    stamp = maker.rng.randbytes(16).hex().encode()
    maker.write(library, path, template.data.replace(STAMP, stamp))
    for language, share in (("en", 0.5), ("nl", 0.15), ("en.forced", 0.03)):
        if maker.chance(share):
            cue = "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n{1}\n\n"
            cues = "".join(cue.format(n, maker.prose(1)) for n in range(1, 9))
            maker.write(library, f"{stem}.{language}.srt", cues)
    return {"path": path, "kind": "video", "duration_ms": template.duration_ms}


def video_format(maker: Maker) -> list[Template]:
    return maker.rng.choices(maker.video, [recipe[0] for recipe in VIDEO_RECIPES])[0]


def movies(maker: Maker) -> Iterator[Row]:
    while True:
        title, year = maker.unique_title(), maker.rng.randint(1950, 2024)
        genres = maker.rng.sample(FILM_GENRES, maker.rng.randint(1, 3))
        name = f"{title} ({year})"
        folder = f"{genres[0]}/{name}" if maker.chance(0.2) else name
        xml, fields = details(maker, ["tmdb", "imdb"], actors=maker.rng.randint(6, 15))
        head = elements(title=title, year=year, premiered=f"{year}-06-15", genre=genres)
        maker.write("movies", f"{folder}/movie.nfo", nfo("movie", head + xml))
        poster = maker.rng.choice(["poster.jpg", "folder.jpg"])
        maker.write("movies", f"{folder}/{poster}", maker.poster.next())
        if maker.chance(0.6):
            maker.write("movies", f"{folder}/fanart.jpg", maker.fanart.next())
        row = write_video(maker, "movies", f"{folder}/{name}", video_format(maker))
        item = {"role": "feature", "item_type": "movie", "title": title, "year": year}
        yield row | item | fields | {"genres": genres}


def shows(maker: Maker) -> Iterator[Row]:
    while True:
        title, year = maker.unique_title(), maker.rng.randint(1980, 2018)
        folder = f"{title} ({year})"
        xml, _ = details(maker, ["tvdb", "tmdb"], actors=maker.rng.randint(6, 12))
        genres = maker.rng.sample(FILM_GENRES, 2)
        head = elements(title=title, year=year, premiered=f"{year}-01-01", genre=genres)
        maker.write("shows", f"{folder}/tvshow.nfo", nfo("tvshow", head + xml))
        maker.write("shows", f"{folder}/poster.jpg", maker.poster.next())
        maker.write("shows", f"{folder}/fanart.jpg", maker.fanart.next())
        for season in range(0 if maker.chance(0.2) else 1, maker.rng.randint(2, 7)):
            yield from season_of(maker, folder, title, year, season)


def season_of(maker: Maker, show_folder: str, show: str, year: int, season: int) -> Iterator[Row]:
    folder = f"{show_folder}/Season {season:02}" if season else f"{show_folder}/Specials"
    if season:
        maker.write("shows", f"{show_folder}/season{season:02}-poster.jpg", maker.poster.next())
    templates, numbers = video_format(maker), count(1)
    for _ in range(maker.rng.choice([6, 8, 10, 13, 22]) if season else 2):
        episodes = list(islice(numbers, 2 if maker.chance(0.02) else 1))
        stem = f"{folder}/{show} - S{season:02}" + "-".join(f"E{n:02}" for n in episodes)
        titles = [maker.title() for _ in episodes]
        bodies = []
        for number, title in zip(episodes, titles, strict=True):
            aired = f"{year + season}-{1 + number // 4:02}-{1 + number % 4 * 7:02}"
            head = elements(title=title, season=season, episode=number, aired=aired)
            bodies.append(head + details(maker, ["tvdb"], actors=3)[0])
        maker.write("shows", f"{stem}.nfo", nfo("episodedetails", *bodies))
        if maker.chance(0.7):
            maker.write("shows", f"{stem}-thumb.jpg", maker.thumb.next())
        item = {"role": "episode", "item_type": "episode", "title": titles[0], "year": year}
        place = {"series": show, "season": season, "episodes": episodes}
        yield write_video(maker, "shows", stem, templates) | item | place
