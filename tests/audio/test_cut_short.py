import random
import re
import struct
import subprocess
from uuid import UUID

import pytest
from mutagen import flac, id3

from shelflist_analyzer import lengths
from shelflist_analyzer.audio.probe import probe_audio
from shelflist_analyzer.lengths import promised_size
from shelflist_analyzer.payloads import Payload
from shelflist_media.errors import BadMediaError
from tests.support.audio import tone, with_id3, write_audio

TITLE = "title=Depot\n"
TAGGED_IN_FRONT = [
    ("mp3",), ("mp3", "-q:a", "4"), ("flac",), ("ogg",), ("opus",), ("oga",), ("wav",), ("aiff",),
    ("wma",), ("mka",), ("m4a", "-movflags", "+faststart"), ("wav", "-rf64", "always"),
]  # fmt: skip
ENCODINGS = [*TAGGED_IN_FRONT, ("m4a",), ("wv",), ("tta",), ("caf",), ("au",), ("w64",), ("rm",)]
NOISE = random.Random(1).randbytes(300_000)
TRAILERS = (b"", b"\n", bytes(5_000), bytes(1_500_000), b"TAG" + bytes(125), NOISE[:3_000], NOISE)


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


def test_a_cut_flac_has_the_length_that_is_left(probe):
    whole = tone("flac", "-metadata_header_padding", "0", seconds=8)
    assert probe(whole[: len(whole) // 2]).duration_ms == pytest.approx(4_000, abs=150)


def test_a_large_cover_does_not_hide_a_cut(complaint, tmp_path):
    whole = write_audio(tmp_path / "a.mp3", cover=bytes(200_000)).read_bytes()
    assert "cut short" in complaint(whole[:-4_000])


@pytest.mark.parametrize("encoding", ENCODINGS, ids=named)
def test_a_whole_file_is_whole_whatever_follows_it(complaint, encoding):
    whole = tone(*encoding, seconds=8, metadata=TITLE)
    assert {complaint(whole + trailer) for trailer in TRAILERS} == {None}


@pytest.mark.parametrize(
    "muxer", ["wav", "flac", "mp3", "ogg", "wv", "asf", "matroska", "au", "rm"]
)
def test_a_file_written_to_a_pipe_is_whole(complaint, muxer):
    command = ["ffmpeg", "-nostdin", "-v", "error", "-f", "lavfi", "-i", "sine=d=1", "-f", muxer]
    piped = subprocess.run([*command, "-"], capture_output=True, check=True).stdout
    assert complaint(piped) is None


@pytest.mark.parametrize(("span", "ms"), [("-t 3", 3_000), ("-ss 2 -t 3", 3_000), ("-ss 2", 6_000)])
def test_a_flac_split_without_encoding_is_whole_and_has_its_own_length(probe, span, ms):
    command = ["ffmpeg", "-i", "-", *span.split(), "-c", "copy", "-f", "flac"]
    whole = tone("flac", seconds=8, metadata=TITLE)
    part = subprocess.run([*command, "-"], input=whole, capture_output=True, check=True).stdout
    for trailer in (b"", bytes(100_000), b"TAG" + bytes(125), b"APETAGEX" + NOISE):
        found = probe(part + trailer)
        assert (found.flaw, found.duration_ms) == (None, pytest.approx(ms, abs=110))
    assert "cut short" in probe(part[:-20]).flaw

    samples = int.from_bytes(part[22:26]) * ms // 8_000
    assert probe(part[:22] + samples.to_bytes(4) + part[26:]).duration_ms == ms


def test_a_flac_whose_download_left_zeros_is_cut(complaint):
    whole = tone("flac", seconds=8, metadata=TITLE)
    assert "cut short" in complaint(whole[: len(whole) // 2] + bytes(3_000_000))


def test_a_flac_cut_before_its_sound_is_noticed(probe, tmp_path):
    whole = write_audio(tmp_path / "a.flac", title="Depot", cover=bytes(50)).read_bytes()
    sound = whole.index(b"\xff\xf8", 42)
    for length in (*range(42, 250), sound // 2, sound):
        assert "cut short" in probe(whole[:length]).flaw
    assert probe(whole[:sound]).description.title == "Depot"


def test_a_damaged_cover_costs_a_flac_only_its_cover(probe, tmp_path):
    whole = write_audio(tmp_path / "a.flac", title="Depot", cover=b"cover").read_bytes()
    found = probe(whole.replace(b"\0\0\0\5cover", b"\0\5\0\0cover"))
    assert (found.description.title, found.has_cover, found.flaw) == ("Depot", False, None)


def test_a_flac_whose_tagger_misstated_a_length_is_whole(complaint):
    whole = tone("flac", metadata=TITLE)
    assert whole[42] == flac.VCFLACDict.code
    assert complaint(whole[:43] + b"\x7f" + whole[44:]) is None


@pytest.mark.parametrize("spare", [b"\1", bytes(3), b"ARTIST=Former"])
@pytest.mark.parametrize("block", [flac.VCFLACDict, flac.Picture])
def test_spare_bytes_in_a_block_cost_a_flac_nothing(probe, tmp_path, block, spare):
    whole, at = write_audio(tmp_path / "a.flac", title="Depot", cover=b"cover").read_bytes(), 4
    while (end := at + 4 + int.from_bytes(whole[at + 1 : at + 4])) and whole[at] != block.code:
        at = end
    length = (end - at - 4 + len(spare)).to_bytes(3)
    found = probe(whole[: at + 1] + length + whole[at + 4 : end] + spare + whole[end:])
    assert (found.description.title, found.has_cover, found.flaw) == ("Depot", True, None)
    assert found.duration_ms == 1_000


@pytest.mark.parametrize("options", [("-ar", "11025"), ("-ar", "12000"), ("-frame_size", "50")])
def test_every_form_of_a_flac_frame_header_is_read(probe, options):
    whole = tone("flac", *options, seconds=3)
    assert (probe(whole).flaw, probe(whole).duration_ms) == (None, 3_000)
    assert "cut short" in probe(whole[: len(whole) * 3 // 4]).flaw


@pytest.mark.parametrize("has_count", [True, False])
def test_a_free_format_mp3_is_read(probe, has_count):
    options = ("-b:a", "96k", "-id3v2_version", "0", "-write_xing", str(int(has_count)))
    frames = re.sub(rb"\xff\xfb[\x70\x72]", without_bitrate, tone("mp3", *options, seconds=8))
    found = probe(with_id3(frames, id3.TIT2(text="Depot")))
    assert (found.description.title, found.stream.codec, found.flaw) == ("Depot", "mp3", None)
    assert (found.duration_ms, found.stream.bitrate) == pytest.approx((8_000, 96_000), rel=0.01)
    assert bool(probe(frames[:50_000]).flaw) == has_count


def without_bitrate(header):
    return header[0][:2] + bytes([header[0][2] & 0x0F])


def test_an_ogg_recording_without_an_end_mark_is_whole(complaint):
    whole = tone("opus", seconds=8, metadata=TITLE)
    assert complaint(whole[: whole.rindex(b"OggS")]) is None


@pytest.mark.parametrize(
    "header",
    [
        struct.pack("<4sH2x4IQ", b"MAC ", 3990, 52, 24, 8, 0, 916),
        struct.pack("<4s24x4sQ40x4sQ", b"DSD ", b"fmt ", 52, b"data", 920),
        struct.pack(">4s8x4s4sQ4x4sQ", b"FRM8", b"DSD ", b"FVER", 4, b"DSD ", 956),
        struct.pack("<4sH2xH6xI4xI4x4x44x2I", b"MAC ", 3970, 4, 44, 2, 88, 999),
        struct.pack("<4sH2xH6xI4xI4x3I", b"MAC ", 3800, 16 | 32, 44, 2, 2, 44, 999),
        struct.pack("<4sI13xIQ3xI", b"tBaK", 13 << 8 | 1, 11 << 8 | 7, 60 << 40 | 900, 0),
        struct.pack("<4sI15x4sI44x4sI", b"OFR ", 15, b"HEAD", 44, b"COMP", 917),
    ],
    ids=["ape", "dsf", "dff", "ape 3.97", "ape 3.80", "tak", "ofr"],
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


def packet(key, body):
    return key + bytes([0x80 | (len(body) + 4) >> 7, (len(body) + 4) & 0x7F]) + body


def musepack(*shortcut):
    """Return a second of version 8. A shortcut to its seek table spans 2 * 204 + 6 bytes."""
    header = packet(b"SH", b"CRC.\x08\x82\xd8\x44\0\x1b\x1b") + packet(b"RG", b"\1" + bytes(8))
    sound = packet(b"AP", NOISE[:200]) * 2
    shortcuts = b"".join(packet(b"SO", it) for it in shortcut)
    return b"MPCK" + header + shortcuts + sound + packet(b"ST", bytes(9)) + b"SE\3"


@pytest.mark.parametrize("whole", [musepack(), musepack(b"\x83\x1e")], ids=["plain", "shortcut"])
def test_the_packets_of_a_musepack_are_followed(probe, complaint, whole):
    assert probe(whole).duration_ms == 1_000
    assert {complaint(whole + trailer) for trailer in TRAILERS} == {None}
    for length in range(50, len(whole), 7):
        assert "The file is cut" in complaint(whole[:length])
    assert "The file is cut" in complaint(whole[:200] + bytes(5_000))


def test_a_musepack_written_to_a_pipe_is_whole(complaint):
    assert complaint(musepack(bytes(5)).replace(b"ST", b"\0ST")) is None


def test_a_wma_with_leftovers_behind_its_header_is_not_cut(complaint):
    whole = tone("wma", metadata=TITLE)
    end = int.from_bytes(whole[16:24], "little")
    assert complaint(whole[:end] + "An older comment".encode("utf-16-le") + whole[end:]) is None
    for length in (end // 2, end, end + 10):
        assert "cut short" in complaint(whole[:length])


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
