"""Stills, crop and subtitles through the real services."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from PIL import Image, ImageStat

from shelflist_actions.registration import Root, register
from shelflist_analyzer.video.subtitles import models
from shelflist_events.base import Outcome
from shelflist_events.frames import CropsDetected, StillsTaken
from shelflist_events.libraries import LibraryOptions
from shelflist_events.probes import VideosProbed
from shelflist_events.subtitles import SubtitlesExtracted
from shelflist_events.work import ArtifactsLost
from tests.support.instance import eventually
from tests.support.videos import H264, ffmpeg, make_video, srt
from tests.video.pgs import make_film_with_pictures

FILM = "Gale (2001)/Gale (2001).mkv"
LETTERBOXED = f"-vf scale=320:132,pad=320:180:0:24 {H264} -g 5 -c:a flac"
HELLO, HALLO = srt((0.5, 1, "Hello")), srt((0.5, 1, "Hallo"))


@pytest.fixture
def root(tmp_path):
    return tmp_path / "Library"


async def analyze(shelflist, **roots):
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed", **roots)
    return await shelflist.rows()


async def times_done(shelflist, kind):
    return sum(len(fact.outcomes) for fact in await shelflist.facts() if isinstance(fact, kind))


async def stills(shelflist):
    return await shelflist.query(
        "SELECT number, role, artifact FROM images JOIN items ON id = item_id"
        " WHERE source = 'still' ORDER BY number"
    )


def subtitles(shelflist, row):
    return [
        (track["language"], (shelflist.settings.data / track["file"]).read_text())
        for track in row.get("subtitles", ())
    ]


async def test_a_film_gets_its_crop_backdrop_and_subtitles(shelflist, root):
    make_video(root / FILM, options=LETTERBOXED, subtitles=[("eng", HELLO), ("dut", HALLO)])
    rows = await analyze(shelflist, movies=root)
    pictures = await stills(shelflist)

    assert rows[FILM]["crop"] == [320, 132, 0, 24]
    assert subtitles(shelflist, rows[FILM]) == [("en", HELLO), ("nl", HALLO)]
    assert [picture["role"] for picture in pictures] == ["fanart"]
    assert (await shelflist.status()).libraries[0].gaps == {}

    await shelflist.rebuild()
    assert await analyze(shelflist) == rows
    assert await stills(shelflist) == pictures
    for kind in (CropsDetected, StillsTaken, SubtitlesExtracted):
        assert await times_done(shelflist, kind) == 1


async def test_an_edited_flag_is_probed_again_but_keeps_crop_and_still(shelflist, root, tmp_path):
    make_video(tmp_path / "a.mkv", options=LETTERBOXED)
    make_video(root / FILM, options=LETTERBOXED)
    await analyze(shelflist, movies=root)

    ffmpeg("-i a.mkv -c copy -disposition:a forced", tmp_path / "b.mkv").rename(root / FILM)
    assert (await analyze(shelflist))[FILM]["crop"] == [320, 132, 0, 24]
    done = [await times_done(shelflist, it) for it in (VideosProbed, CropsDetected, StillsTaken)]
    assert done == [2, 1, 1]


@pytest.mark.parametrize("readable", [True, False])
async def test_a_replaced_file_keeps_nothing_of_the_former(shelflist, root, readable):
    make_video(root / FILM, options=LETTERBOXED, subtitles=[("eng", HELLO)])
    await analyze(shelflist, movies=root)
    former = await stills(shelflist)

    make_video(root / FILM)
    if not readable:
        os.truncate(root / FILM, 1000)
    row = (await analyze(shelflist))[FILM]
    assert not {"crop", "subtitles"} & row.keys()
    assert ("error" not in row) == readable
    assert len(current := await stills(shelflist)) == readable
    assert current != former


async def test_each_episode_without_local_art_gets_a_still_from_its_slice(shelflist, root):
    paint = "drawbox=c=red:t=fill,drawbox=c=lime:t=fill:enable='between(t,1,2)'"
    path = root / "Voyage/Season 01/Voyage S01E01-E03.mkv"
    make_video(path, seconds=9, chapters=[0, 1, 2], options=f'-vf "{paint}" {H264} -g 2 -an')
    Image.new("RGB", (16, 9)).save(thumb := path.with_name(f"{path.stem}-thumb.jpg"))
    await analyze(shelflist, shows=root)

    second, third = await stills(shelflist)
    assert [(it["number"], it["role"]) for it in (second, third)] == [(2, "thumb"), (3, "thumb")]
    for still, colour in ((second, [0, 255, 0]), (third, [255, 0, 0])):
        with Image.open(shelflist.context.cache.path(still["artifact"])) as image:
            assert ImageStat.Stat(image).mean == pytest.approx(colour, abs=8)

    thumb.unlink()
    await analyze(shelflist)
    assert [still["number"] for still in await stills(shelflist)] == [1, 2, 3]


async def test_a_film_with_a_backdrop_and_a_trailer_get_no_still(shelflist, root):
    make_video(root / FILM)
    make_video(root / "Gale (2001)/Gale (2001)-trailer.mkv")
    Image.new("RGB", (16, 9)).save(root / "Gale (2001)/fanart.jpg")
    await analyze(shelflist, movies=root)
    assert await times_done(shelflist, StillsTaken) == 0


async def test_a_failed_still_is_no_error_once_there_is_a_backdrop(shelflist, root):
    make_video(root / FILM)
    await analyze(shelflist, movies=root)
    (taken,) = await shelflist.query("SELECT * FROM results WHERE job = 'stills'")
    failure = Outcome(taken["subject_id"], taken["input_key"], error="Undecodable.")
    await shelflist.context.record(StillsTaken(outcomes=[failure]))
    assert (await analyze(shelflist))[FILM]["error"] == "Undecodable."

    Image.new("RGB", (16, 9)).save(root / "Gale (2001)/fanart.jpg")
    assert "error" not in (await analyze(shelflist))[FILM]


@pytest.mark.parametrize("has_failed", [True, False])
async def test_a_file_that_can_no_longer_be_sampled_keeps_no_crop_or_still(
    shelflist, root, has_failed
):
    make_video(root / FILM, options=LETTERBOXED)
    await analyze(shelflist, movies=root)
    if has_failed:
        (found,) = await shelflist.query("SELECT * FROM results WHERE job = 'crop'")
        failure = Outcome(found["subject_id"], found["input_key"], error="Undecodable.")
        await shelflist.context.record(CropsDetected(outcomes=[failure]))

    make_video(root / FILM, options=f"{H264} -an -live 1")
    assert not {"duration_ms", "crop", "error"} & (await analyze(shelflist))[FILM].keys()
    assert await stills(shelflist) == []


async def test_a_library_chooses_its_subtitle_languages(shelflist, root):
    async def extracted(**options):
        await shelflist.start("analyzer")
        await register(
            shelflist.context, [Root("movies", str(root), None, LibraryOptions(**options))]
        )
        return [language for language, _ in subtitles(shelflist, (await analyze(shelflist))[FILM])]

    make_video(root / FILM, subtitles=[("eng", HELLO), ("dut", HALLO)])
    assert await extracted(extract_subtitles=False) == []
    assert await extracted(subtitle_languages=("nl",)) == ["nl"]
    assert await extracted() == ["en", "nl"]
    assert await extracted(extract_subtitles=False) == ["en", "nl"]
    assert await times_done(shelflist, SubtitlesExtracted) == 2


async def test_a_missing_model_is_explained_and_fills_once_installed(
    shelflist, root, tmp_path, monkeypatch
):
    english = installed_folder() / "eng.traineddata"
    (tessdata := tmp_path / "tessdata").mkdir()
    monkeypatch.setenv("TESSDATA_PREFIX", str(tessdata))
    monkeypatch.setattr(models, "_LOOK_AT_MOST_EVERY_S", 0.05)
    monkeypatch.setattr(models, "_LOOK_AT_LEAST_EVERY_S", 0.05)
    make_film_with_pictures(root / FILM, "ger")

    async def tracks():
        return subtitles(shelflist, (await shelflist.rows())[FILM])

    await analyze(shelflist, movies=root)
    (blocked,) = (await shelflist.status()).libraries[0].blocked
    assert (blocked.job, blocked.count) == ("subtitles", 1)
    assert "apt-get install tesseract-ocr tesseract-ocr-deu" in blocked.reason
    assert await tracks() == [("en", HELLO)]

    (tessdata / "deu.traineddata").symlink_to(english)

    async def both():
        return len(await tracks()) == 2

    await eventually(both)
    filled = [("en", HELLO), ("de", srt((1, 1.5, "Where were you?")))]
    assert await tracks() == filled

    await shelflist.stop("analyzer")
    (tessdata / "deu.traineddata").unlink()
    await analyze(shelflist)
    assert await tracks() == filled
    assert (await shelflist.status()).libraries[0].gaps == {}


def installed_folder():
    listing = subprocess.check_output(["tesseract", "--list-langs"], text=True)
    return Path(listing.split('"')[1])


async def test_a_language_that_has_no_model_fails_only_its_track(shelflist, root):
    make_film_with_pictures(root / FILM, "zul")
    row = (await analyze(shelflist, movies=root))[FILM]
    assert subtitles(shelflist, row) == [("en", HELLO)]
    assert "language zu cannot be read" in row["error"]
    assert (await shelflist.status()).libraries[0].failed == {"subtitles": 1}
    assert (await shelflist.status()).libraries[0].gaps == {}


async def test_an_extraction_killed_midway_leaves_nothing_and_is_retried(shelflist, root):
    cues = srt((0, 1, "First"), (3, 4, "Last"))
    options = "-c:v rawvideo -pix_fmt yuv420p -an"
    path = make_video(root / FILM, seconds=4, options=options, subtitles=[("eng", cues)])
    size = path.stat().st_size
    shelflist.configure(subtitle_read_mb_s=size / 1.5e6)
    await shelflist.start("analyzer")
    await shelflist.scan("probed", movies=root)

    async def extracting():
        if await shelflist.query("SELECT FROM orders WHERE job = 'subtitles'"):
            return next(filter(has_the_film_open, psutil.Process().children()), None)
        return None

    def has_the_film_open(child):
        with suppress(psutil.Error):
            return any(file.path == str(path) for file in child.open_files())

    (await eventually(extracting)).send_signal(signal.SIGKILL)
    assert not list(shelflist.context.cache.folder.rglob("*.srt"))
    assert subtitles(shelflist, (await analyze(shelflist))[FILM]) == [("en", cues)]


async def test_a_lost_srt_is_extracted_again(shelflist, root):
    make_video(root / FILM, options=f"{H264} -an", subtitles=[("eng", HELLO)])
    (track,) = (await analyze(shelflist, movies=root))[FILM]["subtitles"]
    (lost := shelflist.settings.data / track["file"]).unlink()
    await shelflist.context.record(
        ArtifactsLost(node=shelflist.context.node, artifacts=[lost.name])
    )
    assert subtitles(shelflist, (await analyze(shelflist))[FILM]) == [("en", HELLO)]
