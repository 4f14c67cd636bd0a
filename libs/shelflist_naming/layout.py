"""What the rules have decided so far, with one Item for each key."""

from msgspec.structs import astuple, replace

from shelflist_events.items import (
    MAX_PERSON_CHARS,
    Credit,
    Description,
    ItemType,
    Part,
    person_key,
)
from shelflist_naming.model import Item, Placement
from shelflist_naming.words import shown


class Layout:
    def __init__(self) -> None:
        self._placements: list[Placement] = []
        self._items: dict[str, Item] = {}
        self._stand_in_titles: set[str] = set()
        self._has_outdated_items = False
        self.place = self._placements.append

    def item(
        self,
        item_type: ItemType,
        key: str,
        description: Description,
        parent: Item | None = None,
        *,
        has_stand_in_title: bool = False,
    ) -> Item:
        """Return the item with a key. A later description adds what the earlier ones lack."""
        known = self._items.get(key)
        if known is None:
            known = self._items[key] = Item(item_type, key, description, parent)
            if has_stand_in_title:
                self._stand_in_titles.add(key)
            return known
        merged = _merged(known.description, description)
        if key in self._stand_in_titles and not has_stand_in_title:
            self._stand_in_titles.remove(key)
            merged = replace(merged, title=description.title)
        if merged != known.description:
            known = self._items[key] = replace(known, description=merged)
            self._has_outdated_items = True
        return known

    def person(self, item_type: ItemType, name: str) -> Item:
        name = _person_name(name)
        return self.item(item_type, person_key(name), Description(title=name))

    def finish(self) -> list[Placement]:
        """Return the placements, each with the final form of its items."""
        if not self._has_outdated_items:
            return self._placements
        for key, item in self._items.items():  # A parent comes before its children.
            if item.parent:
                self._items[key] = replace(item, parent=self._items[item.parent.key])
        return [self._updated(placement) for placement in self._placements]

    def _updated(self, placement: Placement) -> Placement:
        return replace(
            placement,
            item=placement.item and self._items[placement.item.key],
            further_episodes=tuple(self._items[item.key] for item in placement.further_episodes),
        )


def credit(name: str, part: Part) -> Credit:
    return Credit(_person_name(name), part)


def _person_name(name: str) -> str:
    return shown(name)[:MAX_PERSON_CHARS].rstrip()


def _merged(first: Description, second: Description) -> Description:
    if first == second:
        return first
    fields = zip(first.__struct_fields__, astuple(first), astuple(second), strict=True)
    gaps = {name: theirs for name, ours, theirs in fields if ours in (None, ())}
    return replace(first, **gaps, provider_ids=second.provider_ids | first.provider_ids)
