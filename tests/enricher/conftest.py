import io
from functools import cache

import httpx
import pytest

from shelflist_actions.providers import offer_providers
from shelflist_enricher.providers import Providers
from shelflist_enricher.web import site
from shelflist_enricher.web.wire import Wire
from shelflist_runtime.logs import configure_logs
from shelflist_runtime.provider_settings import ProviderSettings
from tests.enricher.driving import Enriched
from tests.support.providers import CONTACT, StandIns, Unhurried

_shared_ssl_context = cache(httpx.create_ssl_context)


@pytest.fixture(autouse=True)
def _certificates_are_loaded_once(monkeypatch):
    monkeypatch.setattr(httpx, "create_ssl_context", _shared_ssl_context)


@pytest.fixture
def pace():
    return Unhurried()


@pytest.fixture
def outside():
    with StandIns() as stand_ins:
        yield stand_ins


@pytest.fixture
def tmdb(outside):
    return outside.tmdb


@pytest.fixture
async def wire():
    wire = Wire(CONTACT)
    yield wire
    await wire.aclose()


@pytest.fixture
def providers(outside, wire):
    def speaking(*languages):
        settings = ProviderSettings(**outside.settings, languages=languages or ("en",))
        return Providers(settings, wire, Unhurried)

    return speaking


@pytest.fixture
async def enriched(shelflist, outside, monkeypatch):
    """A running instance with every provider on, and pointed at its stand-in."""
    monkeypatch.setattr(site, "BACKOFF_S", (0,))
    shelflist.configure(**outside.settings)
    await shelflist.start()
    await offer_providers(shelflist.context)
    await shelflist.start("analyzer", "enricher", "segments")
    return Enriched(shelflist)


@pytest.fixture
def logs(enriched, monkeypatch):
    """All that the services log from now on."""
    with monkeypatch.context() as patched:
        patched.setattr("sys.stderr", stream := io.StringIO())
        configure_logs("debug")
    return stream
