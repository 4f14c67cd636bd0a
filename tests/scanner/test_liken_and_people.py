"""liken's folders, and who is who."""

from tests.support.instance import lay_out

FILM = "Paper Harbour/Paper Harbour.mkv"
CANDIDATES = """
items:
  - path: .
    candidates:
      - {id: {tmdb: 900002}, title: Paper Harbour, year: 2019}
      - {id: {tmdb: 900003}, title: Paper Harbour, year: 1974}
"""


def nfo(*actors):
    cast = "".join(
        f"<actor><name>{name}</name>{f'<tmdbid>{tmdb}</tmdbid>' if tmdb else ''}</actor>"
        for name, tmdb in actors
    )
    return f"<movie>{cast}</movie>"


async def people(shelflist):
    found = await shelflist.query(
        "SELECT title, (SELECT count(*) FROM items film WHERE person.id = ANY(film.people)) "
        "FROM items person WHERE live AND type IN ('person', 'artist') ORDER BY 1, 2"
    )
    return [tuple(row.values()) for row in found]


async def test_candidates_wait_until_an_id_is_given(shelflist, tmp_path):
    root = lay_out(
        tmp_path / "Movies", {FILM: "", "Paper Harbour/.liken/identity.yaml": CANDIDATES}
    )
    await shelflist.scan(movies=root)

    assert [(row["path"], row.get("provider_ids")) for row in await shelflist.export()] == [
        (FILM, None)
    ]
    assert (await shelflist.status()).libraries[0].waiting == 1

    lay_out(
        root, {"Paper Harbour/movie.nfo": '<movie><uniqueid type="tmdb">900003</uniqueid></movie>'}
    )
    await shelflist.scan()
    assert (await shelflist.status()).libraries[0].waiting == 0


async def test_a_folder_tag_outranks_a_decided_ledger(shelflist, tmp_path):
    ledger = "items: [{path: ., id: {tmdb: 1, imdb: tt0000001}}]"
    files = {"Gold [tmdbid-2]/Gold.mkv": "", "Gold [tmdbid-2]/.liken/identity.yaml": ledger}
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", files))

    assert (await shelflist.export())[0]["provider_ids"] == {"tmdb": "2", "imdb": "tt0000001"}


async def test_arrivals_and_marks_reach_their_episode(shelflist, tmp_path):
    root = lay_out(tmp_path / "TV", ["Voyage/Season 1/S01E01.mkv", "Voyage/Season 1/S01E02.mkv"])
    await shelflist.scan(shows=root)
    ledgers = {
        "arrival.yaml": "files: [{path: S01E01.mkv, at: 2020-02-03T04:05:06Z}]",
        "marks.yaml": "marks: [{path: S01E02.mkv, kind: intro, start: 1000, end: 31000}]",
    }
    lay_out(root / "Voyage/Season 1/.liken", ledgers)
    await shelflist.scan()

    first, second = await shelflist.query("SELECT added_at, marks FROM live_files ORDER BY path")
    assert (first["added_at"], first["marks"]) == ("2020-02-03T04:05:06+00:00", None)
    assert second["marks"] == [{"kind": "intro", "start_ms": 1000, "end_ms": 31000}]
    (show,) = await shelflist.query("SELECT added_at FROM items WHERE type = 'show'")
    assert show["added_at"] == first["added_at"]


async def test_an_unreadable_ledger_makes_the_walk_incomplete_until_mended(shelflist, tmp_path):
    root = lay_out(
        tmp_path / "Movies", {FILM: "", "Paper Harbour/.liken/identity.yaml": "items: ["}
    )
    for _again in range(2):
        (run,) = await shelflist.scan(movies=root)
        assert "identity.yaml" in run.report.problem
        assert list(await shelflist.rows()) == [FILM]

    lay_out(root, {"Paper Harbour/.liken/identity.yaml": CANDIDATES})
    (run,) = await shelflist.scan()
    assert run.report.problem is None


async def test_credits_find_their_contributors_through_merges(shelflist, tmp_path):
    credited = (
        "credits: [{name: Zoe Marlow, part: actor, contributor: .contributors/zo/zoe-marlow}]"
    )
    home = ".contributors/zo/zoe-o-marlow"
    files = {
        FILM: "",
        "Paper Harbour/.liken/credits.yaml": credited,
        ".contributors/zo/zoe-marlow/contributor.yaml": f"mergedInto: {home}",
        f"{home}/contributor.yaml": "name: Zoë O'Marlow\nids: {tmdb: 900003}\nborn: '1970-01-31'",
        f"{home}/biography.txt": "Sails.",
        f"{home}/headshot.jpg": "picture",
    }
    root = lay_out(tmp_path / "Movies", files)
    on_disk = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    await shelflist.scan(movies=root)

    assert (await shelflist.rows())[FILM]["people"] == ["Zoë O'Marlow"]
    (person,) = await shelflist.query(
        "SELECT description, role FROM items JOIN images ON item_id = id WHERE type = 'person'"
    )
    assert person["role"] == "poster"
    assert (person["description"]["plot"], person["description"]["date"]) == (
        "Sails.",
        "1970-01-31",
    )
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == on_disk


async def test_one_person_per_name_with_the_first_spelling(shelflist, tmp_path):
    root = lay_out(tmp_path / "Music", ["ABBA/One/01 - A.mp3"])
    await shelflist.scan(music=root)
    await shelflist.scan(music=lay_out(root, ["Abba/Two/01 - B.mp3"]))

    assert [row["album_artist"] for row in await shelflist.export()] == ["ABBA", "ABBA"]
    assert await people(shelflist) == [("ABBA", 4)]


async def test_provider_ids_decide_who_is_who(shelflist, tmp_path):
    casts = [
        [("Ina Rook", None), ("Teo Marsk", 7)],
        [("ina  rook", 1), ("Theo Marsk", 7)],
        [("Ina Rook", 2)],
        [("Ina Rook", 1)],
    ]
    for number, cast in enumerate(casts):
        files = {f"F{number} (2001)/F.mkv": "", f"F{number} (2001)/movie.nfo": nfo(*cast)}
        await shelflist.scan(movies=lay_out(tmp_path / "Movies", files))

    assert await people(shelflist) == [("Ina Rook", 1), ("Ina Rook", 3), ("Teo Marsk", 2)]


async def test_libraries_do_not_share_people(shelflist, tmp_path):
    files = {"F (2001)/F.mkv": "", "F (2001)/movie.nfo": nfo(("Ina Rook", None))}
    await shelflist.scan(movies=[lay_out(tmp_path / name, files) for name in ("Movies", "Kids")])

    assert await people(shelflist) == [("Ina Rook", 1), ("Ina Rook", 1)]
