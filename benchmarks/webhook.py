"""How soon a webhook's new episode can be queried, in a large library with a backlog.

python -m benchmarks.webhook LIBRARY [--rounds N] [--watch]

LIBRARY holds the folders movies, shows and music. It is hard-linked into a temporary folder, which
must be on the same filesystem (see TMPDIR). The clock runs from sending the Sonarr
request until GraphQL returns the episode. With --watch nothing is sent, and the watch finds it.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

TARGET_S = 1.0
KINDS = ("movies", "shows", "music")
COMMAND = [sys.executable, "-m", "shelflist_cli"]


def status(data):
    return json.loads(subprocess.check_output([*COMMAND, "status", "--json", "--data", data]))


def backlog(data):
    return sum(sum(library["gaps"].values()) for library in status(data)["libraries"])


def episodes(client):
    reply = client.post("/graphql", json={"query": "{ episodes(first: 1) { totalCount } }"})
    return reply.json()["data"]["episodes"]["totalCount"]


def import_episode(client, video, number, *, announce):
    """Return the seconds until the episode is there."""
    before, show = episodes(client), video.parents[1]
    shutil.copyfile(video, video.with_name(f"{show.name} S01E{900 + number}.mkv"))
    started = time.monotonic()
    if announce:
        event = {"eventType": "Download", "series": {"path": str(show)}}
        client.post("/webhooks/sonarr", json=event).raise_for_status()
    while episodes(client) == before:
        if time.monotonic() - started > 120:
            sys.exit("The episode did not appear.")
        time.sleep(0.02)
    return time.monotonic() - started


def measure(address, folder, arguments):
    data = folder / "data"
    while not all(it["titles"] and it["phase"] != "Scanning" for it in status(data)["libraries"]):
        time.sleep(0.2)
    headers = {"Authorization": f"Bearer {(data / 'admin-token').read_text().strip()}"}
    videos = sorted(folder.glob("shows/*/Season */*.mkv"))
    chosen, owed = random.Random(1).sample(videos, arguments.rounds), backlog(data)
    with httpx.Client(base_url=address, headers=headers, timeout=60, trust_env=False) as client:
        times = [
            import_episode(client, video, number, announce=not arguments.watch)
            for number, video in enumerate(chosen)
        ]
    left = backlog(data)
    print(f"backlog: {owed:,} tasks before, {left:,} after")
    print("each:", " ".join(f"{seconds:.2f}" for seconds in times))
    print(f"queryable after: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")
    return arguments.watch or (left > 0 and max(times) <= TARGET_S)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--watch", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder, options = Path(temporary), ["--listen", "127.0.0.1:0"]
        for kind in KINDS:
            shutil.copytree(arguments.library / kind, folder / kind, copy_function=os.link)
            options += [f"--{kind}", folder / kind]
        print(f"files: {sum(len(names) for _, _, names in os.walk(folder)):,}")
        command = [*COMMAND, "up", "--data", folder / "data", *options]
        quiet = os.environ | {"SHELFLIST_LOG_LEVEL": "warning"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=quiet) as up:
            try:
                ready = next(line for line in up.stdout if line.startswith("ready:"))
                return not measure(ready.split()[1].partition("/?")[0], folder, arguments)
            finally:
                up.terminate()


if __name__ == "__main__":
    sys.exit(main())
