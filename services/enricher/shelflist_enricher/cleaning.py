"""What a reply may put into an entry: clean text, valid ids and web addresses, all bounded."""

from collections.abc import Iterable

from shelflist_events.text import clean_name, clean_prose
from shelflist_media.provider_ids import valid_ids

MAX_TEXT_CHARS = 8_000
MAX_TITLE_CHARS = 300
MAX_URL_CHARS = 2_000


def well_formed(**ids: object) -> dict[str, str]:
    return valid_ids((label, str(value)) for label, value in ids.items() if value)


def name(text: str | None) -> str | None:
    return clean_name(text or "", MAX_TITLE_CHARS) or None


def prose(text: str | None) -> str | None:
    return clean_prose(text or "", MAX_TEXT_CHARS) or None


def addresses(urls: Iterable[str | None]) -> tuple[str, ...]:
    """Keep the web addresses, so that nothing else is stored or ever shown as a link."""
    return tuple(
        url
        for url in dict.fromkeys(urls)
        if url and url.startswith(("https://", "http://")) and url == clean_name(url, MAX_URL_CHARS)
    )
