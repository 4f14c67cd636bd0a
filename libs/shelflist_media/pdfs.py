"""A PDF's page count, properties and rendered pages."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import pypdfium2

from shelflist_media.blame import blaming_contents
from shelflist_media.errors import BadMediaError
from shelflist_media.images import encode_jpeg

RENDERED_SIDE = 2000

_DAMAGED = "The PDF is damaged or cut short. Copy or download it again."
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_ONE_THREAD = threading.Lock()  # PDFium is not thread-safe, even across documents.


class Pdf:
    """Each call opens the document afresh, so that PDFium keeps nothing between calls."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        with self._document() as document:
            self.page_count = len(document)

    def properties(self) -> dict[str, str]:
        """Return the entries that are set, such as `Title` and `Author`."""
        with self._document() as document:
            return dict(document.get_metadata_dict(skip_empty=True))

    def read_page(self, index: int) -> bytes:
        """Render a page, counted from zero, as JPEG."""
        if not 0 <= index < self.page_count:
            raise IndexError(index)
        with self._document() as document:
            page = document[index]
            bitmap = page.render(RENDERED_SIDE / max(page.get_size()))
            try:
                return encode_jpeg(bitmap.to_pil().convert("RGB"))
            finally:
                bitmap.close()

    @contextmanager
    def _document(self) -> Iterator[Any]:
        with _ONE_THREAD, blaming_contents(_DAMAGED):
            try:
                document = pypdfium2.PdfDocument(self._file)
            except pypdfium2.PdfiumError as error:
                if error.err_code not in _LOCKED:
                    raise
                raise BadMediaError(
                    "The PDF is protected by a password or DRM. Save a copy without it."
                ) from None
            try:
                yield document
            finally:
                document.close()
