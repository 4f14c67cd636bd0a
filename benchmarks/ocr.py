"""How many characters of rendered PGS and VobSub tracks come back right.

python -m benchmarks.ocr [--cues N] [--seed N] [--font FILE]...
"""

import argparse
import os
import random
import sys
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

import pysubs2

from shelflist_analyzer.video.subtitles.extraction import extract_subtitles
from shelflist_events.subtitles import SubtitlesSpec, WantedTrack
from shelflist_media.cache import Cache
from tests.support.videos import ffmpeg, make_video
from tests.video.pgs import Look, write_sup

TARGET = 0.98
WORDS = """I I'll I'm you we they nobody it's don't can't never always here there tonight tomorrow
harbour station letter window quickly quietly believe remember promised follow waiting because
before after about the a an of to in on with my your his her 7 42 1984 300 Illinois Quentin Zoe
Mr. Jackson doctor captain all will little illegal minimum morning burn modern fix jump""".split()
SPEC = SubtitlesSpec(
    node="", location="", size=0, tracks=[WantedTrack(index=1, is_bitmap=True, model="eng")]
)
DVD = Look(screen=(720, 480), size=26)
TRACKS = {
    "PGS 1080p": ("copy", Look()),
    "PGS 720p, yellow": ("copy", Look(screen=(1280, 720), size=36, fill="yellow")),
    "VobSub 480p": ("dvdsub", DVD),
    "VobSub 576p, yellow": ("dvdsub", DVD._replace(screen=(720, 576), size=30, fill="yellow")),
}


def dialogue(rng):
    def line():
        words = " ".join(rng.choices(WORDS, k=rng.randint(1, 5)))
        return words[0].upper() + words[1:] + rng.choice([".", ".", "?", "!", ",", "..."])

    return rng.choice([line(), f"{line()}\n{line()}", f"- {line()}\n- {line()}"])


def wrong_characters(truth, read):
    edits = SequenceMatcher(None, truth, read, autojunk=False).get_opcodes()
    return sum(max(i2 - i1, j2 - j1) for kind, i1, i2, j1, j2 in edits if kind != "equal")


def measure(folder, cues, codec, look):
    write_sup(folder / "track.sup", cues, look)
    options = f"-copyts -i film.mkv -i track.sup -map 0:v -map 1 -c:v copy -c:s {codec}"
    path = ffmpeg(options, folder / "subtitled.mkv")
    cache = Cache(folder / "cache")
    before = sum(os.times()[:4])
    (track,) = extract_subtitles(str(path), SPEC, cache).tracks
    seconds = sum(os.times()[:4]) - before
    events = pysubs2.load(cache.path(track.artifact))
    read = {round(event.start / 1000): event.plaintext for event in events}
    wrong = sum(wrong_characters(text, read.get(start, "")) for start, _, text in cues)
    return 1 - wrong / sum(len(text) for _, _, text in cues), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cues", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--font", action="append", help="a TrueType file; default: Pillow's own")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    cues = [(1 + 2 * n, 2.5 + 2 * n, dialogue(rng)) for n in range(arguments.cues)]
    shares = []
    with tempfile.TemporaryDirectory() as name:
        make_video(Path(name, "film.mkv"), seconds=2 * len(cues) + 2, rate=1)
        for font in arguments.font or [None]:
            for label, (codec, look) in TRACKS.items():
                share, seconds = measure(Path(name), cues, codec, look._replace(font=font))
                shares.append(share)
                cost = f"{seconds / len(cues) * 1000:.0f} ms of CPU a cue"
                print(f"{label:20} {share:7.2%} of characters, {cost}  {Path(font or '').stem}")
    print(f"worst {min(shares):.2%}; target {TARGET:.0%}")
    return min(shares) < TARGET


if __name__ == "__main__":
    sys.exit(main())
