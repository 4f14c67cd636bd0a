"""Playing a video or a recording, and turning a comic's pages."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, NamedTuple
from uuid import UUID

import msgspec
from litestar import get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from shelflist_catalog.holdings import HeldFile, extras
from shelflist_catalog.listings import Listing, Window
from shelflist_gateway.pages.cards import Card, read_card
from shelflist_gateway.pages.rendering import Html
from shelflist_gateway.pages.visits import Visit, Visiting

_LONGEST_RUN = 50_000  # Episodes of one show.


class _Choice(msgspec.Struct, frozen=True):
    file: UUID | None = None
    page: Annotated[int, msgspec.Meta(ge=1, le=999_999)] = 1


class Next(NamedTuple):
    label: str
    address: str


@get("/items/{item_id:uuid}/play")
async def play(visit: Visiting, item_id: FromPath[UUID]) -> Html:
    card = await read_card(visit, item_id)
    file = _chosen(visit, [*card.playable, *extras(card.item.files)])
    following = await _next(visit, card, file) if file in card.playable else None
    return visit.page("play.html", card=card, file=file, following=following, cues=_cues(file))


@get("/items/{item_id:uuid}/read")
async def read(visit: Visiting, item_id: FromPath[UUID]) -> Html:
    card = await read_card(visit, item_id)
    counts = {it.id: it.results.document.pages for it in card.item.files if it.results.document}
    file = _chosen(visit, [it for it in card.item.files if counts.get(it.id)])
    page = min(visit.query(_Choice).page, counts[file.id] or 1)
    return visit.page("read.html", card=card, file=file, page=page)


def _chosen(visit: Visit, files: Sequence[HeldFile]) -> HeldFile:
    wanted = visit.query(_Choice).file
    if not (found := [file for file in files if wanted in (None, file.id)]):
        raise NotFoundException("This item has no such file.")
    return found[0]


async def _next(visit: Visit, card: Card, file: HeldFile) -> Next | None:
    item, parts = card.item, card.sequence(file)
    if later := parts[parts.index(file) + 1 :]:
        return Next("Next part", f"/items/{item.id}/play?file={later[0].id}")
    if item.type not in ("episode", "track") or not card.ancestors:
        return None
    top, listing = card.ancestors[-1], Listing(types=(item.type,), sight=visit.token.library_ids)
    found = await visit.browser.related(
        "grandchildren" if len(card.ancestors) == 2 else "children",
        [top.id],
        listing,
        Window(first=_LONGEST_RUN, sort="number"),
    )
    successor = dict(pairwise(found[top.id][0].ids)).get(item.id)
    return Next(f"Next {item.type}", f"/items/{successor}/play") if successor else None


def _cues(file: HeldFile) -> dict[str, object]:
    """Return what the player's script needs. Times are in the file's own seconds."""
    film = next((it for it in file.streams if it.type == "video" and not it.cover_art), None)
    sounds = sorted(
        (it for it in file.streams if it.type == "audio"), key=lambda it: not it.default
    )
    span, crop = file.slice, file.results.crop and file.results.crop.crop
    cues: dict[str, object] = {
        it.type.lower(): (it.start_ms / 1000, it.end_ms / 1000) for it in file.segments
    }
    if span:
        cues["slice"] = span.start_ms / 1000, span.end_ms / 1000
    if sounds:
        cues["sound"] = sounds[0].codec or "unknown"
    if crop and film and film.width and film.height:
        cues["crop"] = {
            "left": crop.x / film.width,
            "top": crop.y / film.height,
            "width": crop.width / film.width,
            "height": crop.height / film.height,
        }
    return cues
