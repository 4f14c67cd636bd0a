"""What a first scan makes of a volume."""

import os
from unicodedata import normalize

from shelflist_events.walks import ScanStarted, WalksFinished
from shelflist_scanner.sidecars.nfo import MAX_NFO_BYTES
from tests.support.instance import lay_out
from tests.support.videos import make_video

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


async def test_a_folder_of_50000_files_is_listed(shelflist, tmp_path):
    root = lay_out(tmp_path / "Movies", ["Big (2001)/Big.mkv"])
    for number in range(49_999):
        os.close(os.open(root / f"Big (2001)/note {number}.txt", os.O_CREAT))
    (run,) = await shelflist.scan(movies=root)

    assert run.report.files == 50_000
    assert await shelflist.query("SELECT count(*) FROM files") == [{"count": 50_000}]


async def test_an_unchanged_rescan_adds_two_facts_and_opens_nothing(
    shelflist, tmp_path, monkeypatch
):
    clip = make_video(tmp_path / "clip.mkv").read_bytes()
    root = lay_out(tmp_path / "Movies", {"A (2001)/A.mkv": clip, "A (2001)/movie.nfo": NFO})
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed", movies=root)
    before, opened, real_open = len(await shelflist.log()), [], os.open
    monkeypatch.setattr(
        os,
        "open",
        lambda path, *rest, **more: opened.append(str(path)) or real_open(path, *rest, **more),
    )

    await shelflist.scan("analyzed")

    assert [type(fact) for fact in (await shelflist.facts())[before:]] == [
        ScanStarted,
        WalksFinished,
    ]
    assert not [path for path in opened if str(root) in path]


async def test_only_the_changed_file_is_reported(shelflist, tmp_path):
    root = lay_out(tmp_path / "TV", [f"Voyage/Season 1/S01E0{n}.mkv" for n in (1, 2)])
    await shelflist.scan(shows=root)
    folder_time = (root / "Voyage/Season 1").stat().st_mtime_ns
    lay_out(root, ["Voyage/Season 1/S01E03.mkv"])
    os.utime(root / "Voyage/Season 1", ns=(folder_time, folder_time))

    (run,) = await shelflist.scan()

    assert run.report.changed == 1
    assert (await shelflist.rows())["Voyage/Season 1/S01E03.mkv"]["episodes"] == [3]


async def test_each_episode_of_a_range_gets_its_own_title(shelflist, tmp_path):
    root_of = "<episodedetails><title>{}</title><episode>{}</episode></episodedetails>".format
    files = {
        "Locks/S01E06-E07.mkv": "",
        "Locks/S01E06-E07.nfo": root_of("Ebb", 7) + root_of("Flood", 6),
    }
    await shelflist.scan(shows=lay_out(tmp_path / "TV", files))

    episodes = await shelflist.query(
        "SELECT title FROM items WHERE type = 'episode' AND live ORDER BY number"
    )
    assert [episode["title"] for episode in episodes] == ["Flood", "Ebb"]
    assert (await shelflist.rows())["Locks/S01E06-E07.mkv"]["episodes"] == [6, 7]


async def test_movie_nfo_wins_over_a_release_note(shelflist, tmp_path):
    files = {
        "Gale/Gale.mkv": "",
        "Gale/Gale.nfo": "ripped by nobody <3",
        "Gale/movie.nfo": NFO.format("The Gale", "Ina"),
    }
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", files))

    assert {(row["title"], row.get("error")) for row in await shelflist.export()} == {
        ("The Gale", None)
    }


async def test_a_deleted_nfo_gives_the_name_back(shelflist, tmp_path):
    files = {"Gale/Gale.mkv": "", "Gale/Gale.srt": "", "Gale/movie.nfo": NFO.format("Other", "Ina")}
    root = lay_out(tmp_path / "Movies", files)
    await shelflist.scan(movies=root)
    assert (await shelflist.status()).libraries[0].unidentified == 0

    (root / "Gale/movie.nfo").unlink()
    await shelflist.scan()

    assert (await shelflist.rows())["Gale/Gale.mkv"]["title"] == "Gale"
    assert (await shelflist.status()).libraries[0].unidentified == 1
    assert await shelflist.query("SELECT live FROM items WHERE type = 'person'") == [
        {"live": False}
    ]


async def test_a_bad_nfo_costs_only_itself(shelflist, tmp_path):
    root = lay_out(
        tmp_path / "Movies",
        {
            "A (2001)/A.mkv": "",
            "A (2001)/movie.nfo": "x" * (MAX_NFO_BYTES + 1),
            "B (2002)/B.mkv": "",
        },
    )
    os.mkfifo(root / "B (2002)/movie.nfo")
    (run,) = await shelflist.scan(movies=root)

    rows = await shelflist.rows()
    assert run.report.problem is None
    assert "larger than" in rows["A (2001)/movie.nfo"]["error"]
    assert "not a regular file" in rows["B (2002)/movie.nfo"]["error"]
    assert rows["A (2001)/A.mkv"]["title"] == "A"


async def test_sidecar_names_in_another_unicode_form_are_linked(shelflist, tmp_path):
    video, subtitle = normalize("NFC", "Röda (2006).mkv"), normalize("NFD", "Röda (2006).sv.srt")
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", [video, subtitle, "Blå (2009).mkv"]))

    rows = await shelflist.rows()
    assert rows[video]["item_id"] == rows[subtitle]["item_id"]


async def test_dots_in_a_root_or_a_title_hide_nothing_and_skips_are_on_record(shelflist, tmp_path):
    kept = ["R.E.M./...And More/01 - A.mp3"]
    root = lay_out(tmp_path / ".store/Music", [*kept, "R.E.M./.sync/x.mp3", "@eaDir/y.jpg"])
    await shelflist.scan(music=root)

    assert list(await shelflist.rows()) == kept
    assert (await skips(shelflist)).keys() == {"R.E.M./.sync", "@eaDir"}


async def test_the_data_directory_is_no_part_of_a_library_around_it(shelflist, tmp_path):
    root = lay_out(tmp_path / "Movies", ["Gale (2001)/Gale.mkv", "apps/shelflist/cache/still.jpg"])
    (tmp_path / "link").symlink_to(root / "apps")
    shelflist.configure(data=tmp_path / "link/shelflist")

    await shelflist.scan(movies=root)

    assert list(await shelflist.rows()) == ["Gale (2001)/Gale.mkv"]


async def test_link_loops_end_with_one_note_each(shelflist, tmp_path):
    root = lay_out(tmp_path / "Movies", ["A (2001)/A.mkv"])
    outside = lay_out(tmp_path / "elsewhere", ["B (2002)/B.mkv"])
    (root / "A (2001)/up").symlink_to("..")
    (root / "Favourites").symlink_to("A (2001)")
    (root / "More").symlink_to(outside)
    (outside / "B (2002)/back").symlink_to(outside)
    (root / "Gone (2003).mkv").symlink_to("nowhere")
    (root / "self").symlink_to("self")

    (run,) = await shelflist.scan(movies=root)

    assert run.report.problem is None
    assert list(await shelflist.rows()) == ["A (2001)/A.mkv", "More/B (2002)/B.mkv"]
    assert (await skips(shelflist)).keys() == {
        "A (2001)/up",
        "Favourites",
        "More/B (2002)/back",
        "Gone (2003).mkv",
        "self",
    }


async def test_a_folder_that_gains_an_ignore_file_is_excluded(shelflist, tmp_path):
    root = lay_out(
        tmp_path / "Movies", ["A (2001)/A.mkv", "Mine/1.mkv", "Mine/2.mkv", "Mine/3.mkv"]
    )
    await shelflist.scan(movies=root)
    lay_out(root, ["Mine/.ignore"])

    (run,) = await shelflist.scan()

    assert (run.report.removed, run.report.problem) == (3, None)
    assert list(await shelflist.rows()) == ["A (2001)/A.mkv"]
    assert await skips(shelflist) == {"Mine": "holds an .ignore file"}


async def test_a_scan_of_one_folder_leaves_the_rest_alone(shelflist, tmp_path):
    root = lay_out(
        tmp_path / "TV",
        ["Voyage/Season 1/S01E01.mkv", "Voyage/Season 2/S02E01.mkv", "Lab/S01E01.mkv"],
    )
    await shelflist.scan(shows=root)
    lay_out(root, ["Voyage/Season 1/S01E02.mkv", "Voyage/Season 2/S02E02.mkv", "Lab/S01E02.mkv"])
    before = await shelflist.rows()

    await shelflist.scan(folder=root / "Voyage/Season 1")
    assert (await shelflist.rows()).keys() - before.keys() == {"Voyage/Season 1/S01E02.mkv"}

    await shelflist.scan()
    assert len(await shelflist.rows()) == 6


async def test_a_scan_of_a_new_season_finds_its_show(shelflist, tmp_path):
    root = lay_out(tmp_path / "TV", ["Lab/S01E01.mkv"])
    await shelflist.scan(shows=root)
    lay_out(
        root,
        {
            "wotw/tvshow.nfo": "<tvshow><title>Wardens</title></tvshow>",
            "wotw/Season 1/S01E01.mkv": "",
        },
    )

    await shelflist.scan(folder=root / "wotw/Season 1/S01E01.mkv")

    assert (await shelflist.rows())["wotw/Season 1/S01E01.mkv"]["series"] == "Wardens"


async def test_a_scan_of_an_extras_folder_sees_the_film_beside_it(shelflist, tmp_path):
    root = lay_out(tmp_path / "Movies", ["Drama/Gale (2001)/CD1/a.avi"])
    await shelflist.scan(movies=root)
    lay_out(root, ["Drama/Gale (2001)/Other/Set.mkv"])

    await shelflist.scan(folder=root / "Drama/Gale (2001)/Other")

    assert [(row["title"], row["role"]) for row in await shelflist.export()] == [
        ("Gale", "feature"),
        ("Gale", "extra"),
    ]


async def skips(shelflist):
    found = await shelflist.query("SELECT jsonb_array_elements(skipped) AS skip FROM trees")
    return {row["skip"]["path"]: row["skip"]["reason"] for row in found}
