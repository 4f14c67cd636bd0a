import random

import pytest
from msgspec.structs import astuple
from PIL import Image

from shelflist_analyzer.video.bars import Bar, Bars, agreed_picture
from shelflist_analyzer.video.crop import detect_crop
from shelflist_events.frames import CropSpec
from shelflist_media.errors import BadMediaError
from tests.support.videos import ffmpeg

X264 = "-c:v libx264 -preset veryfast -pix_fmt yuv420p -g 4"
X265 = "-c:v libx265 -preset ultrafast -g 4 -x265-params log-level=none:pools=none"
SCOPE = "scale=480:202,pad=480:270:0:34"
DARK = "lutyuv=y=18+val/24:u=128:v=128"
BLACK = "drawbox=c=black:t=fill"
EARLY = "enable='lt(t,9)'"


def clip(path, filters, encoder=X264):
    source = "testsrc2=size=480x270:rate=4:duration=12"
    return ffmpeg(f'-f lavfi -i {source} -vf "{filters}" {encoder}', path)


def crop_of(path):
    picture = detect_crop(str(path), CropSpec(node="", location="", duration_ms=12_000), None).crop
    return picture and astuple(picture)


@pytest.mark.parametrize(
    ("filters", "picture"),
    [
        (SCOPE, (480, 202, 0, 34)),
        ("scale=360:270,pad=480:270:60:0", (360, 270, 60, 0)),
        ("scale=360:202,pad=480:270:60:34", (360, 202, 60, 34)),
        ("scale=480:200,pad=480:270:0:20", (480, 200, 0, 20)),
        ("scale=480:262,pad=480:270:0:0", (480, 262, 0, 0)),
        (f"{DARK},{SCOPE}", (480, 202, 0, 34)),
        (f"eq=brightness=-0.45,{SCOPE}", (480, 202, 0, 34)),
        (f"{SCOPE},noise=c0s=6:c0f=t", (480, 202, 0, 34)),
        (f"{SCOPE},fade=in:st=3:d=3", (480, 202, 0, 34)),
        (f"{SCOPE},drawbox=200:244:80:12:white:fill:enable='gt(t,8)'", (480, 222, 0, 34)),
        (f"{SCOPE},{BLACK}:h=60:{EARLY},{BLACK}:y=210:{EARLY}", (480, 202, 0, 34)),
    ],
    ids=[
        "letterbox", "pillarbox", "windowbox", "off-centre", "padded", "dark", "crushed",
        "grainy bars", "black opening", "burnt-in subtitle", "two ratios",
    ],
)  # fmt: skip
def test_the_crop_holds_all_picture_seen(tmp_path, filters, picture):
    assert crop_of(clip(tmp_path / "a.mkv", filters)) == pytest.approx(picture, abs=2)


@pytest.mark.parametrize(
    "filters",
    [
        "null",
        f"{BLACK}:h=34:{EARLY},{BLACK}:y=236:{EARLY}",
        DARK,
        f"{DARK},drawbox=0:60:480:150:gray:fill",
        BLACK,
        f"{BLACK},drawbox=140:80:200:110:white:fill",
        f"{BLACK}:h=90",
        "geq=lum='16+max(0,150-1.5*hypot(X-240,Y-135))':cb=128:cr=128",
        "geq=lum='16+max(0,30-0.3*abs(Y-135))':cb=128:cr=128",
        "vignette=PI/3",
        "lutyuv=y=30:u=128:v=128,vignette=PI/3",
        f"{SCOPE},{BLACK}:enable='not(between(t,5,5.5))'",
    ],
    ids=[
        "no bars", "2.39 and 1.78", "very dark", "lit band in the dark", "black", "lit window",
        "night sky", "spotlight", "fading edges", "vignette", "dark vignette", "one lit moment",
    ],
)  # fmt: skip
def test_no_bars_or_doubtful_ones_give_no_crop(tmp_path, filters):
    assert crop_of(clip(tmp_path / "a.mkv", filters)) is None


@pytest.mark.parametrize(
    ("name", "encoder"),
    [
        ("a.mkv", f"{X265} -pix_fmt yuv420p10le"),
        ("a.mp4", f"{X264} -crf 36"),
        ("a.mp4", f"{X264} -pix_fmt yuvj420p"),
        ("a.mp4", f"{X264} -g 999 -sc_threshold 0"),
        ("a.ts", X264),
        ("a.ts", f"{X264} -g 999 -sc_threshold 0"),
        ("a.flv", f"{X264} -g 999 -sc_threshold 0"),
        ("a.wmv", "-c:v wmv2 -q:v 6 -g 999"),
        ("a.mpg", "-r 25 -q:v 6 -g 250"),
        ("a.m2ts", f"{X264} -x264-params open-gop=1"),
        ("a.avi", "-c:v mpeg4 -q:v 8 -g 4 -bf 2"),
        ("a.vob", "-r 25 -q:v 6"),
        ("a.webm", "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -g 4"),
        ("a.mkv", "-c:v libaom-av1 -cpu-used 8 -usage realtime -g 4"),
        ("a.mov", "-c:v qtrle -g 4"),
    ],
)
def test_every_format_gives_the_same_crop(tmp_path, name, encoder):
    found = crop_of(clip(tmp_path / name, SCOPE, encoder))
    assert found == pytest.approx((480, 202, 0, 34), abs=4)


def test_a_change_of_ratio_between_keyframes_is_seen(tmp_path):
    filters = f"{BLACK}:h=34:{EARLY},{BLACK}:y=236:{EARLY}"
    assert crop_of(clip(tmp_path / "a.mkv", filters, f"{X264} -g 999 -sc_threshold 0")) is None


def test_the_crop_comes_from_the_film_and_not_its_cover(tmp_path):
    clip(tmp_path / "film.mkv", SCOPE)
    Image.new("RGB", (600, 900), "red").save(tmp_path / "cover.jpg")
    path = ffmpeg("-i cover.jpg -i film.mkv -map 0 -map 1 -c copy", tmp_path / "a.mkv")
    assert crop_of(path) == (480, 202, 0, 34)


def test_a_film_with_no_decodable_frame_says_so(tmp_path):
    path = clip(tmp_path / "a.mp4", SCOPE)
    data = path.read_bytes()
    start, end = data.index(b"mdat") + 4, data.rindex(b"moov") - 4
    path.write_bytes(data[:start] + bytes(end - start) + data[end:])
    with pytest.raises(BadMediaError, match="No frame"):
        crop_of(path)


def test_no_agreement_ever_cuts_into_a_sample():
    rng, crops = random.Random(1), 0
    for _ in range(2000):
        frames = [
            Bars(*(Bar(rng.choice([0, 3, 41, 44, 45, 90]), rng.random() < 0.7) for _ in range(4)))
            for _ in range(rng.randrange(5))
        ]
        if box := agreed_picture(frames, 640, 360):
            crops += 1
            cuts = box.x, 640 - box.x - box.width, box.y, 360 - box.y - box.height
            assert all(c <= b.depth for bars in frames for c, b in zip(cuts, bars, strict=True))
    assert crops > 100
