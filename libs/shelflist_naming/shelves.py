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
    complete completed torrents recordings recordedtv dvr watched unwatched towatch toread unread
    youtube iplayer sonarr radarr aufnahmen enregistrements grabaciones opnames war oldies
    christmas halloween classics musicals bollywood standup concerts tvseries miniseries
    biography biographies memoir history science philosophy poetry psychology religion business
    selfhelp cookbooks cooking programming reference textbooks youngadult novels lightnovels
    standalone standalones stuff literature thrillers historicalfiction calibrelibrary kindle
    audible divx xvid dvd dvds bluray blurays tosort sorted temp tmp usenet sabnzbd
    nzbget qbittorrent
    mediathek diziler filmler kitaplar seriály sorozatok filmek sarjat elokuvat serier phimbộ
    serien bücher hörbücher hörspiele romane krimi krimis sachbuch sachbücher kinderfilme dokus
    séries livres livresaudio romans bd películas peliculas libros audiolibros novelas filmes livros
    libri fumetti boeken luisterboeken strips filmy seriale książki filmer böcker ljudböcker
    фильмы сериалы мультфильмы книги аудиокниги фантастика детективы комиксы
    映画 アニメ 漫画 録画 ドラマ 电影 电视剧 动漫 电子书 有声书 電影 電視劇 영화 드라마
""")
_CONTENTS = word_set("movies films tv shows books ebooks audiobooks comics music folder divx dvds")
_SURE_WORDS = word_set("downloads rips unsorted")
_QUALIFIERS = word_set("my our old all more and & by to sort author authors genre title folder")
_INDEX = re.compile(r"[a-z#]|09|(?:19|20)\d\d(?:s|(?:19|20)\d\d)?|\d0s")


def is_shelf(name: str) -> bool:
    key = squashed(name)
    return key in _SHELF_WORDS or bool(_INDEX.fullmatch(key)) or _is_kind_of_shelf(name)


def _is_kind_of_shelf(name: str) -> bool:
    """Tell "Kids Movies" and "Books by Author" from "Black Books"."""
    words = set(name.lower().split())
    is_all_shelf = not words.isdisjoint(_CONTENTS) and words - _QUALIFIERS <= _SHELF_WORDS
    return is_all_shelf or not words.isdisjoint(_SURE_WORDS)
