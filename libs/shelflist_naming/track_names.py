"""The disc, number, title and artist in the name of a track."""

import re

import msgspec

from shelflist_naming.albums import is_various
from shelflist_naming.downloads import without_download_marks
from shelflist_naming.patterns import compiled
from shelflist_naming.words import DASH, spaced, squashed

_NUMBERED = compiled(
    # "01 - Title", "1-01 Title", "2.05. Title", "01_Title", "01) Title"
    r"(?:(?P<disc>[0-9]{1,2})(?:[-.]|_(?=0))(?=(?:[0-5]|0[0-9])[0-9](?:$|[ ._-])|(?<=-)[1-9] ))?"
    r"(?P<number>[0-9]{1,3})(?: of [0-9]+(?= - |$))?(?P<gap>$| ?[-–.)_~、．：]+ ?| )",
    # "[01] Title", "(1-01) Title", "#01 Title"
    r"(?:[(\[](?:(?P<disc>[0-9])[-.])?(?=[0-9]{1,3}[)\]])|#(?=0))"
    r"(?P<number>[0-9]{1,3})[)\]]?(?P<gap>$|[ ._-]+)",
    # "CD2 - 05 - Title", "Disc 2 Track 5", "d2t05", "Track 05"
    r"(?:(?:cd|dis[ck]|d) ?(?P<disc>[0-9]{1,2})[ ._-]{0,3}(?:track ?|t|(?<![0-9]))"
    r"|(?:audio ?)?(?:track(?: no\.?)?|piste|pista|titel|spår|traccia|faixa|дорожка|трек)[ _-]?)"
    r"(?P<number>[0-9]{1,3})(?P<gap>$|[ ._-]+)",
    # "0205 Title"
    r"0(?P<disc>[1-9])(?P<number>[0-2][0-9])(?P<gap>$| - | )",
    # "01Title"
    r"(?P<number>[0-9]{2})(?P<gap>)(?=(?-i:[A-Z][a-z]))",
    # A taper's "band1977-05-08d1t01"
    r"[a-z]{1,12}[0-9.-]{6,10}[ds](?P<disc>[0-9])t(?P<number>[0-9]{2})(?P<gap>$|[ ._-]+)",
    # The sides of a record: "A1 Title", "B2. Title"
    r"(?P<side>[a-h])-?(?P<number>0?[1-9]|1[0-9])(?P<gap>$| ?[-–.)_] ?| )",
)
_DISC_FIELD = re.compile(
    r"^(?:(?:cd|dis[ck]) ?|0?(?=[1-9] - 0|[1-9] - \d\d - ))([0-9]{1,2}) - (?=[0-9]{2}[ .])",
    re.IGNORECASE,
)
_NUMBER_OR_TITLE = re.compile(
    r"(?:[a-h]-?)?[1-9][0-9]*(?: [^-–]|[a-z]|[-.][0-9]+$|-[0-9]{3}|-[0-9] )", re.IGNORECASE
)
_WIDE_NUMBER = re.compile(r"^(\d{1,3})[\s．.]+")
_NUMBERS_AS_WORDS = re.compile(r"[1-9][0-9]* (?:or|to|x|and|&) [0-9]")  # "9 to 5"
_NUMBER_AFTER_NAMES = re.compile(
    r"(?P<names>.+?)(?: [(\[](?P<enclosed>[0-9]{2})[)\]](?: -)? "
    r"|(?P<gap>[_-])(?P<joined>[0-9]{2})(?P=gap))"
)
_JOINS_ARTISTS = re.compile(
    r",| (?:&|and|with|x|vs\.?|feat\.?|ft\.?|featuring|\(feat\.?) ", re.IGNORECASE
)
_SHOP_TAG = re.compile(
    r"(?<=\S) [(\[](?:[0-9]{3} ?kbps|explicit|h[dq]|lyrics?(?: video)?"
    r"|official(?: music| lyric| hd)? (?:video|audio|visuali[sz]er))[)\]]$",
    re.IGNORECASE,
)
# What nearly every track is called, and no other rule would read differently.
_PLAIN = re.compile(r"([0-9]{2}) - ([^\W\d_][^-–—_()\[\]%.]*)")
_PADDED_NUMBER = re.compile(r"(?P<name>[^-–]+) (?=[0-9]{2} [^\W\d])")
_SCENE_TRACK = re.compile(
    r"(?P<number>[0-9]{2,3})[-_.](?P<artist>[^ -]+?)(?:_-_|--?)(?P<title>[^ ]+)"
)


class TrackName(msgspec.Struct, frozen=True, gc=False):
    title: str
    number: int | None = None
    disc: int | None = None
    artist: str | None = None
    album: str | None = None  # With its artist: "Artist - Album".
    side: str | None = None
    may_be_title: bool = False  # As the 99 of "99 Balloons" may be.


class AlbumNames(msgspec.Struct, frozen=True, gc=False):
    """The names that a track's file may repeat, squashed."""

    artist: str | None
    title: str | None
    credits_vary: bool

    @classmethod
    def of(cls, artist: str | None, title: str | None) -> "AlbumNames":
        credits_vary = artist is None or is_various(artist)
        return cls(artist and _artist_key(artist), title and squashed(title), credits_vary)

    def is_named(self, field: str) -> bool:
        return squashed(field) == self.title or self.is_by(field)

    def is_named_in_full(self, text: str) -> bool:
        return self.is_named(text) or _artist_key(text) == f"{self.artist}{self.title}"

    def is_by(self, field: str) -> bool:
        return _artist_key(field) == self.artist


def _artist_key(name: str) -> str:
    """Return what "The Band", "Band, The" and "Band" share."""
    return squashed(name.lower().removeprefix("the ").removesuffix(", the"))


def read_track(stem: str, album: AlbumNames) -> TrackName:
    if plain := _PLAIN.fullmatch(stem):
        return TrackName(plain[2], int(plain[1]))
    text = _tidied(stem, album)
    fields = DASH.split(text)
    start = _numbered_field(fields, album)
    found = None if start is None else _number_at(" - ".join(fields[start:]))
    if start is None or not found:
        return read_unnumbered(text, album)
    groups = found.groupdict()
    title, artist = _title_and_artist(found.string[found.end() :], album)
    if start == 1 and not title and found[0].startswith("0") and not album.is_named(fields[0]):
        title, start = fields[0], 0  # "Title - 01"
    if start and album.credits_vary and not album.is_named(fields[0]):
        artist = artist or fields[0]
    return TrackName(
        title=title or found.string,
        number=int(found["number"]),
        disc=int(groups["disc"]) if groups.get("disc") else None,
        artist=artist,
        album=" - ".join(fields[:2]) if start == 2 else None,
        side=groups.get("side"),
        may_be_title=bool(_NUMBER_OR_TITLE.match(found.string)),
    )


def _tidied(stem: str, album: AlbumNames) -> str:
    """Return a name with spaces between its words, " - " between its fields, and no tags."""
    if not stem[:1].isascii() and stem[0].isdecimal():  # Full-width digits
        stem = _WIDE_NUMBER.sub(lambda found: f"{int(found[1]):02} - ", stem)
    text = _SHOP_TAG.sub("", without_download_marks(stem)).replace(" — ", " - ")
    text = text if " " in text else _with_spaces(text, album)
    if (found := _NUMBER_AFTER_NAMES.match(text)) and album.is_named_in_full(found["names"]):
        return f"{found['enclosed'] or found['joined']} - {text[found.end() :]}"
    if (found := _PADDED_NUMBER.match(text)) and album.is_named(found["name"]):
        text = text[found.end() :]
    return _DISC_FIELD.sub(r"\1-", text) if " - " in text[1:9] else text


def _with_spaces(stem: str, album: AlbumNames) -> str:
    scene = _SCENE_TRACK.fullmatch(stem)
    if scene and (album.is_named(scene["artist"]) or (album.credits_vary and stem.islower())):
        stem = " - ".join(scene.groups())
    elif album.is_named(stem.partition("-")[0]) and not stem[0].isdecimal() and "_-_" not in stem:
        stem = re.sub(r"-([0-9]{2})-", r" - \1 - ", stem, count=1)
    is_dotted = stem.count(".") > 1 and stem[:2].isdecimal() and stem[3].isalpha()
    return spaced(stem) if is_dotted else stem.replace("_", " ")


def _numbered_field(fields: list[str], album: AlbumNames) -> int | None:
    """Return which of a name's fields starts with the track's number."""
    candidates = [index for index, field in enumerate(fields[:4]) if _number_at(field)]
    if len(candidates) > 1:  # "50 Cent - 21 - 03 - Title"
        candidates = [i for i in candidates if not album.is_named(fields[i])] or candidates
    for index in candidates:
        first_word = fields[index].partition(" ")[0]
        is_last = index == len(fields) - 1
        if index == 0 and (fields[0].isdecimal() or is_last or not album.is_named(fields[0])):
            return index
        # In "Artist - 99 Balloons" the number is the title's, but not after the album's name.
        if index and (index > 1 or not is_last or not _is_plain_number(first_word)):
            return index
    return None


def _number_at(text: str) -> re.Match[str] | None:
    for form in () if _NUMBERS_AS_WORDS.match(text) else _NUMBERED:
        if found := form.match(text):
            return found
    return None


def _is_plain_number(word: str) -> bool:
    return word.isdecimal() and not word.startswith("0")


def read_unnumbered(text: str, album: AlbumNames) -> TrackName:
    title, artist = _title_and_artist(text, album)
    return TrackName(title or text, artist=artist)


def _title_and_artist(text: str, album: AlbumNames) -> tuple[str, str | None]:
    """Drop the artist and album before a title, and return any other artist that stands there."""
    first, *rest = DASH.split(text)
    if not rest:
        first, _, title = text.partition("-")
        return title if title and album.is_by(first) else text, None
    if album.is_by(first):
        repeats_album = len(rest) > 1 and squashed(rest[0]) == album.title
        return " - ".join(rest[repeats_album:]), None
    if album.credits_vary or album.is_by(_JOINS_ARTISTS.split(first)[0]):
        return " - ".join(rest), first
    return " - ".join([first, *rest[:-1]]) if album.is_by(rest[-1]) else text, None
