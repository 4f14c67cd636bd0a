import pytest

from shelflist_events.items import Credit, Description
from shelflist_media.errors import BadMediaError
from shelflist_media.opf import MAX_PACKAGE_BYTES, describe_package
from shelflist_scanner.sidecars.nfo import read_nfo

PACKAGE = """<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://www.idpf.org/2007/opf">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:opf="http://www.idpf.org/2007/opf">
{}
<dc:language>eng</dc:language><dc:publisher>Quay</dc:publisher><dc:subject>Sea</dc:subject>
<dc:description>&lt;p&gt;Fire &amp;amp; &lt;i&gt;lime&lt;/i&gt;.&lt;/p&gt;
&lt;p class="b"&gt;Two.&lt;/p&gt;</dc:description>
</metadata><manifest/></package>"""
CALIBRE = PACKAGE.format("""
<dc:identifier opf:scheme="calibre">9780000000019</dc:identifier>
<dc:identifier opf:scheme="ISBN">978-0-00-000000-2</dc:identifier>
<dc:title>The Kiln</dc:title>
<dc:creator opf:file-as="Brûlé, Zoë" opf:role="aut">Zoë Brûlé</dc:creator>
<dc:creator opf:role="trl">A Translator</dc:creator>
<dc:contributor opf:role="bkp">calibre</dc:contributor>
<dc:contributor opf:role="ill">Teo Marsk</dc:contributor>
<dc:date opf:event="modification">2020-01-01</dc:date><dc:date>2011-05-14T00:00:00+00:00</dc:date>
<meta name="calibre:series" content="Lime"/><meta name="calibre:series_index" content="2.5"/>
<meta name="calibre:title_sort" content="Kiln, The"/>""")
EPUB_3 = PACKAGE.format("""
<dc:identifier>urn:uuid:0a1b2c3d-1111-4222-8333-444455556666</dc:identifier>
<dc:identifier>urn:isbn:9780000000002</dc:identifier>
<meta refines="#t" property="title-type">main</meta>
<dc:title id="s">A Novel</dc:title><dc:title id="t">The Kiln</dc:title>
<meta refines="#t" property="file-as">Kiln, The</meta>
<dc:creator id="a">Zoë Brûlé</dc:creator><dc:creator id="b">Teo Marsk</dc:creator>
<meta refines="#b" property="role" scheme="marc:relators">ill</meta>
<dc:date>2011-05-14</dc:date><meta property="dcterms:modified">2020-01-01T00:00:00Z</meta>
<meta property="belongs-to-collection" id="x">Box</meta>
<meta refines="#x" property="collection-type">set</meta>
<meta property="belongs-to-collection" id="c">Lime</meta>
<meta refines="#c" property="group-position">2.5</meta>""")
KILN = Description(
    title="The Kiln",
    sort_title="Kiln, The",
    plot="Fire & lime.\n\nTwo.",
    year=2011,
    date="2011-05-14",
    number=2.5,
    language="en",
    genres=("Sea",),
    studios=("Quay",),
    credits=(Credit("Zoë Brûlé", "author"), Credit("Teo Marsk", "illustrator")),
    collection="Lime",
    provider_ids={"isbn": "9780000000002"},
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("package", [CALIBRE, EPUB_3], ids=["calibre", "epub3"])
def test_each_dialect_describes_the_same_book(package, encoding):
    assert describe_package(package.encode(encoding)) == KILN


def test_a_package_beside_a_book_is_read_as_its_nfo():
    assert read_nfo(CALIBRE.encode(), "book") == [KILN]


def test_placeholders_and_mistyped_isbns_say_nothing():
    package = b"""<package><metadata><dc:title>Unknown</dc:title><dc:creator>Unknown</dc:creator>
    <dc:date>0101-01-01T00:00:00+00:00</dc:date><dc:language>und</dc:language>
    <dc:identifier>9780000000003</dc:identifier>
    <meta name="calibre:series_index" content="1"/></metadata></package>"""
    assert describe_package(package) == Description()


def test_the_wrapper_of_the_first_opf_version_is_looked_through():
    package = b"<package><metadata><dc-metadata><dc:Title>Old</dc:Title></dc-metadata></metadata>"
    assert describe_package(package) == Description(title="Old")


@pytest.mark.parametrize(
    ("size", "cause"), [(0, "no metadata element"), (MAX_PACKAGE_BYTES + 1, "larger than")]
)
def test_refusal_names_its_cause(size, cause):
    with pytest.raises(BadMediaError, match=cause):
        describe_package(b" " * size)
