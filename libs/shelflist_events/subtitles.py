"""The job that turns a video's embedded subtitles into SRT files."""

from collections.abc import Sequence

from shelflist_events.base import Fact, Outcome, Record
from shelflist_events.work import FileSpec, Job, Results

# Tesseract names its models after ISO 639-2/T, with a script where a language has two.
OCR_MODELS = {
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


class OcrModelsFound(Fact, frozen=True, kw_only=True, tag="ocr_models_found.v1"):
    node: str
    models: Sequence[str]  # Empty without Tesseract.


class WantedTrack(Record, frozen=True, kw_only=True):
    index: int
    language: str | None = None
    is_bitmap: bool = False
    model: str | None = None  # Tesseract's for a bitmap track, if there is one for its language.


class SubtitlesSpec(FileSpec, frozen=True, kw_only=True):
    size: int
    tracks: Sequence[WantedTrack]
    bytes_per_second: float | None = None  # The node that reads sets its own throttle.


class SubtitleTrack(Record, frozen=True, kw_only=True):
    """What became of one stream. With neither an artifact nor an error, it holds no text."""

    index: int
    language: str | None = None
    artifact: str | None = None
    error: str | None = None


class Subtitles(Record, frozen=True):
    tracks: Sequence[SubtitleTrack] = ()


class SubtitlesExtracted(Results, frozen=True, kw_only=True, tag="subtitles_extracted.v1"):
    outcomes: Sequence[Outcome[Subtitles]]


SUBTITLES = Job(
    name="subtitles",
    version=1,
    stage="analyzed",
    spec=SubtitlesSpec,
    result=SubtitlesExtracted,
    about=("video",),
    library_types=("movies", "shows"),
    tasks_per_order=20,
    open_orders=1,
    runs_last=True,
)
