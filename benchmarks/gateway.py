"""The gateway on 100,000 titles and 1,000,000 files, and under load during a scan and a rebuild.

python benchmarks/gateway.py [--titles 100000] [--keep DIR] [--only latency|load]

The large catalog is written straight into PostgreSQL, which takes minutes and about 2 GB; `--keep`
saves it for the next run. The load test scans real, empty files, as a rebuild needs a log.
"""

import argparse
import http.client
import itertools
import json
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import UUID

import psycopg

from shelflist_catalog.words import searchable
from shelflist_events.ordering import sort_key

SHELFLIST = [sys.executable, "-m", "shelflist_cli"]
GENRES = ["Drama", "Comedy", "Action", "Thriller", "Horror", "Romance", "Crime", "Western", "Noir"]
PAGE = """query($after: String, $sort: Sort! = TITLE, $down: Boolean! = false, $filter: Filter) {
  %s(first: 50, after: $after, sort: $sort, descending: $down, filter: $filter) {
    totalCount pageInfo { endCursor }
    nodes { id title year images { url blurhash } files { url durationMs segments { type } } } }
}"""
SEARCH = "query($text: String!) { search(query: $text) { nodes { id title images { url } } } }"

FILES = """
INSERT INTO files (id, library_id, directory_id, item_id, size, mtime_ns, inode, reading, added_at,
                   forced, hearing_impaired, tree, path, kind, role, rule)
SELECT gen_random_uuid(), items.library_id, directories.id, items.id, 5000000000, 0, 0, 0, added_at,
       false, false, title, title || '/' || title || suffix, kind, role, 'benchmark'
FROM items JOIN directories USING (library_id) JOIN (VALUES
    ('movie', '.mkv', 'video', 'feature'), ('movie', '-poster.jpg', 'image', 'poster'),
    ('movie', '-fanart.jpg', 'image', 'fanart'), ('movie', '.nfo', 'metadata', NULL),
    ('movie', '.en.srt', 'subtitle', NULL), ('show', '-poster.jpg', 'image', 'poster'),
    ('episode', '.mkv', 'video', 'episode'), ('episode', '-thumb.jpg', 'image', 'thumb'),
    ('album', '.jpg', 'image', 'poster'), ('track', '.flac', 'audio', 'track')
) AS made (type, suffix, kind, role) USING (type);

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
) AS found (kind, job, value) USING (kind);

INSERT INTO found_segments (file_id, season_id, ordinal, start_ms, end_ms, type, source)
SELECT files.id, parent_id, 0, 0, 30000, 'INTRO', 'audio'
FROM files JOIN items ON items.id = item_id WHERE role = 'episode';

INSERT INTO vocabulary SELECT DISTINCT unnest(tsvector_to_array(words)) FROM items;
INSERT INTO item_changes SELECT id, 1 FROM items;
UPDATE progress SET revision = revision + 1;
"""


class Client:
    """Plain and blocking, so that it adds little to what is measured."""

    def __init__(self, address: str, data: Path) -> None:
        self._connection = http.client.HTTPConnection(address, timeout=60)
        token = (data / "admin-token").read_text().strip()
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def query(self, query: str, **variables: object) -> dict:
        body = json.dumps({"query": query, "variables": variables}).encode()
        self._connection.request("POST", "/graphql", body, self._headers)
        answer = json.loads(self._connection.getresponse().read())
        if "errors" in answer or "data" not in answer:
            raise RuntimeError(answer)
        return next(iter(answer["data"].values()))


@contextmanager
def instance(data: Path, *options: str):
    command = [*SHELFLIST, "up", "--data", str(data), "--listen", "127.0.0.1:0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as up:
        try:
            yield urlsplit(up.stdout.readline().split()[1]).netloc
        finally:
            up.send_signal(signal.SIGINT)


def made_up_titles(rng: random.Random):
    """Words are as unevenly common as in real titles: one title in three has "the"."""
    syllables = ["".join(it) for it in itertools.product("bcdfghklmnprstvw", "aeiou", ["", *"nrs"])]
    words = ["the", "of", "love"]
    words += ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(100_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        yield " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(1, 6))).title()


def item_rows(count: int, libraries: dict[str, UUID]):
    """Of the titles, 70% are movies, 5% shows of 40 episodes, and 25% albums of 10 tracks."""
    rng = random.Random(1)
    titles = made_up_titles(rng)

    def row(kind, library, parent=None, number=None, cast=()):
        title, year = next(titles), rng.randint(1930, 2025)
        about = {"title": title, "year": year, "plot": "A plot of some length. " * 15}
        about["genres"] = rng.choices(GENRES, range(len(GENRES) * 10, 0, -10), k=2)
        about["credits"] = [{"name": "Some Body", "part": "actor", "role": "Someone"} for _ in cast]
        added = f"20{rng.randint(10, 25)}-0{rng.randint(1, 9)}-{rng.randint(10, 28)}"
        return (
            UUID(int=rng.getrandbits(128)), libraries[library], parent, added, number, year, True,
            kind, title, sort_key(title), json.dumps(about), list(cast), "{}", "{}", False,
            searchable(about, {}),
        )  # fmt: skip

    people = [row("person", "movies") for _ in range(count // 2)]
    yield from people
    for _ in range(count * 70 // 100):
        yield row("movie", "movies", cast=[it[0] for it in rng.sample(people, 10)])
    for _ in range(count * 5 // 100):
        yield (show := row("show", "shows"))
        for number in range(1, 5):
            yield (season := row("season", "shows", show[0], number))
            yield from (row("episode", "shows", season[0], it) for it in range(1, 11))
    for _ in range(count * 25 // 100):
        yield (album := row("album", "music"))
        yield from (row("track", "music", album[0], it) for it in range(1, 11))


def fill(db: psycopg.Connection, count: int) -> None:
    libraries = dict(db.execute("SELECT type, id FROM libraries"))
    columns = """id, library_id, parent_id, added_at, number, year, live, type, title, sort_key,
                 description, people, sources, translations, unidentified, words"""
    with db.cursor().copy(f"COPY items ({columns}) FROM STDIN") as copy:
        for row in item_rows(count, libraries):
            copy.write_row(row)
    db.execute(FILES)
    db.execute("VACUUM ANALYZE")


def report(name: str, ask, cases, target: str) -> None:
    """The first answer is shown apart, as it may have to count the whole list."""
    times = []
    for case in itertools.islice(itertools.cycle(cases), 201):
        started = time.perf_counter()
        ask(case)
        times.append((time.perf_counter() - started) * 1000)
    marks = statistics.quantiles(times[1:], n=20)
    print(
        f"{name:34} p50 {marks[9]:5.1f}  p95 {marks[18]:5.1f}  first {times[0]:6.1f} ms  {target}"
    )


def time_pages(client: Client, db: psycopg.Connection) -> None:
    def pages(name, root="movies", **variables):
        query = PAGE % root
        report(name, lambda it: client.query(query, **it), [variables], "target 15 and 40")

    pages("first page")
    for sort in ("TITLE", "YEAR", "ADDED"):
        cursors = "query($s: Sort!) { movies(first: 51, sort: $s, descending: true) {"
        end = client.query(f"{cursors} pageInfo {{ endCursor }} }} }}", s=sort)["pageInfo"]
        pages(f"last page by {sort.lower()}", sort=sort, after=end["endCursor"])
    (person,) = db.execute("SELECT people[1]::text FROM items WHERE type = 'movie'").fetchone()
    for wanted in ({"genre": "drama"}, {"genre": "noir"}, {"year": 1999}, {"personId": person}):
        pages(f"filter {str(wanted)[:26]}", filter=wanted)
    pages("filter failed", filter={"state": "FAILED"})
    pages("newest episodes", "episodes", sort="ADDED", down=True)
    pages("tracks", "tracks")


def time_search(client: Client, db: psycopg.Connection) -> None:
    rng = random.Random(2)
    sample = "SELECT title FROM items WHERE type = 'movie' ORDER BY id LIMIT 200"
    titles = [title for (title,) in db.execute(sample)]

    def mistyped(title):
        at = rng.randrange(len(title))
        return title[:at] + rng.choice("aeiost") + title[at + 1 :]

    for name, texts in {
        "whole titles": titles,
        "one word": [rng.choice(title.split()) for title in titles],
        "while typing": [title[: rng.randint(1, len(title))] for title in titles],
        "with a typo": [mistyped(title) for title in titles],
    }.items():
        report(f"search, {name}", lambda it: client.query(SEARCH, text=it), texts, "target p95 50")


def latency(folder: Path, count: int) -> None:
    options = []
    for kind in ("movies", "shows", "music"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
        options += [f"--{kind}", str(folder / kind)]
    with instance(data := folder / "large", *options) as address:
        url = json.loads((data / "run/servers.json").read_text())["urls"]["postgres"]
        with psycopg.connect(url, autocommit=True, options="-c search_path=catalog") as db:
            if not db.execute("SELECT FROM items LIMIT 1").rowcount:
                subprocess.run([*SHELFLIST, "scan", "--data", str(data)], check=True)
                fill(db, count)
            sizes = "SELECT (SELECT count(*) FROM items), (SELECT count(*) FROM files)"
            print("{:,} items and {:,} files".format(*db.execute(sizes).fetchone()))
            time_pages(Client(address, data), db)
            time_search(Client(address, data), db)


def load(folder: Path) -> bool:
    titles, root = made_up_titles(random.Random(3)), folder / "films"
    for title in itertools.islice(titles, 3000):
        (root / title).mkdir(parents=True, exist_ok=True)
        for name in ("film.mkv", "film.nfo", "poster.jpg"):
            (root / title / name).touch()
    done, outcomes = threading.Event(), []

    def read(client):
        while not done.is_set():
            try:
                client.query(PAGE % "movies")
                client.query(SEARCH, text="the lvoe")
                outcomes.append(None)
            except (RuntimeError, OSError, ValueError, http.client.HTTPException) as error:
                outcomes.append(error)

    with instance(data := folder / "busy") as address:
        readers = [threading.Thread(target=read, args=[Client(address, data)]) for _ in range(20)]
        for reader in readers:
            reader.start()
        try:
            for command in (["scan", "--movies", str(root), "--until", "listed"], ["rebuild"]):
                subprocess.run([*SHELFLIST, *command, "--data", str(data)], check=True)
        finally:
            done.set()
            for reader in readers:
                reader.join()
    errors = list(filter(None, outcomes))
    print(f"20 clients, scan and rebuild: {len(outcomes) * 2} requests, {len(errors)} errors")
    print(*errors[:3], sep="\n")
    return not errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--titles", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="DIR")
    parser.add_argument("--only", choices=("latency", "load"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "load":
            latency(options.keep or Path(scratch), options.titles)
        return 0 if options.only == "latency" or load(Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
