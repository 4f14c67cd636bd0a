"""Webhooks through the real gateway."""

import asyncio

import pytest

from tests.support.gateway import running_gateway
from tests.support.instance import eventually, lay_out


@pytest.fixture
async def gateway(shelflist, tmp_path):
    shows = lay_out(tmp_path / "Shows", ["Harbor/S01E01.mkv", "Tide/S01E01.mkv"])
    movies, music = lay_out(tmp_path / "Movies", []), lay_out(tmp_path / "Music", [])
    shelflist.configure(path_mappings={"/tv": str(shows), "D:\\Films": str(movies)})
    await shelflist.scan(shows=shows, movies=movies, music=music)
    async with running_gateway(shelflist) as it:
        yield it


def download(path):
    return {"eventType": "Download", "series": {"path": path}}


async def listed(shelflist, path):
    await eventually(lambda: shelflist.query("SELECT FROM files WHERE path = %(it)s", it=path))


async def webhook_scans(shelflist):
    runs = await shelflist.query("SELECT folder FROM runs WHERE trigger = 'webhook'")
    return sorted(run["folder"] for run in runs)


async def test_each_sender_has_its_folder_scanned_alone(shelflist, gateway, tmp_path):
    renamed = download("/tv/Harbor") | {"renamedEpisodeFiles": [{"previousPath": "/old/a.mkv"}]}
    sent = [
        ("/webhooks/sonarr", renamed, "Shows/Harbor/S01E02.mkv"),
        (
            "/webhooks/radarr",
            {"eventType": "Download", "movie": {"folderPath": "d:\\films\\Gale (2001)"}},
            "Movies/Gale (2001)/Gale.mkv",
        ),
        (
            "/webhooks/lidarr",
            {"eventType": "Retag", "artist": {"path": f"{tmp_path}/Music/Ida"}},
            "Music/Ida/Salt/01 Dry.mp3",
        ),
        ("/webhooks", {"path": "/tv/Moss"}, "Shows/Moss/S01E01.mkv"),
    ]
    lay_out(tmp_path, ["Shows/Tide/S01E02.mkv", *(file for _url, _body, file in sent)])

    for url, body, file in sent:
        reply = await gateway.anonymous.put(url, json=body, auth=("anyone", gateway.secret))
        assert (reply.status_code, reply.json()) == (202, {"folders": [file.split("/")[1]]})
        await listed(shelflist, file.partition("/")[2])

    assert "Tide/S01E02.mkv" not in await shelflist.rows()


async def test_only_an_admin_with_a_folder_in_a_library_starts_a_scan(shelflist, gateway, tmp_path):
    viewer, admin = await gateway.viewer(), gateway.admin
    test = {"eventType": "Test", "series": {"path": "C:\\testpath"}}
    attempts = [
        (gateway.anonymous, test, 401),
        (viewer, download("/tv/Harbor"), 403),
        (admin, test, 202),
        (admin, download("/tv2/Harbor"), 400),
        (admin, download("/tv/../Movies"), 400),
        (admin, download("E:\\Shows"), 400),
        (admin, {"path": str(tmp_path)}, 400),
        (admin, [], 400),
    ]

    for client, body, status in attempts:
        assert (await client.post("/webhooks", json=body)).status_code == status, body

    assert "path_mappings" in (await admin.post("/webhooks", json=download("/x"))).json()["detail"]
    assert await webhook_scans(shelflist) == []


async def test_a_burst_is_answered_at_once_and_coalesced(shelflist, gateway, tmp_path):
    await shelflist.stop("scanner")
    for episode in range(2, 30):
        lay_out(tmp_path, [f"Shows/Harbor/S01E{episode:02}.mkv"])
        reply = await gateway.admin.post("/webhooks", json=download("/tv/Harbor"))
        assert reply.status_code == 202
        await asyncio.sleep(0.04)

    assert await webhook_scans(shelflist) in (["Harbor"], ["Harbor"] * 2)  # Ordered, and queued.
    await shelflist.start()
    await listed(shelflist, "Harbor/S01E29.mkv")


async def test_a_file_that_comes_just_after_a_scan_is_not_lost(shelflist, gateway, tmp_path):
    for episode in ("Harbor/S01E02.mkv", "Harbor/S01E03.mkv"):
        lay_out(tmp_path / "Shows", [episode])
        await gateway.admin.post("/webhooks", json=download("/tv/Harbor"))
        await listed(shelflist, episode)

    assert await webhook_scans(shelflist) == ["Harbor"] * 2
