"""Small numbers as names spell them: "2", "Two", "Second", "II", "二"."""

import re

_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_FOREIGN_ORDINALS = (
    "primera segunda tercera cuarta quinta sexta séptima octava novena décima",
    "primeira segunda terceira quarta quinta sexta sétima oitava nona décima",
    "prima seconda terza quarta quinta sesta settima ottava nona decima",
    "première deuxième troisième quatrième cinquième sixième septième huitième neuvième dixième",
    "erste zweite dritte vierte fünfte sechste siebte achte neunte zehnte",
    "первый второй третий четвертый пятый шестой седьмой восьмой девятый десятый",
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_DIGITS = "一二三四五六七八九"
_TENS = ["", "十", *(f"{digit}十" for digit in _DIGITS[1:])]
_CHINESE = " ".join(tens + digit for tens in _TENS for digit in ("", *_DIGITS))
_NUMBERS = {
    word: number
    for words in (_CARDINALS, _ORDINALS, *_FOREIGN_ORDINALS, _ROMAN, _CHINESE)
    for number, word in enumerate(words.split(), 1)
}

SPELLED = f"(?:{'|'.join(reversed(_CARDINALS.split()))})"
ORDINALS = f"(?:{'|'.join(' '.join((_ORDINALS, *_FOREIGN_ORDINALS)).split())})"


def with_plain_digits(text: str) -> str:
    """Return text with 0 to 9 for the digits of other scripts, such as "１２" and "٥"."""
    if text.isascii():
        return text
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text).replace("＃", "#")


def number_of(text: str) -> int | None:
    return int(text) if text.isdecimal() else _NUMBERS.get(text.lower())


def fraction_of(text: str) -> float | None:
    """Read a volume's number, which may be 3.5."""
    return float(text) if text[0].isdecimal() else number_of(text)


def number_text(number: float) -> str:
    """Return "3" or "3.5"."""
    return f"{number:.10g}"
