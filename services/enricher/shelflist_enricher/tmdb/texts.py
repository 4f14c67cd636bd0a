"""Telling TMDB's real translations from what it sends in their absence."""

import re
from collections.abc import Sequence

from babel.core import get_global

from shelflist_enricher.cleaning import name, prose
from shelflist_enricher.languages import falling_back, primary
from shelflist_enricher.tmdb.replies import Details, Episode, Text, Translation
from shelflist_events.items import Description

_EPISODE_WORDS = """
    episode épisode episodio episódio episodi episodul episod episood epizod epizoda epizóda epizód
    epizodas epizodo aflevering folge afsnit avsnitt jakso osa odcinek díl rész bölüm sērija serija
    þáttur atala tập ตอนที่ эпизод епизод епизода епізод серия серія επεισόδιο פרק الحلقة قسمت
    ეპიზოდი एपिसोड 에피소드 第集 第話 第话 제화 화
"""
_PLACEHOLDERS = frozenset(word.casefold() for word in _EPISODE_WORDS.split())
_NUMBERING = re.compile(r"[\d\s.#]+")


def region_of(language: str) -> str:
    """Return the country that a language tag names or implies: BR for pt-BR, SE for sv."""
    likely: str = get_global("likely_subtags").get(language, language.replace("-", "_"))
    return likely.rpartition("_")[2]


def text_in(language: str, details: Details, own_reply: Details | None) -> Description:
    """Return what exists in a language, in a reply that was asked in it or as a translation."""
    own = [_own_text(own_reply, language)] if own_reply else []
    return falling_back(Description(), [*own, *_translated_texts(details, language)])


def _own_text(details: Details, language: str) -> Description:
    """Return the text of a reply in the language asked. A missing title comes as the original."""
    title = details.title or details.name
    is_foreign = details.original_language != primary(language)
    is_stand_in = is_foreign and title == (details.original_title or details.original_name)
    return Description(
        title=None if is_stand_in else name(title),
        tagline=name(details.tagline),
        plot=prose(details.overview or details.biography),
    )


def _translated_texts(details: Details, language: str) -> list[Description]:
    """Return the appended translations into a language, that of its own country first."""
    appended: Sequence[Translation] = (
        details.translations.translations if details.translations else ()
    )
    ours = [it for it in appended if it.iso_639_1 == primary(language)]
    ours.sort(key=lambda it: it.iso_3166_1 != region_of(language))
    texts = [_described(it.data) for it in ours if it.data]
    if details.original_language == primary(language):
        # At home a title needs no translation, and another country's is not wanted.
        has_own = bool(texts) and ours[0].iso_3166_1 == region_of(language)
        original = Description(title=name(details.original_title or details.original_name))
        texts.insert(1 if has_own else 0, original)
    return texts


def episode_text(episode: Episode) -> Description:
    title = name(episode.name)
    return Description(
        title=None if title and is_placeholder(title) else title, plot=prose(episode.overview)
    )


def is_placeholder(title: str) -> bool:
    """Tell whether a title is just "Episode 3" in some language."""
    word = _NUMBERING.sub("", title).casefold()
    return any(map(str.isdigit, title)) and word in _PLACEHOLDERS


def _described(text: Text) -> Description:
    return Description(
        title=name(text.title or text.name),
        tagline=name(text.tagline),
        plot=prose(text.overview or text.biography),
    )
