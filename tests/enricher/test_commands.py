import os
import subprocess
import sys

import pytest

from tests.support.instance import lay_out


@pytest.fixture
def command(outside, nats_server, new_database, tmp_path):
    """Run the real command, and return all that it wrote."""
    servers = {"SHELFLIST_NATS_URL": nats_server.url, "SHELFLIST_DATABASE_URL": new_database()}

    def run(*words):
        return subprocess.check_output(
            [sys.executable, "-m", "shelflist_cli", *words, "--data", tmp_path / "data"],
            env=os.environ | outside.environment | servers,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return run


def test_a_person_lists_a_tie_and_decides_it(command, tmdb, tmp_path):
    tmdb.add_movie(1, "Paper Harbour", 2019)
    tmdb.add_movie(2, "Paper Harbour", 2019, imdb="tt9000002")
    command("scan", "--movies", lay_out(tmp_path / "Movies", ["Paper Harbour (2019).mkv"]))

    listed = command("identify")
    assert "tmdb=2  Paper Harbour (2019)  year: match; title: match; wording: match\n" in listed
    chosen = command("identify", "paper harbour", "tmdb=2")
    assert "tmdb: imdb=tt9000002 tmdb=2 (known id)" in chosen


def test_scan_and_refresh_each_tell_of_a_bad_key_once(command, outside, tmp_path):
    outside.settings["tmdb_key"] = "badc0ffee"
    movies = lay_out(tmp_path / "Movies", ["Gale (2001).mkv"])
    shows = lay_out(tmp_path / "Shows", ["Tides/Tides S01E01.mkv"])
    scanned = command("scan", "--movies", movies, "--shows", shows)
    assert (scanned.count("refused the key"), "2 tmdb tasks left undone" in scanned) == (1, True)
    assert command("refresh", "Gale").count("refused the key") == 1
