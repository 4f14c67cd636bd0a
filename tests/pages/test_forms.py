import shutil

import pytest

from shelflist_actions.providers import offer_providers
from shelflist_gateway.pages.browsing import PAGE_SIZE
from shelflist_gateway.pages.visits import local_address
from tests.pages.visiting import Visitor, item_address
from tests.support.documents import epub, picture
from tests.support.instance import eventually, lay_out
from tests.support.providers import StandIns


@pytest.mark.parametrize(
    "address",
    ["//elsewhere.test", "/\\elsewhere.test", "https://elsewhere.test", "/\t/a", "/a\n", None],
)
def test_a_form_never_leads_to_another_site(address):
    assert local_address(address) == "/"


async def test_signing_in_and_out(gateway):
    visitor = Visitor(gateway)
    await visitor.open("/?signin=stale")
    assert "has expired" in visitor.text
    await visitor.open("/search?q=gale")
    assert await visitor.press("Sign in", token="wrong") == 403
    await visitor.press("Sign in", token=gateway.secret)
    assert visitor.reply.url.raw_path == b"/search?q=gale"
    assert "default-src 'none'" in visitor.reply.headers["content-security-policy"]

    assert await visitor.press("Sign out", csrf="") == 403
    await visitor.open("/")
    await visitor.press("Sign out")
    await visitor.open("/")
    assert visitor.reply.url.path == "/sign-in"

    foreign = {"Sec-Fetch-Site": "cross-site"}
    reply = await gateway.anonymous.post(
        "/sign-in", data={"token": gateway.secret}, headers=foreign
    )
    assert (reply.status_code, dict(reply.cookies)) == (403, {})


async def test_the_first_run_leads_to_a_library_that_can_be_paged(gateway, tmp_path):
    titles = [f"Reel {number}" for number in range(1, PAGE_SIZE + 6)]
    root = lay_out(tmp_path / "Movies", [f"{title} (2001).mkv" for title in titles])
    visitor = await Visitor.signed_in(gateway)
    assert "shelflist up --demo" in visitor.text
    assert await visitor.press("Add and scan", path=str(tmp_path / "Mvies")) == 400
    assert "Mvies" in visitor.text
    await visitor.open("/")
    await visitor.press("Add and scan", path=str(root))
    library = str(visitor.reply.url)

    async def is_listed():
        await visitor.open(library)
        return f"{len(titles)} movies" in visitor.text

    await eventually(is_listed)
    first = visitor.tiles
    await visitor.follow("Next page")
    assert first + visitor.tiles == titles
    for query, status in (
        ("year=&genre=", 200),
        ("genre=%00", 200),
        ("year=soon", 400),
        ("after=x", 400),
    ):
        assert await visitor.open(f"{library}?{query}") == status


async def test_a_viewer_sees_only_their_libraries_and_changes_nothing(gateway, shelflist, tmp_path):
    kids = lay_out(tmp_path / "Kids", ["Hidden folder/Kite (2004)/Kite.mkv"])
    await shelflist.scan(movies=[kids, lay_out(tmp_path / "Grown", ["Kite Knife (2001).mkv"])])
    viewer = await Visitor.signed_in(gateway, await gateway.viewer_secret("Kids"))
    assert (viewer.tiles, viewer.texts("//header//nav/a")) == (["Kite"], ["Kids"])
    await viewer.open("/search?q=kite")
    assert viewer.tiles == ["Kite"]

    kite, knife = [await item_address(shelflist, title) for title in ("Kite", "Kite Knife")]
    assert await viewer.open(kite) == 200
    assert "Hidden folder" not in viewer.reply.text
    (csrf,) = viewer.document.xpath("//input[@name='csrf']/@value")
    grown = next(f"/libraries/{it.id}" for it in await shelflist.libraries() if it.name == "Grown")
    for address in (knife, f"{knife}/play", f"{knife}/read", grown):
        assert await viewer.open(address) == 404
    assert await viewer.open("/review") == 403
    for action in (
        f"{kite}/correct",
        f"{kite}/identify",
        "/libraries",
        f"{grown}/scan",
        f"{grown}/accept-removals",
        "/review/retry",
    ):
        assert (await viewer.client.post(action, data={"csrf": csrf})).status_code == 403


async def test_an_unknown_address_is_a_page_for_a_browser_and_json_for_a_program(gateway):
    visitor = Visitor(gateway)
    reply = await visitor.client.get("/nowhere")
    assert (reply.status_code, "Check its spelling" in reply.json()["detail"]) == (404, True)
    assert reply.headers["date"].endswith(" GMT")

    visitor.client.headers["accept"] = "text/html,*/*;q=0.8"
    for address in ("/nowhere", "/items/7", "/libraries/x/y", "/static/none.css"):
        assert await visitor.open(address) == 404
        assert visitor.texts("//h1") == ["Not found"]
    assert await visitor.open("/sign-out") == 405
    assert "does not take GET" in visitor.text


async def test_a_series_of_books_shows_its_first_cover(gateway, shelflist, tmp_path):
    books = {f"Lena Voss/Roofs/0{n} - Part {n}/book.epub": epub() for n in (1, 2)}
    covers = {path.replace("book.epub", "cover.jpg"): picture() for path in books}
    await shelflist.scan(books=lay_out(tmp_path / "Books", books | covers))
    visitor = await Visitor.signed_in(gateway)
    await visitor.open(await item_address(shelflist, "Roofs"))
    own, first, second = visitor.document.xpath("//span[contains(@class, 'art')]/img/@src")
    assert own == first != second


async def test_a_title_is_corrected_and_reverted(gateway, shelflist, tmp_path):
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", ["Gael.mkv"]))
    visitor = await Visitor.signed_in(gateway)
    await visitor.open("/review?show=unidentified")
    await visitor.press("Save", title=" Gale ")
    assert "Every title is identified." in visitor.text
    await visitor.open(await item_address(shelflist, "Gale"))
    assert visitor.texts("//table//td") == ["Gale", "Your edit"]
    await visitor.press("Revert")
    assert visitor.texts("//h1") == ["Gael"]
    assert await visitor.press("Save", year="MMI") == 400


async def test_the_queue_says_why_and_confirms_a_removal(gateway, shelflist, tmp_path):
    films = [f"Reel {number} (2001)/Reel {number}.mkv" for number in range(30)]
    root = lay_out(tmp_path / "Movies", [*films, "Old/.ignore", "Old/Gale.mkv"])
    await shelflist.start("analyzer")
    await shelflist.scan("probed", movies=root)
    visitor = await Visitor.signed_in(gateway)
    await visitor.open("/review?show=failed")
    error = (await shelflist.rows())[films[0]]["error"]
    assert visitor.texts("//ul[@class='rows']/li")[0] == f"{films[0]} {error} Movies"
    await visitor.follow("Skipped 1")
    (skipped,) = visitor.texts("//ul[@class='rows']/li")
    assert skipped.startswith("Old ")
    assert ".ignore" in skipped

    for film in films[2:]:
        shutil.rmtree((root / film).parent)
    await shelflist.scan()
    await visitor.open("/review")
    await shelflist.scan()
    assert await visitor.press("Remove 28 files") == 400  # What was shown is no longer the latest.
    assert len(await shelflist.rows()) == 30
    await visitor.open("/review")
    await visitor.press("Remove 28 files")

    async def is_settled():
        await visitor.open("/review")
        return "Remove" not in visitor.text

    await eventually(is_settled)
    assert len(await shelflist.rows()) == 2


async def test_parts_follow_each_other_but_versions_do_not(gateway, shelflist, tmp_path):
    movies = ["Gale (2001)/Gale (2001) cd1.mkv", "Gale (2001)/Gale (2001) cd2.mkv"]
    episodes = ["Tide/Tide S01E09 720p.mkv", "Tide/Tide S01E09 1080p.mkv", "Tide/Tide S02E01.mkv"]
    await shelflist.scan(
        movies=lay_out(tmp_path / "Movies", movies), shows=lay_out(tmp_path / "Shows", episodes)
    )
    visitor = await Visitor.signed_in(gateway)
    await visitor.open(await item_address(shelflist, "Gale") + "/play")
    await visitor.follow("Next part")
    assert visitor.document.xpath("//video/@src")[0].endswith("cd2.mkv")
    assert "Next" not in visitor.text

    await visitor.open(await item_address(shelflist, "Tide"))
    await visitor.follow("Season 1")
    await visitor.follow("Play")
    await visitor.follow("Next episode")
    assert visitor.document.xpath("//video/@src")[0].endswith("S02E01.mkv")


async def test_a_providers_candidate_is_chosen_and_the_provider_credited(
    gateway, shelflist, tmp_path
):
    with StandIns() as outside:
        assert "not endorsed" not in (await gateway.admin.get("/")).text
        outside.tmdb.add_movie(1, "Gale", 2001)
        outside.tmdb.add_movie(2, "Gale", 2001)
        shelflist.configure(**outside.settings)
        await offer_providers(shelflist.context)
        await shelflist.start("analyzer", "enricher", "segments")
        await shelflist.scan("enriched", movies=lay_out(tmp_path / "Movies", ["Gale (2001).mkv"]))
        visitor = await Visitor.signed_in(gateway)
        await visitor.open("/review")
        assert visitor.document.xpath("//button[@name='ids']/@value") == ["tmdb=1", "tmdb=2"]
        assert "not endorsed" in visitor.texts("//footer")[0]
        await visitor.press("Choose")
        await shelflist.scan("enriched")
        await shelflist.stop("enricher")

    await visitor.open(await item_address(shelflist, "Gale"))
    assert visitor.texts("//tr[th='Plot']/td") == ["What happens in Gale (1).", "TMDB"]
    assert "not endorsed" in visitor.text
    assert visitor.document.xpath("//a[.='TMDB']/@href") == ["https://www.themoviedb.org/movie/1"]

    shelflist.configure(tmdb_key="")
    await offer_providers(shelflist.context)
    for address in ("/", "/search?q=gale"):
        assert "not endorsed" in (await gateway.admin.get(address)).text


async def test_parked_work_is_listed_and_tried_again(gateway, shelflist, tmp_path):
    root = lay_out(tmp_path / "Movies", ["Gale (2001).mkv"])
    await shelflist.scan(movies=root)
    root.rename(tmp_path / "Away")
    await shelflist.start("analyzer")
    visitor = await Visitor.signed_in(gateway)

    async def shows(queue):
        await visitor.open(f"/review?show={queue}")
        return "Gale (2001).mkv" in visitor.text

    await eventually(lambda: shows("parked"))
    (tmp_path / "Away").rename(root)
    await visitor.press("Try all again")
    await eventually(lambda: shows("failed"))
