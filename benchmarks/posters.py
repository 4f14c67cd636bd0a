"""Posters hashed per second, log and catalog included.

python -m benchmarks.posters [--posters 3000] [--command bin/shelflist]
"""

import argparse
import io
import json
import random
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageChops

TARGET_PER_SECOND = 250
SIZE = (1000, 1500)


def poster(rng: random.Random) -> bytes:
    """Return a wash with grain, since the time to decode a JPEG goes by its detail."""
    wash = Image.frombytes("RGB", (4, 4), rng.randbytes(48)).resize(SIZE)
    grain = Image.frombytes("L", (333, 500), rng.randbytes(333 * 500)).point(lambda it: it // 7)
    buffer = io.BytesIO()
    ImageChops.add(wash, grain.resize(SIZE).convert("RGB")).save(buffer, "JPEG", quality=80)
    return buffer.getvalue()


def write_library(root: Path, count: int) -> None:
    rng = random.Random(1)
    posters = [poster(rng) for _ in range(16)]
    for number in range(count):
        folder = root / f"Film {number} (2001)"
        folder.mkdir(parents=True)
        (folder / "poster.jpg").write_bytes(rng.choice(posters))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posters", type=int, default=3000)
    parser.add_argument("--command", type=shlex.split, default="bin/shelflist")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root, data = Path(folder, "movies"), ["--data", f"{folder}/data"]
        write_library(root, options.posters)
        scan = [*options.command, "scan", "--movies", str(root), "--until", "analyzed", *data]
        started = time.perf_counter()
        subprocess.run(scan, stdout=sys.stderr, check=True)
        seconds = time.perf_counter() - started
        export = subprocess.check_output([*options.command, "export", *data])
    hashed = sum("blurhash" in json.loads(row) for row in export.splitlines())
    print(
        f"{hashed} of {options.posters} posters in {seconds:.1f} s, from a cold start: "
        f"{hashed / seconds:.0f} a second (target {TARGET_PER_SECOND})"
    )
    sys.exit(hashed < options.posters or hashed / seconds < TARGET_PER_SECOND)


if __name__ == "__main__":
    main()
