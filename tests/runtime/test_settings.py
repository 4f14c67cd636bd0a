import pytest

from shelflist_actions.registration import configured_roots
from shelflist_runtime.errors import UsageError
from shelflist_runtime.settings_sources import load_settings

TOML = """# Réglages
listen = "127.0.0.1:9000"
movies = "films"

[[libraries]]
type = "shows"
name = "Séries télé"
paths = ["/mnt/Séries"]
subtitle_languages = ["eng", "Dutch", "pt-br"]
"""


def load(folder, text="", **variables):
    (folder / "shelflist.toml").write_bytes(text.encode() if isinstance(text, str) else text)
    return load_settings(folder, {f"SHELFLIST_{name}": value for name, value in variables.items()})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    settings = load(
        tmp_path, TOML.replace("\n", line_end).replace("listen", "Listen").encode(encoding)
    )

    films, series = configured_roots(settings)
    assert (settings.listen, films.path) == ("127.0.0.1:9000", str(tmp_path / "films"))
    assert (series.name, series.path) == ("Séries télé", "/mnt/Séries")
    assert series.options.subtitle_languages == ("en", "nl", "pt-BR")


def test_variables_override_the_file(tmp_path):
    settings = load(
        tmp_path,
        TOML,
        LISTEN="[::1]:1",
        MOVIES="/a:/b",
        WALK_TIMEOUT_S="2.5",
        LANGUAGES="nl, en",
        PATH_MAPPINGS="/tv=/mnt/tv",
    )

    assert (settings.listen, settings.movies, settings.walk_timeout_s) == (
        "[::1]:1",
        ("/a", "/b"),
        2.5,
    )
    assert (settings.languages, settings.path_mappings) == (("nl", "en"), {"/tv": "/mnt/tv"})


@pytest.mark.parametrize(
    ("text", "variables", "message"),
    [
        ("lisen = 1", {}, "Unknown setting 'lisen' .* Did you mean 'listen'"),
        ("[[libraries]]\ntype = 'shows'\npath = '/tv'", {}, "Unknown setting 'path'.* 'paths'"),
        ("[[libraries]]\ntype = 'films'\npaths = '/a'", {}, "'films' - at `libraries.0..type"),
        (
            "[[libraries]]\ntype = 'shows'\npaths = '/a'\nschedule = 'hourly'",
            {},
            "five cron fields",
        ),
        ("walk_timeout_s = 0", {}, "walk_timeout_s"),
        ('movies = "C:\\Users"', {}, "not valid TOML.*line 1"),
        ("", {"TMDB_KY": "secret"}, "Did you mean SHELFLIST_TMDB_KEY"),
        ("", {"STREAM_REPLICAS": "many"}, "variables.*stream_replicas"),
    ],
)
def test_a_wrong_setting_is_named_on_one_line(tmp_path, text, variables, message):
    with pytest.raises(UsageError, match=message) as refused:
        configured_roots(load(tmp_path, text, **variables))
    assert "\n" not in str(refused.value)
