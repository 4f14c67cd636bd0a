"""A reader for XML that is not well-formed. libxml2's own recovery drops text at each fault."""

import html
import re
from collections import Counter
from dataclasses import dataclass, field
from html.entities import html5

from lxml import etree

from shelflist_media.errors import BadMediaError

MAX_DEPTH = 200
MAX_TAGS = 100_000

_NAME = r"(?:[a-z_][\w.-]*+:)?(?P<name>[a-z_][\w.-]*+)"
_TOKEN = re.compile(
    r"<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)"
    r"|<!--.*?(?:-->|\Z)|<(?:\?|!doctype)[^<>]*+>"
    rf"|<(?P<closing>/?){_NAME}(?P<attributes>(?:\s[^<>]*+)?/?)>"
    r"|(?P<text><?[^<]*+)",
    re.DOTALL | re.IGNORECASE | re.ASCII,
)
_ATTRIBUTE = re.compile(
    rf"""\s{_NAME}\s*+=\s*+(?P<value>"[^"]*+"|'[^']*+'|[^\s/]++)""", re.IGNORECASE | re.ASCII
)
_MAX_ATTRIBUTE_CHARS = 4_000
_ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_LOOKS_LIKE_XML = re.compile(r"\s*+(?:<\?xml|<\w++>\s*+<\w)")
_CUT_TAG = re.compile(r"</?[\w:]*+\Z")
# Half a plot is worth having; half a title or half an id is a wrong one.
_USEFUL_IN_PART = frozenset({"plot", "outline", "biography", "review", "description"})


@dataclass(slots=True)
class _Tag:
    name: str
    token: re.Match[str]
    is_closed: bool = False
    is_forgotten: bool = False  # Its parent ended first. One that is neither was cut short.


@dataclass(slots=True)
class _End:
    """Where the innermost closed tag ends."""


@dataclass(slots=True)
class _Open:
    element: etree._Element
    tag: _Tag | None  # None for the document.
    text: list[str] = field(default_factory=list)  # Since its last child began.
    has_words: bool = False

    @property
    def is_closed(self) -> bool:
        return self.tag is None or self.tag.is_closed

    def stops_at(self, following: _Tag) -> bool:
        """Tell whether an element without an end tag is over when another starts."""
        if self.tag is None or self.tag.is_closed:
            return False
        # An actor or a set opens with its name; anything else is a value left empty.
        is_empty = self.tag.is_forgotten and following.name != "name" and not len(self.element)
        return self.has_words or is_empty or following.name == self.tag.name


def parse_loosely(text: str) -> etree._Element:
    """Return an element that holds the text's roots, and as text whatever stands around them."""
    if "<!ENTITY" in text:
        raise BadMediaError(
            "It defines XML entities, which are never expanded. "
            "Remove its DOCTYPE and write the text out in full."
        )
    if text.count("<") > MAX_TAGS:
        raise BadMediaError(
            f"It is not well-formed XML, and has more than {MAX_TAGS:,} tags. Export it again."
        )
    text = _NOT_XML.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    pieces = _pieces(_CUT_TAG.sub("", text))
    if _LOOKS_LIKE_XML.match(text) and not any(isinstance(piece, _End) for piece in pieces):
        raise BadMediaError(
            "It starts as XML, but is cut short or damaged before its first element ends. "
            "Export it again, or remove it."
        )
    tree = _Tree()
    for piece in pieces:
        if isinstance(piece, str):
            tree.add_text(piece)
        elif isinstance(piece, _Tag):
            tree.start(piece)
        else:
            tree.end()
    return tree.finish()


def unescape(text: str) -> str:
    """Decode whole entities only: `html.unescape` would also turn "&copy=1" into "©=1"."""

    def decode(found: re.Match[str]) -> str:
        return html.unescape(found[0]) if found[1][0] == "#" else html5.get(found[1], found[0])

    return _NOT_XML.sub("", _ENTITY.sub(decode, text)) if "&" in text else text


def _pieces(text: str) -> list[str | _Tag | _End]:
    """Cut the text up, marking each start tag that has an end. End tags without a start go."""
    pieces: list[str | _Tag | _End] = []
    waiting: list[_Tag] = []
    waiting_names: Counter[str] = Counter()
    for token in _TOKEN.finditer(text):
        name = (token["name"] or "").lower()
        if not name:
            pieces.append(token["cdata"] or unescape(token["text"] or ""))
        elif token["attributes"].endswith("/"):
            pieces += [_Tag(name, token, is_closed=True), _End()]
        elif not token["closing"]:
            waiting.append(_Tag(name, token))
            waiting_names[name] += 1
            pieces.append(waiting[-1])
        elif waiting_names[name]:
            while (tag := waiting.pop()).name != name:
                waiting_names[tag.name] -= 1
                tag.is_forgotten = True
            waiting_names[name] -= 1
            tag.is_closed = True
            pieces.append(_End())
    return pieces


class _Tree:
    """Builds elements from pieces, and decides what a tag without an end was meant to be."""

    def __init__(self) -> None:
        self._open = [_Open(etree.Element("document"), None)]

    def add_text(self, text: str) -> None:
        self._open[-1].text.append(text)
        self._open[-1].has_words |= bool(text.strip())

    def start(self, tag: _Tag) -> None:
        inner = self._open[-1]
        reads_as_word = inner.has_words or tag.token["name"] != tag.name
        if inner.stops_at(tag):
            self._pop()
        elif reads_as_word and tag.is_forgotten and len(self._open) > 2:
            self.add_text(tag.token[0])  # Within a value, "<Bolts>" is no tag.
            return
        if len(self._open) > MAX_DEPTH:
            raise BadMediaError(
                f"Its elements nest more than {MAX_DEPTH} deep. Export it again, or remove it."
            )
        self._flush()
        element = etree.SubElement(self._open[-1].element, tag.name, _attributes(tag.token))
        self._open.append(_Open(element, tag))

    def end(self) -> None:
        while not self._pop().is_closed:
            pass

    def finish(self) -> etree._Element:
        """Close what a file cut short left open."""
        inner = self._open[-1]
        if len(self._open) > 2 and inner.element.tag not in _USEFUL_IN_PART:
            inner.text.clear()
        while len(self._open) > 1:
            self._pop()
        self._flush()
        return self._open[0].element

    def _pop(self) -> _Open:
        self._flush()
        return self._open.pop()

    def _flush(self) -> None:
        inner = self._open[-1]
        last_child = next(inner.element.iterchildren(reversed=True), None)
        if last_child is None:
            inner.element.text = "".join(inner.text)
        else:
            last_child.tail = "".join(inner.text)
        inner.text.clear()


def _attributes(token: re.Match[str]) -> dict[str, str]:
    return {
        found["name"].lower(): unescape(found["value"].strip("\"'"))
        for found in _ATTRIBUTE.finditer(token["attributes"][:_MAX_ATTRIBUTE_CHARS])
    }
