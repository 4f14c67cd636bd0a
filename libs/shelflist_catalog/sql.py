"""SQL lives in a file beside the module that runs it, each statement under `-- name: NAME`."""

import re
from pathlib import Path


def load_sql(module_file: str) -> dict[str, str]:
    text = Path(module_file).with_suffix(".sql").read_text(encoding="utf-8")
    _preamble, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return {name: body.strip().rstrip(";") for name, body in zip(*[iter(parts)] * 2, strict=True)}
