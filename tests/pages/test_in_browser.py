import asyncio
import re
from xml.sax.saxutils import escape

import blurhash
import pytest
from playwright.async_api import expect

from shelflist_cli.demo.screen import COLD_OPENS_S, EPISODE_S, SCOPE_HEIGHT, THEME_S
from tests.demo.library import demo_roots
from tests.pages.visiting import HOSTILE, Visitor, item_address, ready_address
from tests.support.documents import epub, xhtml
from tests.support.instance import lay_out
from tests.support.videos import H264, make_video

UNDECIDED = """items:
- path: .
  candidates:
  - {id: {tmdb: 11}, title: <b>Gale</b>, year: 2001, receipt: {runtime: 9 minutes off}}
  - {id: {tmdb: 12}, title: Gale, year: 1971}
"""


async def until(page, condition, selector="video, audio"):
    """Wait for a condition on `it`. Playwright's own wait needs `eval`, which the pages forbid."""
    async with asyncio.timeout(30):
        while not await page.locator(selector).first.evaluate(f"it => Boolean({condition})"):
            await asyncio.sleep(0.05)


async def seek(page, seconds):
    await until(page, "it.readyState > 1")
    await page.locator("video, audio").evaluate(f"it => {{ it.currentTime = {seconds} }}")


@pytest.mark.timeout(400)
async def test_browsing_and_playing_the_demo(page, gateway, shelflist, tmp_path_factory):
    await shelflist.start("analyzer", "segments")
    await shelflist.scan("analyzed", **demo_roots(tmp_path_factory))
    await page.goto(await ready_address(gateway))
    await expect(page).to_have_url("/")

    await follow_every_link(await Visitor.signed_in(gateway))
    await browse_and_filter(page)
    await play_a_film(page)
    await skip_an_intro_and_go_on(page, shelflist)
    await listen_and_read(page, shelflist)

    await page.set_viewport_size({"width": 340, "height": 700})
    titles = ("Last Tram to Alder Street", "Slack Water", "Inland Seas")
    film, *others = [await item_address(shelflist, title) for title in titles]
    for address in ("/", "/review", film, f"{film}/play", *others):
        await page.goto(address)
        assert await page.evaluate("document.documentElement.scrollWidth") == 340, address


async def follow_every_link(visitor):
    seen, waiting = set(), ["/"]
    while waiting:
        assert await visitor.open(address := waiting.pop()) == 200, address
        links = {it.partition("#")[0] for it in visitor.document.xpath("//main//a/@href")}
        waiting += [it for it in links - seen if "/files/" not in it]
        seen |= links
    assert len(seen) > 150


async def browse_and_filter(page):
    await page.get_by_role("link", name="Demo movies", exact=True).click()
    await expect(page.locator(".tile")).to_have_count(12)
    await until(page, "it.naturalWidth", ".tile img")

    canvas = page.locator(".tile canvas").first
    painted = await canvas.evaluate(
        "it => [...it.getContext('2d').getImageData(0, 0, 20, 20).data]"
    )
    decoded = blurhash.decode(await canvas.get_attribute("data-blurhash"), 20, 20)
    assert painted == pytest.approx(list(decoded.convert("RGBA").tobytes()), abs=2)

    await page.get_by_label("Genre").select_option("Science Fiction")
    await page.get_by_label("Order").select_option("Newest")
    await page.get_by_role("button", name="Apply").click()
    await expect(page.locator(".tile strong")).to_have_text(["Low Orbit", "Red Giant"])


async def play_a_film(page):
    await page.wait_for_load_state()
    await page.keyboard.press("/")
    await page.keyboard.type("salt meridain\n")
    await page.get_by_role("link", name="The Salt Meridian").click()
    await expect(page.get_by_role("row", name="Plot")).to_contain_text("NFO")
    await page.get_by_role("link", name="Play", exact=True).click()

    await until(page, "it.currentTime > 0.2 && it.webkitAudioDecodedByteCount")
    await until(page, f"Math.abs(it.clientHeight / it.clientWidth * 480 - {SCOPE_HEIGHT}) < 1")
    await page.keyboard.press("c")
    await until(page, "Math.abs(it.clientHeight / it.clientWidth * 480 - 270) < 1")
    await page.get_by_label("Subtitles").select_option("French")
    await until(page, "it.textTracks[1].cues?.[0]?.text === 'Tu as entendu ça ?'")
    await expect(page.get_by_role("alert")).to_have_count(0)


async def skip_an_intro_and_go_on(page, shelflist):
    await page.goto(await item_address(shelflist, "The Tide Office"))
    await page.get_by_role("link", name="Play Neap").click()
    await seek(page, COLD_OPENS_S[2] + 1)
    await until(page, "it.textTracks[1].mode === 'showing' && !it.pause()")
    await page.get_by_role("button", name="Skip intro").click()
    await until(page, f"Math.abs(it.currentTime - {COLD_OPENS_S[2] + THEME_S}) < 1")
    await expect(page.get_by_role("button", name="Skip intro")).to_be_hidden()

    await seek(page, EPISODE_S - 5)
    await page.locator("#stage").get_by_role("link", name="Next episode").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Spring Tide")
    await seek(page, EPISODE_S - 0.5)  # The next episode is the second half of the same file.
    await expect(page.get_by_role("heading", level=1)).to_have_text("Slack Water")
    await until(page, f"it.currentTime > {EPISODE_S}")
    await expect(page.get_by_role("link", name="Next episode")).to_have_count(0)


async def listen_and_read(page, shelflist):
    await page.goto(await item_address(shelflist, "Slow Weather"))
    await page.get_by_role("link", name="Play", exact=True).click()
    await seek(page, "it.duration - 0.3")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Isobar")

    await page.goto(await item_address(shelflist, "Fair Winds") + "/read")
    await page.keyboard.press("ArrowRight")
    await until(page, "it.naturalWidth", "img[alt='Page 2']")


async def test_hostile_text_stays_text_while_a_candidate_is_chosen(
    page, gateway, shelflist, tmp_path
):
    text = escape(HOSTILE)
    nfo = f"""<movie><title>{text}</title><genre>{text}</genre>
        <actor><name>Ada {text}</name><role>{text}</role></actor></movie>"""
    sidecars = {"Gale/movie.nfo": nfo, "Gale/.liken/identity.yaml": UNDECIDED}
    movies = lay_out(tmp_path / "<i>Movies", sidecars)
    make_video(movies / "Gale/Gale.avi")
    make_video(movies / "Kite (2004).mkv", options=f"{H264} -c:a ac3")
    script = "document.title = 'ran'; alert(1)"
    members = {"OPS/text.xhtml": xhtml(f"<p>Rain.</p><script>{script}</script>")}
    books = lay_out(tmp_path / "Books", {"Lena Voss/Tin Roofs.epub": epub(members=members)})
    await shelflist.start("analyzer")
    await shelflist.scan("probed", movies=movies, books=books)

    await page.goto("/review")
    await page.get_by_label("Token").fill(gateway.secret)
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Title")).to_have_value(HOSTILE)
    await page.get_by_role("button", name="Choose <b>Gale</b> (2001)").click()
    await expect(page.get_by_text("Nothing waits for a choice.")).to_be_visible()
    assert (await shelflist.rows())["Gale/Gale.avi"]["provider_ids"] == {"tmdb": "11"}

    await page.get_by_role("searchbox").fill(HOSTILE)
    await page.keyboard.press("Enter")
    await page.locator(".of-poster .tile").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    await expect(page).to_have_title(f"{HOSTILE} · Shelflist")
    await expect(page.locator("img[src=x], nav i")).to_have_count(0)
    await page.get_by_role("button", name="Take that back").click()
    await expect(page.get_by_role("heading", name="Which one is it?")).to_be_visible()

    await page.get_by_role("link", name="Play", exact=True).click()
    await expect(page.get_by_role("alert")).to_contain_text("cannot play this file.")
    outside = await page.get_by_label("Address for another player").input_value()
    assert (await gateway.anonymous.get(outside)).content == (movies / "Gale/Gale.avi").read_bytes()
    await page.goto(await item_address(shelflist, "Kite") + "/play")
    await expect(page.get_by_role("alert")).to_contain_text("sound")

    await page.goto(await item_address(shelflist, "Tin Roofs"))
    book = await page.get_by_role("link", name="Download").get_attribute("href")
    await page.goto(re.sub("/media/.*", "/epub/OPS/text.xhtml", book))
    await expect(page.get_by_text("Rain.")).to_be_visible()
    assert await page.title() != "ran"
