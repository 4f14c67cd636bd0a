"""The job that reads what a book or a comic says about itself."""

from shelflist_events.base import Record
from shelflist_events.items import Description


class DocumentProbe(Record, frozen=True, kw_only=True):
    description: Description
    pages: int | None = None  # An EPUB book has none: its text reflows.
    has_cover: bool = False
    has_media_overlays: bool = False
    is_right_to_left: bool = False
    warning: str | None = None
