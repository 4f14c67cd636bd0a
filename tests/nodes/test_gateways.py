"""What gateways do for each other, and for helpers."""

import asyncio
import json
import random
import time
from contextlib import suppress
from types import SimpleNamespace
from uuid import UUID, uuid4

import httpx
import pytest

from shelflist_bus.faults import PassingFaultError
from shelflist_catalog.tokens import token_by_secret
from shelflist_events.work import ArtifactsLost
from shelflist_gateway.address import Address
from shelflist_gateway.files.urls import FileUrls
from shelflist_gateway.nodes import routes
from shelflist_gateway.nodes.forwarding import FORWARDED_BY
from shelflist_gateway.nodes.passes import reachable
from shelflist_gateway.signing import Signer
from shelflist_media.remote import RemoteFile
from shelflist_runtime.artifacts import fetch_artifact, send_artifact
from shelflist_runtime.nodes import claim_name, take_over_name
from shelflist_runtime.peers import NodeAwayError, contact_subject
from tests.support.gateway import running_gateway
from tests.support.instance import eventually, lay_out
from tests.support.videos import srt

FILM, SUBTITLE = "Gale (2001)/Gale é #1.mkv", "Gale (2001)/Gale é #1.en.srt"
BYTES = random.Random(1).randbytes(3_000_000)


async def contact(asker, name):
    async def look():
        with suppress(NodeAwayError):
            return await asker.context.peers.reach(name)

    return await eventually(look)


@pytest.fixture
async def pair(shelflist, node, tmp_path):
    """`main` owns a film, and `spare` has only a gateway."""
    root = lay_out(tmp_path / "Movies", {FILM: BYTES, SUBTITLE: srt((0, 1, "Hello"))})
    spare = await node("spare", listen="127.0.0.1:0")
    async with running_gateway(shelflist) as gateway:
        await spare.start_only("gateway")
        await shelflist.scan(movies=root)
        token = await token_by_secret(shelflist.context.catalog, gateway.secret)
        origin = (await contact(shelflist, "spare")).gateway
        yield SimpleNamespace(
            root=root,
            spare=spare,
            gateway=gateway,
            client=gateway.anonymous,
            owner=await contact(spare, "main"),
            ids={path: UUID(row["file_id"]) for path, row in (await shelflist.rows()).items()},
            urls=FileUrls(await Signer.load(shelflist.context), token.id, time.time(), origin),
        )


async def test_any_gateway_serves_any_nodes_files(pair, shelflist):
    get, url = pair.client.get, pair.urls.media(pair.ids[FILM], FILM)

    whole, head = await get(url), await pair.client.head(url)
    assert (whole.content, whole.headers["content-type"]) == (BYTES, "video/x-matroska")
    assert "sandbox" in whole.headers["content-security-policy"]
    assert (head.content, head.headers["content-length"]) == (b"", str(len(BYTES)))
    etag = whole.headers["etag"]
    part = await get(url, headers={"Range": "bytes=500000-1100000", "If-Range": etag})
    assert (part.status_code, part.content) == (206, BYTES[500000:1100001])
    assert part.headers["content-range"] == "bytes 500000-1100000/3000000"
    assert (await get(url, headers={"Range": "bytes=3000000-"})).status_code == 416
    assert (await get(url, headers={"If-None-Match": etag})).status_code == 304
    assert (await get(pair.urls.subtitle(pair.ids[SUBTITLE], "vtt"))).text.startswith("WEBVTT")
    assert (await get(url, headers={FORWARDED_BY: "third"})).status_code == 508

    await shelflist.stop("gateway")
    away = await get(url)
    assert (away.status_code, away.text) == (503, "Try again later: node main is away.\n")
    shelflist.configure(listen="127.0.0.1:0")
    await shelflist.start("gateway")
    await contact(shelflist, "main")
    assert (await get(url)).content == BYTES


async def test_an_address_that_leads_to_another_gateway_is_named(pair, shelflist, node):
    lost = await node("lost", listen="127.0.0.1:0", node_url=pair.gateway.url)
    await lost.start_only("gateway")

    async def is_told():
        with pytest.raises(NodeAwayError) as fault:
            await shelflist.context.peers.reach("lost")
        return f"is not at {pair.gateway.url}. Set `listen` or `node_url`" in str(fault.value)

    await eventually(is_told)


async def test_a_gateway_whose_name_was_taken_over_is_no_longer_found(pair, shelflist, node):
    successor = await node("spare", listen="127.0.0.1:0")
    await take_over_name(successor.context)
    await successor.start_only("gateway")

    for _attempt in range(3):
        found = await contact(await node("asker"), "spare")
        assert not pair.urls.pages(uuid4()).startswith(f"{found.gateway}/")


@pytest.mark.parametrize(
    ("host", "told"), [("0.0.0.0", "attic"), ("::", "attic"), ("127.0.0.1", "127.0.0.1")]
)
async def test_every_interface_is_not_told_as_an_address(shelflist, monkeypatch, host, told):
    monkeypatch.setattr("socket.gethostname", lambda: "attic")
    await shelflist.start_only("projector")
    await claim_name(context := shelflist.context)

    async with reachable(context, Signer(b"secret"), Address(host, 8484)):
        reply = await context.bus.client.request(contact_subject("main"), b"", 30)

    assert json.loads(reply.data)["gateway"] == f"http://{told}:8484"


async def test_artifacts_travel_both_ways_and_a_lost_one_is_reported(pair, shelflist):
    theirs, ours = shelflist.context.cache, pair.spare.context.cache
    name = ours.store(BYTES, "frames")

    await send_artifact(pair.spare.context, "main", name)
    assert theirs.path(name).read_bytes() == BYTES
    assert await fetch_artifact(pair.spare.context, "main", name) == BYTES

    for damage in (lambda path: path.write_bytes(BYTES[:9]), lambda path: path.unlink()):
        damage(theirs.path(name))
        with pytest.raises(PassingFaultError, match="is being made again"):
            await fetch_artifact(pair.spare.context, "main", name)
    losses = [it for it in await shelflist.facts() if isinstance(it, ArtifactsLost)]
    assert [(it.node, it.artifacts) for it in losses] == [("main", [name])] * 2

    await shelflist.stop("gateway")
    with pytest.raises(NodeAwayError, match="node main is away"):
        await fetch_artifact(pair.spare.context, "main", name)


async def test_only_whole_true_and_small_uploads_with_a_pass_are_kept(pair, shelflist, monkeypatch):
    monkeypatch.setattr(routes, "MAX_ARTIFACT_BYTES", 1000)
    store, url = pair.spare.context.cache.store, pair.owner.url
    name, large = store(b"text", "srt"), store(BYTES[:1001], "srt")
    others_pass = (await contact(shelflist, "spare")).node_pass

    async def put(address, contents):
        return (await pair.gateway.admin.put(address, content=contents)).status_code

    async def cut_short():
        yield b"text"
        raise httpx.WriteError("The helper lost power.")

    assert await put(url(f"artifacts/{name}"), b"other text") == 422
    assert await put(url(f"artifacts/{large}"), BYTES[:1001]) == 413
    assert await put(url(f"artifacts/{name}.bak"), b"text") == 404
    assert await put(url(f"files/{pair.ids[FILM]}"), b"text") == 404
    for wrong in ("none", pair.gateway.secret, others_pass):
        assert await put(f"/nodes/{wrong}/artifacts/{name}", b"text") == 403
        assert (await pair.client.get(f"/nodes/{wrong}/files/{pair.ids[FILM]}")).status_code == 403
    with pytest.raises(httpx.WriteError):
        await put(url(f"artifacts/{name}"), cut_short())
    assert (await pair.client.get(url(f"files/{pair.ids[SUBTITLE]}"))).status_code == 404

    assert not [it for it in shelflist.settings.cache_folder.rglob("*") if it.is_file()]


async def test_a_remote_file_reads_as_the_local_one_until_that_changes(pair):
    url = pair.owner.url(f"files/{pair.ids[FILM]}")

    def compare():
        chance = random.Random(2)
        with RemoteFile(url) as remote, (pair.root / FILM).open("rb") as local:
            for _step in range(200):
                if chance.random() < 0.3:
                    whence = chance.choice([0, 2])
                    offset = chance.randrange(len(BYTES)) * (1 - whence) + 1000
                    assert remote.seek(offset, whence) == local.seek(offset, whence)
                size = chance.choice([0, 1, 32_768, 700_000])
                assert (remote.read(size), remote.tell()) == (local.read(size), local.tell())

        with RemoteFile(url) as remote:
            (pair.root / FILM).write_bytes(BYTES + b"more")
            with pytest.raises(OSError, match="changed while it was read"):
                remote.read(1)
        (pair.root / FILM).unlink()
        with pytest.raises(FileNotFoundError) as missing:
            RemoteFile(url)
        assert pair.owner.node_pass not in str(missing.value)

    await asyncio.to_thread(compare)
