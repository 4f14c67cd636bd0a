"""Books, comics and their pictures, through the real services."""

import blurhash
import pytest

from shelflist_events.artwork import ImagesHashed
from tests.support.documents import comic, epub, pdf, picture, png_claiming, zip_of
from tests.support.instance import lay_out

COVERED = """
    SELECT title FROM artwork JOIN items ON items.id = item_id
    JOIN results ON (subject_id, job) = (image_id, 'cache_blurhash')
    WHERE value ? 'blurhash' ORDER BY title
"""


async def test_books_describe_themselves_and_form_series(shelflist, tmp_path):
    named = '<meta name="calibre:series" content="Wetlands"/>'
    english = "<dc:language>eng</dc:language>"
    books = {
        "Mina/a.epub": epub("Fen 1: Reed", "Mina", cover=picture(), metadata=english),
        "Mina/a.mobi": "BOOKMOBI",
        "Mina/b.epub": epub("Fen 2: Peat", "Mina"),
        "Mina/c.epub": epub("Fen 3: Rush", "Mina", metadata=named),
        "Mina/d.epub": epub()[:300],
        "Otto/e.epub": epub("Fen 4: Sedge", "Otto"),
    }
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed", books=lay_out(tmp_path, books))
    rows = await shelflist.export()
    assert [(it["title"], it.get("series"), it.get("volume"), "error" in it) for it in rows] == [
        ("Fen 1: Reed", "Fen", 1, False),
        ("Fen 1: Reed", "Fen", 1, False),
        ("Fen 2: Peat", "Fen", 2, False),
        ("Fen 3: Rush", "Wetlands", None, False),
        ("d", None, None, True),
        ("Fen 4: Sedge", None, None, False),
    ]
    assert rows[0]["language"] == "en"
    assert await shelflist.query(COVERED) == [{"title": "Fen 1: Reed"}]
    await shelflist.rebuild()
    assert await shelflist.export() == rows

    (tmp_path / "Mina/b.epub").unlink()
    await shelflist.scan("probed")
    assert {"series", "volume"}.isdisjoint((await shelflist.rows())["Mina/a.epub"])


async def test_comics_and_a_bad_file_costs_only_itself(shelflist, tmp_path):
    comics = {
        "Moss (2019)/v1.cbz": comic(4, Title="Spores", Series="Moss Knight", Number=7, Year=2021),
        "Moss (2019)/v2.pdf": pdf("red", "blue", title="Roots"),
        "Moss (2019)/v3.cbz": comic()[:200],
        "Moss (2019)/v4.cbz": zip_of({"1.png": png_claiming(50_000, 50_000)}),
    }
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed", comics=lay_out(tmp_path, comics))
    rows = await shelflist.export()
    assert [(it["volume"], it.get("pages")) for it in rows] == [(7, 4), (2, 2), (3, None), (4, 1)]
    assert {(it["series"], it["year"]) for it in rows} == {("Moss Knight", 2019)}
    assert "cut short" in rows[2]["error"]
    assert await shelflist.query(COVERED) == [{"title": "Roots"}, {"title": "Spores"}]
    (failure,) = await shelflist.query(
        "SELECT error FROM results WHERE job = 'cover' AND error <> ''"
    )
    assert "megapixels" in failure["error"]


async def test_the_blurhash_sweep_ends_although_images_are_corrupt(shelflist, tmp_path):
    good = {f"Film {n} (2001)/poster.jpg": picture(kind="WEBP") for n in range(150)}
    bad = {f"Film {n} (2001)/fanart.jpg": picture()[:-40] for n in range(150)}
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed", movies=lay_out(tmp_path, good | bad))
    rows = await shelflist.rows()
    assert all(blurhash.is_valid_blurhash(rows[path]["blurhash"]) for path in good)
    assert all("cut short" in rows[path]["error"] for path in bad)

    await shelflist.scan("analyzed")
    hashed = [it for it in await shelflist.facts() if isinstance(it, ImagesHashed)]
    assert sum(len(fact.outcomes) for fact in hashed) == 300


@pytest.mark.parametrize(
    "remedy", [{"Ida/Salt/cover.jpg": picture()}, {"Ida/Salt/Salt.epub": epub("Salt")}]
)
async def test_a_bad_cover_is_no_error_once_it_is_not_needed(shelflist, tmp_path, remedy):
    path = "Ida/Salt/Salt.epub"
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed", books=lay_out(tmp_path, {path: epub("Salt", cover=b"junk")}))
    assert "cover is unreadable" in (await shelflist.rows())[path]["error"]

    lay_out(tmp_path, remedy)
    await shelflist.scan("analyzed")
    assert "error" not in (await shelflist.rows())[path]
    library = (await shelflist.status()).libraries[0]
    assert (library.failed, library.gaps) == ({}, {})
