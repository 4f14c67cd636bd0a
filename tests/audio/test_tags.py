import errno
import io
import random
import struct
from types import SimpleNamespace

import msgspec
import pytest
from mutagen import id3

from shelflist_analyzer.audio.describe import describe_audiobook, describe_track, replay_gain
from shelflist_analyzer.audio.formats import open_audio
from shelflist_analyzer.audio.pictures import embedded_pictures
from shelflist_analyzer.audio.probe import probe_audio
from shelflist_events.audio import BookPart, ReplayGain
from shelflist_events.items import Credit, Description
from shelflist_events.video import Chapter
from shelflist_media.blame import blaming_contents
from shelflist_media.errors import BadMediaError
from tests.support.audio import tone, with_id3, write_audio
from tests.support.documents import damaged, picture

CODECS = {
    "mp3": "mp3", "flac": "flac", "m4a": "aac", "ogg": "vorbis", "opus": "opus", "wav": "pcm",
    "aiff": "pcm", "wma": "wma", "wv": "wavpack", "tta": "tta", "oga": "flac",
}  # fmt: skip
MARA, TEO, RELEASE, RECORDING = (f"{n}cf0ea9d-86b9-4dad-ba9e-2355a64899ea" for n in range(4))
TWO_CHAPTERS = "".join(
    f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\ntitle={title}\n"
    for start, end, title in ((0, 400, "Frost"), (400, 1000, "Dégel"))
)


@pytest.fixture
def probe(tmp_path):
    def probe(name, contents, role="track"):
        (tmp_path / name).write_bytes(contents)
        return probe_audio(str(tmp_path / name), role)

    return probe


def fields(**values):
    return {name: (value,) for name, value in values.items()}


@pytest.mark.parametrize(("extension", "codec"), CODECS.items())
def test_every_format_gives_the_same_description(tmp_path, extension, codec):
    path = write_audio(
        tmp_path / f"a.{extension}",
        cover=picture(),
        title="Södra Vägen",
        artist="Mara Quill feat. Teo Marsk",
        artists=["Mara Quill", "Teo Marsk"],
        album="Salt Hymns",
        albumartist="Various Artists",
        composer="Oren Vale",
        date="2011-03-04",
        genre=["Folk", "Jazz"],
        tracknumber="7/12",
        discnumber="2/2",
        compilation="1",
        musicbrainz_artistid=[MARA, TEO],
        musicbrainz_albumid=RELEASE,
        musicbrainz_trackid=RECORDING,
        replaygain_track_gain="-6.50 dB",
        replaygain_track_peak="0.98",
    )
    found = probe_audio(str(path), "track")
    assert found.description == Description(
        title="Södra Vägen",
        year=2011,
        date="2011-03-04",
        number=7,
        disc=2,
        genres=("Folk", "Jazz"),
        credits=(
            Credit("Mara Quill", "artist", provider_ids={"musicbrainz_artist": MARA}),
            Credit("Teo Marsk", "guest", provider_ids={"musicbrainz_artist": TEO}),
            Credit("Various Artists", "album_artist"),
            Credit("Oren Vale", "composer"),
        ),
        artist_text="Mara Quill feat. Teo Marsk",
        collection="Salt Hymns",
        provider_ids={"musicbrainz_release": RELEASE, "musicbrainz_recording": RECORDING},
    )
    assert (found.stream.codec, found.flaw) == (codec, None)
    assert found.stream.sample_rate == (48_000 if codec == "opus" else 44_100)
    assert found.duration_ms == pytest.approx(1000, abs=100)
    assert found.replay_gain == ReplayGain(-6.5, 0.98)
    assert found.is_compilation
    assert found.has_cover
    assert embedded_pictures(path) == [picture()]


@pytest.mark.parametrize("extension", [*CODECS, "aac", "mka"])
def test_a_file_without_tags_says_nothing(probe, extension):
    found = probe(f"a.{extension}", tone(extension))
    assert (found.description, found.has_cover) == (Description(), False)
    assert found.duration_ms == pytest.approx(1000, abs=100)


@pytest.mark.parametrize("extension", ["mp3", "flac", "m4a", "ogg", "opus", "wav"])
def test_contents_decide_over_the_extension(probe, extension):
    wrong = "flac" if extension == "mp3" else "mp3"
    assert probe(f"a.{wrong}", tone(extension)).stream.codec == CODECS[extension]


@pytest.mark.parametrize("extension", ["oga", "wav", "aiff", "wma", "wv"])
def test_another_format_named_flac_keeps_its_tags_and_cover(probe, tmp_path, extension):
    path = write_audio(tmp_path / f"a.{extension}", title="Ebb", cover=b"cover")
    found = probe("b.flac", path.read_bytes())
    assert (found.description.title, found.has_cover) == ("Ebb", True)
    assert found == probe_audio(str(path), "track")


@pytest.mark.parametrize("extension", ["wav", "aiff", "mka"])
def test_tags_that_mutagen_skips_are_read(probe, extension):
    found = probe(f"a.{extension}", tone(extension, metadata="title=Ebb\n"))
    assert found.description.title == "Ebb"


def test_raw_aac_has_its_id3_tag_read(probe):
    found = probe("a.aac", with_id3(tone("aac"), id3.TIT2(text="Ebb")))
    assert (found.description.title, found.stream.codec) == ("Ebb", "aac")


def test_older_id3_versions_are_read(probe):
    bare = tone("mp3", "-id3v2_version", "0")
    frames = (id3.TYER(text="1987"), id3.TDAT(text="3103"), id3.TCON(text="(17)"))
    third = probe("3.mp3", with_id3(bare, *frames, v2_version=3)).description
    assert (third.date, third.genres) == ("1987-03-31", ("Rock",))

    second = probe("2.mp3", b"ID3\2\0\0\0\0\0\x0aTT2\0\0\4\0Ebb" + bare).description
    assert second.title == "Ebb"

    tail = struct.pack("3s30s30s30s4s29sBB", b"TAG", b"Ebb", b"", b"", b"1987", b"", 4, 17)
    first = probe("1.mp3", bare + tail).description
    assert (first.title, first.year, first.number) == ("Ebb", 1987, 4)


@pytest.mark.parametrize(("version", "encoding"), [(3, 0), (3, 1), (4, 0), (4, 1), (4, 2), (4, 3)])
def test_id3_text_is_read_in_every_encoding(probe, version, encoding):
    frames = (
        id3.TIT2(encoding=encoding, text="Dégel"),
        id3.TPE1(encoding=encoding, text=["Åsa", "Bo"]),
        id3.TCON(encoding=encoding, text="(17)"),
        id3.TDRC(encoding=encoding, text="2011-03-04T10:00"),
    )
    tagged = with_id3(tone("mp3", "-id3v2_version", "0"), *frames, v2_version=version, v23_sep=None)
    found = probe("a.mp3", tagged).description
    assert (found.title, found.artist_text) == ("Dégel", "Åsa, Bo")
    assert (found.genres, found.date) == (("Rock",), "2011-03-04")


def test_a_damaged_id3_tag_does_not_cost_the_audio(probe):
    whole = with_id3(tone("mp3"), id3.TIT2(text="Ebb"))
    found = probe("a.mp3", whole[:5] + b"\1" + whole[6:])
    assert (found.description.title, found.stream.codec) == ("Ebb", "mp3")


def test_a_wav_with_64_bit_sizes_is_read(probe):
    assert probe("a.wav", tone("wav", "-rf64", "always")).duration_ms == 1000


def test_a_rippers_placeholders_let_the_path_through(tmp_path):
    album = "Unknown Album (3/4/2009 10:02:11)"
    path = write_audio(tmp_path / "a.wma", artist="Unknown Artist", album=album, title="Unknown")
    assert probe_audio(str(path), "track").description == Description(title="Unknown")


def test_a_nul_in_a_tag_is_cleaned(tmp_path):
    path = write_audio(tmp_path / "a.flac", title="Low\0 Water\x1b", artist="\0", album=" ")
    assert probe_audio(str(path), "track").description == Description(title="Low Water")


@pytest.mark.parametrize(
    ("artist", "artists", "expected"),
    [
        (["AC/DC"], [], [("AC/DC", "artist")]),
        (["AC/DC"], ["AC/DC"], [("AC/DC", "artist")]),
        (["Salt & Ember"], [], [("Salt & Ember", "artist")]),
        (["Ann & Bo"], ["Ann", "Bo"], [("Ann", "artist"), ("Bo", "artist")]),
        (["Ann", "Bo ft. Cy"], [], [("Ann", "artist"), ("Bo", "artist"), ("Cy", "guest")]),
        (["Al ft. B & C"], ["Al", "B", "C"], [("Al", "artist"), ("B", "guest"), ("C", "guest")]),
        (["Ann ft. Annie"], ["Ann", "Annie"], [("Ann", "artist"), ("Annie", "guest")]),
        (["Ann ft. Bo"], ["Ann/Bo"], [("Ann", "artist"), ("Bo", "guest")]),
        (["Ann", "ANN"], [], [("Ann", "artist")]),
    ],
)  # fmt: skip
def test_artists_become_credits(artist, artists, expected):
    track = describe_track(
        {"artist": tuple(artist)} | ({"artists": tuple(artists)} if artists else {})
    )
    assert [(credit.name, credit.part) for credit in track.credits] == expected
    assert track.artist_text == ", ".join(artist)


def test_a_compilation_without_an_album_artist_is_by_various_artists():
    track = describe_track(fields(compilation="1"))
    assert track.credits == (Credit("Various Artists", "album_artist"),)


@pytest.mark.parametrize(("is_whole", "title"), [(True, "Reed"), (False, None)])
def test_only_a_whole_books_title_tag_names_the_book(is_whole, title):
    assert describe_audiobook(fields(title="Reed"), is_whole=is_whole)[0].title == title


def test_ids_are_not_guessed_for_a_shared_credit():
    track = describe_track(fields(artist="Ann & Bo", musicbrainz_artistid=f"{MARA}/{TEO}"))
    assert track.credits == (Credit("Ann & Bo", "artist"),)


@pytest.mark.parametrize(
    ("album", "expected"),
    [
        ("Quarry (Disc 2)", ("Quarry", 2)),
        ("Quarry - CD2", ("Quarry", 2)),
        ("Quarry [disk 2 of 3]", ("Quarry", 2)),
        ("Disco 2", ("Disco 2", None)),
        ("ABCD 2", ("ABCD 2", None)),
        ("CD 2", ("CD 2", None)),
    ],
)
def test_a_disc_is_taken_out_of_the_album_tag(album, expected):
    track = describe_track(fields(album=album))
    assert (track.collection, track.disc) == expected


@pytest.mark.parametrize(
    ("text", "number"),
    [("03", 3), ("3 / 12", 3), ("3 of 12", 3), ("0", None), ("A1", None), ("9" * 30, None)],
)
def test_track_numbers(text, number):
    assert describe_track(fields(tracknumber=text)).number == number


def test_gains_are_on_one_scale_and_never_nan():
    assert replay_gain(fields(r128_track_gain="-512")) == ReplayGain(3.0)
    assert replay_gain(fields(replaygain_album_gain="+1,5 dB")) == ReplayGain(album_gain=1.5)
    assert replay_gain(fields(replaygain_track_gain="nan")) is None


def test_an_audiobooks_tags_describe_the_book_and_the_part():
    tags = fields(album="Reed (Unabridged)", title="Dawn", artist="Mina", composer="Ina")
    book, part = describe_audiobook(
        tags | fields(tracknumber="3", series="Fen", **{"series-part": "2"}), is_whole=False
    )
    assert book == Description(
        title="Reed",
        number=2,
        credits=(Credit("Mina", "author"), Credit("Ina", "narrator")),
        collection="Fen",
    )
    assert part == BookPart("Dawn", None, 3)


@pytest.mark.parametrize(
    "encoding", [("mp3",), ("m4b",), ("m4b", "-movflags", "disable_chpl"), ("opus",), ("mka",)]
)
def test_chapters(probe, encoding):
    found = probe(f"a.{encoding[0]}", tone(*encoding, metadata=TWO_CHAPTERS), "book")
    last = Chapter(title="Dégel", start_ms=400, end_ms=found.duration_ms)
    assert found.chapters == (Chapter(title="Frost", start_ms=0, end_ms=400), last)


def test_the_front_cover_comes_first(tmp_path):
    back, front = id3.APIC(type=4, desc="b", data=b"back"), id3.APIC(type=3, data=b"front")
    (tmp_path / "a.mp3").write_bytes(with_id3(tone("mp3"), back, front))
    assert embedded_pictures(tmp_path / "a.mp3") == [b"front", b"back"]


@pytest.mark.parametrize("extension", ["mp3", "flac", "m4a", "mka"])
@pytest.mark.parametrize(
    "contents", [b"", b"<html>404</html>", random.Random(1).randbytes(50_000)], ids=len
)
def test_what_is_not_audio_is_an_error(probe, extension, contents):
    with pytest.raises(BadMediaError, match="not audio"):
        probe(f"a.{extension}", contents)


def test_a_playlist_is_never_followed(probe, tmp_path):
    write_audio(tmp_path / "other.wav")
    with pytest.raises(BadMediaError):
        probe("a.mka", b"ffconcat version 1.0\nfile other.wav\n")


def test_a_failing_volume_is_not_blamed_on_the_file():
    class Failing(io.BytesIO):
        def read(self, size=-1):
            if size > 200:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    with pytest.raises(OSError, match="Input/output"), blaming_contents("bad"):
        open_audio(
            Failing(with_id3(tone("mp3"), id3.TIT2(text="Ebb" * 99))),
            SimpleNamespace(head=b"\xff\xfb"),
        )


@pytest.mark.parametrize("extension", ["mp3", "flac", "m4a", "ogg", "wav", "wma", "wv"])
def test_damage_gives_a_storable_value_or_a_reason(tmp_path, probe, extension):
    path = write_audio(tmp_path / f"a.{extension}", title="Ebb", artist="Ann", tracknumber=1)
    whole, rng, values = path.read_bytes(), random.Random(extension), 0
    for _ in range(60):
        try:
            found = probe(path.name, damaged(whole, rng))
        except BadMediaError:
            continue
        values += 1
        encoded = msgspec.json.encode(found)
        assert b"\\u0000" not in encoded
        assert msgspec.json.decode(encoded, type=type(found)) == found
    assert values
