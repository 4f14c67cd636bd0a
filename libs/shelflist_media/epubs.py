"""An EPUB's outline, and any one of its resources. The rest of the archive is never read."""

import posixpath
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from ebooklib import epub

from shelflist_media.archives import Archive
from shelflist_media.blame import blaming_contents
from shelflist_media.errors import BadMediaError
from shelflist_media.markup import Element, attributes_of, parse_xml, tag_of
from shelflist_media.opf import MAX_PACKAGE_BYTES

CONTAINER = "META-INF/container.xml"

_ENCRYPTION = "META-INF/encryption.xml"
_FONT_OBFUSCATION = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
_NO_PACKAGE = "The EPUB has no readable package document. Export the book again."


class Resource(NamedTuple):
    path: str  # Within the archive.
    media_type: str  # As the book claims.


class Epub:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        # Books made on one system and packed on another differ from their manifest in spelling.
        self._spellings = {_fold(name): name for name in archive.names}
        with blaming_contents(_NO_PACKAGE):
            reader = _LazyReader(self)
            reader.load()
        self.package: bytes = reader.package
        self._outline = list(reader.container.getroot().iter("{*}*"))
        self._package_path: str = reader.opf_file
        self._cover_ids = [it.id for it in reader.book.items if isinstance(it, epub.EpubCover)]
        self.manifest = {
            item.id: Resource(_join(reader.opf_file, item.file_name), item.media_type or "")
            for item in reader.book.items
        }

    def __contains__(self, path: str) -> bool:
        return self._member(path) is not None

    def read(self, path: str) -> bytes:
        """Return one resource. Raises `KeyError` when the archive has none at that path."""
        return self._archive.read(self._member(path) or path)

    def read_markup(self, path: str) -> bytes:
        return self._archive.read(self._member(path) or path, MAX_PACKAGE_BYTES)

    @property
    def spine(self) -> list[Resource]:
        """The documents, in reading order."""
        ids = (entry.get("idref") for entry in self._elements("itemref"))
        return [self.manifest[item_id] for item_id in ids if item_id in self.manifest]

    @property
    def is_right_to_left(self) -> bool:
        return any(it.get("page-progression-direction") == "rtl" for it in self._elements("spine"))

    @property
    def has_media_overlays(self) -> bool:
        """Whether the book holds narration that is synchronised with its text."""
        return any(
            resource.media_type == "application/smil+xml" and resource.path in self
            for resource in self.manifest.values()
        )

    @cached_property
    def encrypted_paths(self) -> frozenset[str]:
        """The resources under DRM. Obfuscated fonts do not count."""
        if _ENCRYPTION not in self:
            return frozenset()
        entries = _named(parse_xml(self.read_markup(_ENCRYPTION)), "encrypteddata")
        return frozenset(
            unquote(attributes_of(reference).get("uri", ""))
            for entry in entries
            if not any(map(_obfuscates_font, _named(entry, "encryptionmethod")))
            for reference in _named(entry, "cipherreference")
        )

    def named_covers(self) -> Iterator[str]:
        """Yield the paths of images named as the cover, surest first. They may not exist."""
        names = [
            it.get("content", "") for it in self._elements("meta") if it.get("name") == "cover"
        ]
        for name in (*self._cover_ids, *filter(None, names)):
            # EPUB 2 asks for an id here, but some books give a path.
            named = self.manifest.get(name) or Resource(_join(self._package_path, name), "image/")
            yield from self.images_shown(named)
        for reference in self._elements("reference"):
            if reference.get("type") == "cover":
                path = _resolve(self._package_path, reference.get("href", ""))
                known = (it for it in self.manifest.values() if it.path == path)
                yield from self.images_shown(next(known, Resource(path, "")))
        for item_id, resource in self.manifest.items():
            if resource.media_type.startswith("image/") and _is_called_cover(item_id, resource):
                yield resource.path

    def images_shown(self, resource: Resource) -> list[str]:
        """Return the paths of the images that a document shows. An image shows itself."""
        if resource.media_type.startswith("image/") and "svg" not in resource.media_type:
            return [resource.path]
        if resource.path not in self or resource.path in self.encrypted_paths:
            return []
        images = _named(parse_xml(self.read_markup(resource.path)), "img", "image")
        links = (it.get("src") or it.get("href") for it in map(attributes_of, images))
        return [_resolve(resource.path, link) for link in links if link]

    def _member(self, path: str) -> str | None:
        return path if path in self._archive else self._spellings.get(_fold(path))

    def _elements(self, tag: str) -> Iterator[Element]:
        return (element for element in self._outline if tag_of(element) == tag)


class _LazyReader(epub.EpubReader):  # type: ignore[misc]
    """Reads the manifest alone. ebooklib would load every resource, and fail on a missing one."""

    def __init__(self, source: Epub) -> None:
        super().__init__(None)
        self._source = source

    def read_file(self, name: str) -> bytes:
        return self._source.read_markup(name) if name == CONTAINER else b""

    def load(self) -> None:
        self._load_container()
        self.package = self._source.read_markup(posixpath.normpath(self.opf_file))
        self.container = epub.parse_string(self.package.lstrip())
        if self.container.find(f"{{{epub.NAMESPACES['OPF']}}}manifest") is None:
            raise BadMediaError(_NO_PACKAGE)
        self._load_manifest()


def _named(root: Element, *tags: str) -> Iterator[Element]:
    return (element for element in root.iter() if tag_of(element) in tags)


def _obfuscates_font(method: Element) -> bool:
    return attributes_of(method).get("algorithm") in _FONT_OBFUSCATION


def _is_called_cover(item_id: str, resource: Resource) -> bool:
    stem = posixpath.splitext(posixpath.basename(resource.path))[0]
    return "cover" in (item_id.lower(), stem.lower())


def _resolve(document: str, link: str) -> str:
    return _join(document, unquote(link.partition("#")[0]))


def _join(document: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), relative)).lstrip("/")


def _fold(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
