"""Open Library's records as entries. Pure."""

from collections.abc import Sequence

from shelflist_enricher.cleaning import name, prose, well_formed
from shelflist_enricher.openlibrary.replies import Document, Text, id_of
from shelflist_events.answers import Entry, Link, Picture
from shelflist_events.items import Description
from shelflist_media.dates import read_date
from shelflist_media.descriptions import distinct_labels
from shelflist_naming.languages import language_tag

MAX_SUBJECTS = 8

_SITE = "https://openlibrary.org"


def book_entry(edition: Document | None, work: Document, covers_url: str) -> Entry:
    """Describe an edition, if one is known, and its work. An edition may stand in for its work."""
    book = edition or work
    year, date = read_date(book.publish_date or work.first_publish_date or "")
    # Subjects with a colon are for machines: "nyt:hardcover-fiction=2012-01-01".
    subjects = distinct_labels(subject for subject in work.subjects if ":" not in subject)
    description = Description(
        title=name(book.title or work.title),
        plot=_text(book.description) or _text(work.description),
        year=year,
        date=date,
        language=language_tag(id_of(book.languages[0].key)) if book.languages else None,
        genres=subjects[:MAX_SUBJECTS],
        studios=distinct_labels(book.publishers),
        provider_ids=well_formed(openlibrary=id_of(book.key)),
    )
    return Entry(
        description=description,
        pictures=_pictures(f"{covers_url}/b", [*book.covers, *work.covers]),
        links=[Link(_SITE + book.key)],
    )


def author_entry(author: Document, covers_url: str) -> Entry:
    year, date = read_date(author.birth_date or "")
    description = Description(
        title=name(author.name),
        plot=_text(author.bio),
        year=year,
        date=date,
        provider_ids=well_formed(
            openlibrary=id_of(author.key), wikidata=author.remote_ids.get("wikidata")
        ),
    )
    return Entry(
        description=description,
        pictures=_pictures(f"{covers_url}/a", author.photos),
        links=[Link(_SITE + author.key)],
    )


def _text(text: str | Text | None) -> str | None:
    return prose(text.value if isinstance(text, Text) else text)


def _pictures(base: str, ids: Sequence[int | None]) -> list[Picture]:
    # Without default=false, a missing cover comes as a blank picture.
    urls = [f"{base}/id/{id_}-L.jpg?default=false" for id_ in dict.fromkeys(ids) if id_ and id_ > 0]
    return [Picture("poster", "openlibrary", urls[:2])] if urls else []
