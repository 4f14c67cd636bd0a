"""What leaves the cache, what is spared, and what is made again."""

import os
import shutil
import time
from datetime import timedelta

import pytest

from shelflist_actions import cache as cache_actions
from shelflist_actions.cache import sweep_cache, tidy_cache
from shelflist_actions.lost_artifacts import CacheAudit
from shelflist_events.libraries import NodeRegistered
from shelflist_events.work import ArtifactsLost
from shelflist_janitor import service
from shelflist_runtime.errors import ShelflistError
from tests.support.audio import write_audio
from tests.support.documents import picture
from tests.support.instance import eventually, lay_out

DAY = 24 * 3600


def aged(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2, follow_symlinks=False)
    return path


def stored(shelflist, contents, age_s):
    cache = shelflist.context.cache
    return aged(cache.path(cache.store(contents, "jpg")), age_s)


@pytest.fixture
async def covers(shelflist, tmp_path):
    """The old, cached covers of three albums."""
    for colour in ("blue", "green", "red"):
        write_audio(tmp_path / f"Music/Ida/{colour}/01 Ebb.mp3", cover=picture(colour))
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed", music=tmp_path / "Music")
    paths = [aged(it, 2 * DAY) for it in shelflist.context.cache.artifacts.glob("*/*")]
    assert len(paths) == 3
    return paths


async def test_a_sweep_spares_what_is_wanted_young_or_recently_swept(
    shelflist, covers, tmp_path, monkeypatch
):
    orphan, young = stored(shelflist, b"orphan", 2 * DAY), stored(shelflist, b"young", 60)
    shutil.rmtree(tmp_path / "Music/Ida/red")
    await shelflist.scan()

    assert await sweep_cache(shelflist.context, delete=False) == (1, len(b"orphan"))
    assert orphan.exists()
    assert "would free 0.0 MB in 1 file " in (await shelflist.status()).conditions["cache on main"]

    await sweep_cache(shelflist.context, delete=True)
    assert [it.exists() for it in (orphan, young, *covers)] == [False, True, True, True, True]
    assert "cache on main" not in (await shelflist.status()).conditions

    monkeypatch.setattr(cache_actions, "SPARE_SWEPT", timedelta())
    await sweep_cache(shelflist.context, delete=True)
    assert sum(it.exists() for it in covers) == 2


async def test_lost_artifacts_are_reported_once_and_made_again(shelflist, covers):
    await shelflist.stop("analyzer")
    covers[0].unlink()
    for _restart in range(2):
        await CacheAudit(shelflist.context).run()
    reports = [it.artifacts for it in await shelflist.facts() if isinstance(it, ArtifactsLost)]
    assert reports == [[covers[0].name]]

    await shelflist.start("analyzer")
    await shelflist.scan("analyzed")
    assert covers[0].exists()

    shutil.rmtree(shelflist.context.cache.folder)
    await shelflist.scan("analyzed")
    assert all(it.exists() for it in covers)


async def test_a_withdrawn_picture_goes_unless_it_is_shown(shelflist, covers):
    expired, orphan = stored(shelflist, b"expired", DAY), stored(shelflist, b"orphan", DAY)
    async with shelflist.context.catalog.connection() as db:
        await db.execute(
            "INSERT INTO withdrawn_artifacts SELECT unnest(%(names)s::text[])",
            names={expired.name, covers[0].name},
        )

    await tidy_cache(shelflist.context)

    assert [it.exists() for it in (expired, orphan, covers[0])] == [False, True, True]


async def test_the_janitor_tidies_and_by_default_only_reports(shelflist, monkeypatch):
    monkeypatch.setattr(service, "FIRST_CHORES_AFTER_S", 0)
    folder, orphan = shelflist.context.cache.folder, stored(shelflist, b"orphan", 2 * DAY)
    ages = {
        "tmp/old": DAY,
        "tmp/job/old": DAY,
        "tmp/new": 60,
        "resized/a/due": 1,
        "resized/a/kept": -DAY,
    }
    for path, age_s in ages.items():
        aged(lay_out(folder, [path]) / path, age_s)

    await shelflist.start("janitor")

    async def done():
        reported = "cache on main" in (await shelflist.status()).conditions
        return reported and not (folder / "resized/a/due").exists()

    await eventually(done)
    assert [path for path in ages if (folder / path).exists()] == ["tmp/new", "resized/a/kept"]
    assert orphan.exists()


async def test_no_link_leads_a_sweep_out_of_the_cache(shelflist, tmp_path):
    await shelflist.start()
    cache = shelflist.context.cache
    precious = aged(lay_out(tmp_path, ["films/Gale.mkv"]) / "films/Gale.mkv", 9 * DAY)
    empty = aged(lay_out(tmp_path / "films/empty", []), 9 * DAY)
    cache.make_folders()
    cache.resized.rmdir()
    for link in (cache.artifacts / "ab", cache.scratch / "job", cache.resized):
        link.symlink_to(precious.parent)
    (cache.artifacts / "file").symlink_to(precious)
    aged(cache.artifacts / "file", 9 * DAY)

    await sweep_cache(shelflist.context, delete=True)
    await tidy_cache(shelflist.context)

    assert precious.exists()
    assert empty.exists()


async def test_nothing_is_swept_while_the_catalog_is_behind(shelflist, monkeypatch):
    monkeypatch.setattr(cache_actions, "CATCH_UP_PATIENCE_S", 0.1)
    await shelflist.start()
    await shelflist.stop("projector")
    await shelflist.context.bus.append(NodeRegistered(node="main"))
    orphan = stored(shelflist, b"orphan", 2 * DAY)

    with pytest.raises(ShelflistError, match="behind the log"):
        await sweep_cache(shelflist.context, delete=True)
    assert orphan.exists()
