"""Artists and their albums."""

from collections.abc import Iterator

from benchmarks.make_library.maker import Maker, Row
from benchmarks.make_library.markup import elements, nfo
from benchmarks.make_library.templates import AUDIO_RECIPES, tagged

MUSIC_GENRES = "Rock Pop Jazz Folk Electronic Classical Soul Metal".split()


def music(maker: Maker) -> Iterator[Row]:
    while True:
        if maker.chance(0.1):
            yield from album_by(maker, "Various Artists")
            continue
        artist = maker.unique_title()
        biography = elements(name=artist, biography=maker.prose(10))
        maker.write("music", f"{artist}/artist.nfo", nfo("artist", biography))
        for _ in range(maker.rng.randint(1, 6)):
            yield from album_by(maker, artist)


def album_by(maker: Maker, album_artist: str) -> Iterator[Row]:
    album, year = maker.unique_title(), maker.rng.randint(1960, 2024)
    folder, genre = f"{album_artist}/{album} ({year})", maker.rng.choice(MUSIC_GENRES)
    templates = maker.rng.choices(maker.audio, [recipe[0] for recipe in AUDIO_RECIPES])[0]
    cover, embed = maker.cover.next(), maker.chance(0.4)
    if not embed or maker.chance(0.5):
        maker.write("music", f"{folder}/cover.jpg", cover)
    if maker.chance(0.3):
        review = elements(title=album, year=year, genre=genre, review=maker.prose(6))
        maker.write("music", f"{folder}/album.nfo", nfo("album", review))
    discs = 2 if maker.chance(0.08) else 1
    for disc in range(1, discs + 1):
        for track in range(1, maker.rng.randint(8, 14) + 1):
            title, template = maker.title(), maker.rng.choice(templates)
            primary, guest = maker.people(2)
            artists = [primary if album_artist == "Various Artists" else album_artist]
            artists += [guest] if maker.chance(0.08) else []
            tags = {
                "title": title,
                "artist": " feat. ".join(artists),
                "album": album,
                "albumartist": album_artist,
                "date": str(year),
                "genre": genre,
                "tracknumber": str(track),
                "discnumber": str(disc),
            }
            number = f"{disc}-{track:02}" if discs > 1 else f"{track:02}"
            path = f"{folder}/{number} - {title}.{template.extension}"
            maker.write("music", path, tagged(template, tags, cover if embed else None))
            yield {
                "path": path,
                "kind": "audio",
                "role": "track",
                "item_type": "track",
                "title": title,
                "year": year,
                "album": album,
                "album_artist": album_artist,
                "artists": artists,
                "disc": disc,
                "track": track,
                "duration_ms": template.duration_ms,
            }
