"""Whatever happens to a sidecar, it gives a storable record or a `BadMediaError`."""

import random

import msgspec
import pytest

from shelflist_media.descriptions import MAX_DESCRIPTION_BYTES
from shelflist_media.errors import BadMediaError
from shelflist_media.opf import describe_package
from shelflist_scanner.sidecars.liken import read_contributor, read_ledgers
from shelflist_scanner.sidecars.nfo import read_nfo
from tests.sidecars.test_liken import FOLDER, PERSON
from tests.sidecars.test_nfo import DESCRIBED, MOVIE
from tests.sidecars.test_opf import CALIBRE, EPUB_3

ROUNDS = 400
SPLINTERS = [
    *(bytes([byte]) for byte in b"<>&\"'/:{}[]*!?-\n\t\x00\xff\xc3"),
    b"&#0;", b"&#xD800;", b"&#9999999;", b"<![CDATA[", b"<!--", b"<a:b>", b"<a xmlns=''>", b"</p>",
    b"9" * 5000, b"1e999", b"nan", b"\xed\xa0\x80", "²".encode(), b'"\\0"', b'"\\ud800"',
    b"!!binary ", b"? [a]", b"&a ", b"*a", b"null", b"---\n",
]  # fmt: skip
READERS = {
    "nfo": (MOVIE, lambda contents: read_nfo(contents, "movie")),
    "calibre": (CALIBRE, lambda contents: read_nfo(contents, "book")),
    "epub": (EPUB_3, describe_package),
    "person": (PERSON, lambda contents: read_contributor({"contributor.yaml": contents})),
    **{
        name: (text, lambda contents, name=name: read_ledgers({name: contents}))
        for name, text in FOLDER.items()
    },
}


def damaged(contents, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(contents) + 1)
        end = start + rng.choice([0, 0, 1, 3, 20, 200])
        contents = contents[:start] + rng.choice([b"", rng.choice(SPLINTERS)]) + contents[end:]
    return contents


@pytest.mark.parametrize("kind", READERS)
def test_damage_gives_a_storable_record_or_a_refusal(kind):
    text, read = READERS[kind]
    rng = random.Random(kind)
    records = 0
    for _ in range(ROUNDS):
        try:
            record = read(damaged(text.encode(), rng))
        except BadMediaError:
            continue
        records += 1
        assert b"\\u0000" not in msgspec.json.encode(record)
    assert records > ROUNDS // 20


def test_a_file_cut_anywhere_says_nothing_wrong():
    for end in range(MOVIE.index("<originaltitle>"), len(MOVIE)):
        (described,) = read_nfo(MOVIE[:end].encode(), "movie")
        assert described.title == DESCRIBED.title
        assert described.year in (None, DESCRIBED.year)
        assert described.provider_ids.items() <= DESCRIBED.provider_ids.items()
        assert {c.name for c in described.credits} <= {c.name for c in DESCRIBED.credits}


def test_the_largest_description_fits_a_message():
    long = "𝒳" * 1000
    names = ["title", "originaltitle", "sorttitle", "tagline", "set", "mpaa"]
    body = "".join(f"<{name}>{long}</{name}>" for name in names) + f"<plot>{long * 30}</plot>"
    for n in range(260):
        text = f"{n}{long[:250]}"
        body += f"<genre>{text}</genre><studio>{text}</studio>"
        body += f"<ratings><rating name='{text}'>5</rating></ratings>"
        body += f"<actor><name>{text}</name><role>{text}</role></actor>"
    (described,) = read_nfo(f"<movie>{body}</movie>".encode(), "movie")
    assert described.credits
    assert len(msgspec.json.encode(described)) <= MAX_DESCRIPTION_BYTES


def test_a_ledger_of_countless_values_is_refused():
    with pytest.raises(BadMediaError, match="more than 100,000 keys and values"):
        read_ledgers({"identity.yaml": b"items: [" + b"a, " * 200_000 + b"]"})
