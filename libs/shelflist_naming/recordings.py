"""The programme in the name that a television recorder gives a file."""

import re

from shelflist_naming.patterns import YEAR, any_of, compiled
from shelflist_naming.words import SEPARATORS

_MONTH = r"[-_.]?(?:0[1-9]|1[0-2])[-_.]?"
_DAY = rf"(?:{YEAR}{_MONTH}[0-3][0-9]|[0-3][0-9]{_MONTH}{YEAR})"
_TIME = r"[0-2][0-9](?:[-_.:h ]?[0-5][0-9]){1,2}(?![0-9a-z])"
_CHANNEL = any_of(r"""
    (?:bbc|itv|film|channel|sky|rte|rai|orf|srf|rtl|npo|svt|nrk|tf|tv|dr|pro|sat)(?:\d|one|two|four)
    \w+hd bbc itv rtl das\serste ard zdf\w* arte 3sat [wnms][dw]r vox tcm amc hbo tnt tbs pbs abc
    cbs nbc cbc [kw][a-z]{3}dt\d?
""")
_RECORDINGS = compiled(
    # Enigma2: "20190508 2015 - Channel - Title"
    rf"{_DAY} {_TIME} - .+? - (?P<title>.+)",
    rf"{_DAY}[ _T]{_TIME}[ _-]+(?P<title>[^\W\d_].*)",
    # Media Center and Tvheadend: "The Title_Any Channel_2016_12_26_14_55_00"
    rf"(?P<title>(?=.* .*_{YEAR})[^_]+)_[^_]+_{_DAY}_{_TIME}",
    rf"(?P<title>.+?)(?:(?:[_-]| - ){_CHANNEL}(?: hd)?)?"
    rf"[ ._(\[-]+{_DAY}(?:[ _.T-]| \[)?{_TIME}.*",
    rf"(?P<title>.+?)_{YEAR}[01][0-9][0-3][0-9]",
    # OnlineTvRecorder: "Title_15.03.21_22-15_channel_80"
    r"(?P<title>.+?)_[0-9]{2}\.[01][0-9]\.[0-3][0-9]_[0-2][0-9]-[0-5][0-9]_.*",
)
_HAS_DATE = re.compile(r"[0-9](?:[-_.]?[0-9]){5}")
# Only the time tells one of a camera's files from the next.
_CAMERA = re.compile(
    r"vid(?:eo)?|img|mov|pxl|dji|rec(?:ord(?:ing)?)?|clip|capture|(?:whatsapp|screen|signal).*",
    re.IGNORECASE,
)


def recorded_title(stem: str) -> str | None:
    """Return a recording's name without its channel and time, or None for any other name."""
    for form in _RECORDINGS if _HAS_DATE.search(stem) else ():
        if found := form.fullmatch(stem):
            title = found["title"].rstrip(SEPARATORS)
            return title if title and not _CAMERA.fullmatch(title) else None
    return None
