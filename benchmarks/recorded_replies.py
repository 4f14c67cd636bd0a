"""Checks the clients against replies recorded from the real providers.

python -m benchmarks.recorded_replies FOLDER

FOLDER holds the replies and their index.jsonl. They are other people's data, so they are not in
this repository. Each is served by a local server and read by the same code as a live reply.
"""

import argparse
import asyncio
import json
import sys
from pathlib import Path

import msgspec

from shelflist_enricher.musicbrainz.finder import album_survivors
from shelflist_enricher.musicbrainz.replies import ReleaseGroups
from shelflist_enricher.openlibrary.finder import author_survivors
from shelflist_enricher.openlibrary.replies import Results
from shelflist_enricher.providers import Providers
from shelflist_enricher.web.errors import WebError
from shelflist_enricher.web.wire import Wire
from shelflist_enricher.wikimedia.entries import article_entry
from shelflist_enricher.wikimedia.replies import Summary
from shelflist_events.enrichment import Clues, EpisodeClue
from shelflist_runtime.provider_settings import ProviderSettings
from tests.support.http_stand_in import Reply
from tests.support.providers import StandIns, Unhurried
from tests.support.stand_ins.musicbrainz import mbid

IMAGES = "https://image.tmdb.org/t/p"
NO_RESULTS = {"results": []}


class Replay:
    def __init__(self, folder, stand_ins, wire):
        self.folder, self.stand_ins, self.wire = folder, stand_ins, wire
        rows = map(json.loads, (folder / "index.jsonl").read_text().splitlines())
        self.statuses = {row["file"]: row["status"] or 404 for row in rows}
        self.read, self.checks, self.wrong = set(), 0, 0

    def body(self, name):
        name = name if "." in name else f"{name}.json"
        self.read.add(name)
        return Reply((self.folder / name).read_bytes(), self.statuses[name])

    def json(self, name):
        return json.loads(self.body(name).body)

    def serving(self, *replies, languages=("en",)):
        """Return providers whose next requests get these recorded files, or these values."""
        queue = [self.body(it) if isinstance(it, str) else Reply(it) for it in replies]

        def next_reply(request):
            if request.path.endswith("/configuration"):
                return self.body("tmdb/configuration")
            return queue.pop(0) if len(queue) > 1 else queue[0]

        for stand_in in self.stand_ins.all:
            stand_in.override = next_reply
        settings = ProviderSettings(**self.stand_ins.settings, languages=languages)
        return Providers(settings, self.wire, Unhurried)

    def expect(self, value, /, **wanted):
        """Compare fields. A text that ends in "…" is the start of the right one."""
        for name, right in wanted.items():
            got = value[name] if isinstance(value, dict) else getattr(value, name)
            if isinstance(right, str) and right.endswith("…") and got:
                got = got[: len(right) - 1] + "…"
            self.checks += 1
            if got != right:
                self.wrong += 1
                print(f"WRONG {name}: {got!r} should be {right!r}")

    async def expect_error(self, kind, attempt):
        try:
            outcome = await attempt
        except WebError as error:
            outcome = error
        self.expect({"error": type(outcome).__name__}, error=kind)


def entry(finding):
    return next(sheet.entry for sheet in finding.sheets.values() if sheet.entry)


def text(finding):
    return entry(finding).description


def known(type_, **ids):
    return Clues(type=type_, title="?", provider_ids=ids)


async def movies(replay):
    async def movie(*replies, languages=("en",)):
        providers = replay.serving(*replies, languages=languages)
        return await providers.find_at_tmdb(known("movie", tmdb="1"))

    found = await movie("tmdb/movie_27205_en")
    ids = {"tmdb": "27205", "imdb": "tt1375666", "wikidata": "Q25188"}
    replay.expect(text(found), title="Inception", date="2010-07-15", runtime_minutes=148)
    replay.expect(text(found), plot="Cobb, a skilled…", tagline="Your mind is…", provider_ids=ids)
    replay.expect(text(found).credits[0], name="Leonardo DiCaprio", role="Dom Cobb")
    replay.expect(text(found).credits[50], name="Christopher Nolan", part="director")
    replay.expect(text(found).ratings[0], value=8.369, votes=35987)
    replay.expect(
        entry(found).pictures[0], urls=(f"{IMAGES}/w780/oYuLEt3zVCKq57qu2F8dT7NIa6f.jpg",)
    )

    found = await movie(
        "tmdb/movie_282758_untranslated", "tmdb/movie_282758_en", languages=("zh-HK",)
    )
    replay.expect(text(found), plot="A young bride…", genres=("科幻",), tagline=None)
    replay.expect(found.match, ask_again_days=30)

    images = {"images": replay.json("tmdb/movie_603_images_all")}
    found = await movie(replay.json("tmdb/movie_603_alternative_titles") | images)
    replay.expect(text(found), title="The Matrix", collection="The Matrix Collection", year=1999)

    # No reply with these appended was recorded, so they are joined as TMDB documents.
    appended = {"id": 550, "title": "Fight Club", "original_title": "Fight Club"} | {
        "original_language": "en",
        "translations": replay.json("tmdb/movie_550_translations"),
        "images": replay.json("tmdb/movie_550_images_en"),
    }
    found = await movie(appended, languages=("nl", "en", "pt-BR", "pt-PT"))
    replay.expect(text(found), title="Fight Club", plot="Een verzekeringsinspecteur…")
    replay.expect(entry(found).texts["pt-BR"], title="Clube da Luta")
    replay.expect(entry(found).texts["pt-PT"], title="Clube de Combate")
    replay.expect(
        entry(found).pictures[0], urls=(f"{IMAGES}/w500/7Uqhv24pGJs4Ns31NoOPWFJGWNG.png",)
    )


async def shows(replay):
    async def show(*replies, languages=("en",)):
        providers = replay.serving(*replies, languages=languages)
        return await providers.find_at_tmdb(known("show", tmdb="1"))

    found = await show("tmdb/tv_57243_en")
    ids = {"tmdb": "57243", "imdb": "tt0436992", "tvdb": "78804"}
    replay.expect(text(found), title="Doctor Who", year=2005, provider_ids=ids)
    replay.expect(text(found), studios=("BBC One",), runtime_minutes=None)
    replay.expect(text(await show("tmdb/tv_1668_en")), title="Friends", date="1994-09-22")
    found = await show("tmdb/tv_71365_untranslated", languages=("ja",))
    replay.expect(text(found), title="宇宙空母ギャラクティカ", plot=None, runtime_minutes=90)

    bare = {"id": 1, "name": "A show", "overview": "A plot."}
    found = await show(bare | {"aggregate_credits": replay.json("tmdb/tv_1399_aggregate_credits")})
    replay.expect(text(found).credits[0], name="Peter Dinklage", role="Tyrion…")
    appended = {
        "credits": replay.json("tmdb/tv_1396_credits"),
        "content_ratings": replay.json("tmdb/tv_1396_content_ratings"),
        "images": replay.json("tmdb/tv_images_en"),
    }
    found = await show(bare | appended)
    replay.expect(text(found), certification="TV-MA")
    replay.expect(text(found).credits[0], role="Walter White", provider_ids={"tmdb": "17419"})
    replay.expect(
        entry(found).pictures[0], urls=(f"{IMAGES}/w500/h6yDiAXP5AyOzXHTxjUssYOGbG3.png",)
    )
    replay.expect(text(await show(bare | appended, languages=("nl",))), certification="16")

    found = await replay.serving("tmdb/person_17419_en").find_at_tmdb(known("person", tmdb="1"))
    replay.expect(text(found), title="Bryan Cranston", date="1956-03-07", plot="Bryan Lee…")


async def seasons(replay):
    async def episodes(*replies, languages=("en",)):
        clues = msgspec.structs.replace(
            known("season", tmdb="1"), season=1, episodes=[EpisodeClue(1)]
        )
        found = await replay.serving(*replies, languages=languages).find_at_tmdb(clues)
        return [it.description for sheet in found.sheets.values() for it in sheet.episodes]

    first = await episodes("tmdb/tv_57243_season_1_en")
    replay.expect(first[0], title="Rose", number=1, date="2005-03-26", runtime_minutes=47)
    specials = await episodes("tmdb/tv_57243_season_0_en")
    replay.expect({"count": len(specials)}, count=199)
    replay.expect(specials[3], title="The Runaway Bride", number=4)
    both = "tmdb/tv_57243_season_1_untranslated", "tmdb/tv_57243_season_1_en"
    replay.expect({"all": await episodes(*both, languages=("zh-HK",))}, all=first)


async def searches(replay):
    async def chosen(clues, *replies):
        """Return the id whose details are asked for."""
        replay.stand_ins.tmdb.requests.clear()
        await replay.serving(*replies).find_at_tmdb(clues)
        asked = replay.stand_ins.tmdb.paths("/3/movie/") + replay.stand_ins.tmdb.paths("/3/tv/")
        return {"id": asked[0].rpartition("/")[2] if asked else None}

    gone = "tmdb/error_404"
    for clues, replies, id_ in [
        (Clues(type="movie", title="Matrix Reloaded", year=2003), ["search_movie_year"], "604"),
        (
            Clues(type="movie", title="Walt Disney", year=2015),
            ["search_movie_paged", None],
            "360086",
        ),
        (Clues(type="show", title="Disney Insider"), ["search_tv_paged", None], "100802"),
        (known("movie", imdb="tt1375666"), ["find_imdb_movie"], "27205"),
        (known("movie", imdb="tt0827573"), ["find_imdb_movie_and_episode"], "282758"),
        (known("show", imdb="tt0436992"), ["find_imdb_tv"], "57243"),
        (known("show", tvdb="121361"), ["find_tvdb_series_and_episode"], "1399"),
        (known("movie", imdb="tt10751754"), ["find_imdb_empty", None], None),
        (known("show", imdb="tt1159991"), ["find_imdb_episode", None], None),
        (known("show", tvdb="1924016"), ["find_tvdb_season", None], None),
    ]:
        served = [f"tmdb/{name}" if name else NO_RESULTS for name in replies]
        replay.expect(await chosen(clues, *served, gone), id=id_)

    clues = Clues(type="movie", title="?")
    await replay.expect_error(
        "KeyRefusedError", replay.serving("tmdb/error_401").find_at_tmdb(clues)
    )
    await replay.expect_error(
        "UnusableError", replay.serving("tmdb/error_400_page").find_at_tmdb(clues)
    )


async def music(replay):
    async def album(reply, kind):
        clues = known("album", **{f"musicbrainz_{kind}": mbid("any")})
        return text(await replay.serving(f"musicbrainz/{reply}").musicbrainz.find(clues))

    found = await album("release_lookup_genres", "release")
    replay.expect(found, title="OK Computer", date="1997-05-21", artist_text="Radiohead")
    replay.expect(
        {"genre": found.genres[0], "label": found.studios[0]}, genre="alternative rock", label="EMI"
    )
    found = await album("release_lookup_url_rels", "release")
    replay.expect(found, title="Tucson: A Country Rock Opera", studios=("Fire Records",), year=2012)
    replay.expect(await album("release_group_lookup", "release_group"), title="Desire", year=1976)
    found = await album("release_group_lookup_genres", "release_group")
    replay.expect(found.provider_ids, musicbrainz_release_group="b1392450-e666…")

    providers = replay.serving("musicbrainz/artist_search", "musicbrainz/artist_lookup")
    found = await providers.musicbrainz.find(Clues(type="artist", title="bob dylan"))
    replay.expect(text(found), title="Bob Dylan", sort_title="Dylan, Bob", date="1941-05-24")
    replay.expect(found.match.provider_ids, musicbrainz_artist="72c536dc…", wikidata="Q392")

    page = msgspec.json.decode(
        replay.body("musicbrainz/release_group_search").body, type=ReleaseGroups
    )
    clues = Clues(type="album", title="Rundown Rehearsal Tapes", creators=["Bob Dylan"])
    (hit,) = album_survivors(page.release_groups, clues)
    replay.expect(hit, id="108c79c8…", year=2002)

    clues = known("artist", musicbrainz_artist=mbid("any"))
    await replay.expect_error(
        "UnusableError", replay.serving("musicbrainz/error_400_inc").musicbrainz.find(clues)
    )

    # The recorded redirects lead to the real hosts, so only their bodies are replayed.
    providers = replay.serving("musicbrainz/artist_lookup")
    moved = replay.body("musicbrainz/merged_301")
    replay.stand_ins.musicbrainz.scripted = [Reply(moved.body, 301, {"Location": "other"})]
    replay.expect(text(await providers.musicbrainz.find(clues)), title="Bob Dylan")
    covers = replay.serving("coverartarchive/error_404.html").picture_sites["coverart"]
    moved = replay.body("coverartarchive/redirect_307.txt")
    replay.stand_ins.coverart.scripted = [Reply(moved.body, 307, {"Location": "/other"})]
    replay.expect({"cover": await covers.download(covers.base_url)}, cover=None)


async def books(replay):
    providers = replay.serving("openlibrary/edition", "openlibrary/work_description_string")
    found = text(await providers.openlibrary.find(known("book", isbn="9780140328721")))
    replay.expect(found, title="Fantastic Mr. Fox", date="1988-10-01", language="en")
    replay.expect(found, plot="The main character…", studios=("Puffin",))
    providers = replay.serving("openlibrary/author_bio_object")
    found = text(await providers.openlibrary.find(known("author", openlibrary="OL34184A")))
    replay.expect(found, title="Roald Dahl", date="1916-09-13", plot="Roald Dahl was…")
    replay.expect(found.provider_ids, wikidata="Q25161")
    providers = replay.serving("openlibrary/error_notfound")
    replay.expect(
        (await providers.openlibrary.find(known("book", openlibrary="OL1W"))).match, records=()
    )

    clues = Clues(type="book", title="Lord of the Rings", year=1954, creators=["J.R.R. Tolkien"])
    match = (await replay.serving("openlibrary/search_old_fields").openlibrary.find(clues)).match
    ids = [it.provider_ids["openlibrary"] for it in match.candidates]
    replay.expect({"equals": ids}, equals=["OL27448W", "OL15331214W"])
    docs = msgspec.json.decode(replay.body("openlibrary/search_old_fields").body, type=Results).docs
    clues = Clues(type="author", title="Tolkien, J. R. R.", works=["The Lord of the Rings"])
    replay.expect(author_survivors(docs, clues)[0], id="OL26320A")


async def wikimedia(replay):
    for reply, title, year, id_ in [
        ("entitydata_Q1299", "The Beatles", 1960, "Q1299"),
        ("entitydata_merged", "Kangnam", 1987, "Q3571994"),
    ]:
        # Ada Lovelace's article is about neither, so it must not become their biography.
        providers = replay.serving(f"wikidata/{reply}", "wikipedia/summary_2026")
        found = await providers.wikimedia.find(known("artist", wikidata="Q1"))
        replay.expect(text(found), title=title, year=year)
        replay.expect(found.match, records=[f"wikidata.{id_}"])
    for reply, plot in [
        ("summary_2026", "Augusta Ada King…"),
        ("summary_2018", "In number theory…"),
    ]:
        summary = msgspec.json.decode(replay.body(f"wikipedia/{reply}").body, type=Summary)
        article = article_entry({"en": summary}, ["en"])
        replay.expect(article.description, plot=plot)
        replay.expect(article.links[0], url="https://en.wikipedia.org/wiki/…")
        replay.expect({"url": article.pictures[0].urls[0]}, url="https://upload.wikimedia.org/…")


async def main(folder):
    wire = Wire("")
    with StandIns() as stand_ins:
        replay = Replay(folder, stand_ins, wire)
        for check in (movies, shows, seasons, searches, music, books, wikimedia):
            await check(replay)
    await wire.aclose()
    print(f"{replay.wrong} of {replay.checks} values wrong, from {len(replay.read)} replies")
    print(
        "Of endpoints that are not used:", *sorted(replay.statuses.keys() - replay.read), sep="\n  "
    )
    return 1 if replay.wrong else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sys.exit(asyncio.run(main(parser.parse_args().folder)))
