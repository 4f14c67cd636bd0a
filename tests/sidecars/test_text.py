import pytest

from shelflist_media.text import decode_text

GREEK = "Πού πήγες χθες το βράδυ; Άργησες πολύ."


def cue(line):
    return f"1\r\n00:00:01,000 --> 00:00:02,000\r\n{line}\r\n"


@pytest.mark.parametrize("language", [None, "el", "en"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_is_read_whatever_the_hint(encoding, language):
    assert decode_text(cue(GREEK).encode(encoding), language) == cue(GREEK)


@pytest.mark.parametrize(
    ("line", "encoding", "language"),
    [
        (GREEK, "cp1253", "el"),
        (GREEK, "cp1253", None),
        ("Где ты был вчера вечером?", "cp1251", "ru"),
        ("Где ты был вчера вечером?", "koi8-r", "ru"),
        ("Где ты был вчера вечером?", "cp1251", None),
        ("Gdzie byłeś wczoraj? Są już późno.", "cp1250", "pl"),
        ("Gdzie byłeś wczoraj? Są już późno.", "iso8859-2", "pl"),
        ("Dün akşam neredeydin, ağabey?", "cp1254", "tr"),
        ("昨日の夜はどこにいましたか。", "cp932", "ja"),
        ("你昨天晚上去哪里了？", "gb18030", "zh-Hans"),
        ("你昨天晚上去哪裡了？", "big5", "zh-Hant"),
        ("어젯밤에 어디에 있었어요?", "cp949", "ko"),
        ("Não há ação.", "cp1252", "pt-BR"),
    ],
)
def test_a_code_page_is_recognised(line, encoding, language):
    assert decode_text(cue(line).encode(encoding), language) == cue(line)


@pytest.mark.parametrize("title", ["Père", "El Niño", "Rød", "L’Hôtel – 8½", "La vita è bella"])
def test_a_few_accents_are_windows_1252(title):
    text = f"<movie><title>{title}</title></movie>"
    assert decode_text(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("title", "encoding"), [("Pelíšky ř", "windows-1250"), ("Cœur €", "iso-8859-15")]
)
def test_an_xml_declaration_is_believed(title, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><title>{title}</title>'
    assert decode_text(text.encode(encoding)) == text


def test_any_bytes_give_text():
    assert decode_text(b"") == ""
    assert "ABC" in decode_text(bytes(range(256)))
