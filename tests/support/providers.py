"""Local stand-ins for the metadata providers. All their data is invented.

with StandIns() as providers:
    providers.tmdb.add_movie(1, "Paper Harbour", 2019)
    ...  # Give `providers.settings` or `providers.environment` to the instance.
"""

from tests.support.stand_ins.musicbrainz import CoverArt, MusicBrainz
from tests.support.stand_ins.openlibrary import OpenLibrary
from tests.support.stand_ins.tmdb import TMDB_KEY, Tmdb
from tests.support.stand_ins.wikimedia import Wikimedia

CONTACT = "keeper@example.org"


class Unhurried:
    """A pace that lets everything through, and notes what it was asked."""

    def __init__(self, *_allowance):
        self.punctual = True
        self.turns = 0
        self.holds = []

    async def turn(self):
        self.turns += 1
        return lambda: self.punctual

    async def hold(self, seconds):
        self.holds.append(seconds)


class StandIns:
    """Every provider. No setting is left to its default, so nothing can reach a real one."""

    def __init__(self):
        self.tmdb, self.musicbrainz, self.coverart = Tmdb(), MusicBrainz(), CoverArt()
        self.openlibrary, self.wikimedia = OpenLibrary(), Wikimedia()
        self.all = [self.tmdb, self.musicbrainz, self.coverart, self.openlibrary, self.wikimedia]
        limited = ("tmdb", "musicbrainz", "coverart", "openlibrary", "wikimedia")
        self.settings = {
            "tmdb_key": TMDB_KEY,
            "contact": CONTACT,
            "tmdb_url": self.tmdb.url,
            "musicbrainz_url": self.musicbrainz.url,
            "coverart_url": self.coverart.url,
            "openlibrary_url": self.openlibrary.url,
            "wikidata_url": self.wikimedia.url,
            "wikipedia_url": self.wikimedia.url + "/{lang}",
        } | {f"{name}_rate": 1000 for name in limited}

    @property
    def environment(self):
        return {f"SHELFLIST_{name.upper()}": str(value) for name, value in self.settings.items()}

    def request_count(self):
        return sum(len(stand_in.requests) for stand_in in self.all)

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        for stand_in in self.all:
            stand_in.close()
