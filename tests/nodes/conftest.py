from contextlib import AsyncExitStack

import pytest
from msgspec.structs import replace

from tests.nodes.media import make_media
from tests.support.instance import Instance


@pytest.fixture
async def node(shelflist, tmp_path_factory):
    """Return a function that adds a node, with its own data directory, to `shelflist`'s servers."""
    async with AsyncExitStack() as stack:

        async def add(name, **settings):
            settings = {"node": name, "data": tmp_path_factory.mktemp(name)} | settings
            instance = Instance(replace(shelflist.settings, **settings))
            return await stack.enter_async_context(instance)

        yield add


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    return make_media(tmp_path_factory.mktemp("media"))
