import pytest

from shelflist_naming.languages import language_in_name, language_tag


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("en", "en"), (" EN ", "en"), ("eng", "en"), ("ger", "de"), ("deu", "de"), ("fil", "fil"),
        ("iw", "he"), ("grc", "grc"), ("pt_br", "pt-BR"), ("por-BR", "pt-BR"), ("es-419", "es-419"),
        ("ZH-hant-tw", "zh-Hant-TW"), ("en-US-x-private", "en-US"), ("English", "en"),
        ("Deutsch", "de"), ("Franc\u0327ais", "fr"), ("日本語", "ja"), ("Englisch", "en"),
        ("Portuguese (Brazil)", "pt-BR"), ("Chinese (Traditional)", "zh-Hant"),
        ("und", None), ("und-US", None), ("zxx", None), ("mul", None), ("", None), ("xx", None),
        ("Unknown language", None), ("Commentary", None), ("\udce9\0", None), ("x" * 999, None),
    ],
)  # fmt: skip
def test_a_code_or_name_gives_the_shortest_tag(text, tag):
    assert language_tag(text) == tag


@pytest.mark.parametrize("word", ["new", "war", "sun", "to", "sdh", "no-subs", "en-dash-here"])
def test_a_plain_word_in_a_file_name_is_no_obscure_language(word):
    assert language_in_name(word) is None
