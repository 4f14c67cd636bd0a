"""The job that reads what a book or a comic says about itself."""

from collections.abc import Sequence

from shelflist_events.base import Outcome, Record
from shelflist_events.items import Description
from shelflist_events.work import FileSpec, Job, Results


class DocumentProbe(Record, frozen=True, kw_only=True):
    description: Description
    pages: int | None = None  # An EPUB book has none: its text reflows.
    has_cover: bool = False
    has_media_overlays: bool = False
    is_right_to_left: bool = False
    warning: str | None = None
    flaw: str | None = None  # Why readers cannot open it.


class DocumentSpec(FileSpec, frozen=True, kw_only=True):
    is_comic: bool


class DocumentsRead(Results, frozen=True, kw_only=True, tag="documents_read.v1"):
    outcomes: Sequence[Outcome[DocumentProbe]]


DOCUMENT = Job(
    name="document",
    version=2,
    stage="probed",
    spec=DocumentSpec,
    result=DocumentsRead,
    about=("document",),
    library_types=("books", "comics"),
)
