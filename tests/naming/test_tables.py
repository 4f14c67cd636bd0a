import pytest

from tests.naming.tables import CASES, misses, volumes

VOLUMES = [
    pytest.param(table.stem, volume, id=f"{table.stem}: {next(iter(volume))}")
    for table in sorted(CASES.glob("*.txt"))
    for volume in volumes(table)
]


@pytest.mark.parametrize(("library_type", "volume"), VOLUMES)
def test_names_become_what_the_table_says(library_type, volume):
    assert misses(library_type, volume) == {}
