"""The parts of Open Library's replies that are used."""

from msgspec import Struct


class Key(Struct):
    key: str = ""


class Text(Struct):
    value: str = ""


class Document(Struct):
    """An edition, a work, an author, or the redirect that one became in a merge."""

    key: str
    type: Key | None = None
    location: str | None = None
    title: str | None = None
    name: str | None = None
    description: str | Text | None = None
    bio: str | Text | None = None
    publish_date: str | None = None
    first_publish_date: str | None = None
    birth_date: str | None = None
    publishers: list[str] = []
    subjects: list[str] = []
    languages: list[Key] = []
    works: list[Key] = []
    covers: list[int | None] = []
    photos: list[int | None] = []
    remote_ids: dict[str, object] = {}


class Result(Struct):
    key: str
    title: str = ""
    author_name: list[str] = []
    author_key: list[str] = []
    first_publish_year: int | None = None


class Results(Struct):
    docs: list[Result]


def id_of(key: str) -> str:
    """Return "OL1W" for "/works/OL1W"."""
    return key.rpartition("/")[2]
