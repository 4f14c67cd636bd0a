import pytest

from shelflist_analyzer.documents.probe import probe_document, read_cover
from shelflist_events.documents import DocumentProbe
from shelflist_events.items import Credit, Description
from shelflist_media.archives import Archive
from shelflist_media.comics import open_document
from shelflist_media.errors import BadMediaError
from tests.support.documents import epub, pdf, xhtml, zip_of

IMAGE = '<item id="i" href="art/a%20b.jpg" media-type="image/jpeg"/>'
PAGE = '<item id="p" href="p.xhtml" media-type="application/xhtml+xml"/>'
OVERLAY = '<item id="o" href="text.smil" media-type="application/smil+xml"/>'


def encryption(algorithm, uri):
    entry = f'<EncryptionMethod Algorithm="{algorithm}"/><CipherReference URI="{uri}"/>'
    return {"META-INF/encryption.xml": f"<EncryptedData>{entry}</EncryptedData>"}


def test_an_epub_describes_itself(written):
    metadata = """<dc:language>nl</dc:language><dc:description>Wet.</dc:description>
        <dc:identifier>urn:isbn:9780306406157</dc:identifier>
        <meta name="calibre:series" content="Roofs"/>
        <meta name="calibre:series_index" content="2"/>"""
    path = written("a.epub", epub(metadata=metadata, cover=b"front"))
    description = Description(
        title="Tin Roofs",
        plot="Wet.",
        number=2,
        language="nl",
        credits=(Credit("Lena Voss", "author"),),
        collection="Roofs",
        provider_ids={"isbn": "9780306406157"},
    )
    assert probe_document(path, is_comic=False) == DocumentProbe(
        description=description, has_cover=True
    )
    assert read_cover(path, is_comic=False) == b"front"


def test_only_the_outline_is_read(written, monkeypatch):
    names, read = [], Archive.read
    monkeypatch.setattr(
        Archive, "read", lambda it, name, *rest: names.append(name) or read(it, name, *rest)
    )
    probe_document(written("a.epub", epub(cover=b"front")), is_comic=False)
    assert names == ["META-INF/container.xml", "OPS/book.opf"]


@pytest.mark.parametrize(
    "markup",
    [
        {"metadata": '<meta name="cover" content="i"/>', "manifest": IMAGE},
        {"metadata": '<meta name="cover" content="art/a b.jpg"/>'},
        {"metadata": '<meta name="cover" content="p"/>', "manifest": PAGE},
        {"guide": '<reference type="cover" href="p.xhtml#top"/>', "manifest": PAGE},
        {"manifest": IMAGE.replace('"i"', '"cover"')},
        {"manifest": IMAGE.replace("art/", "ART/").replace("/>", ' properties="cover-image"/>')},
    ],
)
def test_the_cover_is_found_however_it_is_named(written, markup):
    members = {"OPS/art/a b.jpg": b"front", "OPS/p.xhtml": xhtml('<img src="art/a b.jpg"/>')}
    path = written("a.epub", epub(**markup, members=members))
    assert read_cover(path, is_comic=False) == b"front"


def test_a_cover_that_is_named_but_missing_is_a_warning(written):
    book = epub(metadata='<meta name="cover" content="i"/>', manifest=IMAGE)
    found = probe_document(written("a.epub", book), is_comic=False)
    assert (found.description.title, found.has_cover) == ("Tin Roofs", False)
    assert "OPS/art/a b.jpg" in found.warning


@pytest.mark.parametrize("members", [{}, {"OPS/text.smil": "<smil/>"}])
def test_media_overlays_count_only_if_they_are_there(written, members):
    path = written("a (karaoke).epub", epub(manifest=OVERLAY, members=members))
    assert probe_document(path, is_comic=False).has_media_overlays == bool(members)


def test_drm_is_a_warning_but_an_obfuscated_font_is_not(written):
    locked = encryption("http://www.w3.org/2001/04/xmlenc#aes128-cbc", "OPS/front.jpg")
    found = probe_document(written("a.epub", epub(cover=b"x", members=locked)), is_comic=False)
    assert (found.description.title, found.has_cover) == ("Tin Roofs", False)
    assert "DRM" in found.flaw

    font = encryption("http://www.idpf.org/2008/embedding", "OPS/font.otf")
    assert probe_document(written("b.epub", epub(members=font)), is_comic=False).flaw is None


def test_one_resource_is_read_and_nothing_outside(written):
    written("secret", b"secret")
    with written("a.epub", epub(cover=b"front")).open("rb") as file:
        book = open_document(file)
        assert book.read("OPS/front.jpg") == b"front"
        assert [resource.path for resource in book.spine] == ["OPS/text.xhtml"]
        with pytest.raises(KeyError):
            book.read("../secret")


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        (epub()[:500], "cut short"),
        (zip_of({"a.txt": "x"}), "container.xml"),
        (epub(members={"META-INF/container.xml": "<container/>"}), "package document"),
        (epub(members={"OPS/book.opf": "junk"}), "package document"),
        (epub(members={"OPS/book.opf": " " * 9_000_000}), "unpacks to over"),
    ],
    ids=["cut", "zip", "container", "package", "huge package"],
)
def test_bad_epubs_give_their_reason(written, contents, reason):
    with pytest.raises(BadMediaError, match=reason):
        probe_document(written("a.epub", contents), is_comic=False)


def test_a_format_that_is_not_read_is_no_error(written):
    found = probe_document(written("a.mobi", b"BOOKMOBI"), is_comic=False)
    assert found == DocumentProbe(description=Description())


def test_a_pdf_describes_itself(written):
    path = written("a.pdf", pdf("red", "blue", title="Dike Road", author="Piet Aalder; Admin"))
    description = Description(title="Dike Road", credits=(Credit("Piet Aalder", "author"),))
    expected = DocumentProbe(description=description, pages=2, has_cover=True)
    assert probe_document(path, is_comic=False) == expected


@pytest.mark.parametrize(
    "title",
    [
        "Microsoft Word - draft",
        "final.indd",
        "Untitled-1",
        "9780306406157",
        "dike_v2",
        "Dike (1987)",
    ],
)
def test_a_pdfs_made_up_title_is_not_believed(written, title):
    path = written("Dike (1987).pdf", pdf("red", title=title, author="jsmith"))
    assert probe_document(path, is_comic=False).description == Description()
