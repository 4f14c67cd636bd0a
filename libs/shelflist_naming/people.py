"""Whether some words are a person's name, which is all that tells an author from a title."""

import re

from shelflist_naming.given_names import GIVEN_NAMES
from shelflist_naming.words import unaccented, word_set

_NEVER_IN_A_NAME = word_set("""
    the an of in on to for and with at from is are my your our how what why not no it you
    das die ein eine und im les une et el los las il lo gli het een
    novel book guide edition volume story stories memoir tale tales life history series
""")
_PARTICLES = word_set("de del della di da dos du van von der den ter le la mac st bin al")
_SUFFIXES = word_set("jr sr ii iii iv phd md inc ltd llc the editor ed")
_NAME = re.compile(r"[^\W\d_]+(?:(?:\. ?|[ '’-])[^\W\d_]+){1,6}\.?")
_INITIAL = re.compile(r"(?<![^\W_])[^\W\d_]\.")
_POSSESSIVE = re.compile(r"['’]s\b", re.IGNORECASE)
_NEXT_PERSON = re.compile(" & |; ")

UNLIKELY, POSSIBLE, LIKELY, SURE = range(4)


def likeness(text: str) -> int:
    """Return how much text looks like the name of a person, or of the first of several."""
    first = _NEXT_PERSON.split(text)[0]
    name = in_spoken_order(first)
    words = [unaccented(word) for word in re.split(r"[ .-]+", name) if word]
    if not _NAME.fullmatch(name) or _POSSESSIVE.search(name) or _NEVER_IN_A_NAME & set(words):
        return UNLIKELY
    if _INITIAL.search(name):
        return SURE
    if len(set(words) - _PARTICLES) > 4:
        return UNLIKELY
    if words[0] in GIVEN_NAMES:
        return LIKELY if name == first else SURE
    return UNLIKELY if words[0] == "a" else POSSIBLE


def in_spoken_order(name: str) -> str:
    """Turn "Le Guin, Ursula K." round. "Ann Fenn, Bo Lind" is two people, and stays."""
    family, _, given = name.partition(", ")
    if not given or re.search(r"[,&;0-9(]| and ", given):
        return name
    family_words = [word for word in family.split() if unaccented(word) not in _PARTICLES]
    is_one_name = len(family_words) == 1 or (len(family_words) == 2 and " " not in given)
    has_suffix = any(unaccented(word) in _SUFFIXES for word in given.split())
    return f"{given} {family}" if is_one_name and not has_suffix else name
