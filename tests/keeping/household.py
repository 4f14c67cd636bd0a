"""Seeded changes to small libraries, each with the command that a person would run next."""

import shutil

from tests.support.audio import write_audio
from tests.support.documents import comic, picture
from tests.support.instance import lay_out
from tests.support.videos import make_video, srt

_WORDS = "Amber Birch Cinder Delta Ember Fjord Gale Heron Iris Juniper Kelp Lantern".split()
_MOST_TITLES = 12  # In a library, so that a long run's rounds stay short.


class Household:
    def __init__(self, folder, rng, outside=None):
        self._roots = {
            kind: folder / kind.title() for kind in ("movies", "shows", "music", "comics")
        }
        self._rng = rng
        self._made = 0
        self._outside = outside
        self._clip = make_video(folder / "clip.mkv", subtitles=[("eng", srt((0, 1, "Hello")))])

    def move_in(self):
        for _ in range(2):
            self.add()
        return [
            "scan",
            *(word for kind, root in self._roots.items() for word in (f"--{kind}", root)),
        ]

    def add(self):
        for kind, root in self._roots.items():
            getattr(self, f"_add_to_{kind}")(root, title := self._new_title())
            if self._outside:
                self._make_known(kind, title)
            if len(titles := sorted(root.iterdir())) > _MOST_TITLES:
                shutil.rmtree(self._rng.choice(titles))
        return ["scan"]

    def rename(self):
        for root in self._roots.values():
            folder = self._rng.choice(sorted(root.iterdir()))
            former, title = folder.name.partition(" (")[0], self._new_title()
            for file in sorted(folder.rglob(f"{former}*.*")):
                file.rename(file.with_name(file.name.replace(former, title)))
            folder.rename(folder.with_name(folder.name.replace(former, title)))
        return ["scan"]

    def edit(self):
        file = self._rng.choice(sorted(self._roots["movies"].rglob("*.mkv")))
        return ["edit", file, f"{self._rng.choice(['title', 'plot'])}={self._new_title()}"]

    def rebuild(self):
        return ["rebuild"]

    def _make_known(self, kind, title):
        tmdb, music = self._outside.tmdb, self._outside.musicbrainz
        if kind == "movies":
            tmdb.add_movie(self._made, title, 2001, runtime=None)
        elif kind == "shows":
            tmdb.add_show(self._made, title, 2001)
            tmdb.add_season(self._made, 1, ["One", "Two"])
        elif kind == "music":
            music.add_album(title, music.add_artist(title), 2001)

    def _new_title(self):
        self._made += 1
        return " ".join(_WORDS[self._made // 12**place % 12] for place in range(3))

    def _video(self):
        """No two have the same size, as no two real ones do."""
        self._made += 1
        return self._clip.read_bytes() + bytes(self._made)

    def _picture(self):
        return picture(tuple(self._rng.randbytes(3)))

    def _add_to_movies(self, root, title):
        files = {
            f"{title} (2001).mkv": self._video(),
            f"{title} (2001).en.srt": srt((0, 1, title)),
            "movie.nfo": f"<movie><plot>{title}</plot><actor><name>Ina Rook</name></actor></movie>",
            "poster.jpg": self._picture(),
        }
        lay_out(root / f"{title} (2001)", files)

    def _add_to_shows(self, root, title):
        episodes = {f"Season 1/{title} S01E0{number}.mkv": self._video() for number in (1, 2)}
        lay_out(root / title, episodes)

    def _add_to_music(self, root, title):
        cover = self._picture()
        for number in (1, 2):
            path = root / title / "Songs" / f"0{number} Song.flac"
            write_audio(path, cover=cover, title=f"{title} {number}", album=title, artist=title)

    def _add_to_comics(self, root, title):
        lay_out(root / title, {f"{title} 01.cbz": comic(colour=tuple(self._rng.randbytes(3)))})
