"""The schema as a contract, its limits, and its errors."""

from pathlib import Path
from typing import get_args
from uuid import uuid4

import msgspec
import pytest
from graphql import get_introspection_query

from shelflist_actions.edits import EDITABLE_FIELDS
from shelflist_catalog import browsing, listings
from shelflist_catalog.cursors import write_cursor
from shelflist_catalog.items import Item
from shelflist_events import items, segments, video
from shelflist_gateway.api import enums, reader
from shelflist_gateway.api.inputs import ItemEdits
from shelflist_gateway.api.schema import schema
from tests.support.instance import lay_out

SCHEMA_FILE = Path(__file__).parents[2] / "docs/schema.graphql"


def test_the_committed_schema_is_current():
    remedy = "Run: python -m shelflist_gateway.api.schema > docs/schema.graphql"
    assert SCHEMA_FILE.read_text() == f"{schema.as_str()}\n", remedy


def test_every_type_and_field_is_described():
    types = {name: it for name, it in schema._schema.type_map.items() if not name.startswith("__")}
    fields = {
        f"{name}.{field}": it
        for name, kind in types.items()
        for field, it in getattr(kind, "fields", {}).items()
    }
    assert [name for name, it in (types | fields).items() if not it.description] == []


@pytest.mark.parametrize(
    ("shown", "stored"),
    [
        (enums.LibraryType, get_args(items.LibraryType)),
        (enums.ItemType, get_args(items.ItemType)),
        ([*enums.FileRole, *enums.ImageRole], get_args(items.Role)),
        (enums.Part, get_args(items.Part)),
        (enums.StreamType, get_args(video.StreamType)),
        (enums.SegmentType, get_args(segments.SegmentType)),
        (enums.Sort, get_args(listings.Sort)),
        (enums.State, get_args(listings.State)),
        (enums.EditableField, EDITABLE_FIELDS),
        (ItemEdits.__annotations__, EDITABLE_FIELDS),
    ],
)
def test_the_api_knows_the_whole_vocabulary(shown, stored):
    assert set(shown) == set(stored)


@pytest.mark.parametrize(
    ("field", "language", "text"),
    [
        ("title", None, ("Gale", "nfo", None)),
        ("title", "fr", ("Gale", "nfo", None)),
        ("plot", "PT_br", ("Vento.", "tmdb", "pt-BR")),
        ("plot", "pt-PT", ("Ventania.", "tmdb", "pt-PT")),
        ("tagline", "pt-PT", ("Sopra.", "tmdb", "pt-BR")),
        ("plot", "nl", (None, "name", None)),
    ],
)
def test_text_falls_back_field_by_field(field, language, text):
    def said(**values):
        return {name: {"value": value, "source": "tmdb"} for name, value in values.items()}

    row = dict.fromkeys(("library_id", "parent_id", "added_at")) | {
        "id": uuid4(),
        "type": "movie",
        "title": "Gale",
        "unidentified": False,
        "description": {"title": "Gale"},
        "sources": {"title": "nfo"},
        "translations": {
            "pt-BR": said(plot="Vento.", tagline="Sopra."),
            "pt-PT": said(plot="Ventania."),
        },
    }
    assert msgspec.convert(row, Item).text(field, language) == text


def nested(levels):
    return (
        "{ episodes { nodes {" + "show { episodes { nodes {" * levels + "id" + "}}}" * (levels + 1)
    )


async def test_what_is_too_large_or_wrong_is_refused_clearly(
    gateway, shelflist, tmp_path, monkeypatch
):
    await shelflist.scan(shows=lay_out(tmp_path / "TV", [f"T/T S01E0{n}.mkv" for n in (1, 2, 3)]))
    monkeypatch.setattr(reader, "MAX_COST", 500)
    admin = gateway.admin
    await admin.query(get_introspection_query())
    await admin.query(nested(1))

    doubling = "".join(f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(40))
    wrong_cursors = [
        "é",
        write_cursor(["year", [0, "a", uuid4()]]),
        write_cursor(["title", ["\0", uuid4()]]),
    ]
    for query, code, cause in [
        (nested(6), "LIMIT_EXCEEDED", "20 levels"),
        (nested(500), "LIMIT_EXCEEDED", "20 levels"),
        (f"{{ runs(ids: [{'7 ' * 10_000}]) {{ id }} }}", "LIMIT_EXCEEDED", "10000 names"),
        ("#\n" * 10_001 + "{ __typename }", "LIMIT_EXCEEDED", "10000 names"),
        (nested(5), "LIMIT_EXCEEDED", "may cost"),
        (
            f"{{ ...f0 }} {doubling} fragment f40 on Query {{ __typename }}",
            "LIMIT_EXCEEDED",
            "fields",
        ),
        ("{ __typename }" + " " * 100_000, "LIMIT_EXCEEDED", "characters"),
        ("{ movies(first: 1001) { totalCount } }", "LIMIT_EXCEEDED", "between 0 and 1000"),
        ("{ movies(first: -1) { totalCount } }", "LIMIT_EXCEEDED", "between 0 and 1000"),
        ("{ ...f } fragment f on Query { ...f }", "BAD_REQUEST", "within itself"),
        ("{ movies {", "BAD_REQUEST", "Syntax"),
        ("{ films }", "BAD_REQUEST", "films"),
        ("query($n: Int!) { movies(first: $n) { totalCount } }", "BAD_REQUEST", "$n"),
        ('{ movie(id: "7") { id } }', "BAD_REQUEST", "not an id"),
        ('{ changes(since: "x") { cursor } }', "BAD_REQUEST", "cursor"),
        *(
            (f'{{ movies(after: "{it}") {{ totalCount }} }}', "BAD_REQUEST", "cursor")
            for it in wrong_cursors
        ),
    ]:
        error = (await admin.answer(query))["errors"][0]
        assert (error["extensions"]["code"], cause in error["message"]) == (code, True), error

    for body, status in [
        (b"{", 400),
        (b"7", 400),
        (b"[" * 9999, 400),
        (rb'{"query": "\ud800"}', 400),
        (b'{"query": "{ __typename }", "operationName": 7}', 400),
        (b'\xef\xbb\xbf{"query": "{ __typename }"}', 200),
        (b"{}", 400),
        (b"\xff", 400),
        (b" " * 1_000_001, 413),
    ]:
        reply = await admin.post(
            "/graphql", content=body, headers={"Content-Type": "application/json"}
        )
        assert reply.status_code == status, (body[:9], reply.text)
    assert "application/json" in (await admin.post("/graphql", content="{ __typename }")).text
    assert "1000000 bytes" in (await admin.post("/graphql", json=" " * 1_000_000)).text


async def test_a_fault_in_the_code_is_not_shown_to_the_client(gateway, monkeypatch):
    def broken(*_arguments):
        raise OSError("/srv/private")

    monkeypatch.setattr(browsing.Browser, "page", broken)
    (error,) = (await gateway.admin.answer("{ movies { totalCount } }"))["errors"]
    assert (error["extensions"], "/srv" in error["message"]) == ({"code": "INTERNAL"}, False)


async def test_plain_fields_keep_their_arguments_and_errors(gateway, shelflist, tmp_path):
    paths = [f"{name}/{file}" for name in "AB" for file in (f"{name}.mkv", "poster.jpg")]
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", paths))
    query = """query($w: Int) { movies { nodes {
        year images { small: url(width: 100) asked: url(width: $w) } } } }"""
    for width in (320, 640):
        nodes = (await gateway.admin.query(query, w=width))["movies"]["nodes"]
        ends = [[url.rpartition("/")[2] for url in it["images"][0].values()] for it in nodes]
        assert (ends, nodes[0]["year"]) == ([["160", str(width)]] * 2, None)

    viewer = await gateway.viewer()
    (error,) = (await viewer.answer("{ status { dead } }"))["errors"]
    assert (error["path"], error["extensions"]["code"]) == (["status", "dead"], "FORBIDDEN")
