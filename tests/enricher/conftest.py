import pytest

from shelflist_enricher.providers import Providers
from shelflist_enricher.web.wire import Wire
from shelflist_runtime.provider_settings import ProviderSettings
from tests.support.providers import CONTACT, StandIns, Unhurried


@pytest.fixture
def pace():
    return Unhurried()


@pytest.fixture
def outside():
    with StandIns() as stand_ins:
        yield stand_ins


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
