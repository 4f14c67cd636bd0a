"""A folder whose names all open with their place in a list, or with their year."""

import re

from shelflist_naming.patterns import YEAR

_OPENING = re.compile(rf"(?:[0-9]{{1,2}}|{YEAR}(?!.*{YEAR}))[ ._-](?=[^\W\d_])")


def with_numbers_set_off(stems: list[str]) -> list[str]:
    """Turn "1 Title" and "2 Title" into "1 - Title" and "2 - Title". "2 Guns" alone is a title."""
    found = [it for stem in stems if (it := _OPENING.match(stem))] if len(stems) > 1 else []
    numbers = {int(it[0][:-1]) for it in found}
    are_years = len(numbers) > 1 and min(numbers) > 99
    if len(found) < len(stems) or not (are_years or {1, 2} <= numbers):
        return stems
    return [f"{it[0][:-1]} - {it.string[it.end() :]}" for it in found]
