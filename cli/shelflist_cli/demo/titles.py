"""The invented titles and people."""

from functools import cache
from pathlib import Path
from random import Random

import msgspec

PEOPLE = (
    "Ada Lindqvist", "Rafael Oyelaran", "Mirren Achterberg", "Noor Castellane", "Teodor Whitlock",
    "Suki Brannigan", "Jonas Adeyemi-Roth", "Pilar Vantongeren", "Callum Iwasaki", "Zoë Marchetti",
)  # fmt: skip
CHARACTERS = ("Wren", "Mr. Pell", "Ilse", "The Inspector", "Bastian", "Old Maud", "Kit", "Dr. Aro")


class Title(msgspec.Struct, frozen=True):
    title: str
    year: int
    look: tuple[str, str]
    genres: tuple[str, ...]
    by: str = ""
    tagline: str = ""
    plot: str = ""
    series: tuple[str, int] | None = None  # Of a book, with its place in it.
    parts: tuple[str, ...] = ()  # Episodes, tracks, chapters or volumes.

    @property
    def folder(self) -> str:
        return f"{self.title} ({self.year})"

    def dice(self, purpose: object = "") -> Random:
        """Return the same random numbers on every machine."""
        return Random(f"{self.title} {purpose}")


@cache
def titles() -> dict[str, list[Title]]:
    contents = Path(__file__).with_suffix(".toml").read_bytes()
    return msgspec.toml.decode(contents, type=dict[str, list[Title]])
