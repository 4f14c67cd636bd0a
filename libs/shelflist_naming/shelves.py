"""Folders that sort a library rather than name a work: "A", "1980s", "Fiction", "Unsorted"."""

import re

from shelflist_naming.words import squashed, word_set

_SHELF_WORDS = word_set("""
    unsorted incoming downloads new misc various other others collection collections library
    favorites favourites archive bestof kids children family 4k uhd hd sd 3d 1080p 2160p
    movies films filme shorts documentaries documentary animation anime cartoons tv tvshows shows
    series action adventure comedy crime drama fantasy horror mystery romance scifi sciencefiction
    thriller western westerns music flac mp3 lossless soundtracks
    sitcoms kdrama british foreign netflix hbo bbc disney ended continuing
    books ebooks audiobooks fiction nonfiction comics manga graphicnovels oneshots oneshot
""")
_INDEX = re.compile(r"[a-z#]|09|(?:19|20)\d\d(?:s|(?:19|20)\d\d)?|\d0s")


def is_shelf(name: str) -> bool:
    key = squashed(name)
    return key in _SHELF_WORDS or bool(_INDEX.fullmatch(key))
