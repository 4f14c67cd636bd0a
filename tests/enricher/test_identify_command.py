import os
import subprocess
import sys

from tests.support.instance import lay_out


def test_a_person_lists_a_tie_and_decides_it(outside, nats_server, new_database, tmp_path):
    outside.tmdb.add_movie(1, "Paper Harbour", 2019)
    outside.tmdb.add_movie(2, "Paper Harbour", 2019, imdb="tt9000002")
    servers = {"SHELFLIST_NATS_URL": nats_server.url, "SHELFLIST_DATABASE_URL": new_database()}

    def shelflist(*words):
        command = [sys.executable, "-m", "shelflist_cli", *words, "--data", tmp_path / "data"]
        environment = os.environ | outside.environment | servers
        return subprocess.check_output(command, env=environment, text=True)

    shelflist("scan", "--movies", lay_out(tmp_path / "Movies", ["Paper Harbour (2019).mkv"]))
    assert "tmdb=2  Paper Harbour (2019)  year: match; title: match; wording: match\n" in shelflist(
        "identify"
    )
    assert "tmdb: imdb=tt9000002 tmdb=2 (known id)" in shelflist(
        "identify", "paper harbour", "tmdb=2"
    )
