"""However a page is found, it holds what sorting the whole list would give."""

import itertools
import json
import random
from uuid import UUID

import pytest

from shelflist_catalog import browsing, list_statements
from shelflist_catalog.browsing import Browser
from shelflist_catalog.listings import Listing, Window
from tests.support.instance import lay_out

INSERT = """
INSERT INTO items (id, library_id, type, year, added_at, unidentified, description, people, live,
                   title, sort_key, sources, translations)
SELECT id, library_id, type, year, added_at, unidentified, description, people, live,
       sort_key, sort_key, '{}', '{}'
FROM json_populate_recordset(NULL::items, %(rows)s)"""
ORDERS = {
    "title": lambda it: (it["sort_key"], it["id"]),
    "year": lambda it: (it["year"] or 0, it["sort_key"], it["id"]),
    "added": lambda it: (it["added_at"], it["id"]),
}


def made_up_items(libraries):
    rng = random.Random(1)

    def item(kind, library, people=()):
        shares = {"Drama": 0.6, 'É "noir"': 0.06}
        return {
            "id": UUID(int=rng.getrandbits(128)),
            "library_id": library,
            "type": kind,
            "live": kind == "person" or rng.random() < 0.9,
            "sort_key": rng.choice("abcdefgh"),
            "year": rng.choice([None, 1990, 2000, 2000]),
            "added_at": f"2020-01-0{rng.randint(1, 9)}",
            "unidentified": rng.random() < 0.1,
            "description": {"genres": [it for it in shares if rng.random() < shares[it]]},
            "people": [it["id"] for it in people],
        }

    people = [item("person", rng.choice([None, None, *libraries])) for _ in range(40)]
    return people + [
        item(kind, rng.choices(libraries, [5, 1])[0], rng.sample(people, 1))
        for kind in rng.choices(["movie", "show", "track"], k=120)
    ]


def expected(items, listing):
    def seen(item):
        if listing.sight is None or item["library_id"]:
            return item["live"] and (listing.sight is None or item["library_id"] in listing.sight)
        return any(seen(it) for it in items if item["id"] in it["people"])

    return [
        it
        for it in items
        if it["type"] in listing.types
        and seen(it)
        and listing.genre in (None, *map(str.lower, it["description"]["genres"]))
        and (listing.year is None or listing.year == it["year"])
        and listing.person_id in (None, *it["people"])
        and (listing.state is None or it["unidentified"])
    ]


async def all_pages(browser, listing, **window):
    page = await browser.page(listing, Window(first=7, **window))
    if not page.has_more:
        return page.ids
    assert len(page.ids) == 7
    return page.ids + await all_pages(browser, listing, **window | {"after": page.end_cursor})


@pytest.fixture
async def items(shelflist, tmp_path):
    for name in ("Large", "Small"):
        await shelflist.scan(movies=lay_out(tmp_path / name, ["notes.txt"]))
    rows = made_up_items([it.id for it in await shelflist.libraries()])
    async with shelflist.context.catalog.connection() as database:
        await database.execute(INSERT, rows=json.dumps(rows, default=str))
    return rows


async def test_every_filter_in_every_order(shelflist, items, monkeypatch):
    monkeypatch.setattr(browsing, "_STEPS_PER_MATCH", 2)
    monkeypatch.setattr(list_statements, "_INDEX_STEPS_PER_ROW", 2)
    monkeypatch.setattr(browsing, "_PAGES_AHEAD", 2)
    browser, small = Browser(shelflist.context.catalog), (await shelflist.libraries())[1].id
    filters = [
        {},
        {"genre": "drama"},
        {"genre": 'é "noir"'},
        {"year": 2000},
        {"person_id": items[-1]["people"][0]},
        {"state": "unidentified", "genre": "drama"},
    ]
    kinds = [("movie",), ("movie", "show"), ("track",), ("person", "show")]
    for types, sight, wanted in itertools.product(kinds, [None, frozenset([small])], filters):
        listing = Listing(types=types, sight=sight, **wanted)
        found = expected(items, listing)
        assert await browser.total(listing) == len(found), listing
        for (sort, key), down in itertools.product(ORDERS.items(), [False, True]):
            ids = [it["id"] for it in sorted(found, key=key, reverse=down)]
            assert await all_pages(browser, listing, sort=sort, descending=down) == ids, listing


async def test_pages_that_were_read_ahead_are_forgotten_after_a_change(shelflist, tmp_path):
    names = [f"Film {letter} (2000).mkv" for letter in "abcdefghij"]
    await shelflist.scan(movies=(root := lay_out(tmp_path / "Movies", names)))
    browser, listing = Browser(shelflist.context.catalog), Listing(types=("movie",), sight=None)
    assert len(await all_pages(browser, listing, sort="number")) == 10
    await shelflist.scan(movies=lay_out(root, ["Film z (2000).mkv"]))
    assert len(await all_pages(browser, listing, sort="number")) == 11
    assert (await browser.page(listing, Window(first=0, sort="number"))).has_more
