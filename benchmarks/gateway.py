"""The gateway's answers at a given size, and under load during a scan and a rebuild.

python -m benchmarks.gateway [--files 1000000] [--keep DIR] [--only latency|load]

For latency, the catalog is written straight into PostgreSQL. A million files take a minute and
2 GB, which `--keep` saves for the next run. Each case is asked once right after a change to the
catalog, when nothing is remembered, and then again; a list's first page is followed by its next
ones. A row shows its slowest case's p50, the p95 of all, and the slowest answer after a change.
"""

import argparse
import itertools
import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from uuid import uuid4

import psycopg

from benchmarks.gateway_client import SEARCH, Client, Instance, instance, page_query
from benchmarks.gateway_load import load
from benchmarks.made_up_catalog import GENRES, LIBRARIES, fill
from benchmarks.suite import read_through

Ask = Callable[[], object]

_FILES_PER_TITLE = 10
_REPEATS = 21
_QUIET_S = 3
_SORTS = ("TITLE", "YEAR", "ADDED")
_END = """query($sort: Sort!, $filter: Filter) {
  %s(first: 51, sort: $sort, descending: true, filter: $filter) { pageInfo { endCursor } } }"""
_ALL_OF_A_FILE = """id url name size durationMs container error crop { width height x y }
  streams { type codec width height channels language } subtitles { language url }
  chapters { title startMs } segments { type startMs endMs }"""
_BY_CREDITS = """SELECT person::text FROM items, unnest(people) person WHERE type = 'movie'
                 GROUP BY 1 ORDER BY count(*) DESC, 1"""


class Timer:
    def __init__(self, running: Instance, db: psycopg.Connection) -> None:
        self._db = db
        self._libraries = dict(db.execute("SELECT name, id::text FROM libraries"))
        self._admin = running.client()
        chosen = ("--library", "kids", "--library", "tv")
        self._viewer = running.client(running.run("token", "create", uuid4().hex, *chosen))

    def lists(self) -> None:
        self._heading("50 movies by title, with images and files", "15 and 40")
        first, last, *_viewers = self._pages("movies", ["TITLE"])
        self._report("first pages", [first], repeats=200)
        self._report("last page", [last], repeats=200)
        in_full = _page_by_page(partial(self._admin.query, page_query("movies", _ALL_OF_A_FILE)))
        self._report("with all of each file", [partial(next, in_full)], repeats=200)
        self._heading("Likewise in each sort, first pages and last, admin and viewer", "15 and 40")
        star, *_others, extra = self._column(_BY_CREDITS)
        filters = {
            "all": {},
            **{f"library {it}": {"libraryId": self._libraries[it]} for it in ("films", "kids")},
            **{f"genre of {share:.1%}": {"genre": genre} for genre, share in GENRES.items()},
            "common year": {"year": 2024},
            "rare year": {"year": 1950},
            "most credited person": {"personId": star},
            "least credited person": {"personId": extra},
            **{it.lower(): {"state": it} for it in ("UNIDENTIFIED", "WAITING", "FAILED")},
        }
        for name, wanted in filters.items():
            self._report(name, self._pages("movies", _SORTS, wanted))
        self._heading("50 of another list, likewise", "15 and 40")
        self._report("all titles", self._pages("items", _SORTS))
        self._report("people", self._pages("people", ["TITLE"]))
        for root, sort in itertools.product(("episodes", "tracks"), _SORTS):
            self._report(f"{root} by {sort.lower()}", self._pages(root, [sort]))

    def search(self) -> None:
        self._heading("Search", "p95 50")
        rng, titles = random.Random(2), self._some("title", "movie", 200)

        def mistyped(title: str) -> str:
            at = rng.randrange(len(title))
            return title[:at] + rng.choice("aeiost") + title[at + 1 :]

        for name, texts in {
            "whole titles": titles,
            "one word": [rng.choice(title.split()) for title in titles],
            "while typing": [title[: rng.randint(1, len(title))] for title in titles],
            "with a typo": [mistyped(title) for title in titles],
        }.items():
            for label, client in ((name, self._admin), (f"{name}, viewer", self._viewer)):
                answers = (client.query(SEARCH, text=it) for it in itertools.cycle(texts))
                self._report(label, [partial(next, answers)], repeats=200)

    def web_pages(self) -> None:
        self._heading("Web pages", "none")
        grids = [f"/libraries/{it}" for it in self._libraries.values()]
        searches = [f"/search?{urlencode({'q': it})}" for it in self._some("title", "movie", 5)]
        items = {
            f"item: {kind}": [f"/items/{it}" for it in self._some("id::text", kind, 3)]
            for kind in ("movie", "show", "season", "album", "artist", "person")
        }
        for name, paths in {
            "home": ["/"],
            "grid": grids,
            "grid, filtered": [f"{it}?genre=Noir&sort=added" for it in grids],
            **items,
            "item: most credited person": [f"/items/{self._column(_BY_CREDITS)[0]}"],
            "search": searches,
            "review": [f"/review?show={it}" for it in ("waiting", "unidentified", "failed")],
        }.items():
            self._admin.open(paths[0])  # Compiles its templates.
            self._report(name, [partial(self._admin.open, path) for path in paths])

    def _pages(self, root: str, sorts: Iterable[str], wanted: dict | None = None) -> Iterator[Ask]:
        clients: list[Client] = [self._admin, self._viewer]
        for client, sort in itertools.product(clients, sorts):
            end = client.query(_END % root, sort=sort, filter=wanted)["pageInfo"]["endCursor"]
            ask = partial(client.query, page_query(root), sort=sort, filter=wanted)
            yield partial(next, _page_by_page(ask))
            yield partial(ask, after=end)

    def _heading(self, text: str, target: str) -> None:
        print(f"\n{text}. Target: {target}.\n{'ms':28}{'p50':>7}{'p95':>7}{'changed':>9}")

    def _report(self, name: str, cases: Iterable[Ask], repeats: int = _REPEATS) -> None:
        firsts, runs = [], []
        for ask in cases:
            self._db.execute("UPDATE progress SET revision = revision + 1")
            firsts.append(_milliseconds(ask))
            runs.append([_milliseconds(ask) for _ in range(repeats)])
        p50 = max(map(statistics.median, runs))
        p95 = statistics.quantiles(itertools.chain(*runs), n=20, method="inclusive")[-1]
        print(f"{name:28}{p50:7.1f}{p95:7.1f}{max(firsts):9.0f}", flush=True)

    def _some(self, column: str, kind: str, count: int) -> list[str]:
        return self._column(
            f"SELECT {column} FROM items WHERE type = '{kind}' ORDER BY id LIMIT {count}"
        )

    def _column(self, query: str) -> list[str]:
        return [value for (value,) in self._db.execute(query)]


def _page_by_page(ask: Callable[..., dict]) -> Iterator[None]:
    after = None
    while True:
        page = ask(after=after)["pageInfo"]
        after = page["endCursor"] if page["hasNextPage"] else None
        yield


def _milliseconds(ask: Ask) -> float:
    started = time.perf_counter()
    ask()
    return (time.perf_counter() - started) * 1000


def _let_settle(db: psycopg.Connection) -> None:
    """After a start, the projector and the janitor each pass over the catalog."""
    busy = "SELECT FROM pg_stat_activity WHERE state = 'active' AND pid <> pg_backend_pid()"
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < _QUIET_S:
        if db.execute(busy).rowcount:
            quiet_since = time.monotonic()
        time.sleep(0.1)


def latency(folder: Path, titles: int) -> None:
    for name in LIBRARIES:
        (folder / name).mkdir(parents=True, exist_ok=True)
    with instance(folder / "data") as running:
        url = json.loads((running.data / "run/servers.json").read_text())["urls"]["postgres"]
        with psycopg.connect(url, autocommit=True, options="-c search_path=catalog") as db:
            if not db.execute("SELECT FROM items LIMIT 1").rowcount:
                running.run("scan", *(f"--{kind}={folder / it}" for it, kind in LIBRARIES.items()))
                fill(db, titles)
            sizes = "SELECT (SELECT count(*) FROM items), (SELECT count(*) FROM files)"
            print("{:,} items and {:,} files".format(*db.execute(sizes).fetchone()))
            _let_settle(db)
            read_through(running.data, "postgres")
            timer = Timer(running, db)
            timer.lists()
            timer.search()
            timer.web_pages()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1_000_000, help="at least 200")
    parser.add_argument("--keep", type=Path, metavar="DIR")
    parser.add_argument("--only", choices=("latency", "load"))
    options = parser.parse_args()
    titles = options.files // _FILES_PER_TITLE
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "load":
            latency(options.keep or Path(scratch, "latency"), titles)
        return 0 if options.only == "latency" or load(Path(scratch), titles) else 1


if __name__ == "__main__":
    sys.exit(main())
