import asyncio
import io
import os
import random
import re
import threading
import time
from uuid import UUID

import pytest
from PIL import Image

from shelflist_actions.tokens import revoke_token
from shelflist_catalog.tokens import token_by_secret
from shelflist_gateway.files import store
from shelflist_gateway.files.urls import PERIOD_S, FileUrls
from shelflist_gateway.files.volumes import MOST_THREADS
from shelflist_gateway.signing import Signer
from tests.support.documents import archive_of, epub, pdf, picture, xhtml
from tests.support.gateway import running_gateway
from tests.support.instance import eventually, lay_out
from tests.support.videos import make_video, srt

FILM = "Gale (2001)/Gale.mkv"
BYTES = random.Random(1).randbytes(1_200_000)


class Served:
    def __init__(self, gateway):
        self.gateway, self.shelflist = gateway, gateway.shelflist
        self.get, self.head = gateway.anonymous.get, gateway.anonymous.head

    async def scan(self, until="listed", **roots):
        """Return the files' ids by path, and the admin's addresses."""
        await self.shelflist.scan(until, **roots)
        rows = await self.shelflist.rows()
        return {path: UUID(row["file_id"]) for path, row in rows.items()}, await self.urls()

    async def urls(self, secret=None, now=None):
        context = self.shelflist.context
        token = await token_by_secret(context.catalog, secret or self.gateway.secret)
        return FileUrls(await Signer.load(context), token.id, now or time.time(), self.gateway.url)

    async def picture(self, url):
        reply = await self.get(url)
        assert reply.status_code == 200, reply.text
        image = Image.open(io.BytesIO(reply.content))
        assert reply.headers["content-type"] == image.get_format_mimetype()
        return image


@pytest.fixture
async def served(shelflist):
    async with running_gateway(shelflist) as gateway:
        yield Served(gateway)


async def test_media_is_served_whole_in_ranges_and_conditionally(served, tmp_path):
    root = lay_out(tmp_path / "Movies", {FILM: BYTES, "Gale (2001)/notes.txt": "private"})
    ids, urls = await served.scan(movies=root)
    url = urls.media(ids[FILM], FILM)

    whole, head = await served.get(url), await served.head(url)
    assert (whole.content, whole.headers["content-type"]) == (BYTES, "video/x-matroska")
    assert (head.content, head.headers["content-length"]) == (b"", str(len(BYTES)))
    assert (head.headers["accept-ranges"], head.headers["etag"]) == ("bytes", whole.headers["etag"])

    etag = head.headers["etag"]
    part = await served.get(url, headers={"Range": "bytes=500000-1100000", "If-Range": etag})
    assert (part.status_code, part.content) == (206, BYTES[500000:1100001])
    assert part.headers["content-range"] == "bytes 500000-1100000/1200000"
    beyond = await served.get(url, headers={"Range": "bytes=1200000-"})
    assert (beyond.status_code, beyond.headers["content-range"]) == (416, "bytes */1200000")
    assert (await served.get(url, headers={"If-None-Match": f'"x", W/{etag}'})).status_code == 304
    assert (await served.gateway.anonymous.put(url)).status_code == 405
    assert (await served.get(urls.media(ids["Gale (2001)/notes.txt"], ""))).status_code == 404
    assert (await served.get(urls.image(ids[FILM]))).status_code == 404

    (root / FILM).write_bytes(b"another cut")
    changed = await served.get(url, headers={"Range": "bytes=2-", "If-Range": etag})
    assert (changed.status_code, changed.content) == (200, b"another cut")
    (root / FILM).unlink()
    assert (await served.get(url)).status_code == 404


async def test_ffmpeg_seeks_over_the_address(served, tmp_path):
    # An MP4's index is at its end, so this cannot be read at all without ranges.
    film = make_video(tmp_path / "Movies/Gale (2001).mp4", seconds=60, size="320x180")
    ids, urls = await served.scan(movies=film.parent)

    async def frame_at_50_s(source):
        options = ["-frames:v", "1", "-an", "-f", "md5", "-"]
        process = await asyncio.create_subprocess_exec(
            "ffmpeg", "-nostdin", "-v", "verbose", "-ss", "50", "-i", source, *options,
            stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE,
            env={"PATH": os.environ["PATH"]},
        )  # fmt: skip
        digest, log = await process.communicate()
        return digest, int(re.search(rb"Statistics: (\d+) bytes read", log)[1])

    digest, bytes_read = await frame_at_50_s(urls.media(ids[film.name], film.name))
    assert digest.startswith(b"MD5=")
    assert digest == (await frame_at_50_s(film))[0]
    assert bytes_read < film.stat().st_size / 2


async def test_an_address_holds_only_for_its_file_time_and_token(served, tmp_path):
    ids, urls = await served.scan(
        movies=[
            lay_out(tmp_path / "Movies", [FILM]),
            lay_out(tmp_path / "Kids", ["Kite (2004).mkv"]),
        ]
    )
    film, kite = ids[FILM], ids["Kite (2004).mkv"]

    async def refusal(url):
        reply = await served.get(url)
        return reply.status_code, reply.text

    status, text = await refusal(urls.media(film, "").replace(film.hex, kite.hex))
    assert (status, "not signed" in text) == (403, True)
    status, text = await refusal(
        (await served.urls(now=time.time() - 2 * PERIOD_S)).media(film, "")
    )
    assert (status, "expired" in text) == (403, True)
    for nonsense in ("/files", "/files/a/b/media", f"/files/%00/{film.hex}/image/²"):
        assert (await refusal(nonsense))[0] == 404

    limited = await served.urls(await served.gateway.viewer_secret("Kids"))
    assert (await served.get(limited.media(kite, ""))).status_code == 200
    assert (await refusal(limited.media(film, "")))[0] == 404
    await revoke_token(served.shelflist.context, "viewer 1")
    status, text = await refusal(limited.media(kite, ""))
    assert (status, "revoked" in text) == (403, True)


async def test_images_are_resized_once_and_kept_until_their_time(served, tmp_path):
    root = lay_out(
        tmp_path / "Movies",
        {
            FILM: b"",
            "Gale (2001)/poster.jpg": picture(size=(1000, 1500)),
            "Gale (2001)/logo.png": picture((0, 0, 0, 0), (200, 50), "PNG", "RGBA"),
            "Gale (2001)/fanart.jpg": "<svg><script>alert(1)</script></svg>",
        },
    )
    ids, urls = await served.scan(movies=root)
    poster = ids["Gale (2001)/poster.jpg"]

    assert (await served.picture(urls.image(poster, 300))).size == (320, 480)
    (kept,) = (it for it in served.shelflist.context.cache.resized.rglob("*") if it.is_file())
    assert kept.stat().st_mtime > time.time() + 29 * 24 * 3600
    assert (await served.picture(urls.image(poster))).size == (1000, 1500)
    logo = await served.picture(urls.image(ids["Gale (2001)/logo.png"], 160))
    assert (logo.size, logo.getpixel((0, 0))[3]) == ((160, 40), 0)
    disguised = await served.get(urls.image(ids["Gale (2001)/fanart.jpg"]))
    assert (disguised.status_code, "not a JPEG" in disguised.text) == (422, True)

    os.utime(kept, (0, time.time() + 60))
    (root / "Gale (2001)/poster.jpg").write_bytes(picture("blue", (500, 500)))
    assert (await served.picture(urls.image(poster, 320))).size == (320, 480)
    assert kept.stat().st_mtime > time.time() + 29 * 24 * 3600
    await served.scan()
    assert (await served.picture(urls.image(poster, 320))).size == (320, 320)


async def test_subtitles_come_from_sidecars_and_from_the_cache(served, tmp_path):
    greek, english = srt((1, 2, "Καλημέρα, βρέχει πάλι.")), srt((0, 1, "Rain again."))
    sidecars = {
        "Gale (2001)/Gale.el.srt": greek.encode("cp1253"),
        "Gale (2001)/Gale.en.sub": "{0}{10}Rain again.",
    }
    root = lay_out(tmp_path / "Movies", sidecars)
    make_video(root / FILM, rate=10, subtitles=[("eng", english)])
    await served.shelflist.start("analyzer")
    ids, urls = await served.scan("analyzed", movies=root)

    reply = await served.get(urls.subtitle(ids["Gale (2001)/Gale.el.srt"], "vtt"))
    assert reply.headers["content-type"] == "text/vtt; charset=utf-8"
    assert reply.text == "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nΚαλημέρα, βρέχει πάλι.\n\n"
    assert (await served.get(urls.subtitle(ids["Gale (2001)/Gale.en.sub"], "srt"))).text == english
    assert (await served.get(urls.subtitle(ids[FILM], "srt", 1))).status_code == 404

    extracted = urls.subtitle(ids[FILM], "srt", 2)
    (track,) = served.shelflist.context.cache.artifacts.rglob("*.srt")
    track.unlink()
    assert (await served.get(extracted)).status_code == 503

    async def made_again():
        reply = await served.get(extracted)
        return reply.is_success and reply.text

    assert "Rain again." in await eventually(made_again)


async def test_comic_pages_and_book_resources(served, tmp_path):
    pages = {"10.jpg": picture("blue", kind="BMP"), "2.png": picture(), "11.jpg": "<html>"}
    comics = {"Saga/Saga v01.cbr": archive_of("rar", pages), "Saga/Saga v02.pdf": pdf("red")}
    members = {
        "OPS/one.html": xhtml('<img src="../Art/caf%C3%A9%201.png"/><script src="run.js"/>'),
        "OPS/run.js": "alert(1)",
        "OPS/map.svg": "<svg><script>alert(1)</script></svg>",
        "Art/café 1.png": picture(kind="PNG"),
    }
    manifest = """<item id="a" href="one.html" media-type="application/xhtml+xml"/>
        <item id="b" href="run.js" media-type="text/javascript"/>"""
    book = {"Lena Voss/Tin Roofs.epub": epub(manifest=manifest, members=members)}
    await served.shelflist.start("analyzer")
    ids, urls = await served.scan(
        comics=lay_out(tmp_path / "Comics", comics), books=lay_out(tmp_path / "Books", book)
    )

    volume = urls.pages(ids["Saga/Saga v01.cbr"])
    assert (await served.get(f"{volume}1")).content == pages["2.png"]
    assert (await served.picture(f"{volume}2")).getpixel((9, 9))[2] > 240
    assert [(await served.get(f"{volume}{it}")).status_code for it in (0, 3, 4)] == [404, 422, 404]
    assert (await served.picture(urls.pages(ids["Saga/Saga v02.pdf"]) + "1")).height == 2000

    base = urls.epub(ids["Lena Voss/Tin Roofs.epub"])
    chapter = await served.get(f"{base}OPS/one.html")
    assert chapter.headers["content-type"] == "application/xhtml+xml"
    assert (await served.picture(chapter.url.join("../Art/caf%C3%A9%201.png"))).format == "PNG"
    script, drawing = await served.get(f"{base}OPS/run.js"), await served.get(f"{base}OPS/map.svg")
    assert script.headers["content-type"] == "application/octet-stream"
    assert "default-src 'none'" in drawing.headers["content-security-policy"]
    assert (await served.get(f"{base}..%2F..%2FTin%20Roofs.epub")).status_code == 404


async def test_a_cover_from_the_cache_is_served_to_those_who_see_it(served, tmp_path):
    book = {"Lena Voss/Tin Roofs.epub": epub(cover=picture(size=(400, 600)))}
    await served.shelflist.start("analyzer")
    _ids, urls = await served.scan(
        "analyzed",
        books=lay_out(tmp_path / "Books", book),
        movies=lay_out(tmp_path / "Kids", [FILM]),
    )
    (cover,) = {
        UUID(it["image_id"]) for it in await served.shelflist.query("SELECT * FROM artwork")
    }
    assert (await served.picture(urls.image(cover, 160))).size == (160, 240)
    limited = await served.urls(await served.gateway.viewer_secret("Kids"))
    assert (await served.get(limited.image(cover, 160))).status_code == 404


async def test_links_serve_media_and_nothing_else(served, tmp_path):
    film = make_video(tmp_path / "store/3f9a.mkv")
    private = lay_out(tmp_path, {"private.txt": "The code is 1234."}) / "private.txt"
    root = lay_out(tmp_path / "Movies", [])
    links = {"Gale (2001).mkv": film, "Kite (2004).mkv": private, "Kite (2004).en.srt": private}
    for name, target in links.items():
        (root / name).symlink_to(target)
    ids, urls = await served.scan(movies=root)

    assert (await served.get(urls.media(ids["Gale (2001).mkv"], ""))).content == film.read_bytes()
    assert (await served.get(urls.media(ids["Kite (2004).mkv"], ""))).status_code == 404
    assert (await served.get(urls.subtitle(ids["Kite (2004).en.srt"], "srt"))).status_code == 404


async def test_a_hung_volume_costs_only_itself(shelflist, tmp_path, monkeypatch):
    mended, stuck, open_media = threading.Event(), [], store.open_media

    def open_unless_hung(location, kind):
        if "/Hung/" in location and not mended.is_set():
            stuck.append(location)
            mended.wait(60)
        return open_media(location, kind)

    monkeypatch.setattr(store, "open_media", open_unless_hung)
    shelflist.configure(probe_timeout_s=2)
    roots = [lay_out(tmp_path / "Hung", {FILM: "a"}), lay_out(tmp_path / "Well", {"Kite.mkv": "b"})]
    async with running_gateway(shelflist) as gateway:
        served = Served(gateway)
        ids, urls = await served.scan(movies=roots)
        hung = urls.media(ids[FILM], "")
        refusals = await asyncio.gather(*(served.get(hung) for _ in range(3 * MOST_THREADS)))
        assert {(it.status_code, "mount" in it.text) for it in refusals} == {(503, True)}
        assert len(stuck) == MOST_THREADS
        assert (await served.get(urls.media(ids["Kite.mkv"], ""))).text == "b"
        mended.set()
        assert (await served.get(hung)).text == "a"
