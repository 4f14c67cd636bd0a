"""One analyzed collection, asked about in every way: it is too slow to make for each check."""

import json
import re
from pathlib import Path

from graphql import get_named_type, is_leaf_type

from shelflist_gateway.api.schema import schema
from shelflist_gateway.api.shortcuts import Executor
from tests.gateway.sample import find, make_collection, open_socket, titles

MANUAL = Path(__file__).parents[2] / "docs/api.md"
EXAMPLE = re.compile(r"```graphql\n(.*?)```\n(?:\n```json\n(.*?)```)?", re.DOTALL)


async def test_a_collection_of_every_type(gateway, shelflist, tmp_path, monkeypatch):
    await shelflist.start("analyzer", "segments")
    await shelflist.scan("analyzed", **make_collection(tmp_path))
    for check in (movies, pictures, states, episodes, music, books, comics, segment_edits, manual):
        await check(gateway)
    await each_field_brings_what_it_needs(gateway)
    await shortcuts_change_no_answer(gateway, monkeypatch)


def selections(kind):
    """Each of a type's fields, with the plain values beneath it, but no expiring address."""
    for name, field in kind.fields.items():
        inner = getattr(get_named_type(field.type), "fields", {})
        leaves = [
            it for it in inner if is_leaf_type(get_named_type(inner[it].type)) and it != "url"
        ]
        if "url" not in name.lower():
            yield f"{name} {{ {' '.join(leaves)} }}" if inner else name


async def each_field_brings_what_it_needs(gateway):
    """Details are read only if the query seems to need them."""

    async def files(selection):
        held = f"{{ nodes {{ files {{ {selection} }} }} }}"
        data = await gateway.admin.query(f"{{ movies {held} episodes {held} books {held} }}")
        return [file for found in data.values() for it in found["nodes"] for file in it["files"]]

    fields = list(selections(schema._schema.type_map["File"]))
    together = await files(" ".join(fields))
    for field in fields:
        name = field.split()[0]
        assert await files(field) == [{name: it[name]} for it in together]


async def shortcuts_change_no_answer(gateway, monkeypatch):
    query = """query($all: Boolean! = true) { items { nodes {
        id kind: type title ... on Movie { files { name ...Tracks } files { size } }
        images(alternatives: $all) { role width blurhash @skip(if: $all) source }
        providerIds { provider } sources { __typename field } text(field: PLOT) { value }
        ... on Album { year tracks { nodes { files { ...Tracks crop { x } } } } } } } }
        fragment Tracks on File { streams { type codec channels } subtitles { forced } }"""
    short = await gateway.admin.query(query)
    monkeypatch.delattr(Executor, "execute_field")
    assert await gateway.admin.query(query) == short
    assert any(node.get("files") and node["images"] for node in short["items"]["nodes"])


async def movies(gateway):
    data = await gateway.admin.query("""{ movies(first: 1) { totalCount nodes {
        title year plot genres text(field: PLOT) { value source } sources { field source }
        credits { name part role person { title works { nodes { title } } } }
        extras { role name subtitles { url } }
        files { url size path durationMs container crop { width height x y } slice { endMs }
                streams { type codec language } subtitles { language forced stream url } } } } }""")
    (gale,) = data["movies"]["nodes"]
    (file,) = gale["files"]
    assert (data["movies"]["totalCount"], gale["title"], gale["year"]) == (2, "Gale", 2001)
    assert (gale["genres"], gale["text"]) == (["Drama"], {"value": "Wind.", "source": "nfo"})
    assert {it["field"]: it["source"] for it in gale["sources"]} == {
        "title": "name", "year": "name", "plot": "nfo", "genres": "nfo", "credits": "nfo",
    }  # fmt: skip
    person = {"title": "Zoë Marlow", "works": {"nodes": [{"title": "Gale"}]}}
    assert gale["credits"] == [
        {"name": "Zoë Marlow", "part": "ACTOR", "role": "Captain", "person": person}
    ]
    assert gale["extras"] == [
        {"role": "TRAILER", "name": "Gale (2001)-trailer.mkv", "subtitles": []}
    ]
    assert (file["path"], file["durationMs"], file["slice"]) == (
        "Gale (2001)/Gale (2001).mkv", 2000, None,
    )  # fmt: skip
    assert file["crop"] == {"width": 320, "height": 132, "x": 0, "y": 24}
    assert [it["type"] for it in file["streams"]] == ["VIDEO", "AUDIO", "SUBTITLE"]
    assert len((await gateway.anonymous.get(file["url"])).content) == file["size"]
    assert [
        (it["language"], it["forced"], it["stream"], await last_word(gateway, it["url"]))
        for it in file["subtitles"]
    ] == [("nl", True, None, "Hallo"), ("en", False, 2, "Hello")]


async def last_word(gateway, url):
    return (await gateway.anonymous.get(url)).text.split()[-1]


async def pictures(gateway):
    fields = "images { id role source width height blurhash url(width: 100) }"
    gale = await find(gateway.admin, "Gale")
    data = await gateway.admin.query(f"query($id: ID!) {{ item(id: $id) {{ {fields} }} }}", id=gale)
    poster, backdrop = data["item"]["images"]
    assert (poster["role"], poster["source"], poster["width"]) == ("POSTER", "local", 60)
    assert (backdrop["role"], backdrop["source"]) == ("FANART", "still")
    for image in (poster, backdrop):
        assert image["blurhash"]
        assert (await gateway.anonymous.get(image["url"])).status_code == 200

    choose = """mutation($id: ID!, $image: ID) {
        chooseArtwork(id: $id, role: POSTER, imageId: $image)
        { images(role: POSTER) { id } all: images(role: POSTER, alternatives: true) { id } } }"""
    chosen = (await gateway.admin.query(choose, id=gale, image=backdrop["id"]))["chooseArtwork"]
    assert chosen["images"] == [{"id": backdrop["id"]}]
    assert chosen["all"] == [{"id": backdrop["id"]}, {"id": poster["id"]}]
    reverted = (await gateway.admin.query(choose, id=gale))["chooseArtwork"]
    assert reverted["images"] == [{"id": poster["id"]}]


async def states(gateway):
    query = """query($state: State) { items(filter: {state: $state}, types: [MOVIE]) { nodes {
        title candidates { year } ... on Movie { files { path error } } } } }"""
    for state in ("UNIDENTIFIED", "WAITING", "FAILED"):
        (movie,) = (await gateway.admin.query(query, state=state))["items"]["nodes"]
        assert movie["title"] == "Paper Harbour"
        assert movie["candidates"] == [{"year": 2019}, {"year": 1974}]
    (seen,) = (await (await gateway.viewer()).query(query, state="FAILED"))["items"]["nodes"]
    assert seen["files"] == [{"path": None, "error": "This file could not be read."}]
    assert movie["files"][0]["error"] not in (None, seen["files"][0]["error"])


async def episodes(gateway):
    data = await gateway.admin.query("""{ shows { nodes {
        seasons { totalCount nodes { number episodes { totalCount } } }
        episodes { nodes { number season { number } show { title }
                           files { id slice { startMs endMs } subtitles { language } } } } } } }""")
    (show,) = data["shows"]["nodes"]
    assert [it["episodes"]["totalCount"] for it in show["seasons"]["nodes"]] == [3, 1]
    found = show["episodes"]["nodes"]
    order = [(it["season"]["number"], it["number"]) for it in found]
    assert order == [(1, 1), (1, 2), (1, 10), (2, 1)]
    assert {it["show"]["title"] for it in found} == {"Tides"}
    first, second, alone, _last = (it["files"][0] for it in found)
    assert first["id"] == second["id"]
    assert first["slice"] == {"startMs": 0, "endMs": 1500}
    assert (second["slice"]["startMs"], alone["slice"]) == (1500, None)
    assert first["subtitles"] == second["subtitles"] == [{"language": "en"}]


async def music(gateway):
    data = await gateway.admin.query("""{ artists { nodes { title
        albums { nodes { title tracks { nodes { title credits(part: GUEST) { name }
            album { title } files { durationMs streams { codec } } } } } }
        appearsOn { nodes { title } } } } }""")
    ana, bo = data["artists"]["nodes"]
    assert (titles(ana["albums"]), titles(ana["appearsOn"])) == (["Shoals"], [])
    assert (titles(bo["albums"]), titles(bo["appearsOn"])) == (["Fjord"], ["Shoals"])
    tracks = ana["albums"]["nodes"][0]["tracks"]
    assert titles(tracks) == ["Low Water", "Anchor"]
    assert tracks["nodes"][1] == {
        "title": "Anchor",
        "credits": [{"name": "Bo Lund"}],
        "album": {"title": "Shoals"},
        "files": [{"durationMs": 1000, "streams": [{"codec": "flac"}]}],
    }


async def books(gateway):
    data = await gateway.admin.query("""{ authors { nodes { title books(sort: TITLE) { nodes {
        title chapters { title startMs file { role } } files { epubUrl } } } } } }""")
    (author,) = data["authors"]["nodes"]
    spoken, printed = author["books"]["nodes"]
    assert (author["title"], titles(author["books"])) == ("Lena Voss", ["Long Rain", "Tin Roofs"])
    assert [it["title"] for it in spoken["chapters"]] == ["Chapter 2", "Chapter 10"]
    container = await gateway.anonymous.get(
        f"{printed['files'][0]['epubUrl']}META-INF/container.xml"
    )
    assert "rootfile" in container.text


async def comics(gateway):
    data = await gateway.admin.query("""{ comicSeries { nodes { volumes { nodes {
        number series { title } images { role } files { pages pagesUrl } } } } } }""")
    volumes = data["comicSeries"]["nodes"][0]["volumes"]["nodes"]
    assert [(it["series"]["title"], it["number"]) for it in volumes] == [("Moth", 2), ("Moth", 10)]
    (file,) = volumes[0]["files"]
    assert (file["pages"], volumes[0]["images"]) == (3, [{"role": "POSTER"}])
    assert (await gateway.anonymous.get(f"{file['pagesUrl']}3")).status_code == 200


async def segment_edits(gateway):
    data = await gateway.admin.query("{ episodes(sort: NUMBER, first: 2) { nodes { id } } }")
    first, second = (it["id"] for it in data["episodes"]["nodes"])

    async def segments_after(mutation, item):
        fields = "... on Episode { files { segments { type startMs endMs source } } }"
        data = await gateway.admin.query(
            f"mutation($id: ID!) {{ it: {mutation} {{ {fields} }} }}", id=item
        )
        return data["it"]["files"][0]["segments"]

    intro = "setSegment(id: $id, type: INTRO, startMs: 1600, endMs: 2500)"
    bounds = {"type": "INTRO", "startMs": 1600, "endMs": 2500, "source": "edit"}
    assert await segments_after(intro, second) == [bounds]
    assert await segments_after("clearSegment(id: $id, type: INTRO)", first) == []
    assert await segments_after("clearSegment(id: $id, type: OUTRO)", second) == [bounds]
    assert await segments_after("revertSegment(id: $id, type: INTRO)", second) == []


async def manual(gateway):
    """Each example runs, and gives the answer printed beneath it, where there is one."""
    examples = EXAMPLE.findall(MANUAL.read_text())
    assert len(examples) > 5
    known = {"id": await find(gateway.admin, "Paper Harbour")}
    for query, printed in examples:
        if query.startswith("subscription"):
            async with open_socket(
                gateway, {"Authorization": f"Bearer {gateway.secret}"}
            ) as socket:
                await socket.subscribe(query)
                assert await socket.event()
        else:
            answer = await gateway.admin.query(query, **known)
            assert not printed or answer == json.loads(printed), query
