import pytest
from PIL import Image, ImageStat

from shelflist_analyzer.video.frames import FrameSampler
from shelflist_analyzer.video.stills import take_still
from shelflist_media.containers import open_container
from tests.support.videos import H264, ffmpeg

BLACK = "drawbox=c=black:t=fill"


def clip(path, filters="null", options="-g 4", size="160x90"):
    source = f"testsrc2=size={size}:rate=4:duration=12"
    return ffmpeg(f'-f lavfi -i {source} -vf "{filters}" {H264} {options}', path)


def still(path, start_ms=0, end_ms=12_000):
    with open_container(str(path)) as container:
        return take_still(FrameSampler(container), start_ms, end_ms)


def colour(image):
    return ImageStat.Stat(image).mean


@pytest.mark.parametrize(
    ("name", "keyframes"), [("a.mkv", 4), ("a.mp4", 999), ("a.ts", 4), ("a.ts", 28), ("a.ts", 999)]
)
def test_each_slice_has_a_still_of_its_own(tmp_path, name, keyframes):
    filters = "drawbox=c=red:t=fill,drawbox=c=lime:t=fill:enable='gte(t,6)'"
    path = clip(tmp_path / name, filters, f"-g {keyframes}")
    assert colour(still(path, 0, 6_000)) == pytest.approx([255, 0, 0], abs=8)
    assert colour(still(path, 6_000, 12_000)) == pytest.approx([0, 255, 0], abs=8)


@pytest.mark.parametrize("blank", ["black", "white"])
def test_a_blank_middle_is_passed_over(tmp_path, blank):
    path = clip(tmp_path / "a.mkv", f"drawbox=c={blank}:t=fill:enable='between(t,3.5,8.5)'")
    assert min(ImageStat.Stat(still(path)).stddev) > 50


def test_a_dark_film_has_a_still_and_a_black_one_has_none(tmp_path):
    assert 5 < colour(still(clip(tmp_path / "a.mkv", "lutyuv=y=16+val/8:u=128:v=128")))[0] < 32
    assert still(clip(tmp_path / "b.mkv", BLACK)) is None


@pytest.mark.parametrize(
    ("size", "filters", "shown"),
    [("180x144", "setdar=16/9", (256, 144)), ("1920x800", "null", (1280, 533))],
)
def test_a_still_has_the_shape_that_a_player_shows(tmp_path, size, filters, shown):
    assert still(clip(tmp_path / "a.mkv", filters, size=size)).size == shown


@pytest.mark.parametrize(
    ("filters", "shown"),
    [
        ("scale=320:132,pad=320:180:0:24", (320, 132)),
        ("scale=240:180,pad=320:180:40:0", (240, 180)),
    ],
)
def test_a_still_has_no_black_bars(tmp_path, filters, shown):
    assert still(clip(tmp_path / "a.mkv", f"{filters},setsar=1")).size == shown


def test_a_phone_video_stands_upright(tmp_path):
    clip(tmp_path / "flat.mp4")
    path = ffmpeg("-i flat.mp4 -c copy -metadata:s:v rotate=90", tmp_path / "a.mp4")
    upright = Image.open(ffmpeg("-ss 6 -i a.mp4 -frames:v 1", tmp_path / "upright.png"))
    image = still(path)
    top = (0, 0, upright.width, 20)
    assert image.size == upright.size
    assert colour(image.crop(top)) == pytest.approx(colour(upright.crop(top)), abs=10)


@pytest.mark.parametrize(("transfer", "white"), [("smpte2084", 143), ("arib-std-b67", 180)])
def test_hdr_white_is_not_grey(tmp_path, transfer, white):
    options = f"-g 4 -pix_fmt yuv420p10le -color_trc {transfer} -colorspace bt2020nc"
    path = clip(tmp_path / "a.mkv", f"format=yuv420p,lutyuv=y={white}:u=128:v=128", options)
    assert colour(still(path)) == pytest.approx([225] * 3, abs=10)


def test_the_still_comes_from_the_film_and_not_its_cover(tmp_path):
    clip(tmp_path / "film.mkv")
    Image.new("RGB", (600, 900), "red").save(tmp_path / "cover.jpg")
    options = "-i film.mkv -c copy -attach cover.jpg -metadata:s:t mimetype=image/jpeg"
    assert still(ffmpeg(options, tmp_path / "a.mkv")).size == (160, 90)
