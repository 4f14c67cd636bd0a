"""Wikidata's entities and Wikipedia's summaries as entries. Pure."""

from collections.abc import Mapping, Sequence

from shelflist_enricher.cleaning import addresses, name, prose
from shelflist_enricher.languages import falling_back, in_languages, primary
from shelflist_enricher.wikimedia.replies import Entity, Summary
from shelflist_events.answers import Entry, Link, Picture
from shelflist_events.items import Description
from shelflist_media.dates import read_date

MAX_PORTRAIT_PIXELS = 12_000_000

_INSTANCE_OF = "P31"
_COMIC_CLASSES = frozenset({
    "Q1004",  # comics
    "Q8274",  # manga
    "Q213369",  # webcomic
    "Q562214",  # manhwa
    "Q725377",  # graphic novel
    "Q754669",  # manhua
    "Q838795",  # comic strip
    "Q1760610",  # comic book
    "Q3297186",  # limited series
    "Q14406742",  # comic book series
    "Q21191134",  # comic strip series
    "Q21198342",  # manga series
    "Q74262765",  # manhwa series
})  # fmt: skip
_BEGINNINGS = ("P569", "P580", "P577", "P571")  # Birth, start, publication, inception.
_YEAR_PRECISION, _DAY_PRECISION = 9, 11


def is_comic(entity: Entity) -> bool:
    return any(str(value.get("id")) in _COMIC_CLASSES for value in entity.values(_INSTANCE_OF))


def beginning(entity: Entity) -> tuple[int | None, str | None]:
    """Return the year and the day on which someone was born or something began."""
    for value in (value for property_ in _BEGINNINGS for value in entity.values(property_)):
        time, precision = str(value.get("time")), value.get("precision")
        if time.startswith("+") and isinstance(precision, int) and precision >= _YEAR_PRECISION:
            return read_date(time[1:11] if precision >= _DAY_PRECISION else time[1:5])
    return None, None


def entity_entry(entity: Entity, languages: Sequence[str]) -> Entry:
    texts = {
        tag: Description(title=name(entity.label(tag.lower()) or entity.label(primary(tag))))
        for tag in languages
    }
    year, date = beginning(entity)
    facts = Description(
        title=name(entity.label("mul") or entity.label("en")),
        year=year,
        date=date,
        provider_ids={"wikidata": entity.id},
    )
    return Entry(
        description=falling_back(facts, texts.values()),
        texts=in_languages(texts, languages),
        links=[Link(f"https://www.wikidata.org/wiki/{entity.id}")],
    )


def is_about(summary: Summary, entity: Entity) -> bool:
    """A sitelink can lead to a list of namesakes, or redirect to an article on something else."""
    is_same = summary.wikibase_item in (None, entity.id)
    return summary.type == "standard" and is_same and bool(prose(summary.extract))


def article_entry(summaries: Mapping[str, Summary], languages: Sequence[str]) -> Entry:
    texts = {tag: Description(plot=prose(summary.extract)) for tag, summary in summaries.items()}
    urls = addresses(
        image.source
        for summary in summaries.values()
        for image in (summary.originalimage, summary.thumbnail)
        if image and image.width * image.height <= MAX_PORTRAIT_PIXELS
    )
    return Entry(
        description=falling_back(Description(), texts.values()),
        texts=in_languages(texts, languages),
        pictures=[Picture("poster", "wikipedia", urls[:2])] if urls else [],
        links=[
            Link(url, tag)
            for tag, summary in summaries.items()
            if summary.content_urls and summary.content_urls.desktop
            for url in addresses([summary.content_urls.desktop.page])
        ],
    )
