"""NFO files and their like."""

from xml.sax.saxutils import escape


def elements(**fields: object) -> str:
    """Return one XML element per value, repeated for a list."""
    return "".join(
        f"  <{name}>{escape(str(value))}</{name}>\n"
        for name, values in fields.items()
        for value in (values if isinstance(values, list) else [values])
    )


def nfo(root: str, *bodies: str) -> str:
    head = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    return head + "".join(f"<{root}>\n{body}</{root}>\n" for body in bodies)
