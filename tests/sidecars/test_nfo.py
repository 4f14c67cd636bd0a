import pytest

from shelflist_events.items import MAX_CREDITS, Credit, Description, Rating
from shelflist_media.errors import BadMediaError
from shelflist_scanner.sidecars.nfo import MAX_NFO_BYTES, read_nfo

MBID = "0a1b2c3d-1111-4222-8333-444455556666"
OTHER_MBID = "9a1b2c3d-1111-4222-8333-444455556666"
MOVIE = """<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<movie>
  <title>L’Hôtel &amp; Co</title><originaltitle>L’Hôtel</originaltitle>
  <sorttitle>Hotel</sorttitle><tagline>Check in.</tagline>
  <outline>Short.</outline>
  <plot>One.

  Two.</plot>
  <year>1958</year><premiered>1959-01-20</premiered><runtime>95</runtime><mpaa>Rated PG-13</mpaa>
  <genre>Comedy / Crime</genre><genre>comedy</genre><studio>Quay, Inc.</studio>
  <set><name>Hotels</name><overview>All of them.</overview></set>
  <ratings>
    <rating name="metacritic" max="100"><value>61</value></rating>
    <rating name="themoviedb" max="10" default="true">
      <value>7.2</value><votes>1,204</votes></rating>
  </ratings>
  <uniqueid type="tmdb">900001</uniqueid><uniqueid type="imdb">tt9000002</uniqueid>
  <actor><name>Second Lead</name><order>1</order></actor>
  <actor><name>Zoë Brûlé</name><role>Ada</role><order>0</order><tmdbid>77</tmdbid></actor>
  <director tmdbid="78">Teo Marsk</director><credits>Ina Rook</credits>
  <trailer>https://www.imdb.com/title/tt9999999/</trailer>
</movie>
"""
DESCRIBED = Description(
    title="L’Hôtel & Co",
    original_title="L’Hôtel",
    sort_title="Hotel",
    tagline="Check in.",
    plot="One.\n\nTwo.",
    year=1958,
    date="1959-01-20",
    runtime_minutes=95,
    certification="PG-13",
    genres=("Comedy", "Crime"),
    studios=("Quay, Inc.",),
    ratings=(Rating("tmdb", 7.2, 1204), Rating("metacritic", 6.1)),
    credits=(
        Credit("Teo Marsk", "director", provider_ids={"tmdb": "78"}),
        Credit("Ina Rook", "writer"),
        Credit("Zoë Brûlé", "actor", "Ada", {"tmdb": "77"}),
        Credit("Second Lead", "actor"),
    ),
    collection="Hotels",
    provider_ids={"tmdb": "900001", "imdb": "tt9000002"},
)


def read(text, item_type="movie"):
    (description,) = read_nfo(text.encode(), item_type)
    return description


def movie(body):
    return read(f"<movie><sorttitle>x</sorttitle>{body}</movie>")


@pytest.mark.parametrize(
    "contents",
    [
        MOVIE.encode(),
        MOVIE.encode("utf-8-sig"),
        MOVIE.encode("utf-16"),
        MOVIE.encode("utf-16-be"),
        MOVIE.encode("cp1252"),
        MOVIE.replace("UTF-8", "ISO-8859-1").encode("cp1252"),
        MOVIE.replace("UTF-8", "ISO-8859-1").encode(),
        MOVIE.replace("\n", "\r\n").encode(),
        MOVIE.replace("\n", "\r").replace("&amp;", "&").encode(),
        MOVIE.replace("ô", "o\u0302").encode(),
        MOVIE.replace("ô", "&ocirc;").replace("’", "&#146;").encode(),
        MOVIE.replace("title>", "Title>").replace("movie>", "MOVIE>").encode(),
        MOVIE.replace("</title>", "</TITLE>").encode(),
        MOVIE.replace("</title>", "").encode(),
        MOVIE.replace("</year>", "</yaer>").encode(),
        MOVIE.replace("<year>", "<code><year>").encode(),
        MOVIE.replace("1</order></actor>", "1</order>").encode(),
        MOVIE.replace("</movie>", "").encode(),
        MOVIE.replace('type="tmdb"', "TYPE=TMDB").encode(),
        MOVIE.replace("<movie>", '<movie xmlns="urn:kodi">').encode(),
        MOVIE.replace("<movie>", '<!DOCTYPE movie SYSTEM "movie.dtd"><movie>').encode(),
        MOVIE.replace("Check in", "Check\x01 in").encode(),
        ("\n\n" + MOVIE + "\x00" * 500).encode(),
    ],
    ids=range(23),
)
def test_a_movie_reads_the_same_however_it_was_saved(contents):
    assert read_nfo(contents, "movie") == [DESCRIBED]


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("AT&T &amp; R&D", "AT&T & R&D"),
        ("a?b=1&copy=2 &nosuch;", "a?b=1&copy=2 &nosuch;"),
        ("&amp;amp;", "&amp;"),
        ("I <3 U, 1 < 2 > 0", "I <3 U, 1 < 2 > 0"),
        ("Nuts <bolts> & Co", "Nuts <bolts> & Co"),
        ("<Untitled> Film", "<Untitled> Film"),
        ("<![CDATA[A &amp; <b>]]> & B", "A &amp; <b> & B"),
        ("The <i>Big</i> One", "The Big One"),
        ("A<!-- note -->B", "AB"),
    ],
)
def test_no_text_is_lost(written, title):
    described = movie(f"<title>{written}</title><year>2003</year>")
    assert (described.title, described.year) == (title, 2003)


@pytest.mark.parametrize(
    "written",
    [
        "One & <b>all</b>.<br>Two.",
        "One &amp; <b>all</b>.<br/>Two.",
        "<![CDATA[<p>One &amp; <b>all</b>.<br />Two.</p>]]>",
        "One &amp; [B]all[/B].[CR]Two.",
    ],
)
def test_a_plot_becomes_plain_text(written):
    assert movie(f"<plot>{written}</plot>").plot == "One & all.\nTwo."


def test_a_cut_file_keeps_half_a_plot_but_not_half_an_id():
    assert read("<movie><title>A</title><plot>It beg") == Description(title="A", plot="It beg")
    assert read("<movie><title>A</title><tmdbid>90") == Description(title="A")


@pytest.mark.parametrize(
    ("body", "field", "value"),
    [
        ("<runtime>1h 35m</runtime>", "runtime_minutes", 95),
        ("<runtime>95 min.</runtime>", "runtime_minutes", 95),
        ("<runtime>1:35:10</runtime>", "runtime_minutes", 95),
        ("<runtime>95:10</runtime>", "runtime_minutes", 95),
        ("<runtime>0</runtime>", "runtime_minutes", None),
        ("<mpaa>US:R / GB:15</mpaa>", "certification", "R"),
        ("<mpaa>Not Rated</mpaa>", "certification", "Not Rated"),
        ("<premiered>03/04/2015</premiered>", "date", None),
        ("<year>0</year><premiered>03/04/2015</premiered>", "year", 2015),
        ("<premiered>2015</premiered><releasedate>2015-04-19</releasedate>", "date", "2015-04-19"),
        ("<year>1969</year><premiered>1969-12-31</premiered>", "year", None),
        ("<genres><genre>A</genre><genre>B</genre></genres>", "genres", ("A", "B")),
        ("<genre>Hip-Hop/Rap|Jazz</genre>", "genres", ("Hip-Hop/Rap", "Jazz")),
        ("<set>Hotels</set>", "collection", "Hotels"),
        ("<episode>3</episode>", "number", None),
        ("<rating>6,8</rating><votes>1.204</votes>", "ratings", (Rating("default", 6.8, 1204),)),
        ("<rating>4/5</rating><userrating>0</userrating>", "ratings", (Rating("default", 8),)),
        ("<criticrating>87</criticrating>", "ratings", (Rating("critics", 8.7),)),
        ("<rating>15</rating><rating>NaN</rating><rating>-1</rating>", "ratings", ()),
    ],
)
def test_field(body, field, value):
    assert getattr(movie(body), field) == value


@pytest.mark.parametrize(
    ("body", "ids"),
    [
        ('<tmdbid>2</tmdbid><uniqueid type="TMDB">1</uniqueid>', {"tmdb": "1"}),
        ('<uniqueid type="tmdb">0</uniqueid><tmdbId> 2 </tmdbId>', {"tmdb": "2"}),
        ("<imdb_id>TT9000002</imdb_id><tvdbid>3</tvdbid>", {"imdb": "tt9000002", "tvdb": "3"}),
        ("<id>tt9000002</id>", {"imdb": "tt9000002"}),
        ("<id>5</id>", {"tmdb": "5"}),
        ('<id>5</id><uniqueid type="other">5</uniqueid>', {}),
        ('<id TMDB="6">5</id>', {"tmdb": "6"}),
        ('<uniqueid type="unknown">tt9000002</uniqueid>', {"imdb": "tt9000002"}),
        ('<uniqueid type="tmdbcol">7</uniqueid><set><tmdbid>7</tmdbid></set>', {}),
        ("<tmdbid>1/../2</tmdbid><imdbid>nm9000002</imdbid><tvdbid>٣</tvdbid>", {}),
    ],
)
def test_ids_and_their_fallbacks(body, ids):
    assert movie(body).provider_ids == ids


@pytest.mark.parametrize(
    ("text", "item_type", "ids"),
    [
        ("https://www.themoviedb.org/movie/12-a-film\n", "movie", {"tmdb": "12"}),
        ("tt9000002\r\n", "movie", {"imdb": "tt9000002"}),
        ("<GRP> x264 & <b>imdb.com/de/title/tt9000002/</b>", "movie", {"imdb": "tt9000002"}),
        ("http://thetvdb.com/?tab=series&id=81234", "show", {"tvdb": "81234"}),
        ("https://themoviedb.org/tv/12", "show", {"tmdb": "12"}),
        (f"https://musicbrainz.org/release/{MBID}", "album", {"musicbrainz_release": MBID}),
    ],
)
def test_a_link_gives_its_id_and_nothing_else(text, item_type, ids):
    assert read(text, item_type) == Description(provider_ids=ids)


@pytest.mark.parametrize("layout", ["{xml}\n{link}\n", "{link}\n{xml}"])
def test_a_link_beside_the_xml_adds_to_it(layout):
    xml = '<?xml version="1.0"?><movie><title>Key</title><tmdbid>1</tmdbid></movie>'
    link = "https://imdb.com/title/tt9000002/?a=1&b=2 https://themoviedb.org/movie/2"
    assert read(layout.format(xml=xml, link=link)) == Description(
        title="Key", provider_ids={"tmdb": "1", "imdb": "tt9000002"}
    )


@pytest.mark.parametrize(
    ("contents", "item_type"),
    [
        (b"", "movie"),
        (b"<movie><title> </title><thumb>a?b&c</thumb></movie>", "movie"),
        ("▄▄▄ <<< GRP >>> ▄▄▄\r\nTitle...: Other.2009".encode("cp437"), "movie"),
        (b"<html><head><title>404</title></head></html>", "movie"),
        (b"<tvshow><title>The Show</title></tvshow>", "episode"),
        (b"<artist><album><title>Pop</title></album></artist>", "album"),
        (b"imdb.com/title/tt9000002 and its sequel imdb.com/title/tt9000003", "movie"),
        (b"Release notes for an episode of imdb.com/title/tt9000002", "episode"),
        (b"https://themoviedb.org/tv/12", "movie"),
        (b"https://thetvdb.com/series/1899", "show"),
    ],
)
def test_a_file_that_says_nothing_about_the_item(contents, item_type):
    assert read_nfo(contents, item_type) == []


@pytest.mark.parametrize("layout", ["{}{}", '{}<?xml version="1.0"?>{}', "<multi>{}{}</multi>"])
def test_each_episode_gets_its_own_title(layout):
    root = "<episodedetails><title>{}</title><episode>{}</episode></episodedetails>"
    text = layout.format(root.format("Ebb", "07"), root.format("Flood", 6))
    assert read_nfo(text.encode(), "episode") == [
        Description(title="Ebb", number=7),
        Description(title="Flood", number=6),
    ]


@pytest.mark.parametrize(
    ("text", "item_type", "described"),
    [
        (
            "<tvshow><title>Wash</title><episode>16</episode><id>81234</id></tvshow>",
            "show",
            Description(title="Wash", provider_ids={"tvdb": "81234"}),
        ),
        (
            "<season><title>Book One</title><seasonnumber>1</seasonnumber></season>",
            "season",
            Description(title="Book One"),
        ),
        (
            f"<artist><name>AC/DC</name><musicBrainzArtistID>{MBID.upper()}</musicBrainzArtistID>"
            "<formed>Sydney (1973)</formed><biography>Loud.</biography>"
            "<album><title>Other</title><year>1980</year></album></artist>",
            "artist",
            Description(
                title="AC/DC", plot="Loud.", year=1973, provider_ids={"musicbrainz_artist": MBID}
            ),
        ),
        (
            f"<album><title>Tide</title><review>Wet.</review><label>Quay</label>"
            f"<musicbrainzalbumid>{MBID}</musicbrainzalbumid><albumartist>AC/DC</albumartist>"
            f"<musicbrainzartistid>{OTHER_MBID}</musicbrainzartistid></album>",
            "album",
            Description(
                title="Tide",
                plot="Wet.",
                studios=("Quay",),
                credits=(Credit("AC/DC", "album_artist"),),
                provider_ids={"musicbrainz_release": MBID},
            ),
        ),
        (
            "<artist><name>Ina Rook</name><born>2 May 1950</born></artist>",
            "author",
            Description(title="Ina Rook", year=1950, date="1950-05-02"),
        ),
        (
            "<book><title>Kiln</title><author>Ina Rook</author><narrator>Teo</narrator>"
            "<isbn>978-0-00-000000-2</isbn><series>Lime</series></book>",
            "book",
            Description(
                title="Kiln",
                credits=(Credit("Ina Rook", "author"), Credit("Teo", "narrator")),
                collection="Lime",
                provider_ids={"isbn": "9780000000002"},
            ),
        ),
    ],
    ids=["show", "season", "artist", "album", "author", "book"],
)
def test_other_item_types(text, item_type, described):
    assert read(text, item_type) == described


def test_one_person_is_credited_once_but_namesakes_stay_apart():
    described = movie(
        "<director>Teo Marsk,</director>"
        "<actor><name>TEO MARSK</name><type>Director</type><tmdbid>1</tmdbid></actor>"
        "<actor><name>Jo Lee</name><tmdbid>2</tmdbid></actor>"
        "<actor><name>Jo Lee</name><tmdbid>3</tmdbid></actor><actor><role>Nobody</role></actor>"
    )
    assert described.credits == (
        Credit("Teo Marsk", "director", provider_ids={"tmdb": "1"}),
        Credit("Jo Lee", "actor", provider_ids={"tmdb": "2"}),
        Credit("Jo Lee", "actor", provider_ids={"tmdb": "3"}),
    )


def test_a_long_cast_is_cut_and_the_director_stays():
    cast = "".join(f"<actor><name>Extra {n}</name></actor>" for n in range(1000))
    people = movie(cast + "<director>Teo</director>").credits
    assert (len(people), people[0].name) == (MAX_CREDITS, "Teo")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b" " * (MAX_NFO_BYTES + 1), "larger than 2 MiB"),
        (b'<?xml version="1.0"?>\n<movie><title>Hal', "cut short"),
        (b"<movie>" + b"<a>" * 5000 + b"</a>" * 5000 + b"</movie>", "nest more than"),
        (b"<" * 100_001, "more than 100,000 tags"),
        (b"<movie/>" * 201, "more than 200 items"),
        (b'<!DOCTYPE m [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><movie>&b;</movie>', "entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_names_its_cause(contents, cause):
    with pytest.raises(BadMediaError, match=cause):
        read_nfo(contents, "movie")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_external_entity_is_never_read(tmp_path, encoding):
    other = tmp_path / "other.txt"
    other.write_text("private")
    text = f'<!DOCTYPE m [<!ENTITY x SYSTEM "{other.as_uri()}">]><movie><title>&x;</title></movie>'
    with pytest.raises(BadMediaError, match="entities"):
        read_nfo(text.encode(encoding), "movie")
