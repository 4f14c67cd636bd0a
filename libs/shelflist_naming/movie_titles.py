"""A movie's title, in a name that may also hold a place in a list or a recorder's time."""

import re

from shelflist_naming.downloads import without_copy_number
from shelflist_naming.recordings import recorded_title
from shelflist_naming.titles import Title, plain_title, read_title

# "03 Title", "3. Title", "12 - Title", but not "12 Angry Men", "300 - Subtitle" or "007 Title"
_LIST_NUMBER = re.compile(
    r"(?:(?!007)0[0-9]{1,3}[ ._-]+|[12]?[0-9]{1,2} - |[0-9]{1,2}[.)] "
    r"|\[[0-9]{1,3}\] |#[0-9]{2,3} )"
    r"(?=[^\W\d_])"
)


def read_movie(name: str) -> Title:
    if plain := plain_title(name):
        return plain
    name = recorded_title(name) or without_copy_number(name)
    listed = _LIST_NUMBER.match(name)
    # Without a year, the number may be all that tells two videos apart.
    if listed and (title := read_title(name[listed.end() :])).year:
        return title
    return read_title(name)
