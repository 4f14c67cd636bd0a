"""Ids, dates added, edits and results last through whatever people do to their folders."""

import os
import shutil
from unicodedata import normalize

import pytest

from shelflist_actions.controls import pause_analysis
from shelflist_actions.edits import edit_item
from shelflist_actions.libraries import drop_directory
from shelflist_events.probes import VideosProbed
from shelflist_scanner import listing
from tests.support.instance import lay_out
from tests.support.videos import make_video

FILM = "Café (2001)/Café (2001).mkv"


@pytest.fixture
def clip(tmp_path):
    return make_video(tmp_path / "clip.mkv").read_bytes()


@pytest.fixture
async def root(shelflist, tmp_path, clip):
    files = {
        FILM: clip,
        "Café (2001)/poster.jpg": "picture",
        "Other (1990)/Other.mkv": clip + b"\0",
    }
    root = lay_out(tmp_path / "Movies", files)
    await shelflist.start("analyzer")
    await pause_analysis(shelflist.context)  # Or it would change the export between two looks.
    await shelflist.scan("probed", movies=root)
    await edit_item(shelflist.context, (await shelflist.rows())[FILM]["item_id"], {"plot": "Mine."})
    return root


async def lasting(shelflist, path):
    row = (await shelflist.rows())[path]
    (item,) = await shelflist.query(
        "SELECT added_at FROM items WHERE id = %(id)s", id=row["item_id"]
    )
    return row["file_id"], row["item_id"], item["added_at"], row.get("plot"), row.get("duration_ms")


async def probes(shelflist):
    return sum(len(it.outcomes) for it in await shelflist.facts() if isinstance(it, VideosProbed))


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("Café (2001)", "Café (2001) - 1080p.mkv"),
        ("The Right Name (2002)", "The Right Name (2002).mkv"),
        ("Café (2001) [tmdbid-9]", "Café (2001).mkv"),
        ("Drama/Café (2001)", "Café (2001).mkv"),
        ("CAFÉ (2001)", "CAFÉ (2001).MKV"),
        (normalize("NFD", "Café (2001)"), normalize("NFD", "Café (2001).mkv")),
    ],
)
async def test_a_rename_keeps_everything(shelflist, root, folder, name):
    before = await lasting(shelflist, FILM)
    (root / FILM).rename(root / "Café (2001)" / name)
    (root / folder).parent.mkdir(exist_ok=True)
    (root / "Café (2001)").rename(root / folder)

    (run,) = await shelflist.scan("probed")

    assert await lasting(shelflist, f"{folder}/{name}") == before
    assert (run.report.removed, await probes(shelflist), len(await shelflist.export())) == (0, 2, 3)
    assert (await shelflist.status()).libraries[0].titles == 2


async def test_a_new_film_can_take_the_name_that_another_left(shelflist, root):
    before = await lasting(shelflist, FILM)
    (root / "Café (2001)").rename(root / "Bistro (2001)")
    await shelflist.scan()
    lay_out(root, {FILM: "another film"})
    await shelflist.scan()

    assert await lasting(shelflist, "Bistro (2001)/Café (2001).mkv") == before
    file_id, item_id, _added_at, plot, _duration = await lasting(shelflist, FILM)
    assert not {file_id, item_id, plot} & set(before)
    await shelflist.stop("analyzer")
    exported = await shelflist.export()
    await shelflist.rebuild()
    assert await shelflist.export() == exported


async def test_a_move_is_followed_by_a_scan_of_the_new_folder_alone(shelflist, root):
    before = await lasting(shelflist, FILM)
    (root / "Café (2001)").rename(root / "Bistro (2001)")

    await shelflist.scan(folder=root / "Bistro (2001)")

    assert await lasting(shelflist, "Bistro (2001)/Café (2001).mkv") == before
    assert FILM not in await shelflist.rows()


async def test_a_move_to_another_disk_keeps_everything(shelflist, root, tmp_path):
    second = lay_out(tmp_path / "disk2/Movies", ["Third (1980)/Third.mkv"])
    lay_out(root, ["Other (1990)/a.txt", "Other (1990)/b.txt"])
    await shelflist.scan(movies=second)
    before = await lasting(shelflist, FILM)
    shutil.copytree(root / "Café (2001)", second / "Café (2001)")
    shutil.rmtree(root / "Café (2001)")

    await shelflist.scan()

    assert await lasting(shelflist, FILM) == before
    assert [row["path"] for row in await shelflist.export()].count(FILM) == 1


async def test_the_files_of_a_dropped_root_are_known_under_another(shelflist, root, tmp_path):
    second = lay_out(tmp_path / "disk2/Movies", ["Third (1980)/Third.mkv"])
    await shelflist.scan(movies=second)
    before = await lasting(shelflist, FILM)
    for title in root.iterdir():
        title.rename(second / title.name)
    (emptied,) = (it for it in (await shelflist.libraries())[0].directories if it.root == str(root))

    await drop_directory(shelflist.context, emptied.id)
    assert list(await shelflist.rows()) == ["Third (1980)/Third.mkv"]
    (run,) = await shelflist.scan("probed")

    assert (await lasting(shelflist, FILM), run.report.problem) == (before, None)


@pytest.mark.parametrize("new_name", ["Movies", "Films"])
async def test_a_new_mount_path_is_the_same_directory(shelflist, root, tmp_path, new_name):
    before = await shelflist.export()
    mounted = shutil.copytree(root, tmp_path / "mnt" / new_name)
    shutil.rmtree(root)

    (run,) = await shelflist.scan("probed", movies=mounted)

    assert (run.report.changed, await probes(shelflist)) == (0, 2)
    assert await shelflist.export() == before


async def test_a_copy_is_another_file_and_leaves_the_original_alone(shelflist, root):
    before = await lasting(shelflist, FILM)
    (root / "Twin (2005)").mkdir()
    shutil.copy2(root / FILM, root / "Twin (2005)/Twin.mkv")

    await shelflist.scan()

    assert await lasting(shelflist, FILM) == before
    assert not set((await lasting(shelflist, "Twin (2005)/Twin.mkv"))[:2]) & set(before)


async def test_a_lookalike_does_not_inherit_a_deleted_film(shelflist, root, clip):
    before = await lasting(shelflist, FILM)
    middle = len(clip) // 2
    (root / FILM).unlink()
    lay_out(root, {"Twin (2001)/Café (2001).mkv": clip[:middle] + b"\1" + clip[middle + 1 :]})

    await shelflist.scan()

    assert not set((await lasting(shelflist, "Twin (2001)/Café (2001).mkv"))[:2]) & set(before)


@pytest.mark.parametrize("inode", [7, 2**64 - 1])
async def test_inodes_are_only_a_hint(shelflist, root, monkeypatch, inode):
    before = await shelflist.export()
    entry = listing.Entry
    monkeypatch.setattr(
        listing, "Entry", lambda *fields: entry(*fields[:-1], inode & listing._INT63)
    )
    (root / "Other (1990)/Other.mkv").rename(root / "Other (1990)/Other (1990).mkv")

    (run,) = await shelflist.scan("probed")

    assert (run.report.changed, await probes(shelflist)) == (1, 2)
    assert [row["file_id"] for row in await shelflist.export()] == [
        row["file_id"] for row in before
    ]


async def test_an_upgrade_keeps_its_episode(shelflist, tmp_path, clip):
    old, new = (f"Voyage/Season 1/S01E03 {size}.mkv" for size in ("720p", "1080p"))
    root = lay_out(tmp_path / "TV", {old: clip, "Voyage/Season 1/S01E04.mkv": clip})
    await shelflist.start("analyzer")
    await shelflist.scan("probed", shows=root)
    file_id, *item, _duration = await lasting(shelflist, old)
    (root / old).unlink()
    await shelflist.scan()
    make_video(root / new, seconds=3)

    await shelflist.scan("probed")

    new_file_id, *new_item, duration = await lasting(shelflist, new)
    assert (new_item, new_file_id != file_id) == (item, True)
    assert duration == pytest.approx(3000, abs=100)


async def test_a_renamed_show_keeps_its_seasons_and_episodes(shelflist, tmp_path):
    names = ["Season 1/S01E01-E02.mkv", "Season 2/S02E01.mkv", "poster.jpg"]
    root = lay_out(tmp_path / "TV", {f"Voyge/{name}": name for name in names})
    await shelflist.scan(shows=root)
    live = "SELECT id, parent_id, added_at FROM items WHERE live ORDER BY id"
    before = await shelflist.query(live)

    (root / "Voyge").rename(root / "Voyage (2001)")
    await shelflist.scan()

    assert len(before) == 6
    assert await shelflist.query(live) == before
    assert {row["series"] for row in await shelflist.export()} == {"Voyage"}


async def test_a_misfiled_episode_does_not_take_its_old_show_along(shelflist, tmp_path):
    root = lay_out(tmp_path / "TV", {"Voyage/S01E01.mkv": "one", "Voyage/S01E02.mkv": "three"})
    await shelflist.scan(shows=root)
    (show,) = await shelflist.query("SELECT id, title FROM items WHERE type = 'show'")
    (root / "Lab").mkdir()
    os.rename(root / "Voyage/S01E02.mkv", root / "Lab/S01E02.mkv")

    await shelflist.scan()

    assert show in await shelflist.query("SELECT id, title FROM items WHERE live")
    assert [row["series"] for row in await shelflist.export()] == ["Lab", "Voyage"]


@pytest.mark.parametrize(
    ("steps", "origins", "removed"),
    [
        ([(1, 9), (2, 1), (9, 2)], {1: 2, 2: 1, 3: 3}, 0),
        ([(3, 4), (2, 3), (1, 2)], {2: 1, 3: 2, 4: 3}, 0),
        ([(2, 3), (1, 2)], {2: 1, 3: 2}, 1),
        ([(2, 3), "scan", (1, 3), "scan", (3, 2)], {2: 1}, 0),
    ],
    ids=["swapped", "renumbered", "moved over another", "onto a swept path"],
)
async def test_a_file_is_followed_onto_the_path_of_another(
    shelflist, tmp_path, clip, steps, origins, removed
):
    episode = "Voyage/S01E0{}.mkv".format
    root = lay_out(tmp_path / "TV", {episode(n): clip + bytes(n) for n in (1, 2, 3)})
    await shelflist.start("analyzer")
    await shelflist.scan("probed", shows=root)
    before = await shelflist.rows()
    for step in steps:
        if step == "scan":
            await shelflist.scan()
        else:
            (root / episode(step[0])).rename(root / episode(step[1]))

    (run,) = await shelflist.scan("probed")

    assert [(row["episodes"], row["file_id"]) for row in await shelflist.export()] == [
        ([now], before[episode(was)]["file_id"]) for now, was in origins.items()
    ]
    assert (run.report.removed, await probes(shelflist)) == (removed, 3)


async def test_a_file_set_aside_for_a_better_one_leaves_it_the_item(shelflist, root, clip):
    file_id, *item, _duration = await lasting(shelflist, FILM)
    (root / FILM).rename(root / "Old (1950).mkv")
    lay_out(root, {FILM: clip + bytes(5)})

    await shelflist.scan()

    new_file_id, new_item_id, _added_at, plot, _duration = await lasting(shelflist, FILM)
    assert (new_item_id, plot, new_file_id != file_id) == (item[0], "Mine.", True)
    assert (await shelflist.rows())["Old (1950).mkv"]["file_id"] == file_id


async def test_a_backup_under_another_extension_takes_nothing_along(shelflist, root, clip):
    before = await lasting(shelflist, FILM)
    (root / FILM).rename(root / "Café.bak")
    lay_out(root, {FILM: clip + bytes(5)})

    await shelflist.scan("probed")

    assert await lasting(shelflist, FILM) == before


async def test_a_half_copied_file_is_read_again(shelflist, tmp_path, clip):
    root = lay_out(tmp_path / "Movies", {FILM: clip[:100]})
    await shelflist.start("analyzer")
    await shelflist.scan("probed", movies=root)
    first = (await shelflist.rows())[FILM]
    lay_out(root, {FILM: clip})

    await shelflist.scan("probed")

    row = (await shelflist.rows())[FILM]
    assert first["error"]
    assert (row["file_id"], row.get("error")) == (first["file_id"], None)
    assert row["duration_ms"] == pytest.approx(2000, abs=100)
