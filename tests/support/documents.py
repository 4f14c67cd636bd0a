"""Small images, books and comics."""

import io
import struct
import zipfile
import zlib
from xml.sax.saxutils import escape

import libarchive
from PIL import Image


def picture(colour="red", size=(60, 90), kind="JPEG", mode="RGB", **options):
    return saved(Image.new(mode, size, colour), kind, **options)


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def png_claiming(width, height):
    """Return a PNG whose header promises far more than it holds."""
    small = picture(kind="PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def archive_of(kind, members, **options):
    """Pack members as "zip", "rar", "rar5", "7zip" or "ustar"."""
    members = {name: it.encode() if isinstance(it, str) else it for name, it in members.items()}
    if kind in ("rar", "rar5"):
        return (_rar if kind == "rar" else _rar5)(members, **options)
    buffer = io.BytesIO()
    with libarchive.custom_writer(buffer.write, kind, **options) as archive:
        for name, contents in members.items():
            archive.add_file_from_memory(name, len(contents), contents)
    return buffer.getvalue()


def _rar(members, flags=0):
    """No free program writes RAR, but storing without compression takes only its headers."""

    def block(kind, block_flags, fields):
        body = struct.pack("<BHH", kind, block_flags, len(fields) + 7) + fields
        return struct.pack("<H", zlib.crc32(body) & 0xFFFF) + body

    packed = b"Rar!\x1a\x07\x00" + block(0x73, 0, bytes(6))
    for name, contents in members.items():
        size, crc, path = len(contents), zlib.crc32(contents), name.encode()
        fields = struct.pack("<IIBIIBBHI", size, size, 3, crc, 0, 20, 0x30, len(path), 0o100644)
        packed += block(0x74, 0x8000 | flags, fields + path) + contents
    return packed + block(0x7B, 0, b"")


def _rar5(members):
    def numbers(*values):
        return b"".join(
            bytes([it]) if it < 128 else bytes([it & 127 | 128]) + numbers(it >> 7) for it in values
        )

    def block(fields):
        body = numbers(len(fields)) + fields
        return struct.pack("<I", zlib.crc32(body)) + body

    packed = b"Rar!\x1a\x07\x01\x00" + block(numbers(1, 0, 0))
    for name, contents in members.items():
        size, path = len(contents), name.encode()
        packed += block(numbers(2, 2, size, 0, size, 0o100644, 0, 1, len(path)) + path) + contents
    return packed + block(numbers(5, 0, 0))


def comic_info(**fields):
    elements = "".join(f"<{name}>{escape(str(it))}</{name}>" for name, it in fields.items())
    return f'<?xml version="1.0" encoding="utf-8"?>\n<ComicInfo>{elements}</ComicInfo>'


def comic(pages=3, colour="red", **fields):
    """Return a CBZ, with a ComicInfo.xml if it is given fields."""
    members = {f"{page}.jpg": picture(colour) for page in range(1, pages + 1)}
    return zip_of(members | ({"ComicInfo.xml": comic_info(**fields)} if fields else {}))


def pdf(*colours, **properties):
    first, *rest = (Image.new("RGB", (60, 90), colour) for colour in colours)
    return saved(first, "PDF", save_all=True, append_images=rest, **properties)


def xhtml(body):
    return f'<!DOCTYPE html><html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>'


def epub(title="Tin Roofs", author="Lena Voss", *, metadata="", manifest="", spine="", guide="",
         cover=None, members=None):  # fmt: skip
    """Return a book of one page, plus the markup and the members given."""
    members = {"OPS/text.xhtml": xhtml("<p>Rain.</p>")} | (members or {})
    if cover:
        members["OPS/front.jpg"] = cover
        manifest += (
            '<item id="f" href="front.jpg" media-type="image/jpeg" properties="cover-image"/>'
        )
    package = f"""<?xml version="1.0"?>
        <package xmlns="http://www.idpf.org/2007/opf" version="3.0">
        <metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{escape(title)}</dc:title>
        <dc:creator>{escape(author)}</dc:creator>{metadata}</metadata>
        <manifest><item id="t" href="text.xhtml" media-type="application/xhtml+xml"/>{manifest}
        </manifest><spine toc="lost">{spine}<itemref idref="t"/></spine><guide>{guide}</guide>
        </package>"""
    container = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
        <rootfile full-path="OPS/book.opf" media-type="application/oebps-package+xml"/>
        </rootfiles></container>"""
    outline = {"META-INF/container.xml": container, "OPS/book.opf": package}
    return zip_of({"mimetype": "application/epub+zip"} | outline | members)


def damaged(contents, rng):
    """Return the bytes cut short, or with a few of them changed."""
    if rng.random() < 0.3:
        return contents[: rng.randrange(len(contents))]
    changed = bytearray(contents)
    for _ in range(rng.randint(1, 6)):
        reach = len(changed) if rng.random() < 0.5 else min(400, len(changed))
        changed[rng.choice((1, -1)) * rng.randrange(reach)] = rng.choice(
            (0, 255, rng.randrange(256))
        )
    return bytes(changed)
