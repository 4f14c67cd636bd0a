import subprocess
import sys

from tests.video.pgs import make_film_with_pictures


def test_scan_and_doctor_name_the_missing_model(tmp_path, monkeypatch):
    def shelflist(*arguments):
        command = [sys.executable, "-m", "shelflist_cli", *arguments, "--data", tmp_path / "data"]
        finished = subprocess.run(command, capture_output=True, text=True, check=True)
        return finished.stdout + finished.stderr

    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    make_film_with_pictures(tmp_path / "Movies/Gale (2001).mkv", "chi")
    remedy = "apt-get install tesseract-ocr tesseract-ocr-chi-sim"
    assert remedy in shelflist("scan", "--movies", tmp_path / "Movies", "--until", "analyzed")
    assert remedy in shelflist("doctor")
