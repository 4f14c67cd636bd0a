"""The albums, and any other tagged audio."""

from pathlib import Path

from mutagen.flac import FLAC

from shelflist_cli.demo.artwork import SLEEVE, cover
from shelflist_cli.demo.encoding import write_flac
from shelflist_cli.demo.sound import tune
from shelflist_cli.demo.titles import Title, titles

_GUEST = "Odile Karam"


def make_music(root: Path) -> None:
    for album in titles()["albums"]:
        folder = root / album.by / album.folder
        folder.mkdir(parents=True)
        cover(album, SLEEVE).save(folder / "cover.jpg", quality=90)
        write_recording(folder, album, guest=_GUEST if album.by != _GUEST else "")


def write_recording(folder: Path, title: Title, guest: str = "") -> None:
    """Write a file for each part. The guest plays on the second."""
    for number, part in enumerate(title.parts, 1):
        path, dice = folder / f"{number:02} - {part}.flac", title.dice(part)
        write_flac(path, tune(dice, dice.randint(8, 14)))
        tags = FLAC(path)
        tags.update(title=part, album=title.title, albumartist=title.by, genre=list(title.genres))
        artist = f"{title.by} feat. {guest}" if guest and number == 2 else title.by
        tags.update(artist=artist, date=str(title.year), tracknumber=str(number))
        tags.save()
