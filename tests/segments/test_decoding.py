import numpy as np
import pytest

from shelflist_media.containers import open_container
from shelflist_segments.decoding import decode
from shelflist_segments.fingerprint import RATE, fingerprint, similarity
from tests.segments.sounds import Episode, tune, write_episode

PCM = Episode(0).add(tune(1, 30)).pcm


def decoded(path, start, seconds):
    with open_container(str(path)) as container:
        return decode(container, container.streams.audio[0], start, seconds * RATE)


def likeness(pcm, start):
    """Compare with the source, allowing for the delay that an encoder adds."""
    heard = fingerprint(pcm)
    sources = (PCM[round((start + lag) * RATE) :][: len(pcm)] for lag in np.arange(-4, 5) / 50)
    return max(similarity(heard, fingerprint(source)).mean() for source in sources)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mkv", "-c:a aac -ar 48000 -ac 2"),
        ("a.mkv", "-c:a eac3 -ar 48000 -ac 6"),
        ("a.mkv", "-c:a libopus -ar 48000"),
        ("a.mp4", "-c:a aac -ar 44100"),
        ("a.avi", "-c:a libmp3lame -ar 32000 -ac 2"),
        ("a.ts", "-c:a mp2 -ar 48000 -output_ts_offset 5000"),
    ],
)
def test_spans_are_read_on_the_files_clock(tmp_path, name, options):
    path = write_episode(tmp_path / name, PCM, options=options)
    with open_container(str(path)) as container:
        stream = container.streams.audio[0]
        for start in (17, 1, 8):
            assert likeness(decode(container, stream, start, 6 * RATE), start) > 0.75


def test_a_hole_in_the_track_does_not_shift_what_follows(tmp_path):
    hole = "-af 'aselect=not(between(t\\,8\\,13))' -c:a flac -frame_size 400"
    pcm = decoded(write_episode(tmp_path / "a.mkv", PCM, options=hole), 0, 25)
    assert not pcm[10 * RATE : 12 * RATE].any()
    assert likeness(pcm[16 * RATE :], 16) > 0.9


def test_a_broadcast_may_change_its_channels_midway(tmp_path):
    ac3 = "-c:a ac3 -ar 48000 -avoid_negative_ts disabled"
    stereo = write_episode(tmp_path / "1.ts", PCM[: 15 * RATE], options=f"{ac3} -ac 2")
    later = f"{ac3} -ac 6 -output_ts_offset 15"
    surround = write_episode(tmp_path / "2.ts", PCM[15 * RATE :], options=later)
    (tmp_path / "a.ts").write_bytes(stereo.read_bytes() + surround.read_bytes())
    assert likeness(decoded(tmp_path / "a.ts", 5, 20), 5) > 0.75


def test_damage_costs_only_the_damaged_moment(tmp_path):
    path = write_episode(tmp_path / "a.ts", PCM, options="-c:a aac -ar 48000")
    contents = bytearray(path.read_bytes())
    for at in range(len(contents) // 3, len(contents) // 3 + 6000, 47):
        contents[at] ^= 0x55
    path.write_bytes(contents)
    assert likeness(decoded(path, 0, 28)[18 * RATE :], 18) > 0.75


def test_past_the_end_is_silence(tmp_path):
    pcm = decoded(write_episode(tmp_path / "a.mkv", PCM), 25, 10)
    assert pcm[: 4 * RATE].any()
    assert not pcm[6 * RATE :].any()
