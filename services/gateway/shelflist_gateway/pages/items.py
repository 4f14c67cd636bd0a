"""An item's own page."""

import asyncio
from typing import NamedTuple, get_args
from uuid import UUID

import msgspec
from litestar import get
from litestar.params import FromPath

from shelflist_catalog.enrichment import read_attributions
from shelflist_catalog.items import Item
from shelflist_catalog.listings import TITLE_TYPES, Listing, Page, Relation, Sort, Window
from shelflist_events.items import PERSON_TYPES, ItemType
from shelflist_gateway.pages.cards import Card, read_card, read_cards
from shelflist_gateway.pages.rendering import Html
from shelflist_gateway.pages.visits import Visit, Visiting

MOST_RELATED = 120

_CREDITED: tuple[Relation, ...] = ("works", "appearances")


class Related(NamedTuple):
    relation: Relation
    cards: list[Card]
    page: Page


@get("/items/{item_id:uuid}")
async def item_page(visit: Visiting, item_id: FromPath[UUID]) -> Html:
    card = await read_card(visit, item_id, "candidates")
    item = card.item
    credited = {item.id, *(it.id for it in card.ancestors)}
    owed = await read_attributions(visit.context.catalog, credited)
    attributions = {
        it.source: it for owner in (*card.ancestors[::-1], item) for it in owed.get(owner.id, ())
    }
    people = await read_cards(visit, {person_id for person_id, _name in item.people})
    return visit.page(
        "item.html",
        card=card,
        related=[it for it in await _related(visit, item) if it.cards],
        people={person.item.id: person for person in people},
        values={
            name: it
            for name, it in msgspec.structs.asdict(item.description).items()
            if it or it == 0
        },
        attributions=attributions.values(),
    )


async def _related(visit: Visit, item: Item) -> list[Related]:
    if item.type in PERSON_TYPES:
        return await asyncio.gather(
            *(_list(visit, item, it, TITLE_TYPES, "year") for it in _CREDITED)
        )
    children = await _list(visit, item, "children", get_args(ItemType), "number")
    if item.type == "show" and len(children.cards) == 1:
        return [await _list(visit, item, "grandchildren", ("episode",), "number")]
    return [children]


async def _list(
    visit: Visit, owner: Item, relation: Relation, types: tuple[ItemType, ...], sort: Sort
) -> Related:
    listing = Listing(types=types, sight=visit.token.library_ids)
    window = Window(first=MOST_RELATED, after=visit.request.query_params.get(relation), sort=sort)
    page, _total = (await visit.browser.related(relation, [owner.id], listing, window))[owner.id]
    has_rows = relation == "grandchildren" or owner.type in ("season", "album")
    cards = await (
        read_cards(visit, page.ids, "files", "chapters")
        if has_rows
        else read_cards(visit, page.ids)
    )
    return Related(relation, cards, page)
