"""Record this release's logs with their exports: `python -m tests.keeping.record_log`.

Do it once per release. No recording is ever replaced: every later release must read them all.
"""

import asyncio
import shutil
import socket
import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

import msgspec

from shelflist_actions import controls, segments
from shelflist_actions.edits import choose_artwork, edit_item
from shelflist_actions.identities import identify
from shelflist_actions.libraries import add_library, drop_directory, remove_library
from shelflist_actions.parked import dismiss_parked, retry_parked
from shelflist_actions.providers import offer_providers
from shelflist_actions.refreshes import fill_gaps, refresh_item
from shelflist_actions.registration import Root
from shelflist_actions.scans import plan_scans
from shelflist_actions.tokens import create_token, revoke_token
from shelflist_catalog.parked import Selection
from shelflist_catalog.segments import Search
from shelflist_catalog.subjects import pictures_of
from shelflist_cli.backups.archive import writing
from shelflist_cli.backups.taking import parts_of
from shelflist_cli.demo import make_demo
from shelflist_cli.embedded.nats import Nats
from shelflist_cli.embedded.postgres import Postgres
from shelflist_events.answers import DROP_AFTER_DAYS
from shelflist_events.edits import GapsRecounted
from shelflist_events.libraries import JobLent
from shelflist_runtime.logs import configure_logs
from shelflist_runtime.settings import Settings
from tests.keeping.running import settle
from tests.support.audio import write_audio
from tests.support.instance import Instance, eventually, lay_out
from tests.support.providers import StandIns
from tests.support.videos import make_video, srt

RECORDINGS = Path(__file__).with_name("recorded")


def stock(outside, rows):
    """Have the providers know the first title of each type."""
    movie, episode, track, book, comic = (
        first(rows, role) for role in ("feature", "episode", "track", "book", "volume")
    )
    outside.tmdb.add_movie(1, movie["title"], movie["year"])
    outside.tmdb.add_movie(2, "Another Name", 1990)
    outside.tmdb.add_show(3, episode["series"], episode["year"])
    outside.tmdb.add_season(3, 1, ["One", "Two", "Three"], episode["year"])
    artist = outside.musicbrainz.add_artist("The Gulls", wikidata="Q1")
    outside.coverart.covers.add(outside.musicbrainz.add_album("Salt", artist, 2001)[0])
    outside.musicbrainz.add_artist(track["album_artist"])
    outside.wikimedia.add("Q1", "The Gulls", en="A folk duo.")
    outside.wikimedia.add("Q2", comic["series"], "Q14406742", comic.get("year"), en="A comic.")
    outside.openlibrary.add_author("OL1A", book["author"])
    outside.openlibrary.add_work("OL1W", book["title"], "OL1A", book.get("year"))


def first(rows, role):
    return next(row for row in rows if row.get("role") == role)


async def scan(instance, **roots):
    await instance.scan(**roots)
    await settle(instance)


async def enrich(instance, **settings):
    await instance.stop(*instance.services.keys() & {"enricher"})
    instance.configure(**settings)
    await offer_providers(instance.context)
    await instance.start("enricher")


async def analyse_and_enrich(instance, roots, outside):
    make_video(roots["movies"] / "Tin (2003)/Tin.mkv", subtitles=[("eng", srt((0, 1, "Hello")))])
    write_audio(roots["music"] / "The Gulls/Salt/01.flac", artist="The Gulls", album="Salt")
    lay_out(roots["movies"], [b"Z\xe9ro (2002)/Not a video.mkv"])
    await instance.start("analyzer", "segments", "janitor")
    await scan(instance, **roots)
    stock(outside, await instance.export())
    await enrich(instance, **outside.settings)
    await settle(instance)


async def correct(instance):
    context, rows = instance.context, await instance.export()
    movie, episode = first(rows, "feature")["item_id"], first(rows, "episode")["item_id"]
    await edit_item(context, movie, {"title": "Mine", "genres": ["Noir"], "plot": None})
    await choose_artwork(
        context, movie, "poster", (await pictures_of(context.catalog, movie))[-1].image_id
    )
    await identify(context, (await instance.rows())["Tin (2003)/Tin.mkv"]["item_id"], {"tmdb": "2"})
    await segments.set_bounds(
        context, await segments.find_episodes(context.catalog, episode), "INTRO", (1000, 3000)
    )
    (show, *_others) = await instance.query("SELECT id FROM items WHERE type = 'show' ORDER BY id")
    await segments.set_search(context, show["id"], Search(intro_within_seconds=600))
    await create_token(context, "Player", "viewer", ["Demo movies"])
    await create_token(context, "Guest", "admin")
    await revoke_token(context, "Guest")
    await controls.pause_analysis(context)
    await controls.resume_analysis(context)
    await refresh_item(context, movie)
    await fill_gaps(context, await instance.libraries())
    await settle(instance)


async def change_files(instance, roots):
    (roots["movies"] / "Tin (2003)").rename(roots["movies"] / "Tin Roofs (2003)")
    shutil.rmtree(min(roots["comics"].iterdir()))
    min(instance.context.cache.artifacts.glob("*/*.jpg")).unlink()
    await scan(instance)


async def leave_work_undone(instance, roots):
    context = instance.context
    await instance.stop("analyzer")
    fleeting = lay_out(roots["movies"] / "Fleeting (2004)", ["Fleeting.mkv"])
    await instance.scan(movies=lay_out(roots["movies"].with_name("Lent"), ["Urn (2005).mkv"]))
    lent = next(it for it in await instance.libraries() if it.name == "Lent")
    await remove_library(context, lent.id)
    await eventually(lambda: instance.query("SELECT FROM libraries WHERE state = 'departed'"), 150)
    shutil.rmtree(fleeting)
    await instance.start("analyzer")
    for decide in (retry_parked, dismiss_parked):
        await settle(instance)
        await decide(context, Selection())
    await enrich(instance, tmdb_key="refused")
    await scan(instance, movies=lay_out(roots["movies"], ["Vane (2006)/Vane.mkv"]))
    await context.record(JobLent(node="helper", job="crop", lent_to=["Demo movies"]))
    await instance.stop("scanner")
    await context.record(*plan_scans(await instance.libraries()))
    await controls.cancel_scans(context)
    await settle(instance)


async def household(instance, media, outside):
    roots = make_demo(media)
    await analyse_and_enrich(instance, roots, outside)
    await correct(instance)
    await change_files(instance, roots)
    await leave_work_undone(instance, roots)


async def lapses(instance, media, outside):
    """A root is dropped, and TMDB's text and pictures outlive their time."""
    for id_, title in enumerate(["Gale", "Reed", "Reed"], 1):
        outside.tmdb.add_movie(id_, title, 2001, cast=[(5, "Ida Marsh", "Keeper")])
    await instance.start("analyzer")
    await enrich(instance, **outside.settings)
    await create_token(instance.context, "Player", "viewer")
    await scan(instance, movies=lay_out(media / "Films", ["Gale (2001).mkv", "Reed (2001).mkv"]))
    (library,) = await instance.libraries()
    more = Root("movies", str(lay_out(media / "More", ["Urn.mkv"])), library.name)
    await add_library(instance.context, more)
    await scan(instance)
    (library,) = await instance.libraries()
    await drop_directory(instance.context, max(library.directories, key=lambda it: it.root).id)
    await enrich(instance, tmdb_key="")
    await instance.context.record(GapsRecounted(at=datetime.now(UTC) + timedelta(DROP_AFTER_DAYS)))
    await settle(instance)


async def record(story, settings, backup):
    async with Instance(settings) as instance:
        with StandIns() as outside:
            await story(instance, settings.data.with_name("media"), outside)
        with writing(backup) as add:
            async for part in parts_of(instance.context):
                if part.kind != "secret":
                    add(part)
        rows = msgspec.json.Encoder().encode_lines(await instance.export())
        backup.with_suffix(".jsonl").write_bytes(rows)


def record_on_new_servers(story, backup):
    with ExitStack() as stack:
        stack.enter_context(patch.object(socket, "gethostname", lambda: "nas"))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="shelflist-")))
        nats, postgres = Nats(folder / "nats"), Postgres(folder / "postgres")
        for server in (nats, postgres):
            stack.callback(server.stop)
            server.start()
        settings = Settings(
            data=folder / "data", nats_url=nats.url, database_url=postgres.url, watch=False
        )
        asyncio.run(record(story, settings, backup))


def main():
    configure_logs("warning")
    for suffix, story in {"": household, "-lapses": lapses}.items():
        if not (backup := RECORDINGS / f"{version('shelflist')}{suffix}.backup").exists():
            record_on_new_servers(story, backup)
            print("recorded", backup.name)


if __name__ == "__main__":
    main()
