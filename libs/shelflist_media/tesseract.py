"""The Tesseract program: which languages it has, and reading pages with it."""

import os
import subprocess

from shelflist_events.subtitles import OCR_MODELS

_PAGE_BREAK = "\f"
_LISTING_SECONDS = 10
_READING_SECONDS = 600


class TesseractError(Exception):
    """The program failed, which says nothing about the media file."""


def installed_models() -> tuple[str, ...]:
    """Return the models that Tesseract has: none, if it is not installed."""
    try:
        listing = _run(["--list-langs"], b"", _LISTING_SECONDS)
    except TesseractError:
        return ()
    return tuple(sorted(set(listing.split()) & set(OCR_MODELS.values())))


def read_pages(tiff: bytes, model: str) -> list[str]:
    """Return the text of each page, read as one block of dark lines on white."""
    arguments = ["stdin", "stdout", "-l", model, "--psm", "6", "--dpi", "300"]
    return _run(arguments, tiff, _READING_SECONDS).split(_PAGE_BREAK)


def _run(arguments: list[str], stdin: bytes, seconds: int) -> str:
    try:
        finished = subprocess.run(
            ["tesseract", *arguments],
            input=stdin,
            capture_output=True,
            timeout=seconds,
            check=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # Its threads cost more than they gain.
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise TesseractError(f"Tesseract failed: {error}") from error
    return finished.stdout.decode(errors="replace")
