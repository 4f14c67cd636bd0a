"""Backups as operators take them, through the real commands."""

import asyncio
import gzip
import json
import random
import shutil
import stat
import zlib
from contextlib import suppress

import msgspec
import pytest

from shelflist_actions.edits import edit_item
from shelflist_actions.tokens import ensure_admin_token
from shelflist_bus.reader import StreamReader
from shelflist_cli.backups import archive, restoring, taking
from shelflist_cli.backups.archive import Part, read_parts, writing
from shelflist_cli.backups.local_files import put_back_files
from shelflist_cli.embedded.nats import Nats
from shelflist_events.base import Answer
from shelflist_events.subjects import ANSWERS
from shelflist_gateway.signing import Signer
from shelflist_projector import service
from shelflist_runtime.errors import HaltError, ShelflistError
from shelflist_runtime.settings import Settings
from shelflist_runtime.settings_sources import load_settings
from tests.keeping.running import command, succeed
from tests.nodes.servers import nats_cluster
from tests.support.instance import Instance, lay_out
from tests.support.videos import make_video

FILM = "Gale (2001)/Gale.mkv"
ORIGIN = Part(
    "origin",
    "",
    b'{"taken_at": "2027-01-01T00:00:00Z", "release": "9", "node": "main", "variables": []}',
)


@pytest.fixture
async def source(shelflist, tmp_path):
    make_video(tmp_path / "Movies" / FILM)
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", [b"Caf\xe9 (2002)/Caf\xe9.mkv"]))
    await edit_item(shelflist.context, (await shelflist.rows())[FILM]["item_id"], {"title": "Mine"})
    return shelflist


@pytest.fixture
async def target(new_database, tmp_path):
    nats = Nats(tmp_path / "other" / "nats")
    nats.start()
    try:
        settings = Settings(data=tmp_path / "other", nats_url=nats.url, database_url=new_database())
        async with Instance(settings) as instance:
            yield instance
    finally:
        nats.stop()


def write(path, *parts):
    with writing(path) as add:
        for part in parts:
            add(part)
    return path


def examine(path):
    with path.open("rb") as file:
        return restoring.examine(read_parts(file, path), path)


async def take(instance):
    return [part async for part in taking.parts_of(instance.context)]


async def put(instance, parts, messages=None):
    contents = restoring.examine(iter(parts), "backup")
    return await restoring.restore(contents, messages or parts, instance.context)


def answer(record, edition=0):
    return Answer(provider="none", record=record, body=msgspec.Raw(b'{"edition":%d}' % edition))


async def test_another_host_gets_the_same_ids_and_edits_without_the_media(source, tmp_path):
    settings, file, data = source.settings, tmp_path / "shelf.backup", tmp_path / "new"
    (settings.data / "shelflist.toml").write_text(
        f'# Ours.\nlanguages = ["nl"]\nnats_url = "{settings.nats_url}"\n'
        f'database_url = "{settings.database_url}"\n'
    )
    await ensure_admin_token(source.context)
    await succeed(settings.data, "backup", file)
    (tmp_path / "Movies").rename(tmp_path / "Films")

    await succeed(data, "restore", file)

    exported = await succeed(data, "export")
    assert [*map(json.loads, exported.splitlines())] == await source.export()
    assert (load_settings(data, {}).languages, load_settings(data, {}).nats_url) == (("nl",), None)
    for name in ("admin-token", "node-id"):
        assert (data / name).read_text() == (settings.data / name).read_text()
    for secret in (file, data / "admin-token", data / "shelflist.toml"):
        assert stat.S_IMODE(secret.stat().st_mode) == 0o600
    again = await command(data, "restore", file)
    assert (again.status, "not empty" in again.errors) == (1, True)
    await succeed(data, "library", "move", "Movies", tmp_path / "Films")
    assert await succeed(data, "export") == exported


async def test_signed_addresses_stay_valid(source, target):
    signature = (await Signer.load(source.context)).sign("file", 1)

    await put(target, await take(source))

    assert (await Signer.load(target.context)).verifies(signature, "file", 1)


async def test_an_answer_that_is_replaced_meanwhile_is_not_missed(source, target, monkeypatch):
    monkeypatch.setattr(taking, "_READ_BYTES", 1)
    await source.stop("projector")
    bus, parts = source.context.bus, []
    for number in range(40):
        await bus.keep_answer(answer(str(number)))

    async for part in taking.parts_of(source.context):
        parts.append(part)
        if part.name == "answer.none.0":
            await bus.keep_answer(answer("39", edition=1))
    await put(target, parts)

    js = target.context.bus.js
    assert (await StreamReader(js, ANSWERS).extent()).messages == 40
    assert b'"edition":1' in (await js.get_last_msg(ANSWERS, "answer.none.39")).data


async def test_an_interrupted_restore_is_never_used_and_can_be_run_again(
    source, target, monkeypatch
):
    monkeypatch.setattr(restoring, "_WINDOW_MESSAGES", 1)
    parts = await take(source)

    def cut_short():
        yield from parts[:-1]
        raise InterruptedError

    with pytest.raises(InterruptedError):
        await put(target, parts, cut_short())
    await target.start_only("projector")
    with pytest.raises(HaltError, match="has not finished"):
        await target.services.pop("projector")
    with pytest.raises(HaltError, match="has not finished"):
        await take(target)

    await put(target, parts)

    await target.start()
    assert await target.export() == await source.export()


async def test_an_instance_in_use_is_refused_and_unchanged(source, target):
    parts, log = await take(source), await source.log()
    with pytest.raises(ShelflistError, match="not empty"):
        await put(source, parts)
    assert await source.log() == log

    await target.start_only("projector")
    await target.context.catalog_built()
    with pytest.raises(ShelflistError, match="projector"):
        await put(target, parts)

    await target.stop("projector")  # It leaves an empty catalog, as a first `status` does.
    await put(target, parts)
    assert await target.facts() == await source.facts()
    assert await target.export() == await source.export()


async def test_a_catalog_whose_log_is_gone_is_not_overwritten(source):
    parts = await take(source)
    await source.stop("projector", "scanner")
    await source.context.bus.js.delete_stream("FACTS")
    await source.context.bus.ensure_streams()

    with pytest.raises(ShelflistError, match="not empty"):
        await put(source, parts)


async def test_a_refused_backup_or_restore_leaves_no_trace(shelflist, tmp_path):
    earlier, film = write(tmp_path / "earlier", ORIGIN), make_video(tmp_path / "film.mkv")
    (tmp_path / "cut").write_bytes(earlier.read_bytes()[:-9])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    servers = {
        "SHELFLIST_NATS_URL": shelflist.settings.nats_url,
        "SHELFLIST_DATABASE_URL": shelflist.settings.database_url,
    }
    cases = {
        "nothing to back up": (shelflist.settings.data, "backup", earlier),
        "is not a backup": (shelflist.settings.data, "backup", film),
        "No such file": (shelflist.settings.data, "backup", tmp_path / "absent/file"),
        "cut short": (tmp_path / "new", "restore", tmp_path / "cut"),
        "not a Shelflist backup": (tmp_path / "new", "restore", film),
    }

    for cause, words in cases.items():
        ended = await command(*words, variables=servers)
        assert (ended.status > 0, cause in ended.errors, ended.errors.count("\n")) == (1, 1, 1)

    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_any_damage_is_noticed(tmp_path):
    rng = random.Random(1)
    facts = [Part("fact", "fact.all.raw", rng.randbytes(size)) for size in range(0, 300, 30)]
    path = write(tmp_path / "backup", ORIGIN, *facts)
    packed = path.read_bytes()
    plain = gzip.decompress(packed)
    assert examine(path).counts == {"fact": len(facts)}

    def spoiled(data, start):
        for at in range(start, len(data) - 1, 3):
            yield data[:at]
            yield data[:at] + bytes([data[at] ^ 0x41]) + data[at + 1 :]
        yield data + b"more"

    harmless = 0
    for damaged in (*spoiled(packed, 10), *map(gzip.compress, spoiled(plain, 0))):
        path.write_bytes(damaged)
        with suppress(archive.DamagedBackupError):
            examine(path)
            assert zlib.decompress(damaged, wbits=31) == plain  # Only unused bits have changed.
            harmless += 1
    assert harmless < 3


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (Part("fact", "fact.all.dreamt", b'{"kind": "dreamt.v9"}'), "Upgrade Shelflist"),
        (Part("file", "../.profile", b""), "unknown file"),
        (Part("fact", "$JS.API.STREAM.DELETE.FACTS", b""), "unknown fact"),
        (Part("answer", "answer.a b\r\n", b""), "unknown answer"),
    ],
)
def test_what_cannot_be_brought_back_is_refused_beforehand(tmp_path, part, cause):
    with pytest.raises(ShelflistError, match=cause):
        examine(write(tmp_path / "backup", ORIGIN, part))


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "backup").write_bytes(gzip.compress(b"Shelflist backup 2\n"))

    with pytest.raises(ShelflistError, match="Upgrade Shelflist"):
        examine(tmp_path / "backup")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_come_back_however_they_were_saved(tmp_path, encoding):
    text = 'node = "nas"\r\n NATS_URL="nats://old"\r\nmovies = "/Café"\r\n'
    origin = taking.Origin(None, "1", "nas", ["SHELFLIST_DATABASE_URL", "SHELFLIST_TMDB_KEY"])

    advice = put_back_files(tmp_path, {"shelflist.toml": text.encode(encoding)}, origin)

    settings = load_settings(tmp_path, {})
    assert (settings.node, settings.nats_url, settings.movies) == ("nas", None, ("/Café",))
    assert advice[-1].endswith("as they were: SHELFLIST_TMDB_KEY.")


def test_the_new_hosts_settings_are_kept(tmp_path):
    (tmp_path / "shelflist.toml").write_text('listen = "0.0.0.0:80"')
    origin = taking.Origin(None, "1", "nas", [])

    advice = put_back_files(tmp_path, {"shelflist.toml": b'node = "nas"'}, origin)

    assert load_settings(tmp_path, {}).listen == "0.0.0.0:80"
    assert (tmp_path / "shelflist.toml.restored").read_text() == 'node = "nas"'
    assert 'put node = "nas"' in advice[-1]


async def test_a_catalog_dropped_under_an_idle_projector_is_rebuilt(source, monkeypatch):
    monkeypatch.setattr(service, "AUDIT_EVERY_S", 0)
    before = await source.export()
    async with source.context.catalog.connection() as db:
        await db.execute("DROP SCHEMA catalog, kept CASCADE")

    assert await asyncio.wait_for(source.export(), 60) == before


async def test_an_upgraded_or_lost_postgresql_is_mended_from_the_log(tmp_path):
    data = tmp_path / "data"
    make_video(tmp_path / "Movies" / FILM)
    await succeed(data, "scan", "--movies", tmp_path / "Movies", "--until", "listed")
    await succeed(data, "edit", "Gale", "title=Mine")
    before = await succeed(data, "export")
    shutil.rmtree(tmp_path / "Movies")

    (data / "postgres/cluster/PG_VERSION").write_text("14\n")
    assert await succeed(data, "export") == before
    shutil.rmtree(data / "postgres")
    assert await succeed(data, "export") == before


async def test_a_cluster_takes_a_backup_and_gives_it_back(source, new_database, tmp_path):
    parts = await take(source)
    with nats_cluster(tmp_path) as servers:
        urls = ",".join(server.url for server in servers.values())
        settings = Settings(
            data=tmp_path, nats_url=urls, database_url=new_database(), stream_replicas=3
        )
        async with Instance(settings) as cluster:
            await put(cluster, parts)

            assert await cluster.export() == await source.export()
            assert (await take(cluster))[1:] == parts[1:]
