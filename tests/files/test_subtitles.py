import pytest

from shelflist_gateway.files.renditions import Subtitle
from shelflist_gateway.files.subtitles import convert
from shelflist_media.errors import BadMediaError
from tests.support.videos import srt

ASS = """[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Check this line
Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\pos(1,1)}Rain, again
"""
VTT = """WEBVTT

opening
00:01.000 --> 00:02.000 align:start
<v Ada>Rain, <00:01.500>again

NOTE Check this line
"""
TTML = """<tt xmlns="http://www.w3.org/ns/ttml"><body><div>
<p begin="00:00:01.000" end="00:00:02.000">Rain, again</p></div></body></tt>"""


@pytest.mark.parametrize(
    "text",
    [
        srt((1, 2, "Rain, again")),
        srt((1, 2, '{\\an8}<font color="red">Rain, again</font>')),
        "0:00:01.000,0:00:02.000\nRain, again\n",
        "{25}{50}Rain, again\n",
        "{1}{1}50\n{50}{100}Rain, again\n",
        "[10][20]Rain, again\n",
        ASS,
        VTT,
        TTML,
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_every_format_gives_the_same_cue(text, line_end):
    contents = text.replace("\n", line_end).encode()
    assert convert(contents, Subtitle("srt", frame_rate=25)) == srt((1, 2, "Rain, again"))


@pytest.mark.parametrize(
    ("language", "encoding", "line"),
    [
        ("el", "cp1253", "Καλημέρα, τι κάνεις σήμερα; Βρέχει πάλι."),
        ("ru", "cp1251", "Доброе утро, как дела? Опять идёт дождь."),
        ("pl", "cp1250", "Dzień dobry, znów pada śnieg. Są już w środku."),
        ("ja", "cp932", "おはようございます。今日も雨ですね。"),
        (None, "cp1252", "Déjà l’été"),
        (None, "utf-16", "Καλημέρα"),
        ("en", "utf-8-sig", "Zoë ♪"),
    ],
)
def test_every_encoding_gives_the_same_text(language, encoding, line):
    text = srt((1, 2, line))
    assert convert(text.encode(encoding), Subtitle("srt", language)) == text


def test_webvtt_is_in_order_and_keeps_what_would_read_as_markup():
    text = srt((3, 4, "<i>Tom & Ada</i>"), (1, 2, "1 < 2"))
    assert convert(text.encode(), Subtitle("vtt")) == (
        "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\n1 &lt; 2\n\n"
        "2\n00:00:03.000 --> 00:00:04.000\n<i>Tom &amp; Ada</i>\n\n"
    )


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(b"PG\0\0\0\0\0\0\0\0\x16", "pictures"), (b"", "unknown format"), (b"{1}{9}Hi", "frame rate")],
)
def test_what_cannot_be_converted_says_why(contents, cause):
    with pytest.raises(BadMediaError, match=cause):
        convert(contents, Subtitle("vtt"))
