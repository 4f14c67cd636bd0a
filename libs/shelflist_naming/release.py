"""The words with which release names describe a copy: source, codec, language, edition."""

import re

from shelflist_naming.patterns import WORD_END, WORD_START, any_of
from shelflist_naming.words import SEPARATORS, shown, spaced

_PICTURE = r"""
    (?:bd|hd|m)?\d{3,4}[pi](?:\d\d)? \d{3,4}[x×]\d{3,4} [48]k(?:light)? f?uhd fullhd hdr(?:10)?
    (?:8|10|12)-?bits? hi10p? h(?:alf)?-?sbs half-?ou dovi \d{3,4}mb \d\d?(?:\.\d\d?)?gb
"""
_SOURCE = r"""
    blu[-\s.]?ray (?:bd|br|dvd|hd|web|tv|vhs|sat|dsr|ld|uhd|cam|hdtv|web-?dl)[-\s.]?(?:rip|mux|scr)
    (?:bd)?remux web[-._]?dl [hps]dtv hd-?(?:cam|ts|tc|dvd|light) dvd-?[r59] bd(?:25|50)
    web(?=[\s._][xh]\.?26[45]) telesync telecine screener korsub amzn dsnp hmax atvp pcok
"""
_CODEC = r"""
    [xh][-.]?26[456] hevc avc xvid divx av1 vp9 vc-?1 mpeg-?2 truehd dts(?:-?(?:hd|x|es))?
    (?:e-?)?ac-?3 (?:aac|flac|ddp)(?:\d\.\d)? dd\+?\d\.\d
"""
_SCENE_TERMS = r"""
    vostfr truefrench subfrench vf[fiq2] (?:multi|nl|swe|dk|e|eng|hard)subs? dual[-._\s]audio
    repack\d? rerip workprint (?<=[-｜|]\s)full\smovie film\scomplet
    ganzer\sfilm pel[ií]cula\scompleta filme?\scompleto omu audiodeskription hörfassung
"""
_DUBBING = r"""
    (?:cz|sk)[\s._-]?(?:dab(?:ing)?|tit(?:ulky)?) (?:lektor|dubbing|napisy)[\s._-]?pl
    (?:t[üu]rk[çc]e|tr)[\s._](?:dublaj|altyaz[ıi](?:l[ıi])?) (?:hindi|tamil|english)[\s._]dubbed
    (?:eng(?:lish)?|nl|dutch|greek)[\s._]sub(?:title)?s sub[\s._](?:ita|indo|esp(?:añol)?) vietsub
    dublado legendado subtitulad[ao] (?:audio|español)[\s._]latino [国國粤][语語]中字 中英双字
"""
# No title holds one of these.
# Chinese and Japanese names join them to the title, so only Latin letters make them a word's part.
_CERTAIN = re.compile(
    rf"(?<![0-9a-zÀ-ž]){any_of(_PICTURE + _SOURCE + _CODEC + _SCENE_TERMS + _DUBBING)}"
    r"(?![0-9a-zÀ-ž])",
    re.IGNORECASE,
)
# A title may hold these, so they count only next to a certain one, or in brackets.
_TECHNICAL = any_of(r"""
    dvd bd hd sd dv sdr ts tc hc r5 3d atmos proper internal readnfo retail multi dl dubbed subbed
    nf hulu ws ntsc pal [1-7]\.[01] v\d mkv mp4 avi complete extended remastered unrated uncut imax
    widescreen vhs stv ppv docu vose vf
""")
# These often end a title ("Silver Web", "Johnny English"), so they must be in capitals too.
_PLAIN_WORDS = any_of("""
    web cam line real dc fs limited final hybrid dual subs?
    german french italian ita spanish english eng dutch
    swedish danish norwegian finnish nordic polish pl russian rus japanese korean chinese hindi
    tamil telugu latino castellano
""")
_POSSIBLE = f"(?:{_TECHNICAL}|{_PLAIN_WORDS})"
_ONLY_POSSIBLE = re.compile(rf"{_POSSIBLE}(?:[ ._,+-]+{_POSSIBLE})*", re.IGNORECASE)
_LAST_POSSIBLE = re.compile(rf"[ ._](?:{_TECHNICAL}|(?P<plain>{_PLAIN_WORDS}))$", re.IGNORECASE)
_LAST_SOURCE = re.compile(
    r"[._](?:(?i:dvd|mkv|mp4|avi)|WEB|PROPER|LIMITED|iNTERNAL|UNRATED)(?:-\w+)?$"
    r"|(?<=[a-z0-9])(?: -)? (?:HD|DVD|VHS|VF)$|[ ._](?:720|1080)$"
    r"|(?i:_(?:ws|fs|16x9|4x3|ntsc|d[1-4]))+$"  # A disc's label
)
_UNCAPITALIZED_TAGS = (".german", ".spanish", ".castellano")
_LAST_ARTICLE = re.compile(r"(?<=[ ._(\[])the$", re.IGNORECASE)
_CHECKSUM = re.compile("[0-9a-f]{8}", re.IGNORECASE)
_LAST_BRACKETS = re.compile(r"[(\[{【]([^()\[\]{}【】]*)[)\]}】](?:-\w+)?$")
_EDITION = re.compile(
    WORD_START
    + any_of(r"""
        open[\s._]matte (?:lang|kino)fassung version[\s._]longue versi[oó]n[\s._]extendida
        despecialized (?:режисс[её]рская|расширенная|театральная)[\s._]версия
        (?:director['’]?s|final|ultimate|assembly|redux|international|producer'?s)[\s._]cut
        (?:special|collector'?s|ultimate|deluxe|definitive|(?:\d+th[\s._])?anniversary)[\s._]edition
        (?:extended|theatrical|unrated|uncut|remastered|imax|criterion|redux)
    """)
    + r"(?:[ ._](?:cut|edition|version|collection))?"
    + WORD_END,
    re.IGNORECASE,
)


def details_start(text: str, start: int = 0) -> int | None:
    """Return where the first word that can only describe a copy begins."""
    found = _CERTAIN.search(text, start)
    return found.start() if found else None


def is_details(text: str) -> bool:
    """Tell whether text, such as what stands in brackets, describes a copy."""
    return bool(
        _CERTAIN.search(text) or _ONLY_POSSIBLE.fullmatch(text) or _CHECKSUM.fullmatch(text)
    )


def ends_in_details(text: str) -> bool:
    ends = [found.end() for found in _CERTAIN.finditer(text, 1) if text[found.start() - 1] in " ._"]
    rest = text[ends[-1] :].lstrip(" ._-") if ends else None
    return rest is not None and (not rest or bool(_ONLY_POSSIBLE.fullmatch(rest)))


def is_only_details(text: str) -> bool:
    return bool(_ONLY_POSSIBLE.fullmatch(text)) or not without_details(text, start=0)


def without_details(text: str, start: int = 1) -> str:
    """Return text up to its description of the copy, which cannot begin before `start`."""
    cut = details_start(text, start)
    if cut is None:
        return without_tags(_LAST_SOURCE.sub("", text))
    opening = max(text.rfind("[", 0, cut), text.rfind("(", 0, cut))
    if opening > max(text.rfind("]", 0, cut), text.rfind(")", 0, cut)):
        return without_tags(text[:opening].rstrip(SEPARATORS))
    text = text[:cut].rstrip(SEPARATORS + "｜|")
    if start == 0 and _ONLY_POSSIBLE.fullmatch(text):
        return ""
    while (word := _LAST_POSSIBLE.search(text)) and _is_set_off(word):
        text = text[: word.start()].rstrip(SEPARATORS)
    return without_tags(text)


def _is_set_off(word: re.Match[str]) -> bool:
    """Tell "Film.FRENCH" and "Film - French" from "Johnny.English"."""
    before = word.string[: word.start()]
    if not word["plain"] or before.endswith("-"):
        return True
    return _is_written_as_tag(word)


def _is_written_as_tag(word: re.Match[str]) -> bool:
    """Tell whether a word is in capitals, of which releases leave the i small: "iTALiAN"."""
    if word[0].lower() in _UNCAPITALIZED_TAGS:
        return not word.string.lower().startswith("the.")  # "The.Good.German"
    return word[0].replace("i", "I").isupper() and not word.string[: word.start()].isupper()


def without_closing_tags(title: str) -> str:
    """Return what stands before a release's year without "KOREAN" or "LIMITED", but with "3D"."""
    title = title[:-3] if title.lower().endswith(".dl") else title  # "Dual language"
    while (word := _LAST_POSSIBLE.search(title)) and len(word[0]) > 4 and _is_written_as_tag(word):
        title = title[: word.start()].rstrip(SEPARATORS)
    return title


def without_tags(text: str) -> str:
    """Return text without closing square brackets, or parentheses that describe the copy."""
    while (tag := _LAST_BRACKETS.search(text)) and tag.start():
        if tag[0][0] == "(" and not is_details(tag[1]):
            break
        text = text[: tag.start()].rstrip(SEPARATORS)
    return text


def edition_in(text: str) -> str | None:
    """Return the first well-known name of an edition in text."""
    found = _EDITION.search(text)
    return shown(spaced(found[0])) if found else None


def is_edition(text: str) -> bool:
    return bool(_EDITION.fullmatch(text))


def without_edition(title: str) -> str:
    """Return a title without a closing edition, unless that is all of it ("The Final Cut")."""
    for found in _EDITION.finditer(title):
        rest = title[: found.start()].rstrip(SEPARATORS + "([")
        if found.end() == len(title.rstrip(")]")) and rest.lower() not in ("", "the", "a"):
            return without_edition(_LAST_ARTICLE.sub("", rest).rstrip(SEPARATORS + "([") or rest)
    return title
