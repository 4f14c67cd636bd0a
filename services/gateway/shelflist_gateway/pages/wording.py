"""Values as people read them. Templates use these as filters."""

from collections.abc import Callable
from functools import cache

from shelflist_catalog.holdings import Subtitle
from shelflist_catalog.items import Item
from shelflist_events.enrichment import PROVIDERS
from shelflist_events.items import Credit, Rating
from shelflist_events.video import Stream

_SOURCES = {"name": "File name", "nfo": "NFO", "liken": "liken", "edit": "Your edit"}
_CHANNELS = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}
_NUMBERED = {"season": "Season", "episode": "Episode", "comic_volume": "Volume", "book": "Book"}


def words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def plural(item_type: str) -> str:
    if item_type == "person":
        return "People"
    return words(item_type if item_type.endswith("s") else f"{item_type}s")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {(noun if count == 1 else plural(noun)).replace('_', ' ').lower()}"


def clock(ms: int) -> str:
    minutes, seconds = divmod(round(ms / 1000), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def duration(ms: int) -> str:
    if ms < 59_500:
        return f"{round(ms / 1000)} s"
    hours, minutes = divmod(round(ms / 60_000), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def number(value: float) -> str:
    return f"{value:.10g}"


def ordinal(item: Item) -> str:
    """Return "Episode 3", unless the item has no number or is called just that."""
    if item.type not in _NUMBERED or item.description.number is None:
        return ""
    text = f"{_NUMBERED[item.type]} {number(item.description.number)}"
    return "" if text == item.title else text


def source(name: str) -> str:
    return PROVIDERS[name].name if name in PROVIDERS else _SOURCES.get(name) or words(name)


def language(tag: str | None) -> str:
    code, _, region = (tag or "").partition("-")
    name = _language_names().get(code, code) or "Unknown language"
    return f"{name} ({region})" if region else name


def value(held: object) -> str:
    """Return any field of a description on one line."""
    match held:
        case tuple():
            return ", ".join(map(value, held))
        case dict():
            return ", ".join(f"{name} {text}" for name, text in held.items())
        case Credit():
            return held.name
        case Rating():
            return f"{held.value:.1f} ({held.source})"
        case float():
            return number(held)
    return str(held)


def stream(it: Stream) -> str:
    return _joined(
        (it.codec or "unknown codec").upper().replace("_", " "),
        it.profile,
        it.width and f"{it.width}×{it.height}",
        it.frame_rate and f"{it.frame_rate:.5g} fps",
        it.bit_depth and f"{it.bit_depth}-bit",
        it.hdr,
        it.channels and _CHANNELS.get(it.channels, f"{it.channels} channels"),
        it.sample_rate and f"{it.sample_rate / 1000:g} kHz",
        it.language and language(it.language),
        it.title,
        it.forced and "forced",
        it.hearing_impaired and "SDH",
        it.cover_art and "cover art",
    )


def subtitle(it: Subtitle) -> str:
    return _joined(
        language(it.language), it.title, it.forced and "forced", it.hearing_impaired and "SDH"
    )


def _joined(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


@cache
def _language_names() -> dict[str, str]:
    from babel import Locale

    return dict(Locale("en").languages)


_ALL: tuple[Callable[..., str], ...] = (
    words, plural, counted, clock, duration, number, ordinal, source, language, value, stream,
    subtitle,
)  # fmt: skip
FILTERS = {function.__name__: function for function in _ALL}
