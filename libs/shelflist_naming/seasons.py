"""The season that a folder's name, or the name of a show's art, stands for."""

import re

from shelflist_naming.numerals import ORDINALS, SPELLED, number_of
from shelflist_naming.patterns import WORD_END, WORD_START, any_of, compiled
from shelflist_naming.words import SEPARATORS, squashed, word_set

SEASON_WORD = any_of("""
    season ssn series seizoen staffel saison temporada stagione s[äa]song s(?:æ|ae)son sesong
    (?:tuotanto)?kausi
    sezon(?:as?|ul)? sezóna s[ée]ri[ea] řada [ée]vad hooaeg musim mùa phần сезон сезона σεζόν κύκλος
    シーズン 시즌 עונה الموسم فصل सीज़?न ซีซั่น
""")
_SPECIALS = word_set("""
    specials special seasonspecials sp sps ova ovas oad speciali especiales especiais spéciaux
    épisodesspéciaux speciaal specialer spezial спецвыпуски 特别篇 特別編
    christmasspecials holidayspecials tvspecials specialepisodes extraepisodes
""")
_GAP = "[ ._-]*"
_SEASON_FORMS = compiled(
    # "2nd Season"
    rf"{WORD_START}(?P<number>[0-9]{{1,2}})(?:st|nd|rd|th){_GAP}(?:season|series){WORD_END}",
    # "Season 2", "Show Staffel 02 (2011)"
    rf"{WORD_START}{SEASON_WORD}{_GAP}(?:[#№] ?|n[°º] ?|\((?=[0-9]{{1,2}}\)))?"
    r"(?P<number>[0-9]{1,4})(?![0-9]|[ ._]?[xe][0-9])",
    # "S02", "Show.S02.1080p", "S02D1"
    rf"{WORD_START}(?<!['’])s(?P<number>[0-9]{{1,2}}|(?:19|20)[0-9]{{2}})"
    rf"(?:d[0-9])?{WORD_END}(?![ ._]?e[0-9])",
    # "2. Staffel", "1ª Temporada", "3 сезон"
    rf"{WORD_START}(?P<number>[0-9]{{1,2}})(?:[ªºa°e]|-?й)?{_GAP}{SEASON_WORD}{WORD_END}(?!{_GAP}[0-9]{{1,2}}{WORD_END})",
    # "Season Two", "Season IV"
    rf"{WORD_START}{SEASON_WORD}[ ._-]+(?P<number>{SPELLED}|[ivx]{{1,5}}){WORD_END}",
    # "The Complete Second Season"
    rf"{WORD_START}(?P<number>{ORDINALS})[ ._-]+{SEASON_WORD}{WORD_END}",
    # "第2季", "第二季", "2期"
    r"第? ?(?P<number>[0-9]{1,2}|[一二三四五六七八九十]{1,3}) ?(?:[季期]|シーズン|シリーズ)",
)
_PLAIN = re.compile(r"season [0-9]{1,4}", re.IGNORECASE)
# These mean a season only as a folder inside a show's.
_FOLDER_ONLY = re.compile(
    rf"(?:(?:book|volume|vol|year|livre|temp|seasons|se|t|s){_GAP}"
    rf"(?P<named>[0-9]{{1,2}}(?! ?[-&,] ?[0-9])|(?<= )(?:{SPELLED}|[ivx]{{1,4}}))(?:$|[ ._-]).*"
    r"|(?P<bare>[0-9]{1,2}|(?:19|20)[0-9]{2}))",
    re.IGNORECASE,
)
_SEASONS = rf"(?:{SEASON_WORD}[snы]?|stagioni)"
_ALL_SEASONS = any_of(r"""
    (?:the[\s._])?complete[\s._](?:(?:tv[\s._])?series|collection|seasons?(?![\s._]\d\d?\b)|box[\s._]?set)
    all[\s._]seasons (?:tv[\s._])?mini[\s._-]?series tv[\s._]series (?:l['’])?int[ée]grale
    (?:la[\s._])?s[ée]rie[\s._]compl[eè]t[ae] (?:die[\s._])?komplette?(?:[\s._]serie)?
    complete[\s._]serie все[\s._]сезоны
""")
_SPAN = re.compile(
    rf"{WORD_START}(?:(?:{_SEASONS}{_GAP}|s)[0-9]{{1,2}}"
    r"(?:(?:[-+&]| (?:to|&) )(?:s|season )?| - (?:s|season )| - (?=[1-9](?:$| [(\[])))[0-9]{1,2}"
    rf"|[0-9]{{1,2}}-[0-9]{{1,2}}[ ._]{_SEASONS}(?!{_GAP}[0-9])"
    rf"|{_ALL_SEASONS}|complete$){WORD_END}",
    re.IGNORECASE,
)
_PACK_WORDS = re.compile(r"[ ._](?:the[ ._])?complete$", re.IGNORECASE)
_SEASON_ART = re.compile(
    r"season[ _-]?(?:(?P<number>[0-9]{1,4})|specials)(?:[ _-](?P<role>[a-z]+)|[a-z])?",
    re.IGNORECASE,
)


def season_of_folder(name: str) -> int | None:
    """Return the season that a folder inside a show's holds, or None for any other folder."""
    if _PLAIN.fullmatch(name):
        return int(name[len("season ") :])
    if squashed(name) in _SPECIALS:
        return 0
    if found := _FOLDER_ONLY.fullmatch(name):
        return number_of(found["named"] or found["bare"])
    return split_season(name)[1]


def find_season(name: str) -> tuple[int, int, int] | None:
    """Return the season that a name mentions, and where that mention starts and ends."""
    for form in _SEASON_FORMS:
        if (found := form.search(name)) and (season := number_of(found["number"])) is not None:
            return season, found.start(), found.end()
    return None


def split_season(name: str) -> tuple[str, int | None]:
    """Return what precedes the season or seasons in a name, and the season if it is only one."""
    span = _SPAN.search(name)
    before = name[: span.start()] if span else name
    if found := find_season(before):
        return _trimmed(before[: found[1]]), found[0]
    return _trimmed(before) if span else name, None


def _trimmed(name: str) -> str:
    return _PACK_WORDS.sub("", name.rstrip(SEPARATORS + "([,")).rstrip(SEPARATORS)


def season_art(stem: str) -> tuple[int, str] | None:
    """Return the season and the art name in "season02-banner" or "Season02"."""
    found = _SEASON_ART.fullmatch(stem)
    return (int(found["number"] or 0), found["role"] or "poster") if found else None
