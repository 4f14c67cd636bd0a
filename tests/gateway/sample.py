"""A small collection of all five types, and helpers to ask about it."""

import json
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

from tests.support.audio import write_audio
from tests.support.documents import comic, epub, picture
from tests.support.instance import lay_out
from tests.support.videos import H264, make_video, srt

LETTERBOXED = f"-vf scale=320:132,pad=320:180:0:24 {H264} -g 5 -c:a flac"
CANDIDATES = """\
items:
  - path: .
    candidates:
      - {id: {tmdb: 900002}, title: Paper Harbour, year: 2019}
      - {id: {tmdb: 900003}, title: Paper Harbour, year: 1974}
"""


def nfo(*, genres=(), actors=(), **fields):
    parts = [f"<{name}>{value}</{name}>" for name, value in fields.items()]
    parts += [f"<genre>{genre}</genre>" for genre in genres]
    parts += [f"<actor><name>{name}</name><role>Captain</role></actor>" for name in actors]
    return f"<movie>{''.join(parts)}</movie>"


def make_collection(folder):
    """Return the roots by library type."""
    movies = lay_out(
        folder / "Movies",
        {
            "Gale (2001)/movie.nfo": nfo(plot="Wind.", genres=["Drama"], actors=["Zoë Marlow"]),
            "Gale (2001)/poster.jpg": picture(),
            "Gale (2001)/Gale (2001).nl.forced.srt": srt((0, 1, "Hallo")),
            "Paper Harbour/Paper Harbour.mkv": "not a video",
            "Paper Harbour/.liken/identity.yaml": CANDIDATES,
        },
    )
    english = [("eng", srt((0.5, 1, "Hello")))]
    make_video(movies / "Gale (2001)/Gale (2001).mkv", options=LETTERBOXED, subtitles=english)
    make_video(movies / "Gale (2001)/Gale (2001)-trailer.mkv")

    shows = lay_out(folder / "Shows", {"Tides/Season 1/Tides S01E01-E02.en.srt": srt((0, 1, "Hi"))})
    make_video(shows / "Tides/Season 1/Tides S01E01-E02.mkv", seconds=4, chapters=(0, 1.5))
    for name in ("Season 1/Tides S01E10.mkv", "Season 2/Tides S02E01.mkv"):
        make_video(shows / "Tides" / name)

    music = folder / "Music"
    for artist, album, number, title, performer in [
        ("Ana Reef", "Shoals", "2", "Anchor", "Ana Reef feat. Bo Lund"),
        ("Ana Reef", "Shoals", "1", "Low Water", "Ana Reef"),
        ("Bo Lund", "Fjord", "1", "Ice", "Bo Lund"),
    ]:
        tags = {"ALBUMARTIST": artist, "ALBUM": album, "TRACKNUMBER": number, "ARTIST": performer}
        write_audio(music / artist / album / f"{title}.flac", TITLE=title, **tags)

    books = lay_out(folder / "Books", {"Lena Voss/Tin Roofs.epub": epub()})
    for number in (10, 2):
        write_audio(books / f"Lena Voss/Long Rain/Chapter {number}.mp3")
    comics = lay_out(folder / "Comics", {f"Moth/Moth #{it}.cbz": comic() for it in (10, 2)})
    return {"movies": movies, "shows": shows, "music": music, "books": books, "comics": comics}


def titles(connection):
    return [node["title"] for node in connection["nodes"]]


async def find(client, title, kind="MOVIE"):
    """Return the id of the item with this title."""
    query = "query($t: String!, $k: ItemType!) { search(query: $t, types: [$k]) { nodes { id } } }"
    return (await client.query(query, t=title, k=kind))["search"]["nodes"][0]["id"]


class Socket:
    def __init__(self, connection):
        self.connection = connection

    async def send(self, **message):
        await self.connection.send(json.dumps(message))

    async def receive(self):
        return json.loads(await self.connection.recv())

    async def subscribe(self, query, **variables):
        await self.send(type="subscribe", id="1", payload={"query": query, "variables": variables})

    async def event(self):
        payload = (await self.receive())["payload"]
        assert "errors" not in payload, payload
        (value,) = payload["data"].values()
        return value


@asynccontextmanager
async def open_socket(gateway, sent=None, headers=None):
    """Speak graphql-transport-ws, up to the server's acknowledgement."""
    url = f"{gateway.url.replace('http', 'ws')}/graphql"
    async with connect(
        url, subprotocols=["graphql-transport-ws"], additional_headers=headers, proxy=None
    ) as connection:
        socket = Socket(connection)
        await socket.send(type="connection_init", payload=sent or {})
        assert (await socket.receive())["type"] == "connection_ack"
        yield socket
