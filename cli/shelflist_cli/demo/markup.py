"""Just enough XML for NFO files, packages and ComicInfo."""

from xml.sax.saxutils import escape


def elements(**values: object) -> str:
    """Return an element for each value that is set, and for each entry of a tuple."""
    return "".join(
        f"<{name}>{escape(str(entry))}</{name}>"
        for name, value in values.items()
        for entry in (value if isinstance(value, tuple) else (value,))
        if entry
    )


def document(root: str, *children: str) -> bytes:
    """`root` may carry attributes."""
    body = "\n".join(children)
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n<{root}>\n{body}\n</{root.split()[0]}>'.encode()
    )
