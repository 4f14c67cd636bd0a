from argparse import Namespace
from dataclasses import replace

import pytest

from shelflist_cli.commands import doctor
from shelflist_cli.embedded.errors import MissingProgramError


@pytest.fixture
def examine(capsys, monkeypatch):
    monkeypatch.delenv("SHELFLIST_NATS_URL", raising=False)
    monkeypatch.delenv("SHELFLIST_DATABASE_URL", raising=False)

    def run(data_dir):
        status = doctor.run(Namespace(data=data_dir))
        lines = capsys.readouterr().out.splitlines()
        return status, {line[9:25].strip(): (line[:9].strip(), line[25:]) for line in lines}

    return run


@pytest.fixture
def only_programs_in(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("NATS_SERVER", "POSTGRESQL"):
        monkeypatch.setattr(doctor, name, replace(getattr(doctor, name), folders=()))
    return tmp_path


def write_program(path, version):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\necho 'postgres (PostgreSQL) {version}'\n")
    path.chmod(0o755)


def test_a_complete_machine_passes_and_is_left_as_it_was(examine, tmp_path):
    status, findings = examine(tmp_path / "not" / "yet")
    assert status == 0
    assert {verdict for verdict, _ in findings.values()} == {"ok"}
    assert "eng" in findings["OCR languages"][1]
    assert list(tmp_path.iterdir()) == []


def test_missing_programs_come_with_their_install_command(examine, only_programs_in, data_dir):
    status, findings = examine(data_dir)
    assert status == 1
    for name, verdict in [
        ("nats-server", "problem"),
        ("PostgreSQL", "problem"),
        ("Tesseract", "optional"),
    ]:
        assert findings[name][0] == verdict
        assert f"install {name.lower()}" in findings[name][1]
    with pytest.raises(MissingProgramError, match="install nats-server"):
        doctor.NATS_SERVER.require()


def test_outside_servers_need_no_program(examine, only_programs_in, data_dir, monkeypatch):
    monkeypatch.setenv("SHELFLIST_NATS_URL", "nats://unused.invalid")
    monkeypatch.setenv("SHELFLIST_DATABASE_URL", "postgresql:///unused")
    assert examine(data_dir)[0] == 0


def test_a_version_below_the_floor_is_a_problem(examine, only_programs_in, data_dir):
    write_program(only_programs_in / "postgres", "14.9")
    verdict, detail = examine(data_dir)[1]["PostgreSQL"]
    assert verdict == "problem"
    assert detail.startswith("14.9 at ")
    assert "15 or newer" in detail


def test_the_newest_installed_version_is_chosen(only_programs_in):
    for version in ("9.6", "17", "15"):
        write_program(only_programs_in / version / "postgres", version)
    program = replace(doctor.POSTGRESQL, folders=(f"{only_programs_in}/*",))
    assert program.find().parent.name == "17"


def test_a_file_in_place_of_the_data_directory_is_a_problem(examine, data_dir):
    data_dir.touch()
    status, findings = examine(data_dir)
    assert status == 1
    assert "Not a directory" in findings["Data directory"][1]


def test_the_settings_are_checked_and_heeded(examine, only_programs_in, data_dir):
    data_dir.mkdir()
    (data_dir / "shelflist.toml").write_text('nats_url = "nats://unused.invalid"')
    assert examine(data_dir)[1]["nats-server"][0] == "ok"

    (data_dir / "shelflist.toml").write_text('listn = "127.0.0.1:1"')
    verdict, detail = examine(data_dir)[1]["Settings"]
    assert (verdict, "Did you mean 'listen'?" in detail) == ("problem", True)
