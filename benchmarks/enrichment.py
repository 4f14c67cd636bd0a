"""Enriches a library of movies with two enrichers, against a local stand-in for TMDB.

python -m benchmarks.enrichment [--movies N] [--latency SECONDS] [--no-pictures]

Every movie needs a search and a details request. The time that the rate limit allows is the number
of requests divided by the limit; it is compared with the time from the first request to the last.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from shelflist_cli.embedded.nats import Nats
from shelflist_cli.embedded.postgres import Postgres
from shelflist_runtime.provider_settings import ProviderSettings
from tests.support.providers import StandIns
from tests.support.videos import make_video

COMMAND = [sys.executable, "-m", "shelflist_cli"]
HOSTS = (["projector"], ["scanner", "analyzer", "segments"], ["enricher"], ["enricher"])
RATE, MOST_RATIO = ProviderSettings().tmdb_rate, 1.2


def invent(tmdb, root, count, *, pictures):
    chance = random.Random(1)
    for number in range(1, count + 1):
        cast = [
            (id_, f"Actor {id_}", "Someone") for id_ in chance.sample(range(1, count * 3 + 20), 15)
        ]
        movie = tmdb.add_movie(
            number,
            f"Tide {number}",
            1950 + number % 70,
            cast=cast,
            backdrop_path=f"/wide{number}.jpg",
        )
        if not pictures:
            movie |= {"poster_path": None, "backdrop_path": None}
            for person in movie["credits"]["cast"]:
                person["profile_path"] = None
        name = f"Tide {number} ({1950 + number % 70})"
        make_video(root / name / f"{name}.mkv", seconds=1)


def start(stack, folder, environment):
    """Start the servers and the services; return a function that runs a command against them."""
    nats, postgres = Nats(folder / "nats"), Postgres(folder / "postgres")
    for server in (nats, postgres):
        server.start()
        stack.callback(server.stop)
    servers = {"SHELFLIST_NATS_URL": nats.url, "SHELFLIST_DATABASE_URL": postgres.url}
    environment = os.environ | environment | servers | {"SHELFLIST_DATA": str(folder / "data")}
    for services in HOSTS:
        command = [*COMMAND, "run", *services, "--log-level", "warning"]
        stack.callback(stack.enter_context(subprocess.Popen(command, env=environment)).terminate)
    return lambda *words: subprocess.check_output([*COMMAND, *map(str, words)], env=environment)


def main(count, latency_s, pictures):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="shelflist-")))
        outside = stack.enter_context(StandIns())
        tmdb = outside.tmdb
        tmdb.loose_search, tmdb.override = False, lambda request: time.sleep(latency_s)
        invent(tmdb, folder / "Movies", count, pictures=pictures)
        shelflist = start(stack, folder, outside.environment | {"SHELFLIST_TMDB_RATE": str(RATE)})
        while not json.loads(shelflist("status", "--json"))["log"]["facts"]:
            time.sleep(0.2)
        started = time.monotonic()
        shelflist("scan", "--movies", folder / "Movies")
        scan_s, asked = time.monotonic() - started, len(tmdb.requests)
        export = shelflist("export")
        started = time.monotonic()
        shelflist("scan")
        rescan_s = time.monotonic() - started
        shelflist("rebuild")
        is_same = shelflist("export") == export

    times = [request.at for request in tmdb.requests if request.path.startswith("/3/")]
    ratio = (times[-1] - times[0]) / (len(times) / RATE)
    described = sum("plot" in json.loads(line) for line in export.splitlines())
    details, busiest = len(tmdb.paths("/3/movie/")), tmdb.busiest_second("/3/")
    checks = {
        f"{described} of {count} movies described": described == count,
        f"{details} details requests, of {len(times)} in all": details == count,
        f"{times[-1] - times[0]:.1f} s, {ratio:.2f} times what the limit allows": ratio
        <= MOST_RATIO,
        f"{busiest} requests in the busiest second; the limit is {RATE}": busiest <= RATE,
        f"{len(tmdb.requests) - asked} requests for a rescan and a rebuild": len(tmdb.requests)
        == asked,
        "the same export after a rebuild": is_same,
    }
    for finding, holds in checks.items():
        print("ok  " if holds else "MISS", finding)
    print(f"The scan took {scan_s:.1f} s, with {asked - len(times)} pictures.")
    print(f"The rescan took {rescan_s:.1f} s.")
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--movies", type=int, default=1000)
    parser.add_argument("--latency", type=float, default=0.05)
    parser.add_argument("--no-pictures", action="store_true")
    options = parser.parse_args()
    sys.exit(main(options.movies, options.latency, not options.no_pictures))
