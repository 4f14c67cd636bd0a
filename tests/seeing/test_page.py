"""The operations page."""

import asyncio

from playwright.async_api import expect

from shelflist_actions.libraries import remove_library
from shelflist_actions.scans import plan_scans
from shelflist_events.work import MISSING_PATH
from tests.pages.visiting import Visitor, ready_address
from tests.support.instance import lay_out

STUCK = "Stuck <img src=x onerror=alert(1)> \udcff"


async def test_an_admin_watches_cancels_retries_and_pauses(
    shelflist, gateway, page, tmp_path, hung_folder
):
    root = lay_out(tmp_path / "Movies", ["Gale (2001)/Gale.mkv", "Reed (2002)/Reed.mkv"])
    await shelflist.scan(movies=root)
    (root / "Reed (2002)/Reed.mkv").rename(tmp_path / "away")
    await page.goto(await ready_address(gateway))
    await page.get_by_role("link", name="Operations").click()
    probed = page.locator("#probed .sum td")
    await expect(probed).to_have_text(["0", "2", "0", "0", "…"])
    await expect(page.locator("#notices")).to_contain_text("analyzer service is down on node main")

    await shelflist.start("analyzer", "enricher", "janitor")
    await expect(probed).to_have_text(["0", "0", "1", "1", ""])
    await expect(page.get_by_text("Healthy")).to_be_visible()
    await expect(page.locator("#parked")).to_contain_text(MISSING_PATH)

    (tmp_path / "away").rename(root / "Reed (2002)/Reed.mkv")
    await page.get_by_role("button", name="Retry").click()
    await expect(probed).to_have_text(["0", "0", "2", "0", ""])

    hung_folder.clear()
    lay_out(root, [f"{STUCK}/film.mkv"])
    await page.get_by_role("button", name="Pause analysis").focus()
    await shelflist.context.record(*plan_scans(await shelflist.libraries()))
    await expect(page.locator(".workers .path")).to_have_text(STUCK.replace("\udcff", r"\xff"))
    await page.keyboard.press("Enter")  # The updates have left the focus where it was.
    await expect(page.get_by_role("button", name="Resume analysis")).to_be_visible()
    await page.get_by_role("button", name="Cancel").click()
    await expect(page.locator("#runs .chip")).to_have_text(["cancelled", "complete"])
    await expect(page.locator(".workers")).to_have_text("Idle")

    await page.set_viewport_size({"width": 360, "height": 700})
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    await shelflist.stop("gateway")
    await expect(page.get_by_role("alert")).to_be_visible()


async def test_only_admins_see_the_page_and_use_its_buttons(shelflist, gateway):
    viewer = await gateway.viewer()

    assert (await viewer.get("/operations")).status_code == 403
    assert (await gateway.anonymous.get("/operations")).headers["location"].startswith("/sign-in")
    for action in ("cancel", "pause", "resume", "retry"):
        assert (await viewer.post(f"/operations/{action}")).status_code == 403
    assert (await gateway.admin.post("/operations/cancel", data={"run": "x"})).status_code == 400
    assert (await shelflist.status()).conditions == {}


async def test_a_departure_is_shown(shelflist, gateway, tmp_path):
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", ["Gale (2001)/Gale.mkv"]))
    await remove_library(shelflist.context, (await shelflist.libraries())[0].id)
    admin = await Visitor.signed_in(gateway)

    assert await admin.open("/operations") == 200

    assert "Movies is being removed: Starting" in admin.text


async def test_the_page_says_that_nats_is_away(gateway, nats_server):
    admin = await Visitor.signed_in(gateway)
    await asyncio.to_thread(nats_server.stop)

    assert await admin.open("/operations") == 200

    await asyncio.to_thread(nats_server.start)
    assert "NATS does not answer" in admin.text
