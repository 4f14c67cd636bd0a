"""Taking the words of a provider's former text out of the search vocabulary."""

from collections.abc import Mapping

from shelflist_catalog.sql import load_sql
from shelflist_catalog.words import words_of
from shelflist_events.answers import Sheet
from shelflist_projector.batch import Batch
from shelflist_projector.items.settling import settle

SQL = load_sql(__file__)


async def forget_words(
    batch: Batch, replaced: Mapping[str, Sheet], latest: Mapping[str, Sheet]
) -> None:
    """Forget the words that only the replaced sheets had. A first answer costs nothing here."""
    lost = (_words_in(sheet) - _words_in(latest[record]) for record, sheet in replaced.items())
    if words := set[str]().union(*lost):
        await settle(batch)
        await batch.db.execute(SQL["flush_indexes"])
        await batch.db.execute(SQL["forget"], words=sorted(words))


def _words_in(sheet: Sheet) -> set[str]:
    names: list[str | None] = []
    for entry in filter(None, (sheet.entry, *sheet.episodes)):
        for text in (entry.description, *entry.texts.values()):
            names += text.title, text.original_title, *(credit.name for credit in text.credits)
    return {word for name in names if name for word in words_of(name)}
