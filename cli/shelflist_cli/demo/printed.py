"""The books and the comics."""

from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZipFile

from PIL import Image, ImageOps

from shelflist_cli.demo.artwork import POSTER, cover
from shelflist_cli.demo.markup import document, elements
from shelflist_cli.demo.music import write_recording
from shelflist_cli.demo.scenery import paint
from shelflist_cli.demo.titles import Title, titles
from shelflist_media.images import encode_jpeg

_PAGES, _PANELS, _GUTTER = 3, 3, 15
_CONTAINER = document(
    'container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"',
    '<rootfiles><rootfile full-path="book.opf" media-type="application/oebps-package+xml"/>',
    "</rootfiles>",
)
_OUTLINE = """<manifest>
<item id="cover" href="cover.jpg" media-type="image/jpeg" properties="cover-image"/>
<item id="text" href="text.xhtml" media-type="application/xhtml+xml"/>
</manifest><spine><itemref idref="text"/></spine>"""


def make_books(root: Path) -> None:
    for book in titles()["books"]:
        folder = root / book.by / book.folder
        folder.mkdir(parents=True)
        _pack(folder / f"{book.title}.epub", _epub(book))
        write_recording(folder, book)


def make_comics(root: Path) -> None:
    for series in titles()["comics"]:
        folder = root / series.folder
        folder.mkdir()
        cover(series).save(folder / "poster.jpg", quality=90)
        for number, part in enumerate(series.parts, 1):
            _pack(folder / f"{series.title} v{number:02}.cbz", _volume(series, number, part))


def _epub(book: Title) -> dict[str, bytes]:
    facts = {"identifier": book.folder, "title": book.title, "creator": book.by, "language": "en"}
    more = {"date": book.year, "description": book.plot, "subject": book.genres}
    package = document(
        'package version="3.0" xmlns="http://www.idpf.org/2007/opf"',
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">',
        elements(**{f"dc:{name}": value for name, value in {**facts, **more}.items()}),
        _series(*book.series) if book.series else "",
        f"</metadata>{_OUTLINE}",
    )
    text = document(
        'html xmlns="http://www.w3.org/1999/xhtml"',
        f"<head>{elements(title=book.title)}</head>",
        f"<body>{elements(h1=book.title, p=book.plot)}</body>",
    )
    return {
        "mimetype": b"application/epub+zip",
        "META-INF/container.xml": _CONTAINER,
        "book.opf": package,
        "text.xhtml": text,
        "cover.jpg": encode_jpeg(cover(book)),
    }


def _series(name: str, place: int) -> str:
    return (
        f'<meta property="belongs-to-collection" id="series">{escape(name)}</meta>'
        '<meta refines="#series" property="collection-type">series</meta>'
        f'<meta refines="#series" property="group-position">{place}</meta>'
    )


def _volume(series: Title, number: int, part: str) -> dict[str, bytes]:
    pages = [cover(series, caption=f"{number}: {part}")]
    pages += [_page(series, f"{part} {page}") for page in range(_PAGES)]
    info = document(
        "ComicInfo",
        elements(Title=part, Series=series.title, Volume=number, Year=series.year + number - 1),
        elements(Summary=series.plot, Writer=series.by, Genre=series.genres),
    )
    images = {f"{at:02}.jpg": encode_jpeg(page) for at, page in enumerate(pages)}
    return {"ComicInfo.xml": info, **images}


def _page(series: Title, name: str) -> Image.Image:
    page, dice = Image.new("RGB", POSTER, "ivory"), series.dice(name)
    step = (page.height - _GUTTER) // _PANELS
    for row in range(_PANELS):
        look = dice.choice(("sea", "city", "peaks", "forest")), series.look[1]
        panel = paint(look, (page.width - 2 * _GUTTER - 4, step - _GUTTER - 4), dice)
        page.paste(ImageOps.expand(panel, 2, "black"), (_GUTTER, _GUTTER + row * step))
    return page


def _pack(path: Path, members: Mapping[str, bytes]) -> None:
    with ZipFile(path, "w") as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
