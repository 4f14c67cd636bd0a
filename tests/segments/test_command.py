import subprocess
import sys

from tests.segments.sounds import usual_episode, write_episode


def test_bounds_are_listed_set_and_refused_from_the_command_line(tmp_path):
    def shelflist(*words):
        command = [sys.executable, "-m", "shelflist_cli", *words, "--data", tmp_path / "data"]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    for number in (1, 2):
        write_episode(tmp_path / f"Shows/Tide/Tide S01E0{number}.mkv", usual_episode(number).pcm)
    assert shelflist("scan", "--shows", "Shows", "--until", "analyzed").returncode == 0

    edited = shelflist("segments", "set", "Tide", "intro", "7", "1:02,5", "--episode", "2")
    assert edited.stdout.splitlines()[1].split("  ")[0] == "Tide/Tide S01E02.mkv"
    assert "0:07 to 1:02.5 (edit)" in edited.stdout
    assert "1:39 to 2:00 (audio)" in edited.stdout

    refused = shelflist("segments", "set", "Tide", "intro", "7", "1:75")
    assert refused.returncode == 2
    assert "'1:75' is no time" in refused.stderr
