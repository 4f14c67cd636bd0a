"""Books and comics."""

import io
import zipfile
from collections.abc import Iterator
from xml.sax.saxutils import escape

from benchmarks.make_library.maker import Maker, Row
from benchmarks.make_library.markup import elements, nfo


def archive(members: dict[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        for name, data in members.items():
            packed = name.endswith((".xml", ".xhtml", ".opf"))
            method = zipfile.ZIP_DEFLATED if packed else zipfile.ZIP_STORED
            bundle.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def epub(maker: Maker, title: str, author: str, year: int) -> bytes:
    page = (
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        "<head><title>Text</title></head><body>{}</body></html>"
    )
    contents = '<nav epub:type="toc"><ol><li><a href="text.xhtml">Text</a></li></ol></nav>'
    package = f"""<package xmlns="http://www.idpf.org/2007/opf" version="3.0"
 unique-identifier="id"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">book-{next(maker.ids)}</dc:identifier><dc:title>{escape(title)}</dc:title>
<dc:creator>{author}</dc:creator><dc:language>en</dc:language><dc:date>{year}</dc:date>
<dc:description>{maker.prose(5)}</dc:description>
<meta property="dcterms:modified">2020-01-01T00:00:00Z</meta></metadata><manifest>
<item id="cover" href="cover.jpg" media-type="image/jpeg" properties="cover-image"/>
<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
<item id="text" href="text.xhtml" media-type="application/xhtml+xml"/>
</manifest><spine><itemref idref="text"/></spine></package>"""
    container = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"
 version="1.0"><rootfiles><rootfile full-path="book/content.opf"
 media-type="application/oebps-package+xml"/></rootfiles></container>"""
    return archive(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": container,
            "book/content.opf": package,
            "book/nav.xhtml": page.format(contents),
            "book/text.xhtml": page.format(f"<p>{maker.prose(1000)}</p>"),
            "book/cover.jpg": maker.poster.next(),
        }
    )


def books(maker: Maker) -> Iterator[Row]:
    while True:
        (author,) = maker.people(1)
        for _ in range(maker.rng.randint(1, 8)):
            title, year = maker.unique_title(), maker.rng.randint(1900, 2024)
            path = f"{author}/{title} ({year}).epub"
            maker.write("books", path, epub(maker, title, author, year))
            file = {"path": path, "kind": "document", "role": "book", "item_type": "book"}
            yield file | {"title": title, "year": year, "author": author}


def comics(maker: Maker) -> Iterator[Row]:
    while True:
        series, year = maker.unique_title(), maker.rng.randint(1960, 2024)
        for volume in range(1, maker.rng.randint(3, 20)):
            title, pages = maker.title(), maker.rng.randint(4, 12)
            info = elements(Title=title, Series=series, Number=volume, Volume=volume)
            info += elements(Summary=maker.prose(3), Year=year, PageCount=pages)
            members: dict[str, str | bytes] = {"ComicInfo.xml": nfo("ComicInfo", info)}
            members["001.jpg"] = maker.poster.next()
            members |= {f"{n:03}.jpg": maker.thumb.next() for n in range(2, pages + 1)}
            path = f"{series} ({year})/{series} Vol. {volume:02}.cbz"
            maker.write("comics", path, archive(members))
            file = {"path": path, "kind": "document", "role": "volume"}
            item = {"item_type": "comic_volume", "title": title, "year": year}
            yield file | item | {"series": series, "volume": volume, "pages": pages}
