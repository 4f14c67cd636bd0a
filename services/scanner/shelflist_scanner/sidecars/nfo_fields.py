"""The children of an NFO element, looked up by name in any case."""

import re

from shelflist_events.text import clean_name
from shelflist_media.markup import Element, prose_of, tag_of, text_of

# A slash separates only between spaces, so that AC/DC and Hip-Hop/Rap stay whole.
split_values = re.compile(r"\s/\s|[|;]").split


class Fields:
    """Where a method takes several tags, they are in order of preference."""

    __slots__ = ("by_tag",)

    def __init__(self, parent: Element) -> None:
        self.by_tag: dict[str, list[Element]] = {}
        for child in parent:
            self.by_tag.setdefault(tag_of(child), []).append(child)

    def elements(self, *tags: str) -> list[Element]:
        return [element for tag in tags if tag in self.by_tag for element in self.by_tag[tag]]

    def texts(self, *tags: str) -> list[str]:
        """Return each text that is not blank, not yet cleaned."""
        return [text for element in self.elements(*tags) if (text := text_of(element).strip())]

    def text(self, *tags: str) -> str:
        """Return the first text that is not blank, not yet cleaned."""
        for tag in tags:
            for element in self.by_tag.get(tag, ()):
                if text := text_of(element).strip():
                    return text
        return ""

    def name(self, *tags: str) -> str | None:
        text = self.text(*tags)
        return (clean_name(text) or None) if text else None

    def prose(self, *tags: str) -> str | None:
        return next(filter(None, map(prose_of, self.elements(*tags))), None)

    def values(self, *tags: str) -> list[str]:
        """Return a list, be it repeated, joined in one element, or wrapped as in `genres`."""
        values: list[str] = []
        for tag in tags:
            for element in self.by_tag.get(tag) or self.by_tag.get(tag + "s") or ():
                for text in element.itertext() if len(element) else (element.text or "",):
                    values += split_values(text)
        return values
