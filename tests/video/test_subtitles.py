import errno
import io

import psutil
import pysubs2
import pytest

from shelflist_analyzer.video.subtitles import bitmap_track, cues, extraction
from shelflist_analyzer.video.subtitles.extraction import extract_subtitles
from shelflist_events.subtitles import SubtitlesSpec, SubtitleTrack, WantedTrack
from shelflist_media import containers
from shelflist_media.cache import Cache
from shelflist_media.tesseract import installed_models
from tests.support.videos import H264, ffmpeg, make_video, srt
from tests.video.pgs import Look, write_sup

SPEECH = [(1, 2.5, "Where were you?"), (3, 4, "At the harbour,\nwaiting for the boat.")]
TEXT = srt((0.5, 1.25, "<i>Καλημέρα</i> & 你好"), (2, 3, "One,\ntwo"))
ASS = r"""[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\an8\blur2}Well,\hthen\N\N{\i1}go{\i0}
Dialogue: 1,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\an8\bord4}Well,\hthen\N\N{\i1}go{\i0}
Dialogue: 0,0:00:01.50,0:00:03.00,Default,,0,0,0,,{\p1}m 0 0 l 10 10{\p0}
"""


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


def extract(path, models, cache, rate=None):
    tracks = [WantedTrack(index=i, is_bitmap=bool(m), model=m) for i, m in models.items()]
    spec = SubtitlesSpec(node="", location="", size=0, tracks=tracks, bytes_per_second=rate)
    return extract_subtitles(str(path), spec, cache).tracks


def text_of(track, cache):
    return cache.path(track.artifact).read_text(encoding="utf-8")


def cues_of(track, cache):
    events = pysubs2.SSAFile.from_string(text_of(track, cache))
    return [(round(e.start / 1000, 1), round(e.end / 1000, 1), e.plaintext) for e in events]


def mux(folder, source, codec, name="a.mkv"):
    make_video(folder / "film.mkv", seconds=5, options=f"-an {H264}")
    ends = "-fix_sub_duration" if codec in ("dvdsub", "dvbsub") else ""
    options = f"-copyts -i film.mkv {ends} -i {source} -map 0 -map 1 -c copy -c:s {codec}"
    return ffmpeg(options, folder / name)


@pytest.mark.parametrize(
    ("codec", "name"),
    [("srt", "a.mkv"), ("ass", "a.mkv"), ("webvtt", "a.mkv"), ("mov_text", "a.mp4")],
)
def test_text_codecs_become_the_same_srt(tmp_path, cache, codec, name):
    (tmp_path / "a.srt").write_text(TEXT, encoding="utf-8")
    (track,) = extract(mux(tmp_path, "a.srt", codec, name), {1: None}, cache)
    assert text_of(track, cache) == TEXT


def test_typesetting_leaves_only_the_words(tmp_path, cache):
    (tmp_path / "a.ass").write_text(ASS)
    (track,) = extract(mux(tmp_path, "a.ass", "copy"), {1: None}, cache)
    assert text_of(track, cache) == srt((1, 2, "Well, then\n<i>go</i>"))


@pytest.mark.parametrize(
    ("codec", "name", "look"),
    [
        ("copy", "a.mkv", Look()),
        ("copy", "a.mkv", Look(fill="blue")),
        ("copy", "a.mkv", Look(fill="black", outline="white")),
        ("copy", "a.mkv", Look(fade=(0.1, 0.5, 1))),
        ("copy", "a.m2ts", Look()),
        ("dvdsub", "a.mkv", Look(screen=(720, 480), size=28)),
        ("dvdsub", "a.mp4", Look(screen=(720, 480), size=28, fill="yellow")),
        ("dvbsub", "a.ts", Look(screen=(720, 576), size=30)),
    ],
    ids=["pgs", "blue", "dark on light", "fading in", "blu-ray", "vobsub", "vobsub mp4", "dvb"],
)
def test_bitmaps_are_read_with_their_times(tmp_path, cache, codec, name, look):
    write_sup(tmp_path / "a.sup", SPEECH, look)
    (track,) = extract(mux(tmp_path, "a.sup", codec, name), {1: "eng"}, cache)
    assert cues_of(track, cache) == SPEECH


def test_cues_keep_their_text_across_batches_and_unreadable_pictures(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(bitmap_track, "_BATCH_PAGES", 3)
    spoken = ["Monday", ".", "Tuesday", "Friday", "Sunday"]
    write_sup(tmp_path / "a.sup", [(n, n + 0.5, text) for n, text in enumerate(spoken)])
    (track,) = extract(mux(tmp_path, "a.sup", "copy"), {1: "eng"}, cache)
    days = [(start, text) for start, _, text in cues_of(track, cache) if start != 1]
    assert days == [(0, "Monday"), (2, "Tuesday"), (3, "Friday"), (4, "Sunday")]


def test_thirty_tracks_cost_one_paced_read(tmp_path, cache, monkeypatch):
    tracks = [("eng", srt((1, 2, f"Track {n}"), (8, 9, "End"))) for n in range(30)]
    options = "-c:v rawvideo -pix_fmt yuv420p -c:a flac"
    path = make_video(tmp_path / "a.mkv", seconds=10, options=options, subtitles=tracks)
    size, pauses = path.stat().st_size, []
    monkeypatch.setattr(extraction.time, "monotonic", lambda: sum(pauses))
    monkeypatch.setattr(extraction.time, "sleep", pauses.append)
    before = psutil.Process().io_counters().read_chars

    results = extract(path, dict.fromkeys(range(2, 32)), cache, size // 20)

    assert psutil.Process().io_counters().read_chars - before < size * 1.2
    assert sum(pauses) == pytest.approx(20, rel=0.1)
    assert [text_of(track, cache) for track in results] == [text for _, text in tracks]


def test_a_read_that_fails_midway_stores_nothing(tmp_path, cache, monkeypatch):
    class FailingDisk(io.FileIO):
        def read(self, size=-1):
            if self.tell() > path.stat().st_size * 0.8:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    options = "-c:v rawvideo -pix_fmt yuv420p -c:a flac"
    path = make_video(tmp_path / "a.mkv", seconds=10, options=options, subtitles=[("eng", TEXT)])
    monkeypatch.setattr(containers, "_open", FailingDisk)
    with pytest.raises(OSError, match="Input/output error"):
        extract(path, {2: None}, cache)
    assert not cache.artifacts.exists()


def test_each_track_has_its_own_result(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(cues, "MAX_CUES", 2)
    endless = srt(*((n / 10, n / 10 + 0.1, "La") for n in range(3)))
    tracks = [("eng", endless), ("eng", srt((0, 1, "<i></i>"))), ("gre", TEXT), ("fre", TEXT)]
    path = make_video(tmp_path / "a.mkv", seconds=4, subtitles=tracks)
    too_long, _, good = extract(path, dict.fromkeys([2, 3, 4]), cache)
    assert too_long == SubtitleTrack(index=2, error="The track has more than 2 cues.")
    assert (good.index, cues_of(good, cache)[1][2]) == (4, "One,\ntwo")


def test_tesseract_says_which_models_it_has(monkeypatch, tmp_path):
    assert "eng" in installed_models()
    monkeypatch.setenv("PATH", str(tmp_path))
    assert installed_models() == ()
