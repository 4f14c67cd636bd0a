"""The seeded source of names, prose and pictures, and the writer of files."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.make_library.artwork import Artwork
from benchmarks.make_library.templates import AUDIO_RECIPES, VIDEO_RECIPES, encode

Row = dict[str, Any]

ADJECTIVES = """Amber Broken Crimson Distant Electric Fading Gentle Hollow Iron Jagged Kindred
Lonely Molten Northern Open Paper Quiet Restless Silver Tangled Unseen Velvet Wandering Yellow
Ancient Bitter Copper Drowned Endless Frozen Golden Hidden Naïve Patient Rusty Salted""".split()
NOUNS = """Harbor Orchard Signal Lantern Meridian Compass Furnace Garden Horizon Island Journey
Kingdom Ladder Mirror Needle Ocean Prairie Quarry River Station Tower Valley Window Café Anchor
Bridge Canyon Desert Engine Forest Glacier Highway Letter Monsoon Piñata Sparrow Thunder""".split()
GIVEN = """Ada Bram Chloé Dmitri Elif Femke Goran Hana Imani Joost Kenji Lucía Mateo Noor Oskar
Priya Quinn Rafael Søren Talia Umar Vera Wen Ximena Yusuf Zoë""".split()
SURNAME_STARTS = "Al Bren Cor Dal Esk Fen Gar Hol Ing Jor Kel Lun Mar Nor Ost Pel Ros Sten".split()
SURNAME_ENDS = "berg by croft dahl ford gaard ham ini ley mont ov quist sen ton wick".split()
MTIME = 1_600_000_000


class Maker:
    def __init__(self, out: Path, seed: int) -> None:
        self.out = out
        self.rng = random.Random(seed)
        self.used: set[str] = set()
        self.ids = count(9_000_000)
        self.files = self.size = 0
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.video = list(pool.map(encode, VIDEO_RECIPES))
            self.audio = list(pool.map(encode, AUDIO_RECIPES))
        self.poster = Artwork(self.rng, (1000, 1500))
        self.fanart = Artwork(self.rng, (1920, 1080))
        self.thumb = Artwork(self.rng, (640, 360))
        self.cover = Artwork(self.rng, (600, 600))

    def write(self, library: str, path: str, data: str | bytes) -> None:
        target = self.out / library / path
        target.parent.mkdir(parents=True, exist_ok=True)
        self.size += target.write_bytes(data.encode() if isinstance(data, str) else data)
        self.files += 1
        os.utime(target, (MTIME + self.files, MTIME + self.files))

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def title(self) -> str:
        a, b = self.rng.sample(ADJECTIVES, 2)
        m, n = self.rng.sample(NOUNS, 2)
        forms = [f"{a} {m}", f"The {a} {m}", f"{m} of the {a} {n}", f"{a} {m} & {b} {n}"]
        return self.rng.choice([*forms, f"The {m}'s {a} {n}", f"{a} {m}, {b} {n}"])

    def unique_title(self) -> str:
        while (title := self.title()) in self.used:
            pass
        self.used.add(title)
        return title

    def people(self, number: int) -> list[str]:
        names: dict[str, None] = {}
        while len(names) < number:
            given, start, end = map(self.rng.choice, (GIVEN, SURNAME_STARTS, SURNAME_ENDS))
            names[f"{given} {start}{end}"] = None
        return list(names)

    def prose(self, sentences: int) -> str:
        words = self.rng.choices(NOUNS, k=sentences * 3)
        triples = zip(words[::3], words[1::3], words[2::3], strict=True)
        return " ".join(f"The {a} waits between the {b} and the {c}." for a, b, c in triples)
