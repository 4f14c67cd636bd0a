"""XML as people and their tools really write it, and the HTML they put inside it."""

import re
from codecs import BOM_UTF8

from lxml import etree

from shelflist_events.text import MAX_PROSE_CHARS, clean_prose
from shelflist_media.loose_xml import parse_loosely, unescape
from shelflist_media.text import decode_text

Element = etree._Element

_STRICT = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
# Valid UTF-8 is UTF-8 whatever a declaration claims; anything else takes the lenient path.
_DECLARATION = re.compile(rb"<\?xml\s[^<>]*+>")
_BLOCKS = "p|div|li|ul|ol|h[1-6]|blockquote|tr|table|hr"
_HTML_BLOCK = re.compile(rf"</?(?:{_BLOCKS})(?:\s[^<>]*+|/)?>", re.IGNORECASE)
_HTML_BREAK = re.compile(r"<br\s*+/?>\n?|\[CR\]", re.IGNORECASE)
_HTML_INLINE = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|font|img|sup|sub|small|cite|td|br|html|body)"
    r"(?:\s++[\w:-]++=[^<>]*+|\s*+/?)>|(?-i:\[/?[BI]\])",
    re.IGNORECASE,
)


def parse_xml(contents: bytes) -> Element:
    """Return an element that holds the file's roots, and as text whatever stands around them."""
    # Inside an element, several roots are well-formed, and a DOCTYPE with its entities is not.
    wrapped = b"<document>%b</document>" % _DECLARATION.sub(b"", contents.removeprefix(BOM_UTF8))
    try:
        return etree.fromstring(wrapped, _STRICT)
    except etree.XMLSyntaxError:
        return parse_loosely(decode_text(contents))


def tag_of(element: Element) -> str:
    """Return an element's name in lower case, without its namespace."""
    return str(element.tag).rpartition("}")[2].lower()


def attributes_of(element: Element) -> dict[str, str]:
    """Return an element's attributes by lower-case name, without namespaces."""
    return {name.rpartition("}")[2].lower(): value for name, value in element.items()}


def text_of(element: Element) -> str:
    """Return all the text in an element, that of inline markup included."""
    return "".join(element.itertext()) if len(element) else element.text or ""


def prose_of(element: Element) -> str:
    """Return storable plain text with its paragraphs, from text that may hold HTML."""
    text = _with_tags(element)[: MAX_PROSE_CHARS * 10]
    if "<" in text or "[" in text or "&" in text:
        text = _HTML_BREAK.sub("\n", _HTML_BLOCK.sub("\n\n", text))
        text = unescape(_HTML_INLINE.sub("", text))
    if "\n" in text:
        text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in text.splitlines()))
    return clean_prose(text)


def _with_tags(element: Element) -> str:
    """Return an element's text, with a tag wherever a child element breaks the line."""
    parts = [element.text or ""]
    for child in element:
        tag = f"<{tag_of(child)}>"
        edge = tag if _HTML_BLOCK.match(tag) else ""
        parts += [tag if tag == "<br>" else edge, _with_tags(child), edge, child.tail or ""]
    return "".join(parts)
