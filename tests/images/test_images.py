import io
import random
from contextlib import suppress

import blurhash
import pytest
from PIL import Image, ImageChops, ImageCms, ImageOps, ImageStat

from shelflist_analyzer.images.covers import keep_cover
from shelflist_analyzer.images.hashing import hash_image
from shelflist_media import images
from shelflist_media.cache import Cache
from shelflist_media.errors import BadMediaError
from shelflist_media.images import open_picture
from tests.support.documents import damaged, picture, png_claiming, saved
from tests.support.videos import ffmpeg

ORANGE = (200, 100, 50)
FLAT = Image.new("RGB", (300, 450), ORANGE)


@pytest.fixture
def hashed(tmp_path):
    def hashed(contents):
        (tmp_path / "poster.jpg").write_bytes(contents)  # Whatever it holds.
        return hash_image(tmp_path / "poster.jpg")

    return hashed


def average(code):
    """Return a BlurHash's mean colour, which is its third to sixth character in base 83."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz#$%*+,-.:;=?@[]^_{|}~"
    value = sum(digits.index(digit) * 83**place for place, digit in enumerate(code[5:1:-1]))
    return tuple(value.to_bytes(3))


def ycck():
    """Pillow writes no YCCK. So write those channels as if CMYK, and then set Adobe's marker."""
    inks = Image.new("RGB", FLAT.size, tuple(255 - level for level in ORANGE)).convert("YCbCr")
    channels = [band.point(lambda level: 255 - level) for band in inks.split()]
    jpeg = saved(Image.merge("CMYK", [*channels, Image.new("L", FLAT.size, 0)]), "JPEG")
    transform = jpeg.index(b"Adobe") + 11
    return jpeg[:transform] + b"\2" + jpeg[transform + 1 :]


ENCODINGS = {
    "progressive": lambda: saved(FLAT, "JPEG", progressive=True),
    "cmyk": lambda: saved(FLAT.convert("CMYK"), "JPEG"),
    "ycck": ycck,
    "wrong profile": lambda: saved(
        FLAT, "JPEG", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()
    ),
    "broken profile": lambda: saved(FLAT, "JPEG", icc_profile=b"junk"),
    "broken exif": lambda: saved(FLAT, "JPEG", exif=b"Exif\0\0junk junk junk"),
    "palette": lambda: saved(FLAT.quantize(), "PNG"),
    "opaque alpha": lambda: saved(FLAT.convert("RGBA"), "PNG"),
    "animation": lambda: saved(FLAT, "GIF", save_all=True, append_images=[FLAT.convert("L")]),
} | {
    kind: lambda kind=kind: saved(FLAT, kind)
    for kind in ("JPEG", "PNG", "WEBP", "AVIF", "BMP", "TIFF")
}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_gives_the_pictures_colour(hashed, encoding):
    found = hashed(ENCODINGS[encoding]())
    assert (found.width, found.height) == (300, 450)
    assert average(found.blurhash) == pytest.approx(ORANGE, abs=4)


def test_sixteen_bit_grey_is_scaled_and_not_clipped(hashed):
    found = hashed(picture(0x4040, kind="PNG", mode="I;16"))
    assert average(found.blurhash) == pytest.approx((64, 64, 64), abs=1)


@pytest.mark.parametrize(
    "contents",
    [
        picture((255, 0, 0, 0), kind="PNG", mode="RGBA"),
        picture((255, 0), kind="PNG", mode="LA"),
        picture(0, kind="PNG", mode="P", transparency=0),
    ],
    ids=["rgba", "la", "palette"],
)
def test_colour_under_transparency_stays_hidden(hashed, contents):
    assert average(hashed(contents).blurhash) == (128, 128, 128)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(kind, orientation):
    stored, exif = Image.new("L", (64, 32)), Image.Exif()
    stored.paste(255, (0, 0, 32, 16))
    exif[0x0112] = orientation
    contents = saved(stored, kind, exif=exif)
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(contents))).convert("RGB")
    found = open_picture(contents, 64)
    assert (found.width, found.height) == expected.size
    assert found.image.tobytes() == expected.tobytes()


def test_the_hash_looks_like_that_of_the_full_picture(hashed):
    wash = Image.frombytes("RGB", (3, 3), random.Random(1).randbytes(27)).resize((400, 600))
    ours, full = hashed(saved(wash, "JPEG")).blurhash, blurhash.encode(wash.copy(), 3, 4)
    levels = zip(*(blurhash.decode(code, 8, 8).tobytes() for code in (ours, full)), strict=True)
    assert sum(abs(a - b) for a, b in levels) / (8 * 8 * 3) < 6


def test_bands_join_without_seams():
    slope = Image.linear_gradient("L").resize((1501, 2003))
    column = open_picture(saved(slope, "PNG"), 100).image.getchannel(0).crop((5, 0, 6, 100))
    assert list(column.tobytes()) == pytest.approx([2.56 * row + 1 for row in range(100)], abs=2)


@pytest.mark.parametrize("size", [(1, 1), (5000, 1), (1, 5000)])
def test_slivers_are_hashed(hashed, size):
    found = hashed(picture(size=size, kind="PNG"))
    assert ((found.width, found.height), average(found.blurhash)) == (size, (255, 0, 0))


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        (b"", "not a JPEG"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a JPEG"),
        (saved(Image.effect_noise((200, 200), 50), "JPEG")[:3000], "cut short"),
        (png_claiming(10_000, 10_000), "cut short"),
        (png_claiming(50_000, 50_000), "250 megapixels"),
        (png_claiming(1, 40_000_000), "a side of over"),
    ],
    ids=["empty", "postscript", "truncated", "huge", "bomb", "thread"],
)
def test_bad_images_give_their_reason(hashed, contents, reason):
    with pytest.raises(BadMediaError, match=reason):
        hashed(contents)


def test_a_missing_file_is_not_a_bad_one(tmp_path):
    with pytest.raises(FileNotFoundError):
        hash_image(tmp_path / "gone.jpg")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF"])
def test_damage_gives_a_hash_or_a_reason(hashed, kind):
    rng, whole = random.Random(kind), saved(Image.linear_gradient("L").resize((40, 40)), kind)
    for _ in range(60):
        with suppress(BadMediaError):
            assert blurhash.is_valid_blurhash(hashed(damaged(whole, rng)).blurhash)


def test_the_first_readable_cover_is_kept_as_it_is(tmp_path):
    cache = Cache(tmp_path)
    cover = keep_cover([b"junk", picture(kind="PNG"), picture()], cache)
    assert cover.artifact.endswith(".png")
    assert cache.path(cover.artifact).read_bytes() == picture(kind="PNG")


def test_a_large_cover_is_shrunk(tmp_path):
    cache = Cache(tmp_path)
    cover = keep_cover([picture(size=(3000, 300), kind="PNG")], cache)
    with Image.open(cache.path(cover.artifact)) as kept:
        assert (kept.format, kept.size) == ("JPEG", (2000, 200))


def test_an_unreadable_cover_leaves_no_artifact(tmp_path):
    with pytest.raises(BadMediaError, match="cover is unreadable"):
        keep_cover([picture()[:-30]], Cache(tmp_path))
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "LA"])
def test_a_png_too_large_for_memory_is_decoded_in_bands(monkeypatch, mode):
    slope = Image.radial_gradient("L").resize((301, 403))
    channels = [slope, Image.effect_noise(slope.size, 40), slope.rotate(30), slope.rotate(60)]
    contents = saved(Image.merge(mode, channels[: len(mode)]), "PNG")
    whole = open_picture(contents, 100)
    monkeypatch.setattr(images, "MAX_DECODING_BYTES", 1000)
    monkeypatch.setattr(images, "_BAND_PIXELS", 5000)
    assert open_picture(contents, 100) == whole
    with pytest.raises(BadMediaError, match="cut short"):
        open_picture(contents[:-500], 100)
    with pytest.raises(BadMediaError, match="too large to decode"):
        open_picture(saved(slope, "BMP"), 100)


@pytest.mark.parametrize("pixels", ["rgb24", "rgba", "rgb48be", "rgba64be", "ya16be", "gray16be"])
@pytest.mark.parametrize("options", ["", "-flags +ildct"], ids=["plain", "interlaced"])
def test_a_large_png_of_any_depth_or_order_gives_its_picture(
    monkeypatch, tmp_path, pixels, options
):
    colours = "c0=0xc04020:c1=0x2060e0"  # The seed does not fix them.
    source = f"-f lavfi -i gradients=size=803x605:seed=1:{colours} -frames:v 1 -pred mixed"
    contents = ffmpeg(f"{source} -pix_fmt {pixels} {options}", tmp_path / "a.png").read_bytes()
    whole = open_picture(contents, 32)
    monkeypatch.setattr(images, "MAX_DECODING_BYTES", 1000)
    monkeypatch.setattr(images, "_BAND_PIXELS", 2000)
    banded = open_picture(contents, 32)
    assert (banded.width, banded.height, banded.image.size) == (803, 605, whole.image.size)
    assert max(ImageStat.Stat(ImageChops.difference(banded.image, whole.image)).mean) < 2
    with pytest.raises(BadMediaError, match="cut short"):
        open_picture(contents[:-500], 32)
