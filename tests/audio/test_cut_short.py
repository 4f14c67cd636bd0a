import random
import struct
import subprocess
from uuid import UUID

import pytest

from shelflist_analyzer import lengths
from shelflist_analyzer.audio.probe import probe_audio
from shelflist_analyzer.lengths import promised_size
from shelflist_analyzer.payloads import Payload
from shelflist_media.errors import BadMediaError
from tests.support.audio import tone, write_audio

TITLE = "title=Depot\n"
TAGGED_IN_FRONT = [
    ("mp3",), ("mp3", "-q:a", "4"), ("flac",), ("ogg",), ("opus",), ("oga",), ("wav",), ("aiff",),
    ("wma",), ("mka",), ("m4a", "-movflags", "+faststart"), ("wav", "-rf64", "always"),
]  # fmt: skip
ENCODINGS = [*TAGGED_IN_FRONT, ("m4a",), ("wv",), ("tta",), ("caf",)]
TRAILERS = (b"", b"\n", bytes(5_000), b"TAG" + bytes(125), random.Random(1).randbytes(3_000))


def named(encoding):
    return " ".join(encoding)


@pytest.fixture
def probe(tmp_path):
    def probe(contents):
        (tmp_path / "a").write_bytes(contents)
        return probe_audio(str(tmp_path / "a"), "track")

    return probe


@pytest.fixture
def complaint(probe):
    def complaint(contents):
        try:
            return probe(contents).flaw
        except BadMediaError as error:
            return str(error)

    return complaint


@pytest.mark.parametrize("encoding", ENCODINGS, ids=named)
def test_a_cut_anywhere_in_the_sound_is_noticed(complaint, encoding):
    whole, rng = tone(*encoding, seconds=8, metadata=TITLE), random.Random(named(encoding))
    for length in rng.sample(range(len(whole) // 4, len(whole) * 9 // 10), 12):
        assert "cut short" in complaint(whole[:length])


@pytest.mark.parametrize("extension", ["flac", "ogg", "opus", "wav", "m4a", "mka"])
@pytest.mark.parametrize("lost", [1, 20])
def test_a_cut_in_the_last_bytes_is_noticed(complaint, extension, lost):
    assert "cut short" in complaint(tone(extension)[:-lost])


@pytest.mark.parametrize("encoding", TAGGED_IN_FRONT, ids=named)
def test_a_cut_file_keeps_its_tags(probe, encoding):
    whole = tone(*encoding, seconds=8, metadata=TITLE)
    assert probe(whole[: len(whole) * 3 // 4]).description.title == "Depot"


@pytest.mark.parametrize("extension", ["mp3", "wav"])
def test_a_cut_file_has_the_length_that_is_left(probe, extension):
    whole = tone(extension)
    assert probe(whole[: len(whole) // 2]).duration_ms == pytest.approx(500, abs=50)


def test_a_large_cover_does_not_hide_a_cut(complaint, tmp_path):
    whole = write_audio(tmp_path / "a.mp3", cover=bytes(200_000)).read_bytes()
    assert "cut short" in complaint(whole[:-4_000])


@pytest.mark.parametrize("encoding", ENCODINGS, ids=named)
def test_a_whole_file_is_whole_whatever_follows_it(complaint, encoding):
    whole = tone(*encoding, seconds=8, metadata=TITLE)
    assert {complaint(whole + trailer) for trailer in TRAILERS} == {None}


@pytest.mark.parametrize("muxer", ["wav", "flac", "mp3", "ogg", "wv", "asf", "matroska"])
def test_a_file_written_to_a_pipe_is_whole(complaint, muxer):
    command = ["ffmpeg", "-nostdin", "-v", "error", "-f", "lavfi", "-i", "sine=d=1", "-f", muxer]
    piped = subprocess.run([*command, "-"], capture_output=True, check=True).stdout
    assert complaint(piped) is None


def test_a_flac_split_without_encoding_is_whole(complaint):
    command = ["ffmpeg", "-i", "-", "-ss", "2", "-t", "3", "-c", "copy", "-f", "flac"]
    whole = tone("flac", seconds=8, metadata=TITLE)
    part = subprocess.run([*command, "-"], input=whole, capture_output=True, check=True).stdout
    assert complaint(part) is None
    assert "cut short" in complaint(part[:-20])


def test_an_ogg_recording_without_an_end_mark_is_whole(complaint):
    whole = tone("opus", seconds=8, metadata=TITLE)
    assert complaint(whole[: whole.rindex(b"OggS")]) is None


@pytest.mark.parametrize(
    "header",
    [
        struct.pack("<4sH2x4IQ", b"MAC ", 3990, 52, 24, 8, 0, 916),
        struct.pack("<4s24x4sQ40x4sQ", b"DSD ", b"fmt ", 52, b"data", 920),
        struct.pack(">4s8x4s4sQ4x4sQ", b"FRM8", b"DSD ", b"FVER", 4, b"DSD ", 956),
    ],
    ids=["ape", "dsf", "dff"],
)
def test_formats_that_ffmpeg_cannot_write_give_their_size(tmp_path, header):
    (tmp_path / "a").write_bytes(header + bytes(100))
    with (tmp_path / "a").open("rb") as file:
        assert promised_size(Payload(file)) == 1_000


def test_any_header_gives_a_size(tmp_path):
    rng = random.Random(4)
    for signature in [*lengths._BY_SIGNATURE, b"\0\0\0\x18ftyp"] * 100:
        noise = bytes(rng.choices(b"\0\0\0\1\x20\x7f\x80\xff", k=rng.randrange(120)))
        (tmp_path / "a").write_bytes(rng.choice([b"", b"RIFF\xff\0\0\0"]) + signature + noise)
        with (tmp_path / "a").open("rb") as file:
            assert isinstance(promised_size(Payload(file)), int)


def test_the_frames_of_an_old_musepack_are_counted(complaint):
    frame = f"{45:020b}" + "1" * 45
    bits = ("0" * 8 + frame * 30).ljust(62 * 32, "0")
    words = struct.pack("<62I", *(int(bits[at : at + 32], 2) for at in range(0, len(bits), 32)))
    whole = struct.pack("<4sI16x", b"MP+\7", 30) + words
    assert complaint(whole) is None
    assert complaint(b"ID3\3\0\0\0\0\0\x10" + bytes(16) + whole) is None
    assert "cut short" in complaint(whole[:-8])


def test_padding_after_a_musepack_is_no_cut(complaint):
    assert "The file is cut" not in complaint(b"MPCK" + b"\1" * 200 + b"SE\3" + bytes(5_000))
    assert "The file is cut" in complaint(b"MPCK" + b"\1" * 200 + bytes(5_000))


def test_a_protected_wma_is_reported(probe):
    comments = UUID("86d15240-311d-11d0-a3a4-00a0c90348f6").bytes_le
    encryption = UUID("2211b3fb-bd23-11d2-b4b7-00a0c955fc6e").bytes_le
    assert "DRM" in probe(tone("wma").replace(comments, encryption)).flaw


async def test_a_cut_track_is_reported_until_it_is_whole(shelflist, tmp_path):
    track = write_audio(tmp_path / "Music/Ida Fenn/Wake/01.ogg", title="Depot")
    whole = track.read_bytes()
    track.write_bytes(whole[:-100])
    await shelflist.start("analyzer")
    await shelflist.scan("probed", music=tmp_path / "Music")

    (row,) = await shelflist.export()
    assert (row["title"], "cut short" in row["error"]) == ("Depot", True)
    assert (await shelflist.status()).libraries[0].failed == {"tags": 1}

    track.write_bytes(whole)
    await shelflist.scan("probed")
    assert "error" not in (await shelflist.export())[0]
