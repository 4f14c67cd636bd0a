"""Films and a season on two volumes, with something for each job that can be lent."""

from tests.segments.sounds import usual_episode, write_episode
from tests.support.videos import H264, make_video, srt
from tests.video.pgs import make_film_with_pictures

FILMS = 8


def episode(number):
    return f"Tide/Season 01/Tide - S01E{number:02}.mkv"


def film(number):
    return f"Gale ({2000 + number})/Gale ({2000 + number}).mkv"


def make_media(root):
    """Fill `attic` and `cellar`, each with `Movies` and `Shows`."""
    volumes = root / "attic", root / "cellar"
    for number in range(1, 5):
        write_episode(volumes[number % 2] / "Shows" / episode(number), usual_episode(number).pcm)
    for number in range(FILMS):
        make_video(
            volumes[number % 2] / "Movies" / film(number),
            size="320x136",
            options=f"-vf pad=320:180:0:22 {H264} -g 5 -c:a flac",
            subtitles=[("eng", srt((0, 1, f"This is film {number}.")))],
        )
    pictured = volumes[0] / "Movies" / "Reed (1999)" / "Reed (1999).mkv"
    pictured.parent.mkdir()
    make_film_with_pictures(root / pictured.name, "eng")
    (root / pictured.name).rename(pictured)
    return root
