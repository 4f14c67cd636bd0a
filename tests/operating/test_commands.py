"""A library's life from the command line, with no instance running."""

import json
import subprocess
import sys

from tests.support.instance import lay_out

FILM = "Gale \x1b[2J\u009b (2001)/Gale.mkv"


def test_a_library_is_added_explained_moved_and_removed(tmp_path):
    def shelflist(*words, status=0):
        command = [sys.executable, "-m", "shelflist_cli", *words, "--data", tmp_path / "data"]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        assert (done.stdout + done.stderr).replace("\n", "").isprintable()
        return done.stdout + done.stderr

    root = lay_out(tmp_path / "Movies", [FILM])
    assert "listed 1 file" in shelflist("library", "add", "movies", "Movies", "--name", "Films")
    explained = shelflist("explain", FILM)
    assert "catalogued (library Films)" in explained
    assert "year: 2001  [name]" in explained

    moved = root.rename(tmp_path / "Disk 2")
    assert "moved Films" in shelflist("library", "move", "films", moved)
    (finding,) = json.loads(shelflist("explain", moved / FILM, "--json"))["findings"]
    assert finding["file"]["id"] in explained
    assert "Say what to dismiss" in shelflist("dead", "dismiss", status=2)

    lay_out(tmp_path / "data", {"shelflist.toml": f"movies = {json.dumps(str(moved))}"})
    assert "adds it again" in shelflist("library", "remove", "Films")
    assert json.loads(shelflist("library", "list", "--json")) == []
    assert "library_departed" in shelflist("log")
    assert (moved / FILM).exists()
