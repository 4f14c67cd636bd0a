import pytest


@pytest.fixture
def written(tmp_path):
    def written(name, contents):
        (tmp_path / name).write_bytes(contents)
        return tmp_path / name

    return written
