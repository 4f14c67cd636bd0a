"""Twenty clients that read through a real first scan and a real rebuild.

The files are empty, but for the NFOs, so the catalog gets its full size and every probe fails.
Analysis is paused. There are ten files to a title. A client waits up to 4 s between requests.
"""

import itertools
import json
import random
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.gateway_client import SEARCH, Client, WrongAnswerError, instance, page_query
from benchmarks.made_up_catalog import GENRES, made_up_titles

CLIENTS = 20
_PAUSE_S = 2  # On average, between an answer and that client's next request.
_BESIDE_A_MOVIE = (
    ".mkv", ".en.srt", ".nl.srt", ".fr.srt", "-poster.jpg", "-fanart.jpg", "-clearlogo.png",
    "-banner.jpg", "-landscape.jpg",
)  # fmt: skip


class Readers:
    def __init__(self) -> None:
        self.phase: str | None = "scan"
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[WrongAnswerError] = []

    def read(self, client: Client, rng: random.Random) -> None:
        movies = partial(client.query, page_query("movies"))
        requests = [
            movies,
            partial(movies, sort="ADDED", down=True),
            partial(movies, sort="YEAR", filter={"genre": "Opera"}),
            partial(client.query, page_query("episodes")),
            partial(client.query, SEARCH, text="the lvoe"),
            partial(client.open, "/"),
        ]
        while phase := self.phase:
            started = time.perf_counter()
            try:
                rng.choice(requests)()
            except WrongAnswerError as error:
                self.errors.append(error)
            self.seconds[phase].append(time.perf_counter() - started)
            time.sleep(rng.uniform(0, 2 * _PAUSE_S))

    def report(self, phase: str, seconds: float) -> None:
        times = [it * 1000 for it in self.seconds[phase]] or [0]
        p95 = sorted(times)[len(times) * 95 // 100]
        print(
            f"{phase:8}{seconds:5.0f} s, {len(self.seconds[phase]):6,} requests: p50"
            f" {statistics.median(times):.0f}, p95 {p95:.0f}, slowest {max(times):.0f} ms",
            flush=True,
        )


def load(folder: Path, titles: int) -> bool:
    """Return whether every request was answered, and the rebuild kept every title."""
    roots = [it for kind in ("movies", "shows", "music") for it in (f"--{kind}", folder / kind)]
    print(f"{titles:,} titles in {_make_files(folder, titles):,} files", flush=True)
    readers, found = Readers(), []
    with instance(folder / "busy") as running:
        running.run("pause")
        threads = [
            threading.Thread(target=readers.read, args=[running.client(), random.Random(seed)])
            for seed in range(CLIENTS)
        ]
        for thread in threads:
            thread.start()
        try:
            for command in (["scan", *roots, "--until", "listed"], ["rebuild"]):
                readers.phase, started = command[0], time.perf_counter()
                running.run(*command)
                readers.report(command[0], time.perf_counter() - started)
                libraries = json.loads(running.run("status", "--json"))["libraries"]
                found.append(sum(library["titles"] for library in libraries))
        finally:
            readers.phase = None
            for thread in threads:
                thread.join()
    print("{:,} titles after the scan and {:,} after the rebuild".format(*found))
    print(f"{CLIENTS} clients, {len(readers.errors)} errors", *readers.errors[:3], sep="\n")
    return not readers.errors and found == [titles, titles]


def _make_files(folder: Path, titles: int) -> int:
    count = 0
    for place, files in itertools.islice(_folders(), titles):
        (folder / place).mkdir(parents=True)
        for name, text in files.items():
            with open(f"{folder}/{place}/{name}", "wb", buffering=0) as file:
                file.write(text.encode())
        count += len(files)
    return count


def _folders() -> Iterator[tuple[str, dict[str, str]]]:
    """Of twenty titles, one is a show and one an album."""
    rng = random.Random(3)
    for number, words in enumerate(made_up_titles(rng)):
        title = f"{words} No {number}"
        name = f"{title} ({rng.randint(1930, 2025)})"
        if number % 20 == 1:
            yield f"shows/{name}", {f"{title} S01E{it:02}.mkv": "" for it in range(1, 11)}
        elif number % 20 == 2:
            tracks = {f"{it:02} - {words}.flac": "" for it in range(1, 11)}
            yield f"music/Artist {number // 100}/{name}", tracks
        else:
            genres = "".join(f"<genre>{it}</genre>" for it in GENRES if rng.random() < GENRES[it])
            nfo = f"<movie><title>{title}</title>{genres}</movie>"
            yield (
                f"movies/{name}",
                {f"{name}{it}": "" for it in _BESIDE_A_MOVIE} | {"movie.nfo": nfo},
            )
