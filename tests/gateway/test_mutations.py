from uuid import uuid4

from shelflist_events.edits import GapsRecounted, RefreshForced
from tests.gateway.sample import CANDIDATES, find, titles
from tests.support.instance import eventually, lay_out

ADD = "mutation($path: String!) { addLibrary(type: MOVIES, path: $path) { id directories { id } } }"
RUNS = "query($ids: [ID!]!) { runs(ids: $ids) { finishedAt report { changed } } }"


async def listed(client):
    return titles((await client.query("{ movies { nodes { title } } }"))["movies"])


async def report_of(client, run_ids):
    async def finished():
        (run,) = (await client.query(RUNS, ids=run_ids))["runs"]
        return run["report"]

    return await eventually(finished)


async def test_a_library_is_added_scanned_moved_and_removed(gateway, tmp_path):
    admin, root = gateway.admin, lay_out(tmp_path / "Movies", ["Gale (2001).mkv"])
    assert "Cannot read" in await admin.refusal(ADD, path=str(tmp_path / "absent"))
    assert "absolute" in await admin.refusal(ADD, path="Movies")
    library = (await admin.query(ADD, path=str(root)))["addLibrary"]
    assert await eventually(lambda: listed(admin)) == ["Gale"]

    lay_out(root, ["Haze (2002).mkv"])
    scan = "mutation($id: ID) { scanLibraries(libraryId: $id) }"
    assert "no library" in await admin.refusal(scan, id=str(uuid4()))
    runs = (await admin.query(scan, id=library["id"]))["scanLibraries"]
    assert await report_of(admin, runs) == {"changed": 1}

    move = "mutation($id: ID!, $path: String!) { moveDirectory(directoryId: $id, path: $path) }"
    moved = str(root.rename(tmp_path / "Films"))
    runs = (await admin.query(move, id=library["directories"][0]["id"], path=moved))[
        "moveDirectory"
    ]
    await report_of(admin, runs)
    assert await listed(admin) == ["Gale", "Haze"]

    await admin.query("mutation($id: ID!) { removeLibrary(libraryId: $id) }", id=library["id"])
    assert await admin.query("{ libraries { id } movies { totalCount } }") == {
        "libraries": [],
        "movies": {"totalCount": 0},
    }


async def test_edits_and_choices_are_read_back_at_once(gateway, shelflist, tmp_path):
    files = {"Paper Harbour/a.mkv": "", "Paper Harbour/.liken/identity.yaml": CANDIDATES}
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", files))
    admin, movie = gateway.admin, await find(gateway.admin, "Paper Harbour")
    edit = """mutation($id: ID!, $values: ItemEdits, $revert: [EditableField!]) {
        editItem(id: $id, values: $values, revert: $revert) { title year credits { name part } }
    }"""
    crew = [{"name": "Ana Reef", "part": "DIRECTOR"}]
    values = {"title": "<b>Port</b>", "year": 1974, "credits": crew}
    assert (await admin.query(edit, id=movie, values=values))["editItem"] == values
    after = await admin.query(edit, id=movie, values={"year": None}, revert=["TITLE"])
    assert after["editItem"] == {"title": "Paper Harbour", "year": None, "credits": crew}
    assert "between" in await admin.refusal(edit, id=movie, values={"year": 0})
    assert "no item" in await admin.refusal(edit, id=str(uuid4()))

    choose = """mutation($id: ID!) {
        identify(id: $id, providerIds: [{provider: "tmdb", value: "900003"}])
        { providerIds { provider value } candidates { year } } }"""
    assert (await admin.query(choose, id=movie))["identify"] == {
        "providerIds": [{"provider": "tmdb", "value": "900003"}],
        "candidates": [],
    }


async def test_refreshes_name_what_they_redo(gateway, shelflist, tmp_path):
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", ["Gale (2001)/Gale.mkv"]))
    admin, movie = gateway.admin, await find(gateway.admin, "Gale")
    (library,) = await shelflist.libraries()
    force = "mutation($id: ID) { refreshMetadata(mode: FORCE, libraryId: $id) }"
    assert "libraryId" in await admin.refusal(force)
    assert "movie Gale" in await admin.refusal(
        "mutation($id: ID!) { refreshShow(id: $id) }", id=movie
    )

    await admin.query("mutation { refreshMetadata(mode: MISSING) }")
    await admin.query(force, id=str(library.id))
    runs = await admin.query("mutation($id: ID!) { refreshMovie(id: $id) }", id=movie)
    await report_of(admin, runs["refreshMovie"])
    assert [
        (type(fact), str(getattr(fact, "item_id", None)))
        for fact in await shelflist.facts()
        if isinstance(fact, GapsRecounted | RefreshForced)
    ] == [(GapsRecounted, "None"), (RefreshForced, "None"), (RefreshForced, movie)]


async def test_parked_work_is_listed_and_retried(gateway, shelflist, tmp_path):
    root = lay_out(tmp_path / "Movies", ["Gale (2001).mkv"])
    await shelflist.scan(movies=root)
    (root / "Gale (2001).mkv").unlink()
    await shelflist.start("analyzer")

    async def parked():
        return (await gateway.admin.query("{ parkedWork { subject job } }"))["parkedWork"]

    assert await eventually(parked) == [{"subject": "Gale (2001).mkv", "job": "probe"}]
    await shelflist.stop("analyzer")
    assert "Say which" in await gateway.admin.refusal("mutation { dismissParkedWork }")
    assert await gateway.admin.query("mutation { retryParkedWork }") == {"retryParkedWork": 1}
    assert await parked() == []


async def test_scans_are_cancelled_and_analysis_is_paused(gateway, shelflist, tmp_path):
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", ["Gale (2001).mkv"]))
    await shelflist.stop("scanner")
    done = await gateway.admin.query("""mutation { scanLibraries cancelScans
        pauseAnalysis again: pauseAnalysis resumeAnalysis }""")
    runs = done["scanLibraries"]
    assert list(done.values()) == [runs, runs, True, False, True]
    assert await gateway.admin.query(
        "query($ids: [ID!]!) { runs(ids: $ids) { report { cancelled } } }", ids=runs
    ) == {"runs": [{"report": {"cancelled": True}}]}


async def test_an_edit_keeps_to_what_the_schema_promises(gateway, shelflist, tmp_path):
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", ["Gale (2001).mkv"]))
    admin, movie = gateway.admin, await find(gateway.admin, "Gale")
    edit = "mutation($id: ID!, $to: ItemEdits) { editItem(id: $id, values: $to) { language } }"
    for values, cause in [
        ({"language": "no such tongue"}, "Write codes"),
        ({"ratings": [{"source": "me", "value": 77}]}, "between 0 and 10"),
        ({"credits": [{"name": " ", "part": "ACTOR"}]}, "no name"),
    ]:
        assert cause in await admin.refusal(edit, id=movie, to=values)
    edited = await admin.query(edit, id=movie, to={"language": "English"})
    assert edited == {"editItem": {"language": "en"}}
