"""A gateway, and the `chromium` on PATH, which may ask nothing of anyone else."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.gateway import running_gateway

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--autoplay-policy=no-user-gesture-required",
]

expect.set_options(timeout=30_000)


@pytest.fixture
async def gateway(shelflist):
    async with running_gateway(shelflist) as it:
        yield it


@pytest.fixture
async def page(gateway):
    """A tab, not signed in. A script error, a dialog or an outside request fails the test."""
    program = shutil.which("chromium")
    assert program, "Install Chromium, so that `chromium` is on PATH."
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=_QUIET)
        tab, faults = await browser.new_page(base_url=gateway.url), []
        own = (gateway.url, "data:")
        tab.on("pageerror", faults.append)
        tab.on("dialog", faults.append)
        tab.on("request", lambda it: it.url.startswith(own) or faults.append(it.url))
        tab.on("console", lambda it: "Content Security" in it.text and faults.append(it.text))
        yield tab
        await browser.close()
    assert faults == []
