"""The Tesseract program: which languages it has, and reading pages with it."""

import os
import subprocess

_PAGE_BREAK = "\f"
_LISTING_SECONDS = 10
_READING_SECONDS = 600

# Tesseract names its models after ISO 639-2/T, with a script where a language has two.
MODELS = {
    "af": "afr", "ar": "ara", "az": "aze", "be": "bel", "bg": "bul", "bn": "ben", "bs": "bos",
    "ca": "cat", "cs": "ces", "cy": "cym", "da": "dan", "de": "deu", "el": "ell", "en": "eng",
    "eo": "epo", "es": "spa", "et": "est", "eu": "eus", "fa": "fas", "fi": "fin", "fil": "fil",
    "fo": "fao", "fr": "fra", "ga": "gle", "gl": "glg", "gu": "guj", "he": "heb", "hi": "hin",
    "hr": "hrv", "hu": "hun", "hy": "hye", "id": "ind", "is": "isl", "it": "ita", "ja": "jpn",
    "ka": "kat", "kk": "kaz", "km": "khm", "kn": "kan", "ko": "kor", "la": "lat", "lb": "ltz",
    "lo": "lao", "lt": "lit", "lv": "lav", "mk": "mkd", "ml": "mal", "mn": "mon", "mr": "mar",
    "ms": "msa", "mt": "mlt", "my": "mya", "nb": "nor", "ne": "nep", "nl": "nld", "nn": "nor",
    "no": "nor", "pa": "pan", "pl": "pol", "ps": "pus", "pt": "por", "ro": "ron", "ru": "rus",
    "si": "sin", "sk": "slk", "sl": "slv", "sq": "sqi", "sr": "srp", "sr-Latn": "srp_latn",
    "sv": "swe", "sw": "swa", "ta": "tam", "te": "tel", "th": "tha", "tr": "tur", "uk": "ukr",
    "ur": "urd", "uz": "uzb", "vi": "vie", "yue": "chi_tra", "zh": "chi_sim",
    "zh-Hant": "chi_tra", "zh-HK": "chi_tra", "zh-TW": "chi_tra",
}  # fmt: skip


class TesseractError(Exception):
    """The program failed, which says nothing about the media file."""


def installed_models() -> tuple[str, ...]:
    """Return the models that Tesseract has: none, if it is not installed."""
    try:
        listing = _run(["--list-langs"], b"", _LISTING_SECONDS)
    except TesseractError:
        return ()
    return tuple(sorted(set(listing.split()) & set(MODELS.values())))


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
