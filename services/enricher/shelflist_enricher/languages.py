"""Falling back through the configured languages, one field at a time."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from shelflist_events.items import Description


def with_english(languages: Sequence[str]) -> tuple[str, ...]:
    """Return the languages to fall back through. Providers know most in English."""
    has_english = any(primary(language) == "en" for language in languages)
    return tuple(languages) if has_english else (*languages, "en")


def primary(language: str) -> str:
    return language.partition("-")[0]


def falling_back(base: Description, texts: Iterable[Description]) -> Description:
    """Fill each text field from the first of the texts that has it."""
    ordered = [*texts, base]
    return replace(
        base,
        title=next((text.title for text in ordered if text.title), None),
        tagline=next((text.tagline for text in ordered if text.tagline), None),
        plot=next((text.plot for text in ordered if text.plot), None),
    )


def in_languages(texts: Mapping[str, Description], wanted: Sequence[str]) -> dict[str, Description]:
    return {tag: text for tag, text in texts.items() if tag in wanted and text != Description()}
