"""Read the tables in cases/: model-labelled names with what each must become.

A blank line starts a new volume. A row is `path => field=value; field=value`, with the fields of
`trees.rows`. `-` is unset, and rows with the same `item` label, and only those, share an item.
"""

from pathlib import Path

from tests.naming.trees import rows

CASES = Path(__file__).parent / "cases"
_NUMBERS = {"year", "season", "part", "disc", "track", "volume"}


def volumes(table):
    """Return each volume of a table as {path: expected fields}."""
    blocks = table.read_text(encoding="utf-8").split("\n\n")
    found = (
        dict(_row(line) for line in b.splitlines() if not line.startswith("# ")) for b in blocks
    )
    return [volume for volume in found if volume]


def misses(library_type, volume):
    """Return {path: {field: (expected, actual)}} for what the rules get wrong."""
    placed = rows(library_type, volume)
    wrong, labels, keys = {}, {}, {}
    for path, expected in volume.items():
        actual = dict(placed[path])
        if label := expected.get("item"):
            key = actual["key"]
            agrees = (
                key
                and labels.setdefault(key, label) == label
                and keys.setdefault(label, key) == key
            )
            actual["item"] = label if agrees else key
        differing = {
            field: (value, actual.get(field))
            for field, value in expected.items()
            if value != actual.get(field)
            and (value is not None or actual.get(field) not in ({}, []))
        }
        if differing:
            wrong[path] = differing
    return wrong


def _row(line):
    path, _, fields = line.partition(" => ")
    pairs = (field.split("=", 1) for field in fields.split("; ") if field)
    return path, {name: _value(name, text) for name, text in pairs}


def _value(name, text):
    if text == "-":
        return None
    if name in _NUMBERS:
        return float(text)
    match name:
        case "episodes":
            return [float(number) for number in text.split(",")]
        case "artists":
            return text.split("|")
        case "provider_ids":
            return dict(pair.split(":") for pair in text.split(","))
        case "forced" | "hearing_impaired":
            return text == "yes"
    return text
