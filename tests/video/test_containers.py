import os

import pytest

from shelflist_media.containers import open_container
from shelflist_media.errors import BadMediaError
from tests.support.videos import make_video


def codecs(location):
    with open_container(str(location)) as container:
        return [stream.codec_context.name for stream in container.streams]


@pytest.mark.parametrize(
    "name", ["concat:a|b.mkv", "pipe:0.mkv", "Frame %d.jpg", "a?b#c.mkv", os.fsdecode(b"\xe9.mkv")]
)
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    make_video(tmp_path / "film.mkv").rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert codecs(name) == ["h264", "aac"]


@pytest.mark.parametrize("name", ["list.mkv", "list.m3u8"])
@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls"],
)
def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch, name, script):
    make_video(tmp_path / "other.ts")
    (tmp_path / name).write_text(script)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadMediaError, match="not in a known video format"):
        codecs(tmp_path / name)
