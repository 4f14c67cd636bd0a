import os

import pytest

from shelflist_gateway.files.links import open_media
from tests.support.audio import tone
from tests.support.documents import comic, epub, pdf, picture, zip_of
from tests.support.videos import make_video, srt


def through_link(tmp_path, target, contents, kind):
    (tmp_path / target).write_bytes(contents)
    (tmp_path / "link").symlink_to(target)
    with open_media(str(tmp_path / "link"), kind) as file:
        return file.read()


@pytest.mark.parametrize("extension", ["mkv", "mp4", "avi", "ts", "m2ts", "mpg"])
def test_a_link_to_a_video_works_whatever_the_target_is_called(tmp_path, extension):
    contents = make_video(tmp_path / f"clip.{extension}", seconds=1).read_bytes()
    assert through_link(tmp_path, "3f9a", contents, "video") == contents


@pytest.mark.parametrize("extension", ["mp3", "flac", "m4a", "opus", "wav"])
def test_a_link_to_audio_works(tmp_path, extension):
    assert through_link(tmp_path, "3f9a", tone(extension), "audio") == tone(extension)


@pytest.mark.parametrize(
    ("kind", "target", "contents"),
    [
        ("image", "3f9a", picture(kind="WEBP")),
        ("subtitle", "3f9a", srt((1, 2, "Rain")).encode("utf-16")),
        ("document", "3f9a", pdf("red")),
        ("document", "Saga.CBZ", comic()),
        ("document", "Tin Roofs.epub", epub()),
    ],
    ids=range(5),
)
def test_a_link_to_other_media_works(tmp_path, kind, target, contents):
    assert through_link(tmp_path, target, contents, kind) == contents


@pytest.mark.parametrize("kind", ["video", "audio", "image", "subtitle", "document", "trickplay"])
@pytest.mark.parametrize(
    ("target", "contents"),
    [
        ("notes.mkv", b"the free room's code is 1234\n"),
        ("hosts", b"MAC address of the router\n"),
        ("server.log", b"12:00:01.100 to 12:00:02.200 someone signed in\n"),
        ("backup.zip", zip_of({"1.jpg": picture()})),
        ("empty", b""),
    ],
    ids=range(5),
)
def test_a_link_to_anything_else_is_not_there(tmp_path, kind, target, contents):
    with pytest.raises(FileNotFoundError):
        through_link(tmp_path, target, contents, kind)


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "Film.mkv")
    with pytest.raises(FileNotFoundError):
        open_media(str(tmp_path / "Film.mkv"), "video")
