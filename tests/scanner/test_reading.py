"""What a first scan makes of a volume."""

import os

from tests.support.instance import lay_out

NFO = "<movie><title>{}</title><year>1991</year><actor><name>{}</name></actor></movie>"


async def test_sidecars_describe_and_join_their_movie(shelflist, tmp_path):
    files = {
        "rip/disc.mkv": "",
        "rip/movie.nfo": NFO.format("Almond", "Ina Rook"),
        "rip/disc.nl.srt": "",
    }
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", files))

    rows = await shelflist.rows()
    assert {(row["title"], row["year"], *row["people"]) for row in rows.values()} == {
        ("Almond", 1991, "Ina Rook")
    }
    assert len({row["item_id"] for row in rows.values()}) == 1
    assert rows["rip/disc.nl.srt"]["language"] == "nl"


async def test_awkward_names_and_text_are_catalogued(shelflist, tmp_path):
    files = {
        "Line\nBreak (2001)/film.mkv": "",
        b"Caf\xe9 (2002)/film.mkv": "",
        "Back\\xe9 (2003)/film.mkv": "",
        "x" * 255 + "/" + "y" * 251 + ".mkv": "",
        "Nul (2004)/film.mkv": "",
        "Nul (2004)/movie.nfo": NFO.format("Be\0fore", "A\0B"),
    }
    root = lay_out(tmp_path / os.fsdecode(b"Film\xff"), files)
    await shelflist.scan(movies=root)

    rows = await shelflist.rows()
    assert len(rows) == len(files)
    assert rows["Line\nBreak (2001)/film.mkv"]["title"] == "Line Break"
    assert rows["Caf\\xe9 (2002)/film.mkv"]["year"] == 2002
    assert rows["Back\\x5cxe9 (2003)/film.mkv"]["year"] == 2003
    assert rows["Nul (2004)/film.mkv"]["title"] == "Before"
    assert (await shelflist.status()).log.skipped == []
