"""Music and audiobooks, through the real services."""

import random

import pytest

from tests.support.audio import tone, write_audio
from tests.support.documents import picture
from tests.support.instance import lay_out

LIVE_ITEMS = "SELECT * FROM items WHERE live ORDER BY id"
COVERS = """
    SELECT title, artifact, value ->> 'width' AS width
    FROM artwork JOIN items ON items.id = item_id
    JOIN results ON (subject_id, job) = (image_id, 'cache_blurhash')
    WHERE live ORDER BY title
"""


@pytest.fixture
async def scan(shelflist, tmp_path):
    await shelflist.start("analyzer")

    async def scan(until="probed", kind="music"):
        await shelflist.scan(until, accept_removals=True, **{kind: tmp_path})
        return await shelflist.rows()

    return scan


async def albums(shelflist):
    sql = """SELECT title, (SELECT count(*) FROM items it WHERE parent_id = items.id AND live)
             FROM items WHERE type = 'album' AND live"""
    return sorted((row["title"], row["count"]) for row in await shelflist.query(sql))


async def test_tags_win_and_the_path_fills_in(shelflist, scan, tmp_path):
    folder = tmp_path / "Path Artist/Path Album (1999)"
    tags = {"album": "Salt Hymns", "albumartist": "Mara", "date": 2011}
    write_audio(folder / "09 - A.mp3", title="Ebb", artist="Mara ft. Teo", tracknumber=1, **tags)
    write_audio(folder / "02 - B.flac", title="Flood\0", **tags)
    write_audio(folder / "03 - C.ogg")
    lay_out(folder, {"04 - D.m4a": "junk"})
    rows = list((await scan()).values())
    assert [(it["title"], it["track"], it["artists"]) for it in rows] == [
        ("Flood", 2, ["Path Artist"]),
        ("C", 3, ["Path Artist"]),
        ("D", 4, ["Path Artist"]),
        ("Ebb", 1, ["Mara", "Teo"]),
    ]
    assert {(it["album"], it["album_artist"], it["year"]) for it in rows} == {
        ("Salt Hymns", "Mara", 2011)
    }
    assert [it.get("duration_ms") for it in rows[:3]] == [1000, 1000, None]
    assert "not audio" in rows[2]["error"]
    assert await albums(shelflist) == [("Salt Hymns", 4)]


async def test_albums_follow_their_tracks_tags(shelflist, scan, tmp_path):
    for edition in ("Wake", "Wake [Japan]"):
        write_audio(tmp_path / f"Ann/{edition}/1.flac", album="Wake")
    stray = write_audio(tmp_path / "Ann/Wake/2.flac", album="Roads")
    write_audio(tmp_path / "a.flac", album="Hits", artist="Ann")
    loose = write_audio(tmp_path / "b.flac", album="Hits", artist="Bo")
    await scan()
    assert await albums(shelflist) == [("Hits", 2), ("Roads", 1), ("Wake", 1), ("Wake", 1)]

    write_audio(stray, album="Wake")
    write_audio(loose, artist="Bo")
    rows = await scan()
    assert await albums(shelflist) == [("Hits", 1), ("Wake", 1), ("Wake", 2)]
    assert rows["a.flac"]["album_artist"] == "Ann"


async def test_a_derived_album_keeps_its_id_when_its_folder_is_renamed(shelflist, scan, tmp_path):
    for album in ("Ebb", "Roads"):
        write_audio(tmp_path / f"Ann/Mix/{album}.flac", album=album)
    await scan()
    sql = "SELECT id, title FROM items WHERE type = 'album' AND live ORDER BY title"
    before = await shelflist.query(sql)
    (tmp_path / "Ann/Mix").rename(tmp_path / "Ann/Odds")
    await scan()
    assert await shelflist.query(sql) == before


@pytest.mark.parametrize("seed", range(2))
async def test_any_history_gives_the_catalog_of_its_replay(shelflist, scan, tmp_path, seed):
    rng = random.Random(seed)
    paths = [
        tmp_path / f"{folder}{n}.flac" for folder in ("", "A/Ebb/", "A/Mix/") for n in range(4)
    ]
    for _round in range(5):
        for path in rng.sample(paths, 6):
            artist, album = (
                rng.choice(["Ann", "ANN", "Bo"]),
                rng.choice(["Ebb", "ebb", "Roads", ""]),
            )
            write_audio(path, album=album, artist=artist, date=rng.choice([1980, 1990]))
        present = [path for path in paths if path.exists()]
        rng.choice(present).unlink()
        rng.choice([it for it in present if it.exists()]).replace(rng.choice(paths))
        rows = await scan()
    items = await shelflist.query(LIVE_ITEMS)
    await shelflist.rebuild()
    assert await shelflist.rows() == rows
    assert await shelflist.query(LIVE_ITEMS) == items


async def test_an_album_without_local_art_gets_one_embedded_cover(shelflist, scan, tmp_path):
    write_audio(tmp_path / "Ann/Bare/1.flac")
    for number in (2, 3):
        write_audio(tmp_path / f"Ann/Bare/{number}.mp3", cover=picture(size=(number * 10, 9)))
    write_audio(tmp_path / "Ann/Dressed/1.flac", cover=picture(size=(40, 9)))
    lay_out(tmp_path, {"Ann/Dressed/cover.jpg": picture()})
    await scan("analyzed")
    (cover,) = await shelflist.query(COVERS)
    assert (cover["title"], cover["width"]) == ("Bare", "20")
    kept = list(shelflist.settings.cache_folder.glob("artifacts/*/*"))
    assert [path.name for path in kept] == [cover["artifact"]]

    (tmp_path / "Ann/Dressed/cover.jpg").unlink()
    for number in (2, 3):
        write_audio(tmp_path / f"Ann/Bare/{number}.mp3")
    await scan("analyzed")
    assert [(it["title"], it["width"]) for it in await shelflist.query(COVERS)] == [
        ("Dressed", "40")
    ]


async def test_an_audiobooks_files_describe_one_book(scan, tmp_path):
    for number in (1, 2):
        path = tmp_path / f"Someone/Folder/0{number}.mp3"
        write_audio(path, album="Reed", title=f"Chapter {number}", artist="Mina", series="Fen")
    rows = (await scan(kind="books")).values()
    assert {(it["title"], it["author"], it["series"]) for it in rows} == {("Reed", "Mina", "Fen")}
    assert len({it["item_id"] for it in rows}) == 1


async def test_a_half_copied_m4b_is_read_again_when_whole(scan, tmp_path):
    whole, path = tone("m4b", "-movflags", "+faststart"), "Cora/Moth Light.m4b"
    lay_out(tmp_path, {path: whole[: len(whole) // 2]})
    before = (await scan(kind="books"))[path]
    assert "cut short" in before["error"]

    lay_out(tmp_path, {path: whole})
    after = (await scan(kind="books"))[path]
    assert (after["item_id"], after.get("error")) == (before["item_id"], None)
    assert after["duration_ms"] == pytest.approx(1000, abs=50)
