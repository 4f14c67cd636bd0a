import random
import re

from hypothesis import given
from hypothesis import strategies as st

from shelflist_catalog.words import one_slip_from, words_of
from tests.gateway.sample import find, nfo, titles
from tests.support.instance import lay_out

SEARCH = "query($text: String!) { search(query: $text) { nodes { title } } }"
FILMS = [
    "Amélie", "Alien", "Aliens", "The Alien Files", "The Matrix", "Spider-Man", "Ocean's Eleven",
    "The Shawshank Redemption", "Брат", "千と千尋の神隠し", "Up", "1917", "Starman", "Ødegård", "+",
]  # fmt: skip
BEST = {
    "amelie": "Amélie",
    "AME\u0301LIE": "Amélie",
    "odegard": "Ødegård",
    "matrix": "The Matrix",
    "mat": "The Matrix",
    "the m": "The Matrix",
    "matirx": "The Matrix",
    "teh natrix": "The Matrix",
    "redemption shawshank": "The Shawshank Redemption",
    "redemption shaw": "The Shawshank Redemption",
    "shaw redem": "The Shawshank Redemption",
    "redemptio": "The Shawshank Redemption",
    "shawshenk redemtion": "The Shawshank Redemption",
    "shawshink redem": "The Shawshank Redemption",
    "redamptoin": "The Shawshank Redemption",
    "spiderman": "Spider-Man",
    "star man": "Starman",
    "oceans eleven": "Ocean's Eleven",
    "брот": "Брат",
    "神隠し": "千と千尋の神隠し",
    "up": "Up",
    "1917": "1917",
    "+": "+",
    "fabuleux destin": "Amélie",
    "audrey tatou": "Audrey Tautou",
    "harbour": "Harbour Lights",
}


async def found(client, text):
    return titles((await client.query(SEARCH, text=text))["search"])


async def test_search_forgives_and_ranks(gateway, shelflist, tmp_path):
    files = {f"{name} (2001)/{name} (2001).mkv": "" for name in FILMS}
    files["Amélie (2001)/movie.nfo"] = nfo(
        originaltitle="Le Fabuleux Destin", actors=["Audrey Tautou"]
    )
    await shelflist.scan(
        movies=lay_out(tmp_path / "Movies", files),
        shows=lay_out(tmp_path / "Shows", ["Tides/Season 1/Tides S01E01 - Harbour Lights.mkv"]),
    )
    admin = gateway.admin
    assert {text: (await found(admin, text))[:1] for text in BEST} == {
        text: [title] for text, title in BEST.items()
    }
    assert await found(admin, "alien") == ["Alien", "The Alien Files", "Aliens"]
    for nothing in ("", "  ", "1918", "zzzzzzzzzz", "'\\:*&|!(\0", "%", "q " * 5000):
        assert await found(admin, nothing) == []

    rng = random.Random(1)
    for _ in range(30):
        await found(admin, "".join(rng.choices("ab1 '\\:&|!(<->ßİ½\u0301\u200d😀ก", k=12)))

    rename = 'mutation($id: ID!) { editItem(id: $id, values: {title: "Balloons"}) { id } }'
    await admin.query(rename, id=await find(admin, "Starman"))
    assert (await found(admin, "baloons"), await found(admin, "starman")) == (["Balloons"], [])


@given(st.text())
def test_a_word_holds_nothing_that_a_text_query_would_obey(text):
    assert all(re.fullmatch(r"[^\s'\\:&|!()<>*\x00]{1,40}", word) for word in words_of(text))


@given(st.text("abcxyz", min_size=2, max_size=8), st.data())
def test_a_slip_is_undone_by_a_slip(word, data):
    assert word in one_slip_from(data.draw(st.sampled_from(sorted(one_slip_from(word)))))
