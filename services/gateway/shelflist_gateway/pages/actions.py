"""What admins' forms do. Each leads back to the page that it was on."""

from typing import Literal
from uuid import UUID

import msgspec
from litestar import post
from litestar.params import FromPath

from shelflist_actions.edits import edit_item
from shelflist_actions.identities import identify
from shelflist_actions.libraries import add_library
from shelflist_actions.parked import retry_parked
from shelflist_actions.registration import Root
from shelflist_actions.scans import plan_scans
from shelflist_catalog.parked import Selection
from shelflist_catalog.review import troubled_runs
from shelflist_events.items import LibraryType
from shelflist_events.walks import ScanStarted
from shelflist_gateway.access import ADMINS
from shelflist_gateway.pages.rendering import Html, redirect
from shelflist_gateway.pages.visits import Visit, Visiting, local_address
from shelflist_runtime.errors import UsageError


class _Correction(msgspec.Struct, frozen=True):
    title: str
    year: str = ""
    revert: bool = False


class _Identity(msgspec.Struct, frozen=True):
    ids: str  # As in "tmdb=603 imdb=tt0133093". Empty takes a choice back.


class _NewLibrary(msgspec.Struct, frozen=True):
    type: LibraryType
    path: str


class _Removal(msgspec.Struct, frozen=True):
    run: UUID


@post("/items/{item_id:uuid}/correct", opt=ADMINS)
async def correct(visit: Visiting, item_id: FromPath[UUID]) -> Html:
    form, item = await visit.form(_Correction), await visit.item(item_id)
    if form.revert:
        await edit_item(visit.context, item.id, {}, ("title", "year"))
        return await _back(visit, "saved")
    # What was left as it stood goes on following its source.
    shown = {"title": item.title, "year": str(item.description.year or "")}
    typed = {"title": form.title.strip(), "year": form.year.strip()}
    if changes := {name: text for name, text in typed.items() if text != shown[name]}:
        await edit_item(visit.context, item.id, changes)
    return await _back(visit, "saved")


@post("/items/{item_id:uuid}/identify", opt=ADMINS)
async def choose(visit: Visiting, item_id: FromPath[UUID]) -> Html:
    pairs = (word.partition("=") for word in (await visit.form(_Identity)).ids.split())
    ids = {provider: text for provider, _, text in pairs}
    await identify(visit.context, item_id, ids)
    return await _back(visit, "identified" if ids else "saved")


@post("/libraries", opt=ADMINS)
async def add(visit: Visiting) -> Html:
    form = await visit.form(_NewLibrary)
    if not (path := form.path.strip()).startswith(("/", "~")):
        raise UsageError(f"{path!r} is not a full path. Write it as in /srv/media/Movies.")
    library, _runs = await add_library(visit.context, Root(form.type, path))
    return redirect(f"/libraries/{library.id}")


@post("/libraries/{library_id:uuid}/scan", opt=ADMINS)
async def scan(visit: Visiting, library_id: FromPath[UUID]) -> Html:
    await visit.context.record(*plan_scans([visit.library(library_id)]))
    return await _back(visit, "scanning")


@post("/libraries/{library_id:uuid}/accept-removals", opt=ADMINS)
async def accept_removals(visit: Visiting, library_id: FromPath[UUID]) -> Html:
    """Repeat the one walk whose report was shown, and no other directory's."""
    shown = (await visit.form(_Removal)).run
    if not (runs := [it for it in troubled_runs(visit.library(library_id)) if it.id == shown]):
        raise UsageError("The library has been scanned since. Go back, reload, and look again.")
    await visit.context.record(
        ScanStarted(
            library_id=library_id,
            directory_id=runs[0].directory_id,
            folder=runs[0].folder,
            accept_removals=True,
        )
    )
    return await _back(visit, "removing")


@post("/review/retry", opt=ADMINS)
async def retry(visit: Visiting) -> Html:
    await retry_parked(visit.context, Selection())
    return await _back(visit, "retrying")


async def _back(
    visit: Visit, done: Literal["saved", "identified", "scanning", "removing", "retrying"]
) -> Html:
    back = local_address((await visit.request.form()).get("back"))
    return redirect(f"{back}{'&' if '?' in back else '?'}done={done}")
