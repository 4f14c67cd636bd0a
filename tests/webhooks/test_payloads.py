import json
import random
from pathlib import Path

import pytest

from shelflist_gateway.webhooks.paths import local_folder
from shelflist_gateway.webhooks.payloads import MAX_FOLDERS, MAX_PAYLOAD_BYTES, folders_to_rescan
from shelflist_runtime.errors import UsageError

SERIES = {"series": {"id": 1, "path": "/tv/Lab", "tvdbId": 0}}
MOVIE = {"movie": {"folderPath": "/movies/Gold (2016)"}}
ARTIST = {"artist": {"path": "D:\\Music\\Björk"}}
MAPPINGS = {
    "/tv": "/mnt/shows",
    "/tv/anime/": "/mnt/anime",
    "D:\\Music": "/mnt/music",
    "E:": "/mnt/e",
    "\\\\nas\\films": "/mnt/films",
}


def event(kind, about, **more):
    return json.dumps({"eventType": kind, **about, **more}).encode()


def moved(old, new):
    return [{"previousPath": old, "path": new}]


@pytest.mark.parametrize(
    ("body", "folders"),
    [
        (b'{"path": "/tv/Lab/Season 01/"}', ["/tv/Lab/Season 01"]),
        (b'\xef\xbb\xbf{"path": "/tv/Lab"}\r\n', ["/tv/Lab"]),
        (event("Download", SERIES, episodeFile={"sourcePath": "/downloads/a.mkv"}), ["/tv/Lab"]),
        (event("Download", SERIES, episodeFiles=[{"path": "/tv/Lab/S1/a.mkv"}]), ["/tv/Lab"]),
        (event("Download", SERIES, deletedFiles=[{"path": "/tv/Lab/S1/a.mkv"}]), ["/tv/Lab"]),
        (event("EpisodeFileDelete", SERIES), ["/tv/Lab"]),
        (event("SeriesDelete", SERIES, deletedFiles=True), ["/tv/Lab"]),
        (event("Download", MOVIE), ["/movies/Gold (2016)"]),
        (event("MovieFileDelete", MOVIE), ["/movies/Gold (2016)"]),
        (event("MovieDelete", MOVIE, deletedFiles=False), ["/movies/Gold (2016)"]),
        (event("Retag", ARTIST), ["D:\\Music\\Björk"]),
        (event("AlbumDelete", ARTIST, deletedFiles=True), ["D:\\Music\\Björk"]),
        (event("ArtistDelete", ARTIST), ["D:\\Music\\Björk"]),
        (
            event("Rename", SERIES, renamedEpisodeFiles=moved("/tv/Lab 2/a", "/tv/Lab/S1/a")),
            ["/tv/Lab", "/tv/Lab 2"],
        ),
        (
            event("Rename", MOVIE, renamedMovieFiles=moved("/old/G/a", "/movies/Gold (2016)/a")),
            ["/movies/Gold (2016)", "/old/G"],
        ),
        (
            event("Rename", ARTIST, renamedTrackFiles=moved("d:\\music\\BJÖRK\\A\\1", None)),
            ["D:\\Music\\Björk"],
        ),
        (event("Test", {"series": {"path": "C:\\testpath"}}), []),
        (event("Test", {"series": 7}), []),
        (event("Grab", SERIES), []),
        (event("MovieAdded", MOVIE), []),
        (event("Health", {"path": "/tv"}), []),
        (event("SomethingNew", SERIES), []),
    ],
)
def test_body_names_its_folders(body, folders):
    assert folders_to_rescan(body) == folders


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not the expected JSON"),
        (b"path=/tv", "not the expected JSON"),
        (b"[]", "Expected `object`"),
        (b"{}", "neither"),
        (b'{"path": 7}', r"\$\.path"),
        (b'{"path": "/tv/\xe9"}', "UTF-8"),
        (b'{"path": "Lab"}', "not absolute"),
        (b'{"path": "/tv/a\\u0000"}', "no file name can"),
        (event("Download", {}), "names no series.path"),
        (b'{"x":' + b"[" * 100_000, "nests too deeply"),
        (b" " * (MAX_PAYLOAD_BYTES + 1), "larger than 16 MiB"),
        (
            event(
                "Download", MOVIE, deletedFiles=[{"path": f"/{n}/a"} for n in range(MAX_FOLDERS)]
            ),
            "more than 1,000 folders",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_body_is_refused_with_its_cause(body, cause):
    with pytest.raises(UsageError, match=cause):
        folders_to_rescan(body)


@pytest.mark.parametrize(
    ("folder", "local"),
    [
        ("/tv/Lab", "/mnt/shows/Lab"),
        ("/tv", "/mnt/shows"),
        ("/tv//./Lab/", "/mnt/shows/Lab"),
        ("/tv/anime/Voyage", "/mnt/anime/Voyage"),
        ("/tv/animedley", "/mnt/shows/animedley"),
        ("/tv2/Lab", "/tv2/Lab"),
        ("/TV/Lab", "/TV/Lab"),
        ("/tv/...And More", "/mnt/shows/...And More"),
        ("/tv/AC\\DC", "/mnt/shows/AC\\DC"),
        ("D:\\Music\\Björk\\Post", "/mnt/music/Björk/Post"),
        ("d:/MUSIC/Björk/", "/mnt/music/Björk"),
        ("E:\\Gold", "/mnt/e/Gold"),
        ("\\\\NAS\\Films\\Gold (2016)", "/mnt/films/Gold (2016)"),
        ("\\\\nas\\films\\", "/mnt/films"),
        ("//nas/films/Gold", "/mnt/films/Gold"),
    ],
)
def test_longest_whole_prefix_is_mapped(folder, local):
    assert local_folder(folder, MAPPINGS) == Path(local)


@pytest.mark.parametrize(
    ("folder", "cause"),
    [
        ("/tv/../etc", 'holds ".."'),
        ("D:\\Music\\..\\x", 'holds ".."'),
        ("D:\\Musical", "No path mapping"),
        ("tv/Lab", "not absolute"),
        ("", "not absolute"),
        ("/" + "a" * 5000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_unusable_folder_is_refused(folder, cause):
    with pytest.raises(UsageError, match=cause):
        local_folder(folder, MAPPINGS)


def test_any_body_gives_absolute_folders_or_a_refusal():
    rng = random.Random(1)
    words = ["/", "\\", "..", ".", "tv", "D:", "Music", "nas", "?", " ", "é", "/tv/", "D:\\Music\\"]
    accepted = 0
    for _ in range(4000):
        first, second = ("".join(rng.choices(words, k=rng.randrange(6))) for _ in range(2))
        body = event("Rename", {"series": {"path": first}}, renamedEpisodeFiles=moved(second, None))
        try:
            paths = [local_folder(folder, MAPPINGS) for folder in folders_to_rescan(body)]
        except UsageError:
            continue
        accepted += 1
        assert all(path.is_absolute() and ".." not in path.parts for path in paths)
    assert accepted > 100
