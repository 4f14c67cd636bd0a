import json

from shelflist_actions.providers import offer_providers
from tests.gateway.sample import find, nfo, titles
from tests.support.instance import lay_out
from tests.support.providers import StandIns

EVERYTHING = """query($id: ID!, $library: ID!, $person: ID!) {
    libraries { name } status { libraries { name titles } } genres { name }
    movies { totalCount nodes { title credits { person { works { totalCount } } } files { path } } }
    people { totalCount nodes { title } } items { totalCount } changes { changed { title } removed }
    search(query: "secret") { totalCount } typo: search(query: "secrit") { totalCount }
    item(id: $id) { title } person(id: $person) { title }
    inLibrary: movies(filter: {libraryId: $library}) { totalCount }
    withPerson: movies(filter: {personId: $person}) { totalCount }
    searched: search(query: "secret", libraryId: $library) { totalCount } }"""


async def test_a_viewer_learns_nothing_of_other_libraries_or_of_paths(gateway, shelflist, tmp_path):
    def library(name, actor):
        cast = nfo(genres=[f"{name} genre"], actors=[actor, "Bo Lund"])
        return lay_out(tmp_path / name, {f"{name} (2001)/a.mkv": "", f"{name} (2001)/a.nfo": cast})

    await shelflist.scan(movies=[library("Family", "Ana Reef"), library("Secret", "Secret Star")])
    admin, viewer = gateway.admin, await gateway.viewer("Family")
    hidden = {
        "id": await find(admin, "Secret"),
        "person": await find(admin, "Secret Star", "PERSON"),
        "library": next(str(it.id) for it in await shelflist.libraries() if it.name == "Secret"),
    }
    counted = ("search", "typo", "inLibrary", "withPerson", "searched")
    everything = await admin.query(EVERYTHING, **hidden)
    assert all(everything[name]["totalCount"] for name in counted)

    seen = await viewer.query(EVERYTHING, **hidden)
    assert "Secret" not in json.dumps(seen)
    assert [seen[name]["totalCount"] for name in counted] == [0] * 5
    assert [seen[name]["totalCount"] for name in ("movies", "items", "people")] == [1, 1, 2]
    assert titles(seen["people"]) == ["Ana Reef", "Bo Lund"]
    (movie,) = seen["movies"]["nodes"]
    assert [it["person"]["works"]["totalCount"] for it in movie["credits"]] == [1, 1]
    assert movie["files"] == [{"path": None}]

    for query in (
        "{ libraries { directories { root } } }",
        "{ status { libraries { directories { root } } } }",
        "{ status { libraries { problems } } }",
        "{ status { libraries { blocked { reason } } } }",
        "{ status { conditions { message } } }",
        "{ status { providers { name state message } } }",
        "{ status { nodes } }",
        "{ status { log { facts } } }",
        "{ runs(ids: []) { folder } }",
        "{ parkedWork { subject } }",
        '{ explain(path: "/") }',
    ):
        await admin.query(query)
        answer = await viewer.answer(query)
        assert (answer["data"], answer["errors"][0]["extensions"]) == (None, {"code": "FORBIDDEN"})


async def test_a_viewer_changes_nothing(gateway, shelflist):
    viewer = await gateway.viewer()
    before = len(await shelflist.log())
    for mutation in ("scanLibraries", "refreshMetadata", "retryParkedWork"):
        assert await viewer.refusal(f"mutation {{ {mutation} }}") == "This needs an admin token."
    by_get = await gateway.admin.get("/graphql", params={"query": "mutation { scanLibraries }"})
    assert by_get.status_code == 400
    assert (await viewer.get("/graphql", headers={"Accept": "text/html"})).status_code == 403
    assert len(await shelflist.log()) == before


async def test_a_providers_cast_is_seen_only_where_it_is_credited(gateway, shelflist, tmp_path):
    with StandIns() as outside:
        outside.tmdb.add_movie(
            1, "Gale", 2001, cast=[(5, "Ana Reef", "Keeper"), (6, "Bo Lund", "")]
        )
        outside.tmdb.add_movie(2, "Haze", 2002, cast=[(6, "Bo Lund", ""), (7, "Cy Hidden", "")])
        shelflist.configure(**outside.settings)
        await offer_providers(shelflist.context)
        await shelflist.start("analyzer", "enricher")
        family = lay_out(tmp_path / "Family", ["Gale (2001).mkv"])
        await shelflist.scan(
            "enriched", movies=[family, lay_out(tmp_path / "Late", ["Haze (2002).mkv"])]
        )
    query = """query($id: ID!) { person(id: $id) { title } changes { changed { title } }
        people { totalCount nodes { title works { nodes { title } } } }
        items(types: [PERSON, MOVIE]) { totalCount } search(query: "hidden") { nodes { title } }
        movies(first: 1) { nodes { text(field: PLOT) { source } attributions { source } } } }"""
    hidden = await find(gateway.admin, "Cy Hidden", "PERSON")
    assert (await gateway.admin.query(query, id=hidden))["people"]["totalCount"] == 3

    viewer = await gateway.viewer("Family")
    for text in ("bo", "lund", "lunt"):
        assert await find(viewer, text, "PERSON") == await find(gateway.admin, "Bo Lund", "PERSON")
    seen = await viewer.query(query, id=hidden)
    assert not any(word in json.dumps(seen) for word in ("Hidden", "Haze"))
    assert (titles(seen["people"]), seen["items"]["totalCount"]) == (["Ana Reef", "Bo Lund"], 3)
    assert seen["movies"]["nodes"] == [
        {"text": {"source": "tmdb"}, "attributions": [{"source": "tmdb"}]}
    ]
