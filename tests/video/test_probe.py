import json
import os
import random
import struct
import subprocess
from contextlib import suppress
from fractions import Fraction

import pytest
from PIL import Image

from shelflist_analyzer.video.probe import probe_video
from shelflist_events.video import Chapter, VideoProbe
from shelflist_media.errors import BadMediaError
from tests.support.videos import AAC, H264, ffmpeg, make_video, srt

X264 = "-c:v libx264 -preset veryfast"
X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none"
AV1 = "-c:v libaom-av1 -cpu-used 8 -usage realtime"
VP9 = "-c:v libvpx-vp9 -deadline realtime"
TEN_BIT = "-pix_fmt yuv420p10le"
PQ = f"{TEN_BIT} -color_primaries bt2020 -colorspace bt2020nc -color_trc smpte2084"
HLG = f"{TEN_BIT} -color_primaries bt2020 -colorspace bt2020nc -color_trc arib-std-b67"


def ffprobe(path):
    command = ["ffprobe", "-v", "error", "-show_format", "-show_streams", "-of", "json", path]
    return json.loads(subprocess.check_output(command))


@pytest.mark.parametrize(
    ("suffix", "options", "container", "bit_depth", "hdr"),
    [
        ("mkv", f"{X264} -c:a ac3 -ac 6", "matroska", 8, None),
        ("mkv", f"{X264} {PQ} -c:a eac3 -ac 6", "matroska", 10, "HDR10"),
        ("mkv", f"{X264} -c:a dca -strict -2 -ac 6", "matroska", 8, None),
        ("mkv", f"{X265} -c:a libopus -ac 2", "matroska", 8, None),
        ("mkv", f"{X265} {PQ} -c:a truehd -strict -2 -ac 6", "matroska", 10, "HDR10"),
        ("mkv", f"{X265} {TEN_BIT} -c:a flac", "matroska", 10, None),
        ("mkv", f"{AV1} {PQ} -c:a libvorbis", "matroska", 10, "HDR10"),
        ("webm", f"{VP9} {HLG} -c:a libopus", "matroska", 10, "HLG"),
        ("mp4", f"{H264} {AAC}", "mp4", 8, None),
        ("mp4", f"{X264} -c:a aac -ac 6 -movflags +faststart", "mp4", 8, None),
        ("mp4", f"{X264} -c:a ac3 -ac 6", "mp4", 8, None),
        ("mp4", f"{X264} -c:a libmp3lame -ac 1", "mp4", 8, None),
        ("mp4", f"{H264} {AAC} -ar 22050 -g 6 -movflags frag_keyframe", "mp4", 8, None),
        ("mp4", f"{X265} {HLG} -c:a eac3 -ac 6", "mp4", 10, "HLG"),
        ("mov", "-c:v mjpeg -c:a pcm_s16le", "mp4", 8, None),
        ("ts", f"{X264} {AAC}", "mpegts", 8, None),
        ("ts", f"{X264} {HLG} -c:a mp2", "mpegts", 10, "HLG"),
        ("m2ts", f"{X265} {PQ} -c:a ac3 -ac 6", "mpegts", 10, "HDR10"),
        ("avi", "-c:v mpeg4 -bf 2 -c:a libmp3lame", "avi", 8, None),
        ("avi", f"{X264} -c:a ac3 -ac 6", "avi", 8, None),
        ("vob", "-c:v mpeg2video -c:a ac3", "mpeg", 8, None),
        ("wmv", "-c:v wmv2 -c:a wmav2", "asf", 8, None),
        ("flv", f"{X264} {AAC}", "flv", 8, None),
        ("ogv", "-c:v libtheora -c:a libvorbis", "ogg", 8, None),
    ],
)
def test_probe_agrees_with_ffprobe(tmp_path, suffix, options, container, bit_depth, hdr):
    path = tmp_path / f"film.{suffix}"
    make_video(path, seconds=1, size="128x72", rate="24000/1001", options=options)
    probe, truth = probe_video(str(path)), ffprobe(path)
    picture, sound = probe.streams
    true_picture, true_sound = (s for s in truth["streams"] if s["codec_type"] != "data")

    assert probe.container == container
    assert probe.duration_ms == pytest.approx(float(truth["format"]["duration"]) * 1000, abs=100)
    assert (picture.codec, picture.width, picture.height) == (true_picture["codec_name"], 128, 72)
    assert picture.profile == true_picture.get("profile")
    assert picture.frame_rate == pytest.approx(float(Fraction(24000, 1001)), abs=0.01)
    assert (picture.bit_depth, picture.hdr) == (bit_depth, hdr)
    assert (sound.codec, sound.profile) == (true_sound["codec_name"], true_sound.get("profile"))
    assert sound.channels == true_sound["channels"]
    assert sound.sample_rate == int(true_sound["sample_rate"])


def test_dolby_vision_is_told_from_its_configuration_record(tmp_path):
    path = make_video(tmp_path / "film.mp4", seconds=1, options=f"{X265} {PQ} -an")
    data = bytearray(path.read_bytes())
    record = struct.pack(">I4sBBHB19x", 32, b"dvvC", 1, 0, 8 << 9 | 6 << 3 | 0b101, 1 << 4)
    at = data.rindex(b"moov")
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"hev1"):
        at = data.index(box, at)
        data[at - 4 : at] = (int.from_bytes(data[at - 4 : at]) + len(record)).to_bytes(4)
    at = data.index(b"hvcC", at) - 4
    path.write_bytes(data[:at] + record + data[at:])
    assert probe_video(str(path)).streams[0].hdr == "Dolby Vision"


def test_languages_titles_flags_and_chapters(tmp_path):
    cues = srt((0, 1, "Hallo"))
    options = (
        f"{H264} {AAC} -metadata:s:a language=fre -metadata:s:a 'title=Version  française' "
        "-disposition:a default -disposition:s:0 forced -disposition:s:1 hearing_impaired"
    )
    subtitles = [("ger", cues), ("und", cues)]
    path = make_video(tmp_path / "a.mkv", options=options, chapters=[0, 1.5], subtitles=subtitles)
    probe = probe_video(str(path))
    _, sound, forced, captions = probe.streams

    assert (sound.language, sound.title, sound.default) == ("fr", "Version française", True)
    assert (forced.codec, forced.language, forced.forced) == ("subrip", "de", True)
    assert (captions.language, captions.forced, captions.hearing_impaired) == (None, False, True)
    assert probe.chapters[0] == Chapter(title="Chapter 1", start_ms=0, end_ms=1500)
    assert len(probe.chapters) == 2


def test_a_title_that_is_not_utf8_costs_only_its_accent(tmp_path):
    path = make_video(tmp_path / "a.mkv", options=f"{H264} {AAC} -metadata:s:a title=Cafe_au")
    path.write_bytes(path.read_bytes().replace(b"Cafe_au", b"Caf\xe9\x01au"))
    assert probe_video(str(path)).streams[1].title == "Cafau"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mkv", "-attach cover.jpg -metadata:s:t mimetype=image/jpeg -c copy"),
        ("b.mkv", "-i cover.jpg -map 1 -map 0 -c copy"),
        ("c.mp4", "-i cover.jpg -map 0 -map 1 -c copy -disposition:v:1 attached_pic"),
    ],
)
def test_a_cover_is_told_from_the_film(tmp_path, name, options):
    make_video(tmp_path / "film.mkv")
    Image.new("RGB", (400, 600), "red").save(tmp_path / "cover.jpg")
    streams = probe_video(str(ffmpeg(f"-i film.mkv {options}", tmp_path / name))).streams
    assert [s.width for s in streams if s.type == "video" and not s.cover_art] == [160]
    assert sum(s.cover_art for s in streams) == 1


def test_signatures_outlast_a_flag_but_not_another_encode(tmp_path):
    def signatures(path):
        probe = probe_video(str(path))
        return probe.picture_signature, probe.audio_signature

    original = signatures(make_video(tmp_path / "a.mkv"))
    edit = "-i a.mkv -c copy -disposition:a forced -metadata:s:a language=dut"
    other = signatures(
        ffmpeg(f"-i a.mkv -vf hflip -af volume=0.3 {H264} {AAC}", tmp_path / "c.mkv")
    )
    assert signatures(ffmpeg(edit, tmp_path / "b.mkv")) == original
    assert all(original)
    assert not set(original) & set(other)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mkv", None),
        ("a.avi", None),
        ("a.mp4", None),
        ("a.mp4", f"{H264} {AAC} -movflags +faststart"),
        ("a.mp4", f"{H264} {AAC} -g 1 -movflags frag_keyframe+empty_moov+skip_trailer"),
        ("a.wmv", "-c:v wmv2 -c:a wmav2"),
        ("a.flv", f"{H264} {AAC}"),
        ("a.ogv", "-c:v libtheora -c:a libvorbis"),
        ("a.rm", "-s 160x96 -c:v rv20 -c:a ac3"),
    ],
)
@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_a_half_copied_file_says_so(tmp_path, name, options, share):
    path = make_video(tmp_path / name, options=options)
    os.truncate(path, int(path.stat().st_size * share))
    with pytest.raises(BadMediaError, match="truncated"):
        probe_video(str(path))


@pytest.mark.parametrize("name", ["a.mkv", "a.avi", "a.mp4"])
def test_a_trailer_after_the_container_is_no_truncation(tmp_path, name):
    path = make_video(tmp_path / name)
    path.write_bytes(path.read_bytes() + b"TAGsome tool's trailer")
    assert probe_video(str(path)).duration_ms == pytest.approx(2000, abs=150)


def test_a_live_recording_has_streams_though_it_states_no_size(tmp_path):
    path = make_video(tmp_path / "a.mkv", options=f"{H264} {AAC} -live 1")
    assert [stream.codec for stream in probe_video(str(path)).streams] == ["h264", "aac"]


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not in a known video format"),
        (bytes(100_000), "not in a known video format"),
        (random.Random(1).randbytes(100_000), "not in a known video format"),
    ],
    ids=["empty", "page", "zeros", "noise"],
)
def test_what_is_no_video_gets_a_plain_reason(tmp_path, contents, reason):
    (tmp_path / "a.mkv").write_bytes(contents)
    with pytest.raises(BadMediaError, match=reason):
        probe_video(str(tmp_path / "a.mkv"))


def test_sound_alone_is_no_video(tmp_path):
    with pytest.raises(BadMediaError, match="no video stream"):
        probe_video(str(make_video(tmp_path / "a.mkv", options=f"-vn {AAC}")))


def test_the_contents_name_the_container(tmp_path):
    path = make_video(tmp_path / "a.mp4").rename(tmp_path / "a.mkv")
    assert probe_video(str(path)).container == "mp4"


def test_a_disc_image_claims_no_streams(tmp_path):
    film = make_video(tmp_path / "a.vob").read_bytes()
    (tmp_path / "a.iso").write_bytes(bytes(0x8000) + b"\x01CD001".ljust(2048, b"\0") + film)
    (tmp_path / "VIDEO_TS.IFO").write_bytes(b"DVDVIDEO-VMG".ljust(2048, b"\0"))
    assert probe_video(str(tmp_path / "a.iso")) == VideoProbe(container="iso")
    assert probe_video(str(tmp_path / "VIDEO_TS.IFO")) == VideoProbe(container="dvd")


def test_a_vob_whose_clock_restarts_claims_no_duration(tmp_path):
    path = make_video(tmp_path / "a.vob")
    path.write_bytes(path.read_bytes() * 60)
    assert probe_video(str(path)).duration_ms is None


def test_a_missing_file_is_not_bad_media(tmp_path):
    with pytest.raises(FileNotFoundError):
        probe_video(str(tmp_path / "gone.mkv"))


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.avi", "a.ts"])
def test_damage_anywhere_gives_a_probe_or_a_reason(tmp_path, name):
    path = make_video(tmp_path / name, chapters=[0, 1])
    whole, rng = path.read_bytes(), random.Random(name)
    for _ in range(60):
        damaged = bytearray(whole)
        for _ in range(rng.randrange(1, 12)):
            damaged[rng.randrange(-2000, 2000)] = rng.randrange(256)
        path.write_bytes(damaged)
        with suppress(BadMediaError):
            assert probe_video(str(path)).streams
