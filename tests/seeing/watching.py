"""Looking at an instance from outside."""

import io

from PIL import Image

from shelflist_runtime.presence import call_roll
from tests.support.instance import eventually


def poster():
    picture = io.BytesIO()
    Image.radial_gradient("L").convert("RGB").resize((40, 60)).save(picture, "JPEG")
    return picture.getvalue()


async def doing(shelflist):
    present = await call_roll(shelflist.context.bus, lambda it: len(it) >= len(shelflist.services))
    return [it for process in present for it in process.doing]


async def seen_at(shelflist, name):
    """Wait until a worker says that it is on a path of this name, and return what it says."""

    async def found():
        return [it for it in await doing(shelflist) if it.path.endswith(name)]

    return (await eventually(found))[0]


async def seen_idle(shelflist):
    async def idle():
        return not await doing(shelflist)

    await eventually(idle)
