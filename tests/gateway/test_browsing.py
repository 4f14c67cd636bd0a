import asyncio
import os
from typing import get_args
from uuid import uuid4

from shelflist_catalog.database import Database
from shelflist_catalog.items import Detail, _files_statement, _items_statement
from tests.gateway.sample import find, nfo, titles
from tests.support.instance import lay_out

PAGE = """query($sort: Sort = TITLE, $down: Boolean = false, $after: String, $filter: Filter) {
    movies(first: 2, sort: $sort, descending: $down, after: $after, filter: $filter) {
        totalCount nodes { title } pageInfo { hasNextPage endCursor } } }"""
SHELF = ["Zulu (1964)", "Rocky 10 (1999)", "The Matrix (1999)", "Élan", "Rocky 2 (1979)"]


def shelve(root, names):
    return lay_out(root, [f"{name}/{name}.mkv" for name in names])


async def walk(client, between=None, **variables):
    found, after = [], None
    while True:
        page = (await client.query(PAGE, after=after, **variables))["movies"]
        found += titles(page)
        if not page["pageInfo"]["hasNextPage"]:
            return found, page["totalCount"]
        after = page["pageInfo"]["endCursor"]
        if between:
            await between()


async def test_sorts_and_filters(gateway, shelflist, tmp_path):
    root = shelve(tmp_path / "Movies", SHELF[:3])
    lay_out(
        root,
        {
            "Zulu (1964)/movie.nfo": nfo(genres=["War", "Drama"], actors=["Ana Reef"]),
            "Rocky 10 (1999)/movie.nfo": nfo(genres=["drama"]),
        },
    )
    await shelflist.scan(movies=root)
    await asyncio.sleep(1)  # Arrivals are told apart by the second.
    await shelflist.scan(movies=shelve(tmp_path / "More", SHELF[3:]))
    admin = gateway.admin

    by_title = ["Élan", "The Matrix", "Rocky 2", "Rocky 10", "Zulu"]
    by_year = ["Élan", "Zulu", "Rocky 2", "The Matrix", "Rocky 10"]
    for sort, order in (("TITLE", by_title), ("YEAR", by_year)):
        assert await walk(admin, sort=sort) == (order, 5)
        assert await walk(admin, sort=sort, down=True) == (order[::-1], 5)
    newest, _total = await walk(admin, sort="ADDED", down=True)
    assert (set(newest[:2]), sorted(newest)) == ({"Élan", "Rocky 2"}, sorted(by_title))

    more = next(it.id for it in await shelflist.libraries() if it.name == "More")
    for wanted, expected in [
        ({"libraryId": str(more)}, ["Élan", "Rocky 2"]),
        ({"genre": "DRAMA"}, ["Rocky 10", "Zulu"]),
        ({"genre": "Drama", "year": 1999}, ["Rocky 10"]),
        ({"genre": "it's 100%\0"}, []),
        ({"year": 0}, []),
        ({"personId": await find(admin, "Ana Reef", "PERSON")}, ["Zulu"]),
        ({"state": "UNIDENTIFIED"}, ["Élan"]),
    ]:
        assert await walk(admin, filter=wanted) == (expected, len(expected))
    assert (await admin.query("{ genres { name count } }"))["genres"] == [
        {"name": "Drama", "count": 2},
        {"name": "War", "count": 1},
    ]


async def test_a_scan_or_a_rebuild_shifts_no_page(gateway, shelflist, tmp_path):
    root = shelve(tmp_path / "Movies", SHELF)
    await shelflist.scan(movies=root)
    earlier = iter(["Aa (2000)", "Ab (2000)"])

    async def disturb():
        await shelflist.scan(movies=shelve(root, [next(earlier)]))
        await shelflist.rebuild()

    found = await walk(gateway.admin, disturb)
    assert found == (["Élan", "The Matrix", "Rocky 2", "Rocky 10", "Zulu"], 7)


async def test_a_size_may_pass_four_gigabytes(gateway, shelflist, tmp_path):
    root = shelve(tmp_path / "Movies", ["Long (2001)"])
    os.truncate(root / "Long (2001)/Long (2001).mkv", 5 << 30)
    await shelflist.scan(movies=root)
    data = await gateway.admin.query("{ movies { nodes { files { size } } } }")
    assert data["movies"]["nodes"] == [{"files": [{"size": 5 << 30}]}]


async def test_statements_do_not_grow_with_the_page(gateway, shelflist, tmp_path, monkeypatch):
    paths = [
        f"S{s}/Season {n}/S{s} S0{n}E0{e}.mkv" for s in range(30) for n in (1, 2) for e in (1, 2)
    ]
    await shelflist.scan(shows=lay_out(tmp_path / "Shows", paths))
    await shelflist.stop("scanner", "projector")
    query = """query($first: Int!) { shows(first: $first) { totalCount nodes {
        images { url } attributions { name } credits { person { title } }
        seasons { totalCount nodes { episodes { nodes {
            show { title } files { url segments { type } } } } } } } } }"""
    run, statements = Database._first_column, []

    async def counted(catalog, sql, parameters):
        statements.append(sql)
        return await run(catalog, sql, parameters)

    async def count(first):
        statements.clear()
        assert len((await gateway.admin.query(query, first=first))["shows"]["nodes"]) == first
        return len(statements)

    monkeypatch.setattr(Database, "_first_column", counted)
    await count(1)
    assert await count(2) == await count(30) == 16


async def test_a_plan_made_on_small_tables_reads_none_of_them_whole(shelflist, tmp_path):
    """It is still in use when a first scan has filled them."""
    await shelflist.scan(movies=shelve(tmp_path / "Movies", SHELF))
    lookups = shelflist.context.catalog.lookups
    for statement in (_items_statement, _files_statement):
        sql = f"EXPLAIN (FORMAT JSON) {statement(frozenset(get_args(Detail)))}"
        assert "Seq Scan" not in str(await lookups.value(list, sql, ids={uuid4()}, sight=None))


async def test_twenty_clients_read_through_a_scan_and_a_rebuild(gateway, shelflist, tmp_path):
    root = shelve(tmp_path / "Movies", SHELF)
    await shelflist.scan(movies=root)
    query = """{ movies(first: 5) { totalCount nodes { title images { url } files { url } } }
                 search(query: "matrx") { totalCount } changes(first: 1) { cursor } }"""

    async def work():
        await shelflist.scan(movies=shelve(root, [f"Film {n} (2000)" for n in range(200)]))
        await shelflist.rebuild()

    async def read(client):
        while not working.done():
            data = await client.query(query)
            assert (len(data["movies"]["nodes"]), data["search"]["totalCount"]) == (5, 1)
            await asyncio.sleep(0.2)

    working = asyncio.create_task(work())
    await asyncio.gather(working, *(read(gateway.client(gateway.secret)) for _ in range(20)))
