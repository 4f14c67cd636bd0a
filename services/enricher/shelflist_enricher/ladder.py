"""Telling which of a provider's search results is an item. Pure, and never a guess."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

RUNTIME_TOLERANCE_MINUTES = 5
EPISODES_COMPARED = 12

_ARTICLES = ("the", "a", "an")
_NUMERALS = "ii iii iv v vi vii viii ix x xi xii xiii"
_DIGITS = {numeral: str(value) for value, numeral in enumerate(_NUMERALS.split(), 2)}
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"&": " and ", "'": "", "’": "", "ʼ": "", "`": ""}
)
_ACCENTS = re.compile("[\u0300-\u036f]")  # The marks of other scripts are parts of letters.
_TRAILING_PARENTHESIS = re.compile(r"(?<=\S)\s*\(([^()]*)\)\s*$")
_TRAILING_ARTICLE = re.compile(r"(.+),\s*(the|an?)\s*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Hit:
    """A search result, with the receipt of how it has compared so far."""

    id: str
    names: tuple[str, ...]
    year: int | None = None
    receipt: Mapping[str, str] = field(default_factory=dict)

    def noting(self, rung: str, finding: str) -> "Hit":
        return replace(self, receipt={**self.receipt, rung: finding})


def search_text(title: str) -> str:
    """Return a title as a provider would list it: "Office, The (US)" is "The Office"."""
    bare = _TRAILING_PARENTHESIS.sub("", title).strip()
    moved = _TRAILING_ARTICLE.fullmatch(bare)
    return f"{moved[2]} {moved[1]}" if moved else bare


def country_in(title: str) -> str | None:
    """Return the ISO code for a title that ends as "(US)" or "(UK)" does."""
    found = _TRAILING_PARENTHESIS.search(title)
    code = found[1].strip().upper() if found else ""
    return {"UK": "GB"}.get(code, code) if re.fullmatch("[A-Z]{2}", code) else None


def normalised(title: str) -> str:
    """Return what the spellings of one title share."""
    words = _words(search_text(title))
    if len(words) > 1 and words[0] in _ARTICLES:
        del words[0]
    return "".join(_DIGITS.get(word, word) for word in words) or title.strip().casefold()


def same_name(one: str, other: str) -> bool:
    # "A.I." and "AI" are one title, though only the first seems to start with an article.
    return normalised(one) == normalised(other) or _letters(one) == _letters(other) != ""


def titled(hits: Iterable[Hit], title: str) -> list[Hit]:
    """Keep each hit that goes by the title, once, with only the names that match."""
    kept: dict[str, Hit] = {}
    for hit in hits:
        if names := tuple(name for name in hit.names if same_name(name, title)):
            kept.setdefault(hit.id, replace(hit, names=names).noting("title", "match"))
    return list(kept.values())


def dated(hits: Sequence[Hit], year: int | None) -> list[Hit]:
    """Keep the hits of a year or, if there are none, of the years beside it."""
    if year is None:
        return list(hits)
    return [hit.noting("year", "match") for hit in hits if hit.year == year] or [
        hit.noting("year", "one year off") for hit in hits if hit.year in (year - 1, year + 1)
    ]


def preferring(hits: Sequence[Hit], rung: str, test: Callable[[Hit], bool]) -> list[Hit]:
    """Keep the hits that pass. A rung that none passes tells nothing, and keeps all."""
    return [hit.noting(rung, "match") for hit in hits if test(hit)] or list(hits)


def by_runtime(hits: Sequence[Hit], minutes: int, runtimes: Mapping[str, int | None]) -> list[Hit]:
    off = {id_: abs(runtime - minutes) for id_, runtime in runtimes.items() if runtime}
    noted = [
        hit.noting("runtime", f"{off[hit.id]} minutes off" if hit.id in off else "unknown")
        for hit in hits
    ]
    close = [hit for hit in noted if hit.id in off and off[hit.id] <= RUNTIME_TOLERANCE_MINUTES]
    return close or noted


def by_wording(hits: Sequence[Hit], title: str) -> list[Hit]:
    """Prefer "The Gift" to "Gift" for a file called "The Gift"."""
    return preferring(hits, "wording", lambda hit: _letters(title) in map(_letters, hit.names))


def episodes_agree(ours: Mapping[int, str], theirs: Mapping[int, str]) -> bool:
    """Tell whether at least two, and half, of a season's first titles match by number."""
    compared = sorted(ours)[:EPISODES_COMPARED]
    matches = sum(
        number in theirs and same_name(ours[number], theirs[number]) for number in compared
    )
    return matches >= 2 and matches * 2 >= len(compared)


def _letters(title: str) -> str:
    return "".join(_words(search_text(title)))


def _words(text: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    letters = plain.translate(_PLAIN_LETTERS)
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split()
