"""What holds for any names at all. The trees are spliced from the tables' names and from noise."""

import random
import re
import unicodedata
from typing import get_args

import msgspec
import pytest

from shelflist_events.items import LibraryType
from shelflist_events.text import clean_name
from shelflist_naming.library import place_files, serves_loose_files
from shelflist_naming.model import Folder
from tests.naming.tables import CASES, volumes
from tests.naming.trees import rows, tree

pytestmark = pytest.mark.parametrize("library_type", get_args(LibraryType))

NOISE = [
    *" .-_()[]{}#&+,'\\\t\n\x01\x7f\udce9\udcffİıſKß²½٣３é\u0301\u200b\uffff😀",
    " - ",
    "",
    "0",
]
EXTENSIONS = ["mkv", "mp3", "m4b", "epub", "cbz", "srt", "jpg", "nfo", "opf", "bif", "txt"]


def known_volumes(library_type):
    return [list(volume) for volume in volumes(CASES / f"{library_type}.txt")]


def random_paths(library_type, seed, count):
    rng = random.Random(seed)
    known = [path for volume in known_volumes(library_type) for path in volume]
    pieces = re.findall(r"[^\W_]+|[^/]", " ".join(known))

    def mutated(name):
        words = re.findall(r"(?s)[^\W_]+|.", name)
        for _ in range(rng.choice([0, 0, 1, 2, 4])):
            at = rng.randrange(len(words) + 1)
            words[at : at + rng.randrange(4)] = [rng.choice(rng.choice([NOISE, pieces]))]
        return "".join(words) or "x"

    paths = set()
    for _ in range(count):
        *folders, name = rng.choice(known).split("/")
        stem, _, extension = name.rpartition(".")
        folders = [mutated(folder) for folder in folders if rng.random() < 0.9]
        for ending in (extension, rng.choice(EXTENSIONS)):
            paths.add("/".join([*folders, f"{mutated(stem)}.{ending}"]))
    return sorted(paths)


def listed(folder, prefix=""):
    yield from (prefix + name for name in folder.files)
    for child in folder.folders:
        yield from listed(child, f"{prefix}{child.name}/")


def items_of(placements):
    for placement in placements:
        for item in (placement.item, *placement.further_episodes):
            while item:
                yield item
                item = item.parent


def keys(placements):
    return {placed.path: (placed.role, placed.item and placed.item.key) for placed in placements}


@pytest.fixture(params=range(3))
def root(request, library_type):
    return tree(random_paths(library_type, request.param, 500))


def test_each_file_is_placed_once(library_type, root):
    assert sorted(placed.path for placed in place_files(library_type, root)) == sorted(listed(root))


def test_all_text_is_storable(library_type, root):
    placements = place_files(library_type, root)
    texts = [placed.edition for placed in placements if placed.edition is not None]
    for item in items_of(placements):
        texts += [item.description.title, *(credit.name for credit in item.description.credits)]
        assert "\0" not in item.key
        assert len(item.key.encode()) < 2600
        msgspec.json.encode(item)
    assert [text for text in texts if not text or clean_name(text) != text] == []


def test_a_key_has_one_item_and_extends_its_parents(library_type, root):
    seen = {}
    for item in items_of(place_files(library_type, root)):
        assert seen.setdefault(item.key, item) == item
        assert not item.parent or item.key.startswith(f"{item.parent.key}/")


def test_a_top_folder_means_the_same_alone(library_type, root):
    serving = [f for f in root.folders if serves_loose_files(library_type, f.name, root.files)]
    calls = [Folder("", root.files, serving)]
    calls += [Folder("", (), [folder]) for folder in root.folders if folder not in serving]
    apart = [placed for call in calls for placed in place_files(library_type, call)]
    assert keys(apart) == keys(place_files(library_type, root))


def test_the_order_of_a_listing_does_not_count(library_type, root):
    def backwards(folder):
        return Folder(folder.name, folder.files[::-1], [*map(backwards, folder.folders[::-1])])

    forwards = place_files(library_type, root)
    assert keys(place_files(library_type, backwards(root))) == keys(forwards)


def test_decomposed_names_mean_the_same(library_type):
    for paths in known_volumes(library_type):
        expected = rows(library_type, paths)
        actual = rows(library_type, [unicodedata.normalize("NFD", path) for path in paths])
        for path in paths:
            row = actual[unicodedata.normalize("NFD", path)]
            assert row | {"accompanies": None} == expected[path] | {"accompanies": None}


@pytest.mark.parametrize("change_case", [str.lower, str.upper])
def test_case_does_not_change_a_key(library_type, change_case):
    changed = {}
    for paths in known_volumes(library_type):
        expected, actual = rows(library_type, paths), rows(library_type, map(change_case, paths))
        pairs = {path: (expected[path]["key"], actual[change_case(path)]["key"]) for path in paths}
        changed |= {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}
    assert changed == {}


def test_long_repetitive_names_are_placed(library_type):
    """A pattern that backtracks without bound would run into the suite's time limit here."""
    units = [
        *"a1 .-_([", "a ", "1 ", "a.", "a-", "1-", " - ", "a - ", "[a]", "(a)", "[a] ", "(1999)",
        "1999.", "e1", "s1", "1x", "web ", "web.", "dl.", "flac ", "cd1 ", " v1-2", "en.", "a, ",
    ]  # fmt: skip
    names = [f"x{unit * (245 // len(unit))}{end}" for unit in units for end in ("", "!")]
    names += [f"x ({name[1:-6]}!)" for name in names]
    paths = [f"{name}/{name}/{name}.{ending}" for name in names for ending in EXTENSIONS[:8]]
    assert len(rows(library_type, paths)) == len(set(paths))
