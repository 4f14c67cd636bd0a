"""What the rules' regular expressions are built from."""

import re

WORD_START = r"(?<![^\W_])"
WORD_END = r"(?![^\W_])"
# A fixed limit keeps "Blade Runner 2049" whole, and gives the same answer on any day.
YEAR = r"(?:18[89][0-9]|19[0-9]{2}|20[0-3][0-9])"

Forms = tuple[re.Pattern[str], ...]


def any_of(words: str) -> str:
    """Return a pattern that matches any of some patterns, which white space separates."""
    return f"(?:{'|'.join(words.split())})"


def compiled(*forms: str) -> Forms:
    """Compile the ways to write one thing, from the surest to the weakest, for any case."""
    return tuple(re.compile(form, re.IGNORECASE) for form in forms)


def first_found(forms: Forms, text: str) -> re.Match[str] | None:
    return next(filter(None, (form.search(text) for form in forms)), None)
