import io
import random
import struct
import zipfile
from contextlib import suppress

import pytest
from PIL import Image

from shelflist_analyzer.documents.comic_info import find_comic_info, read_comic_info
from shelflist_analyzer.documents.probe import probe_document, read_cover
from shelflist_events.items import Credit, Description
from shelflist_media.comics import natural_order, open_document, pages_of
from shelflist_media.errors import BadMediaError
from tests.support.documents import archive_of, comic_info, damaged, epub, pdf, xhtml, zip_of

KINDS = ["zip", "rar", "rar5", "7zip", "ustar"]
MEMBERS = {
    "Moss/p10.jpg": b"ten",
    "Moss/p2.PNG": b"two",
    "Moss/ComicInfo.xml": comic_info(Title="Spores"),
    "Moss/p1.jpg": b"one",
    "Moss/Thumbs.db": b"litter",
    "__MACOSX/Moss/._p1.jpg": b"litter",
}


def pages(path):
    with path.open("rb") as file:
        comic = pages_of(open_document(file))
        return [comic.read_page(index) for index in range(comic.page_count)]


@pytest.mark.parametrize("kind", KINDS)
def test_every_archive_is_read_by_its_contents(written, kind):
    path = written("moss\udcff.cbr", archive_of(kind, MEMBERS))
    found = probe_document(path, is_comic=True)
    assert (found.description.title, found.pages, found.has_cover) == ("Spores", 3, True)
    assert pages(path) == [b"one", b"two", b"ten"]
    assert read_cover(path, is_comic=True) == b"one"


def test_a_zip_of_another_method_is_read(written):
    assert pages(written("a.cbz", zip_of(MEMBERS, zipfile.ZIP_BZIP2))) == [b"one", b"two", b"ten"]


@pytest.mark.parametrize(
    "contents", [zip_of(MEMBERS), pdf("red", "red", "red")], ids=["zip", "pdf"]
)
@pytest.mark.parametrize("index", [-1, 3])
def test_there_is_no_page_past_the_ends(written, contents, index):
    with written("a.cbz", contents).open("rb") as file, pytest.raises(IndexError):
        pages_of(open_document(file)).read_page(index)


def test_pages_are_in_natural_order():
    names = [
        "2.jpg",
        "05.jpg",
        "5a.jpg",
        "10.png",
        "Z.jpg",
        "ch2/9.jpg",
        "ch2/10.jpg",
        "Ch10/1.jpg",
    ]
    assert sorted(random.Random(1).sample(names, len(names)), key=natural_order) == names


def test_pdf_pages_are_rendered(written):
    path = written("a.pdf", pdf("red", "blue"))
    assert probe_document(path, is_comic=True).pages == 2
    second = Image.open(io.BytesIO(pages(path)[1]))
    assert second.height == pytest.approx(2000, abs=1)
    assert second.getpixel((500, 500)) == pytest.approx((0, 0, 255), abs=5)


def test_an_epubs_pages_follow_its_spine(written):
    manifest = "".join(
        f'<item id="{it}" href="t/{it}.xhtml" media-type="application/xhtml+xml"/>' for it in "ab"
    )
    members = {
        "OPS/t/a.xhtml": xhtml('<img src="../i/first%20one.jpg">'),
        "OPS/t/b.xhtml": xhtml('<svg><image xlink:href="../i/z.jpg"/></svg>'),
        "OPS/i/first one.jpg": b"last",
        "OPS/i/z.jpg": b"first",
    }
    spine = '<itemref idref="b"/><itemref idref="a"/>'
    path = written("a.epub", epub(manifest=manifest, spine=spine, members=members))
    assert pages(path) == [b"first", b"last"]
    assert probe_document(path, is_comic=True).pages == 2
    assert read_cover(path, is_comic=True) == b"first"


def test_comic_info_describes_the_volume():
    xml = comic_info(
        Title="Spores", Series="Moss & Knight", Number="3,5", Volume=2019, Summary="It spreads.",
        Year=2020, Month=4, Day=9, Writer="Ann Roe, Bo Lind, Jr.", Penciller="Cy", Inker="Cy",
        Publisher="Gannet", Genre="Horror, Fantasy", LanguageISO="eng", AgeRating="Teen",
        GTIN="978-0-306-40615-7", Manga="YesAndRightToLeft",
    )  # fmt: skip
    info = read_comic_info(xml.encode())
    assert info.is_right_to_left
    assert info.description == Description(
        title="Spores",
        plot="It spreads.",
        year=2020,
        date="2020-04-09",
        number=3.5,
        certification="Teen",
        language="en",
        genres=("Horror", "Fantasy"),
        studios=("Gannet",),
        credits=(
            Credit("Ann Roe", "author"),
            Credit("Bo Lind, Jr.", "author"),
            Credit("Cy", "illustrator"),
        ),
        collection="Moss & Knight",
        provider_ids={"isbn": "9780306406157"},
    )


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"Volume": 4}, Description(number=4)),
        ({"Volume": 2019}, Description()),
        ({"Volume": -1, "Year": -1, "Month": -1, "AgeRating": "Unknown"}, Description()),
        ({"Year": 2020, "Month": 4, "Day": -1}, Description(year=2020)),
        ({"Number": "Annual", "Volume": 2}, Description()),
    ],
)
def test_comic_infos_placeholders_say_nothing(fields, expected):
    assert read_comic_info(comic_info(**fields).encode()).description == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_comic_info_as_people_save_it(encoding):
    xml = "\r\n<comicinfo><title>Café & Crème</title></comicinfo>"
    assert read_comic_info(xml.encode(encoding)).description.title == "Café & Crème"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a/ComicInfo.xml", "comicinfo.XML", "a/1.jpg"], "comicinfo.XML"),
        (["a/ComicInfo.xml", "a/1.jpg", "__MACOSX/a/._1.jpg"], "a/ComicInfo.xml"),
        (["a/ComicInfo.xml", "b/1.jpg"], None),
    ],
)
def test_comic_info_is_at_the_root_or_in_the_only_folder(names, expected):
    assert find_comic_info(names) == expected


@pytest.mark.parametrize(("index", "cover"), [(1, b"two"), (7, b"one")])
def test_comic_info_may_choose_the_cover(written, index, cover):
    xml = f'<ComicInfo><Pages><Page Image="{index}" Type="FrontCover"/></Pages></ComicInfo>'
    path = written("a.cbz", zip_of(MEMBERS | {"ComicInfo.xml": xml}))
    assert read_cover(path, is_comic=True) == cover


@pytest.mark.parametrize(
    "xml",
    ["junk", " " * 5_000_000, '<!DOCTYPE a [<!ENTITY e "x">]><ComicInfo>&e;</ComicInfo>'],
    ids=len,
)
def test_a_bad_comic_info_is_a_warning(written, xml):
    found = probe_document(
        written("a.cbz", zip_of(MEMBERS | {"ComicInfo.xml": xml})), is_comic=True
    )
    assert found.pages == 3
    assert found.warning.startswith("ComicInfo.xml was not read.")


def declaring(size):
    """Return a ZIP of one page of 1,000 bytes, whose directory gives another size."""
    packed = zip_of({"1.jpg": bytes(1000)})
    at = packed.index(b"PK\1\2") + 24
    return packed[:at] + struct.pack("<I", size) + packed[at + 4 :]


LOCKED_PDF = pdf("red").replace(
    b"trailer\n<<",
    b"trailer\n<< /Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O (%s) /U (%s) >>"
    % (b"o" * 32, b"u" * 32),
)
BAD = {
    "empty": (b"", "not a ZIP"),
    "no pages": (zip_of({"notes.txt": "x"}), "no images"),
    "bomb": (declaring(3_000_000_000), "bomb"),
    "locked zip": (
        archive_of("zip", MEMBERS, passphrase="x", options="zip:encryption=zipcrypt"),
        "password",
    ),
    "locked rar": (archive_of("rar", {"1.jpg": b"one"}, flags=4), "password"),
    "locked pdf": (LOCKED_PDF, "password"),
    "cut pdf": (pdf("red")[:300], "cut short"),
}


@pytest.mark.parametrize("fault", BAD)
def test_bad_comics_give_their_reason(written, fault):
    contents, reason = BAD[fault]
    with pytest.raises(BadMediaError, match=reason):
        probe_document(written("a.cbz", contents), is_comic=True)


@pytest.mark.parametrize("kind", KINDS)
def test_a_half_copied_archive_is_an_error(written, kind):
    rng = random.Random(1)
    whole = archive_of(kind, {f"{page}.jpg": rng.randbytes(200_000) for page in range(5)})
    with pytest.raises(BadMediaError, match="cut short"):
        probe_document(written("a.cbz", whole[: len(whole) // 2]), is_comic=True)


@pytest.mark.parametrize(("size", "reason"), [(200_000_000, "over 100 MB"), (10, "damaged")])
def test_a_page_that_is_huge_or_lies_about_its_size_is_refused(written, size, reason):
    with pytest.raises(BadMediaError, match=reason):
        pages(written("a.cbz", declaring(size)))


@pytest.mark.parametrize("kind", [*KINDS, "epub"])
def test_damage_gives_a_value_or_a_reason(written, kind):
    rng = random.Random(kind)
    whole = epub(cover=b"one") if kind == "epub" else archive_of(kind, MEMBERS)
    for _ in range(60):
        path = written("a.cbz", damaged(whole, rng))
        with suppress(BadMediaError):
            if probe_document(path, is_comic=True).has_cover:
                assert read_cover(path, is_comic=True) is not None
