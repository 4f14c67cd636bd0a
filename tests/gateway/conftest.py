import pytest

from tests.support.gateway import running_gateway


@pytest.fixture
async def gateway(shelflist):
    async with running_gateway(shelflist) as it:
        yield it
