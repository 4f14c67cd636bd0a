"""A fully analyzed catalog, written straight into PostgreSQL. No log or media file backs it.

There are ten files to a title. Of the titles, 70% are movies, 5% shows of 40 episodes, and 25%
albums of 10 tracks. Every filter has values that are common, rare and in between. As after a scan,
an item's files lie together, and their ids begin alike.
"""

import itertools
import json
import random
from collections.abc import Iterator
from uuid import UUID

import psycopg

from shelflist_catalog.words import searchable
from shelflist_events.ordering import sort_key

LIBRARIES = {"films": "movies", "kids": "movies", "tv": "shows", "music": "music"}
# The share of titles that have each genre.
GENRES = {"Drama": 0.4, "Comedy": 0.25, "Horror": 0.1, "Noir": 0.04, "Opera": 0.015, "Mime": 0.001}

_COLUMNS = """id, library_id, parent_id, added_at, number, year, live, type, title, sort_key,
              description, people, sources, translations, unidentified, words"""
_FILES = """
INSERT INTO files (id, library_id, directory_id, item_id, size, mtime_ns, inode, reading, added_at,
                   forced, hearing_impaired, tree, path, kind, role, rule)
SELECT overlay(md5(items.id || suffix) PLACING left(items.id::text, 8) FROM 1)::uuid,
       items.library_id, directories.id, items.id, 5000000000, 0, 0, 0, added_at,
       false, false, title, title || '/' || title || suffix, kind, role, 'benchmark'
FROM items JOIN directories USING (library_id) JOIN (VALUES
    ('movie', '.mkv', 'video', 'feature'), ('movie', '-poster.jpg', 'image', 'poster'),
    ('movie', '-fanart.jpg', 'image', 'fanart'), ('movie', '.nfo', 'metadata', NULL),
    ('movie', '.en.srt', 'subtitle', NULL), ('show', '-poster.jpg', 'image', 'poster'),
    ('episode', '.mkv', 'video', 'episode'), ('episode', '-thumb.jpg', 'image', 'thumb'),
    ('album', '.jpg', 'image', 'poster'), ('track', '.flac', 'audio', 'track')
) AS made (type, suffix, kind, role) USING (type)
ORDER BY 1;

INSERT INTO results (subject_id, job, input_key, value)
SELECT id, job, '', value::jsonb FROM files JOIN (VALUES
    ('image', 'blurhash', '{"blurhash": "LEHV6nWB2yk8pyo0adR*.7kCMdnj",
        "width": 1000, "height": 1500}'),
    ('video', 'crop', '{"crop": [1920, 800, 0, 140]}'),
    ('video', 'probe', '{"container": "matroska", "duration_ms": 5400000, "streams": [
        {"index": 0, "type": "video", "codec": "h264", "width": 1920, "height": 1080},
        {"index": 1, "type": "audio", "codec": "ac3", "channels": 6, "language": "en"},
        {"index": 2, "type": "subtitle", "codec": "subrip", "language": "nl"}]}'),
    ('audio', 'tags', '{"description": {}, "duration_ms": 200000, "stream": {"codec": "flac"}}')
) AS found (kind, job, value) USING (kind)
ORDER BY job, id;

UPDATE results SET value = NULL, error = 'The file is cut short.'
WHERE job IN ('probe', 'tags') AND subject_id < '0080ffff-0000-0000-0000-000000000000';

INSERT INTO matches (item_id, job, matched_at, records, match)
SELECT id, 'tmdb', now(), '{}',
       '{"candidates": [{"title": "Another", "provider_ids": {"tmdb": "1"}}]}'
FROM items WHERE unidentified AND id < '40000000-0000-0000-0000-000000000000';

INSERT INTO found_segments (file_id, season_id, ordinal, start_ms, end_ms, type, source)
SELECT files.id, parent_id, 0, 0, 30000, 'INTRO', 'audio'
FROM files JOIN items ON items.id = item_id WHERE role = 'episode';

INSERT INTO vocabulary SELECT DISTINCT unnest(tsvector_to_array(words)) FROM items;
INSERT INTO item_changes SELECT id, 1 FROM items;
UPDATE progress SET revision = revision + 1;
"""


def fill(db: psycopg.Connection, titles: int) -> None:
    """The catalog must have the empty `LIBRARIES`."""
    libraries = dict(db.execute("SELECT name, id FROM libraries"))
    with db.cursor().copy(f"COPY items ({_COLUMNS}) FROM STDIN") as copy:
        for row in _item_rows(titles, libraries):
            copy.write_row(row)
    db.execute(_FILES)
    db.execute("VACUUM ANALYZE")


def made_up_titles(rng: random.Random) -> Iterator[str]:
    """Words are as unevenly common as in real titles: one title in three has "the"."""
    syllables = ["".join(it) for it in itertools.product("bcdfghklmnprstvw", "aeiou", ["", *"nrs"])]
    words = ["the", "of", "love"]
    words += ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(100_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        yield " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(1, 6))).title()


def _item_rows(count: int, libraries: dict[str, UUID]) -> Iterator[tuple]:
    rng = random.Random(1)
    titles = made_up_titles(rng)

    def row(kind, library, parent=None, number=None, cast=()):
        title, year = next(titles), max(1900, 2025 - int(rng.expovariate(1 / 15)))
        about = {"title": title, "year": year, "plot": "A plot of some length. " * 15}
        about["genres"] = [genre for genre, share in GENRES.items() if rng.random() < share]
        about["credits"] = [{"name": "Some Body", "part": "actor", "role": "Someone"} for _ in cast]
        added = f"20{rng.randint(10, 25)}-0{rng.randint(1, 9)}-{rng.randint(10, 28)}"
        unidentified = kind in ("movie", "show", "album") and rng.random() < 0.03
        return (
            UUID(int=rng.getrandbits(128)), libraries.get(library), parent, added, number, year,
            True, kind, title, sort_key(title), json.dumps(about), list(cast), "{}", "{}",
            unidentified, searchable(about, {}),
        )  # fmt: skip

    # Most people are known only to a provider, and have no library.
    people = [row("person", "films" if n % 5 == 4 else None) for n in range(count // 2)]
    artists = [row("artist", "music") for _ in range(count // 20 + 1)]
    yield from people + artists

    def credited(among, most):
        """The first of them has a hundredth or more of all credits."""
        return {among[int(len(among) * rng.random() ** 2.5)][0] for _ in range(most)}

    for n in range(count * 70 // 100):
        yield row("movie", "kids" if n % 70 == 0 else "films", cast=credited(people, 10))
    for _ in range(count * 5 // 100):
        yield (show := row("show", "tv", cast=credited(people, 10)))
        for number in range(1, 5):
            yield (season := row("season", "tv", show[0], number))
            yield from (row("episode", "tv", season[0], it) for it in range(1, 11))
    for _ in range(count * 25 // 100):
        yield (album := row("album", "music", cast=(artist := credited(artists, 1))))
        yield from (row("track", "music", album[0], it, artist) for it in range(1, 11))
