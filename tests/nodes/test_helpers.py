"""A node without media does the owner's jobs as the owner would, or leaves them alone."""

import asyncio
from collections import Counter
from unittest.mock import Mock

import httpx
import pytest

from shelflist_actions.refreshes import refresh_libraries
from shelflist_actions.registration import register, roots_in
from shelflist_actions.scans import wait_for_stage
from shelflist_analyzer.video.crop import detect_crop
from shelflist_analyzer.video.subtitles.extraction import extract_subtitles
from shelflist_bus.faults import PassingFaultError
from shelflist_events.base import Outcome
from shelflist_events.frames import CropSpec
from shelflist_events.subtitles import (
    SUBTITLES,
    OcrModelsFound,
    Subtitles,
    SubtitlesSpec,
    WantedTrack,
)
from shelflist_media import remote
from shelflist_media.cache import Cache
from shelflist_runtime import lending, workers
from shelflist_runtime.tasks import stop_tasks
from tests.support.gateway import running_gateway
from tests.support.instance import eventually, lay_out
from tests.support.videos import make_video, srt


async def settled(shelflist):
    libraries = {library.id for library in await shelflist.libraries()}
    await asyncio.wait_for(wait_for_stage(shelflist.context, set(), "analyzed", libraries), 120)


def withhold(monkeypatch, jobs):
    """Keep owners from doing these jobs themselves."""
    scopes = workers._scopes
    monkeypatch.setattr(
        workers, "_scopes", lambda job, *it: [] if job in jobs else scopes(job, *it)
    )


async def test_a_helpers_results_and_artifacts_are_the_owners(shelflist, node, media, monkeypatch):
    roots = {"movies": media / "attic/Movies", "shows": media / "attic/Shows"}
    done = "SELECT subject_id, job, value, error, node, artifacts FROM results"
    done += " WHERE job <> 'walk' ORDER BY 1, 2"
    await shelflist.start("analyzer", "segments")
    await shelflist.scan("analyzed", **roots)
    by_owner, export = await shelflist.query(done), await shelflist.export()
    made = {it: it.read_bytes() for it in shelflist.context.cache.artifacts.glob("*/*")}
    await shelflist.stop("analyzer", "segments")

    withhold(monkeypatch, lending.LENDABLE)
    for path in made:
        path.unlink()
    spare = await node("spare", lent_to=("movies", f"main:{roots['shows']}/"))
    await spare.start_only("analyzer", "segments")
    async with running_gateway(shelflist):
        await shelflist.start("analyzer", "segments")
        await refresh_libraries(shelflist.context, await shelflist.libraries())
        await shelflist.scan("analyzed")

    assert await shelflist.query(done) == by_owner
    assert await shelflist.export() == export
    assert {it: it.read_bytes() for it in made} == made
    assert {it.suffix for it in spare.context.cache.artifacts.glob("*/*")} == {".srt", ".frames"}


@pytest.mark.parametrize("share", [0, 0.3, 0.9])
def test_an_owner_that_goes_away_mid_file_is_never_a_bad_file(tmp_path, monkeypatch, share):
    options = "-vf pad=160:120:0:14 -c:v rawvideo -pix_fmt yuv420p -c:a flac"
    cues = [("eng", srt((1, 2, "Hello"), (18, 19, "Goodbye")))]
    contents = make_video(
        tmp_path / "a.mkv", seconds=20, options=options, subtitles=cues
    ).read_bytes()

    def owner(request):
        if request.method == "HEAD":
            return httpx.Response(200, headers={"content-length": str(len(contents))})
        first, last = map(int, request.headers["range"].removeprefix("bytes=").split("-"))
        if last >= share * len(contents):
            raise httpx.ReadError(f"No answer from {request.url}")
        return httpx.Response(206, content=contents[first : last + 1])

    monkeypatch.setattr(
        remote, "_client", lambda: httpx.Client(transport=httpx.MockTransport(owner))
    )
    where = {"node": "main", "location": "http://owner.test/secret"}
    for job, spec in (
        (detect_crop, CropSpec(**where, duration_ms=20_000)),
        (extract_subtitles, SubtitlesSpec(**where, size=1, tracks=[WantedTrack(index=2)])),
    ):
        with pytest.raises(OSError, match="owning node stopped answering") as fault:
            job(spec.location, spec, Cache(tmp_path))
        assert "secret" not in str(fault.value)


class Desk:
    """Stands in for a node's subtitles handler, and holds each order until it is let go."""

    def __init__(self, instance):
        self.instance = instance
        self.started = []
        self.go = asyncio.Event()
        self.fault = None

    async def __aenter__(self):
        serving = workers.serve_jobs(self.instance.context, {SUBTITLES: self._handle})
        self._serving = asyncio.create_task(serving)
        return self

    async def __aexit__(self, *_error):
        await stop_tasks(self._serving)

    async def has_started(self):
        return self.started

    async def _handle(self, order):
        self.started.append(order.id)
        await self.go.wait()
        if self.fault:
            raise self.fault
        outcomes = [Outcome(it.subject_id, it.input_key, Subtitles()) for it in order.tasks]
        yield SUBTITLES.result(outcomes=outcomes, node="main")


@pytest.fixture
async def backlog(shelflist, tmp_path, monkeypatch):
    """Two libraries that owe only subtitles."""
    clip = make_video(tmp_path / "a.mkv", subtitles=[("eng", srt((0, 1, "Hello")))]).read_bytes()
    roots = [
        lay_out(tmp_path / name, {f"{name} ({2000 + it}).mkv": clip for it in range(count)})
        for name, count in (("Old", SUBTITLES.tasks_per_order + 1), ("New", 1))
    ]
    with monkeypatch.context() as meanwhile:
        withhold(meanwhile, [SUBTITLES])
        await shelflist.start("analyzer")
        await shelflist.scan("probed", movies=roots)

        async def only_subtitles_are_ordered():
            jobs = [row["job"] for row in await shelflist.query("SELECT job FROM orders")]
            return jobs == ["subtitles"] * 2

        await eventually(only_subtitles_are_ordered, 90)
        await shelflist.stop("analyzer")


@pytest.fixture
def hindrances(monkeypatch):
    """What helpers have logged as being in their way."""
    causes = []
    monkeypatch.setattr(lending, "log", Mock(warning=lambda *_, cause, **__: causes.append(cause)))

    async def include(text):
        return any(text in cause for cause in causes)

    return lambda text: eventually(lambda: include(text))


async def test_a_busy_node_leaves_the_other_orders_to_an_idle_one(shelflist, node, backlog):
    spare = await node("spare", lent_to=("Old", "New"))
    async with running_gateway(shelflist), Desk(shelflist) as owner:
        await eventually(owner.has_started)
        async with Desk(spare) as helper:
            await eventually(helper.has_started)
            helper.go.set()

            async def one_order_is_left():
                return len(await shelflist.query("SELECT FROM orders")) == 1

            await eventually(one_order_is_left)

    assert (len(owner.started), len(helper.started)) == (1, 2)


async def test_a_lent_directory_has_more_orders_open(shelflist, node, backlog):
    async def open_orders():
        orders = "SELECT name FROM orders JOIN libraries ON libraries.id = library_id"
        return Counter(row["name"] for row in await shelflist.query(orders))

    spare = await node("spare", lent_to=("Old",))
    await lending.declare_loans(spare.context, [SUBTITLES])
    assert await open_orders() == {"Old": 2, "New": 1}

    logged = await shelflist.facts()
    await lending.declare_loans(spare.context, [SUBTITLES])
    assert await shelflist.facts() == logged


async def test_a_helper_hands_back_its_order_when_the_owner_goes(
    shelflist, node, backlog, hindrances
):
    async with Desk(await node("spare", lent_to=("Old", "New"))) as helper:
        await hindrances("node main is away")
        assert not helper.started
        async with running_gateway(shelflist):
            await eventually(helper.has_started)
        await shelflist.stop("gateway")
        helper.fault = PassingFaultError("The owning node stopped answering.", retry=False)
        helper.go.set()

        async with Desk(shelflist) as owner:
            owner.go.set()
            await settled(shelflist)

    assert helper.started[0] in owner.started
    assert (await shelflist.status()).dead == 0


async def test_a_helper_that_lacks_an_ocr_model_takes_no_subtitles(
    shelflist, node, backlog, hindrances, monkeypatch
):
    await shelflist.context.record(OcrModelsFound(node="main", models=["eng", "nld"]))
    monkeypatch.setattr(lending, "installed_models", lambda: ("eng", "fra"))
    async with running_gateway(shelflist), Desk(await node("spare", lent_to=("Old",))) as helper:
        await hindrances("node main has Tesseract models that this one lacks: nld")
        assert not helper.started
        monkeypatch.setattr(lending, "installed_models", lambda: ("eng", "fra", "nld"))
        await eventually(helper.has_started)


async def test_a_split_season_goes_on_when_the_other_owner_is_back(shelflist, node, media):
    owners = {"attic": shelflist, "cellar": await node("cellar")}
    await shelflist.start_only("projector")
    for volume, owner in owners.items():
        owner.configure(listen="127.0.0.1:0")
        await register(owner.context, roots_in({"shows": [str(media / volume / "Shows")]}))
    for owner in owners.values():
        await owner.start_only("scanner", "analyzer", "segments")
    (parked,) = await eventually(lambda: shelflist.query("SELECT reason FROM parked"), 120)
    assert "is away: its gateway is not running" in parked["reason"]

    for owner in owners.values():
        await owner.start_only("gateway")

    async def all_found():
        return all(len(row.get("segments") or ()) == 2 for row in await shelflist.export())

    await eventually(all_found, 120)
