"""Write a seeded media library in the Kodi/Jellyfin layout, for timing scans.

    python -m benchmarks.make_library OUT --seed 1 --movies 1000 --episodes 4000 --tracks 10000

Each count is a number of files; about one episode file in fifty holds two episodes.
OUT/truth.jsonl has the expected export row of each primary file (no sidecars).
Its duration_ms is ffprobe's figure for the container: compare within 100 ms.

Every media file is playable and byte-distinct, but is a copy of one of a few short
templates. So the library suits listing and probing, and says nothing about intro or
crop detection. Names and provider ids are invented. The same arguments give the same
bytes with the same ffmpeg, Pillow and mutagen. Needs ffmpeg and ffprobe on PATH.
"""

import argparse
import json
import shutil
import sys
from itertools import islice
from pathlib import Path

from benchmarks.make_library.maker import Maker
from benchmarks.make_library.music import music
from benchmarks.make_library.printed import books, comics
from benchmarks.make_library.screen import movies, shows

# Each is endless, and yields one row per primary file.
LIBRARIES = {"movies": movies, "shows": shows, "music": music, "books": books, "comics": comics}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, help="a new or empty folder")
    parser.add_argument("--seed", type=int, default=1)
    for name in ("movies", "episodes", "tracks", "books", "comics"):
        parser.add_argument(f"--{name}", type=int, default=0, metavar="N")
    args = parser.parse_args()
    counts = {
        "movies": args.movies,
        "shows": args.episodes,
        "music": args.tracks,
        "books": args.books,
        "comics": args.comics,
    }
    if min(counts.values()) < 0 or not any(counts.values()):
        parser.error("give at least one count above zero, and none below")
    if args.out.exists() and (not args.out.is_dir() or any(args.out.iterdir())):
        parser.error(f"{args.out} is not an empty folder")
    if not (shutil.which("ffmpeg") and shutil.which("ffprobe")):
        sys.exit("ffmpeg and ffprobe are needed: apt-get install ffmpeg")

    maker = Maker(args.out, args.seed)
    args.out.mkdir(parents=True, exist_ok=True)
    with (args.out / "truth.jsonl").open("w", encoding="utf-8") as truth:
        for library, number in counts.items():
            for row in islice(LIBRARIES[library](maker), number):
                print(json.dumps({"library": library} | row, ensure_ascii=False), file=truth)
    print(json.dumps(counts | {"files": maker.files, "bytes": maker.size}))


if __name__ == "__main__":
    main()
