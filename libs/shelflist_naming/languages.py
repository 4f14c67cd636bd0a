"""Language codes and names, as the shortest BCP 47 tag. The data is Unicode's CLDR, from Babel."""

import pickle
import re
from collections.abc import Mapping
from functools import cache, lru_cache

from shelflist_events.text import fold_name
from shelflist_naming.words import word_set

# The languages that subtitles and dubs are commonly made in. The other codes are too often
# plain words ("to", "new", "sun", "war") to be believed in a file name.
_COMMON = word_set("""
    af ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fil fo fr ga gl gu he hi hr hu hy
    id is it ja ka kk km kn ko ku la lb lo lt lv mk ml mn mr ms mt my nb ne nl nn no pa pl ps pt
    ro ru si sk sl sq sr sv sw ta te th tr uk ur uz vi yue zh
""")
# Languages are also known by what these call them: "Englisch", "anglais".
_NAMING_OTHERS = word_set("cs da de es fi fr hu it ja ko nl no pl pt ru sv tr zh")
_NAMING_THEMSELVES = word_set("ar bg ca el et fa he hi hr id is lt lv ro sk sl sr th uk vi")
# Spellings of subtitle sites and release groups, which no standard lists.
_CUSTOMARY = {
    "pob": "pt-BR", "pb": "pt-BR", "ptbr": "pt-BR", "brazilian": "pt-BR", "esp": "es",
    "castellano": "es", "castilian": "es", "latino": "es-419", "chs": "zh-Hans",
    "zhs": "zh-Hans", "cht": "zh-Hant", "zht": "zh-Hant", "big5": "zh-Hant", "简体": "zh-Hans",
    "简中": "zh-Hans", "繁體": "zh-Hant", "繁体": "zh-Hant", "繁中": "zh-Hant", "mandarin": "zh",
    "jap": "ja", "jp": "ja", "cz": "cs", "dk": "da", "gr": "el", "farsi": "fa", "slovene": "sl",
    "bokmal": "nb", "francais": "fr", "espanol": "es", "portugues": "pt",
}  # fmt: skip
_CHINESE_SCRIPTS = {"sc": "zh-Hans", "tc": "zh-Hant"}  # In a language field, "sc" is Sardinian.
_SCRIPT_WORDS = {"simplified": "Hans", "traditional": "Hant"}
_NO_LANGUAGE = word_set("und mis mul zxx")
_LONGEST_NAME = 60
_TAG = re.compile(
    r"(?P<language>[a-z]{2,3})(?:[-_](?P<script>[a-z]{4}))?(?:[-_](?P<region>[a-z]{2}|[0-9]{3}))?"
    r"(?P<variants>(?:-[a-z0-9]{1,8})*)"
)
_QUALIFIED_NAME = re.compile(
    r"(?P<name>[^(,]+)(?:[(,]|[ _-](?=simplified|traditional))(?P<qualifier>[^()]+)\)?"
)


@lru_cache(maxsize=1024)
def language_tag(text: str) -> str | None:
    """Return the tag for a language's code or name, or None if it is neither."""
    folded = fold_name(text)
    if not folded or len(folded) > _LONGEST_NAME or folded in _NO_LANGUAGE:
        return None
    return _CUSTOMARY.get(folded) or _from_code(folded) or _from_name(folded)


@lru_cache(maxsize=1024)
def language_in_name(word: str) -> str | None:
    """Return the tag for a word of a file name, which needs more evidence than a language field."""
    if tag := _CHINESE_SCRIPTS.get(word.lower()):
        return tag
    code = _TAG.fullmatch(word.lower())
    if code and (code["variants"] or (code["script"] and not _is_script(code["script"]))):
        return None
    tag = language_tag(word)
    is_obscure_code = code and tag and tag.partition("-")[0] not in _COMMON
    return None if is_obscure_code else tag


def _from_code(text: str) -> str | None:
    code = _TAG.fullmatch(text)
    language = _shortest_code(code["language"]) if code else None
    if not code or not language:
        return None
    script = code["script"].title() if code["script"] and _is_script(code["script"]) else None
    region = code["region"].upper() if code["region"] else None
    return "-".join(filter(None, (language, script, region)))


def _shortest_code(code: str) -> str | None:
    if code in _COMMON:
        return code
    from babel.core import get_global

    language: str = get_global("language_aliases").get(code, code).partition("_")[0]
    if language in _NO_LANGUAGE:
        return None
    return language if language in _COMMON or language in _english("languages").values() else None


def _is_script(code: str) -> bool:
    return code.title() in _english("scripts").values()


def _from_name(name: str) -> str | None:
    if qualified := _QUALIFIED_NAME.fullmatch(name):
        language, qualifier = language_tag(qualified["name"]), qualified["qualifier"].strip()
        subtag = _SCRIPT_WORDS.get(qualifier) or _english("territories").get(qualifier)
        return f"{language}-{subtag}" if language and subtag and "-" not in language else language
    if len(name) < (4 if name.isascii() else 2) or any(map(str.isdigit, name)):
        return None
    code = _english("languages").get(name) or _native_names().get(name)
    return code.replace("_", "-") if code and code not in _NO_LANGUAGE else None


@cache
def _english(table: str) -> dict[str, str]:
    """Return the codes of languages, scripts or territories by their English names."""
    return {fold_name(name): code for code, name in _locale_table("en", table).items()}


@cache
def _native_names() -> dict[str, str]:
    names: dict[str, str] = {}
    for locale in sorted(_NAMING_OTHERS | _NAMING_THEMSELVES):
        wanted = _COMMON if locale in _NAMING_OTHERS else {locale}
        for code, name in _locale_table(locale, "languages").items():
            if code.partition("_")[0] in wanted:
                names.setdefault(fold_name(name), code)
    return names


def _locale_table(locale: str, table: str) -> Mapping[str, str]:
    from babel.localedata import resolve_locale_filename

    # Babel's own loader would keep every locale's calendars and units in memory for good.
    with open(resolve_locale_filename(locale), "rb") as file:
        names: Mapping[str, str] = pickle.load(file)[table]
    return names
